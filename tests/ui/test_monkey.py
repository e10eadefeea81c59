"""What scripts/monkey has found, and the jail that it relies on. Warnings end the window."""
import subprocess

import pytest
from desktop import desktop
from jail import Jail
from x11 import X11


def test_presses_that_lose_the_pointer_raise_no_warning(open_window):
    with open_window() as window:
        window.shows("Step 1 of 9")
        source = window.find("Source", "text")
        window.point(source)
        window.xdotool("mousedown", 3)
        window.find("Select All", "menu item")
        window.xdotool("mouseup", 3)
        window.keys("Escape")
        window.xdotool("mousemove", "--window", window.id, 300, 2, "click", 1)  # a resize
        window.keys("F2", "Escape", "Right")
        window.shows("Step 2 of 9")


def test_a_dialog_that_closes_with_a_menu_open_leaves_the_window_working(open_window):
    with open_window() as window, X11(window.environment) as x11:
        window.shows("Step 1 of 9")
        window.keys("ctrl+i")
        dialog = window.focus("Input data")
        window.keys("Menu")
        window.wait(lambda: any(each.kind.endswith("MENU") for each in x11.surfaces()), "a menu")
        x11.ask_to_close(dialog)
        window.stops_showing("Use this list")
        window.focus("Upsweep")
        window.keys("Right")
        window.shows("Step 2 of 9")


def test_present_sends_no_keys_to_a_hidden_field(open_window):
    with open_window() as window:
        window.shows("Step 1 of 9")
        window.keys("F5", "ctrl+l", "Right")
        window.shows("Step 2 of 9")


def test_the_jail_lets_only_its_home_be_written_and_has_no_programs(tmp_path):
    if subprocess.run(["unshare", "--map-root-user", "true"], check=False).returncode != 0:
        pytest.skip("needs user namespaces")
    script = (f'for d in "$HOME" "$HOME/.." / /tmp /usr /usr/bin /etc /dev {tmp_path}; do '
              'true 2>&- >"$d/upsweep-probe" && echo "$d"; done; '
              'for p in bash env xdg-open; do command -v $p; done; '
              'echo /usr/share/applications/*.desktop')
    with desktop() as environment, Jail(["/bin/sh", "-c", script], [tmp_path], environment,
                                        stdout=subprocess.PIPE, text=True) as jail:
        assert jail.process.stdout.read().split() == [
            environment["HOME"], "/usr/share/applications/*.desktop"]
