"""The real cudart and nvcc, with a driver that is a mock or a stub. Nothing here runs on a GPU."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

TOOLKIT = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
NVCC = shutil.which("nvcc") or shutil.which("nvcc", path=TOOLKIT / "bin")
needs_nvcc = pytest.mark.skipif(not NVCC, reason="needs nvcc")
OLD_DRIVER = "the NVIDIA driver is for CUDA 11.8, and this build needs one for 1"


@pytest.mark.parametrize("version, cause", [(11080, OLD_DRIVER),
                                            (0, "no NVIDIA GPU found (no driver)")])
def test_old_or_no_driver(check, built, version, cause):
    answer = check("blelloch", LD_LIBRARY_PATH=built, MOCK_DRIVER=version)
    assert answer.status == 2 and answer.error.startswith(cause)


@pytest.mark.usefixtures("built")
def test_the_toolkits_stub(check, upsweep_path, tmp_path):
    stub = next(TOOLKIT.glob("lib*/stubs/libcuda.so"), None)
    if not stub:
        pytest.skip("needs the toolkit's stub of the driver")
    (tmp_path / "libcuda.so.1").symlink_to(stub)
    error = check("blelloch", LD_LIBRARY_PATH=tmp_path).error
    # cudart knows only the stub of its own major version for what it is.
    version = subprocess.run([upsweep_path, "--version"], capture_output=True, text=True).stdout
    header = (TOOLKIT / "include" / "cuda_runtime_api.h").read_text()
    major = re.search(r"define CUDART_VERSION +(\d\d)", header)
    assert error.startswith("no NVIDIA GPU found")
    assert "the toolkit's stub" in error or f"CUDA {major[1]}." not in version


@needs_nvcc
def test_old_driver_as_written(check, built):
    answer = check("blelloch", "--as-written", "--no-sandbox", device="cpu", LD_LIBRARY_PATH=built)
    assert answer.status == 2 and OLD_DRIVER in answer.error


@needs_nvcc
def test_a_gpu_that_nvcc_does_not_know(check, tmp_path):
    nvcc = tmp_path / "nvcc"
    nvcc.write_text(f'#!/bin/bash\nexec "{NVCC}" "${{@/-arch=native/-arch=sm_30}}"\n')
    nvcc.chmod(0o755)
    answer = check("blelloch", "--as-written", device="cpu", PATH=f"{tmp_path}:/usr/bin:/bin")
    assert answer.status == 2 and "too old or too new" in answer.error and "sm_30" in answer.error
