"""An exception for each shoal_status. Most are also the built-in one that Python code would expect."""


class Error(Exception):
    """Any failure of shoal's."""


class ArgumentError(Error, ValueError):
    """An argument cannot be used, or a name is not bound."""


class DeviceError(Error, RuntimeError):
    """The device is unknown, absent or lacks something that it needs; or arrays are on different ones."""


class DeviceLostError(DeviceError):
    """The device faulted, and is unusable until the process restarts."""


class OutOfMemoryError(Error, MemoryError):
    """The device or the host has too little memory."""


class CompileError(Error, RuntimeError):
    """The device cannot compile this work."""


class ParseError(Error, ValueError):
    """A formula or a list of clauses cannot be read."""


class DTypeError(Error, TypeError):
    """shoal has no such type, or an operation does not apply to one."""


class ShapeError(Error, ValueError):
    """Shapes, counts or axes do not match."""


class RangeError(Error, ValueError):
    """A value does not fit its type or its use."""


class LoopError(Error, ValueError):
    """A loop breaks a rule that holds on every device."""


class LimitError(Error, ValueError):
    """A stated limit of size or nesting is exceeded."""


class CheckError(Error, RuntimeError):
    """A loop's subscript or assertion failed, or its outputs differ from the serial loop's."""


BY_STATUS: dict[int, type[Error]] = {
    1: ArgumentError,
    2: DeviceError,
    3: DeviceLostError,
    4: OutOfMemoryError,
    5: CompileError,
    6: ParseError,
    7: DTypeError,
    8: ShapeError,
    9: RangeError,
    10: LoopError,
    11: LimitError,
    12: CheckError,
}
