"""Every correct example is clean, and proved right, at the awkward sizes among those it claims."""
import json

import pytest
from examples import is_proved
from kernel_cases import GALLERY, check, gallery_runs


@pytest.mark.parametrize("example, n", gallery_runs())
def test_example_is_clean(upsweep_path, example, n):
    status, report = check(upsweep_path, example, "-n", n)
    assert (status, report.get("findings")) == (0, []), report
    assert report["proved"] == is_proved(example, n)
    assert report["stdout"] in ("", "OK\n")


@pytest.mark.parametrize("example, additions", [
    ("blelloch", [14, 30, 2046]),
    ("kogge-stone", [17, 49, 9217]),
    ("hillis-steele", [17, 49, 9217]),
    ("brent-kung", [11, 26, 2036]),
    ("sklansky", [12, 32, 5120]),
])
def test_additions_match_the_network(upsweep_path, example, additions):
    reports = [check(upsweep_path, example, "-n", n)[1] for n in (8, 16, 1024)]
    assert [report["launches"][0]["additions"] for report in reports] == additions


def traced(upsweep, folder, *arguments):
    check(upsweep, *arguments, "--trace", folder / "trace.json")
    return json.loads((folder / "trace.json").read_text())


@pytest.mark.parametrize("example, depth", [
    ("blelloch", 20), ("kogge-stone", 10), ("brent-kung", 19), ("sklansky", 10),
    ("warp-shuffle", 11),
])
def test_depth_matches_the_network(upsweep_path, tmp_path, example, depth):
    assert traced(upsweep_path, tmp_path, example, "-n", 1024)["launches"][0]["depth"] == depth


def test_idle_threads_are_counted(upsweep_path, tmp_path):
    launch = traced(upsweep_path, tmp_path, "blelloch")["launches"][0]
    assert (launch["thread_passes"], launch["idle_threads"]) == (32, 10)


def test_look_back_blocks_overlap(upsweep_path, tmp_path):
    rows = traced(upsweep_path, tmp_path, "look-back")["handoffs"]
    sources = {row["from_block"] for row in rows if row["block"] == 3 and not row["is_flag"]}
    assert len(sources & {0, 1, 2}) > 1


@pytest.mark.parametrize("example", [name for name, most in GALLERY.items() if most == 1024])
def test_one_past_the_claim_is_refused(upsweep_path, example):
    status, report = check(upsweep_path, example, "-n", 1025)
    assert (status, [finding["kind"] for finding in report["findings"]]) == (1, ["invalid-launch"])
