"""The command in the desktop file, which has no terminal to print to."""
import re
from pathlib import Path

LAUNCHER = Path(__file__).resolve().parents[2] / "resources/desktop/org.upsweep.Upsweep.desktop"
OPTIONS = re.search(r"^Exec=upsweep (.*) %f$", LAUNCHER.read_text(), re.MULTILINE)[1].split()


def test_a_file_that_cannot_be_opened_is_reported_in_the_window(open_window, tmp_path):
    (tmp_path / "scan.cu").write_bytes(b"\x7fELF\2\1\1\0\0")
    with open_window(*OPTIONS, tmp_path / "scan.cu") as window:
        window.shows("scan.cu is not a text file")
        window.focus("Could not open")
        window.keys("Escape")
        window.stops_showing("not a text file")
        window.focus("Blelloch")
