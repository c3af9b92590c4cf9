"""One shoal_array, and the calls on it that need no conversion."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from ctypes import c_int, c_int64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library
from ._devices import queue_after, queue_before
from ._errors import RangeError
from ._library import Binding, Payload, encode, encode_device, library, type_code

HOSTS = ("cpu", "serial")
DEFAULT_STREAM = 1  # CUDA's legacy one, as both the driver and DLPack number it
Number = bool | int | float | complex


class Storage:
    """Owns a shoal_array, and keeps alive whatever owns the memory that it wraps."""

    __slots__ = ("device", "dtype", "handle", "is_read_only", "is_shared", "owner", "shape")
    _free = library.shoal_free  # as the interpreter exits, a module's names may go before its objects do

    def __init__(self, handle: int | None, owner: object = None) -> None:
        self.handle = handle
        self.owner = owner
        self.is_shared = owner is not None
        self.is_read_only = False
        self.device: str = library.shoal_device_of(handle).decode()
        self.dtype: np.dtype[Any] = _library.DTYPES[library.shoal_type_of(handle)]
        self.shape: tuple[int, ...] = tuple(library.shoal_shape(handle)[: library.shoal_rank(handle)])

    def __del__(self) -> None:
        handle, self.handle = self.handle, None
        self._free(handle)  # this waits for queued work on wrapped memory, and only then does the owner go

    def copy(self, device: str | None = None) -> Storage:
        with taking_turns([self]):
            return Storage(library.shoal_copy(self.handle, encode_device(device)))

    def read(self) -> NDArray[Any]:
        values = np.empty(self.shape, self.dtype)
        with taking_turns([self]):
            library.shoal_read_as(self.handle, _library.WHOLE, type_code(self.dtype), values.ctypes.data, values.size)
        return values

    def export(self) -> int:
        address = c_void_p()
        library.shoal_export(self.handle, address)
        self.is_shared = True
        return address.value or 0


def wrap(device: str, dtype: np.dtype[Any], shape: Sequence[int], address: int, owner: object) -> Storage:
    extents = (c_int64 * len(shape))(*shape)
    handle = library.shoal_wrap(encode_device(device), type_code(dtype), len(shape), extents, address, None, None)
    return Storage(handle, owner)


def resolve(device: str | None) -> str:
    """The full name of a device such as "gpu", or of the current one."""
    if device is None:
        return Storage(library.shoal_create(type_code(np.dtype(bool)), 0, None, None)).device
    return wrap("serial", np.dtype(bool), (0,), 0, None).copy(device).device


@contextlib.contextmanager
def taking_turns(arrays: Iterable[object]) -> Iterator[None]:
    """Orders work on shared arrays as if it ran in CUDA's default stream. That is where CuPy and PyTorch work unless
    told otherwise, so their users expect memory that they share to need no care."""
    devices = {a.device for a in arrays if isinstance(a, Storage) and a.is_shared and a.device.startswith("cuda")}
    for device in devices:
        queue_after(DEFAULT_STREAM, device)
    yield
    for device in devices:
        queue_before(DEFAULT_STREAM, device)


def _bind(name: str, value: Storage | Number) -> Binding:
    if isinstance(value, Storage):
        kind, payload = _library.VALUE_ARRAY, Payload(array=value.handle)
    elif isinstance(value, bool):
        kind, payload = _library.VALUE_BOOL, Payload(integer=value)
    elif isinstance(value, int):
        if not -(2**63) <= value < 2**64:
            raise RangeError(f"`{name}` does not fit in 64 bits: pass it as a float")
        kind, payload = _library.VALUE_SIGNED if value < 2**63 else _library.VALUE_UNSIGNED, Payload(integer=value)
    else:
        kind = _library.VALUE_REAL if isinstance(value, float) else _library.VALUE_COMPLEX
        payload = Payload(parts=(value.real, value.imag))
    return Binding(encode(name, "a name"), kind, payload)


def _bound(formula: str, values: Mapping[str, Storage | Number]) -> tuple[object, ...]:
    bindings = (Binding * len(values))(*(_bind(name, value) for name, value in values.items()))
    return encode(formula, "the formula"), len(bindings), bindings


def evaluate(formula: str, values: Mapping[str, Storage | Number], device: str) -> list[Storage]:
    results, count = (c_void_p * _library.MAX_RESULTS)(), c_int()
    with taking_turns(values.values()):
        library.shoal_eval_on(encode_device(device), results, len(results), count, *_bound(formula, values))
        return [Storage(handle) for handle in results[: count.value]]


def evaluate_into(target: Storage, formula: str, values: Mapping[str, Storage | Number]) -> None:
    with taking_turns([target, *values.values()]):
        library.shoal_eval_into_bound(target.handle, *_bound(formula, values))


def zeros(shape: Sequence[int], dtype: np.dtype[Any], device: str) -> Storage:
    type_code(dtype)
    extents = {f"n{axis}": extent for axis, extent in enumerate(shape)}
    return evaluate(f"zeros(({''.join(f'{name}, ' for name in extents)}), dtype='{dtype.name}')", extents, device)[0]
