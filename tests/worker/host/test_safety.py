"""What host code can and can't reach. Each test aims only at files and a listener of its own, and
also runs with --no-sandbox to show that the attempt would otherwise work."""
import socket

import pytest

HEADERS = "".join(f"#include <{name}.h>\n" for name in ["arpa/inet", "sys/wait", "unistd"])


def succeeds(programs, condition, *arguments):
    report = programs.main(f'printf("%d", (bool)({condition})); idle<<<1, 1>>>();', *arguments,
                           before=HEADERS, status=0)
    return report["stdout"] == "1"


def assert_only_outside(programs, condition):
    assert not succeeds(programs, condition)
    assert succeeds(programs, condition, "--no-sandbox")


def test_no_network(sandboxed):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        address = f"new sockaddr_in{{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}"
        assert_only_outside(
            sandboxed, f"!connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *){address}, 16)")


def test_no_view_beyond_the_source(sandboxed):
    private = sandboxed.folder.parent / "private.txt"
    private.write_text("x")
    sandboxed.env["HOME"] = str(private.parent)
    assert_only_outside(sandboxed, f'fopen("{private}", "r")')


def test_a_source_in_the_home_folder_sees_only_plain_files(sandboxed):
    sandboxed.env["HOME"] = str(sandboxed.folder)
    (sandboxed.folder / "letters").mkdir()
    for name in ["data.txt", ".hidden", "letters/one"]:
        sandboxed.write("x", name)
    assert succeeds(sandboxed, 'fopen("data.txt", "r")')
    assert_only_outside(sandboxed, 'fopen(".hidden", "r")')
    assert_only_outside(sandboxed, f'fopen("{sandboxed.folder}/letters/one", "r")')


def test_the_source_folder_is_read_only(sandboxed):
    sandboxed.write("x", "data.txt")
    assert succeeds(sandboxed, 'fopen("data.txt", "r")')
    assert_only_outside(sandboxed, 'fopen("data.txt", "a")')
    assert_only_outside(sandboxed, f'fopen("{sandboxed.folder}/new.txt", "w")')


def test_the_scratch_folder_is_capped_and_vanishes(sandboxed):
    write = 'fwrite(calloc({0}, 1 << 20), 1 << 20, {0}, fopen("out.bin", "w")) == {0}'
    assert succeeds(sandboxed, write.format(1))
    assert not succeeds(sandboxed, write.format(65))
    assert not (sandboxed.folder / "out.bin").exists()


def test_no_other_processes(sandboxed):
    assert_only_outside(sandboxed, "[] { int child = fork(); if (!child) _exit(0); "
                                   "return child > 0 && wait(0); }()")


def test_the_environment_stays_outside(programs):
    programs.env["UPSWEEP_TEST_WORD"] = "x"
    assert not succeeds(programs, 'getenv("UPSWEEP_TEST_WORD")')


def test_memory_is_capped(programs):
    assert succeeds(programs, "malloc(1 << 28)")
    report = programs.main("*(char *)malloc(5ull << 30) = 1;", "--entry", "main", status=1)
    assert "may use 4 GiB" in report["findings"][0]["message"]


@pytest.mark.parametrize("bwrap", ["missing", "failing"])
def test_without_a_sandbox_only_examples_run_unasked(programs, bwrap):
    programs.write("#!/bin/sh\necho 'bwrap: not allowed here' >&2\nexit 1\n", "failing")
    (programs.folder / "failing").chmod(0o755)
    programs.env["UPSWEEP_BWRAP"] = str(programs.folder / bwrap)
    programs.options = []
    name = programs.write_main('fopen("ran", "w"); idle<<<1, 1>>>();')
    error = programs.check(name, status=2)["error"]
    assert "--no-sandbox" in error
    assert ("not installed" if bwrap == "missing" else "not allowed here") in error
    assert not (programs.folder / "ran").exists()
    programs.check(name, "--no-sandbox", status=0)
    assert (programs.folder / "ran").exists()
    assert programs.check("bug-no-shared-fixed", status=0)["stdout"] == "OK\n"
    assert "--no-sandbox" in programs.check("bug-no-shared-fixed", "-DX", status=2)["error"]


def test_nonsense_on_the_runtime_socket_ends_the_program(programs):
    report = programs.main("char junk[999]; memset(junk, 7, 999); write(3, junk, 999); pause();",
                           before=HEADERS, status=1)
    assert report["calls"][-1]["name"] == "crash"
