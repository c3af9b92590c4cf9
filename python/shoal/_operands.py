"""Turns whatever a caller passes into arrays on one device. Here `name` is how a message refers to a value."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _dlpack
from ._errors import ArgumentError, DeviceError, DTypeError, ShapeError
from ._library import type_code
from ._storage import HOSTS, Number, Storage, resolve, wrap


def is_weak(value: object) -> bool:
    """NumPy's float64 and complex128 derive from Python's numbers, but have a type of their own."""
    return isinstance(value, Number) and not isinstance(value, np.generic)


def device_of(value: object, name: str) -> str | None:
    """None for host data, which goes wherever the work is."""
    return value.device if isinstance(value, Storage) else _dlpack.device_of(value, name)


def common_device(values: Mapping[str, object]) -> str:
    """Where the values that have a device are, or else the current device."""
    holders = {device_of(value, f"`{name}`"): name for name, value in values.items()}
    places = [(device, name) for device, name in holders.items() if device]
    if len(places) > 1:
        (here, first), (there, second) = places[:2]
        raise DeviceError(
            f"`{first}` is on {here}, but `{second}` is on {there}: bring them together with shoal.asarray(..., "
            "device=), or name the formula's device"
        )
    return places[0][0] if places else resolve(None)


def host_array(value: Any, name: str) -> NDArray[Any]:
    """The value as NumPy sees it, without a copy if it is an array of any library's."""
    if "numpy.ma" in sys.modules and isinstance(value, np.ma.MaskedArray):
        raise DTypeError(f"{name} is a masked array, and shoal has no masks: pass its filled() or its compressed()")
    if hasattr(value, "__dlpack__") and not hasattr(value, "__array__"):
        return np.from_dlpack(value)
    try:
        return np.asarray(value)
    except ValueError as error:
        raise ShapeError(f"{name} cannot be made into an array: {error}") from None


def packed(array: NDArray[Any], name: str) -> NDArray[Any]:
    """The array as C takes one: row-major, aligned, in the host's byte order, and with float32 for float16."""
    dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder()
    dtype = np.dtype(np.float32) if dtype == np.float16 else dtype
    type_code(dtype, name)
    is_packed = array.flags.c_contiguous and array.flags.aligned and array.dtype == dtype
    return array if is_packed else array.astype(dtype, order="C")


def writable(value: object, name: str) -> NDArray[Any]:
    """Host memory whose owner will see what is written to it."""
    is_array = isinstance(value, np.ndarray) or hasattr(value, "__dlpack__")
    array = host_array(value, name) if is_array else None
    if array is None or not array.flags.writeable:
        fault = f"is a {type(value).__name__}" if array is None else "is read-only"
        raise ArgumentError(f"{name} is to be written, but {fault}: pass a NumPy array that can be changed")
    type_code(array.dtype if array.dtype.isnative else array.dtype.newbyteorder(), name)
    return array


def in_place(value: object, name: str, is_written: bool) -> Storage:
    """An array on the device that holds the value already."""
    storage = value
    if not isinstance(storage, Storage):
        storage = _dlpack.receive(value, device_of(value, name) or "cpu", name, may_copy=not is_written)
    if is_written and storage.is_read_only:
        raise ArgumentError(f"{name} is to be written, but shares read-only memory: pass a copy")
    return storage


def on_device(value: object, name: str, device: str, may_borrow: bool) -> Storage:
    """An array on `device`. If `may_borrow`, one on the CPU may use the value's own host memory."""
    if device_of(value, name):
        storage = in_place(value, name, is_written=False)
        return storage if storage.device == device else storage.copy(device)
    array = packed(host_array(value, name), name)
    borrows = may_borrow and device in HOSTS
    host = wrap(device if borrows else "serial", array.dtype, array.shape, array.ctypes.data, array)
    return host if borrows else host.copy(device)
