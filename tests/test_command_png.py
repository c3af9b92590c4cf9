"""PNG files, against PyPNG and Pillow."""

import itertools
import struct
import zlib
from pathlib import Path

import numpy as np
import pictures
import pytest
from pictures import assert_reads, noise, refusal_of, write

pytestmark = pytest.mark.usefixtures("in_empty_folder")

png = pytest.importorskip("png")
Image = pytest.importorskip("PIL.Image")
pictures.skip_without(".png")


def save(name, values, **options):
    rows, columns, channels = (*values.shape, 1)[:3]
    kind = {"greyscale": channels < 3 and "palette" not in options, "alpha": channels % 2 == 0}
    with open(name, "wb") as file:
        png.Writer(columns, rows, **kind, **options).write(file, values.reshape(rows, -1).astype(int).tolist())
    return values


def chunk(kind, content):
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def grey_file(rows, columns, *chunks):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", columns, rows, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + b"".join(chunks) + chunk(b"IEND", b"")


def test_reads_every_depth_and_colour_type():
    kinds = [(1, ()), (2, ()), (4, ()), *itertools.product([8, 16], [(), (2,), (3,), (4,)])]
    expected = {}
    for (bits, channels), shape, interlace in itertools.product(kinds, [(13, 19), (1, 1)], [False, True]):
        values = noise({1: "bool", 16: "uint16"}.get(bits, "uint8"), shape + channels, bits)
        name = f"{len(expected)}.png"
        expected[name] = save(name, values, bitdepth=bits, interlace=interlace)
    assert assert_reads(expected) == ""


def test_gamma_transparency_and_bad_metadata_change_nothing():
    values = save("gamma.png", noise("uint16", (4, 5)), bitdepth=16, gamma=0.3, transparent=0, background=9)
    extras = chunk(b"sBIT", b"\4") + chunk(b"iCCP", b"name\0\0no profile") + chunk(b"tEXt", b"a\0b")[:-1] + b"!"
    Path("extras.png").write_bytes(grey_file(1, 2, extras, chunk(b"IDAT", zlib.compress(b"\0\x07\xfe"))) + b"more")
    assert assert_reads({"gamma.png": values, "extras.png": np.uint8([[7, 254]])}) == ""


def test_a_palette_gives_its_indices_and_says_so():
    expected = {}
    for bits in (1, 2, 4, 8):
        palette = [(255 - k, k, 0) for k in range(2**bits)]
        expected[f"{bits}.png"] = save(f"{bits}.png", noise("uint8", (5, 7), bits), bitdepth=bits, palette=palette)
    assert assert_reads(expected).count("stored indices") == 4
    values = save("grey.png", noise("uint8", (5, 7)), palette=[(k, k, k) for k in range(256)])
    assert assert_reads({"grey.png": values}) == ""


def test_says_that_an_animation_has_more():
    frames = noise("uint8", (2, 4, 5))
    Image.fromarray(frames[0]).save("a.png", save_all=True, append_images=[Image.fromarray(frames[1])])
    assert "only its first image" in assert_reads({"a.png": frames[0]})


def test_reads_standard_input():
    pictures.assert_reads_standard_input("a.png", save("a.png", noise("uint16", (4, 5)), bitdepth=16))


def test_large_images_go_in_bands():
    arrays = {"tall.png": noise("uint16", (1100, 501)), "wide.png": noise("uint8", (2, 1_100_000), 2)}
    assert write(arrays) == assert_reads(arrays) == ""
    for name, values in arrays.items():
        np.testing.assert_array_equal(Image.open(name), values)


PIXELS = zlib.compress(b"\0\1\2" * 2)
BAD_FILES = {
    "is empty": b"",
    "is not a PNG file": b"\xff\xd8\xff\xe0 JFIF",
    "claims 2147483647x2147483647 pixels": grey_file(2**31 - 1, 2**31 - 1, chunk(b"IDAT", PIXELS)),
    "Invalid IHDR": grey_file(0, 2, chunk(b"IDAT", PIXELS)),
    "Not enough image data": grey_file(3, 2, chunk(b"IDAT", PIXELS)),
    "Too much image data": grey_file(1, 2, chunk(b"IDAT", PIXELS)),
    "CRC error": grey_file(2, 2, chunk(b"IDAT", PIXELS)[:-1] + b"!"),
    "incorrect data check": grey_file(2, 2, chunk(b"IDAT", PIXELS[:-4]), chunk(b"IDAT", b"!!!!")),
}


@pytest.mark.parametrize("words", BAD_FILES)
def test_refuses_bad_files(words):
    assert words in refusal_of("a.png", BAD_FILES[words])


@pytest.mark.parametrize("length", [3, 8, 20, 45, -13, -1])
def test_refuses_a_file_cut_anywhere(length):
    assert "cut short" in refusal_of("a.png", grey_file(2, 2, chunk(b"IDAT", PIXELS))[:length])


def test_writes_unsigned_values_and_bools_exactly():
    kinds = [("bool", ()), *itertools.product(["uint8", "uint16"], [(), (1,), (2,), (3,), (4,)])]
    arrays = {f"{k}.png": noise(type_name, (6, 11, *channels)) for k, (type_name, channels) in enumerate(kinds)}
    assert write(arrays) == ""
    for name, values in arrays.items():
        columns, _, rows, facts = png.Reader(bytes=Path(name).read_bytes()).read()
        assert (columns, facts["bitdepth"]) == (11, 1 if values.dtype == bool else 8 * values.itemsize)
        np.testing.assert_array_equal([list(row) for row in rows], values.reshape(6, -1))


@pytest.mark.parametrize(
    ("values", "shades", "words"),
    [
        (np.int16([[-32768, 0, 32767]]), [[0, 128, 255]], "int16 to 8 bits: -32768 is 0 (black) and 32767 is 255"),
        (np.float32([[0.1, 0.3], [np.nan, 1.1]]), [[0, 51], [0, 255]], "1.1 is 255 (white); NaN (1 of them) is black"),
        (np.array([[np.inf, 1, 2, -np.inf]]), [[255, 0, 255, 0]], "inf is white"),
        (np.array([[-1.5e308, -0.9e308, 1.5e308]]), [[0, 51, 255]], "1.5e+308 is 255"),
        (np.array([[0, 5e-324, 25e-324]]), [[0, 51, 255]], "2.5e-323 is 255"),
        (np.array([[7.0, 7.0]]), [[128, 128]], "7, the only finite value, is 128"),
        (np.array([[np.nan]]), [[0]], "no value is finite"),
        (np.array([[[0, 0.2, 1]]]), [[[0, 51, 255]]], "1 is 255"),
        (np.array([[[True, False, True]]]), [[[255, 0, 255]]], "from bool"),
    ],
)
def test_scales_other_types_and_says_how(values, shades, words):
    assert words in write({"a.png": values})
    np.testing.assert_array_equal(Image.open("a.png"), np.uint8(shades), strict=True)


def test_scales_all_bands_alike():
    values = np.linspace(-3, 5, 700 * 401).reshape(700, 401)
    write({"a.png": values})
    assert np.abs(np.asarray(Image.open("a.png")) - (values + 3) / 8 * 255).max() < 0.501


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("1", "single number"),
        ("ones(5)", "write a .svg file"),
        ("ones((0, 5))", "no elements"),
        ("ones((2, 5, 5))", "float64 2x5x5, does not fit PNG"),
        ("ones((1, 2, 2, 5))", "1 to 4 channels"),
        ("ones((2, 2), complex)", "take its abs"),
    ],
)
def test_refuses_what_it_cannot_hold(formula, words):
    pictures.assert_cannot_hold(formula, "a.png", words)
