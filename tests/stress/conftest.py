"""Runs the command line with a cache and a temporary folder of its own, and sees what it leaves."""
import ctypes
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

KERNELS = Path(__file__).resolve().parents[2] / "kernels"
PATIENCE_SECONDS = 120
PR_SET_CHILD_SUBREAPER = 36


def children_of(parent):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            if int(stat.read_text().rpartition(")")[2].split()[1]) == parent:
                found.append(int(stat.parent.name))
        except OSError:
            continue
    return found


def reap():
    """Whether no child is left."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            continue
    except ChildProcessError:
        return True
    return False


class Workspace:
    """Its folder has a faulty kernel.cu, a correct program.cu, and an endless.cu."""

    children_of = staticmethod(children_of)

    def __init__(self, program, folder):
        self.program = program
        self.folder = folder
        self.cache = folder / "cache"
        self.temporary = folder / "tmp"
        self.cache.mkdir()
        self.temporary.mkdir()
        self.env = dict(os.environ, XDG_CACHE_HOME=str(self.cache), TMPDIR=str(self.temporary),
                        CUDA_VISIBLE_DEVICES="", UPSWEEP_HOST_SECONDS="3600")
        kernel = (KERNELS / "blelloch.cu").read_text()
        (folder / "kernel.cu").write_text(kernel.replace("__syncthreads();", "", 1))
        (folder / "program.cu").write_text((KERNELS / "multi-block.cu").read_text() + "// mine\n")
        (folder / "endless.cu").write_text(kernel + "int main() { for (volatile int i;;) i = 0; }")

    def start(self, *arguments, wrapper=()):
        return subprocess.Popen(
            [*wrapper, self.program, *arguments], cwd=self.folder, env=self.env, encoding="utf-8",
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def finish(self, process):
        """Returns the exit status, and what was printed on standard output and standard error."""
        out, err = process.communicate(timeout=PATIENCE_SECONDS)
        return process.returncode, out, err

    def run(self, *arguments, **options):
        return self.finish(self.start(*arguments, **options))

    def wait_for(self, condition, failure):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, failure
            time.sleep(0.01)

    def assert_nothing_is_left(self):
        self.wait_for(reap, "a process was left running")
        assert list(self.temporary.iterdir()) == []
        assert [entry for entry in self.cache.glob("upsweep/*")
                if not re.fullmatch("[0-9a-f]{64}", entry.name)] == []


@pytest.fixture
def workspace(upsweep_path, tmp_path):
    # Orphans become our children, so none can go unseen.
    assert ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
    yield Workspace(upsweep_path.resolve(), tmp_path)
    while not reap():
        for child in children_of(os.getpid()):
            os.kill(child, signal.SIGKILL)
