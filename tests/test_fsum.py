"""fsum against exact integer arithmetic, bit for bit. Every device must therefore agree with every other."""

import math

import numpy as np
import pytest
from binding import ShoalError, evaluate
from exact import assert_bits, awkward, exact_sum, exact_sums
from machine import is_gpu, run_python, thin_out
from oracle import edges, sample

REALS = ["float32", "float64"]

# One thread for a result, and teams; along rows and down columns; whole, and shared among groups.
LAYOUTS = [
    ((300, 3), 1),
    ((3, 300), 0),
    ((9, 1001), 1),
    ((5, 50, 7), 1),
    ((4, 1100), 0),
    ((2100, 5), 0),
    ((140000,), 0),
]


def check(a, axis=None, label=""):
    assert_bits(evaluate(f"fsum(a, {axis})", a=a), exact_sums(a, axis), f"{a.shape}, axis {axis}, {label}")


def test_the_oracle_agrees_with_pythons_own():
    for row in [*awkward("float64", (99, 9), 1, "any", True).tolist(), *sample("float64", (99, 3)).tolist()]:
        assert exact_sum(row, "float64") == math.fsum(row)


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize(("shape", "axis"), LAYOUTS, ids=str)
def test_awkward_terms(device, dtype, shape, axis):
    thin_out(device, device != "serial")
    kinds = [("moderate", False), ("any", True), ("huge", True)]
    if math.prod(shape) < 10**5:
        kinds += [("moderate", True), ("any", False), ("huge", False), ("subnormal", False)]
    for kind in kinds:
        check(awkward(dtype, shape, axis, *kind), axis, kind)


@pytest.mark.parametrize("dtype", REALS)
def test_every_three_edges(device, dtype):
    """With infinities, NaN of either sign, zeros of either sign, and sums on both sides of overflow."""
    limits = np.finfo(dtype)
    last_step = limits.max - np.nextafter(limits.max, 0, dtype=dtype)
    values = np.append(edges(dtype), np.array([-np.nan, last_step / 2, -last_step / 2, limits.eps / 2], dtype))
    check(np.stack(np.meshgrid(values, values, values), -1), -1)


def test_float32_rounds_once(device):
    """Rounding to double first would leave a tie, which goes down."""
    assert evaluate("fsum(a)", a=np.array([1, 2**-24, 2**-100], "float32")) == 1 + 2**-23


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_complex_parts_are_summed_apart(device, dtype):
    thin_out(device, dtype == "complex64")
    real = np.finfo(dtype).dtype.name
    for shape, axis in ((40, 21), 0), ((40, 21), 1), ((40001,), 0):
        parts = awkward(real, shape, axis, "moderate", False), awkward(real, shape, axis, "any", True)
        check(np.stack(parts, -1).copy().view(dtype)[..., 0], axis)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint32", "int64", "uint64"])
def test_integers_give_float64_and_never_wrap(device, dtype):
    thin_out(device, dtype == "int64")
    check(sample(dtype, (50, 301)), 1)
    values = edges(dtype)
    check(np.stack(np.meshgrid(values, values, values), -1), -1)


def test_axes_in_any_order(device):
    thin_out(device)
    a = awkward("float32", (3, 4, 2, 5, 1, 2, 3, 7), 7, "any", False)
    for axis in None, (0, 7), (1, 3, 5), -2, ():
        check(a, axis)
    assert_bits(evaluate("fsum(a, axis=(0, 3), keepdims=True)", a=a), exact_sums(a, (0, 3))[None, :, :, None])
    for axis in None, 0, 7, (2, 6):
        assert_bits(evaluate(f"fsum(a.T, {axis})", a=a), exact_sums(a.T, axis))


def test_fused_work_is_rounded_as_if_stored(device):
    a, b = sample("float32", (301, 40)), sample("float32", 40)
    assert_bits(evaluate("2 * fsum(a[::-2] * b, 0)", a=a, b=b), 2 * exact_sums(a[::-2] * b, 0))


def test_empty_and_single(device):
    thin_out(device)
    for shape, axis in ((0,), None), ((0, 2), 0), ((0, 2), 1), ((), None), ((1, 1), 0):
        check(np.full(shape, -0.0), axis)


def test_a_bad_axis_is_an_error(device):
    with pytest.raises(ShoalError, match="axis"):
        evaluate("fsum(a, 1)", a=np.ones(3))


def test_every_kind_of_cuda_kernel_compiles(mock_cuda):
    types = ["float32", "float64", "complex64", "uint64"]
    log = run_python(
        f"for dtype in {types}: evaluate('fsum(a)', a=np.ones(100, dtype))", SHOAL_LOG=1, **mock_cuda
    ).stderr
    assert log.count("cuda:0: ran an exact sum") == len(types)


def test_more_than_2_to_the_32_terms(device):
    if not is_gpu(device):
        pytest.skip("takes a CPU too long, so it runs on real cards only")
    rows, a = 2**22 + 1, awkward("float64", (1100,), 0, "any", True)
    assert evaluate(f"fsum(a * ones(({2**22}, 1)))", a=a) == exact_sums(a, 0) * 2**22
    assert evaluate(f"fsum(full(({rows}, 1101), 2**32 - 1, 'uint32'))") == float(rows * 1101 * (2**32 - 1))
