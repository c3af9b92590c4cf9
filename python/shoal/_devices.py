"""Choosing, listing and waiting for devices."""

import itertools
from ctypes import c_char_p, c_int, c_void_p
from typing import NamedTuple

from ._library import encode_device, library


class Device(NamedTuple):
    """`description` is the model or, for a device that is not usable, what is missing."""

    name: str
    usable: bool
    description: str


def devices() -> list[Device]:
    """Lists every device, starting each."""
    found = []
    usable, description = c_int(), c_char_p()
    for index in itertools.count():
        name = library.shoal_list_device(index, usable, description)
        if not name:
            break
        found.append(Device(name.decode(), bool(usable), (description.value or b"").decode(errors="replace")))
    return found


def use(device: str) -> None:
    """Chooses the process's device: "auto", "gpu", "cuda[:N]", "opencl[:N]", "cpu" or "serial"."""
    library.shoal_use(encode_device(device))


def last_device() -> str:
    """The device that ran this thread's latest formula or loop, or "" before the first."""
    return str(library.shoal_last_device().decode())


def sync() -> None:
    """Waits until every device has finished its queue, and raises any fault that the work met."""
    library.shoal_sync()


def trim() -> None:
    """Gives back the memory that shoal keeps for reuse, to make room for another library."""
    library.shoal_trim()


def log(on: bool = True) -> None:
    """Turns on or off the lines on standard error that say where each job ran, why, and how long it took."""
    library.shoal_log(bool(on))


def queue_of(device: str | None = None) -> int:
    """The address of shoal's CUDA stream or OpenCL queue on a device; 0 on the CPU."""
    queue = c_void_p()
    library.shoal_queue_of(encode_device(device), None, queue)
    return queue.value or 0


def queue_after(stream: int, device: str | None = None) -> None:
    """Makes shoal's later work wait for all that the stream at this address holds now."""
    library.shoal_queue_after(encode_device(device), stream)


def queue_before(stream: int, device: str | None = None) -> None:
    """Makes later work in the stream at this address wait for all that shoal has queued."""
    library.shoal_queue_before(encode_device(device), stream)
