"""NumPy's formulas and C's loops, on any GPU or the CPU's cores.

>>> import numpy, shoal
>>> frame = numpy.array([[1, 2, 3], [5, 6, 9]], numpy.int16)
>>> numpy.asarray(shoal.eval("mean(a, axis=0)", a=frame))
array([3., 4., 6.])
"""

from ._array import Array, asarray, eval, from_dlpack, zeros
from ._devices import Device, devices, last_device, log, queue_after, queue_before, queue_of, sync, trim, use
from ._errors import (
    ArgumentError,
    CheckError,
    CompileError,
    DeviceError,
    DeviceLostError,
    DTypeError,
    Error,
    LimitError,
    LoopError,
    OutOfMemoryError,
    ParseError,
    RangeError,
    ShapeError,
)
from ._library import library as _shoal
from ._loop import loop

__version__: str = _shoal.shoal_version().decode()

__all__ = [
    "ArgumentError",
    "Array",
    "CheckError",
    "CompileError",
    "DTypeError",
    "Device",
    "DeviceError",
    "DeviceLostError",
    "Error",
    "LimitError",
    "LoopError",
    "OutOfMemoryError",
    "ParseError",
    "RangeError",
    "ShapeError",
    "asarray",
    "devices",
    "eval",
    "from_dlpack",
    "last_device",
    "log",
    "loop",
    "queue_after",
    "queue_before",
    "queue_of",
    "sync",
    "trim",
    "use",
    "zeros",
]

# Tracebacks and pickles then name shoal.ShapeError, and not the private module that defines it.
for _name in __all__:
    globals()[_name].__module__ = __name__
