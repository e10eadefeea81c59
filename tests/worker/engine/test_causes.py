"""Kernels with two faults: each keeps a finding, and an explanation, of its own."""
import json
import subprocess

import pytest


@pytest.fixture
def findings(upsweep_path, tmp_path):
    def check(body, *arguments):
        source = tmp_path / "kernel.cu"
        source.write_text("__global__ void scan(const int *in, int *out, int n) {\n"
                          f"int t = threadIdx.x, sum = 0; {body} }}\n")
        done = subprocess.run([upsweep_path, "check", source, "--json", "--no-fixes", "-n", "8",
                               *arguments], capture_output=True, text=True, check=False)
        return json.loads(done.stdout)["findings"]
    return check


@pytest.mark.parametrize("body, block, expect", [
    # A harmless overrun, and sums that are broken anyway.
    ("for (int k = t == 3; k <= min(t, n - 1); k++) sum += in[k]; out[t] = sum;", 9, "inclusive"),
    # The same, with an output that is left out.
    ("for (int k = 0; k <= min(t, n - 1); k++) sum += in[k]; if (t != 3) out[t] = sum;", 9,
     "inclusive"),
    # The total has no place in the output, and nothing clears out[0].
    ("for (int k = 0; k <= t; k++) sum += in[k]; out[t + 1] = sum;", 8, "exclusive"),
])
def test_an_overrun_is_not_blamed_for_another_fault(findings, body, block, expect):
    found = findings(body, "--block", str(block), "--expect", expect)
    assert [finding["kind"] for finding in found] == ["out-of-bounds", "wrong-result"]


def test_each_end_of_an_array_has_its_own_formula(findings):
    before, past = findings("for (int k = 0; k < n + 2; k++) sum += in[k - 1]; *out = sum;",
                            "--block", "1")
    assert "k - 1 = 0 - 1 = -1" in before["message"]
    assert "k - 1 = 9 - 1 = 8" in past["message"]
