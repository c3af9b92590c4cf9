"""Making arrays, and rearranging them."""

import numpy as np
import pytest
from binding import ShoalError, evaluate
from machine import thin_out
from oracle import assert_same, check, sample

ARRAYS = {"a": sample("float32", (4, 6, 8)), "b": sample("int16", (4, 6, 8)), "v": sample("uint8", 5)}


@pytest.mark.parametrize(
    "formula",
    [
        "arange(5), arange(2, 9, 3), arange(9, 2, -2), arange(3, 3), arange(-2), arange(stop=3), arange(len(v))",
        "arange(0, 1, 0.1), arange(0.3, 99, 1.7, float32), arange(2.5)",
        "arange(0.5, 5, 1.5, dtype=int), arange(0, 1, inf)",
        "arange(300, dtype=uint8), arange(5, 0, -1, 'u1'), arange(2**62, 2**62 + 9, 4), arange(max(v))",
        "linspace(0, 1), linspace(-1, 2.5, 7, False), linspace(3, 9, 1), linspace(0, 1, 0), linspace(0, 1j, 3)",
        "linspace(min(a), max(a), 9), linspace(-5, 5, 8, dtype=int16), linspace([0, 1], 10, 4)",
        "zeros(3), ones((2, 0)), zeros(()), ones([2, 3], bool), full(2, 7), full((2, 5), v), full(2, 2.7, 'int8')",
        "zeros_like(b), ones_like(a, complex64), full_like(v, 3.9), eye(3), eye(2, 4, 1, int)",
        "zeros(a.shape[1:], v.dtype)",
        "array([1, 2, -3]), array([[1, 2.5], [True, 2 * 2]]), array([]), array([[], []]), array([1j, 2]), array(3)",
        "array([2**63]), array([1, 2**63], uint64), array([1.9, -1.9], int8), float32([1, 2]), array([0, 2], bool)",
        "array([min(a), max(b), 1]), array([v, v + 1]), array([[v[0], 1], [2, 3]]), v + [1, 2, 3, 4, 5]",
        "a.astype(int32), b.astype('float64'), int8(3), a * int(2.7), a * float(b[0, 0, 0]), a * float64(2)",
        "a.reshape(6, -1), a.reshape((2, 2, 48)), reshape(b, -1), a[:0].reshape(0, 5), v[:1].reshape(())",
        "(a + b).reshape(3, 64)[1:, ::5], (a + b[0]).reshape(3, 64), a[:, 1:].reshape(2, 2, 5, 8), a.T.ravel() + 1",
        "arange(24).reshape(2, 3, 4).reshape(4, 6).T, a.reshape(8, 24).reshape(12, 16)[3], ones((3, 4)).flatten()",
        "a.T, a.transpose(1, 0, 2), transpose(b, (0, -1, 1)), a.transpose(), a.mT, v.T, v[None].T",
        "a[0, :, :6] + a[1, :, :6].T",
        "swapaxes(a, 0, 2), moveaxis(a, 0, -1), moveaxis(a, 2, 1), squeeze(a[:1, :, :1])",
        "expand_dims(v, -1), broadcast_to(v, (2, 5))",
        "flip(a), flip(b, 1), flip(a, (0, 2)), flipud(v), fliplr(b), flip(a[:0])",
        "roll(a, 1, 0), roll(b, -19, -1), roll(a, 7), roll(a, (1, 2), (1, 2)), roll(a, 1, (0, 0))",
        "roll(a.T, 3), roll(v[:0], 1)",
        "roll(a, 1, 1) + roll(a, -1, 1) - 2 * a, roll(roll(a + b, 2, 2)[:, ::-1], 1, 2)[1:]",
        "concatenate([a, b]), concatenate((a, a[:, :1], b[:, 2:]), axis=1), concatenate([a[..., -1:], a], -1)",
        "concatenate([a, v], axis=None), concatenate([v[:0], v, [300]])",
        "concatenate([v[:0], v[:0]]), concatenate([v, v], dtype=float32)",
        "sum(concatenate([b, b[::-1] // 3], 2), 1), concatenate([roll(v, 1), arange(3), v[[1, 2]]])[::-2]",
        "stack([a, b]), stack([v, v * 2, v * 3], axis=-1), stack([1, 2.5]), hstack([v, 1])",
        "hstack([a, b]), vstack([v, v])",
        "stack([" + ", ".join(f"v + {k}" for k in range(70)) + "], 1)",
        "tile(v, 3), tile(v, (2, 1, 2)), tile(a, (2, 0)), tile(7, 2), repeat(b, 2), a.repeat(3, -2), repeat(v[:0], 2)",
        "diff(a), diff(b, 2, 0), diff(v > 99), diff(v, 9), outer(v, a[0])",
        "a.size, a.ndim, a.shape[-1], size(a, 1), len([1, 2]), a.real, b.imag, a.copy(), a, a.reshape(-1)",
        "m = max(a, 0); m, m.ravel(), m[None], m.T",
    ],
    ids=lambda formula: formula[:40],
)
def test_arrays_are_numpys(device, formula):
    thin_out(device, formula.startswith(("concatenate([a, b])", "roll(a, 1, 1)")))
    check(formula, **ARRAYS)


def test_lists_are_arrays(device):
    assert_same(evaluate("[1, 2, 3] + [10, 20, 30] * 2"), np.array([21, 42, 63]))
    values = list(range(-5000, 5000))
    assert_same(evaluate(str(values).replace(" ", "")), np.array(values))


def test_work_before_the_first_array_runs_on_its_device(device):
    thin_out(device)
    check("arange(9)[[3, 4]] + v[:2]", v=ARRAYS["v"])


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("a.reshape(5, -1)", "cannot become (5, -1)"),
        ("a.reshape(-1, -1)", "one extent at most"),
        ("a.transpose(0, 1)", "list every axis"),
        ("a.transpose(0, 1, 1)", "listed twice"),
        ("concatenate([a, a.T])", "cannot be joined along axis 0"),
        ("stack([a, v])", "cannot be joined"),
        ("concatenate(a, b)", "takes a list of arrays"),
        ("squeeze(a, 0)", "cannot be dropped"),
        ("[[1, 2], [3]]", "must have one shape"),
        ("array([300], int8)", "300 is out of range for int8"),
        ("zeros(-1)", "negative extent"),
        ("zeros(2.0)", "`shape` of zeros must be an integer"),
        ("zeros((2**40, 2**40))", "too large"),
        ("zeros(2, 3)", "`dtype` of zeros must be one of the types"),
        ("a.astype('float16')", "must be one of the types"),
        ("arange(0, 1, 0)", "cannot be 0"),
        ("arange(nan)", "the limit is"),
        ("full(3, v)", "does not broadcast to (3,)"),
        ("a.shape + (1,)", "does not apply to a tuple"),
        ("x, y = a.shape; x", "2 names for 3 values"),
        ("x, y = ravel(a).shape; x", "2 names for 1 value\n"),
        ("int(nan)", "cannot be converted"),
    ],
)
def test_a_wrong_shape_is_an_error(device, formula, message):
    thin_out(device)
    with pytest.raises(ShoalError) as caught:
        evaluate(formula, **ARRAYS)
    assert message in str(caught.value)
