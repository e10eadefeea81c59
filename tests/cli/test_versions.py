"""--version, and which clang goes with the LLVM that it names."""
import re
import shutil
import subprocess

import pytest


def versions(cli):
    return cli.run("--version", status=0)[0].splitlines()


def pretend_clang(cli, name, version):
    path = cli.folder / cli.write(name, f"#!/bin/sh\necho {version}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def major(cli):
    return re.match(r"LLVM (\d+)", versions(cli)[1])[1]


def test_it_names_upsweep_llvm_and_cuda(cli, clang_path, major):
    own, llvm, cuda = versions(cli)
    assert re.fullmatch(r"upsweep \d+\.\d+\.\d+", own)
    assert llvm.endswith(f", with {clang_path}")
    assert subprocess.check_output([clang_path, "-dumpversion"], text=True).startswith(major + ".")
    assert re.fullmatch(r"CUDA runtime 1\d\.\d+|CUDA is not in this build, .*", cuda)


def test_it_answers_without_its_worker(cli):
    cli.program = shutil.copy(cli.program, cli.folder)
    own, rest = versions(cli)
    assert own.startswith("upsweep ") and "upsweep-worker" in rest


def test_a_chosen_clang_of_another_version_is_refused(cli, major):
    cli.env["UPSWEEP_CLANG"] = str(pretend_clang(cli, "other", f"{major}0.1.0"))
    for said in cli.refusal("check", "blelloch"), versions(cli)[1]:
        assert f"needs clang-{major} " in said and "other, which is not that version" in said


def test_a_plain_clang_of_another_version_is_passed_over(cli):
    cli.env["PATH"] = str(pretend_clang(cli, "bin/clang", "14.0.6").parent)
    cli.env.pop("UPSWEEP_CLANG", None)
    assert str(cli.folder) not in versions(cli)[1]
    assert cli.report("check", "blelloch", status=0)["result"] == "right"
