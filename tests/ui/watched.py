"""The window in a jail, with a watch kept for crashes, warnings, hangs and litter."""
import contextlib
import re
import subprocess
import time
from pathlib import Path

from desktop import PATIENCE_S, wait_for
from jail import Jail


class Trouble(Exception):
    """The window did something that it never should."""


class WatchedWindow(contextlib.AbstractContextManager):
    def __init__(self, program, worker, arguments, x11, environment):
        self.x11 = x11
        self.home = Path(environment["HOME"])
        self.scratch = self.home / ".tmp"
        self.scratch.mkdir(exist_ok=True)
        self.environment = environment | {
            "TMPDIR": str(self.scratch), "UPSWEEP_WORKER": str(worker), "UPSWEEP_TIMINGS": "1",
            "CUDA_VISIBLE_DEVICES": "", "G_DEBUG": "fatal-warnings", "G_SLICE": "always-malloc",
            "ASAN_OPTIONS": "detect_leaks=0:handle_abort=1:handle_sigtrap=1",
            "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1"}
        self.timings, self.complaints = (self.home / name for name in (".stdout", ".stderr"))
        with self.timings.open("w") as out, self.complaints.open("w") as err:
            self.jail = Jail([program, *arguments], {program.parent, worker.parent},
                             self.environment, stdout=out, stderr=err)

    def __enter__(self):
        try:
            self.wait(lambda: self.count("frame"), "the first frame")
            self.id = self.wait(self.x11.surfaces, "the window")[0].id
            self.x11.focus(self.id)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.jail.__exit__()

    def surfaces(self):
        """The window, its dialogs from oldest to newest, and then its menus."""
        return sorted((each for each in self.x11.surfaces()
                       if each.kind in ("NORMAL", "DIALOG") or each.kind.endswith("MENU")),
                      key=lambda each: (each.kind.endswith("MENU"), each.id))

    def count(self, kind):
        """How many timing lines of that kind it has printed (see ui/timings.h)."""
        return len(re.findall(f"^{kind} ", self.timings.read_text(), re.M))

    def has_ended(self):
        status = self.jail.process.poll()
        if status:
            raise Trouble(f"it ended with {status}:\n{self.complaints.read_text(errors='replace')}")
        return status == 0

    def wait(self, condition, what):
        frames = self.count("frame")
        try:
            return wait_for(lambda: self.has_ended() or condition())
        except TimeoutError:
            raise Trouble(f"waited {PATIENCE_S} s for {what}, while it drew "
                          f"{self.count('frame') - frames} frames of "
                          f"{[each.title for each in self.x11.surfaces()]}") from None

    def catch_up(self):
        """Waits until its main loop has come to all the input so far."""
        has_answered = self.x11.ping(self.id)
        self.wait(has_answered, "the main loop to answer")

    def give_run_time(self, seconds=1):
        """Waits a little for a run that is under way, which may rightly take long."""
        def is_running():
            text = self.timings.read_text()
            return text.rfind("request ") > text.rfind("run ")
        deadline = time.monotonic() + seconds
        while is_running() and time.monotonic() < deadline and not self.has_ended():
            time.sleep(0.03)

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=self.environment, check=False,
                       stderr=subprocess.DEVNULL, timeout=PATIENCE_S)

    def check_nothing_is_left(self):
        """For when it has ended."""
        self.jail.wait_until_empty()
        if litter := sorted(path.name for path in self.scratch.iterdir()):
            raise Trouble(f"it left temporary files: {litter}")

    def quit(self):
        """Closes whatever is open, gives up unsaved text, and closes the window."""
        def step_back():
            for surface in self.surfaces()[-1:]:
                if surface.kind.endswith("MENU"):
                    self.xdotool("key", "Escape")
                elif surface.title == "Save the changes?":
                    self.x11.focus(surface.id)
                    self.xdotool("key", "alt+d")
                else:
                    self.x11.ask_to_close(surface.id)
            self.catch_up()
        self.wait(step_back, "it to quit")
        self.check_nothing_is_left()
