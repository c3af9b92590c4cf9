"""Without a card, NVRTC still compiles every family of CUDA kernel. The mock driver runs none of them."""

import binding
import pytest
from machine import run_python
from oracle import EVERY_OPERATION, applies

KINDS = ["bool", "int8", "int64", "uint16", "uint64", "float32", "float64", "complex64", "complex128"]


@pytest.fixture
def launches(mock_cuda):
    """Runs Python code on the mock, and returns the library's log."""
    if binding.library.shoal_use(b"cuda") == 0:
        pytest.skip("this machine has a card, on which the other tests run these kernels")
    return lambda code: run_python(code, SHOAL_LOG=1, **mock_cuda).stderr


@pytest.mark.parametrize("dtype", KINDS)
def test_every_operation_compiles(launches, dtype):
    formulas = [formula for formula in [*EVERY_OPERATION, "a ** 0.5"] if applies(formula, dtype)]
    formula = " + ".join(f"({formula})" for formula in formulas)
    assert "cuda:0: ran map" in launches(f"evaluate({formula!r}, a=np.ones(99, {dtype!r}), b=np.ones(99, {dtype!r}))")


@pytest.mark.parametrize("dtype", KINDS)
def test_every_reduction_compiles_in_every_kernel(launches, dtype):
    """The reductions take turns among the kernels, starting elsewhere for each type."""
    log = launches(f"""
names = np.roll(['sum', 'mean', 'min', 'max'], {KINDS.index(dtype)})
for name, (shape, axis) in zip(names, [((3, 1024), 0), ((37, 203), 1), ((1003, 131), 0), ((150001,), 0)]):
    evaluate(f'{{name}}(a, {{axis}})', a=np.ones(shape, {dtype!r}))
""")
    for kernel in ["short", "rows", "columns"]:
        assert f"cuda:0: ran a reduction ({kernel})" in log


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((300, 128), (128,)),
        ((300, 131), (300, 1)),
        ((3, 1, 4, 1, 2, 1, 2, 1), (2, 1, 3, 1, 2, 1, 4)),
        ((70000, 1), (70000,)),
    ],
    ids=str,
)
def test_broadcasts_compile(launches, first, second):
    formulas = ["sum(a + b, 0)", "sum(a + b, -1)", *(["a + b"] if first[0] < 70000 else [])]
    log = launches(f"evaluate({', '.join(formulas)!r}, a=np.ones({first}, 'float32'), b=np.ones({second}, 'int16'))")
    assert log.count("cuda:0: ran") == len(formulas)


@pytest.mark.parametrize(
    ("formula", "kernel"),
    [
        ("a[1:, 1:] + roll(a, 1, 1)[:-1, ::-1][:, 1:] + arange(4095)", "map"),
        ("where(a > 0, concatenate([z[:9], z[9:]]), 0)", "map"),
        ("argmax(a, 0), min(z, 0), std(a, 0)", "a reduction (columns)"),
        ("prod(z[:3], 0), argmin(z[:3], 0)", "a reduction (short)"),
        ("(z - mean(z, 1, keepdims=True)) / max(a, 1)[:, None]", "a map with its rows' reductions"),
        ("mean(a.reshape(-1, 3), 1)", "a reduction (runs)"),
        ("sqrt(sum((a[:, None, :8] - a[:, 8:16]) ** 2, -1))", "a reduction (pairs)"),
    ],
)
def test_fused_kernels_compile(launches, formula, kernel):
    log = launches(f"evaluate({formula!r}, a=np.ones((99, 4096), 'float32'), z=np.ones((99, 4096), 'complex64'))")
    assert f"cuda:0: ran {kernel} in" in log
