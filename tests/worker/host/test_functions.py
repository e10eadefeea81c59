"""A host function is called with the setup's input, whichever way it takes its arguments."""
import pytest

KERNEL = """
__global__ void prefix(const int *in, int *out, int n)
{
  int sum = 0;
  for (int i = 0; i <= threadIdx.x; i++) sum += in[i];
  __syncthreads();
  out[threadIdx.x] = sum;
}
"""
THROUGH_DEVICE = """int *a, *b; cudaMalloc(&a, 4 * n); cudaMalloc(&b, 4 * n);
  cudaMemcpy(a, idata, 4 * n, cudaMemcpyHostToDevice); prefix<<<1, n>>>(a, b, n);
  cudaMemcpy(odata, b, 4 * n, cudaMemcpyDeviceToHost); cudaFree(a); cudaFree(b);"""
INCLUSIVE = [3, 4, 11, 11, 15, 16]

FUNCTIONS = {
    "device pointers": "void solve(const int *x, int *y, int n) { prefix<<<1, n>>>(x, y, n); }",
    "host pointers": f"void solve(int n, int *odata, const int *idata) {{ {THROUGH_DEVICE} }}",
    "in a namespace": "namespace a { static void solve(int *out, int *in, size_t n) "
                      "{ prefix<<<1, n>>>(in, out, n); } void use() { solve(0, 0, 0); } }",
    "begin and end": "void solve(int *begin, int *end, int *out) "
                     "{ prefix<<<1, end - begin>>>(begin, out, 0); }",
    "one array": 'extern "C" void solve(int *a, int n, cudaStream_t s) '
                 "{ prefix<<<1, n, 0, s>>>(a, a, n); }",
    "a workspace": "void solve(int *a, int n, void *workspace) { int *b = (int *)workspace; "
                   "prefix<<<1, n>>>(a, b, n); cudaMemcpy(a, b, 4 * n, cudaMemcpyDefault); }",
    "output in place": "void solve(int *input, int n, int *result) "
                       "{ prefix<<<1, n>>>(result, result, n); }",
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_right_function(programs, name):
    source = programs.write(KERNEL + FUNCTIONS[name])
    report = programs.check(source, "--entry", "solve", "-n", 6, status=0)
    assert (report["findings"], report["output"], report["proved"]) == ([], INCLUSIVE, True)


def test_what_the_host_does_afterwards_counts(programs):
    source = programs.write(f"""{KERNEL} void solve(int n, int *odata, const int *idata) {{
        {THROUGH_DEVICE} for (int i = 0; i < n; i++) odata[i] -= idata[i]; }}""")
    report = programs.check(source, "--entry", "solve", "-n", 6, "--expect", "exclusive", status=0)
    assert report["output"] == [0] + INCLUSIVE[:-1]


def test_reading_a_device_result_is_still_a_fault(programs):
    source = programs.write(KERNEL + "int solve(const int *x, int *y, int n) "
                            "{ prefix<<<1, n>>>(x, y, n); return y[0]; }")
    [finding] = programs.check(source, "--entry", "solve", status=1)["findings"]
    assert (finding["kind"], finding["array"]) == ("device-pointer", "y")


def test_other_arguments_must_be_given(programs):
    source = programs.write(KERNEL + "void solve(const int *x, int *y, int n, int knob) "
                            "{ if (knob == 3) prefix<<<1, n>>>(x, y, n); }")
    assert "--arg knob=" in programs.check(source, "--entry", "solve", status=2)["error"]
    assert programs.check(source, "--entry", "solve", "--arg", "knob=3", status=0)["proved"]


def test_the_default_entry(programs):
    source = KERNEL + FUNCTIONS["device pointers"]
    assert programs.check(programs.write(source), status=0)["entry"] == "solve"
    claims = programs.check(programs.write(source), "--block", "n", status=0)["claims"]
    assert [claim["entry"] for claim in claims] == ["prefix", "solve"]
    source += "\n__global__ void other() {}\nvoid second() { other<<<1, 1>>>(); }"
    assert programs.check(programs.write(source), status=0)["entry"] == "solve"
    error = programs.check(programs.write(source), "--entry", "absent", status=2)["error"]
    assert "solve, second, prefix, other" in error
    source += "\nint main() { second(); }"
    assert programs.check(programs.write(source), status=0)["claims"][0]["entry"] == "main"


def test_an_argument_tells_which_function_is_meant(programs):
    source = programs.write(KERNEL + FUNCTIONS["device pointers"] + """
        void naive_scan(const int *x, int *y, int n, int knob) { prefix<<<1, n>>>(x, y, n); }""")
    assert programs.check(source, "--arg", "knob=1", status=0)["entry"] == "naive_scan"
