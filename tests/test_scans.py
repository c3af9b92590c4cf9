"""cumsum and cumprod."""

import itertools

import numpy as np
import pytest
from binding import TYPES, ShoalError, evaluate, evaluated, read_part
from machine import is_gpu, is_thorough, run_python, thin_out
from oracle import assert_same, check, generator, sample

# Either side of the sizes at which scan.c changes kernel or plan.
LENGTHS = [1, 2, 3, 4, 5, 8, 9, 17, 19, 20, 31, 32, 33, 39, 64, 65, 255, 1024, 1031, 4100, 70001]

# A shape and an axis for each GPU kernel: one column, few columns, and many with and without teams.
ONE_FOR_EACH_KERNEL = [((3, 50001), 1), ((20001, 3), 0), ((3001, 68), 0), ((3, 1001), 0)]


def leave_to_cards(device):
    if not is_gpu(device):
        pytest.skip("left to real cards, which have the memory and compile quickly")


@pytest.mark.parametrize("dtype", ["uint8", "int32", "int64"])
def test_matrices_of_every_proportion(device, dtype):
    """Each element size has its own tiles. A sum of random integers shows any element missed or repeated."""
    if dtype != "int32":
        leave_to_cards(device)
    values = sample(dtype, 1 << 20)
    for rows, columns in itertools.product(LENGTHS if is_thorough(device) else [3, 33, 4101], repeat=2):
        if rows * columns <= values.size:
            a = values[: rows * columns].reshape(rows, columns)
            check(f"np.cumsum(a, 0, np.{dtype}), a.cumsum(1, dtype=np.{dtype})", a=a)


def test_a_middle_axis(device):
    thin_out(device)
    values = sample("int32", 1 << 21)
    for shape in itertools.product([2, 7, 300], [2, 33, 1031, 40001], [2, 3, 8, 23, 40, 67, 515, 2052]):
        if np.prod(shape) <= values.size:
            check("a.cumsum(1, np.int32)", a=values[: np.prod(shape)].reshape(shape))


@pytest.mark.parametrize("tile", [256 * 27, 256 * 39])
def test_rows_that_end_at_the_edges_of_tiles_and_of_blocks_of_tiles(device, tile):
    values = sample("int32", 3 * (33 * tile + 1))
    for tiles, more, rows in itertools.product([1, 2, 31, 32, 33], [-1, 0, 1], [1, 3]):
        length = tiles * tile + more
        check("a.cumsum(1, np.int32)", a=values[: rows * length].reshape(rows, length))


@pytest.mark.parametrize("shape", [(6_000_001, 3), (3, 6_000_001), (2901, 3001), (70001, 35, 3)], ids=str)
@pytest.mark.usefixtures("optimised")
def test_sizes_that_fill_a_card(device, shape):
    thin_out(device, shape == (70001, 35, 3))
    check("a.cumsum(0, np.int32), a.cumsum(1, np.int32), a.cumsum(dtype=np.int32)", a=sample("int32", shape))


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("name", ["cumsum", "cumprod"])
def test_every_type(device, name, dtype):
    """The kernels take turns among the types. The values are such that no operation rounds."""
    turn = TYPES.index(dtype) + (name == "cumprod")
    thin_out(device, (name, dtype) == ("cumsum", "bool"))
    if dtype in ("int16", "int32", "uint16", "uint32"):
        leave_to_cards(device)
    shape, axis = ONE_FOR_EACH_KERNEL[turn % 4]
    a = sample(dtype, shape)
    if name == "cumsum":
        a = a.round() if a.dtype.kind in "fc" else a
    elif a.dtype.kind in "fc":
        a = generator(dtype).choice([1, -1, 1j, -1j][: 4 if a.dtype.kind == "c" else 2], shape).astype(dtype)
    else:
        a = a | True
    check(f"np.{name}(a, {axis})", a=a)


def test_dtype_converts_first_and_then_accumulates(device):
    thin_out(device)
    a = sample("float32", 30001)
    check("a.cumsum(dtype=np.int8), a.round().cumsum(dtype=np.complex64)", a=a)
    rare = np.arange(30001) == 20000
    check("a.cumsum(dtype=np.bool), (~a).cumprod(dtype=np.bool)", a=rare)
    check("a.cumsum(dtype=np.bool)", a=np.array([0, 1, -1, 0]))


def test_a_narrow_type_does_not_wrap(device):
    thin_out(device)
    assert evaluate("cumsum(a)", a=np.ones(260, "uint8"))[-1] == 260


def test_fused_sources(device):
    thin_out(device)
    a, b = sample("int16", (301, 1)), sample("int32", 203)
    check("(a * b).cumsum()", a=a, b=b)
    check("(a * b).T.cumsum(0), b[::-3].cumsum().cumsum()", a=a, b=b)
    a, b = sample("int8", (3, 1, 4, 1, 2, 1, 2, 1)), sample("int8", (2, 1, 3, 1, 2, 1, 5))
    for axis in range(8):
        check(f"(a + b).cumsum({axis})", a=a, b=b)


@pytest.mark.parametrize("shape", [(), (0,), (1,), (0, 2), (2, 0), (1, 1), (3, 0, 2)], ids=str)
def test_empty_and_single(device, shape):
    thin_out(device)
    check("a.cumsum(), a.cumprod(), a.cumsum(0), a.cumprod(-1)", a=sample("int8", shape))


def test_float32_accumulates_in_double(device):
    thin_out(device)
    a = abs(sample("float32", 3_000_001))
    assert_same(evaluate("cumsum(a)", a=a), a.cumsum(dtype="float64").astype("float32"), ulps=1)


def test_special_values_reach_only_later_sums(device):
    thin_out(device)
    for shape, axis in ONE_FOR_EACH_KERNEL:
        a = np.full(shape, -0.0, "float32")
        for value, place in [(np.inf, 0.4), (-np.inf, 0.7), (np.nan, 0.9)]:
            a.flat[int(a.size * place)] = value
        check(f"a.cumsum({axis})", a=a)


def test_products_survive_parts_that_overflow(device):
    """The values after a zero, or after a tiny start, have an infinite product by themselves."""
    check("a.cumprod()", a=np.arange(100_000.0))
    for shape, axis in ONE_FOR_EACH_KERNEL[:1] if not is_thorough(device) else ONE_FOR_EACH_KERNEL:
        powers = generator(shape).integers(-500, 501, shape)
        a = np.ldexp(1.0, np.diff(powers, axis=axis, prepend=0))
        check(f"a.cumprod({axis})", a=a)
    for values in [[1e300, 1e300, 2], [1e-300, -1e-300, 2], [5e-324, 2.0**1000, 2.0**1000], [2, np.inf, -1, 0, 1]]:
        check("a.cumprod()", a=np.array(values))


def test_products_return_from_beyond_the_range(device):
    """NumPy's stay infinite."""
    a = np.repeat([2.0**100, 2.0**-100], 20000)
    with np.errstate(over="ignore"):
        assert_same(evaluate("cumprod(a)", a=a), np.ldexp(1.0, np.log2(a).astype("int32").cumsum(dtype="int32")))


@pytest.mark.parametrize(("length", "repeats"), [(250_000, 1000), (30_000_000, 10)])
def test_the_same_bits_each_run(device, length, repeats):
    """A float64 result shows any change in the order of the additions."""
    thin_out(device)
    if not is_gpu(device):
        length, repeats = 250_000, 5
    with evaluated("a", a=sample("float64", length)) as a:
        assert len({hash(evaluate("cumsum(a)", a=a).tobytes()) for _ in range(repeats)}) == 1


def test_the_thread_count_changes_nothing():
    code = """
import zlib
a = np.random.default_rng(1).normal(size=(500001, 3))
print([zlib.crc32(total) for total in evaluate('cumsum(a), cumsum(a, 0)', a=a)])
"""
    assert len({run_python(code, SHOAL_DEVICE="cpu", SHOAL_THREADS=threads).stdout for threads in (1, 3, 8)}) == 1


@pytest.mark.parametrize(("shape", "axis"), [((2**32 + 1,), 0), ((2**31 + 1, 2), 0), ((2**16 + 1, 2**16), 0)], ids=str)
def test_more_than_2_to_the_32_values(device, large_memory, shape, axis):
    count, inner = np.prod(shape), np.prod(shape[1:], dtype=int)
    with evaluated(f"cumsum(full({shape}, 3, uint32), {axis}, uint32)") as totals:
        for start in [0, 2**31 - 500, count - 1000]:
            wanted = 3 * (np.arange(start, start + 1000) // inner + 1)
            assert_same(read_part(totals, int(start), 1000), wanted.astype("uint32"))


def test_a_missing_axis_is_refused(device):
    with pytest.raises(ShoalError, match="no axis 2"):
        evaluate("cumsum(a, 2)", a=np.ones((2, 2)))
