"""shoal/flat.h among other threads, in awkward hosts, and beside a user's own CUDA library."""

import ctypes as c
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import flat_binding as flat
import machine
import numpy as np
import pytest
from binding import BUILD, ROOT
from flat_binding import call, create, download, evaluate, integers, on_new_thread, refused, status_of, upload
from program import linking

pytestmark = pytest.mark.usefixtures("flat_on_cpu")

EXAMPLES = ROOT / "examples" / "flat"
HANDLES = {"array", "a", "b", "c", "result"}
VALID_TEXTS = {
    "formula": "x",
    "array_names": "x",
    "clauses": "range(i, 0, 1)",
    "device": "cpu",
    "type": "int8",
    "transform": "fft",
}
COUNTS = {"number_count": 0, "rank": 1, "name_size": 64}
OPTIONS = {"gemm": "NN", "symm": "LU", "hemm": "LU", "trmm": "LUNN", "trsm": "LUNN"}


def plausible_arguments(name, handle):
    """Arguments with which a call gets as far as its handles."""

    def argument(kind, parameter):
        if kind == "const char *":
            return OPTIONS.get(name, "UN") if parameter == "options" else VALID_TEXTS.get(parameter, "")
        if kind not in flat.NUMBERS:
            return np.full(8, handle if parameter == "arrays" else 0, np.int64)
        return handle if parameter in HANDLES else COUNTS.get(parameter, int(parameter.endswith(("count", "size"))))

    return [argument(*parameter) for parameter in flat.PROTOTYPES[name]]


def test_every_call_refuses_a_handle_that_is_stale_forged_or_something_else():
    freed, swept = create("float64", 2, 2), create("float64", 2, 2)
    call("free", freed)
    call("free_all")
    live = upload(np.eye(2))
    pointer = integers(0)
    call("export", live, pointer, integers(0), integers(0))
    others = [status_of("use", "none"), int(pointer[0])]
    takers = [
        name
        for name, parameters in flat.PROTOTYPES.items()
        if any(
            parameter == "arrays" or (kind == "shoal_int64" and parameter in HANDLES) for kind, parameter in parameters
        )
    ]
    assert len(takers) == 43
    for handle in freed, swept, live + 1, live % 2**32, live ^ 2**63 - 1, -live, 1, -1, -(2**63), *others:
        for name in takers:
            with refused(flat.ARGUMENT, f"{handle}, is no array's"):
                call(name, *plausible_arguments(name, handle))
    call("free", 0)
    with refused(flat.ARGUMENT, "the handle of `x` is 0"):
        evaluate("x", {"x": 0})
    assert download(int(float(live))).tolist() == [[1, 0], [0, 1]]


def test_no_null_pointer_is_followed():
    live = create("float64", 1, 1)
    for name, parameters in flat.PROTOTYPES.items():
        for place, (kind, parameter) in enumerate(parameters):
            if kind in flat.NUMBERS or parameter in ("shared", "number_names", "numbers"):
                continue
            arguments = plausible_arguments(name, live)
            arguments[place] = None
            said = flat.message(status_of(name, *arguments))
            assert "NULL" in said or "array_names lists 0" in said, (name, parameter, said)


def test_each_failure_keeps_its_own_message_for_any_thread():
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda k: status_of("use", f"card{k}"), range(500)))
        assert len({status_of("use", "the same mistake") for _ in range(2000)}) == 1
        messages = list(pool.map(flat.message, statuses))
    assert all(f"'card{k}'" in message for k, message in enumerate(messages))
    for k in range(1024):
        status_of("use", f"later{k}")
    assert "later failures have replaced its message" in flat.message(statuses[0])
    assert flat.message(0) == ""


def test_threads_that_write_one_array_take_turns(device):
    machine.thin_out(device)
    a, b = create("int64", 5000), create("int64", 5000)

    def work(role):
        for _ in range(40):
            if role % 4 == 0:
                flat.evaluate_into(a, "a + 1 + b * 0", {"a": a, "b": b})
            elif role % 4 == 1:
                flat.loop("range(i, 0, 5000), inout(a), in(b)", "a[i]++;", {"b": b, "a": a})
            elif role % 4 == 2:
                flat.evaluate_into(b, "a + 1 + b * 0", {"a": a, "b": b})
            else:
                assert np.ptp(download(a)) == np.ptp(download(b)) == 0

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))
    assert download(a).tolist() == [4 * 40] * 5000


def test_freeing_during_a_call_gives_the_right_answer_or_an_error():
    values, latest, done = np.arange(50000.0), [0], threading.Event()

    def use():
        right = 0
        while right < 50:
            try:
                latest[0] = array = upload(values)
                assert np.array_equal(download(evaluate("a + a", {"a": array})), 2 * values)
                right += 1
            except flat.FlatError as error:
                assert "is no array's" in str(error)

    def free():
        while not done.wait(0.002):
            status_of("free", latest[0])
            done.wait(0.002)
            call("free_all")

    with ThreadPoolExecutor(4) as pool:
        freeing = pool.submit(free)
        try:
            for user in [pool.submit(use) for _ in range(3)]:
                user.result()
        finally:
            done.set()
        freeing.result()


def test_a_host_with_traps_and_a_tiny_stack_is_served_and_left_as_it_was(device, tmp_path):
    machine.thin_out(device, device == "opencl")
    source, program = machine.TESTS / "programs" / "awkward_host.c", tmp_path / "host"
    options = ["-D_GNU_SOURCE", f"-I{ROOT / 'include'}", "-pthread", "-ldl", "-lm"]
    built = machine.run("cc", source, "-o", program, *options)
    assert built.returncode == 0, built.stderr
    cold = {"SHOAL_CACHE": tmp_path, "POCL_KERNEL_CACHE": 0}
    done = machine.run(program, BUILD / "lib" / "libshoal.so", SHOAL_DEVICE=device, **cold)
    assert (done.returncode, done.stdout) == (0, "inf 1 0.10000000000000001\n" * 2), done.stderr


def test_a_decimal_comma_in_the_host_changes_nothing(german_locale):
    code = """
import flat_binding as flat, locale
locale.setlocale(locale.LC_ALL, 'de_DE')
print(flat.download(flat.evaluate('x * 1.5', numbers={'x': 0.5})))
print(flat.loop('range(i, 0, 2), sum(t)', 't += 1.25 + M_PI_2 * 0;', numbers={'t': 0.25}))
"""
    assert machine.run_python(code, SHOAL_DEVICE="cpu", LOCPATH=german_locale).stdout == "0.75\n[2.75]\n"


def test_a_forked_child_is_served():
    code = """
import flat_binding as flat
array = flat.upload(np.arange(3))
if not os.fork():
    os._exit(int(flat.download(array).sum()))
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    assert machine.run_python(code, SHOAL_DEVICE="cpu").stdout == "3\n"


def check_example(done):
    lines = done.stdout.splitlines()
    assert lines[:3] == ["100 + 100 = 200", "column means: 2.5 4.0 5.5", "pixels above 3: 3"], done.stderr
    assert lines[3].startswith("after free_all: the handle of `array`")
    assert done.returncode == 0
    return lines[4:]


def test_the_ctypes_example(device):
    machine.thin_out(device)
    command = sys.executable, EXAMPLES / "threads.py", BUILD / "lib" / "libshoal.so"
    assert check_example(machine.run(*command, SHOAL_DEVICE=device)) == []


def test_the_fortran_example(device, tmp_path):
    machine.thin_out(device)
    machine.need("gfortran")
    options = ["-std=f2018", "-Wall", "-Werror", "-fopenmp", "-ffpe-trap=invalid,zero,overflow"]
    built = machine.run("gfortran", *options, EXAMPLES / "threads.f90", "-o", tmp_path / "threads", *linking())
    assert built.returncode == 0, built.stderr
    done = machine.run(tmp_path / "threads", SHOAL_DEVICE=device, OMP_WAIT_POLICY="passive")
    assert check_example(done) == ["changes of thread: 8"]


def test_an_exported_array_keeps_its_memory_and_only_cuda_wraps():
    array, pointer = upload(np.arange(3.0)), integers(0)
    call("export", array, pointer, integers(0), integers(0))
    flat.evaluate_into(array, "a + a", {"a": array})
    assert list((c.c_double * 3).from_address(int(pointer[0]))) == [0, 2, 4]
    context, queue = integers(1), integers(1)
    call("queue", context, queue)
    assert (context[0], queue[0]) == (0, 0)
    with refused(flat.ARGUMENT, "cannot leave cpu"):
        call("move", array, "serial")
    with refused(flat.DEVICE, "only memory on cuda"):
        call("wrap", "float64", integers(3), 1, pointer[0], integers(0))


def test_a_users_own_cuda_library_shares_memory_from_fresh_threads(device, tmp_path):
    if not device.startswith("cuda") or not shutil.which("nvcc"):
        pytest.skip("needs nvcc and an NVIDIA card")
    options = "-shared", "-Xcompiler", "-fPIC", "-arch=native", "-lcuda"
    built = machine.run("nvcc", *options, EXAMPLES / "own_library.cu", "-o", tmp_path / "libown.so")
    assert built.returncode == 0, built.stderr
    library, count = c.CDLL(str(tmp_path / "libown.so")), 1 << 22

    def own(name, *arguments):
        passed = [each.ctypes if isinstance(each, np.ndarray) else c.c_int64(each) for each in arguments]
        assert on_new_thread(getattr(library, f"own_{name}"), *passed) == 0

    array, pointer, context, queue = create("float32", count), integers(0), integers(0), integers(0)
    on_new_thread(call, "export", array, pointer, context, queue)
    for _ in range(2):
        flat.evaluate_into(array, "a / 2 + 1", {"a": array})
        own("add_position", pointer[0], count, context[0], queue[0])
    assert np.array_equal(download(array), 1.5 * np.arange(count) + 1.5)

    wrapped, device_handles = integers(0), (integers(0), integers(0))
    on_new_thread(call, "queue", *device_handles)
    assert device_handles == (context, queue)
    own("allocate", 4 * count, context[0], queue[0], pointer)
    for address, extent in (array // 16 * 16, count), (pointer[0], 2**30), (0, count):
        with pytest.raises(flat.FlatError, match="cannot be wrapped"):
            call("wrap", "float32", integers(extent), 1, address, wrapped)
    on_new_thread(call, "wrap", "float32", integers(count), 1, pointer[0], wrapped)
    flat.evaluate_into(wrapped[0], "a + 2", {"a": wrapped[0]})
    own("add_position", pointer[0], count, context[0], queue[0])
    assert np.array_equal(download(wrapped[0]), np.arange(count) + 2)
    call("free", wrapped[0])
    own("release", pointer[0], context[0])
