"""shoal/big.h against GMP, on operands biased to carries and edges."""

import ctypes as c
import math
import random
import re
from fractions import Fraction

import big_trials
import machine
import numpy as np
import program
import ptx
import pytest
import shoal
from big_trials import PRODUCTS, Trial
from binding import ROOT, library

PLAIN = pytest.param(None, id="uint64_t")


def need_groups(device):
    if device in ("cpu", "serial"):
        pytest.skip("group kernels need CUDA or OpenCL")


def test_the_header_the_manual_and_the_tests_list_the_same_functions():
    headers = ROOT / "include" / "shoal"
    declared = set(re.findall(r"#define shoal_big_(\w+)\(", (headers / "big.h").read_text()))
    assert declared == {*big_trials.FUNCTIONS, "set", "resize", "load", "store", "to_text", "from_text"}
    assert set(re.findall(r" shoal_u64_(\w+)\(", (headers / "big" / "big_u64.h").read_text())) == set(big_trials.PLAIN)
    manual = set(re.findall(r"`(\w+)[(`]", (ROOT / "docs" / "big.md").read_text()))
    assert declared | set(big_trials.PLAIN) <= manual


@pytest.mark.parametrize("bits", [PLAIN, 96, 288, 4096])
def test_every_function_in_a_loop_from_text(device, bits):
    machine.thin_out(device, bits is None)
    Trial(bits, 60).run_text().check()


@pytest.mark.parametrize("bits", [PLAIN, 64, 1056])
def test_every_function_in_a_group_kernel(device, bits):
    need_groups(device)
    machine.thin_out(device, bits == 64)
    Trial(bits, 60).run_group().check()


@pytest.mark.parametrize("bits", [32, 128, 480, 1056, 2048, 4064])
def test_products_at_more_widths(device, bits):
    machine.thin_out(device)
    Trial(bits, 100, PRODUCTS).run_text().check()


@pytest.mark.parametrize(("compiler", "bits"), [("gcc", 96), ("clang++", 64)])
def test_every_function_in_shoal_for(tmp_path, device, compiler, bits):
    machine.thin_out(device)
    Trial(bits, 20).run_compiled(tmp_path, compiler).check()
    assert shoal.last_device().startswith(device)


@pytest.mark.parametrize(
    ("build", "bits"),
    [
        ("gcc -O2", 32),
        ("gcc -O3", 224),
        ("g++ -O2", 1056),
        ("clang -O1 -fsanitize=undefined,bounds -fsanitize-trap=all", 4096),
        ("clang -O1 -fsanitize=undefined,bounds -fsanitize-trap=all", 160),
        ("gcc -O1", None),
        ("gcc -O1 -U__SIZEOF_INT128__", None),
        ("gcc -O1 -U__SIZEOF_INT128__", 288),
    ],
)
def test_every_function_on_the_host(tmp_path, build, bits):
    shoal.use("serial")
    Trial(bits, 60).run_compiled(tmp_path, *build.split()).check()


@pytest.mark.parametrize("bits", [PLAIN, 32, 96, 256, 992, 1632, 4096])
def test_nvidias_carry_chains_compile_and_are_right_when_emulated(tmp_path, mock_cuda, bits):
    trial = Trial(bits, 60, PRODUCTS if (bits or 0) > 256 else None)
    names = ["montgomery_square"] if (bits or 0) > 96 else trial.names[:8]
    log = machine.run_python(
        f"library.shoal_kernel_create.restype = c.c_void_p\n"
        f"source = {Trial(bits, 0, names).kernel().encode()}\n"
        f"kernel = c.c_void_p(library.shoal_kernel_create(source, b'trial', None, 32, None))\n"
        f"check(not kernel)",
        SHOAL_LOG=1,
        SHOAL_LOG_SOURCE=1,
        **mock_cuda,
    ).stderr
    (tmp_path / "chains.cpp").write_text(
        f"""{ptx.as_cplusplus(log)}
        extern "C" void trial(int n, const int *chosen, const uint32_t *given, uint32_t *results) {{
            for (int i = 0; i < n; i++) {{ {trial.body()} }} }}"""
    )
    machine.output_of("g++", "-shared", "-fPIC", tmp_path / "chains.cpp", "-o", tmp_path / "chains.so")
    arrays = (array.ctypes.data_as(c.c_void_p) for array in (trial.chosen, trial.given, trial.results))
    c.CDLL(str(tmp_path / "chains.so")).trial(len(trial.cases), *arrays)
    trial.check()


# name: (its arguments, the exact answer, the bits to which it is right)
DOUBLE_DOUBLE = {
    "two_sum": ("a.hi, b.hi", None, None),
    "two_product": ("a.hi, b.hi", None, None),
    "negate": ("a", lambda a, b: -a, 200),
    "add": ("a, b", lambda a, b: a + b, 104),
    "subtract": ("a, b", lambda a, b: a - b, 104),
    "multiply": ("a, b", lambda a, b: a * b, 103),
    "divide": ("a, b", lambda a, b: a / b, 102),
    "sqrt": ("a.hi < 0 ? shoal_dd_negate(a) : a", lambda a, b: Fraction(math.isqrt(int(abs(a) * 4**400)), 2**400), 103),
}
DOUBLE_DOUBLE_BODY = (
    "shoal_dd a = {x[4 * i], x[4 * i + 1]}, b = {x[4 * i + 2], x[4 * i + 3]}, r;"
    + "".join(
        f"r = shoal_dd_{name}({arguments}); y[20 * i + {2 * k}] = r.hi; y[20 * i + {2 * k + 1}] = r.lo;"
        for k, (name, (arguments, _, _)) in enumerate(DOUBLE_DOUBLE.items())
    )
    + "r = shoal_dd_two_sum(a.hi * b.hi, a.lo); y[20 * i + 16] = r.hi; y[20 * i + 17] = r.lo;"
    + "y[20 * i + 18] = shoal_dd_compare(a, b);"
)
UNUSUAL = [(math.inf, 2), (2, math.inf), (1, 0), (0, 0), (math.nan, 1), (1.7e308, 1.7e308), (-math.inf, math.inf)]


def double_doubles():
    """Pairs whose high parts often cancel or are next to a power of 2, then the unusual ones."""
    rng, rows = random.Random(2), []
    for _ in range(600):
        a, b = (rng.choice([rng.uniform(-2, 2), 1 + 2**-52, 1 - 2**-53]) * 2.0 ** rng.randint(-60, 60) for _ in "ab")
        b = rng.choice([b, a, -a, math.nextafter(-a, 0)])
        rows.append(
            [part for hi in (a, b) for part in (hi, math.ulp(hi) * rng.choice([0, 0.249, rng.uniform(-0.25, 0.25)]))]
        )
    return np.array(rows + [[a, 0, b, 0] for a, b in UNUSUAL])


def check_double_doubles(x, y):
    usual = len(x) - len(UNUSUAL)
    for given, row in zip(x[:usual].tolist(), y[:usual].tolist(), strict=True):
        a_hi, a_lo, b_hi, b_lo = map(Fraction, given)
        a, b, got = a_hi + a_lo, b_hi + b_lo, [Fraction(row[k]) + Fraction(row[k + 1]) for k in range(0, 18, 2)]
        assert [got[0], got[1], got[8]] == [a_hi + b_hi, a_hi * b_hi, Fraction(given[0] * given[2]) + a_lo], given
        assert [float(each) for each in got] == row[:18:2], given
        assert row[18] == (a > b) - (a < b), given
        for (name, (_, exact, bits)), value in zip(DOUBLE_DOUBLE.items(), got, strict=False):
            assert not exact or abs(value - exact(a, b)) <= abs(exact(a, b)) / 2**bits, (name, given)
    a, b = x[usual:, 0], x[usual:, 2]
    with np.errstate(all="ignore"):
        plain = np.stack([a + b, a * b, -a, a + b, a - b, a * b, a / b, np.sqrt(abs(a))], 1)
    np.testing.assert_array_equal(y[usual:, :16:2], plain)
    assert not y[usual:, 1:16:2][~np.isfinite(plain)].any()


def run_double_doubles(x):
    y = np.zeros((len(x), 20))
    shoal.loop("range(i, 0, n), in(x), inout(y)", DOUBLE_DOUBLE_BODY, n=len(x), x=x.ravel(), y=y.ravel())
    return y


def test_double_doubles_keep_their_bounds_and_have_the_same_bits_everywhere(device):
    x = double_doubles()
    y = run_double_doubles(x)
    check_double_doubles(x, y)
    if device not in ("cpu", "serial"):
        source = f"""SHOAL_KERNEL void trial(int n, const double *x, double *y) {{
            const int64_t i = shoal_global_index(); if (i < n) {{ {DOUBLE_DOUBLE_BODY} }} }}"""
        np.testing.assert_array_equal(big_trials.run_kernel(source, len(x), x, np.zeros_like(y)), y)
    shoal.use("cpu")
    np.testing.assert_array_equal(run_double_doubles(x), y)


@pytest.mark.parametrize("compiler", ["gcc", "clang++"])
def test_double_doubles_do_not_depend_on_contraction(tmp_path, compiler):
    x = double_doubles()
    y = np.zeros((len(x), 20))
    loop = f"for (int i = 0; i < n; i++) {{ {DOUBLE_DOUBLE_BODY} }}"
    flags = ["-O3", "-march=native", "-ffp-contract=fast"]
    big_trials.run_compiled(tmp_path, compiler, flags, "const double *x, double *y", loop, len(x), x, y)
    check_double_doubles(x, y)


@pytest.mark.parametrize("limbs", [1, 3, 128, 256])
def test_numbers_go_to_text_and_back(limbs):
    rng, room = random.Random(limbs), c.create_string_buffer(32 * limbs // 3 + 2)
    for value in [0, 2 ** (32 * limbs) - 1, *(big_trials.biased(rng, 32 * limbs) for _ in range(10))]:
        for text in (str(value), f" 0X00{value:x}\r\n", f"0x{value:X}"):
            number = c.create_string_buffer(4 * limbs)
            assert library.shoal_limbs_from_text(number, limbs, text.encode()) == 0
            assert int.from_bytes(number.raw, "little") == value
        assert library.shoal_limbs_to_text(number, limbs, room, c.c_size_t(len(room))) == 0
        assert room.value.decode() == str(value)
        assert library.shoal_limbs_to_text(number, limbs, room, c.c_size_t(len(str(value)))) != 0
        assert room.value == b""


@pytest.mark.parametrize("text", ["", "0x", "-1", "1 2", "12a", "1e3", "4294967296", "0x100000000"])
def test_a_text_that_is_no_number_of_the_width_is_refused(text):
    number = c.c_uint32(7)
    assert library.shoal_limbs_from_text(c.byref(number), 1, text.encode()) != 0
    assert f"`{text}`" in library.shoal_error().decode()
    assert number.value == 7


@pytest.mark.parametrize("compiler", ["gcc", "clang", "g++"])
def test_numbers_are_listed_shared_nested_and_resized(tmp_path, device, compiler):
    machine.thin_out(device, compiler == "gcc")
    built = program.build_source(tmp_path, (machine.TESTS / "programs" / "wide.c").read_text(), compiler)
    assert built.returncode == 0, built.stderr
    m = 7 << 64 | 5
    wanted = [((2**96 - 1 - i) ** 2 * 3 % 2**192 >> 3) % m for i in range(3)]
    assert machine.output_of(tmp_path / "main", SHOAL_DEVICE=device).split() == [*map(str, wanted), "3"]


@pytest.mark.parametrize("compiler", ["gcc", "g++"])
def test_the_compiler_refuses_numbers_of_two_widths(tmp_path, compiler):
    source = """#include <shoal/big.h>
        int main(void) { shoal_big64 a = {{1}}; shoal_big96 b = {{2}}; return shoal_big_compare(a, b); }"""
    assert re.search(
        "differ in width|conflicting types", program.build_source(tmp_path, source, compiler, "-fsyntax-only").stderr
    )


@pytest.mark.parametrize("name", ["shoal_big100", "shoal_big4128", "shoal_big_cube"])
def test_a_name_that_the_header_lacks_is_refused(device, name):
    body = f"shoal_big64 a = {{{{1}}}}; {name}(a);" if "cube" in name else f"{name} a;"
    with pytest.raises(shoal.CompileError, match=f"no `{name}`.*multiples of 32 up to 4096"):
        shoal.loop("range(i, 0, 1)", body)
