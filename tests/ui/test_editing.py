"""Edits, saves, recovers and opens sources in the real window."""
from desktop import PATIENCE_S
from editing import answer, save_to, source_has, type_at_end

DOUBLE = """\
// café
__global__ void twice(const int *in, int *out, int n)
{
  out[threadIdx.x] = 2 * in[threadIdx.x];
}
"""

TWO_OUTPUTS = """\
__global__ void run(const int *in, int *a, int *b, int n, int stride)
{
  int sum = START;
  for (int i = 0; i < n && threadIdx.x == 0; i += stride) {
    a[i] = -1;
    b[i] = sum += in[i];
  }
}
"""

PROGRAM = """\
__global__ void one(int *a) { *a = 1; }
int main() { int *a; cudaMalloc(&a, 4); one<<<1, 1>>>(a); cudaFree(a); }
"""


def test_editing_an_example_keeps_the_step_and_makes_a_copy(open_window, tmp_path):
    with open_window() as window:
        window.shows("Step 1 of 9")
        window.keys("Right", "Right", "ctrl+f")
        window.type("syncthreads")
        window.keys("Return")
        window.shows(r"^2 of \d$")
        window.keys("Escape")

        type_at_end(window, "see, est.")  # each of these is also a shortcut
        window.keys("Left", "Home")
        window.shows(r"^Line \d+: \w")
        window.shows(r"• Blelloch scan \(copy\)")
        window.describes("Source", "text", r"\d+ \(fault\)")
        window.shows("Step 3 of 9")
        window.type("//")
        window.shows("No faults. Right for every input")
        window.keys("Escape", "Right")
        window.shows("Step 4 of 9")

        window.keys("ctrl+q")
        answer(window, "Escape")
        window.focus("Upsweep")
        window.keys("ctrl+alt+s")
        save_to(window, "Save the setup", tmp_path / "work.upsweep")
        window.stops_showing("•")
    with open_window(tmp_path / "work.upsweep") as window:
        window.shows("Step 4 of 9")
        source_has(window, r"\n//see, est\.$")


def test_a_file_is_repaired_saved_as_it_came_and_reloaded(open_window, tmp_path):
    def on_disk(text):
        return text.replace("\n", "\r\n").encode("latin-1")

    path = tmp_path / "à rendre.cu"
    path.write_bytes(on_disk(DOUBLE.replace("  out", "\u00a0 out")))
    with open_window(path) as window:
        window.describes("Source", "text", r"4 \(fault\)")
        window.press("Repair the quotes and spaces")
        window.shows("^twice<<<")
        window.keys("ctrl+s")
        window.shows("Saved à rendre.cu")
        assert path.read_bytes() == on_disk(DOUBLE)

        path.write_bytes(on_disk(DOUBLE.replace("twice", "theirs")))
        window.shows("^theirs<<<")
        type_at_end(window, "// mine")
        source_has(window, "mine")
        path.write_bytes(on_disk(DOUBLE.replace("twice", "again")))
        window.press("Load the file")
        window.shows("^again<<<")
        window.keys("F2", "ctrl+z")
        source_has(window, r"(?s)theirs.*// mine")

        window.keys("ctrl+q")
        window.focus("Save the changes")
        window.keys("Return")
        assert window.process.wait(PATIENCE_S) == 0
        assert path.read_bytes() == on_disk(DOUBLE.replace("twice", "theirs") + "// mine")


def test_a_crash_loses_no_text_and_the_next_start_resumes(open_window, tmp_path):
    path = tmp_path / "twice.cu"
    path.write_text(DOUBLE)
    state = tmp_path / "state"
    with open_window(path, XDG_STATE_HOME=str(state)) as window:
        type_at_end(window, "// unsaved")
        window.wait(lambda: any("// unsaved" in draft.read_text()
                                for draft in state.glob("*/drafts/" + "?" * 36)), "the draft")
        window.process.kill()
        window.process.wait()
    with open_window(XDG_STATE_HOME=str(state)) as window:
        window.press("Recover them")
        window.shows("• twice.cu")
        window.keys("ctrl+s")
        window.shows("Saved twice.cu")
        assert path.read_text() == DOUBLE + "// unsaved"
        # Before a step that waits, so that the window has seen its new size when it closes.
        window.xdotool("windowsize", "--sync", window.id, 1100, 750)
        window.set_n(5)
    with open_window(XDG_STATE_HOME=str(state)) as window:
        window.shows("^twice<<<")
        window.holds("Size n", "5")
        assert "1100x750" in window.xdotool("getwindowgeometry", window.id)
        assert not any("Unsaved" in label for label in window.labels())

        window.keys("F2", "ctrl+a", "ctrl+c", "ctrl+shift+v")
        window.shows("• pasted.cu")
        window.open_menu("File menu")
        window.press(".*/twice.cu", "menu item")
        answer(window, "alt+d")
        window.shows("^twice.cu$")
        window.focus("Upsweep")


def test_guesses_and_input_are_corrected_in_forms(open_window, tmp_path):
    def fill(name, text):
        window.find(name, "text").queryEditableText().setTextContents(text)

    path = tmp_path / "run.cu"
    path.write_text(TWO_OUTPUTS)
    with open_window(path) as window:
        window.press("Entry and arguments…")
        fill("Macros", "-DSTART=0")
        window.press("Apply")
        window.shows("can't guess stride: give it a value")
        fill("Argument stride", "1")
        window.press("Apply")
        window.describes("Argument in", "text", r"input \(guessed\)")
        fill("Argument b", "output")
        window.press("Apply")
        window.shows("No faults. Right")
        window.focus("Entry and arguments")
        window.keys("Escape")

        window.focus("Upsweep")
        window.keys("ctrl+i")
        fill("Numbers", "1\n2\nthree\n4")
        window.shows("three")
        fill("Numbers", "value\n4\n5\n6\n")
        window.shows("3 numbers")
        window.press("Use this list")
        window.holds("Input", "4, 5, 6")
        window.focus("Upsweep")


def test_host_code_is_asked_about_once_a_file(open_window, tmp_path):
    path = tmp_path / "one.cu"
    path.write_text(PROGRAM)
    with open_window(path, "--no-sandbox") as window:
        window.shows("^one<<<1, 1")
        path.write_text(PROGRAM.replace("<<<1, 1", "<<<2, 1"))
        window.shows("^one<<<2, 1")
        window.keys("ctrl+alt+s")
        save_to(window, "Save the setup", tmp_path / "one.upsweep")
        window.open_menu("File menu")
        window.press(".*/one.upsweep", "menu item")
        window.shows("Run this file's host code")
        window.open_menu("File menu")
        window.press(".*/one.cu", "menu item")
        window.shows("^one<<<2, 1")
        window.focus("Upsweep")
