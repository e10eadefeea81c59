"""A build that is cut short, overtaken or out of room leaves no file and no bad cache entry."""
import os
import shutil
import signal
import subprocess

import pytest

PROGRAM = ["check", "multi-block"]


@pytest.mark.parametrize("victim", ["worker", "upsweep"])
def test_killed_during_a_link(bench, victim):
    """clang is given a linker that makes files and then hangs."""
    linker = bench.folder / "ld"
    linker.write_text('#!/bin/sh\nmkdir sub; touch sub/file "$COMPILER_PATH/linking"; sleep 1000\n')
    linker.chmod(0o755)
    bench.env["COMPILER_PATH"] = str(bench.folder)
    process = bench.start(*PROGRAM)
    bench.wait_for((bench.folder / "linking").exists, "it never linked")
    assert list(bench.temporary.iterdir())
    os.kill(bench.children_of(process.pid)[0] if victim == "worker" else process.pid,
            signal.SIGKILL)
    bench.finish(process)
    bench.assert_nothing_is_left()


def test_a_header_saved_during_a_compile(bench, clang_path):
    (bench.folder / "value.h").write_text("#define VALUE 111\n")
    (bench.folder / "k.cu").write_text(
        '#include "value.h"\n__global__ void k(int *out) { *out = VALUE; }\n')
    clang = bench.folder / "clang"
    clang.write_text(f"""#!/bin/sh
        '{clang_path}' "$@" || exit
        [ "$1" = -dumpversion ] || sed -i s/111/222/ '{bench.folder}/value.h'
    """)
    clang.chmod(0o755)
    bench.env["UPSWEEP_CLANG"] = str(clang)
    assert "output: 111" in bench.run("check", "k.cu", "-n", "1")[1]
    assert "output: 222" in bench.run("check", "k.cu", "-n", "1")[1]


def on_small_disk(folder, state):
    """A wrapper that mounts the disk, and lists what is left on it after the command's output."""
    mount = ["bwrap", "--dev-bind", "/", "/", "--size", "4096", "--tmpfs", folder]
    if not shutil.which("bwrap") or subprocess.run([*mount, "true"]).returncode != 0:
        pytest.skip("bubblewrap cannot mount a small disk here")
    script = '"$@"; status=$?; find "$0" -type f ! -name filler -printf "left: %p"; exit $status'
    if state == "read-only":
        return [*mount, "--remount-ro", folder, "sh", "-c", script, folder]
    return [*mount, "sh", "-c", f'echo >"$0/filler"; {script}', folder]


@pytest.mark.parametrize("state", ["full", "read-only"])
def test_a_cache_that_takes_nothing_stops_no_run(bench, state):
    status, out, err = bench.run(*PROGRAM, wrapper=on_small_disk(bench.cache, state))
    assert (status, err) == (0, "") and "Right for every input" in out
    assert "left:" not in out


@pytest.mark.parametrize("state, words", [
    ("full", "No space left on device"), ("read-only", "Read-only file system")])
def test_no_room_to_build_a_program(bench, state, words):
    ending = bench.run(*PROGRAM, wrapper=on_small_disk(bench.temporary, state))
    assert ending == (2, "", f"upsweep: Cannot build the program in {bench.temporary}: {words}. "
                             "TMPDIR can name another folder.\n")
