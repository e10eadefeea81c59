"""A faulty kernel gives its one finding; its corrected twin and the correct ones give none."""
import pytest
from kernel_cases import assert_correct, assert_finding, cases, check


@pytest.mark.parametrize("case", cases("faulty"), ids=str)
def test_fault_is_found(upsweep_path, case):
    assert_finding(case, *check(upsweep_path, case.path, *case.runs[0], "-D", "FIXED=0"))


@pytest.mark.parametrize("case", cases("faulty"), ids=str)
def test_corrected_twin_is_clean(upsweep_path, case):
    status, report = check(upsweep_path, case.path, *case.runs[0], "-D", "FIXED=1")
    assert (status, report.get("findings")) == (0, []), report


@pytest.mark.parametrize("case", cases("correct"), ids=str)
def test_correct_kernel(upsweep_path, case):
    for arguments in case.runs:
        assert_correct(case, *check(upsweep_path, case.path, *arguments))
