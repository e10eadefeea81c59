"""Plants one slip in a source.

A template marks each place where a slip can go as `kind: right ~ wrong ~ wrong`, with the
backquotes. Marks don't nest. A slip need not change the result: the native run decides that.
"""
import re
from dataclasses import dataclass

import scalars

MARK = re.compile(r"`([a-z ]+):([^`]*)`")

# These change values only, so they can't cause a race or an overrun.
VALUE_KINDS = {"narrow type", "narrowing cast", "clamp", "abs", "mask", "rare value"}


@dataclass(frozen=True)
class Slip:
    kind: str
    text: str

    def __str__(self):
        return f"{self.kind}: {self.text}"


def mark(kind, right, *wrong):
    return f"`{kind}: {' ~ '.join([right, *wrong])}`"


def choices(match):
    return [choice.strip() for choice in match[2].split("~")]


def without_slip(source):
    return MARK.sub(lambda match: choices(match)[0], source)


def with_slip(source, rng):
    """The kind is drawn first, so that kinds with few places are planted as often as the rest."""
    marks = list(MARK.finditer(source))
    kinds = sorted({match[1] for match in marks})
    # Slips of value are the ones that a single input misses, so they count double.
    kind = rng.choices(kinds, [2 if each in VALUE_KINDS else 1 for each in kinds])[0]
    match = rng.choice([match for match in marks if match[1] == kind])
    right, *wrong = choices(match)
    chosen = rng.choice(wrong)
    before, after = without_slip(source[:match.start()]), without_slip(source[match.end():])
    line = before.rpartition("\n")[2] + f"[{right} => {chosen}]" + after.partition("\n")[0]
    return before + chosen + after, Slip(kind, line.strip())


def mark_value(value, scalar, scan, rng):
    """Marks an expression of type `scalar` with one kind of slip that changes some values."""
    limit = rng.choice([5, 100, 1000, 65535, 1000000, 2000000000])
    narrow = scalars.narrow_types(scan.element, scan.output)
    wrong = {
        "narrowing cast": [f"({each}){value}" for each in narrow],
        "clamp": [f"({value} > {limit} ? {limit} : {value})"],
        "rare value": [f"({value} == {scan.rare} ? 0 : {value})",
                       f"({value} + ({value} == {scan.rare}))"],
    }
    if scalar.low < 0:
        wrong["clamp"].append(f"({value} < 0 ? 0 : {value})")
        wrong["abs"] = [f"({value} < 0 ? -{value} : {value})"]
        if scalar.is_float or scalar.size <= 4:
            wrong["abs"].append(f"{'fabs' if scalar.is_float else 'abs'}({value})")
    if not scalar.is_float:
        wrong["mask"] = [f"({value} & {mask})" for mask in ("1", "0xff", "0xffff", "0x3fffffff")]
    kind = rng.choice(sorted(wrong))
    return mark(kind, value, *wrong[kind])
