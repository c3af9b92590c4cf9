"""The Python package's formulas, arrays, devices and errors, against NumPy."""

import copy
import ctypes as c
import operator
import pickle
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import binding
import machine
import numpy as np
import pytest
import shoal
from shoal import _errors

FRAME = np.random.default_rng(1).integers(-32768, 32768, (37, 50), np.int16)


def assert_same(found, wanted):
    np.testing.assert_array_equal(np.asarray(found), wanted, strict=True)


def test_column_means(device):
    means = shoal.eval("mean(a, axis=0)", a=FRAME)
    assert means.device == shoal.last_device()
    assert means.device.startswith(device)
    assert (means.shape, means.dtype, means.ndim, means.size, len(means)) == ((50,), np.float64, 1, 50, 50)
    np.testing.assert_allclose(means, FRAME.mean(axis=0), rtol=1e-15)


def layouts():
    records = np.zeros(FRAME.shape, [("flag", "u1"), ("value", "<i2")])
    records["value"] = FRAME
    unaligned = np.frombuffer(b"." + FRAME.tobytes(), np.int16, offset=1).reshape(FRAME.shape)
    yield from (FRAME.T, np.asfortranarray(FRAME), FRAME[::-2, 3::5], FRAME.astype(">i2"), FRAME.astype(">i2").T)
    yield from (records["value"], unaligned, np.broadcast_to(FRAME[0], (4, 50)), FRAME[1:], FRAME[:0], FRAME[2, 3, ...])


def test_any_layout_and_byte_order(device):
    for given in layouts():
        wanted = given.astype(np.int16)
        assert_same(shoal.asarray(given), wanted)
        assert_same(shoal.eval("a - 1", a=given), wanted - 1)


def test_every_type_comes_back(device):
    for name in binding.TYPES:
        values = np.arange(5).astype(name)
        assert_same(shoal.asarray(values), values)
        assert_same(shoal.asarray(values.astype(values.dtype.newbyteorder())), values)
    assert_same(shoal.asarray(np.float16([0.1, 65504])), np.float16([0.1, 65504]).astype(np.float32))
    assert_same(shoal.asarray(np.longlong([7])), np.int64([7]))


@pytest.mark.parametrize("number", [2, 2.5, 1j, True, np.float64(2), np.int64(2), np.complex128(2), [2, 3], (1.5,)])
def test_python_numbers_are_weak_and_numpy_scalars_are_not(device, number):
    machine.thin_out(device, is_kept=type(number) is np.float64)
    a = np.float32([1, 2])
    assert_same(shoal.eval("a * b", a=a, b=number), a * (np.array(number) if isinstance(number, tuple) else number))


def test_integers_keep_all_their_bits(device):
    assert shoal.eval("a + n", a=np.uint64([0]), n=2**64 - 1).tolist() == [2**64 - 1]
    for number in (2**64, -(2**63) - 1):
        with pytest.raises(shoal.RangeError, match="`n` does not fit in 64 bits"):
            shoal.eval("n", n=number)


def test_several_results(device):
    machine.thin_out(device)
    low, high = shoal.eval("min(a), max(a)", a=FRAME)
    assert (int(low), high.item()) == (FRAME.min(), FRAME.max())


def test_an_array_is_a_copy_and_host_values_follow_it(device):
    given = np.arange(4, dtype=np.int16)
    kept = shoal.asarray(given)
    given[:] = 9
    np.asarray(kept)[:] = 9
    shoal.use("serial" if device == "cpu" else "cpu")
    assert shoal.asarray(kept) is kept
    result = shoal.eval("a - b", a=kept, b=given)
    assert result.device == kept.device
    assert_same(result, np.int16([-9, -8, -7, -6]))


def test_a_named_device_is_used_and_the_current_one_stays(device):
    here = shoal.asarray(0).device
    shoal.use(other := "serial" if device == "cpu" else "cpu")
    assert shoal.eval("100 + 100", device=device).device == here
    assert_same(shoal.zeros((2, 3), "int16", device=device), np.zeros((2, 3), np.int16))
    near, far = shoal.asarray(FRAME), shoal.asarray(FRAME, device=device)
    assert (near.device, far.device, far.copy(other).device) == (other, here, other)
    with pytest.raises(shoal.DeviceError, match=f"`a` is on {other}, but `b` is on {here}: .*shoal.asarray"):
        shoal.eval("a - b", a=near, b=far)
    assert_same(shoal.eval("a - b", a=near, b=far, device=device), FRAME * 0)
    if machine.is_thorough(device):
        assert_same(shoal.eval("cumsum(arange(50))", out=far)[0], np.cumsum(np.arange(50), dtype=np.int16))


def test_out(device):
    kept = shoal.asarray(FRAME)
    assert shoal.eval("a - 1", a=kept, out=kept) is kept
    assert_same(kept, FRAME - 1)
    host = np.zeros((50, 74), ">i2")
    shoal.eval("a - 1", a=FRAME, out=host[:, ::2].T)
    assert (host[:, ::2].T == FRAME - 1).all()
    assert not host[:, 1::2].any()
    with pytest.raises(shoal.DTypeError, match="would lose values"):
        shoal.eval("a / 2", a=kept, out=kept)
    for unfit, fault in [([0], "is a list"), (np.broadcast_to(0, 1), "is read-only")]:
        with pytest.raises(shoal.ArgumentError, match=fault):
            shoal.eval("1", out=unfit)


@pytest.fixture
def on_cpu():
    shoal.use("cpu")


@pytest.mark.usefixtures("on_cpu")
def test_operators_and_subscripts():
    a = np.int16([[7, -3], [2, 5]])
    kept = shoal.asarray(a)
    for apply in (operator.sub, operator.floordiv, operator.lt, operator.eq):
        assert_same(apply(kept, 2), apply(a, 2))
        assert_same(apply(2, kept), apply(2, a))
    for key in (1, (np.int8(-1), 0), (None, ..., slice(None, None, -1)), (), [1, 1, 0], a > 2):
        assert_same(kept[key], a[key])
    same = kept
    kept -= 2
    assert kept is same
    assert_same(-kept, 2 - a)
    assert (kept == None) is False  # noqa: E711
    with pytest.raises(ValueError, match="ambiguous"):
        bool(kept)


@pytest.mark.usefixtures("on_cpu")
def test_conversions():
    total = shoal.eval("100 + 100")
    assert (total == 200, float(total), complex(total), f"{total:05}", str(total)) == (True, 200, 200, "00200", "200")
    assert len(range(total)) == 200
    kept = shoal.asarray([1.5, 2])
    assert repr(kept) == "shoal.Array([1.5, 2. ], shape=(2,), dtype=float64, device='cpu')"
    assert list(kept) == [1.5, 2]
    assert np.asarray(kept, np.float32).dtype == np.float32
    copies = [copy.copy(kept), copy.deepcopy(kept), pickle.loads(pickle.dumps(kept))]
    np.asarray(kept, copy=False)[0] = 4
    assert [one.tolist() for one in [kept, *copies]] == [[4, 2]] + 3 * [[1.5, 2]]


@pytest.mark.usefixtures("on_cpu")
@pytest.mark.parametrize(
    ("formula", "a", "kinds", "words"),
    [
        ("a +", 1, (shoal.ParseError, ValueError), "a +"),
        ("b", 1, (shoal.ArgumentError, ValueError), "`b` is not bound"),
        ("a\0 + 1", 1, (shoal.ArgumentError, ValueError), "NUL"),
        ("a + a.T", FRAME, (shoal.ShapeError, ValueError), "(37, 50)"),
        ("a", [[1], [2, 3]], (shoal.ShapeError, ValueError), "`a` cannot be made into an array"),
        ("~a", [1.5], (shoal.DTypeError, TypeError), "float64"),
        ("a", "text", (shoal.DTypeError, TypeError), "`a` has the type"),
        ("a", None, (shoal.DTypeError, TypeError), "`a` has the type object"),
        ("a", np.zeros(1, "M8[s]"), (shoal.DTypeError, TypeError), "datetime64"),
        ("a", np.ma.masked_less([1, 2], 2), (shoal.DTypeError, TypeError), "masked"),
        ("a + 40000", FRAME, (shoal.RangeError, ValueError), "out of range for int16"),
        ("a", np.zeros((1,) * 9), (shoal.LimitError, ValueError), "0 to 8 axes"),
        ("arange(a)", 2**50, (shoal.OutOfMemoryError, MemoryError), "out of memory"),
    ],
)
def test_errors_have_a_kind(formula, a, kinds, words):
    with pytest.raises(kinds[0], match=re.escape(words)) as caught:
        shoal.eval(formula, a=a)
    assert isinstance(caught.value, kinds[1])
    assert type(pickle.loads(pickle.dumps(caught.value))) is kinds[0]


def test_every_status_that_python_can_meet_has_an_exception():
    statuses = dict(re.findall(r"SHOAL_ERROR_(\w+) = (\d+)", (binding.ROOT / "include/shoal/core.h").read_text()))
    del statuses["STOPPED"]  # loops from text have no progress function
    assert sorted(map(int, statuses.values())) == sorted(_errors.BY_STATUS)


def test_devices(device):
    listed = {entry.name: entry for entry in shoal.devices()}
    assert listed[shoal.asarray(0).device].usable
    assert all(entry.description for entry in listed.values())
    with pytest.raises(shoal.DeviceError, match="unknown device 'abacus'"):
        shoal.use("abacus")
    with pytest.raises(shoal.DeviceError, match="unknown device 'abacus'"):
        shoal.eval("1", device="abacus")


def test_threads_get_their_own_answers_and_errors(device):
    def work(k):
        with pytest.raises(shoal.ArgumentError, match=f"`missing{k}`"):
            shoal.eval(f"missing{k}")
        return np.asarray(shoal.eval("a - k", a=FRAME, k=k))

    work(0)
    with ThreadPoolExecutor(4) as pool:
        for k, found in enumerate(pool.map(work, range(40))):
            assert_same(found, FRAME - k)


def test_the_gil_is_released():
    """The loop says that it has begun, and spins until Python answers; with the GIL held it would spin to its limit."""
    flags = np.zeros(2, np.int32)

    def answer():
        while not flags[0]:
            pass
        flags[1] = 1

    body = "volatile int *f = flags; f[0] = 1; for (int64_t k = 0; k < 20000000000 && !f[1]; k++) {} heard += f[1];"
    threading.Thread(target=answer, daemon=True).start()
    assert shoal.loop("range(i, 0, 1), inout(flags), sum(heard)", body, device="serial", flags=flags, heard=0)["heard"]


def test_structures_match_the_headers(tmp_path):
    checks = "".join(
        f'_Static_assert(sizeof({name}) == {c.sizeof(own)} && offsetof({name}, {last}) == {offset}, "{name}");'
        for name, own, last, offset in [
            ("shoal_binding", shoal._library.Binding, "value.as", shoal._library.Binding.payload.offset),
            ("shoal_argument", shoal._library.Argument, "array", shoal._library.Argument.array.offset),
        ]
    )
    checks += f'_Static_assert(SHOAL_MAX_RESULTS == {shoal._library.MAX_RESULTS}, "results");'
    (tmp_path / "check.c").write_text(f"#include <shoal.h>\n#include <shoal/kernel.h>\n{checks}\n")
    done = machine.run("cc", "-fsyntax-only", "-I", binding.ROOT / "include", tmp_path / "check.c")
    assert done.returncode == 0, done.stderr
