#!/usr/bin/env python3
"""Generates scan programs, finds the truth about each natively, and scores Upsweep's verdicts.

Exits with 1 after a false proof, a false error or a refusal. UPSWEEP names the program under test,
and UPSWEEP_NATIVE_CXX the compiler of the native build.
"""
import argparse
import os
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import native
import programs
import score
import truth
import verdicts

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS_A_BUILD = 100
FILES_A_COMMAND = 8


def chunks(items, size):
    return [items[start:start + size] for start in range(0, len(items), size)]


def find_truths(batch):
    with tempfile.TemporaryDirectory(prefix="upsweep-native-") as folder:
        executable = native.Executable(batch, Path(folder))
        found = [truth.find(program, executable) for program in batch]
    for program, (actual, _) in zip(batch, found):
        if not program.slip and actual.quality != "correct":
            raise RuntimeError(f"generator bug: program {program.number} has no slip, but {actual}")
    return found


def evaluate(upsweep, seed, numbers, folder, jobs=1):
    """A scored case for each number. The sources are left in the folder."""
    drawn = [programs.generate(seed, number) for number in numbers]

    def check(command):
        options, members = command
        paths = [folder / f"p{program.number}.cu" for program, _ in members]
        for path, (program, _) in zip(paths, members):
            path.write_text(program.source)
        return [score.Case(program, options, actual, verdict) for (program, actual), verdict
                in zip(members, verdicts.check(upsweep, paths, options))]

    with ThreadPoolExecutor(jobs) as pool:
        truths = sum(pool.map(find_truths, chunks(drawn, PROGRAMS_A_BUILD)), [])
        by_options = defaultdict(list)
        for program, (actual, expect) in zip(drawn, truths):
            options = program.options + (["--expect", expect] if expect else [])
            by_options[tuple(options)].append((program, actual))
        commands = [(options, members) for options, group in by_options.items()
                    for members in chunks(group, FILES_A_COMMAND)]
        return sorted(sum(pool.map(check, commands), []), key=lambda case: case.program.number)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100, help="how many programs")
    parser.add_argument("--first", type=int, default=0, help="the number of the first program")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="commands run at once")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="keep the sources here, with a list of all cases in cases.txt")
    arguments = parser.parse_args()
    upsweep = os.environ.get("UPSWEEP", ROOT / "build" / "upsweep")
    numbers = range(arguments.first, arguments.first + arguments.count)
    with tempfile.TemporaryDirectory(prefix="upsweep-generated-") as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        cases = evaluate(upsweep, arguments.seed, numbers, folder, arguments.jobs)
        (folder / "cases.txt").write_text("".join(f"{case}\n" for case in cases))
    print(score.report(cases))
    return int(any(case.outcome() in score.FAILURES for case in cases))


if __name__ == "__main__":
    sys.exit(main())
