"""The C library, through ctypes, which releases the GIL for each call. A call that fails raises its error."""

import ctypes
import os
import sys
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from . import _toolkit
from ._errors import BY_STATUS, ArgumentError, DTypeError, Error

MAX_RESULTS = 32
WHOLE = -(2**63)
CHECK_SUBSCRIPTS = 1
VALUE_ARRAY, VALUE_BOOL, VALUE_SIGNED, VALUE_UNSIGNED, VALUE_REAL, VALUE_COMPLEX = range(6)


class Payload(ctypes.Union):
    _fields_ = (("integer", c_int64), ("parts", c_double * 2), ("array", c_void_p))


class Binding(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("kind", c_int), ("payload", Payload))


class Argument(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("type", c_int), ("data", c_void_p), ("count", c_int64), ("array", c_void_p))


def _load() -> ctypes.CDLL:
    name = "shoal.dll" if sys.platform == "win32" else "libshoal.so"
    # An editable install keeps the built files in a second folder of the package.
    places = [Path(folder, name) for folder in sys.modules[__name__.rpartition(".")[0]].__path__]
    path = os.environ.get("SHOAL_LIBRARY") or next(filter(Path.exists, places), places[0])
    try:
        return ctypes.CDLL(str(path))
    except OSError as error:
        raise ImportError(
            f"shoal cannot load its C library ({error}): install the package with pip, or set SHOAL_LIBRARY to the "
            f"path of {name}"
        ) from None


library = _load()


def _latest_error() -> Error:
    return BY_STATUS.get(library.shoal_error_code(), Error)(library.shoal_error().decode(errors="replace"))


def _check_status(status: Any, *_: object) -> Any:
    if status:
        raise _latest_error()


def _check_array(array: Any, *_: object) -> Any:
    if not array:
        raise _latest_error()
    return array


_STATUS, _ARRAY = (c_int, _check_status), (c_void_p, _check_array)
_FORMULA = (c_char_p, c_int, POINTER(Binding))
_FUNCTIONS: dict[str, tuple[Any, tuple[Any, ...]]] = {
    "version": (c_char_p, ()),
    "error": (c_char_p, ()),
    "error_code": (c_int, ()),
    "type_name": (c_char_p, (c_int,)),
    "add_cuda_folder": (_STATUS, (c_char_p,)),
    "use": (_STATUS, (c_char_p,)),
    "sync": (_STATUS, ()),
    "trim": (None, ()),
    "log": (None, (c_int,)),
    "last_device": (c_char_p, ()),
    "list_device": (c_char_p, (c_int, POINTER(c_int), POINTER(c_char_p))),
    "queue_of": (_STATUS, (c_char_p, POINTER(c_void_p), POINTER(c_void_p))),
    "queue_after": (_STATUS, (c_char_p, c_void_p)),
    "queue_before": (_STATUS, (c_char_p, c_void_p)),
    "create": (_ARRAY, (c_int, c_int, POINTER(c_int64), c_void_p)),
    "copy": (_ARRAY, (c_void_p, c_char_p)),
    "wrap": (_ARRAY, (c_char_p, c_int, c_int, POINTER(c_int64), c_void_p, c_void_p, c_void_p)),
    "export": (_STATUS, (c_void_p, POINTER(c_void_p))),
    "free": (None, (c_void_p,)),
    "type_of": (c_int, (c_void_p,)),
    "rank": (c_int, (c_void_p,)),
    "shape": (POINTER(c_int64), (c_void_p,)),
    "device_of": (c_char_p, (c_void_p,)),
    "read_as": (_STATUS, (c_void_p, c_int64, c_int, c_void_p, c_int64)),
    "eval_on": (_STATUS, (c_char_p, POINTER(c_void_p), c_int, POINTER(c_int), *_FORMULA)),
    "eval_into_bound": (_STATUS, (c_void_p, *_FORMULA)),
    "run_loop": (_STATUS, (c_char_p, c_char_p, c_char_p, c_int, POINTER(Argument), c_int)),
}


def _prepare() -> None:
    for name, (result, parameters) in _FUNCTIONS.items():
        function = getattr(library, f"shoal_{name}")
        function.argtypes = parameters
        if isinstance(result, tuple):
            function.restype, function.errcheck = result
        else:
            function.restype = result
    for folder in _toolkit.folders():
        library.shoal_add_cuda_folder(os.fsencode(folder))


_prepare()

DTYPES = {code: np.dtype(library.shoal_type_name(code).decode()) for code in range(1, 14)}
_CODES = {dtype: code for code, dtype in DTYPES.items()}


def type_code(dtype: np.dtype[Any], name: str = "the array") -> int:
    if dtype not in _CODES:
        raise DTypeError(
            f"{name} has the type {dtype}, which shoal lacks: convert it to bool, an integer, float32, float64, "
            "complex64 or complex128"
        )
    return _CODES[dtype]


def encode(text: str, role: str) -> bytes:
    """C would take a NUL for the end, and ignore the rest."""
    if not isinstance(text, str):
        raise TypeError(f"{role} must be a str, not {type(text).__name__}")
    if "\0" in text:
        raise ArgumentError(f"{role} has a NUL character: remove it")
    return text.encode()


def encode_device(device: str | None) -> bytes | None:
    return None if device is None else encode(device, "a device's name")
