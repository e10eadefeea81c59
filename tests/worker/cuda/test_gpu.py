"""Failures that can be brought about on a real GPU. All of this needs one.

The tests of memory take nearly all of it, so they run only with UPSWEEP_TEST_FILL_GPU=1.
"""
import contextlib
import os
import subprocess

import pytest

FIRST = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]


@pytest.fixture(scope="module", autouse=True)
def gpu(check, built):
    answer = check("blelloch")
    if answer.status == 2 and "no NVIDIA GPU" in answer.error:
        pytest.skip(f"needs a GPU: {answer.error}")
    assert answer.report.get("device") == "cuda", answer


@contextlib.contextmanager
def memory_taken(built, spare_mib):
    if not os.environ.get("UPSWEEP_TEST_FILL_GPU"):
        pytest.skip("takes all of the GPU's memory: set UPSWEEP_TEST_FILL_GPU=1")
    with subprocess.Popen([built / "take-memory", str(spare_mib)], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as holder:
        assert "are left" in holder.stdout.readline()
        yield


@pytest.mark.parametrize("visible", ["", "99"])
def test_hidden_gpus(check, visible):
    answer = check("blelloch", CUDA_VISIBLE_DEVICES=visible)
    assert answer.status == 2
    assert answer.error == f'no NVIDIA GPU found (CUDA_VISIBLE_DEVICES is "{visible}")'


def test_a_chosen_gpu(check):
    answer = check("blelloch", CUDA_VISIBLE_DEVICES=FIRST)
    assert (answer.status, answer.report["device"]) == (0, "cuda")


def test_no_ptx_compiler(check):
    answer = check("blelloch", CUDA_DISABLE_PTX_JIT=1, CUDA_CACHE_DISABLE=1)
    assert answer.status == 2 and "loading the kernel" in answer.error and "JIT" in answer.error


def test_no_memory_for_a_context(check, built):
    with memory_taken(built, 16):
        answer = check("blelloch", CUDA_VISIBLE_DEVICES=FIRST)
    assert answer.status == 2 and "too little free memory" in answer.error


def test_memory_for_a_small_run_only(check, built):
    """The size of a context differs from GPU to GPU, so this looks for it."""
    for spare in range(128, 2048, 64):
        with memory_taken(built, spare):
            small = check("blelloch", CUDA_VISIBLE_DEVICES=FIRST)
            if small.status == 0:
                large = check("multi-block", "-n", 1 << 24, CUDA_VISIBLE_DEVICES=FIRST)
                assert large.status == 2 and "this run needs another" in large.error
                return
            assert "too little free memory" in small.error
    pytest.fail("2 GiB were not enough for a scan of 8")
