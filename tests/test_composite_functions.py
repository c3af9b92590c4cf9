"""clip, round, isclose and the other element-wise functions that are made of several operations."""

import itertools

import numpy as np
import pytest
from binding import TYPES, ShoalError, evaluate
from machine import thin_out
from oracle import assert_same, check, edges, expect, pairs, sample, type_or_refusal

OF_ONE = ["np.round(a)", "np.round(a, 2)", "np.round(a, -1)", "np.nan_to_num(a)", "np.modf(a)[0]", "np.angle(a)"]
OF_ONE += ["np.sinc(a)", "np.isreal(a)", "np.clip(+a, None, None)", "np.clip(a, -999, 999)", "np.clip(a, 999, None)"]
OF_TWO = ["np.isclose(a, b)", "np.divmod(a, b)[1]", "np.clip(a, 0.5, b)", "np.clip(a, b, a.astype(np.float32))"]


def type_of_formula(function, formula, count, kinds):
    found = type_or_refusal(function, formula, a=np.ones(count, kinds[0]), b=np.ones(count, kinds[-1]))
    return found.replace("float16", "float32")


@pytest.mark.parametrize("device", ["cpu"], indirect=True)
@pytest.mark.filterwarnings("ignore:Casting complex")
def test_result_types_and_refusals(device):
    cases = [(formula, (a,)) for formula in OF_ONE for a in TYPES]
    cases += itertools.product(OF_TWO, itertools.product(TYPES, TYPES))
    for formula, kinds in cases:
        seen, wanted = type_of_formula(evaluate, formula, 0, kinds), type_of_formula(expect, formula, 1, kinds)
        assert seen == wanted, f"{formula} with {kinds}"


@pytest.mark.parametrize("dtype", ["int8", "float32"])
def test_clip(device, dtype):
    thin_out(device)
    a, b = pairs(dtype, dtype)
    formula = "np.clip(a, b, 3), a.clip(max=b), np.clip(a, 5, -5), a.clip(-1000, 1.5)"
    for seen, wanted in zip(evaluate(formula, a=a, b=b), expect(formula, a=a, b=b), strict=True):
        assert_same(seen + 0, wanted + 0)  # between two zeros, NumPy's choice follows the processor


@pytest.mark.parametrize("dtype", ["int8", "int64", "float32", "float64", "complex64"])
def test_round(device, dtype):
    thin_out(device)
    a = np.concatenate([edges(dtype), sample(dtype, 300), (np.arange(-40, 40) * 2.5).astype(dtype)])
    for decimals in [0, 1, 3, -1, -2]:
        check("a.round(n)", a=a // 2 if dtype == "int64" else a, n=decimals)


@pytest.mark.parametrize("dtype", ["uint8", "float32", "complex128"])
def test_closeness(device, dtype):
    thin_out(device)
    a, b = pairs(dtype, dtype)
    check("np.isclose(a, b), np.isclose(a, b, rtol=0.3, atol=1, equal_nan=True), np.isclose(a, 1)", a=a, b=b)
    for near in [a[:0], a[-100:], a]:
        check("np.allclose(a, a * (1 + 1e-6)), np.allclose(a, a * 1.1)", a=near)


@pytest.mark.parametrize("dtype", ["int16", "float32", "complex128"])
def test_nan_to_num(device, dtype):
    thin_out(device)
    check("np.nan_to_num(a), np.nan_to_num(a, nan=-1, posinf=9, neginf=-0.5)", a=edges(dtype))


def test_functions_of_two_results(device):
    thin_out(device)
    a, b = pairs("float64", "int16")
    check("np.divmod(a, b)", a=a, b=b)
    check("np.modf(a)", a=a)


def test_angle_and_sinc(device):
    thin_out(device)
    z, x = np.concatenate([edges("complex64"), sample("complex64", 100)]), np.linspace(-0.9, 0.9, 19)
    check("np.angle(z), np.angle(z, deg=True), np.angle(x), np.iscomplex(z), np.sinc(x * (x > -0.5))", 8, z=z, x=x)


@pytest.mark.parametrize(
    ("formula", "message"), [("clip(a, 1, min=2)", "twice"), ("nan_to_num(a, copy=False)", "never changes")]
)
def test_refusals(device, formula, message):
    with pytest.raises(ShoalError, match=message):
        evaluate(formula, a=np.ones(3))
