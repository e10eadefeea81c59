"""Chooses random things for a user to do. A seed fixes them, but not what they land on."""
import html
import random
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

PLAIN_KEYS = ["Return", "Escape", "Tab", "shift+Tab", "Up", "Down", "Left", "Right", "space",
              "BackSpace", "Delete", "ctrl+a", "ctrl+c", "ctrl+v", "ctrl+x", "ctrl+z",
              "ctrl+shift+z", "alt+d", "alt+s", "Menu"]
VALUES = ["0", "1", "2", "6", "13", "64", "1000", "-1", "n", "n/2", "n/0", "4*n", "2, 2", "1<<40"]
TEXTS = [*VALUES, "(", "ones", "random", "3, 1, 4, 1, 5", "1.5", "{n}", "main", "output", "//",
         ";", "}", "__syncthreads();", "<b>&", "%s%n", "x.cu", "x.svg", "x.pdf", "x.upsweep",
         "/x.cu", "~/blelloch.cu", "~/bug-no-shared.cu", "~/numbers.csv", "~/3-why-6-breaks.ini"]

# Left, top, right and bottom, as parts of the window. Most controls are near its edges.
ZONES = [(0, 0, 1, 1), (0, 0, 1, 1), (0, 0, 0.3, 0.07), (0.7, 0, 0.93, 0.07), (0, 0.06, 1, 0.2),
         (0, 0.85, 0.65, 1), (0.64, 0.65, 1, 1), (0.64, 0.9, 1, 1), (0, 0.45, 0.5, 0.7)]


def shortcuts():
    """Every key that the window's own list of shortcuts names, as xdotool spells it."""
    listing = (ROOT / "resources/window/shortcuts.ui").read_text()
    keys = html.unescape(" ".join(re.findall(r'"accelerator">([^<]*)', listing))).split()
    return [re.sub(r"<(\w+)>", lambda match: match[1].lower() + "+", key) for key in keys]


class RandomUser:
    """Each deed takes the window and the surface to work on, and returns words for xdotool."""

    def __init__(self, seed, files):
        self.seeds = random.Random(seed)
        self.files = files
        self.diary = []
        self.shortcuts = shortcuts()
        self.deeds = {self.click: 36, self.shortcut: 27, self.key: 14, self.type: 9, self.drag: 4,
                      self.wheel: 3, self.hold: 2, self.drop: 2, self.resize: 1, self.dismiss: 2,
                      self.fill_in: 6}

    def act(self, window):
        self.random = random.Random(self.seeds.getrandbits(64))
        deed, = self.random.choices(list(self.deeds), list(self.deeds.values()))
        for each in window.surfaces():
            window.x11.keep_on_screen(each)
        surfaces = window.wait(window.surfaces, "a window")
        if window.has_ended():
            return
        # Mostly the topmost, but people also click beside a menu or behind a dialog.
        surface = surfaces[-1 if self.random.random() < 0.85 else 0]
        windows = [each for each in surfaces if not each.kind.endswith("MENU")]
        if windows and windows[-1] is surfaces[-1]:
            window.x11.focus(windows[-1].id)
        if len(surfaces) > 1 and self.random.random() < 0.15:  # or it would live in dialogs
            deed = self.dismiss
        words = deed(window, surface)
        self.diary.append(f"{len(self.diary) + 1}, on {surface.title or surface.kind}: "
                          f"{deed.__name__} {' '.join(map(str, words))!r}")
        if words:
            window.xdotool(*words)
        window.catch_up()
        if self.random.random() < 0.5:  # or few runs would end before the next was asked for
            window.give_run_time()

    def point(self, window, surface):
        left, top, right, bottom = self.random.choice(
            ZONES if surface.id == window.id else ZONES[:1])
        x = surface.x + surface.width * self.random.uniform(left, right)
        y = surface.y + surface.height * self.random.uniform(top, bottom)
        return ["mousemove", max(int(x), 0), max(int(y), 0)]

    def click(self, window, surface):
        repeats, button = self.random.choice([(1, 1)] * 14 + [(2, 1), (2, 1), (1, 2), (1, 3)])
        return [*self.point(window, surface), "click", "--repeat", repeats, "--delay", 10, button]

    def drag(self, window, surface):
        return [*self.point(window, surface), "mousedown", 1, *self.point(window, surface),
                "sleep", 0.02, *self.point(window, surface), "mouseup", 1]

    def hold(self, window, surface):
        """Presses a key while a button is down."""
        return [*self.point(window, surface), "mousedown", 1, "key",
                self.random.choice(self.shortcuts), "sleep", 0.05, "mouseup", 1]

    def wheel(self, window, surface):
        turn = [*self.point(window, surface), "click", "--repeat", self.random.randint(1, 6),
                "--delay", 2, self.random.randint(4, 7)]
        return self.random.choice([turn, ["keydown", "ctrl", *turn, "keyup", "ctrl"]])

    def shortcut(self, *_):
        return ["key", self.random.choice(self.shortcuts)]

    def key(self, *_):
        return ["key", self.random.choice(PLAIN_KEYS)]

    def type(self, *_):
        return ["type", "--delay", 2, "--",
                self.random.choice(TEXTS) + self.random.choice(["", "\r"])]

    def fill_in(self, *_):
        field = self.random.choice(["ctrl+l", "ctrl+l", "alt+g", "alt+b", "alt+s", "alt+i"])
        return ["key", field, "type", "--delay", 2, "--", self.random.choice(VALUES) + "\r"]

    def drop(self, window, surface):
        if len(window.surfaces()) == 1:
            window.x11.drop(window.id, *self.point(window, surface)[1:],
                            self.random.choice(self.files))
        return []

    def resize(self, window, _):
        return ["windowsize", window.id,
                *self.random.choice([(1024, 700), (1400, 920), (1280, 720), (900, 600)])]

    def dismiss(self, *_):
        return ["key", "Escape"]
