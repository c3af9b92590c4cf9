"""The element-wise functions: their types, their special values and their accuracy."""

import itertools
import re
from fractions import Fraction

import numpy as np
import pytest
from binding import ROOT, TYPES, evaluate
from functions import (
    ALIASES,
    EXACT,
    NAMES,
    ULPS,
    call,
    error_in_ulps,
    hard_reals,
    operands,
    precise,
    reference,
    takes,
)
from machine import run_python, thin_out
from oracle import assert_same, edges, generator, pairs, sample, type_or_refusal

NUMBERS = [True, 0, 2, -1, 3, 128, -129, 2**31 - 1, 0.5, -1.0, 1e300, 1j]
COMPLEX = [name for name in [*ULPS, "sqrt", "sign", "abs"] if operands(name) == "a" and takes(name, "complex64")]
on_cpu = pytest.mark.parametrize("device", ["cpu"], indirect=True)


def evaluate_together(formulas, **values):
    """Each formula's result, from one kernel for each type of result."""
    empty = {name: value[:0] for name, value in values.items()}
    kinds = {formula: evaluate(formula, **empty).dtype for formula in formulas}
    results = {}
    for kind in set(kinds.values()):
        alike = [formula for formula in formulas if kinds[formula] == kind]
        chain = alike[0]
        for row, formula in enumerate(alike[1:], 1):
            chain = f"where(pick == {row}, {formula}, {chain})"
        rows = evaluate(chain, pick=np.arange(len(alike), dtype="uint8").reshape(-1, 1), **values)
        results |= zip(alike, np.atleast_2d(rows), strict=True)
    return [results[formula] for formula in formulas]


def in_groups(names, size):
    return [names[at : at + size] for at in range(0, len(names), size)]


def test_every_row_of_the_table_is_listed_here():
    rows = re.findall(
        r'X\(\w+, (?:NAMES\()?"(\w+)"(?:, "(\w+)"\))?', (ROOT / "src/algorithm/operation_table.h").read_text()
    )
    assert sorted(name for name, _ in rows) == sorted(NAMES)
    assert {alias: name for name, alias in rows if alias} == ALIASES


@on_cpu
@pytest.mark.filterwarnings("ignore:Casting complex")
def test_result_types_and_refusals(device):
    differences = []
    for spelling, name in ({name: name for name in NAMES} | ALIASES).items():
        for kinds in itertools.product(TYPES + NUMBERS * (spelling == name), repeat=len(operands(name))):
            if not any(isinstance(kind, str) for kind in kinds):
                continue
            empty, single = ([np.ones(n, kind) if isinstance(kind, str) else kind for kind in kinds] for n in (0, 1))
            seen = type_or_refusal(evaluate, call(spelling), **dict(zip("ab", empty, strict=False)))
            if seen != (wanted := type_or_refusal(reference, name, *single)):
                differences.append(f"{spelling}{kinds}: {seen}, not {wanted}")
    assert not differences, "\n".join(differences)


@on_cpu
def test_a_function_of_numbers_is_not_weak_unless_python_has_it(device):
    a = np.ones(0, "float32")
    for term in ["sqrt(2)", "add(1, 2.5)", "maximum(1, 2)", "floor(2.5)", "arctan2(1, 2)", "conjugate(2.0)"]:
        assert evaluate(f"a * {term}", a=a).dtype == np.float64, term
    for term in ["abs(-2.5)", "real(2 + 1j)", "imag(2j)"]:
        assert evaluate(f"a * {term}", a=a).dtype == np.float32, term


@pytest.mark.parametrize("dtype", ["bool", "int8", "int32", "int64", "uint16", "uint64", *TYPES[9:]])
def test_exact_functions(device, dtype):
    thin_out(device, dtype == "float32")
    a, b = pairs(dtype, dtype)
    names = [name for name in EXACT if takes(name, dtype) and name != "ldexp"]
    if a.dtype.kind == "c":  # NumPy's products may be fused
        names = [name for name in names if name not in [*COMPLEX, "multiply", "divide", "square", "reciprocal"]]
    if a.dtype.kind == "f":
        random = generator(dtype)
        a, b = (np.concatenate([values, hard_reals(dtype, 300, random)]) for values in (a, b))
    for name, seen in zip(names, evaluate_together(list(map(call, names)), a=a, b=b), strict=True):
        wanted = reference(name, *(a, b)[: len(operands(name))])
        is_defined = np.ones(a.shape, bool)
        if name == "reciprocal" and a.dtype.kind in "biu":
            is_defined = a != 0
        elif name in ("minimum", "maximum", "fmin", "fmax"):  # between two zeros, NumPy's choice follows the processor
            is_defined = (a != 0) | (b != 0)
        assert_same(seen[is_defined], wanted[is_defined], f"{name} of {dtype}")


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_ldexp(device, dtype):
    thin_out(device)
    a, b = edges(dtype).reshape(-1, 1), np.array([0, 1, -1, 100, -149, 300, -1074, 2098, 2**40, -(2**63)])
    assert_same(evaluate("ldexp(a, b)", a=a, b=b), reference("ldexp", a, b))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("names", in_groups([name for name in ULPS if name != "float_power"], 10), ids="-".join)
def test_real_functions_are_within_opencl_bounds(device, dtype, names):
    thin_out(device, dtype == "float32")
    random = generator(dtype, names)
    a, b = (np.concatenate([values, hard_reals(dtype, 2000, random)]) for values in pairs(dtype, dtype))
    with np.errstate(all="ignore"):  # exponents that take the powers over their whole range
        b[-4000:] = random.uniform(-1, 1, 4000) * np.log(np.finfo(dtype).max) / np.log(abs(a[-4000:]))
    for name, seen in zip(names, evaluate_together(list(map(call, names)), a=a, b=b), strict=True):
        wanted = precise(name, *(a, b)[: len(operands(name))])
        error = error_in_ulps(seen, wanted)
        if name.startswith("logaddexp"):  # its last sum may cancel, as NumPy's does
            error[(np.maximum(a, b) < 0) & np.isclose(seen, wanted, rtol=0, atol=4 * np.finfo(dtype).eps)] = 0
        at = error.argmax()
        assert error[at] <= ULPS[name], f"{name} of {a[at]!r}, {b[at]!r}: {seen[at]!r} for {wanted[at]!r}"


@on_cpu
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_round_answers_are_exact_on_the_cpu(device, dtype):
    n = np.arange(11, dtype=dtype)
    tens, twos = np.array([10**k for k in range(11)], dtype), np.array([2**k for k in range(11)], dtype)
    exact = {"10 ** n": tens, "log10(tens)": n, "exp2(n)": twos, "log2(twos)": n, "cbrt(n * n * n)": n}
    exact |= {"hypot(3 * n, 4 * n)": 5 * n, "cos(0 * n)": n**0, "degrees(arctan2(tens, tens))": 45 * n**0}
    for formula, seen in zip(exact, evaluate_together(list(exact), n=n, tens=tens, twos=twos), strict=True):
        assert_same(seen, exact[formula], formula)


@on_cpu
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_value_does_not_depend_on_its_place_or_its_neighbours(device, dtype):
    """A huge element sends its whole run through the scalar loop, and a short array is all remainder."""
    formula = "sin(a) * cos(a) + tan(a) + a % 0.7 + exp(a) - log(abs(a)) * tanh(a) + abs(a) ** a"
    a = sample(dtype, 1000)
    wanted = evaluate(formula, a=a)
    assert_same(evaluate(formula, a=np.append(a, np.array(1e30, dtype)))[:-1], wanted)
    assert_same(np.concatenate([evaluate(formula, a=piece) for piece in np.array_split(a, 400)]), wanted)


def hard_complex(dtype):
    """Every pair of edges, every magnitude, and points on the unit circle."""
    part, random = np.finfo(dtype).dtype, generator(dtype)
    re, im = (np.concatenate([values, hard_reals(part, 400, random)]) for values in pairs(part, part))
    values = np.empty(re.size, dtype)
    values.real, values.imag = re, im
    return np.concatenate([values, np.exp(1j * random.uniform(-4, 4, 400)).astype(dtype)])


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize(
    "names", in_groups([name for name in COMPLEX if name not in ("exp2", "expm1", "log1p")], 10), ids="-".join
)
def test_each_part_of_a_complex_function_is_accurate(device, dtype, names):
    thin_out(device, dtype == "complex64")
    a = hard_complex(dtype)
    for name, seen in zip(names, evaluate_together(list(map(call, names)), a=a), strict=True):
        wanted = precise(name, a)
        is_aimless = ~np.isfinite(a.real) & ~np.isfinite(a.imag) & (name in ("exp", "sin", "sinh", "arctan"))
        is_aimless |= np.isnan(a) & ~np.isfinite(a.real) & ~np.isfinite(a.imag)
        for part in (np.real, np.imag):  # C leaves a sign open where the angle is not finite, or a NaN would give it
            error = np.where(
                is_aimless, error_in_ulps(abs(part(seen)), abs(part(wanted))), error_in_ulps(part(seen), part(wanted))
            )
            at = error.argmax()
            assert error[at] <= 20, f"{name} of {a[at]!r}: {seen[at]!r} for {wanted[at]!r}"


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_complex_exp2_expm1_and_log1p(device, dtype):
    """NumPy's own log1p loses a small argument's digits, so there the judge is the series."""
    thin_out(device)
    a = np.concatenate([sample(dtype, 300), sample(dtype, 300) / 9, sample(dtype, 300) * 1e-20])
    exp2, expm1, log1p = evaluate_together(["exp2(a)", "expm1(a)", "log1p(a)"], a=a)
    assert_same(exp2, precise("exp2", a).astype(dtype), ulps=10)
    assert_same(expm1, precise("expm1", a).astype(dtype), ulps=10)
    assert_same(log1p, np.where(abs(a) < 1e-18, a, precise("log1p", a)).astype(dtype), ulps=10)


@pytest.mark.parametrize("dtype", ["int64", "float32", "complex128"])
def test_every_function_compiles_for_cuda(mock_cuda, dtype):
    """The widest type among the terms leaves a thread one element, which keeps the kernel short."""
    names = [name for name in (EXACT if dtype == "int64" else NAMES) if takes(name, dtype)]
    formula = " + ".join(["z", *map(call, names), "random.rand(9)"])
    code = f"evaluate({formula!r}, z=np.ones(9, complex), a=np.ones(9, {dtype!r}), b=np.ones(9, {dtype!r}))"
    assert "cuda:0: ran map" in run_python(code, SHOAL_LOG=1, **mock_cuda).stderr


def saturated(value, limits):
    if np.isnan(value):
        return 0
    return max(limits.min, min(limits.max, int(Fraction(max(-1e30, min(1e30, float(value)))))))


@pytest.mark.parametrize("source", TYPES)
def test_astype_between_all_types(device, source):
    """Each result comes back in the widest type of its kind, so that few kernels show them all."""
    thin_out(device, source == "float32")
    a = np.concatenate([edges(source), sample(source, 100)])
    if a.dtype.kind in "fc":
        bounds = np.array(
            [sign * 2.0**bits for sign in (1, -1) for bits in (7, 8, 15, 16, 31, 32, 63, 64)], a.real.dtype
        )
        a = np.concatenate([a, bounds, bounds - 1, bounds + 1, np.nextafter(bounds, 0)])
    elif a.dtype.itemsize == 8:  # just past a tie of float32, which a double would round to the tie
        a = np.concatenate([a, np.array([2**60 + 2**36 + 1, -(2**60) - 2**36 - 1, 2**53 + 2**29 + 1]).astype(source)])
    wide = {target: "complex128" if np.dtype(target).kind in "fc" else "int64" for target in TYPES}
    formulas = [f"a.astype({target}).astype({wide[target]})" for target in TYPES]
    for target, seen in zip(TYPES, evaluate_together(formulas, a=a), strict=True):
        kind = np.dtype(target).kind
        with np.errstate(all="ignore"):
            if kind in "iu" and a.dtype.kind in "fc":
                wanted = np.array([saturated(value, np.iinfo(target)) for value in a.real], target)
            else:
                wanted = (a.real if kind == "f" else a).astype(target)
        assert_same(seen, wanted.astype(wide[target]), f"{source} to {target}")


def test_a_zero_that_was_an_integer_has_no_sign(device):
    assert not np.signbit(evaluate("a.astype(int32).astype(float32)", a=np.full(40, -0.5, "float32"))).any()


@pytest.mark.parametrize(("wide", "narrow"), [("float64", "float32"), ("complex128", "complex64")])
def test_narrowing_rounds_though_it_is_widened_again(device, wide, narrow):
    thin_out(device)
    for length in range(1, 20):
        a = sample(wide, length)
        assert_same(evaluate(f"a.astype({narrow}).astype({wide})", a=a), a.astype(narrow).astype(wide))
