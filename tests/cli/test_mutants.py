"""Plants one fault at a time in the correct examples. None may slip through and do harm.

Mutants are checked on all ones, the input that hides the most. One that draws no error must then
give the true scan of random inputs, as Python works it out.
"""
import configparser
import itertools
import random
import re

import pytest

SEED = 2007
FLIPPED = {"<": ["<=", ">="], ">": [">=", "<="], ">=": [">", "<"], "==": ["!="]}
EXAMPLES = [("blelloch", 16), ("blelloch-padded", 13), ("hillis-steele", 13)]


def drop_a_barrier(source, _):
    for match in re.finditer(r"__syncthreads\(\)", source):
        yield match, ""


def shift_an_index(source, chance):
    for match in re.finditer(r"(?<=\[)[^]]+(?=\])", source):
        yield match, f"{match[0]} {chance.choice('+-')} 1"


def flip_a_comparison(source, _):
    for match in re.finditer(r"(?<= )(<|>|>=|==)(?= )", source):
        for flipped in FLIPPED[match[0]]:
            yield match, flipped


def errors(report):
    return {finding["kind"] for finding in report["findings"] if finding["severity"] == "error"}


class Example:
    def __init__(self, kernels, name, n):
        self.n = n
        self.source = re.sub(r"//.*", "", (kernels / f"{name}.cu").read_text())
        key_file = configparser.ConfigParser(interpolation=None)
        key_file.read(kernels / f"{name}.ini")
        self.setup = key_file["setup"]
        self.options = [f"--{key}={self.setup[key]}" for key in ("grid", "block", "shared")]

    def write_mutants(self, cli, mutate):
        """Each is named for the line and column of its change."""
        files = []
        for match, text in mutate(self.source, random.Random(SEED)):
            before = self.source[:match.start()].split("\n")
            name = f"{len(before)}-{len(before[-1]) + 1}-{len(files)}.cu"
            files.append(cli.write(name, "\n".join(before) + text + self.source[match.end():]))
        return files

    def check(self, cli, files, *options):
        return cli.reports(files, *self.options, "-n", self.n, "--input", "ones",
                           "--expect", self.setup["expect"], *options)

    def assert_harmless(self, cli, files):
        chance = random.Random(SEED)
        for _ in range(2 if files else 0):
            values = [chance.randint(-10 ** 6, 10 ** 6) for _ in range(self.n)]
            sums = list(itertools.accumulate(values, initial=0))
            scan = sums[1:] if self.setup["expect"] == "inclusive" else sums[:-1]
            for report in self.check(cli, files, "--input", str(values), "--expect", "none"):
                assert report["output"] == scan, report["file"]


@pytest.mark.parametrize("mutate", [drop_a_barrier, shift_an_index, flip_a_comparison])
@pytest.mark.parametrize("name, n", EXAMPLES)
def test_mutant_is_reported_or_harmless(cli, kernels, name, n, mutate):
    example = Example(kernels, name, n)
    reports = example.check(cli, example.write_mutants(cli, mutate))
    survivors = [report["file"] for report in reports if not errors(report)]
    print(f"{len(reports)} mutants; unreported: {survivors}")
    assert len(survivors) < len(reports)
    example.assert_harmless(cli, survivors)


@pytest.mark.parametrize("name, n, needless_lines", [
    ("blelloch", 16, [19, 31]), ("blelloch-padded", 13, [33]), ("hillis-steele", 13, [])])
def test_only_a_needless_barrier_may_go(cli, kernels, name, n, needless_lines):
    """A lucky schedule hides a race from the outputs, so these are judged by the finding.

    Line 19 is followed by another barrier; after the last pass each thread stores its own cells.
    """
    example = Example(kernels, name, n)
    for report in example.check(cli, example.write_mutants(cli, drop_a_barrier)):
        line = int(report["file"].split("-")[0])
        assert errors(report) == (set() if line in needless_lines else {"race"}), line


@pytest.mark.parametrize("name, n", EXAMPLES)
def test_shrunk_allocation_is_out_of_bounds(cli, kernels, name, n):
    example = Example(kernels, name, n)
    file = cli.write("kernel.cu", example.source)
    assert errors(example.check(cli, [file])[0]) == set()
    for option in (f"--shared={example.setup['shared']} - 1", "--arg=in=n-1", "--arg=out=n-1"):
        assert "out-of-bounds" in errors(example.check(cli, [file], option)[0]), option
