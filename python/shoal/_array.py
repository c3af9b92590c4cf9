"""Arrays that stay on a device, and the functions that make them."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _dlpack, _formula, _operands, _storage
from ._devices import sync
from ._storage import HOSTS, Storage

_Operator = Callable[["Array", object], "Array"]


def _unary(formula: str) -> Callable[[Array], Array]:
    return lambda self: eval(formula, a=self)


def _binary(formula: str) -> _Operator:
    def apply(self: Array, other: object) -> Any:
        return NotImplemented if other is None or isinstance(other, str) else eval(formula, a=self, b=other)

    return apply


def _arithmetic(sign: str) -> tuple[_Operator, _Operator, _Operator]:
    """An operator, its reflection and its assignment."""
    formula = f"a {sign} b"
    return _binary(formula), _binary(f"b {sign} a"), lambda self, other: eval(formula, out=self, a=self, b=other)


class Array:
    """A contiguous, row-major array on one device. numpy.asarray copies it to the host; DLPack shares its memory.

    Each operator or subscript is a formula of its own; to fuse several, use shoal.eval. A subscript gives a copy.
    """

    __slots__ = ("__weakref__", "_storage")

    def __init__(self, storage: Storage) -> None:
        if not isinstance(storage, Storage):
            raise TypeError("make a shoal.Array with shoal.asarray, shoal.zeros, shoal.from_dlpack or shoal.eval")
        self._storage = storage

    @property
    def device(self) -> str:
        """The device's name, such as "cuda:0"."""
        return self._storage.device

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._storage.dtype

    @property
    def shape(self) -> tuple[int, ...]:
        return self._storage.shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def copy(self, device: str | None = None) -> Array:
        """A new array, on this device or another."""
        return Array(self._storage.copy(device))

    def numpy(self) -> NDArray[Any]:
        """A copy on the host. It waits for the work that computes the array."""
        return self._storage.read()

    def item(self) -> Any:
        """The only element, as a Python number."""
        return self.numpy().item()

    def tolist(self) -> Any:
        return self.numpy().tolist()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False and self.device not in HOSTS:
            raise ValueError(f"an array on {self.device} cannot reach NumPy without a copy")
        if copy is False:
            return np.asarray(_dlpack.view(self._storage), dtype, copy=False)
        return np.asarray(self.numpy(), dtype)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        """What cupy.asarray and torch.as_tensor look for. Some of its readers ignore streams, so this waits."""
        if not self.device.startswith("cuda"):
            raise AttributeError(f"an array on {self.device} has no __cuda_array_interface__")
        sync()
        return _dlpack.describe(self._storage) | {"strides": None, "stream": None}

    def __dlpack_device__(self) -> tuple[int, int]:
        return _dlpack.identify(self._storage)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        return _dlpack.send(self._storage, stream, max_version, dl_device, copy)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the values, which are loaded onto the current device."""
        return asarray, (self.numpy(),)

    def __copy__(self) -> Array:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Array:
        return self.copy()

    def __getitem__(self, key: object) -> Array:
        values: dict[str, object] = {}
        parts = [_spell_subscript(part, values) for part in (key if isinstance(key, tuple) else (key,))]
        return eval(f"a[{', '.join(parts) or '...'}]", device=None, out=None, a=self, **values)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array with no axes has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        """Goes over a copy on the host, which is quicker than a kernel for each row."""
        return iter(self.numpy())

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __int__(self) -> int:
        return int(self.numpy())

    def __float__(self) -> float:
        return float(self.numpy())

    def __complex__(self) -> complex:
        return complex(self.numpy())

    def __index__(self) -> int:
        if self.shape or self.dtype.kind not in "iu":
            raise TypeError("only an array of one integer, with no axes, can be an index")
        return int(self)

    def __format__(self, specification: str) -> str:
        return format(self.numpy(), specification)

    def __str__(self) -> str:
        return str(self.numpy())

    def __repr__(self) -> str:
        values = np.array2string(self.numpy(), separator=", ", prefix="shoal.Array(")
        return f"shoal.Array({values}, shape={self.shape}, dtype={self.dtype}, device={self.device!r})"

    __neg__, __pos__, __abs__, __invert__ = _unary("-a"), _unary("+a"), _unary("abs(a)"), _unary("~a")
    __add__, __radd__, __iadd__ = _arithmetic("+")
    __sub__, __rsub__, __isub__ = _arithmetic("-")
    __mul__, __rmul__, __imul__ = _arithmetic("*")
    __truediv__, __rtruediv__, __itruediv__ = _arithmetic("/")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _arithmetic("//")
    __mod__, __rmod__, __imod__ = _arithmetic("%")
    __pow__, __rpow__, __ipow__ = _arithmetic("**")
    __matmul__, __rmatmul__, __imatmul__ = _arithmetic("@")
    __and__, __rand__, __iand__ = _arithmetic("&")
    __or__, __ror__, __ior__ = _arithmetic("|")
    __xor__, __rxor__, __ixor__ = _arithmetic("^")
    __lshift__, __rlshift__, __ilshift__ = _arithmetic("<<")
    __rshift__, __rrshift__, __irshift__ = _arithmetic(">>")
    __lt__, __gt__ = _binary("a < b"), _binary("a > b")
    __le__, __ge__ = _binary("a <= b"), _binary("a >= b")
    __eq__, __ne__ = _binary("a == b"), _binary("a != b")  # type: ignore[assignment]


def _spell_subscript(part: object, values: dict[str, object]) -> str:
    """Numbers are bound, and not written out, so that they are checked as any operand is."""
    if part is None or part is Ellipsis:
        return "None" if part is None else "..."
    if isinstance(part, slice):
        bounds = (part.start, part.stop, part.step)
        return ":".join("" if bound is None else _spell_subscript(operator.index(bound), values) for bound in bounds)
    name = f"i{len(values)}"
    values[name] = int(part) if isinstance(part, np.integer) else part
    return name


def unwrap(value: object) -> object:
    return value._storage if isinstance(value, Array) else value


def unwrap_all(values: Mapping[str, object]) -> dict[str, object]:
    return {name: unwrap(value) for name, value in values.items()}


def eval(formula: str, /, *, device: str | None = None, out: object = None, **values: object) -> Array | Any:
    """Evaluates a formula, written as NumPy spells it. Gives an Array, or a tuple of them for several results.

    A value is an Array, an array of NumPy, CuPy or PyTorch, a list or a number. The formula runs on `device`; else
    where its arrays are; else on the current device. With `out`, the result goes into that array, which is returned.
    """
    if out is not None:
        _formula.run_into(unwrap(out), formula, unwrap_all(values), device)
        return out
    results = tuple(map(Array, _formula.run(formula, unwrap_all(values), device)))
    return results[0] if len(results) == 1 else results


def asarray(values: object, /, *, device: str | None = None) -> Array:
    """An Array of the values. Those on the host are copied to `device`, or to the current one.

    An array that is on a device stays there unless `device` says otherwise, and then shares its memory if it can.
    """
    given, name = unwrap(values), "the array"
    home = _operands.device_of(given, name)
    device = home if home and device is None else _storage.resolve(device)
    if isinstance(values, Array) and home == device:
        return values
    return Array(_operands.on_device(given, name, device, may_borrow=False))


def from_dlpack(array: object, /, *, copy: bool | None = None) -> Array:
    """An Array that shares the memory of another library's, on its card or on the CPU.

    Memory that is not contiguous, or on a card does not start on a multiple of 16 bytes, is copied instead.
    `copy=False` makes that a BufferError, and `copy=True` always copies.
    """
    if isinstance(array, Array):
        return array.copy() if copy else array
    if not hasattr(array, "__dlpack__"):
        raise TypeError(f"a {type(array).__name__} has no __dlpack__ method: pass an array, or use shoal.asarray")
    device = _dlpack.device_of(array, "the array") or "cpu"
    storage = _dlpack.receive(array, device, "the array", may_copy=copy is not False)
    return Array(storage.copy() if copy and storage.is_shared else storage)


def zeros(
    shape: SupportsIndex | Iterable[SupportsIndex], dtype: DTypeLike = float, *, device: str | None = None
) -> Array:
    """An Array of zeros, on `device` or the current one."""
    extents = [operator.index(extent) for extent in (shape if isinstance(shape, Iterable) else [shape])]
    return Array(_storage.zeros(extents, np.dtype(dtype), _storage.resolve(device)))
