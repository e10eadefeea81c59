"""docs/command-line.md agrees with the program."""
import re
import shlex
from pathlib import Path

import pytest

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "command-line.md").read_text()


@pytest.mark.parametrize("command", re.findall(r"^\$ upsweep (.*)$", PAGE, re.MULTILINE))
def test_command_runs(cli, command):
    process = cli.start(*shlex.split(command, comments=True))
    assert process.communicate()[1] == ""
    assert process.returncode in (0, 1)


@pytest.mark.parametrize("command", ["check", "sweep", "render"])
def test_every_option_is_described(cli, command):
    options = set(re.findall(r"--[a-z-]+", cli.run(command, "--help", status=0)[0]))
    assert "--block" in options
    assert options <= set(re.findall(r"--[a-z-]+", PAGE))
