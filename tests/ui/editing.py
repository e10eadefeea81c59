"""Steps that the tests of editing and of files share."""
import re
import subprocess


def source_has(window, pattern):
    text = window.find("Source", "text").queryText()
    window.wait(lambda: re.search(pattern, text.getText(0, text.characterCount)), pattern)


def type_at_end(window, text):
    window.keys("F2", "ctrl+End")
    window.type(text)


def answer(window, key):
    window.focus("Save the changes")
    window.keys(key)
    window.stops_showing("Save the changes")


def save_to(window, title, path):
    window.focus(title)
    copy(window, str(path))  # on a busy machine, xdotool drops letters that have no key
    window.keys("ctrl+a", "ctrl+v", "Return")
    window.shows(f"Saved {path.name}")
    window.focus("Upsweep")


def copy(window, text):
    subprocess.run(["xclip", "-selection", "clipboard"], input=text, text=True, check=True,
                   env=window.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
