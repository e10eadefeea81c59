"""Gives the tests `open_window(ARGUMENTS...)`: the real window, on one private display.

Keyword arguments change its environment.
"""
import contextlib
import os
from unittest import mock

import pytest
from accessible import AccessibleWindow
from desktop import PATIENCE_S, desktop


@pytest.fixture(scope="session")
def open_window(upsweep_path):
    with desktop(accessible=True) as environment:
        environment["CUDA_VISIBLE_DEVICES"] = ""  # the same window on a machine with a GPU
        with mock.patch.dict(os.environ, environment, clear=True):
            import pyatspi
            pyatspi.Registry.getDesktop(0)  # connects to this desktop's bus, for good

        @contextlib.contextmanager
        def opened(*arguments, prefix=(), **variables):
            with AccessibleWindow(pyatspi, upsweep_path, arguments,
                                  environment | variables, prefix) as window:
                window.xdotool("mousemove", 0, 0)
                yield window
                if window.process.returncode is None:  # unless the test has seen it end
                    window.keys("ctrl+q")
                    assert window.process.wait(PATIENCE_S) == 0

        yield opened
