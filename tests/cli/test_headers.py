"""A finding in a header is reported at the header's own line."""
import json

import pytest

LAUNCH = ["--block", "n / 2", "--shared", "n * sizeof(int)", "--no-fixes"]

HELPERS = """\
#include <algorithm>
__device__ int left_of(const int *cells, int t)
{
  return cells[t - 1];
}

__device__ int larger(const int *cells, int t)
{
  return std::max(cells[t], cells[t + 1]);
}
"""

CALLER = """\
#include "lib/helpers.cuh"
__global__ void shift(const int *in, int *out, int n)
{
  int t = threadIdx.x;
  out[t] = %s;
}
"""


def write_caller(cli, expression):
    cli.write("src/empty", "")
    cli.write("src/lib/helpers.cuh", HELPERS)
    return [cli.write("src/k.cu", CALLER % expression), "--block", "n", "--expect", "none"]


@pytest.mark.parametrize("expression, line", [("left_of(in, t)", 4), ("larger(in, t)", 9)])
def test_a_fault_in_a_called_function(cli, expression, line):
    arguments = write_caller(cli, expression)
    finding, = cli.report("check", *arguments, status=1)["findings"]
    assert (finding["file"], finding["lines"], finding["line"]) == ("src/k.cu", [5], 5)
    assert finding["header"] == {"file": "src/lib/helpers.cuh", "lines": [line], "line": line}
    assert f"line {line} of helpers.cuh" in finding["message"]
    first, second, *_ = cli.run("check", *arguments, status=1)[0].splitlines()
    assert first.startswith(f"src/lib/helpers.cuh:{line}: error: in[")
    assert second == "  called from src/k.cu:5"


def test_a_fault_after_the_call_is_in_the_source(cli):
    arguments = write_caller(cli, "left_of(in, 1) + in[t - 1]")
    finding, = cli.report("check", *arguments, status=1)["findings"]
    assert (finding["header"], finding["line"]) == (None, 5)


def test_a_kernel_in_a_header_has_the_findings_that_it_has_alone(cli):
    name = cli.write("main.cu", '#include "blelloch.cu"\n')
    alone, included = (cli.report("check", file, "-n", 6, *LAUNCH, status=1)["findings"]
                       for file in ["blelloch.cu", name])
    assert len(alone) == 2
    for one, other in zip(alone, included, strict=True):
        assert other["header"] == {key: one[key] for key in ["file", "lines", "line"]}
        assert other["message"].replace(" of blelloch.cu", "") == one["message"]
        assert other["message"].count(" of blelloch.cu") == one["message"].lower().count("line")
    assert "called from" not in cli.run("check", name, "-n", 6, *LAUNCH, status=1)[0]


@pytest.mark.parametrize("values, cells, is_same", [
    ("unsigned", "int", False), ("int", "unsigned int", False), ("unsigned", "unsigned", True),
    ("unsigned", "Cell", True)])
def test_extern_shared_has_its_declared_sign(cli, values, cells, is_same):
    cli.write("copy.cuh", f"""typedef {values} Cell;
        __global__ void copy(const {values} *in, {values} *out) {{
          extern __shared__ {cells} cells[];
          cells[threadIdx.x] = in[threadIdx.x];
          out[threadIdx.x] = cells[threadIdx.x];
        }}""")
    for name in "copy.cuh", cli.write("main.cu", '#include "copy.cuh"'):
        cli.run("check", name, "--expect", "none", "--trace", "trace.json", status=0)
        arrays = json.loads((cli.folder / "trace.json").read_text())["arrays"]
        types = {array["name"]: array["type"] for array in arrays}
        assert (types["cells"] == types["in"]) == is_same
