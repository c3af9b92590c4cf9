"""shoal/flat.h through ctypes, with the prototypes read from the header as an import tool would read them."""

import contextlib
import ctypes as c
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from binding import BUILD, ROOT

HEADER = (ROOT / "include" / "shoal" / "flat.h").read_text()
CODE = re.sub(r"/\*.*?\*/", "", HEADER, flags=re.DOTALL)
NUMBERS = {"int": c.c_int32, "shoal_int64": c.c_int64, "double": c.c_double}
ARGUMENT, DEVICE, SYNTAX, TYPE, SHAPE, VALUE, LOOP, LIMIT, CHECK = 1, 2, 6, 7, 8, 9, 10, 11, 12


def read_parameter(declaration):
    """Its type, such as "double", "double *" or "const double []", and its name."""
    kind, name, brackets = re.fullmatch(r"\s*(.*?)\s*(\w+)(\[\])?", declaration).groups()
    return f"{kind} []" if brackets else kind, name


PROTOTYPES = {
    name: [read_parameter(each) for each in parameters.split(",") if each != "void"]
    for name, parameters in re.findall(r"\bint shoal_flat_(\w+)\((.*?)\);", CODE, flags=re.DOTALL)
}
library = c.CDLL(str(BUILD / "lib" / "libshoal.so"))
for name, parameters in PROTOTYPES.items():
    getattr(library, f"shoal_flat_{name}").argtypes = [NUMBERS.get(kind, c.c_void_p) for kind, _ in parameters]


class FlatError(Exception):
    def __init__(self, status):
        super().__init__(message(status))
        self.code = status % 100


@contextlib.contextmanager
def refused(code, words):
    with pytest.raises(FlatError, match=re.escape(words)) as caught:
        yield
    assert caught.value.code == code


def status_of(name, *arguments):
    """Strings and NumPy's arrays go as pointers."""
    passed = [a.encode() if isinstance(a, str) else a.ctypes if isinstance(a, np.ndarray) else a for a in arguments]
    return getattr(library, f"shoal_flat_{name}")(*passed)


def call(name, *arguments):
    if status := status_of(name, *arguments):
        raise FlatError(status)


def text(name, *arguments, size=2048):
    buffer = c.create_string_buffer(size)
    call(name, *arguments, buffer, size)
    return buffer.value.decode()


def message(status):
    return text("error", status)


def on_new_thread(function, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def integers(*values):
    return np.array(values, np.int64)


def create(dtype, *shape):
    made = integers(0)
    call("create", dtype, integers(*shape), len(shape), made)
    return int(made[0])


def upload(values):
    values = np.asarray(values, order="C")
    array = create(values.dtype.name, *values.shape)
    call(f"write_{values.dtype.name.replace('bool', 'uint8')}", array, -1, values, values.size)
    return array


def download(array):
    shape, rank, count = np.zeros(8, np.int64), integers(0), integers(0)
    call("shape", array, shape, 8, rank, count)
    values = np.empty(shape[: rank[0]], text("type", array))
    call(f"read_{values.dtype.name.replace('bool', 'uint8')}", array, -1, values, count[0])
    return values


def listed(named, dtype):
    named = named or {}
    return ", ".join(named), np.array(list(named.values()), dtype), len(named)


def evaluate(formula, arrays=None, numbers=None, results=1):
    made = np.zeros(results, np.int64)
    call("eval", formula, *listed(arrays, np.int64), *listed(numbers, float), made, results)
    return int(made[0]) if results == 1 else made.tolist()


def evaluate_into(result, formula, arrays=None, numbers=None):
    call("eval_into", formula, *listed(arrays, np.int64), *listed(numbers, float), result)


def loop(clauses, body, arrays=None, numbers=None, shared="", unchecked=0):
    """Gives the numbers as the loop leaves them."""
    names, values, count = listed(numbers, float)
    call("loop", clauses, body, shared, *listed(arrays, np.int64), names, values, count, unchecked)
    return values.tolist()
