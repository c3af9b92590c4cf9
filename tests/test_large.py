"""Sizes past 2^31 and 2^32. Broadcasting inside a reduction reaches them without memory."""

import numpy as np
import pytest
from binding import evaluate, evaluated, read_part
from machine import is_gpu, thin_out
from oracle import assert_same, sample


@pytest.mark.parametrize("axis", [0, 1, None])
def test_sums_of_more_than_2_to_the_32_values(device, axis):
    thin_out(device, axis == 0)
    a, b = sample("int16", (66001, 1)) // 2, sample("int16", (1, 66000)) // 2
    wanted = {
        0: a.sum() + a.size * b[0].astype(int),
        1: b.sum() + b.size * a[:, 0].astype(int),
        None: a.sum() * b.size + b.sum() * a.size,
    }
    assert_same(evaluate(f"sum(a + b, {axis})", a=a, b=b), wanted[axis])


def test_the_last_of_2_to_the_31_values_is_seen(device):
    thin_out(device)
    high, low = np.arange(2**15, dtype="int32").reshape(-1, 1) << 16, np.arange(2**16, dtype="int32")
    assert evaluate("max(high + low)", high=high, low=low) == 2**31 - 1


def test_the_mean_of_many_float32_ones_is_1(device):
    thin_out(device)
    assert evaluate("mean(a * b)", a=np.ones((25600, 1), "float32"), b=np.ones(32768, "float32")) == 1


def test_stored_arrays_of_more_than_2_to_the_32_bytes(device):
    if not is_gpu(device):
        pytest.skip("needs 9 GB of memory, so it runs on real cards only")
    a, b = sample("uint8", (66001, 1)) // 2, sample("uint8", 66003) // 2
    with evaluated("a + b", a=a, b=b) as big, evaluated("~big", big=big) as flipped:
        columns, rows, total = evaluate("sum(big, 0), sum(big, 1), sum(flipped)", big=big, flipped=flipped)
        last = read_part(big, (a.size - 1) * b.size, b.size)
    assert_same(last, a[-1] + b)
    assert_same(columns, a.sum() + a.size * b.astype("uint64"))
    assert_same(rows, b.sum() + b.size * a[:, 0].astype("uint64"))
    assert total == 255 * a.size * b.size - int(rows.sum())
