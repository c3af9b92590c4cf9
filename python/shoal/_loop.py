"""Loops from text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _operands
from ._array import unwrap_all
from ._errors import LoopError
from ._library import CHECK_SUBSCRIPTS, Argument, encode, library, type_code
from ._storage import Storage, taking_turns

_WORD = re.compile(r"/\*.*?\*/|//[^\n]*|(\w+|[(),])", re.DOTALL)


def _split(clauses: str) -> Iterator[tuple[str, list[list[str]]]]:
    """Each clause's kind, and the words of each of its arguments. Mistakes are left for the library to report."""
    depth, kind, arguments = 0, "", list[list[str]]()
    for word in filter(None, _WORD.findall(clauses)):
        depth += (word == "(") - (word == ")")
        if depth == 0 and word == ")":
            yield kind, arguments
        elif depth == 0:
            kind, arguments = word, []
        elif depth == 1 and word in "(,":
            arguments.append([])
        elif arguments:
            arguments[-1].append(word)


class _Outputs:
    """The names that a loop writes. C has no notion of memory that is read-only, or a temporary copy of a list."""

    def __init__(self, clauses: str) -> None:
        self.arrays: list[str] = []
        self.numbers: list[str] = []
        self.counters: list[str] = []  # numbers that are only written, and so need no first value
        for kind, arguments in _split(clauses):
            names = ["".join(words) for words in arguments]
            if kind in ("out", "inout", "collect") or (kind == "sum" and len(names) > 1):
                self.arrays += names[:1]
            elif kind in ("sum", "minimum", "maximum"):
                self.numbers += names
            elif kind == "array" and "const" not in arguments[0]:
                self.arrays += names[1:2]
            if kind in ("first", "collect"):
                self.counters += names if kind == "first" else names[1:][-1:]
        self.numbers += self.counters


def _check_overlaps(given: dict[str, NDArray[Any]], used: dict[str, NDArray[Any]], written: list[str]) -> None:
    """The library makes this check too, but cannot see what a packed copy was made from."""
    for name in given.keys() & written:
        for other in given.keys() - {name}:
            is_hidden = used[name] is not given[name] or used[other] is not given[other]
            if is_hidden and np.shares_memory(given[name], given[other]):
                raise LoopError(f"`{name}` and `{other}` overlap, and the loop writes one: copy one first")


def _host_memory(value: object, name: str, outputs: _Outputs) -> NDArray[Any]:
    if name in outputs.arrays or (name in outputs.numbers and isinstance(value, np.ndarray)):
        return _operands.writable(value, f"`{name}`")
    array = _operands.host_array(value, f"`{name}`")
    return array.copy() if name in outputs.numbers else array


def loop(
    clauses: str, body: str, /, *, shared: str = "", check: bool = True, device: str | None = None, **values: object
) -> dict[str, Any]:
    """Runs a loop whose body is C, as shoal_for((clauses), { body }) would. `shared` has C that the body may use.

    in(), out() and inout() list an Array, or an array of NumPy, CuPy or PyTorch; outputs are changed in place.
    A Python int is an int64_t, and a float a double. Gives the final values of the numbers that sum(),
    minimum(), maximum(), first() and collect() name. Subscripts are checked unless `check` is false.
    """
    texts = [encode(clauses, "the list of clauses"), encode(body, "the body"), encode(shared, "the shared source")]
    if device is not None:
        texts[0] = f"on({json.dumps(device)}), ".encode() + texts[0]
    outputs = _Outputs(clauses)
    arrays: dict[str, Storage] = {}
    given: dict[str, NDArray[Any]] = {}
    for name, value in (dict.fromkeys(outputs.counters, 0) | unwrap_all(values)).items():
        if _operands.device_of(value, f"`{name}`"):
            arrays[name] = _operands.in_place(value, f"`{name}`", is_written=name in outputs.arrays)
        else:
            given[name] = _host_memory(value, name, outputs)
    used = {name: _operands.packed(array, f"`{name}`") for name, array in given.items()}
    written = outputs.arrays + outputs.numbers
    _check_overlaps(given, used, written)

    arguments = [Argument(encode(name, "a name"), array=storage.handle) for name, storage in arrays.items()]
    arguments += [
        Argument(encode(name, "a name"), type_code(a.dtype), a.ctypes.data, a.size) for name, a in used.items()
    ]
    with taking_turns(arrays.values()):
        listed = (Argument * len(arguments))(*arguments)
        library.shoal_run_loop(*texts, len(listed), listed, CHECK_SUBSCRIPTS if check else 0)
    for name in written:
        if name in given and used[name] is not given[name]:
            given[name][...] = used[name]
    return {name: used[name].flat[0] for name in outputs.numbers}
