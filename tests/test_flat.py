"""shoal/flat.h: its header, arrays, formulas, BLAS and FFTs."""

import ctypes as c
import re

import flat_binding as flat
import machine
import numpy as np
import pytest
from binding import BUILD, ROOT, TYPES
from flat_binding import call, create, download, evaluate, integers, refused, text, upload

pytestmark = pytest.mark.usefixtures("flat_on_cpu")


def test_the_header_has_only_what_an_import_wizard_can_read():
    directives = {"#ifndef SHOAL_FLAT_H", "#define SHOAL_FLAT_H", "#ifdef __STDC__", "#ifdef __cplusplus"}
    assert set(re.findall(r"^#.*", flat.CODE, flags=re.MULTILINE)) == directives | {"#else", "#endif"}
    declarations = r"^#.*|^typedef [\w ]+ shoal_u?int64;|\bint shoal_flat_\w+\([^()]*\);"
    assert re.sub(declarations, "", flat.CODE, flags=re.MULTILINE).split() == ["extern", '"C"', "{", "}"]
    array = r"(const )?((un)?signed )?(char|short|int|shoal_u?int64|float|double) \[\]"
    others = "shoal_int64", "shoal_int64 *", "double", "char *", "const char *"
    for name, parameters in flat.PROTOTYPES.items():
        for kind, parameter in parameters:
            assert kind in others or re.fullmatch(array, kind) or parameter == "status", name


def test_the_library_exports_the_header_and_no_other_flat_name():
    exported = machine.run("nm", "-D", "--defined-only", BUILD / "lib" / "libshoal.so").stdout
    assert set(re.findall(r"shoal_flat_(\w+)", exported)) == set(flat.PROTOTYPES)


def test_the_manual_gives_each_node_the_parameters_of_the_header():
    manual = (ROOT / "docs" / "labview.md").read_text()
    tables = re.findall(r"\*\*`shoal_flat_(\w+)`\*\*.*?\n\n(\|.*?)\n\n", manual, flags=re.DOTALL)
    assert len(tables) >= 8
    words = {"double": "DBL", "short": "I16", "int": "I32", "shoal_int64": "I64", "*": "pointer", "[]": "array"}
    for name, table in tables:
        rows = [[cell.strip(" `") for cell in row.split("|")[1:3]] for row in table.splitlines()[2:]]
        for (kind, parameter), (listed, setting) in zip(flat.PROTOTYPES[name], rows, strict=True):
            expected = "String" if "char" in kind else " ".join(map(words.get, kind.removeprefix("const ").split()))
            assert (listed, setting.split(",")[0].replace("CDB", "DBL")) == (parameter, expected)


def test_devices_are_listed_and_chosen():
    found = {}
    name, usable, description = c.create_string_buffer(32), integers(0), c.create_string_buffer(12)
    for index in range(100):
        call("list_device", index, name, len(name), usable, description, len(description))
        if not name.value:
            break
        found[name.value.decode()] = usable[0]
        assert 0 < len(description.value) < 12
    assert list(found.items())[-2:] == [("cpu", 1), ("serial", 1)]
    call("use", "serial")
    with refused(flat.DEVICE, "unknown device 'quantum'"):
        call("use", "quantum")
    assert text("device", create("int8")) == "serial"
    assert f'"{text("version")}"' in (ROOT / "include" / "shoal" / "core.h").read_text()


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_adding_is_one_call(device, dtype):
    machine.thin_out(device, dtype == "float64")
    a, b = np.random.default_rng(1).normal(size=(2, 1001)).astype(dtype)
    total = np.full(1002, 7, dtype)
    call(f"add_{dtype}", a, 1001, b, 1001, total, 1001)
    assert np.array_equal(total, [*(a + b), 7])
    call(f"add_{dtype}", a, 1001, b, 1001, a, 1001)
    assert np.array_equal(a, total[:-1])


def test_adding_checks_its_counts():
    a, total = np.arange(3.0), np.zeros(3)
    call("add_float64", a[2:], 1, a, 3, total, 3)
    assert total.tolist() == [2, 3, 4]
    call("add_float64", None, 0, None, 0, None, 0)
    for counts in (3, 2, 3), (3, 3, 2), (1, 1, 3), (1, 3, 1), (0, 3, 3):
        with refused(flat.SHAPE, "same count"):
            call("add_float64", a, counts[0], a, counts[1], total, counts[2])
    assert total.tolist() == [2, 3, 4]


@pytest.mark.parametrize("chosen", ["auto", "cpu"])
def test_a_formula_over_host_memory_is_one_call(chosen):
    call("use", chosen)
    frame, dark, means, count = np.arange(12.0), np.array([1.0, 0, 2]), np.zeros(4), integers(0)

    def column_means(columns, size):
        formula = "mean(a - b, axis=axis) * gain"
        numbers = "gain, axis:int32", np.array([1.5, 0]), 2
        call("eval_float64", formula, frame, 12, columns, dark, 3, 0, *numbers, means, size, count)

    with refused(flat.SHAPE, "3 elements, in the shape (3,), but `result_size` is 2"):
        column_means(3, 2)
    assert (count[0], means.any()) == (3, False)
    with refused(flat.SHAPE, "cannot fill rows of 5"):
        column_means(5, 4)
    column_means(3, 4)
    assert means.tolist() == [*(frame.reshape(4, 3) - dark).mean(0) * 1.5, 0]


def test_one_call_gives_one_real_result():
    for formula, code, words in ("a, a", flat.ARGUMENT, "has 2 results"), ("a * 1j", flat.TYPE, "is complex"):
        with refused(code, words):
            call("eval_float32", formula, np.float32([1]), 1, 0, None, 0, 0, "", None, 0, np.zeros(2), 2, integers(0))


def test_arrays_of_every_type_start_as_zeros_and_keep_their_bits(device):
    for dtype in TYPES:
        size = np.dtype(dtype).itemsize
        values = np.random.default_rng(size).integers(0, 2 if dtype == "bool" else 256, 15 * size, np.uint8)
        array = upload(values.view(dtype).reshape(3, 5))
        call("move", array, "serial")
        assert (text("type", array), text("device", array)) == (dtype, "serial")
        assert download(array).tobytes() == values.tobytes()
        call("free", upload(values))
        assert np.array_equal(download(create(dtype, 3, 5)), np.zeros((3, 5)))
    assert (download(create("int8")).shape, download(create("int8", 0, 2)).shape) == ((), (0, 2))


def test_copies_convert_and_stay_inside_the_array():
    array, part = create("int16", 2, 3), np.full(3, -1.0)
    call("write_float64", array, 4, np.array([7.0, 8]), 2)
    call("read_float64", array, 3, part, 2)
    assert part.tolist() == [0, 7, -1]
    with refused(flat.VALUE, "int16 cannot hold"):
        call("write_float64", array, 0, np.array([1, 0.5]), 2)
    with refused(flat.SHAPE, "but the count is 3: pass 6 for all of it"):
        call("read_float64", array, -1, part, 3)
    with refused(flat.ARGUMENT, "`start` is -2: pass a position"):
        call("read_float64", array, -2, part, 3)
    for start, count in (5, 2), (0, -1), (2**63 - 1, 1):
        with refused(flat.SHAPE, "outside an array of 6"):
            call("read_float64", array, start, part, count)
    assert download(array).tolist() == [[0, 0, 0], [0, 7, 8]]


def test_small_buffers_are_never_overrun():
    array, shape, rank, buffer = (
        create("complex128", 2, 3),
        integers(9, 9),
        integers(0),
        c.create_string_buffer(b"x" * 15),
    )
    with refused(flat.ARGUMENT, "room for 1 extents"):
        call("shape", array, shape, 1, rank, integers(0))
    assert (shape.tolist(), rank[0]) == ([9, 9], 2)
    with refused(flat.ARGUMENT, "needs 11"):
        call("type", array, buffer, 10)
    assert buffer.raw == b"\0" + b"x" * 14 + b"\0"
    status = flat.status_of("use", "äöü")
    assert [text("error", status, size=size) for size in (1, 18, 19)] == ["", "unknown device '", "unknown device 'ä"]


def test_a_formula_takes_named_arrays_and_numbers_and_gives_several_results(device):
    frame = np.random.default_rng(2).integers(-(2**15), 2**15, (37, 21), np.int16)
    array = upload(frame)
    means, scaled = evaluate("mean(frame, axis=0), frame * gain", {"frame": array}, {"gain": 2}, results=2)
    np.testing.assert_allclose(download(means), frame.mean(0))
    assert np.array_equal(download(scaled), frame * 2.0)


def test_a_number_has_the_type_after_its_name():
    made = evaluate(
        "a * n, where(flag, 1, 2)", {"a": upload(np.int8([3]))}, {"n : int64": 2, "flag:bool": 1}, results=2
    )
    assert [(download(array).dtype, download(array).item()) for array in made] == [("int8", 6), ("int64", 1)]


def test_a_formula_goes_into_its_own_operand():
    array = upload(np.array([[1.0, 2], [3, 4]]))
    flat.evaluate_into(array, "a + a.T", {"a": array})
    with refused(flat.SHAPE, "does not fit"):
        flat.evaluate_into(array, "ones(3)")
    assert download(array).tolist() == [[2, 5], [5, 8]]


@pytest.mark.parametrize(
    ("names", "count", "code", "words"),
    [
        ("x y", 2, flat.ARGUMENT, "lists 1, but the count of `numbers` is 2"),
        ("", 1, flat.ARGUMENT, "lists 0"),
        ("x y", 1, flat.SYNTAX, "needs a comma at `y`"),
        ("x,", 2, flat.SYNTAX, "needs a name"),
        ("x, x", 2, flat.ARGUMENT, "bound twice"),
        ("x:int", 1, flat.TYPE, "unknown type 'int'"),
        ("x:complex64", 1, flat.TYPE, "two numbers"),
        ("x:int32", 1, flat.VALUE, "`x` is 1.5, which int32 cannot hold"),
        ("x" * 64, 1, flat.LIMIT, "too long"),
        ("x," * 256 + "x", 257, flat.LIMIT, "the limit is 256"),
        ("x", -1, flat.ARGUMENT, "negative"),
        ("x", 1, flat.ARGUMENT, "the number of the formula's results is 2"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_wrong_lists_are_refused(names, count, code, words):
    result = integers(5)
    with refused(code, words):
        call("eval", "x, x", None, None, 0, names, np.full(257, 1.5), count, result, 1)
    assert result[0] == 0


@pytest.mark.parametrize("transform", ["fft", "ifft", "rfft", "irfft", "fft2", "ifft2", "rfft2", "irfft2"])
def test_transforms_agree_with_numpy(device, transform):
    machine.thin_out(device)
    parts = np.random.default_rng(3).normal(size=(2, 3, 6, 9))
    values = parts[0] if transform.startswith("r") else parts[0] + 1j * parts[1]
    if transform.startswith("ir"):
        values = getattr(np.fft, transform[1:])(parts[0])
    array, result = upload(values), integers(0)
    for length in 0, 9:
        call("fft", transform, array, length, result)
        size = None if not length else (6, length) if "2" in transform else length
        np.testing.assert_allclose(download(result[0]), getattr(np.fft, transform)(values, size), atol=1e-12)


def test_wrong_transforms_are_refused():
    with refused(flat.ARGUMENT, "unknown transform 'fft3'"):
        call("fft", "fft3", create("float32", 4), 0, integers(0))
    with refused(flat.VALUE, "`length` is -4"):
        call("fft", "fft", create("float32", 4), -4, integers(0))


def adjoint(x):
    return x.conj().T


def mirrored(triangle, mirror):
    return triangle + mirror(triangle) - mirror(np.diag(np.diag(triangle)))


def unit_lower(a):
    return np.tril(a, -1) + np.eye(len(a))


ALPHA, BETA = 0.5 - 2j, 1.5 + 1j
ROUTINES = [
    ("gemm", "CN", ALPHA, BETA, lambda a, b, c: ALPHA * adjoint(a) @ b + BETA * c),
    ("gemm", "nt", ALPHA, BETA, lambda a, b, c: ALPHA * a @ b.T + BETA * c),
    ("symm", "LU", ALPHA, BETA, lambda a, b, c: ALPHA * mirrored(np.triu(a), np.transpose) @ b + BETA * c),
    ("hemm", "RL", ALPHA, BETA, lambda a, b, c: ALPHA * b @ mirrored(np.tril(a), adjoint) + BETA * c),
    ("syrk", "UT", ALPHA, BETA, lambda a, b, c: np.triu(ALPHA * a.T @ a + BETA * c) + np.tril(c, -1)),
    ("herk", "LN", 2, 3, lambda a, b, c: np.tril(2 * a @ adjoint(a) + 3 * c) + np.triu(c, 1)),
    ("syr2k", "LN", ALPHA, BETA, lambda a, b, c: np.tril(ALPHA * (a @ b.T + b @ a.T) + BETA * c) + np.triu(c, 1)),
    ("her2k", "UC", 2j, 3, lambda a, b, c: np.triu(2j * (adjoint(a) @ b - adjoint(b) @ a) + 3 * c) + np.tril(c, -1)),
    ("trmm", "RLCU", ALPHA, None, lambda a, b, c: ALPHA * b @ adjoint(unit_lower(a))),
    ("trsm", "LUTN", ALPHA, None, lambda a, b, c: np.linalg.solve(np.triu(a).T, ALPHA * b)),
]


@pytest.mark.parametrize(("routine", "options", "alpha", "beta", "expected"), ROUTINES, ids=lambda x: str(x)[:5])
def test_level_3_agrees_with_numpy(device, routine, options, alpha, beta, expected):
    machine.thin_out(device)
    parts = np.random.default_rng(4).normal(size=(2, 3, 5, 5))
    matrices = parts[0] + 1j * parts[1] * (1 - np.eye(5)) + 3 * np.eye(5)
    a, b, result = map(upload, matrices)
    if beta is None:
        call(routine, options, alpha.real, alpha.imag, a, result := b)
    else:
        operands = [a] if routine.endswith("rk") else [a, b]
        call(routine, options, alpha.real, alpha.imag, *operands, beta.real, beta.imag, result)
    np.testing.assert_allclose(download(result), expected(*matrices), atol=1e-11)


def test_level_3_checks_its_options_and_numbers():
    a = upload(np.float32([[1, 2], [3, 4]]))
    for options, words in ("N", "letter 2"), ("UN", "letter 1 of the options 'UN' must be a form"), ("NNN", "give 2"):
        with refused(flat.ARGUMENT, words):
            call("gemm", options, 1, 0, a, a, 0, 0, a)
    with refused(flat.VALUE, "alpha"):
        call("gemm", "NN", 1, 1, a, a, 0, 0, a)
    call("gemm", "NN", 1, 0, a, a, 0, 0, a)
    assert download(a).tolist() == [[7, 10], [15, 22]]
