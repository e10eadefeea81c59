"""Says what a program really does, from its native runs and a sequential reference.

  correct  right on every input
  limited  right on whole numbers from 0 to 99, but not on some other input
  wrong    anything else
"""
import random
from dataclasses import dataclass
from itertools import accumulate

import hosts

BEST_FIRST = ["correct", "limited", "wrong"]
SMALL = 99


@dataclass(frozen=True)
class Truth:
    quality: str
    failing_input: str = ""

    def rank(self):
        return BEST_FIRST.index(self.quality)


def spike(n, position, value):
    return [value if i == position else 0 for i in range(n)]


def filled(n, each, total):
    """As many of `each` as fit in `total`, then the remainder, then zeros."""
    return [max(0, min(each, total - i * each)) for i in range(n)]


def large_inputs(scan, rng, each, total):
    """Magnitudes of at most `each`, with a sum of at most `total`."""
    n = scan.n
    even = min(each, total // n)
    front = filled(n - 1, each, total)
    yield [even] * n
    yield [rng.randint(even // 2, even) for _ in range(n)]
    yield front + [0]
    yield front[::-1] + [0]
    yield spike(n, n // 2, each)


def inputs_for(scan, rng):
    """Pairs of a name and an input, with the small ones first."""
    n, element, output = scan.n, scan.element, scan.output

    def draw(low, high):
        return [rng.randint(max(low, element.low), min(high, element.high)) for _ in range(n)]

    for values in (draw(0, 1), draw(1, 1), draw(0, 9), draw(0, 9), draw(1, SMALL), draw(1, SMALL),
                   [min(SMALL, element.high)] * n, hosts.main_input(scan)):
        yield "small", values
    kind = "small" if 0 <= scan.rare <= SMALL else "rare"
    for position in (0, n // 2, n - 2, n - 1):
        yield kind, spike(n, position, scan.rare)
    if element.low < 0:
        yield "negative", draw(-9, 9)
        yield "negative", draw(-SMALL, -1)
    if element.is_float:
        yield "fractional", [rng.uniform(0, SMALL) for _ in range(n)]
        # The margin keeps every order of additions finite.
        limits = [(1, int(element.high / 4), int(element.high / 2))]
        limits += [(-1, *limits[0][1:]), (1, 10 ** 6, 10 ** 9)]
    else:
        limits = [(1, element.high, int(output.high))]
        limits += [(-1, -element.low, int(-output.low))] * (element.low < 0)
    for sign, each, total in limits:
        for values in large_inputs(scan, rng, each, total):
            yield "large", [sign * value for value in values]


def reference(scan, values, inclusive):
    """For each output, its right value and how far rounding may move it."""
    outputs = slice(1, None) if inclusive else slice(0, -1)
    sums = list(accumulate(values, initial=0))[outputs]
    if not scan.output.is_float:
        return [(scan.output.wrap(value), 0) for value in sums]
    if all(value % 1 == 0 for value in values) and sum(map(abs, values)) * scan.output.epsilon < 1:
        return [(value, 0) for value in sums]  # whole numbers this small add exactly
    # No order of k additions, in the scan and here, errs by more than this.
    magnitudes = list(accumulate(map(abs, values), initial=0))[outputs]
    return [(value, (k + 4) * scan.output.epsilon * magnitude)
            for k, (value, magnitude) in enumerate(zip(sums, magnitudes))]


def classify(scan, runs, inclusive):
    for name, values, outputs in runs:
        wanted = reference(scan, values, inclusive)
        if not outputs or not all(abs(got - value) <= error for output in outputs
                                  for got, (value, error) in zip(output, wanted)):
            return Truth("wrong" if name == "small" else "limited", name)
    return Truth("correct")


def find(program, executable):
    """The truth of the program's worst scan, and the value of --expect or None."""
    as_meant, as_either = [], []
    for scan in program.scans:
        names, inputs = zip(*inputs_for(scan, random.Random(program.number)))
        inputs = [scan.element.unpack(scan.element.pack(values)) for values in inputs]
        runs = list(zip(names, inputs, executable.run(program, scan, inputs)))
        as_meant.append(classify(scan, runs, scan.inclusive))
        # A slip can turn one form into the other, which is right unless --expect says otherwise.
        as_either.append(min(as_meant[-1], classify(scan, runs, not scan.inclusive),
                             key=Truth.rank))
    # --expect binds only one scan of a file, so it is left out where it would matter which.
    if program.states_form and (len(program.scans) == 1 or as_meant == as_either):
        form = "inclusive" if program.scans[0].inclusive else "exclusive"
        return max(as_meant, key=Truth.rank), form
    return max(as_either, key=Truth.rank), None
