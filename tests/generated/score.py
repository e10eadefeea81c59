"""Compares Upsweep's verdicts with the truth, and reports."""
from collections import Counter
from dataclasses import dataclass

from programs import Program
from slips import VALUE_KINDS
from truth import BEST_FIRST, Truth
from verdicts import LEVELS, Verdict

# Upsweep must never do these. The other outcomes are verdicts that are true but weak.
FAILURES = ["false proof", "false error", "refusal"]
WEAKNESSES = ["left at tested", "left unchecked"]


@dataclass(frozen=True)
class Case:
    program: Program
    options: tuple
    truth: Truth
    verdict: Verdict

    def is_false_error(self):
        if self.truth.quality != "correct":
            return False
        slip = self.program.slip
        # A slip that changes no output may still be a real race or overrun.
        if slip and slip.kind not in VALUE_KINDS:
            return self.verdict.wrong_result
        return self.verdict.status == 1 or self.verdict.level == "limited"

    def outcome(self):
        level, is_correct = self.verdict.level, self.truth.quality == "correct"
        if level == "refused":
            return "refusal"
        if self.is_false_error():
            return "false error"
        if level == "unchecked":
            return "left unchecked"
        if level == "proved" and not is_correct:
            return "false proof"
        if level == "tested" and not is_correct:
            return "left at tested"
        return "agreed"

    def __str__(self):
        program, failing = self.program, self.truth.failing_input
        return "\n    ".join([
            f"{program.number}: {self.outcome()}: {self.truth.quality}"
            + f" (fails on {failing} inputs)" * bool(failing) + f", called {self.verdict.level}",
            f"{program.form}: {'; '.join(map(str, program.scans))}",
            f"slip: {program.slip or 'none'}", f"options: {' '.join(self.options) or 'none'}",
            " ".join(self.verdict.reason.split())[:300]])


def with_outcome(cases, outcome):
    return [case for case in cases if case.outcome() == outcome]


def caught(cases, quality):
    """How many programs of this quality got the verdict that they deserve, and of how many."""
    verdicts = [case.verdict for case in cases if case.truth.quality == quality]
    return sum(each.status == 1 or each.level == quality for each in verdicts), len(verdicts)


def report(cases):
    lines = [str(case) for outcome in WEAKNESSES + FAILURES
             for case in with_outcome(cases, outcome)]
    counts = Counter((case.truth.quality, case.verdict.level) for case in cases)
    rows = [["truth", *LEVELS, "all"]]
    for quality in BEST_FIRST:
        row = [counts[quality, level] for level in LEVELS]
        rows.append([quality, *row, sum(row)])
    lines += [""] + [f"{name:<8}" + "".join(f"{cell:>10}" for cell in row) for name, *row in rows]
    lines += [""] + [f"{outcome}: {len(with_outcome(cases, outcome))}"
                     for outcome in FAILURES + WEAKNESSES]
    lines += ["{} programs caught: {} of {}".format(quality, *caught(cases, quality))
              for quality in ("wrong", "limited")]
    return "\n".join(lines)
