#!/usr/bin/env python3
"""Measures how often a wrong result is blamed on the line that was changed to cause it.

    UPSWEEP=build/upsweep tests/cli/blame.py [EXAMPLE...]

Each mutant changes one token of a correct example. Those count whose wrong result is a finding of
its own; in the others it follows from a bad index or a race, which has its own line.
"""
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator, NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from examples import EXAMPLES, KERNELS  # noqa: E402

SIZES = {"blelloch": 16, "blelloch-padded": 13, "blelloch-conflict-free": 64, "brent-kung": 16,
         "coarsened": 32, "hillis-steele": 13, "kogge-stone": 13, "sklansky": 16,
         "warp-shuffle": 100, "multi-block": 32, "global-blelloch": 16, "look-back": 32}
CHANGES = [
    (r"(?<= )<(?= )", ["<=", ">"]), (r"(?<= )<=(?= )", ["<"]), (r"(?<= )>(?= )", [">="]),
    (r"(?<= )>=(?= )", [">"]), (r"(?<= )==(?= )", ["!="]), (r"(?<= )\+=(?= )", ["=", "-="]),
    (r"(?<= )\+(?= )", ["-"]), (r"(?<= )-(?= )", ["+"]),
    (r"(?<![\w.])0(?![\w.])", ["1"]), (r"(?<![\w.])1(?![\w.])", ["0", "2"]),
    (r"(?<![\w.])2(?![\w.])", ["4"]), (r"(?<=[\w)])\](?!;\s*//|\s*\[)", [" + 1]", " - 1]"]),
]


class Blamed(NamedTuple):
    mutant: str
    line: int
    lines: list[int]
    first: int
    is_alone: bool  # the run has no other error


def mutants(source: str) -> Iterator[tuple[int, str]]:
    """The line and the text of each. A main only makes and checks the data, so it is left."""
    end = source.find("int main(") if "int main(" in source else len(source)
    for pattern, replacements in CHANGES:
        for match in re.finditer(pattern, source[:end]):
            line = source.count("\n", 0, match.start()) + 1
            for text in replacements:
                yield line, source[:match.start()] + text + source[match.end():]


def blame(upsweep: str, name: str, folder: Path) -> list[Blamed]:
    setup = EXAMPLES[name]
    source = re.sub(r" *//.*", "", (KERNELS / f"{name}.cu").read_text())
    made = list(mutants(source))
    files = [folder / f"{name}-{number}.cu" for number in range(len(made))]
    for file, (_, text) in zip(files, made):
        file.write_text(text)
    options = [f"--{key}={setup[key]}" for key in ("grid", "block", "shared", "pad", "expect")
               if key in setup]
    arguments = ["--", "{n}"] if "program-arguments" in setup else []
    done = subprocess.run([upsweep, "check", *files, "--json", "--no-fixes", "--time-limit=20",
                           "-n", str(SIZES[name]), *options, *arguments],
                          capture_output=True, encoding="utf-8")
    found = []
    for (line, text), report in zip(made, done.stdout.splitlines(), strict=True):
        errors = [finding for finding in json.loads(report).get("findings", [])
                  if finding["severity"] == "error"]
        found += [Blamed(text.splitlines()[line - 1].strip(), line, error["lines"], error["line"],
                         len(errors) == 1) for error in errors if error["kind"] == "wrong-result"]
    return found


def describe(name: str, found: list[Blamed]) -> str:
    count = max(len(found), 1)
    return (f"{name}: {sum(one.line in one.lines for one in found)} of {len(found)} name the line, "
            f"{sum(one.line == one.first for one in found)} name it first; "
            f"{sum(len(one.lines) for one in found) / count:.1f} lines a finding")


def main() -> None:
    everything = []
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or SIZES:
            found = blame(os.environ.get("UPSWEEP", "build/upsweep"), name, Path(folder))
            print(describe(name, found), flush=True)
            for one in found:
                if one.line not in one.lines:
                    print(f"    {one.line}: {one.mutant}    blamed on {one.lines}"
                          f"{'' if one.is_alone else ', beside another error'}")
            everything += found
    print(describe("all", everything))
    print(describe("with no other error", [one for one in everything if one.is_alone]))


if __name__ == "__main__":
    main()
