"""A save that fails says why, leaves nothing behind, and keeps the file that was there."""
import re
import subprocess

import pytest

SAVES = {
    "out.svg": ["render", "blelloch", "-o"],
    "out.png": ["render", "blelloch", "-o"],
    "out.pdf": ["render", "blelloch", "--slides", "-o"],
    "out.html": ["render", "blelloch", "-o"],
    "overview.svg": ["render", "blelloch", "--view", "overview", "-o"],
    "trace.json": ["check", "blelloch", "--trace"],
}

# Each is run in a small disk of its own, with no right to pass over permissions.
TROUBLES = {
    "full": ("cat /dev/zero >filler 2>/dev/null", "No space left on device"),
    "nearly full": ("head -c 60k /dev/zero >filler", "No space left on device"),
    "read-only": ("chmod a-w .", "Permission denied"),
}


def on_small_disk(cli, script, *arguments):
    (cli.folder / "disk").mkdir(exist_ok=True)
    return subprocess.run(
        ["bwrap", "--unshare-user", "--cap-drop", "ALL", "--dev-bind", "/", "/",
         "--size", "65536", "--tmpfs", cli.folder / "disk", "--chdir", cli.folder / "disk",
         "sh", "-c", script, *arguments], env=cli.env, text=True, capture_output=True)


@pytest.mark.parametrize("old", ["", "kept"], ids=["new", "replacing"])
@pytest.mark.parametrize("trouble", TROUBLES)
@pytest.mark.parametrize("name", SAVES)
def test_failed_save(cli, name, trouble, old):
    if on_small_disk(cli, "true").returncode:
        pytest.skip("bubblewrap can't make a small disk here")
    prepare, reason = TROUBLES[trouble]
    done = on_small_disk(
        cli, f'[ -z "$0" ] || echo $0 >{name}; {prepare}; "$@"; echo $?; '
        f'ls -A | grep -v filler; cat {name} 2>/dev/null', old, cli.program, *SAVES[name], name)
    assert done.stdout.split() == (["2", name, old] if old else ["2"])
    assert re.fullmatch(f"upsweep: [\\w' ]+ {name}: ({reason}).\n", done.stderr)
