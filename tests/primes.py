"""Starting, stopping and killing shoal-primes, or its twin whose one job only counts (programs/counting_job.c)."""

import json
import os
import subprocess
import time

import machine
import pytest
from binding import BUILD

PROGRAM = BUILD / "bin" / "shoal-primes"
WORK = [PROGRAM, "work", "--device", "cpu"]
AID = "0123456789ABCDEF0123456789ABCDEF"
COUNTER = BUILD / "tests" / "counting_job"
COUNT = [COUNTER, "count", "--device", "serial"]
MPI_MODULE = BUILD / "lib" / "libshoal-primes-mpi.so"

is_built = pytest.mark.skipif(not COUNTER.exists(), reason="shoal-primes is not built")


def start(folder, *command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **settings):
    environment = os.environ | {name: str(value) for name, value in settings.items()}
    return subprocess.Popen(
        list(map(str, command)), cwd=folder, env=environment, stdout=stdout, stderr=stderr, text=True, errors="replace"
    )


def finish(process):
    """Waits for it. A hang fails the test."""
    try:
        printed, said = process.communicate(timeout=300)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, printed, said)


def run(folder, *command, **settings):
    return finish(start(folder, *command, **settings))


def succeed(folder, *command, **settings):
    done = run(folder, *command, **settings)
    assert done.returncode == 0, done.stderr
    return done


def wait_until(condition, process):
    """The process must still be running."""
    deadline = time.monotonic() + 300
    while not condition():
        if process.poll() is not None or time.monotonic() > deadline:
            process.kill()
            pytest.fail(f"it did not get that far: {finish(process)}")
        time.sleep(0.005)


def killed_at(change):
    """Settings that kill the process at that change to a file, counted from 1."""
    return {"LD_PRELOAD": BUILD / "tests" / "libkill_at.so", "KILL_AT": change}


def mpirun(*ranks):
    """The start of a command. Without a number of ranks, the caller gives each its own."""
    machine.need("mpirun")
    if not MPI_MODULE.exists():
        pytest.skip("shoal-primes was built without MPI")
    options = ["--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca", "btl", "^tcp,openib"]
    return ["mpirun", *options, "--mca", "pml", "ob1", *(["-n", *ranks] if ranks else [])]


def names_in(folder):
    return sorted(os.listdir(folder))


def results_in(folder):
    return [json.loads(line) for line in (folder / "results.json.txt").read_text().splitlines()]


def counted(text):
    """The counting job's lines, without the process that made each."""
    return [line.partition(" by ")[0] for line in text.splitlines() if not line.startswith("shoal-primes:")]


def whole_count(units):
    return [*(f"unit {unit}" for unit in range(units)), f"sum {sum(range(units))}"]


def whole_save(units):
    return [f"saved {unit}" for unit in range(units)]
