"""Kills the worker, or upsweep itself, at random moments. KILLS says how often."""
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

KILLS = int(os.environ.get("KILLS", 200))

COMMANDS = {
    "kernel": ["check", "kernel.cu", "-n", "64", "--block", "n/2", "--shared", "4*n", "--json"],
    "program": ["check", "program.cu", "--json", "-n", "2000", "--", "{n}"],
    "sweep": ["sweep", "program.cu", "-n", "30..33", "--", "{n}"],
}
ENDLESS = ["check", "endless.cu", "--json"]

# The signal for the workers, and then the one for upsweep.
BLOWS = {
    "kill the worker": (signal.SIGKILL, None),
    "end the worker": (signal.SIGTERM, None),
    "kill upsweep": (None, signal.SIGKILL),
    "interrupt upsweep": (None, signal.SIGINT),
    "kill both": (signal.SIGKILL, signal.SIGKILL),
}


def strike(workspace, process, blow, delay):
    """Returns whether the blow fell on a run that was still going."""
    with suppress(subprocess.TimeoutExpired):
        process.wait(delay)
        return False
    for_workers, for_upsweep = BLOWS[blow]
    workers = []
    while for_workers and not workers and process.poll() is None:
        workers = workspace.children_of(process.pid)
    for worker in workers:
        with suppress(ProcessLookupError):
            os.kill(worker, for_workers)
    if for_upsweep:
        process.send_signal(for_upsweep)
    return bool(workers or for_upsweep)


def check_ending(ending, blow, usual_status):
    """A worker's death may cost only a tried fix or one size, and then the status is as usual."""
    status, out, err = ending
    for_upsweep = BLOWS[blow][1]
    if for_upsweep and status == -for_upsweep:
        return
    assert "worker died" in out + err or "could not run" in out or status == usual_status, ending
    assert status >= 0 and "CRITICAL" not in err, ending


def timed(workspace, command):
    start = time.monotonic()
    return workspace.run(*command), time.monotonic() - start


@pytest.fixture(autouse=True)
def interruptible():
    """A job in the background inherits an ignored SIGINT, which upsweep would keep."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.mark.parametrize("cache", ["cold", "warm"])
@pytest.mark.parametrize("name", [*COMMANDS, "endless"])
def test_random_kills(workspace, name, cache):
    chance = random.Random(name + cache)
    command = COMMANDS.get(name, COMMANDS["program"])
    usual, seconds = timed(workspace, command)
    assert usual[0] == (1 if name == "kernel" else 0), usual
    if cache == "warm":
        seconds = timed(workspace, command)[1]

    if name == "endless":
        stopped = workspace.run(*ENDLESS, wrapper=["env", "UPSWEEP_HOST_SECONDS=1"])
        assert "no-progress" in stopped[1], stopped

    fallen = 0
    while fallen < KILLS / 8:
        if cache == "cold":
            shutil.rmtree(workspace.cache / "upsweep")
        blow = list(BLOWS)[fallen % len(BLOWS)]
        # An endless program is given time to start.
        delay = chance.uniform(0, seconds * (1.5 if name == "endless" else 1))
        process = workspace.start(*(ENDLESS if name == "endless" else command))
        fallen += strike(workspace, process, blow, delay)
        check_ending(workspace.finish(process), blow, usual[0])
        workspace.assert_nothing_is_left()
        assert workspace.run(*command) == usual, f"the next run differs after '{blow}' at {delay} s"
    print(f"{name}, {cache} cache: {fallen} kills within {seconds:.2f} s", file=sys.stderr)
