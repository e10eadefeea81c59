"""The verdict in the window: its list of scans, its counterexample, and values for an array."""
from pathlib import Path

VERDICTS = Path(__file__).resolve().parents[1] / "worker" / "host" / "verdicts"
CLAMPS = """__global__ void scan(const int *in, int *out, int n)
{
  for (int i = 0, sum = 0; threadIdx.x == 0 && i < n; i++)
    out[i] = sum += max(in[i], 0);
}
"""


def test_a_counterexample_is_one_click_away(open_window, tmp_path):
    (tmp_path / "clamps.cu").write_text(CLAMPS)
    with open_window(tmp_path / "clamps.cu") as window:
        window.shows("Limited. Wrong for negative inputs")
        window.press("See it fail on another input")
        window.shows("8 of 8 results are wrong")
        window.press("Back to your input")
        window.shows("Limited")


def test_a_click_opens_another_scan(open_window):
    with open_window(VERDICTS / "wrong-then-right.cu") as window:
        window.press("Run the program")
        window.shows("Wrong. scan_b, line")
        window.press(r"scan_b, line \d+: wrong")
        window.shows(r"out\[0\] holds 0 and should hold input 0")
        window.press(r"scan_a, line \d+: proved")
        window.stops_showing("should hold input 0")
        window.shows("Wrong. scan_b, line")


def test_an_array_of_zeros_is_given_values(open_window):
    with open_window(VERDICTS / "segment-flags.cu") as window:
        window.shows("heads is filled with zeros")
        window.keys("F4")
        window.focus("Entry and arguments")
        window.find("Values of heads", "text").queryEditableText().setTextContents("0, 0, 1")
        window.press("Apply")
        window.shows("a second array of values may be why")
        window.stops_showing("filled with zeros")
        window.keys("Escape")
        window.focus("Upsweep")
