"""The calls of shoal/big_batch.h, against GMP, on operands that are biased to carries and edges."""

import contextlib
import ctypes as c
import random

import binding
import machine
import numpy as np
import pytest
from big_trials import biased, divide, gmp, inverse, is_strong, power
from binding import ShoalError, library

WITH_SECOND_RESULT = {"add", "subtract", "divide", "inverse"}


def limbs(numbers, bits, dtype=None):
    dtype = dtype or (np.uint32 if bits % 64 else np.uint64)
    raw = np.frombuffer(b"".join(number.to_bytes(bits // 8, "little") for number in numbers), dtype)
    return raw.reshape(len(numbers), bits // 8 // raw.itemsize)


def call_on_arrays(name, *arguments, wants_second=True):
    """The results as NumPy's arrays."""
    function, second = library["shoal_batch_" + name], c.c_void_p(1)
    function.restype = c.c_void_p
    with contextlib.ExitStack() as stack:
        given = [binding.upload(value) if isinstance(value, np.ndarray) else c.c_int64(value) for value in arguments]
        wants_second &= name in WITH_SECOND_RESULT
        made = [c.c_void_p(function(*given, c.byref(second) if wants_second else None))] + [second] * wants_second
        for array in given + made:
            if isinstance(array, c.c_void_p):
                stack.callback(library.shoal_free, array)
        assert bool(made[0]) == bool(made[-1])
        binding.check(not made[0])
        return [binding.download(array) for array in made]


def numbers_in(result):
    return [int.from_bytes(row.tobytes(), "little") for row in result] if result.ndim == 2 else result.tolist()


def call(name, bits, *columns, **options):
    """The result for each row, or a pair of them."""
    arguments = [limbs(column, bits) if isinstance(column, list) else column for column in columns]
    results = [numbers_in(result) for result in call_on_arrays(name, *arguments, **options)]
    return results[0] if len(results) == 1 else list(zip(*results, strict=True))


def columns(bits, count, rows=150):
    """`count` columns, whose first rows are all the pairings of the extreme values."""
    generator, ends = random.Random(bits), [0, 1, 2, (1 << bits) - 1]
    made = [[ends[row // 4**k % 4] for row in range(4**count)] for k in range(count)]
    return [column + [biased(generator, bits) for _ in range(rows - len(column))] for column in made]


def montgomery_product(bits, a, b, modulus):
    return divide(a * b * inverse(1 << bits, modulus), modulus)[1]


# The count of operands, what the last of them must be made into, and the right answer.
ORACLES = {
    "add": (2, int, lambda bits, a, b: (gmp("add", a, b)[0] % (1 << bits), a + b >= 1 << bits)),
    "subtract": (2, int, lambda bits, a, b: (gmp("sub", a, b)[0] % (1 << bits), a < b)),
    "compare": (2, int, lambda bits, a, b: (a > b) - (a < b)),
    "multiply": (2, int, lambda bits, a, b: gmp("mul", a, b)[0]),
    "square": (1, int, lambda bits, a: gmp("mul", a, a)[0]),
    "divide": (2, lambda b: b or 3, lambda bits, a, b: divide(a, b)),
    "gcd": (2, int, lambda bits, a, b: gmp("gcd", a, b)[0]),
    "inverse": (2, int, lambda bits, a, m: (inverse(a, m), m > 0 and gmp("gcd", a, m)[0] == 1)),
    "montgomery_product": (3, lambda modulus: modulus | 1, montgomery_product),
}


def keep_widths(device, bits, cpu, opencl):
    """Every kernel takes a compiler's time, so only a real card gets all the widths."""
    if not machine.is_gpu(device) and bits not in {"cpu": cpu, "opencl": opencl}.get(device, ()):
        pytest.skip("left to real cards")


@pytest.mark.parametrize("bits", [32, 96, 256, 1056, 4096])
@pytest.mark.parametrize("name", ORACLES)
def test_arithmetic(device, name, bits):
    keep_widths(device, bits, cpu=(32, 96, 4096), opencl=[96] if name in {"add", "divide"} else [])
    count, mend, oracle = ORACLES[name]
    operands = columns(bits, count)
    operands[-1] = list(map(mend, operands[-1]))
    assert call(name, bits, *operands) == [oracle(bits, *row) for row in zip(*operands, strict=True)]


@pytest.mark.parametrize("bits", [96, 4096])
def test_shifts(device, bits):
    keep_widths(device, bits, cpu=(96, 4096), opencl=())
    (numbers,) = columns(bits, 1)
    for count in 0, 1, 31, 32, 33, 64, bits - 1, bits, bits + 1, 1 << 32, 1 << 62:
        cut = min(count, bits)
        assert call("shift_left", bits, numbers, count) == [(a << cut) % (1 << bits) for a in numbers]
        assert call("shift_right", bits, numbers, count) == [a >> cut for a in numbers]


def check_powers(bits, exponent_bits, rows):
    bases, _, moduli = columns(bits, 3, rows)
    exponents = [
        exponent % (1 << exponent_bits) for exponent in columns(exponent_bits + -exponent_bits % 32, 3, rows)[1]
    ]
    moduli = [modulus | (row % 3 > 0) or 1 for row, modulus in enumerate(moduli)]
    # Powers of 0 that only the last subtraction reveals, and squares just under a modulus that fills its width.
    bases[-2:], moduli[-2:] = [3, (1 << bits) - 2], [3 ** min(exponent_bits // 2, 20), (1 << bits) - 1]
    exponents[-2:] = [(1 << exponent_bits) - 1] * 2
    # Moduli with many twos, under odd and even bases.
    for row, twos in enumerate([bits - 1, bits - 1, bits // 2, bits // 2, 5, 5], start=rows - 8):
        bases[row], moduli[row] = bases[row] & ~3 | 2 + row % 2, (moduli[row] | 1) << twos & (1 << bits) - 1
    powers = call("power", bits, bases, limbs(exponents, exponent_bits + -exponent_bits % 32), moduli)
    assert powers == [power(*row) for row in zip(bases, exponents, moduli, strict=True)]


@pytest.mark.parametrize(("bits", "exponent_bits"), [(32, 32), (96, 1), (96, 17), (96, 4096), (4096, 70)])
def test_powers_on_one_thread(bits, exponent_bits):
    binding.use("cpu")
    check_powers(bits, exponent_bits, 80)


def use_teams(device, monkeypatch, has_fast_doubles):
    if device in {"cpu", "serial"}:
        pytest.skip("teams are a GPU's")
    monkeypatch.setenv("SHOAL_FAST_DOUBLES", str(int(has_fast_doubles)))


@pytest.mark.parametrize("has_fast_doubles", [False, True])
@pytest.mark.parametrize(("bits", "exponent_bits", "rows"), [(96, 1, 80), (96, 40, 2000), (96, 700, 80), (672, 12, 80)])
def test_powers_by_teams(device, monkeypatch, bits, exponent_bits, rows, has_fast_doubles):
    use_teams(device, monkeypatch, has_fast_doubles)
    check_powers(bits, exponent_bits, rows)


def test_long_powers_go_in_several_launches(device, monkeypatch, capfd):
    """On a CPU's driver each launch has a single step, so every state passes from one launch to the next."""
    use_teams(device, monkeypatch, has_fast_doubles=False)
    library.shoal_log(1)
    try:
        check_powers(4096, 4096 if machine.is_gpu(device) else 6, 80)
    finally:
        library.shoal_log(0)
    assert capfd.readouterr().err.count("ran modular powers") > 1


@pytest.mark.parametrize("has_fast_doubles", [False, True])
@pytest.mark.parametrize("bits", [32, 416, 928, 1056, 2048])
def test_powers_of_every_form_of_team(device, monkeypatch, bits, has_fast_doubles):
    """A few rows get large teams, and many get small ones. 416 and 928 bits are whole numbers of digits."""
    keep_widths(device, bits, cpu=(), opencl=())
    use_teams(device, monkeypatch, has_fast_doubles)
    check_powers(bits, bits, 80)
    bases, exponents, moduli = columns(bits, 3, 200)
    moduli = [modulus | 1 for modulus in moduli]
    operands = [np.tile(limbs(column, bits), (200, 1)) for column in (bases, exponents, moduli)]
    right = limbs([power(*row) for row in zip(bases, exponents, moduli, strict=True)], bits)
    assert np.array_equal(call_on_arrays("power", *operands)[0], np.tile(right, (200, 1)))


@pytest.mark.parametrize("bits", [96, 4096])
def test_miller_rabin(device, bits):
    keep_widths(device, bits, cpu=(96, 4096), opencl=[96])
    # Strong pseudoprimes to the base 2, a Carmichael number, and primes that are 1 modulo a large power of two.
    known = [2047, 3215031751, 3317044064679887385961981, 561, 65537, 3 * 2**66 + 1, 2**89 - 1, 2**64 + 1]
    known += [2**521 - 1, 3 * 2**534 + 1, 3 * 2**535 + 1] if bits > 96 else []
    rows = [(n, base) for n in [*range(20), *known] for base in (0, 1, 2, 3, 43, max(n - 1, 0), n)]
    rows += [(n, base) for n, base in zip(*columns(bits, 2, 200 if bits == 96 else 20), strict=True)]
    right = [is_strong(*row) for row in rows]
    assert call("miller_rabin", bits, *map(list, zip(*rows, strict=True))) == right


@pytest.fixture
def quick_device(device):
    """The tests below need only kernels that those above have compiled."""
    machine.thin_out(device)
    return device


def test_one_number_serves_every_row_and_narrow_ones_are_extended(quick_device):
    (numbers,) = columns(96, 1)
    seven, modulus = np.array([7], np.uint32), (1 << 89) - 1
    assert call("divide", 96, numbers, seven) == [divmod(a, 7) for a in numbers]
    assert call("add", 96, seven, numbers) == [((a + 7) % (1 << 96), a + 7 >= 1 << 96) for a in numbers]
    assert call("subtract", 4096, [1 << 4000], limbs([1], 96)) == [((1 << 4000) - 1, False)]
    assert call("multiply", 96, limbs([1 << 63], 64), numbers) == [a << 63 for a in numbers]
    assert call("power", 96, seven, numbers, [modulus]) == [pow(7, a, modulus) for a in numbers]
    assert call("power", 96, numbers, seven, limbs([101], 32)) == [pow(a, 7, 101) for a in numbers]
    assert call("miller_rabin", 96, [modulus, modulus - 2], seven) == [True, False]


def test_shapes_and_types_of_results(quick_device):
    def describe(name, *operands):
        return [(result.shape, result.dtype.name) for result in call_on_arrays(name, *operands)]

    one, many, none = np.ones(3, np.uint32), np.ones((5, 64), np.uint64), np.ones((0, 3), np.uint32)
    assert describe("add", one, one) == [((3,), "uint32"), ((), "bool")]
    assert describe("multiply", one, many) == [((5, 128), "uint64")]
    assert describe("compare", one[None], one) == [((1,), "int8")]
    assert describe("power", one, many, one) == [((5, 3), "uint32")]
    assert describe("power", one, none, one) == [((0, 3), "uint32")]
    assert describe("miller_rabin", none, one) == [((0,), "bool")]


@pytest.mark.parametrize(
    ("name", "good", "bad", "message"),
    [
        ("divide", (5, 3), (5, 0), "has the divisor 0"),
        ("inverse", (3, 10), (4, 10), "has no inverse"),
        ("inverse", (3, 10), (1, 0), "has no inverse"),
        ("montgomery_product", (1, 1, 3), (1, 1, 4), "has an even modulus"),
        ("power", (2, 2, 3), (2, 2, 0), "has the modulus 0"),
    ],
)
def test_the_first_row_without_an_answer_is_named(device, name, good, bad, message):
    machine.thin_out(device, device == "opencl" and name in {"divide", "power"})
    rows = [bad if row in {777, 778, 2999} else good for row in range(3000)]
    with pytest.raises(ShoalError, match=f"shoal_batch_{name}: row 777 {message}"):
        call(name, 96, *map(list, zip(*rows, strict=True)), wants_second=name != "inverse")


@pytest.mark.parametrize(
    ("shape", "dtype", "message"),
    [
        ((4, 3), np.int64, "second operand is of int64"),
        ((), np.uint32, r"has the shape \(\)"),
        ((4, 3, 1), np.uint32, r"has the shape \(4, 3, 1\)"),
        ((4, 0), np.uint32, "has 0 limbs"),
        ((4, 65), np.uint64, "65 limbs of 64 bits"),
        ((129,), np.uint32, "129 limbs of 32 bits"),
        ((5, 3), np.uint32, "has 5 rows, and an earlier one has 4"),
        ((0, 3), np.uint32, "has 0 rows, and an earlier one has 4"),
    ],
)
def test_bad_arrays_are_refused(shape, dtype, message):
    binding.use("cpu")
    with pytest.raises(ShoalError, match=message):
        call_on_arrays("add", np.ones((4, 3), np.uint32), np.ones(shape, dtype))


def test_other_refusals():
    binding.use("serial")
    elsewhere = binding.upload(np.ones(3, np.uint32))
    binding.use("cpu")
    here = binding.upload(np.ones(3, np.uint32))
    assert not library.shoal_batch_gcd(here, elsewhere)
    assert b"is on cpu, but its second operand is on serial" in library.shoal_error()
    assert not library.shoal_batch_shift_left(here, c.c_int64(-1))
    assert not library.shoal_batch_power(here, None, here)
    assert b"the count -1 is negative" in library.shoal_error()
    library.shoal_free(here)
    library.shoal_free(elsewhere)


def test_cuda_kernels_compile(mock_cuda):
    code = """
import os, test_batches as t
ones = np.ones((2, 3), np.uint32)
t.call_on_arrays("add", ones, ones)
t.call_on_arrays("inverse", *[np.ones(128, np.uint32)] * 2)
for os.environ["SHOAL_FAST_DOUBLES"] in "01":
    t.call_on_arrays("power", np.ones(16, np.uint32), ones, ones)
"""
    log = machine.run_python(code, SHOAL_LOG=1, PYTHONPATH=binding.ROOT / "python", **mock_cuda).stderr
    assert (log.count("ran shoal_batch_"), log.count("ran modular powers")) == (4, 2)
