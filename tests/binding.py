"""Just enough of shoal's C interface, through ctypes, to compare it with NumPy."""

import contextlib
import ctypes as c
import os
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("SHOAL_BUILD", ROOT / "build")).resolve()
TYPES = [
    *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("float32", "float64", "complex64", "complex128"),
]
WHOLE = -(2**63)


class Payload(c.Union):
    _fields_ = (("integer", c.c_int64), ("parts", c.c_double * 2), ("array", c.c_void_p))


class Binding(c.Structure):
    _fields_ = (("name", c.c_char_p), ("kind", c.c_int), ("payload", Payload))


class ShoalError(Exception):
    pass


library = c.CDLL(str(BUILD / "lib" / "libshoal.so"))
library.shoal_error.restype = c.c_char_p
library.shoal_create.restype = c.c_void_p
library.shoal_shape.restype = c.POINTER(c.c_int64)


def check(failed):
    if failed:
        raise ShoalError(library.shoal_error().decode())


def use(device):
    check(library.shoal_use(device.encode()))


def upload(values):
    values = np.asarray(values, order="C")
    shape = (c.c_int64 * values.ndim)(*values.shape)
    array = library.shoal_create(TYPES.index(values.dtype.name) + 1, values.ndim, shape, c.c_void_p(values.ctypes.data))
    check(not array)
    return c.c_void_p(array)


def read_part(array, start, shape):
    code = library.shoal_type_of(array)
    values = np.empty(shape, TYPES[code - 1])
    check(library.shoal_read_as(array, c.c_int64(start), code, c.c_void_p(values.ctypes.data), c.c_int64(values.size)))
    return values


def download(array):
    return read_part(array, WHOLE, library.shoal_shape(array)[: library.shoal_rank(array)])


def bind(name, value, arrays):
    if isinstance(value, (np.ndarray, np.generic)):
        arrays.append(upload(value))
        kind, payload = 0, Payload(array=arrays[-1])
    elif isinstance(value, c.c_void_p):
        kind, payload = 0, Payload(array=value)
    elif isinstance(value, int):
        kind, payload = 1 if isinstance(value, bool) else 2 if value < 2**63 else 3, Payload(integer=value)
    else:
        kind, payload = 4 if isinstance(value, float) else 5, Payload(parts=(value.real, value.imag))
    return Binding(name.encode(), kind, payload)


@contextlib.contextmanager
def evaluated(formula, /, **values):
    """The formula's result, or a tuple if it has several, left on the current device until the block ends."""
    arrays = []
    try:
        bindings = (Binding * len(values))(*(bind(name, value, arrays) for name, value in values.items()))
        results, count = (c.c_void_p * 32)(), c.c_int()
        check(library.shoal_eval_many(results, len(results), c.byref(count), formula.encode(), len(values), bindings))
        made = tuple(c.c_void_p(result) for result in results[: count.value])
        arrays += made
        yield made[0] if len(made) == 1 else made
    finally:
        for array in arrays:
            library.shoal_free(array)


def evaluate(formula, /, **values):
    """The same, as NumPy's arrays."""
    with evaluated(formula, **values) as made:
        return tuple(map(download, made)) if isinstance(made, tuple) else download(made)
