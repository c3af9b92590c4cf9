"""numpy.fft, against NumPy in double precision."""

import numpy as np
import pytest
from binding import TYPES, ShoalError, download, evaluate, evaluated, library, read_part, upload
from machine import thin_out
from oracle import check, expect, sample

KINDS = ["fft", "ifft", "rfft", "irfft"]


def check_transform(formula, a):
    """The type is NumPy's. The error is small beside the typical value, the input stays, and the bits repeat."""
    wide = a.astype(np.result_type(a, np.float64))
    wanted, dtype = expect(formula, a=wide, fft=np.fft), expect(formula, a=a, fft=np.fft).dtype
    array = upload(a)
    try:
        seen, again = evaluate(formula, a=array), evaluate(formula, a=array)
        assert download(array).tobytes() == a.tobytes(), formula
    finally:
        library.shoal_free(array)
    assert (seen.dtype, seen.shape) == (dtype, wanted.shape), formula
    assert seen.tobytes() == again.tobytes(), formula
    if seen.size:
        assert abs(seen - wanted).max() <= 128 * np.finfo(dtype).eps * np.sqrt(np.mean(abs(wanted) ** 2)), formula


def input_for(name, shape, is_double=False):
    """Complex input is not the spectrum of real data, which NumPy's irfft has a rule for."""
    dtypes = ["float32", "float64"] if name.startswith("r") else ["complex64", "complex128"]
    return sample(dtypes[is_double], shape)


@pytest.mark.parametrize("length", [1, 2, 3, 17, 64, 1001, 4099, 8198, 30000, 3**10, 100003, 2**20])
@pytest.mark.parametrize("name", KINDS)
def test_lengths(device, name, length):
    thin_out(device, device == "serial" or (name, length) in [("fft", 17), ("rfft", 64), ("irfft", 3), ("ifft", 1)])
    shape = (3 if length < 10**5 else 1, length // 2 + 1 if name == "irfft" else length)
    check_transform(f"fft.{name}(a, {length})", input_for(name, shape, length % 3 == 2))


@pytest.mark.parametrize("shape", [(2, 2), (3, 17, 19), (1, 8), (8, 1), (2, 5000, 6), (5, 20000), (4099, 4)], ids=str)
@pytest.mark.parametrize("name", KINDS)
def test_two_axes(device, name, shape):
    thin_out(device, device == "serial" or (name, shape) == ("irfft", (2, 2)))
    check_transform(f"fft.{name}2(a, s={shape[-2:]}, axes=(-2, -1))", input_for(name, shape, len(shape) == 3))


@pytest.mark.parametrize(
    "call",
    [
        "(a)",
        "(a, axis=0)",
        "(a, n=5, axis=1, norm='ortho')",
        "(a, 13, -1, 'forward')",
        "(a[::-1, 1:].T * 2, None, 0, 'backward')",
        "(a[1:])",
        "(a[:0], 4)",
        "2(a)",
        "2(a, axes=(2, 1), norm='ortho')",
        "2(a, (3, 12), (0, 1))",
        "2(a, s=(-1, 7), axes=(2, 0), norm='forward')",
        "n(a)",
        "n(a, axes=(1,))",
    ],
)
@pytest.mark.parametrize("name", KINDS)
def test_arguments(device, name, call):
    thin_out(device, (name, call) == ("ifft", "(a, axis=0)"))
    check_transform(f"fft.{name}{call}", input_for(name, (6, 7, 10)))


@pytest.mark.parametrize(
    ("shape", "axis"),
    [((700001, 2), 1), ((2, 700001), 0), ((100003, 3), 0), ((2, 1100, 1000), 1), ((2,) * 8, 3)],
    ids=str,
)
def test_long_and_strided_batches(device, shape, axis):
    thin_out(device, device == "serial")
    check_transform(f"fft.fft(a, axis={axis})", input_for("fft", shape))


@pytest.mark.parametrize("dtype", TYPES)
def test_result_types(device, dtype):
    thin_out(device)
    a = sample(dtype, 12)
    for name in KINDS:
        if name != "rfft" or a.dtype.kind != "c":
            check_transform(f"np.fft.{name}(a)", a)


@pytest.mark.parametrize("length", [15, 64, 1009, 3**9, 2 * 4099])
@pytest.mark.parametrize("name", ["rfft", "irfft"])
def test_a_nan_stays_in_its_own_line(device, name, length):
    thin_out(device, (name, length) == ("rfft", 64))
    a = input_for(name, (3, length))
    a[1] = np.nan
    assert np.isnan(evaluate(f"fft.{name}(a, {length})", a=a)).any(axis=1).tolist() == [False, True, False]


def test_an_empty_axis_is_padded(device):
    thin_out(device)
    for name in KINDS:
        assert evaluate(f"fft.{name}(a, 2)", a=np.ones((1, 0))).tolist() == [[0, 0]]


def test_a_convolution(device):
    thin_out(device)
    check_transform("fft.irfft(fft.rfft(a[0], 200) * fft.rfft(a[1], 200))[:199] + 1", sample("float64", (2, 100)))


def test_shifts_and_frequencies(device):
    thin_out(device)
    a = sample("int16", (4, 5, 1))
    check("np.fft.fftshift(a), np.fft.ifftshift(a), np.fft.fftshift(a, 1), np.fft.ifftshift(a, axes=(0, -1))", a=a)
    for n in [1, 2, 7, 10]:
        check("np.fft.fftfreq(n), np.fft.fftfreq(n, d=0.3), np.fft.rfftfreq(n), np.fft.rfftfreq(n, 3)", n=n)


def test_a_batch_of_more_than_2_to_the_31_elements(device, large_memory):
    a, b = sample("complex64", (2**21 + 3, 1)), sample("complex64", 1024)
    with evaluated("fft.fft(a * b)", a=a, b=b) as big:
        for line in [0, 2**20 + 1, 2**21 + 2]:
            assert np.allclose(read_part(big, line * 1024, 1024), np.fft.fft(a[line] * b), atol=0.01)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("fft.fft(3)", "no axis -1"),
        ("fft.fft2(a[0])", "no axis -2"),
        ("fft.fft(a, 0)", "at least 1 point along axis 1, not 0"),
        ("fft.fft(a[:, :0])", "at least 1 point"),
        ("fft.irfft(a[:, :1])", "set `n`"),
        ("fft.rfft2(a * 1j)", "use fft.fft2"),
        ("fft.fft(a, norm='unit')", "backward ortho forward"),
        ("fft.fft2(a, s=(4,))", "1 length for 2 axes"),
        ("fft.fft2(a, axes=(0, 0))", "axis 0 twice"),
        ("fft.fftn(a, axes=())", "no axis to transform"),
        ("fft.fft(a, 2**62)", "elements"),
        ("fft.fftfreq(0)", "at least 1"),
    ],
)
def test_refusals(device, formula, message):
    with pytest.raises(ShoalError, match=message):
        evaluate(formula, a=np.ones((3, 4)))
