"""DLPack, in both directions.

A deleter may be called with an exception pending, or after Python has stopped, and a ctypes callback
survives neither. So every deleter here is one that was written in C: a capsule that comes in is kept
whole, to be destroyed by its maker's code, and one that goes out is made by NumPy.
"""

from __future__ import annotations

import ctypes
import math
from ctypes import POINTER, c_char_p, c_int, c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._devices import queue_before, queue_of
from ._errors import DeviceError, DTypeError
from ._library import DTYPES
from ._storage import DEFAULT_STREAM, HOSTS, Number, Storage, evaluate, wrap

VERSION = (1, 0)
CPU, CUDA, CUDA_HOST, OPENCL, CUDA_MANAGED = 1, 2, 3, 4, 13
READ_ONLY, IS_COPIED = 1, 2
NO_STREAM = -1
CUDA_ALIGNMENT = 16  # what shoal_wrap needs
KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
_DTYPES = {dtype.name: dtype for dtype in DTYPES.values()} | {"bool8": np.dtype(bool)}


class Tensor(ctypes.Structure):
    """DLTensor, which is also the start of a legacy capsule's DLManagedTensor."""

    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class Versioned(ctypes.Structure):
    """DLManagedTensorVersioned."""

    _fields_ = (
        ("major", c_uint32),
        ("minor", c_uint32),
        ("context", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", Tensor),
    )


# Prototypes of our own, since the attributes of ctypes.pythonapi are shared with every other package.
_is_named = ctypes.PYFUNCTYPE(c_int, ctypes.py_object, c_char_p)(("PyCapsule_IsValid", ctypes.pythonapi))
_content = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


def _open(capsule: object) -> tuple[Tensor, Versioned | None]:
    if _is_named(capsule, b"dltensor"):
        return Tensor.from_address(_content(capsule, b"dltensor")), None
    if not _is_named(capsule, b"dltensor_versioned"):
        raise BufferError(f"__dlpack__ gave {capsule!r}, which is not an unused DLPack capsule")
    versioned = Versioned.from_address(_content(capsule, b"dltensor_versioned"))
    if versioned.major != VERSION[0]:
        raise BufferError(f"__dlpack__ gave version {versioned.major} of DLPack, and shoal reads version {VERSION[0]}")
    return versioned.tensor, versioned


def device_of(producer: Any, name: str) -> str | None:
    """The card that holds another library's array, or None for anything that the host can read."""
    kind, ordinal = producer.__dlpack_device__() if hasattr(producer, "__dlpack_device__") else (CPU, 0)
    if kind in (CUDA, CUDA_MANAGED):
        return f"cuda:{ordinal}"
    if kind not in (CPU, CUDA_HOST):
        raise DeviceError(
            f"{name} is on DLPack's device type {int(kind)}, which shoal cannot share: copy it to the host"
        )
    return None


def _dtype_of(tensor: Tensor, name: str) -> np.dtype[Any]:
    spelling = f"{KINDS[tensor.code]}{tensor.bits}" if tensor.code in KINDS else f"of DLPack's code {tensor.code}"
    if tensor.lanes != 1:
        spelling += f"x{tensor.lanes}"
    if spelling not in _DTYPES:
        raise DTypeError(f"{name} has the type {spelling}, which shoal lacks: convert it to one such as float32")
    return _DTYPES[spelling]


def _strides_of(tensor: Tensor, size: int) -> list[int]:
    """CuPy divides a negative stride by the element's size as if it were unsigned. Multiplying again wraps it back."""
    return [c_int64(stride * size).value // size for stride in tensor.strides[: tensor.ndim]]


def _gather(device: str, dtype: np.dtype[Any], address: int, axes: list[tuple[int, int]], capsule: object) -> Storage:
    """Copies, on the device, elements that cannot be wrapped where they lie. `axes` has their extents and strides."""
    reaches = [(extent - 1) * stride for extent, stride in axes]
    lowest = address + dtype.itemsize * sum(reach for reach in reaches if reach < 0)
    start = lowest if device in HOSTS else lowest - lowest % CUDA_ALIGNMENT
    first = (address - start) // dtype.itemsize
    span = wrap(device, dtype, [first + sum(reach for reach in reaches if reach > 0) + 1], start, capsule)
    values: dict[str, Storage | Number] = {"span": span, "first": first}
    place = "first"
    for axis, (extent, stride) in enumerate(axes):
        values |= {f"n{axis}": extent, f"s{axis}": stride}
        place += f" + arange(n{axis})[:{', None' * (len(axes) - 1 - axis)}] * s{axis}"
    return evaluate(f"span[{place}]", values, device)[0]


def receive(producer: Any, device: str, name: str, may_copy: bool) -> Storage:
    """An array of the producer's memory, which is on `device`. It is a copy only if that memory cannot be wrapped."""
    if hasattr(producer, "resolve_neg") and producer.is_neg():  # as for z.conj().imag, whose capsule loses the sign
        raise BufferError(f"{name} is negated lazily, which DLPack cannot express: pass its resolve_neg()")
    stream = None if device in HOSTS else queue_of(device)
    try:
        capsule = producer.__dlpack__(stream=stream, max_version=VERSION)
    except TypeError:  # from a producer that predates versions
        capsule = producer.__dlpack__(stream=stream)
    tensor, versioned = _open(capsule)
    dtype, shape = _dtype_of(tensor, name), tensor.shape[: tensor.ndim]
    address = (tensor.data or 0) + tensor.byte_offset
    dense = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    axes = list(zip(shape, _strides_of(tensor, dtype.itemsize) if tensor.strides else dense, strict=True))
    is_dense = all(extent == 1 or stride == wanted for (extent, stride), wanted in zip(axes, dense, strict=True))
    if 0 in shape or (is_dense and (device in HOSTS or address % CUDA_ALIGNMENT == 0)):
        shared = wrap(device, dtype, shape, address, capsule)
        shared.is_read_only = versioned is not None and bool(versioned.flags & READ_ONLY)
        return shared
    if not may_copy or (device not in HOSTS and address % dtype.itemsize):
        fault = f"does not start on a multiple of {CUDA_ALIGNMENT} bytes" if is_dense else "is not contiguous"
        raise BufferError(f"shoal cannot share the memory of {name}, which {fault}: pass a contiguous copy")
    return _gather(device, dtype, address, axes, capsule)


def identify(storage: Storage) -> tuple[int, int]:
    family, _, ordinal = storage.device.partition(":")
    return {"cuda": CUDA, "opencl": OPENCL}.get(family, CPU), int(ordinal or 0)


def describe(storage: Storage) -> dict[str, Any]:
    """The array's memory, as NumPy's array interface spells it."""
    data = (storage.export(), storage.is_read_only)
    return {"version": 3, "shape": storage.shape, "typestr": storage.dtype.str, "data": data}


class _Exported:
    """What NumPy makes a view of. The view keeps this alive, and this the array."""

    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self.__array_interface__ = describe(storage)


def view(storage: Storage) -> NDArray[Any]:
    """A NumPy array at the same address. Unless that is the host's, nothing may touch its elements."""
    return np.asarray(_Exported(storage))


def send(
    storage: Storage,
    stream: int | None,
    max_version: tuple[int, int] | None,
    dl_device: tuple[int, int] | None,
    copy: bool | None,
) -> object:
    """A capsule, as the array API standard specifies for __dlpack__."""
    place = identify(storage) if dl_device is None else (int(dl_device[0]), dl_device[1])
    moves = place != identify(storage)
    if place[0] not in (CPU, CUDA):
        raise BufferError(
            f"an array on {storage.device} can be given only to the CPU or to CUDA, since no other library knows "
            "shoal's OpenCL context: use numpy.asarray, or compute on cuda"
        )
    if moves and copy is False:
        raise BufferError(f"an array cannot leave {storage.device} without a copy")
    if stream is not None and (place[0] == CPU or stream < NO_STREAM):
        raise ValueError(f"the stream must be None{'' if place[0] == CPU else ', -1 or a CUDA stream'}, not {stream}")
    if moves or copy:
        storage = storage.copy("serial" if place[0] == CPU else f"cuda:{place[1]}")

    capsule = view(storage).__dlpack__(max_version=max_version)
    tensor, versioned = _open(capsule)
    tensor.device_type, tensor.device_id = place
    if versioned is not None and (moves or copy):
        versioned.flags |= IS_COPIED
    if place[0] == CUDA and stream != NO_STREAM:
        queue_before(stream or DEFAULT_STREAM, storage.device)
    return capsule
