"""The source and the picture together: clicks on lines, steps by line, and headers."""
import pytest
from accessible import PLACES_ARE_EXACT

HEADER = """\
__device__ int left_of(const int *cells, int t)
{
  return cells[t - 1];
}
"""

CALLER = """\
#include "left.cuh"
__global__ void shift(const int *in, int *out, int n)
{
  __shared__ int cells[8];
  int t = threadIdx.x;
  cells[t] = in[t];
  __syncthreads();
  out[t] = left_of(cells, t);
}
"""

NEEDS_BIT = """\
__global__ void bits(const int *in, int *out, int n, int bit)
{
  out[threadIdx.x] = in[threadIdx.x] >> bit & 1;
}
"""


@pytest.fixture
def caller(tmp_path):
    (tmp_path / "left.cuh").write_text(HEADER)
    (tmp_path / "shift.cu").write_text(CALLER)
    return tmp_path / "shift.cu"


def test_a_step_is_taken_a_line_at_a_time(open_window):
    with open_window("blelloch") as window:
        window.shows("Step 1 of 9")
        window.keys("End", "Left", "Left", "Down", "Down", "Down")
        window.shows(r"On line 25, thread 1 sets right = 7\.")
        window.shows(r"right\s=\s7\s+n\s=")
        window.keys("Down")
        window.shows(r"On line 26, thread 1 reads tree\[5\] = 5 and sets carried = 5\.")
        window.shows(r"right\s=\s7\s+carried\s=\s5")
        window.describes("Source", "text", r"26 \(current\)")
        window.keys("Down", "Down", "Down")
        window.shows("Step 8 of 9")
        window.keys("Up")
        window.shows(r"On line 28, thread 1 reads .* and writes tree\[7\] = 16\.")
        window.keys("Escape")
        window.shows("Thread 1 copies")

        window.keys("Home", "l", "Next", "Next")  # as a clicker would
        window.shows(r"On line 6, thread 1 reads in\[2\] = 7 and writes tree\[2\] = 7\.")
        window.keys("l")
        window.shows("Thread 1 copies")


def test_a_line_leads_to_its_next_step(open_window):
    with open_window("blelloch") as window:
        window.shows("Step 1 of 9")
        window.keys("F2", *["Down"] * 12)
        for step in 2, 3, 4, 2:
            window.keys("ctrl+Return")
            window.shows(f"Step {step} of 9")
        window.keys("Down", "ctrl+Return")
        window.shows(r"On line 14, thread \d sets stride")
        window.keys("Down", "Down", "ctrl+Return")
        window.shows("Line 16 has no step")


@pytest.mark.skipif(not PLACES_ARE_EXACT, reason="it must hit one line")
def test_a_click_on_a_number_steps_and_a_click_in_the_text_does_not(open_window):
    with open_window("blelloch") as window:
        window.shows("Step 1 of 9")
        source = window.find("Source", "text")
        box = window.box(source)
        window.keys("End")
        window.shows("Step 9 of 9")
        down = 100 / box.height  # lines 6 and 7 lie about here, and both are of the first step
        window.click(source, 0.5, down)
        window.keys("Left", "Escape", "Left")
        window.shows("Step 8 of 9")
        window.click(source, 0.02, down)
        window.shows("Step 1 of 9")
        window.keys("Right")
        window.shows("Step 2 of 9")


def test_a_finding_in_a_header_shows_that_header(open_window, caller):
    with open_window(caller, "--block", "n", "--expect", "none") as window:
        window.holds("Header", HEADER)
        window.describes("Header", "text", r"^Marked lines: 3 \(fault\)$")
        window.press("Called from line 8")
        window.describes("Source", "text", r"8 \(fault\)")
        window.press(r"cells\[-1\] is out of bounds")
        window.shows("^left.cuh$")
        window.keys("Left")
        window.stops_showing("^left.cuh$")
        window.keys("Right")
        window.shows("^left.cuh$")

        window.keys("F2", "ctrl+End")  # a new run leaves the source to whoever is typing in it
        since = len(window.events)
        window.type("// more")
        window.wait_for_event("picture", since)
        window.holds("Source", CALLER + "// more")
        window.stops_showing("^left.cuh$")
        window.keys("ctrl+s")
        window.stops_showing("^•")


def test_an_argument_that_cannot_be_guessed_has_a_field(open_window, tmp_path):
    (tmp_path / "bits.cu").write_text(NEEDS_BIT)
    with open_window(tmp_path / "bits.cu") as window:
        window.shows("What is the argument bit")
        window.fill_in("2 +")
        window.shows("bit takes")
        window.fill_in("1")
        window.shows(r"bit\s=\s3")
