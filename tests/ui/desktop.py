"""A private X display, and the real window on it, driven by xdotool.

The tests use this, and so do scripts/bench-window and scripts/make-animation.
"""
import contextlib
import os
import subprocess
import tempfile
import threading
import time
from pathlib import Path

PATIENCE_S = 30
IS_GTK_4_18 = subprocess.run(["pkg-config", "--atleast-version=4.18", "gtk4"]).returncode == 0
# With GTK 4.18, libadwaita's own message dialog warns as it measures its heading.
FATAL = "fatal-criticals" if IS_GTK_4_18 else "fatal-warnings"


def wait_for(condition, describe=lambda: "it never happened"):
    """Polls until `condition` gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(describe())
        time.sleep(0.03)
    return result


@contextlib.contextmanager
def server(command, **options):
    """Runs a server that prints its address, and gives that address."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True,
                          **options) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


@contextlib.contextmanager
def desktop(width=1400, height=920, accessible=False):
    """Gives the environment of a bare desktop, with a session bus if it is to be accessible."""
    with contextlib.ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        display = stack.enter_context(server(
            ["Xvfb", "-displayfd", "1", "-screen", "0", f"{width}x{height}x24", "-noreset"]))
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(
            ("XDG_", "GTK_", "GDK_", "G_DEBUG", "DBUS_", "AT_SPI", "WAYLAND", "LC_"))}
        environment = inherited | {
            "DISPLAY": f":{display}", "HOME": home, "XDG_RUNTIME_DIR": home, "LANG": "C.UTF-8",
            "GSETTINGS_BACKEND": "memory", "GIO_USE_VFS": "local", "GDK_BACKEND": "x11",
        }
        if accessible:
            environment["DBUS_SESSION_BUS_ADDRESS"] = stack.enter_context(server(
                ["dbus-daemon", "--session", "--nofork", "--print-address"], env=environment))
        else:
            environment |= {"GTK_A11Y": "none", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        yield environment


class Window:
    """One run of the program. `events` fills with its timing lines (see ui/timings.h)."""

    def __init__(self, program, arguments, environment, prefix=()):
        """`prefix` is a command that ends by becoming the program."""
        self.environment = environment
        self.events = []
        # No window takes up where another left off, unless the environment says so.
        state = {"XDG_STATE_HOME": tempfile.mkdtemp(dir=environment["HOME"])}
        self.started_us = time.monotonic_ns() // 1000
        self.process = subprocess.Popen(
            [*map(str, [*prefix, program, *arguments])], stdout=subprocess.PIPE, text=True,
            env=state | environment | {"UPSWEEP_TIMINGS": "1", "G_DEBUG": FATAL})
        threading.Thread(target=self.read_events, daemon=True).start()

    def __enter__(self):
        try:
            self.wait(lambda: self.events, "the first frame")
            self.id = self.focus("Upsweep")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def read_events(self):
        for line in self.process.stdout:
            kind, *fields = line.split()
            self.events.append((kind, *(int(f) if f.isdigit() else f for f in fields)))

    def wait(self, condition, what):
        """Like wait_for(), but fails at once if the program has ended."""
        def checked():
            assert self.process.poll() is None, f"upsweep ended with {self.process.returncode}"
            return condition()
        return wait_for(checked, what if callable(what) else lambda: f"waited for {what}")

    def wait_for_event(self, kind, since=0):
        return self.wait(lambda: next((e for e in self.events[since:] if e[0] == kind), None), kind)

    def xdotool(self, *arguments, check=True):
        return subprocess.run(["xdotool", *map(str, arguments)], env=self.environment, check=check,
                              stdout=subprocess.PIPE, text=True, timeout=PATIENCE_S).stdout

    def find_windows(self, title):
        return self.xdotool("search", "--all", "--onlyvisible", "--pid", self.process.pid,
                            "--name", title, check=False).split()

    def focus(self, title):
        """Gives the keyboard to the program's window of that title; nothing else would."""
        found = self.wait(lambda: self.find_windows(title), f"a window called {title}")
        self.xdotool("windowfocus", "--sync", found[0])
        return found[0]

    def keys(self, *keys):
        self.xdotool("key", *keys)

    def type(self, text):
        self.xdotool("type", "--delay", 5, "--", text)

    def fill_in(self, *texts):
        """Types each text, and presses Enter after it."""
        for text in texts:
            self.type(text)
            self.keys("Return")

    def enter(self, shortcut, text):
        """Replaces the text of the field that the shortcut leads to, and presses Enter."""
        self.keys(shortcut, "ctrl+a", "BackSpace")
        self.type(text)
        self.keys("Return")

    def set_n(self, n):
        """Returns the request and picture events."""
        since = len(self.events)
        self.enter("ctrl+l", str(n))
        picture = self.wait(lambda: next(
            (e for e in self.events[since:] if e[0] == "picture" and e[2] == n), None), f"n = {n}")
        return [e for e in self.events[since:] if e[0] == "request"][-1], picture

    def screenshot(self, path):
        subprocess.run(["import", "-silent", "-window", "root", path], env=self.environment,
                       check=True)

    def workers(self):
        """The ids of the processes that the program has started and that are still there."""
        found = []
        for status in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                if int(status.read_text().rpartition(")")[2].split()[1]) == self.process.pid:
                    found.append(int(status.parent.name))
        return found
