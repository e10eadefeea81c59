"""Seeded random straight-line kernels compute exactly what g++ makes of the same source.

The generator keeps to what both define: divisors are never 0 or -1, shifts are narrower than their
type, floats are in range before they become integers, and g++ wraps on overflow as a GPU does.
"""
import math
import os
import random
import subprocess

import pytest

THREADS = 16
STATEMENTS = 48
KERNELS = int(os.environ.get("UPSWEEP_RANDOM_KERNELS", 8))

INTEGERS = ["signed char", "unsigned char", "short", "unsigned short", "int", "unsigned",
            "long long", "unsigned long long", "bool"]
INTEGER_FORMS = [
    "{a} + {b}", "{a} - {b}", "{a} * {b}", "{a} & {b}", "{a} | {b}", "{a} ^ {b}", "-{a}", "~{a}",
    "!{a}", "{a} / (({b} & 1023) + 1)", "{a} % (({b} & 1023) + 1)", "{a} / (-2 - (int)({b} & 15))",
    "{a} % (-2 - (int)({b} & 15))", "{a} << ({b} & 31)", "{a} >> ({b} & 31)",
    "(long long){a} << ({b} & 63)", "(unsigned long long){a} >> ({b} & 63)", "{a} < {b}",
    "{a} >= {b}", "{a} == {b}", "{a} && {b}", "{a} || {b}", "{a} > {b} ? {a} : {c}",
    "{a} * {k} + {b}", "{a} + {k}", "{a} + 0", "{a} + {b} - {a}"]

FLOATS = ["float", "double"]
FLOAT_FORMS = [
    "{a} + {b}", "{a} - {b}", "{a} * {b}", "{a} / {b}", "-{a}", "{a} * {b} + {c}", "{a} + 0",
    "{a} + {b} - {a}", "{a} * 0.1f", "{a} / 3.0", "{a} + {k}", "{a} < {b} ? {a} : {c}",
    "{a} != {b} ? {b} : {c}", "!({a} >= {b}) ? {c} : {a}", "sqrtf(fabsf({a}))",
    "sqrt(fabs({a}))", "floorf({a})", "ceil({a})", "floor({a})",
    "fabs({a}) < 1e9 ? (int){a} : {k}", "fabs({a}) < 1e9 ? (unsigned)fabs({a}) : 7u",
    "fabs({a}) < 1e18 ? (long long){a} : {k}",
    "fabs({a}) < 1e18 ? (unsigned long long)(long long){a} : 1"]

NATIVE_PRELUDE = """#include <math.h>
#include <stdio.h>
#define __global__
struct { int x; } threadIdx;
"""


def make_kernel(chance, name, element, types, forms):
    """Each statement's value goes to an output of its own, so no mistake is masked."""
    lines = [f"__global__ void {name}(const {element} *in, {element} *out, int n)", "{",
             "  int t = threadIdx.x;"]
    for i in range(STATEMENTS):
        operands = ["in[t]", "in[t ^ 1]", "in[t ^ 7]"] + [f"v{j}" for j in range(i)][-8:]
        a, b, c = chance.sample(operands, 3)
        value = chance.choice(forms).format(a=a, b=b, c=c, k=chance.randint(1, 2 ** 31 - 1))
        lines += [f"  {chance.choice(types)} v{i} = {value};",
                  f"  out[t * {STATEMENTS} + {i}] = v{i};"]
    return "\n".join(lines + ["}", ""])


def run_natively(cli, sources, element, conversion, values):
    """Returns the words that each kernel's outputs print as."""
    program = NATIVE_PRELUDE + "".join(sources.values()) + f"""
int main() {{
  const {element} in[] = {{{", ".join(map(repr, values))}}};
  {element} out[{THREADS * STATEMENTS}];
  decltype(&k0) kernels[] = {{{", ".join(sources)}}};
  for (auto kernel : kernels) {{
    for (threadIdx.x = 0; threadIdx.x < {THREADS}; threadIdx.x++)
      kernel(in, out, {THREADS});
    for (auto value : out)
      printf("{conversion} ", value);
    puts("");
  }}
}}"""
    subprocess.run(["g++", "-w", "-fwrapv", "-ffp-contract=off", "-o", "native",
                    cli.write("native.cc", program)], cwd=cli.folder, check=True)
    printed = subprocess.check_output([cli.folder / "native"], text=True)
    return [line.split() for line in printed.splitlines()]


def random_integer(chance):
    edges = [0, 1, -1, 127, -128, 2 ** 31 - 1, -2 ** 31, 2 ** 32 - 1, 2 ** 63 - 1]
    bits = chance.choice([8, 32, 62])
    return chance.choice(edges) if chance.random() < 0.3 else chance.randint(-2 ** bits, 2 ** bits)


def random_float(chance):
    if chance.random() < 0.2:
        return chance.choice([0.0, -0.0, 1.0, 2.0 ** 24 + 1, 1e-40, 1e38])
    return chance.uniform(-1, 1) * 10 ** chance.randint(-3, 9)


def exact_float(value):
    number = float(value)
    return "nan" if math.isnan(number) else number.hex()


@pytest.mark.parametrize("element, types, forms, random_value, conversion, exact", [
    ("long long", INTEGERS, INTEGER_FORMS, random_integer, "%lld", int),
    ("double", FLOATS, FLOAT_FORMS, random_float, "%.17g", exact_float),
], ids=["integers", "floats"])
def test_agrees_with_native_code(cli, element, types, forms, random_value, conversion, exact):
    chance = random.Random(1990)
    values = [random_value(chance) for _ in range(THREADS)]
    sources = {f"k{i}": make_kernel(chance, f"k{i}", element, types, forms)
               for i in range(KERNELS)}
    reports = cli.reports(
        [cli.write(f"{name}.cu", source) for name, source in sources.items()], "--input", values,
        "--grid", 1, "--block", THREADS, "-n", THREADS * STATEMENTS, "--expect", "none")
    native = run_natively(cli, sources, element, conversion, values)
    assert len(native) == KERNELS
    for report, source, expected in zip(reports, sources.values(), native):
        assert report["findings"] == []
        assert len(report["output"]) == len(expected) == THREADS * STATEMENTS
        for index, (ours, theirs) in enumerate(zip(report["output"], expected)):
            assert exact(ours) == exact(theirs), f"out[{index}] of\n{source}"
