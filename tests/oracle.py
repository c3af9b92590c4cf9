"""NumPy as the judge of a formula, and the edge-biased input to try it on."""

import zlib

import numpy as np
from binding import ShoalError, evaluate

NAMES = {name: value for name, value in vars(np).items() if name not in ("abs", "bool") and name[0] != "_"}
NAMES |= {"np": np, "fft": np.fft, "linalg": np.linalg}
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
BINARY = ["+", "-", "*", "/", "//", "%", "**", "&", "|", "^", *COMPARISONS]
UNARY = ["-a", "+a", "~a", "abs(a)"]
EVERY_OPERATION = [*(f"a {operator} b" for operator in BINARY), *UNARY]


def generator(*key):
    """Random numbers that depend only on the key."""
    return np.random.default_rng(zlib.crc32(repr(key).encode()))


def edges(dtype):
    """The values of a type at which operations most often go wrong."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        wanted = [0, 1, 2, 3, 7, -1, -2, -7, low, low + 1, high, high - 1, high // 2, high // 2 + 1]
        return np.array([value for value in wanted if value >= low], dtype)
    limits = np.finfo(dtype)
    if dtype.kind == "f":
        sizes = np.array([0, 0.1, 0.5, 1, 2, 3, 7.5, limits.smallest_subnormal, limits.tiny, limits.max, np.inf], dtype)
        return np.concatenate([sizes, -sizes, np.array([np.nan], dtype)])
    parts = [0.0, -0.0, 1, -2.5, np.inf, -np.inf, np.nan]
    return np.array([complex(real, imaginary) for real in parts for imaginary in parts], dtype)


def sample(dtype, shape, seed=0):
    """Integers over their whole range; finite reals of moderate size."""
    dtype, random = np.dtype(dtype), generator(str(dtype), shape, seed)
    if dtype.kind == "b":
        return np.asarray(random.random(shape) < 0.5)
    if dtype.kind in "iu":
        return np.asarray(random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True))
    values = random.uniform(-9, 9, shape)
    return np.asarray(values + 1j * random.uniform(-9, 9, shape) if dtype.kind == "c" else values, dtype)


def edgy(dtype, shape):
    """The same with edges, of both signs, in place of a third of the values."""
    random, chosen = generator("edgy", str(dtype), shape), edges(dtype)
    if chosen.dtype.kind in "fc":
        chosen = np.concatenate([chosen, -chosen])
    return np.where(random.random(shape) < 1 / 3, random.choice(chosen, shape), sample(dtype, shape))


def pairs(first, second):
    """Every edge of one type against every edge of the other, then random values."""
    a, b = (grid.ravel() for grid in np.meshgrid(edges(first), edges(second)))
    return np.concatenate([a, sample(first, 301, 1)]), np.concatenate([b, sample(second, 301, 2)])


def expect(formula, /, **values):
    """What Python and NumPy make of a formula."""
    *statements, result = formula.split(";")
    names = NAMES | values
    with np.errstate(all="ignore"):
        exec("\n".join(map(str.strip, statements)), names)
        return eval(result, names)


def applies(formula, dtype):
    """Whether NumPy accepts a formula of `a` and `b` in this type."""
    try:
        expect(formula, a=np.ones(1, dtype), b=np.ones(1, dtype))
    except TypeError:
        return False
    return True


def assert_same(seen, wanted, label="", ulps=0):
    """The type, the shape and the values must match. With no `ulps`, so must the sign of a real zero."""
    wanted = np.asarray(wanted)
    assert (seen.dtype, seen.shape) == (wanted.dtype, wanted.shape), label
    same = (seen == wanted) | (np.isnan(seen) & np.isnan(wanted))
    if ulps and seen.dtype.kind in "fc":
        limits = np.finfo(seen.dtype)
        with np.errstate(all="ignore"):
            allowed = ulps * (limits.eps * abs(wanted) + limits.smallest_subnormal)
            same |= np.isfinite(wanted) & (abs(seen - wanted) <= allowed)
    elif seen.dtype.kind == "f":
        same &= (seen != 0) | (np.signbit(seen) == np.signbit(wanted))
    wrong = np.flatnonzero(~same)[:5]
    assert not wrong.size, f"{label}: at {wrong}, got {seen.ravel()[wrong]} for {wanted.ravel()[wrong]}"


def check(formula, /, ulps=0, **values):
    """Evaluates a formula on the current device, and compares each of its results with NumPy's."""
    seen, wanted = evaluate(formula, **values), expect(formula, **values)
    label = f"{formula} with { ({name: getattr(value, 'dtype', value) for name, value in values.items()}) }"
    for one, other in zip(seen, wanted, strict=True) if isinstance(wanted, tuple) else [(seen, wanted)]:
        assert_same(one, other, label, ulps)


def type_or_refusal(function, *arguments, **values):
    try:
        return function(*arguments, **values).dtype.name
    except (ShoalError, TypeError, OverflowError, ValueError):
        return "refused"
