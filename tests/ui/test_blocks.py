"""Clicks through the views beyond one block's values: all blocks, cost, and a long run."""


def test_the_overview_leads_to_another_block(open_window):
    with open_window("look-back") as window:
        block = window.find("Show block", "spin button").queryValue()
        window.press("All blocks")
        window.describes("Map of blocks", "image", "(?i)block 0")
        window.keys("alt+Right")
        window.describes("Map of blocks", "image", "(?i)block 1")
        window.click(window.find("Map of blocks", "image"), across=0.9, down=0.4)
        window.wait(lambda: block.currentValue == 3, "the last block")


def test_cost_compares_two_scans(open_window):
    with open_window("kogge-stone", "-n", 8) as window:
        window.shows("No faults")
        window.keys("ctrl+k")
        window.describes("Cost chart", "image", r"^Kogge-Stone scan: 17 additions[^:]*$")
        window.focus("Cost")
        window.keys("alt+c")
        window.shows("^Brent-Kung")
        window.keys("Down", "Return")
        window.describes("Cost chart", "image", "17 additions.*Blelloch scan: 14 additions")
        window.keys("Escape")
        window.stops_showing("Compare with")
        window.focus("Upsweep")


def test_a_long_run_shows_progress_and_can_be_stopped(open_window):
    with open_window("blelloch", "-n", 2048, "--grid", 60000) as window:
        window.shows(r"Launch 1\n\d+%")
        window.press("Stop the run")
        window.shows("You stopped the run")
        window.shows("^Stopped$")
        window.wait(lambda: not window.workers(), "the worker to end")
        window.enter("alt+g", "1")
        window.shows("No faults")
