"""`upsweep render`: the files that it writes, and what it refuses."""
import struct
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest


@pytest.fixture
def render(upsweep_path, tmp_path):
    def run(*arguments):
        return subprocess.run([upsweep_path, "render", "--device", "cpu", *arguments],
                              cwd=tmp_path, capture_output=True, text=True, timeout=120)
    return run


@pytest.fixture
def picture(render, tmp_path):
    def save(name, *arguments):
        result = render(*arguments, "-o", name)
        assert (result.returncode, result.stderr) == (0, "")
        return (tmp_path / name).read_bytes()
    return save


def test_png(picture):
    data = picture("tree.PNG", "blelloch")
    assert data.startswith(b"\x89PNG\r\n\x1a\n")
    width, height = struct.unpack(">II", data[16:24])
    assert 1200 < width < 2400 and 1200 < height < 2400


def test_svg_is_well_formed_and_holds_no_bitmap(picture):
    root = ElementTree.fromstring(picture("tree.svg", "blelloch", "-n", "6"))
    tags = [element.tag.rpartition("}")[2] for element in root.iter()]
    assert tags[0] == "svg" and tags.count("path") > 100 and "image" not in tags


def test_pdf(picture):
    data = picture("tree.pdf", "blelloch", "-n", "2000")
    assert data.startswith(b"%PDF-") and data.rstrip().endswith(b"%%EOF")


def test_each_option_changes_the_picture(picture):
    choices = [[], ["--step", "1"], ["--step", "9"], ["--sums"], ["--dark"], ["-n", "4"]]
    pictures = [picture("tree.png", "blelloch", *choice) for choice in choices]
    assert len(set(pictures)) == len(choices)
    assert picture("again.png", "blelloch") == pictures[0]


def test_refused_launch_still_gets_a_picture(picture):
    assert picture("tree.png", "blelloch", "--block", "1025").startswith(b"\x89PNG")


def test_writes_through_a_link(picture, tmp_path):
    (tmp_path / "real.svg").write_text("old")
    (tmp_path / "link.svg").symlink_to("real.svg")
    picture("link.svg", "blelloch")
    assert (tmp_path / "link.svg").is_symlink()
    assert "<svg" in (tmp_path / "real.svg").read_text()


@pytest.mark.parametrize("arguments, words", [
    (["blelloch"], "Say where to save"),
    (["blelloch", "-o", "tree.gif"], ".svg, .png or .pdf"),
    (["blelloch", "-o", "missing/tree.svg"], "Can't write missing/tree.svg: No such file"),
    (["blelloch", "-o", "folder.svg"], "Can't write folder.svg: Is a directory"),
    (["blelloch", "-o", "old.svg", "--step", "0"], "from 1 up"),
    (["blelloch", "-o", "old.svg", "--step", "two"], "from 1 up"),
    (["blelloch", "-o", "old.svg", "--step", "10"], "the steps run from 1 to 9"),
    (["blelloch", "-o", "old.svg", "--step", "1", "-n", "1"], "this run has no steps"),
    (["missing.cu", "-o", "old.svg"], "missing.cu"),
])
def test_refusal_names_the_cause_and_leaves_files_alone(render, tmp_path, arguments, words):
    (tmp_path / "old.svg").write_text("old")
    (tmp_path / "folder.svg").mkdir()
    result = render(*arguments)
    assert result.returncode == 2
    assert words in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["folder.svg", "old.svg"]
    assert (tmp_path / "old.svg").read_text() == "old"
