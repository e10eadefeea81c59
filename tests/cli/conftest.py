"""Runs the command line in a scratch folder that holds blelloch.cu, with no display or GPU."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

KERNELS = Path(__file__).resolve().parents[2] / "kernels"


class CommandLine:
    def __init__(self, program, folder):
        self.program = program
        self.folder = folder
        hidden = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "UPSWEEP_WORKER")
        self.env = {name: value for name, value in os.environ.items() if name not in hidden}
        self.env.update(CUDA_VISIBLE_DEVICES="", HOME=str(folder))

    def start(self, *arguments, stdout=subprocess.PIPE):
        return subprocess.Popen(
            [self.program, *map(str, arguments)], cwd=self.folder, env=self.env, encoding="utf-8",
            stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE)

    def run(self, *arguments, status, **options):
        """Returns what it printed on standard output and on standard error."""
        process = self.start(*arguments, **options)
        out, err = process.communicate()
        assert process.returncode == status, (out, err)
        return out, err

    def report(self, *arguments, status):
        return json.loads(self.run(*arguments, "--json", status=status)[0])

    def reports(self, files, *options):
        """Checks many files at once, and returns a report for each. All must run."""
        out, err = self.start("check", *files, *options, "--no-fixes", "--json").communicate()
        reports = [json.loads(line) for line in out.splitlines()]
        assert len(reports) == len(files), err
        assert [report["error"] for report in reports if "error" in report] == []
        return reports

    def refusal(self, *arguments):
        """Returns the one line with which the command is refused."""
        out, err = self.run(*arguments, status=2)
        assert out == "" and len(err.splitlines()) == 1, (out, err)
        return err

    def commands(self):
        return re.findall(r"^  upsweep (\w+)  ", self.run("--help", status=0)[0], re.MULTILINE)

    def options(self, command):
        """The long and short options in its help; "" is the window's command."""
        said = self.run(*command.split(), "--help", status=0)[0]
        return set(" ".join(re.findall(r"^  ((?:-\w, )?--[\w-]+)", said, re.MULTILINE))
                   .replace(",", "").split())

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name


@pytest.fixture
def cli(upsweep_path, tmp_path):
    shutil.copy(KERNELS / "blelloch.cu", tmp_path)
    return CommandLine(upsweep_path.resolve(), tmp_path)


@pytest.fixture
def kernels():
    return KERNELS


@pytest.fixture
def blelloch_source():
    return (KERNELS / "blelloch.cu").read_text()
