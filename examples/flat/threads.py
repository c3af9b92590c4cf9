"""shoal/flat.h from ctypes, with every call on a new thread, as LabVIEW may make them.

Usage: python3 threads.py build/lib/libshoal.so
"""

import sys
import threading
from ctypes import CDLL, byref, c_double, c_int16, c_int64, create_string_buffer

shoal = CDLL(sys.argv[1])


def on_new_thread(function, *arguments):
    returned = []
    thread = threading.Thread(target=lambda: returned.append(function(*arguments)))
    thread.start()
    thread.join()
    return returned[0]


def call(name, *arguments):
    """Every integer but a status has 64 bits."""
    passed = [c_int64(a) if isinstance(a, int) else a.encode() if isinstance(a, str) else a for a in arguments]
    if status := on_new_thread(getattr(shoal, f"shoal_flat_{name}"), *passed):
        message = create_string_buffer(2048)
        on_new_thread(shoal.shoal_flat_error, status, message, c_int64(len(message)))
        raise RuntimeError(message.value.decode())


hundred, total = c_double(100), c_double()
call("add_float64", byref(hundred), 1, byref(hundred), 1, byref(total), 1)
print(f"100 + 100 = {total.value:g}")

pixels, means = (c_int16 * 6)(1, 2, 3, 4, 6, 8), (c_double * 3)()
frame, columns = c_int64(), c_int64()
call("create", "int16", (c_int64 * 2)(2, 3), 2, byref(frame))
call("write_int16", frame, -1, pixels, len(pixels))
call("eval", "mean(frame, axis=0)", "frame", byref(frame), 1, "", None, 0, byref(columns), 1)
call("read_float64", columns, -1, means, len(means))
print("column means:", *(f"{mean:.1f}" for mean in means))

numbers = (c_double * 2)(3, 0)
clauses, body = "range(i, 0, 6), in(frame), val(level), sum(bright)", "if (frame[i] > level) bright++;"
call("loop", clauses, body, "", "frame", byref(frame), 1, "level, bright:int64", numbers, 2, 0)
print(f"pixels above 3: {numbers[1]:g}")

call("free_all")
try:
    call("read_float64", columns, -1, means, len(means))
except RuntimeError as error:
    print("after free_all:", error)
