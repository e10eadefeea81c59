"""Runs the window where random input can do no harm.

It sees the system's libraries and its own build, read-only, and can write only to its home. It has
no network and no session bus, and no programs but the worker's own tools. With no desktop entries,
a file dialog can start none of those.
"""
import contextlib
import json
import os
import signal
import subprocess
from pathlib import Path

from desktop import wait_for

TOOLS = ["bwrap", "true", "sh", "rm", "ld", "clang*", "llvm-symbolizer*"]
HIDDEN = ["/usr/bin", "/usr/sbin", "/usr/games", "/usr/libexec", "/usr/local/bin",
          "/usr/local/sbin", "/usr/share/applications", "/usr/local/share/applications"]


def system_mounts():
    yield from ["--dev", "/dev", "--proc", "/proc"]
    for folder in ["/usr", "/etc", "/var/cache/fontconfig"]:
        yield from ["--ro-bind-try", folder, folder]
    for folder in map(Path, ["/bin", "/lib", "/lib64"]):
        if folder.is_symlink():
            yield from ["--symlink", folder.readlink(), folder]
    hidden = [folder for folder in HIDDEN if os.path.isdir(folder)]
    for folder in hidden:
        yield from ["--tmpfs", folder]
    for tool in (path for name in TOOLS for path in Path("/usr/bin").glob(name) if path.exists()):
        real = tool.resolve()
        yield from ["--ro-bind" if real.parent == tool.parent else "--symlink", real, tool]
    for folder in hidden:
        yield from ["--remount-ro", folder]


def command_for(folders, environment):
    home = environment["HOME"]
    screen = f"/tmp/.X11-unix/X{environment['DISPLAY'][1:]}"
    # The X server needs to share memory with it, so System V IPC stays shared.
    return ["bwrap", "--unshare-user", "--unshare-pid", "--unshare-net", "--uid", 1000,
            "--gid", 1000, "--cap-drop", "ALL", "--new-session", *system_mounts(),
            *(word for folder in [screen, *folders] for word in ["--ro-bind", folder, folder]),
            "--bind", home, home, "--chdir", home, "--remount-ro", "/dev", "--remount-ro", "/"]


def parents():
    found = {}
    for status in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            state, parent = status.read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                found[int(status.parent.name)] = int(parent)
    return found


def name_of(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/comm").read_text().strip()
    return ""


class Jail(contextlib.AbstractContextManager):
    """One run of `command`, which may read `folders`. `options` are for Popen."""

    def __init__(self, command, folders, environment, **options):
        reading, writing = os.pipe()
        words = [*command_for(folders, environment), "--info-fd", writing, *command]
        self.process = subprocess.Popen([*map(str, words)], env=environment, pass_fds=[writing],
                                        stdin=subprocess.DEVNULL, **options)
        os.close(writing)
        with open(reading) as info:
            self.init = json.load(info)["child-pid"]  # it lasts as long as anything inside does
        self.handle = os.pidfd_open(self.init)

    def __exit__(self, *_):
        with contextlib.suppress(ProcessLookupError):
            signal.pidfd_send_signal(self.handle, signal.SIGKILL)
        os.close(self.handle)
        self.process.wait()

    def processes(self, name=None):
        """The ids of all that run inside, or of those with that name."""
        parent_of = parents()
        inside = [self.init]
        for pid in inside:
            inside += [child for child, parent in parent_of.items() if parent == pid]
        return [pid for pid in inside[1:] if name in (None, name_of(pid))]

    def wait_until_empty(self):
        wait_for(lambda: not self.processes(),
                 lambda: f"left running: {[name_of(pid) for pid in self.processes()]}")
