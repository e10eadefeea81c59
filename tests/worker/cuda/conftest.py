"""Gives the tests `check(ARGUMENTS..., VARIABLE=VALUE...)`, and the programs of this folder."""
import json
import os
import subprocess
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="session")
def built(upsweep_path):
    folder = upsweep_path.resolve().parent / "tests" / "worker" / "cuda"
    if not (folder / "take-memory").exists():
        pytest.skip("needs a build with the CUDA toolkit")
    return folder


@pytest.fixture(scope="session")
def check(upsweep_path):
    def run(*arguments, device="cuda", **variables):
        done = subprocess.run(
            [upsweep_path, "check", *map(str, arguments), "--device", device, "--json",
             "--no-fixes"],
            env=os.environ | {name: str(value) for name, value in variables.items()},
            capture_output=True, text=True, timeout=300, check=False)
        report = json.loads(done.stdout)
        return SimpleNamespace(status=done.returncode, report=report, error=report.get("error"),
                               stderr=done.stderr)
    return run
