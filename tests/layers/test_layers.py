"""Holds the C files to the table of folders in docs/architecture.md."""
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = sorted(path for top in ("app", "ui") for path in (ROOT / top).rglob("*.[ch]"))


def read_table():
    """Gives each row's folders, and all the folders that they may include."""
    may_include = {}
    text = (ROOT / "docs" / "architecture.md").read_text()
    for own, uses in re.findall(r"^\| (`(?:app|ui)[^|]*) \|([^|]*)\|[^|]*\|$", text, re.MULTILINE):
        folders = re.findall(r"`(.*?)`", own)
        reach = set(folders)
        for name in re.findall(r"\w+", uses):
            earlier = [folder for folder in may_include if Path(folder).name == name]
            assert earlier, f"{own} builds on {name}, which is not above it in the table"
            reach |= may_include[earlier[0]]
        may_include |= dict.fromkeys(folders, reach)
    return may_include


def folder_of(path):
    """A folder inside one of the table's, such as app/host/stub, is part of it."""
    return "/".join(path.parent.relative_to(ROOT).parts[:2])


def includes(path):
    for name in re.findall(r'^\s*#\s*include\s*["<](.*)[">]', path.read_text(), re.MULTILINE):
        places = (folder / name for folder in (path.parent, ROOT / "app", ROOT / "ui", ROOT))
        found = next((place.resolve() for place in places if place.is_file()), None)
        if found:
            yield found


def test_the_table_lists_the_folders():
    assert set(read_table()) == {folder_of(path) for path in SOURCES}


def test_includes_go_one_way():
    may_include = read_table()
    edges = [(path, header) for path in SOURCES for header in includes(path)]
    assert len(edges) > len(SOURCES)
    assert [f"{path.relative_to(ROOT)} includes {header.relative_to(ROOT)}"
            for path, header in edges
            if folder_of(header) not in may_include.get(folder_of(path), ())] == []


def test_each_file_opens_with_its_job():
    assert [path for path in SOURCES if not re.match(r"/\* \S+ \S+", path.read_text())] == []


def test_only_the_window_includes_gtk():
    with_gtk = {folder_of(path) for path in SOURCES
                if re.search(r"#\s*include\s*<(gtk|gdk|adwaita)", path.read_text())}
    assert "ui" in with_gtk
    assert [folder for folder in with_gtk if re.match("app|ui/draw", folder)] == []
