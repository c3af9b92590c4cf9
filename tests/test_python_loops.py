"""The Python package's loops from text."""

import machine
import numpy as np
import pytest
import shoal

SCALING = "range(i, 0, n), in(x, n), inout(y, n), val(a), sum(total)", "y[i] += a * square(x[i]); total += x[i];"


def scale(x, y, **more):
    shared = "static float square(float v) { return v * v; }"
    return shoal.loop(*SCALING, shared=shared, n=len(x), x=x, y=y, a=np.float32(0.5), total=10.0, **more)


def test_outputs_change_in_place_and_numbers_come_back(device):
    x = np.arange(6, dtype=np.float32)
    y, kept = np.ones(6, np.float32), shoal.asarray(np.ones(6, np.float32))
    assert scale(x, y) == scale(shoal.asarray(x), kept) == {"total": 25}
    assert shoal.last_device().startswith(device)
    assert y.tolist() == kept.tolist() == (1 + x * x / 2).tolist()


def test_any_layout_is_read_and_written(device):
    both = np.arange(12, dtype=">f4").reshape(6, 2)
    wanted = both.copy()
    wanted[::-1, 1] += wanted[:, 0] ** 2 / 2
    shoal.use("serial")
    scale(both[:, 0], both[::-1, 1], device=device)
    assert shoal.last_device().startswith(device)
    assert both.tolist() == wanted.tolist()


def test_every_kind_of_result(device):
    machine.thin_out(device)
    x, bins, found, place = [3, 9, 4, 9, 0], np.zeros(2, np.int32), np.zeros(2, np.int64), np.array(-1)
    results = shoal.loop(
        """range(i, 0, (n)), in(x), // out(x) is only a comment
        sum(bins, 2), maximum(best, where), /* sum(n) */ collect(found, 2, count)""",
        "bins[x[i] % 2] += 1; if (x[i] > best) { best = x[i]; where = i; } if (x[i] > 3) shoal_emit(found, i);",
        **{"n": 5, "x": x, "bins": bins, "best": np.int64(0), "where": place, "found": found},
    )
    assert results == {"best": 9, "where": 1, "count": 3}
    assert (bins.tolist(), found.tolist(), place) == ([2, 3], [1, 2], 1)
    assert shoal.loop("range(i, 0, 5), in(x), first(at)", "if (x[i] == 4) break;", x=x) == {"at": 2}


def test_memory_that_cannot_take_an_output_is_refused():
    shoal.use("cpu")
    x = np.ones(6, np.float32)
    constant = np.frombuffer(bytes(24), np.float32)
    for y, words in [(constant, "is read-only"), ([0.0] * 6, "is a list"), (shoal.from_dlpack(constant), "read-only")]:
        with pytest.raises(shoal.ArgumentError, match=f"`y` is to be written, but .*{words}"):
            scale(x, y)
    with pytest.raises(shoal.ArgumentError, match="read-only"):
        shoal.loop("range(i, 0, 6), array(float, y)", "y[i] = 1;", y=shoal.from_dlpack(constant))
    with pytest.raises(shoal.DTypeError, match="float16"):
        scale(x, x.astype(np.float16))
    for first, second in [(x[1:], x[:-1]), (x[::-1], x), (x[1:], shoal.from_dlpack(x[:-1]))]:
        with pytest.raises(shoal.LoopError, match="overlap"):
            scale(first, second)
    assert scale(constant, x) == {"total": 10}


def test_mistakes_raise():
    shoal.use("cpu")
    y = np.zeros(4)
    with pytest.raises(shoal.CheckError, match=r"y\[4\] is outside"):
        shoal.loop("range(i, 0, 4), out(y)", "y[i + 1] = 1;", y=y)
    with pytest.raises(shoal.CompileError, match="`gain`"):
        shoal.loop("range(i, 0, 4), out(y)", "y[i] = gain;", y=y)
    for clauses in ("range(i, 0, 4), out(y", "range(i, 0, 4)), out()", "array(), collect(), sum(", ")", ""):
        with pytest.raises(shoal.ParseError):
            shoal.loop(clauses, "y[i] = 1;", y=y)
