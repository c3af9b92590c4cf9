"""The shoal command: its arguments, what it computes and what it prints."""

import io
import re
from decimal import Decimal

import binding
import numpy as np
import pytest
from command import PROGRAM, printed, refusal, run

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def shown(values):
    np.save("shown.npy", values)
    return printed("a", "a=shown.npy")


def test_adds_numbers(device):
    assert printed("100 + 100", program=[PROGRAM, "--device", device]) == "200\n"


def test_averages_a_frame(device):
    frame = np.random.default_rng(1).integers(-3000, 3000, (64, 128), np.int16)
    frame.tofile("frame.raw")
    job = ["mean(a, axis=0), mean(a, axis=1)", "a=frame.raw:int16:64x128", "-o", "columns.csv", "-o", "rows.npy"]
    assert printed(*job, program=[PROGRAM, "--device", device]) == ""
    np.testing.assert_array_equal(np.loadtxt("columns.csv"), frame.mean(axis=0), strict=True)
    np.testing.assert_array_equal(np.load("rows.npy"), frame.mean(axis=1), strict=True)


def test_explains_on_standard_error(device):
    np.save("a.npy", np.arange(6, dtype=np.float32).reshape(2, 3))
    done = run("a * gain", "a=a.npy", "gain=0.1", "--explain", "-o", "b.npy", program=[PROGRAM, f"--device={device}"])
    assert (done.returncode, done.stdout) == (0, "")
    assert re.search(rf"read a\.npy \(float32 2x3\) in .* ms.*{device}\S* ran .*wrote b\.npy .* ms", done.stderr, re.S)
    np.testing.assert_array_equal(np.load("b.npy"), np.load("a.npy") * 0.1, strict=True)


def test_explains_bytes_wrapping_and_source():
    np.save("a.npy", np.ones((512, 512), np.int16))
    plan = run("mean(a*a)", "a=a.npy", "--explain").stderr
    assert re.search(r"ran a reduction .* moving 512\.0 KiB", plan)
    assert "`*` works in int16 here, and wraps outside -32768 to 32767" in plan
    assert "KERNEL" not in plan
    plan = run("mean(a.astype(int)**2 + 1)", "a=a.npy", "--explain=source").stderr
    assert "wraps outside" not in plan
    assert re.search(r"kernel's source is:.*KERNEL.*end of the source.*ran a reduction", plan, re.S)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["-a**2", "a=3"], "-9"),
        (["--a", "a=3"], "3"),
        (["-h", "h=3"], "-3"),
        (["a=3", "a + 1"], "4"),
        (["a==b", "a=3", "b=3"], "True"),
        (["m = a + 1; a - m", "a=3"], "-1"),
        (["m=a+1;a-m", "a=3"], "-1"),
        (["a=3", "m=a+1\na-m"], "-1"),
        (["a", "--device", "serial", "a=3"], "3"),
        (["--", "-o", "o=3"], "-3"),
        (["o=3", "--", "-o"], "-3"),
        (["e", "e=2"], "2"),
    ],
)
def test_tells_the_formula_from_options_and_bindings(arguments, expected):
    assert printed(*arguments) == expected + "\n"


def test_reads_back_the_numbers_that_it_prints():
    numbers = ["0", "-9223372036854775808", "18446744073709551615", "0.1", "-0.5", "1e-05", "0.0001", "1e+16", "5e-324"]
    numbers += ["1.7976931348623157e+308", "nan", "-inf", "True", "False", "1.5-2j", "nan+infj"]
    bindings = {f"x{k}": number for k, number in enumerate(numbers)}
    assert printed(", ".join(bindings), *map("=".join, bindings.items())).split() == numbers


def test_reads_other_spellings_of_numbers():
    assert printed("a, b, c, d, f", "a=0x1F", "b=+7", "c=2j", "d=-0.", "f=.5E3") == "31\n7\n0+2j\n-0\n500\n"


def test_bound_numbers_are_weak():
    np.save("a.npy", np.array([100, 127], np.int8))
    assert printed("a + k", "a=a.npy", "k=1") == "101\n-128\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "no formula"),
        (["a=1"], "no formula"),
        (["1", "+", "2"], "in quotes"),
        (["a", "frame.npy"], "NAME=FILE"),
        (["--explian", "1"], "--explian is not an option"),
        (["1", "--device"], "--device needs"),
        (["1", "--device="], "--device needs"),
        (["1", "-o"], "-o needs"),
        (["a", "a=missing.npy", "-o", "a.xls"], ".npy, .csv, .txt"),
        (["1, 2", "-o", "a.npy", "-o", "a.npy"], "given twice"),
        (["1, 2", "-o", "a.npy"], "2 results, and -o names 1 file"),
        (["1", "-o", "a.npy", "-o", "b.npy"], "1 result, and -o names 2 files"),
        (["1", *(word for k in range(33) for word in ("-o", f"{k}.npy"))], "more than 32"),
        (["a", "a=1", "a=2"], "bound twice"),
        (["a", "a="], "nothing follows a="),
        (["a", "a=18446744073709551616"], "64 bits"),
        (["a", "a=-9223372036854775809"], "64 bits"),
        (["a", "a=1+2"], "neither a number nor a file"),
        (["a", "a=frame.raw"], "frame.raw:int16:2048x2048"),
        (["a", "a=frame.raw:short:4"], "'short' is not a type"),
        (["a", "a=frame.raw:int16:4x"], "not a whole number"),
        (["a", "a=frame.raw:int16:-4"], "not a whole number"),
        (["a", "a=frame.raw:int16:4,4"], "joined by x"),
        (["a", "a=frame.raw:int16:1x1x1x1x1x1x1x1x1"], "more than 8 axes"),
    ],
)
def test_wrong_usage(arguments, words, tmp_path):
    assert words in refusal(2, *arguments)
    assert not list(tmp_path.iterdir())


def test_failed_jobs():
    assert "unknown device 'abacus'" in refusal(1, "--device", "abacus", "1")
    assert "`b` is not bound" in refusal(1, "a + b", "a=1")
    assert refusal(1, "1 + * 2").endswith("  1 + * 2\n      ^\n")


def test_help_and_version():
    assert printed("--help") == printed("-h", program=[PROGRAM])
    assert "shoal 'mean(a, axis=0)' a=frame.npy" in printed("--help")
    assert re.fullmatch(r"shoal \d+\.\d+\.\d+\n", printed("--version"))


def test_lists_devices_as_they_are():
    lines = dict(line.split(maxsplit=1) for line in run("--devices", program=[PROGRAM]).stdout.splitlines())
    assert {name.split(":")[0] for name in lines} == {"cuda", "opencl", "cpu", "serial"}
    for name, description in lines.items():
        done = run("--device", name, "1", program=[PROGRAM])
        assert description.startswith("unusable: ") == (done.returncode != 0)
        assert not done.returncode or description.removeprefix("unusable: ") in done.stderr


def test_lays_out_each_rank():
    assert shown(np.int8(7)) == "7\n"
    assert shown(np.array([True, False])) == "True\nFalse\n"
    assert shown(np.arange(6).reshape(2, 3)) == "0,1,2\n3,4,5\n"
    assert shown(np.arange(8).reshape(2, 2, 2)) == "0,1\n2,3\n\n4,5\n6,7\n"
    assert shown(np.arange(4).reshape(2, 2, 1, 1)) == "0\n\n1\n\n2\n\n3\n"
    assert shown(np.zeros((3, 0))) == ""


def test_separates_results():
    np.save("a.npy", np.arange(2))
    assert printed("7, 8, a, 9", "a=a.npy") == "7\n8\n\n0\n1\n\n9\n"


def test_rows_continue_across_pieces():
    values = np.arange(3 * 701 * 1001, dtype=np.int64).reshape(3, 701, 1001)
    tables = [np.loadtxt(io.StringIO(table), np.int64, delimiter=",") for table in shown(values).split("\n\n")]
    np.testing.assert_array_equal(tables, values)


@pytest.mark.parametrize("type_name", [name for name in binding.TYPES if "int" in name])
def test_prints_integers(type_name):
    values = [np.iinfo(type_name).min, 0, 10, np.iinfo(type_name).max]
    assert shown(np.array(values, type_name)).split() == [str(value) for value in values]


def hard_reals(real):
    """Random bits, and each power of two and of ten with its neighbours."""
    facts = np.finfo(real)
    random = np.frombuffer(np.random.default_rng(2).bytes(30000 * facts.bits // 8), real)
    twos = np.ldexp(real(1), np.arange(facts.minexp - facts.nmant, facts.maxexp))
    with np.errstate(over="ignore"):
        powers = np.concatenate([twos, np.array([float(f"1e{k}") for k in range(-323, 309)]).astype(real)])
        neighbours = [np.nextafter(powers, real(0)), np.nextafter(powers, real(np.inf))]
    plain = np.concatenate([np.arange(2000) / 1000, np.arange(200) * facts.smallest_subnormal]).astype(real)
    values = np.concatenate([random, powers, *neighbours, plain])
    return values[np.isfinite(values)]


def test_prints_doubles_as_python_does():
    values = hard_reals(np.float64)
    assert shown(values).split() == [repr(value).removesuffix(".0") for value in values.tolist()]


def test_prints_floats_with_the_digits_of_numpy():
    values = hard_reals(np.float32)
    assert [Decimal(line) for line in shown(values).split()] == [Decimal(str(value)) for value in values]


@pytest.mark.parametrize("type_name", ["complex64", "complex128"])
def test_prints_complex_numbers_as_python_reads_them(type_name):
    lines = ["0.1+0.2j", "-0-0j", "1e+20-1e-07j", "nan+nanj", "-inf-infj"]
    assert shown(np.array([complex(line) for line in lines], type_name)).split() == lines


@pytest.mark.parametrize("arguments", [["1"], ["a", "a=a.npy"], ["--help"]])
def test_reports_a_failure_to_print(arguments):
    np.save("a.npy", np.arange(100000))
    with open("/dev/full", "wb") as full:
        assert refusal(1, *arguments, stdout=full).count("cannot write standard output: No space") == 1
