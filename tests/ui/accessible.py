"""Reads and works the window as a screen reader does, by accessible names."""
import contextlib
import re

import pytest
from desktop import IS_GTK_4_18, Window
from gi.repository import GLib

# GTK 4.18 leaves the padding of a widget's ancestors out of the place that it reports.
PLACES_ARE_EXACT = not IS_GTK_4_18


def role_of(node):
    """As GTK 4.8 names it."""
    role = node.getRoleName()
    return "push button" if IS_GTK_4_18 and role in ("button", "toggle button") else role


def descendants(node):
    for child in node:
        if child is not None:
            yield child
            yield from descendants(child)


def retrying(function):
    """A widget may go while the tree is being walked; the next poll will do."""
    def attempt():
        with contextlib.suppress(GLib.Error, IndexError):
            return function()
    return attempt


class AccessibleWindow(Window):
    def __init__(self, atspi, *arguments):
        super().__init__(*arguments)
        self.atspi = atspi

    def nodes(self):
        for application in self.atspi.Registry.getDesktop(0):
            with contextlib.suppress(GLib.Error):
                if application and application.get_process_id() == self.process.pid:
                    return descendants(application)
        return iter(())

    def labels(self):
        return [node.name for node in self.nodes() if node.getRoleName() == "label"]

    def find(self, name, role):
        """Waits for the widget whose whole name matches the regular expression."""
        if IS_GTK_4_18 and role.endswith("menu item"):
            pytest.skip("GTK 4.18 gives menu items no accessible names")

        def search():
            return next((node for node in self.nodes() if re.fullmatch(name, node.name, re.S)
                         and role_of(node) == role), None)
        return self.wait(retrying(search), lambda: f"no {role} {name!r} among {self.labels()}")

    def shows(self, pattern):
        """Waits for a label in which the regular expression is found, and returns its text."""
        return self.find(f".*(?:{pattern}).*", "label").name

    def stops_showing(self, pattern):
        self.wait(retrying(lambda: not any(re.search(pattern, text) for text in self.labels())),
                  f"{pattern!r} to go")

    def describes(self, name, role, pattern):
        node = self.find(name, role)
        self.wait(lambda: re.search(pattern, node.description),
                  lambda: f"{name} is described as {node.description!r}, not {pattern!r}")

    def holds(self, name, expected):
        text = self.find(name, "text").queryText()
        self.wait(lambda: text.getText(0, text.characterCount) == expected,
                  lambda: f"{name} holds {text.getText(0, text.characterCount)!r}")

    def box(self, node):
        """Waits until the widget has been given a place."""
        def placed():
            box = node.queryComponent().getExtents(self.atspi.WINDOW_COORDS)
            return box if box.width > 0 else None
        return self.wait(placed, "a widget to be placed")

    def press(self, name, role="push button"):
        self.find(name, role).queryAction().doAction(0)

    def open_menu(self, name):
        self.find(name, "push button")[0].queryAction().doAction(0)

    def point(self, node, across=0.5, down=0.5):
        box = self.box(node)
        border = 5  # GTK's own frame, where there is no compositor
        self.xdotool("mousemove", "--window", self.id, border + box.x + int(box.width * across),
                     border + box.y + int(box.height * down))

    def click(self, node, across=0.5, down=0.5):
        self.point(node, across, down)
        self.xdotool("click", 1)
