"""sum, mean, min and max."""

import itertools

import numpy as np
import pytest
from binding import TYPES, ShoalError, evaluate
from machine import is_thorough, thin_out
from oracle import assert_same, check, edges, generator, sample

REDUCTIONS = ["sum", "mean", "min", "max"]

# Either side of the sizes at which reduce_choice.c changes kernel or plan.
LENGTHS = [1, 2, 3, 4, 5, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 255, 257, 1024, 1031, 2049, 4100, 16411, 70001]

# A shape and an axis for each GPU kernel: short, rows, columns in tiles, and columns folded and split.
ONE_FOR_EACH_KERNEL = [((3, 1001), 0), ((37, 203), 1), ((1003, 131), 0), ((150001,), 0)]


@pytest.mark.parametrize("dtype", ["uint8", "int16", "int32", "int64"])
@pytest.mark.usefixtures("optimised")
def test_sums_of_matrices_of_every_proportion(device, dtype):
    """Each element size has its own vector width. A sum of random integers shows any element missed or repeated."""
    thin_out(device, dtype == "int16")
    values = sample(dtype, 1 << 21)
    for rows, columns in itertools.product(LENGTHS, repeat=2):
        if rows * columns <= values.size:
            check("sum(a, 0), sum(a, 1)", a=values[: rows * columns].reshape(rows, columns))


def test_sums_along_a_middle_axis(device):
    values = sample("int16", 1 << 21)
    for shape in itertools.product([2, 7, 300, 4001], [2, 33, 100, 1031, 40001], [2, 3, 8, 17, 40, 67, 515, 2051]):
        if np.prod(shape) <= values.size:
            check("sum(a, 1)", a=values[: np.prod(shape)].reshape(shape))


@pytest.mark.parametrize(
    "shape", [(3_000_001, 3), (3, 3_000_001), (2901, 3001), (34001, 1029), (70001, 35, 3)], ids=str
)
@pytest.mark.usefixtures("optimised")
def test_sums_large_enough_to_fill_a_card(device, shape):
    a = sample("int16" if shape != (34001, 1029) else "int32", shape)
    check("sum(a, 0), sum(a, 1), sum(a)", a=a)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("name", REDUCTIONS)
def test_every_reduction_in_every_type(device, name, dtype):
    """The kernels take turns, so that each type and each reduction meets all of them."""
    turn = TYPES.index(dtype) + REDUCTIONS.index(name)
    thin_out(device, turn % 3 == 0)
    shape, axis = ONE_FOR_EACH_KERNEL[turn % 4]
    a = sample(dtype, shape)
    if name in ("min", "max") or (name == "sum" and a.dtype.kind in "biu"):
        check(f"{name}(a, {axis})", a=a)
        return
    a = abs(a // 2) if a.dtype.kind == "i" else a + 10 + 10j if a.dtype.kind == "c" else abs(a)  # no cancellation
    wanted = getattr(a.astype("clongdouble" if a.dtype.kind == "c" else "longdouble"), name)(axis)
    result = getattr(a, name)(axis).dtype
    assert_same(
        evaluate(f"{name}(a, {axis})", a=a), wanted.astype(result), ulps=1 if np.finfo(result).bits == 32 else 64
    )


@pytest.mark.parametrize(("shape", "axis"), ONE_FOR_EACH_KERNEL, ids=str)
def test_nan_and_infinity_reach_the_result(device, shape, axis):
    formula = f"max(a, {axis}), min(a, {axis})" if is_thorough(device) else f"max(a, {axis})"
    for special, position in itertools.product([np.nan, np.inf, -np.inf], [0, 777, -1]):
        a = sample("float32", shape)
        a.flat[position] = special
        check(formula, a=a)
    check(formula, a=np.full(shape, -np.inf, "float32"))


@pytest.mark.parametrize("dtype", ["bool", "int8", "int64", "uint64"])
def test_extremes_at_the_ends_of_a_type(device, dtype):
    thin_out(device, dtype == "int64")
    check("min(a, 1), max(a, 1)", a=np.repeat(edges(dtype)[:, None], 99, axis=1))


def test_complex_extremes_order_by_real_part_then_imaginary(device):
    a = generator().choice(edges("complex64"), (500, 3))
    check("min(a, 1), max(a, 1)", a=a)


def test_every_set_of_axes(device):
    a = sample("int32", (3, 5, 1, 12))
    for count in range(5):
        for axes in itertools.combinations(range(4), count):
            check(f"sum(a, {axes}), a.sum(axis={tuple(axis - 4 for axis in axes)}, keepdims=True)", a=a)


@pytest.mark.parametrize("axes", [(0, 2, 4, 6), (1, 3, 5, 7), (7, 0), (3,), None], ids=str)
def test_rank_8(device, axes):
    check(f"sum(a, {axes})", a=sample("int32", (2, 3, 4, 3, 2, 5, 3, 4)))


def test_rank_0(device):
    check("sum(a), sum(a, keepdims=True), sum(a, ()), sum(3)", a=np.int32(-4))


def test_reductions_of_nothing(device):
    a = np.ones((0, 2))
    total, mean = evaluate("sum(a, 0), mean(a, 0)", a=a)
    assert_same(total, [0.0, 0.0])
    assert_same(mean, [np.nan, np.nan])
    check("sum(a), max(a, 1), sum(a + 1, keepdims=True)", a=a)
    for formula in ["max(a)", "min(a, 0)"]:
        with pytest.raises(ShoalError, match="of no elements has no value"):
            evaluate(formula, a=a)


@pytest.mark.parametrize(
    ("axes", "message"), [("2", "no axis 2"), ("-3", "no axis -3"), ("(0, -2)", "listed twice"), ("0.5", "an integer")]
)
def test_bad_axes(device, axes, message):
    with pytest.raises(ShoalError, match=message):
        evaluate(f"sum(a, {axes})", a=np.ones((2, 3)))


@pytest.mark.parametrize(("shape", "axis"), [*ONE_FOR_EACH_KERNEL[:3], ((1000, 128), 0), ((301, 517), None)], ids=str)
def test_fused_work_with_broadcasts(device, shape, axis):
    a, row, column = sample("int16", shape), sample("int32", shape[1]), sample("uint8", (shape[0], 1))
    check(f"sum((a - row) ** 2 * column + 5, {axis})", a=a, row=row, column=column)


@pytest.mark.parametrize(
    "formula",
    [
        "a - a.mean(axis=1, keepdims=True)",
        "max(sum(a, 0)) - a.min()",
        "m = mean(a); mean((a - m) ** 2)",
        "a = a + 1; t = sum(a, 0); a = t * 2; t, a, t",
    ],
)
def test_nested_reductions_and_statements(device, formula):
    check(formula, ulps=64, a=sample("int16", (41, 67)))


def test_narrow_integers_add_without_overflow(device):
    columns, total = evaluate("sum(a, 0), sum(a)", a=np.full((2048, 2048), 32767, "int16"))
    assert set(columns) == {67106816}
    assert total == 137434759168


def test_a_mean_of_large_integers_does_not_wrap(device):
    assert evaluate("mean(a)", a=np.full(1024, 2**62)) == 2.0**62


def test_float32_columns_do_not_drift(device):
    a = np.tile(np.array([0.1, -100.1], "float32"), (1_000_000, 1))
    assert_same(evaluate("mean(a, 0)", a=a), a[0])


@pytest.mark.usefixtures("optimised")
def test_a_sum_repeats_bit_for_bit(device):
    a = sample("float64", 250_000)
    assert len({evaluate("sum(a)", a=a).tobytes() for _ in range(200)}) == 1


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "float32", "complex128"])
def test_short_runs_across_the_edges_of_tiles(device, dtype):
    thin_out(device, dtype == "int8")
    for rows, length in itertools.product([1, 33, 4099], range(2, 34)):
        check("sum(a, 1), max(a, 1)", a=generator().integers(-99, 99, (rows, length)).astype(dtype))
