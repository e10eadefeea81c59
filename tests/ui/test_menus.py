"""The keys work after a menu has closed, in whichever way it did."""
import pytest
from accessible import retrying


def find_item(window, name):
    return next((node for node in window.nodes()
                 if node.name == name and node.getRoleName().endswith("menu item")), None)


@pytest.mark.parametrize("submenu, item", [("Playback", "Slow"), ("Style", "Dark"),
                                           ("Export", None), ("Zoom", None)])
def test_keys_work_after_a_submenu(open_window, submenu, item):
    with open_window("blelloch") as window:
        window.shows("Step 1 of 9")
        window.click(window.find("Main menu", "push button"))
        window.press(submenu, "menu item")
        if item:
            window.wait(retrying(lambda: find_item(window, item)), item).queryAction().doAction(0)
        else:
            window.shows("Copy this step|Natural size")
            window.keys("Escape")
        window.stops_showing("About Upsweep|" + submenu)
        window.keys("Next", "Right")
        window.shows("Step 3 of 9")
        window.keys("space")
        window.find("Pause", "push button")
