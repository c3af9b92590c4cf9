"""Loops from text through shoal/flat.h, and the checks of their subscripts."""

import flat_binding as flat
import machine
import numpy as np
import pytest
from flat_binding import call, create, download, loop, refused, upload

pytestmark = pytest.mark.usefixtures("flat_on_cpu")


def test_every_clause_takes_arrays_and_results_come_back(device):
    frame = np.random.default_rng(1).integers(0, 100, (7, 11), np.uint8)
    arrays = {
        "frame": upload(frame),
        "scaled": create("float32", 7, 11),
        "bins": upload(np.ones(100, np.int32)),
        "dark": create("int64", 80),
        "rows": upload(np.int16(7)),
    }
    numbers = {"gain:float32": 0.1, "total": 0.5, "best:uint8": 0, "where:int64": -1, "found:int32": 0, "room": 80}
    clauses = """range(r, 0, rows), range(c, 0, 11), in(frame, rows, 11), array(float, scaled, 2), val(gain),
        sum(bins, 100), sum(total), maximum(best, where), collect(dark, room, found)"""
    body = """const int v = frame[r][c]; scaled[r][c] = twice(v) * gain; bins[v]++; total += v;
        if (v > best) { best = v; where = r * 11 + c; }
        if (v < 20) shoal_emit(dark, r * 11 + c);"""
    left = loop(clauses, body, arrays, numbers, shared="static float twice(int v) { return 2 * v; }")
    dark = np.flatnonzero(frame < 20)
    assert left == [0.1, frame.sum() + 0.5, frame.max(), frame.argmax(), len(dark), 80]
    assert np.array_equal(download(arrays["scaled"]), 2 * frame * np.float32(0.1))
    assert np.array_equal(download(arrays["bins"]), np.bincount(frame.ravel(), minlength=100) + 1)
    assert np.array_equal(download(arrays["dark"])[: len(dark)], dark)


def test_a_result_that_a_double_would_round_needs_an_array():
    search = "range(k, (1 << 60) + 1, (1 << 60) + 9), first(key)", "break;"
    with refused(flat.VALUE, "`key` is 1152921504606846977, which a double would round"):
        loop(*search, numbers={"key:int64": 0})
    key = create("int64")
    loop(*search, {"key": key})
    assert download(key) == 2**60 + 1


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_loop_over_host_memory_is_one_call(device, dtype):
    machine.thin_out(device, dtype == "float64")
    a, c, numbers = np.arange(5, dtype=dtype), np.ones(6, dtype), np.array([5.0, 0])

    def run(clauses, body, unchecked=0):
        call(f"loop_{dtype}", clauses, body, None, a, 5, a[::-1].copy(), 5, c, 5, "n, t", numbers, 2, unchecked)

    run("range(i, 0, n), in(a), in(b, n), inout(c), sum(t)", "c[i] += a[i] * b[i]; t += a[i];")
    assert (c.tolist(), numbers.tolist()) == ([1, 4, 5, 4, 1, 1], [5, 10])
    for clause in "out(a)", "inout(b, n)", "sum(a, 5)", "collect(b, 5, t)", "maximum(t, a)":
        with refused(flat.LOOP, "is an input"):
            run(f"range(i, 0, n), {clause}", "")
    with refused(flat.SHAPE, "more elements than the 5"):
        run("range(i, 0, n), out(c, 6)", "c[i] = 0;")
    with refused(flat.ARGUMENT, "`unchecked` is 2"):
        run("range(i, 0, n)", "", 2)


def test_subscripts_are_checked_unless_the_caller_says_not():
    overrun = "range(i, 0, 1), in(a, 2, 2), val(k), sum(t)", "t += a[0][k];"
    given = {"a": upload(np.arange(4.0).reshape(2, 2))}, {"k:int32": 3, "t": 0}
    with refused(flat.CHECK, "a[...][3] is outside a (2 x 2 elements)"):
        loop(*overrun, *given)
    assert loop(*overrun, *given, unchecked=1) == [3, 3]


def test_wild_subscripts_are_errors_and_the_device_lives_on(device):
    body = """int local[2][3] = {{0}}, *end = &local[1][3];
        if (case_ == 0) a[k] = 1;
        if (case_ == 1) empty[0][k - 1] = 1;
        if (case_ == 2) local[1][k] = 1;
        if (case_ == 3) a[0] = table[k] + corners[k].x;
        if (case_ == 4) shoal_atomic_add(&a[-k], 1);
        a[1] = local[1][a[2]] + table[2] + corners[1].x + (end - local[1]) + sizeof local[9] / sizeof(int);"""
    shared = "static const int table[] = {1, 2, 3}; static const struct corner { int x; } corners[2] = {{4}, {5}};"
    arrays = {"a": create("int32", 4), "empty": create("int32", 0, 2**40)}

    def run(case):
        clauses = "range(i, 0, 1), inout(a), out(empty, 0, k), val(k, case_)"
        loop(clauses, body, arrays, {"k:int64": 2**40, "case_:int32": case}, shared)

    faults = [f"a[{2**40}] is outside a", "outside empty (0 x", f"local[...][{2**40}] is outside local"]
    for case, words in enumerate([*faults, f"[{2**40}] is outside", f"a[{-(2**40)}] is outside a"]):
        with refused(flat.CHECK, words):
            run(case)
    run(5)
    assert download(arrays["a"])[1] == 3 + 5 + 3 + 3
