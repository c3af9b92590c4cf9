"""shoal/stream.h against NumPy, with so little memory that small arrays take many pieces."""

import contextlib
import ctypes as c
import itertools

import numpy as np
import pytest
from binding import TYPES, Binding, ShoalError, bind, check, library
from machine import thin_out
from oracle import assert_same, edgy, expect, generator, sample
from random_formula import Formula
from test_random_formulas import COUNT, FIRST, STEPS

READ = c.CFUNCTYPE(c.c_int, c.c_int64, c.c_void_p, c.c_int64, c.c_void_p)
PROGRESS = c.CFUNCTYPE(c.c_int, c.c_int64, c.c_int64, c.c_void_p)
library.shoal_stream_open.restype = c.c_void_p


class Input(c.Structure):
    _fields_ = (
        *(("name", c.c_char_p), ("type", c.c_int), ("rank", c.c_int), ("shape", c.POINTER(c.c_int64))),
        *(("is_column_major", c.c_int), ("read", READ), ("context", c.c_void_p)),
    )


class Options(c.Structure):
    _fields_ = (("memory", c.c_int64), ("progress", PROGRESS), ("context", c.c_void_p))


class Source:
    """An array as a stream's input, which notes the runs that it is asked for."""

    def __init__(self, values, order="C", fails_after=None):
        self.values, self.order, self.fails_after, self.runs = values, order, fails_after, []
        self.flat = np.ascontiguousarray(values.ravel(order))

    def read(self, start, to, count, _):
        self.runs.append(count)
        if start < 0 or start + count > self.flat.size or len(self.runs) - 1 == self.fails_after:
            return 1
        c.memmove(to, self.flat[start:].ctypes.data, count * self.flat.itemsize)
        return 0

    def describe(self, name):
        shape, code = (c.c_int64 * self.values.ndim)(*self.values.shape), TYPES.index(self.values.dtype.name) + 1
        return Input(name.encode(), code, self.values.ndim, shape, self.order == "F", READ(self.read))

    @property
    def readings(self):
        return sum(self.runs) / self.flat.size


@contextlib.contextmanager
def opened(formula, memory=2**16, progress=None, **values):
    arrays, stream = [], None
    inputs = [value.describe(name) for name, value in values.items() if isinstance(value, Source)]
    bindings = [bind(name, value, arrays) for name, value in values.items() if not isinstance(value, Source)]
    options = Options(memory, PROGRESS(progress) if progress else PROGRESS())
    try:
        lists = len(bindings), (Binding * len(bindings))(*bindings), len(inputs), (Input * len(inputs))(*inputs)
        stream = c.c_void_p(library.shoal_stream_open(formula.encode(), *lists, c.byref(options)))
        check(not stream)
        yield stream
    finally:
        library.shoal_stream_close(stream)
        for array in arrays:
            library.shoal_free(array)


def read_part(stream, result, start=0, count=None):
    code, rank, shape = c.c_int(), c.c_int(), c.POINTER(c.c_int64)()
    check(library.shoal_stream_describe(stream, result, c.byref(code), c.byref(rank), c.byref(shape)))
    values = np.empty(shape[: rank.value] if count is None else count, TYPES[code.value - 1])
    to = c.c_void_p(values.ctypes.data)
    check(library.shoal_stream_read(stream, result, c.c_int64(start), code, to, c.c_int64(values.size)))
    return values


def streamed(formula, **values):
    with opened(formula, **values) as stream:
        return [read_part(stream, k) for k in range(library.shoal_stream_count(stream))]


def check_streamed(formula, ulps=0, memory=2**16, **values):
    plain = {name: value.values if isinstance(value, Source) else value for name, value in values.items()}
    wanted = expect(formula, **plain)
    wanted = wanted if isinstance(wanted, tuple) else (wanted,)
    for seen, one in zip(streamed(formula, memory=memory, **values), wanted, strict=True):
        assert_same(seen, one, formula, ulps)


@pytest.mark.parametrize(
    ("formula", "readings"),
    [
        ("a * 2 + 1", 1),
        ("mean(a, axis=0), mean(a, axis=1), sum(a), min(a), argmax(a)", 1),
        ("a - max(a, axis=1, keepdims=True)", 1),
        ("a - max(a, axis=0)", 2),
        ("std(a, axis=1)", 1),
        ("std(a)", 2),
        ("mean(a[a > 0])", 1),
        ("a[2:, 1:-1] + a[:-2, 1:-1] + a[1:-1, 2:] + a[1:-1, :-2]", 1.4),
        ("a[::-1, 5].astype(int64), a[7]", 1.1),
        ("concatenate([ravel(a)[3:], arange(5, dtype=int16)])", 1.3),
        ("sort(sum(a, axis=0))", 1),
    ],
)
def test_formulas_read_in_pieces_and_in_few_passes(device, formula, readings):
    thin_out(device, "argmax" in formula)
    a = Source(sample("int16", (3001, 157)))
    check_streamed(formula, ulps=64, memory=2**19, a=a)
    assert max(a.runs) * 2 <= 2**19 / 4
    assert a.readings <= readings


@pytest.mark.parametrize(("dtype", "order"), [("float32", "F"), ("uint8", "C"), ("complex128", "C")])
def test_the_first_extreme_wins_across_pieces(device, dtype, order):
    thin_out(device)
    values = edgy(dtype, (40, 9, 70))
    values[:, :4] = np.nan_to_num(values[:, :4])
    check_streamed("argmin(a), argmax(a, 0), argmin(a[:, :4])", memory=2**15, a=Source(values, order))


def test_totals_stay_wide_between_pieces(device):
    thin_out(device)
    a, b = np.full(200000, 0.1, "float32"), np.full(50000, 2**63 - 1)
    total, mean, wrapped = streamed("sum(a), mean(b), sum(b)", a=Source(a), b=Source(b))
    assert (total, mean, wrapped) == (a.sum(dtype="float64").astype("float32"), 2.0**63, b.sum())


@pytest.mark.parametrize("formula", ["sum(a), max(a, axis=0)", "argmax(a)"])
def test_a_column_major_reduction_follows_the_file(device, formula):
    thin_out(device, "argmax" not in formula)
    a = Source(sample("int32", (9000, 20)), "F")
    check_streamed(formula, a=a)
    assert a.readings == 1 and min(a.runs) > 500


def test_a_reduction_too_large_to_keep_is_made_piece_by_piece(device):
    thin_out(device)
    a = Source(sample("int8", (3, 100001)))
    check_streamed("sum(a, axis=0)", a=a)
    assert max(a.runs) < 2**14 and a.readings == 1


@pytest.mark.parametrize("formula", ["cumsum(a) + 1", "a[a > 0]", "roll(a, 5)", "a[argmax(a):][:9]", "a[b]"])
def test_what_needs_a_whole_array_is_still_right(device, formula):
    thin_out(device)
    check_streamed(formula, a=Source(sample("int16", 50000)), b=Source(sample("int8", 30000)))


def test_inputs_mix_with_arrays_and_numbers_and_may_be_empty(device):
    thin_out(device)
    frames, dark = Source(sample("uint8", (30, 41, 50))), sample("float32", (41, 50))
    check_streamed("(a - dark) * gain, 3", a=frames, dark=dark, gain=1.5)
    check_streamed("a + b, sum(a, 0), sort(a)", a=Source(np.ones((0, 3))), b=Source(np.array(2.0)))


def test_a_part_has_the_values_that_the_whole_has(device):
    thin_out(device)
    with opened("a / std(a, axis=1, keepdims=True)", a=Source(sample("float64", (90, 333)))) as stream:
        whole = read_part(stream, 0).ravel()
        for start in generator("parts").integers(0, whole.size - 3000, 9):
            assert_same(read_part(stream, 0, start, 3000), whole[start : start + 3000])
        with pytest.raises(ShoalError, match=r"do(es)? not lie within the result's 29970"):
            read_part(stream, 0, whole.size, 1)
        with pytest.raises(ShoalError, match="there is no result 1"):
            read_part(stream, 1)


def test_progress_counts_each_pass_and_may_stop_it(device):
    thin_out(device)
    a, calls = Source(sample("int16", (301, 157))), []
    streamed("a - max(a, axis=0)", a=a, progress=lambda done, total, _: calls.append(done / total) or 0)
    assert calls.count(0) == calls.count(1) == 2 and len(calls) > 10
    assert all(later > earlier or earlier == 1 for earlier, later in itertools.pairwise(calls))
    with pytest.raises(ShoalError, match="the progress function stopped"):
        streamed("sum(a)", a=a, progress=lambda done, total, _: done > total / 2)


def test_failures_name_their_cause(device):
    thin_out(device)
    values = sample("int16", (301, 157))
    for formula in ("sum(a)", "a * 2 + 1", "cumsum(a)"):
        with pytest.raises(ShoalError, match="the function that reads `a` failed"):
            streamed(formula, a=Source(values, fails_after=0 if "cum" in formula else 2))
    with pytest.raises(ShoalError, match="negative integer power"):
        streamed("2 ** a", a=Source(values))
    with pytest.raises(ShoalError, match="memory must be at least"):
        streamed("a", memory=100, a=Source(values))


@pytest.mark.parametrize(
    ("rank", "extents", "cause"), [(9, [1] * 9, "0 to 8 axes"), (2, [3, -1], "negative extent"), (1, [], "is NULL")]
)
def test_an_input_with_a_bad_shape_is_named(rank, extents, cause):
    source = Source(np.ones(3))
    shape = (c.c_int64 * len(extents))(*extents) if extents else None
    source.describe = lambda name: Input(name.encode(), 1, rank, shape, False, READ(source.read))
    with pytest.raises(ShoalError, match=f"`a`: .*{cause}"):
        streamed("a", a=source)


@pytest.mark.parametrize("seed", range(FIRST, FIRST + COUNT // 3))
def test_random_formula(device, seed):
    thin_out(device, seed == FIRST)
    formula, random = Formula(seed, STEPS), generator("orders", seed)
    sources = {name: Source(np.asarray(a), random.choice(["C", "C", "F"])) for name, a in formula.values.items()}
    for seen, wanted in zip(streamed(formula.text, memory=4096, **sources), formula.answers, strict=True):
        assert (seen.dtype, seen.shape) == (wanted.dtype, wanted.shape), formula.text
        assert np.array_equal(seen, wanted, equal_nan=True), formula.text
