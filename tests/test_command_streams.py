"""The command over files that it streams: those of more than 64 MiB."""

import os
import pty
import resource
import subprocess
import sys

import numpy as np
import pytest
from command import PROGRAM, printed, refusal, run
from machine import is_gpu, thin_out
from oracle import assert_same, generator, sample

pytestmark = pytest.mark.usefixtures("in_empty_folder")

MIB = 2**20


def sparse_file(name, count):
    """A raw file of int32 zeros, which takes almost no disk; and the few places and values that are not zero."""
    random = generator(name, count)
    places = np.unique([0, count - 1, *random.integers(0, count, 200)])
    values = random.integers(1, 2**31, places.size, "int32")
    with open(name, "wb") as file:
        for place, value in zip(places, values, strict=True):
            file.seek(4 * place)
            file.write(value.astype("<i4").tobytes())
    return places, values


def peak_memory(*arguments):
    """In bytes. A small process starts the command, since a child counts its parent's memory until it has started."""
    watcher = "import os, sys; _, code, used = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)"
    return 1024 * int(printed(program=[sys.executable, "-c", f"{watcher}; print(code or used.ru_maxrss)", *arguments]))


def test_a_reduction_holds_far_less_than_its_file(device):
    thin_out(device)
    rows = 2**16 + 1 if is_gpu(device) else 9001
    places, values = sparse_file("a.raw", rows * 30011)
    formula, outputs = "sum(a, axis=0), argmax(a)", ("-o", "sums.npy", "-o", "place.npy")
    peak = peak_memory(PROGRAM, "--device", device, formula, f"a=a.raw:int32:{rows}x30011", *outputs)
    assert_same(np.load("sums.npy"), np.bincount(places % 30011, values, 30011).astype("int64"))
    assert np.load("place.npy") == places[values.argmax()]
    assert MIB < peak < 512 * MIB


def test_an_element_wise_formula_runs_where_its_file_would_not_fit():
    places, values = sparse_file("a.raw", 150 * MIB)

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (400 * MIB, 400 * MIB))

    bound, settings = f"a=a.raw:int32:{150 * MIB}", {"program": [PROGRAM, "--device", "serial"], "preexec_fn": limit}
    printed("a > mean(a) + least", bound, "least=1e9", "-o", "high.npy", **settings)
    assert_same(np.flatnonzero(np.load("high.npy")), places[values > values.sum() / (150 * MIB) + 1e9])
    assert "only element-wise work, slices and reductions stream" in refusal(1, "sort(a)", bound, **settings)


@pytest.fixture
def frames():
    values = np.broadcast_to(sample("int16", (130, 1, 1)), (130, 501, 523)) ^ sample("int16", (501, 523))
    np.save("frames.npy", values)
    return values


def test_a_big_endian_fortran_file_meets_a_small_one_and_may_be_replaced(frames):
    np.save("frames.npy", np.asfortranarray(frames).astype(">i2"))
    np.save("dark.npy", frames[7])
    inputs = "a=frames.npy", "dark=dark.npy"
    printed("a - dark, max(a, axis=(1, 2))", *inputs, "-o", "frames.npy", "-o", "peaks.csv", program=[PROGRAM])
    assert np.array_equal(np.load("frames.npy"), frames - frames[7])
    assert np.array_equal(np.loadtxt("peaks.csv"), frames.max((1, 2)))


def test_only_a_terminal_gets_a_progress_bar(frames):
    assert printed("sum(a - min(a))", "a=frames.npy") == f"{(frames - frames.min()).sum()}\n"
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, "sum(a - min(a))", "a=frames.npy"], stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    shown = os.read(ours, 10000).decode()
    os.close(ours)
    os.close(theirs)
    assert "\rpass 1 [" in shown and "\rpass 2 [" in shown and "\n" not in shown
    assert not shown.split("\r")[-2].strip(), "the bar is cleared"


def test_explain_shows_each_pass_once(frames):
    log = run("sum(a - min(a))", "a=frames.npy", "--explain").stderr
    assert log.count(f"a pass over {frames.shape} reduces in pieces") == 2
    assert log.count("ran a reduction (") == 2
