"""Correctly rounded sums by integer arithmetic, and terms that make them hard."""

import math

import numpy as np
from oracle import generator


def exact_sum(terms, dtype):
    """The sum of Python numbers, rounded once."""
    if special := [term for term in terms if not math.isfinite(term)]:
        return math.nan if math.isnan(sum(special)) else sum(special)
    limits, scale = np.finfo(dtype), 1074
    total = sum((top << scale) // bottom for top, bottom in (term.as_integer_ratio() for term in terms))
    dropped = max(abs(total).bit_length() - limits.nmant - 1, 0)
    kept, rest = divmod(abs(total), 1 << dropped)
    kept += 2 * rest + (kept & 1) > 1 << dropped
    size = math.inf if kept.bit_length() + dropped - scale > limits.maxexp else math.ldexp(kept, dropped - scale)
    return -size if total < 0 else size


def exact_sums(a, axis):
    if a.dtype.kind == "c":
        return np.stack([exact_sums(a.real, axis), exact_sums(a.imag, axis)], -1).view(a.dtype)[..., 0]
    axes = range(a.ndim) if axis is None else np.atleast_1d(axis).tolist()
    moved, dtype = np.moveaxis(a, axes, range(-len(axes), 0)), a.dtype if a.dtype.kind == "f" else np.float64
    kept = moved.shape[: a.ndim - len(axes)]
    rows = moved.reshape(math.prod(kept), math.prod(moved.shape[len(kept) :])).tolist()
    return np.array([exact_sum(row, dtype) for row in rows], dtype).reshape(kept)


def assert_bits(seen, wanted, label=""):
    assert (seen.dtype, seen.shape) == (wanted.dtype, wanted.shape), label
    wrong = [(x, y) for x, y in zip(seen.ravel(), wanted.ravel(), strict=True) if x.tobytes() != y.tobytes()]
    assert not wrong, f"{label}: (seen, wanted) are {wrong[:5]}"


def awkward(dtype, shape, axis, sizes, cancels):
    """Terms of some range of sizes. If they cancel, what remains is a tie, or a smallest subnormal away from one."""
    limits, random = np.finfo(dtype), generator(dtype, shape, sizes, cancels)
    lowest, length = limits.minexp - limits.nmant, shape[axis]
    exponents = {
        "moderate": (0, 2),
        "any": (lowest, limits.maxexp),
        "huge": (limits.maxexp - 2, limits.maxexp),
        "subnormal": (lowest, limits.minexp + 2),
    }[sizes]
    flat = math.prod(shape) // length, length
    a = np.ldexp(random.uniform(-1, 1, flat), random.integers(*exponents, flat)).astype(dtype)
    if cancels:
        half = (length - 3) // 2
        a[:, 1] = np.spacing(a[:, 0]) * random.choice([0.5, -0.5, 0.25, -0.25, 0], len(a))
        a[:, 2] = limits.smallest_subnormal * random.choice([0, 1, -1], len(a))
        a[:, 3 : 3 + half] = -a[:, 3 + half : 3 + 2 * half]
        a[:, 3 + 2 * half :] = 0
    a = random.permuted(a, axis=1).reshape(*np.delete(shape, axis), length)
    return np.moveaxis(a, -1, axis)
