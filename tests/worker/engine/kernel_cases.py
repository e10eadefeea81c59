"""Reads the kernels in tests/worker/kernels, whose leading comments say how to run them and what is right.

    // run: ARGUMENTS      // also: OTHER ARGUMENTS
    // finds: SEVERITY KIND FIELD=VALUE ...   the only finding, with fields of its JSON
    // says: TEXT          in the finding's message, or else in the verdict
    // result: proved|right|unchecked        // output: FIRST,VALUES        // prints: TEXT

A faulty kernel is also run with FIXED set to 1, and must then be clean.
"""
import json
import re
import shlex
import subprocess
from pathlib import Path

KERNELS = Path(__file__).resolve().parent.parent / "kernels"


def claims():
    """The largest size that each correct example claims; None if it claims them all."""
    for path in sorted((KERNELS.parents[2] / "kernels").glob("*.ini")):
        claim = re.search(r"^right-up-to=(.*)", path.read_text(), re.MULTILINE)
        if claim:
            yield path.stem, None if claim[1] == "any" else int(claim[1])


GALLERY = dict(claims())


def gallery_runs():
    sizes = [1, 2, 3, 31, 33, 1000, 2047, 2049, 100003]
    return [(name, n) for name, most in GALLERY.items()
            for n in sizes + [most or 8] if n <= (most or n)]


class Case:
    def __init__(self, path):
        self.path = path
        self.facts = {}
        for line in path.read_text().splitlines():
            key, colon, value = line.removeprefix("// ").partition(": ")
            if line.startswith("// ") and colon and key.isalpha() and key.islower():
                self.facts.setdefault(key, []).append(value)

    def __str__(self):
        return self.path.stem

    def fact(self, key):
        return self.facts.get(key, [None])[0]

    @property
    def runs(self):
        return [shlex.split(run) for run in self.facts["run"] + self.facts.get("also", [])]


def cases(folder):
    return [Case(path) for path in sorted((KERNELS / folder).glob("*.cu"))]


def check(upsweep, *arguments):
    """Returns the exit status and the JSON report."""
    command = [upsweep, "check", *map(str, arguments), "--json", "--no-fixes"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    return done.returncode, json.loads(done.stdout)


def assert_finding(case, status, report, ignore=()):
    severity, kind, *fields = case.fact("finds").split()
    assert [(f["severity"], f["kind"]) for f in report["findings"]] == [(severity, kind)], report
    assert status == (severity == "error")
    finding = report["findings"][0]
    for name, wanted in (field.split("=") for field in fields):
        value = finding[name]
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        assert name in ignore or text == wanted, (name, finding)
    assert (case.fact("says") or "") in finding["message"]
    assert report["result"] == (case.fact("result") or report["result"])


def assert_correct(case, status, report):
    assert (status, report.get("findings")) == (0, []), report
    assert ("proved" if report["proved"] else report["result"]) == case.fact("result"), report
    assert (case.fact("says") or "") in report["verdict"]
    wanted = json.loads(f"[{case.fact('output') or ''}]")
    assert report["output"][:len(wanted)] == wanted
    assert report["stdout"] == (case.fact("prints") or "").replace("\\n", "\n")
