"""TIFF files, against tifffile and Pillow."""

import itertools
import os
import struct
from pathlib import Path

import numpy as np
import pictures
import pytest
from command import PROGRAM, printed, refusal
from pictures import assert_reads, noise, refusal_of, write

pytestmark = pytest.mark.usefixtures("in_empty_folder")

tifffile = pytest.importorskip("tifffile")
Image = pytest.importorskip("PIL.Image")
pictures.skip_without(".tif")

TYPES = ["bool", *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))]
TYPES += ["float32", "float64", "complex64", "complex128"]
TAGS = {"columns": 256, "rows": 257, "bits": 258, "compression": 259, "photometric": 262, "start": 273}
TAGS |= {"channels": 277, "length": 279, "sample_format": 339, "tile_columns": 322, "tile_rows": 323, "depth": 32997}


def save(name, values, **options):
    tifffile.imwrite(name, values, **{"photometric": "minisblack", "metadata": None, **options})
    return values


def by_hand(pixels, next_page=0, **fields):
    """A little-endian file of one page in one strip, for what no library here will write."""
    fields = {"columns": 2, "rows": 2, "bits": 8, "photometric": 1, "start": 256, "length": len(pixels), **fields}
    entries = b"".join(struct.pack("<HHII", TAGS[name], 4, 1, fields[name]) for name in sorted(fields, key=TAGS.get))
    return (b"II*\0" + struct.pack("<IH", 8, len(fields)) + entries + struct.pack("<I", next_page)).ljust(256) + pixels


def test_reads_every_type_in_either_byte_order():
    expected = {}
    for type_name, order in itertools.product(TYPES, "<>"):
        name = f"{type_name}-{ord(order)}.tif"
        expected[name] = save(name, noise(type_name, (5, 11)), byteorder=order)
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16).reshape(256, 256)
    expected["half.tiff"] = save("half.tiff", halves, byteorder=">").astype(np.float32)
    assert assert_reads(expected) == ""


def test_reads_every_arrangement():
    blocks = [{}, {"rowsperstrip": 8}, {"tile": (16, 32)}, {"tile": (64, 64)}]
    packings = [{}, {"compression": "zlib", "predictor": True, "bigtiff": True, "byteorder": ">"}]
    expected = {}
    for pages, planes, block, packing in itertools.product([(), (3,)], [None, "contig", "separate"], blocks, packings):
        name = f"{len(expected)}.tif"
        values = expected[name] = noise("int16", (*pages, 35, 41, *([5] if planes else [])))
        save(
            name,
            np.moveaxis(values, -1, -3) if planes == "separate" else values,
            planarconfig=planes,
            **block,
            **packing,
        )
    assert assert_reads(expected) == ""


def test_reads_what_pillow_compresses():
    expected = {}
    grey, colour, bits = noise("uint16", (40, 51)), noise("uint8", (40, 51, 3)), noise("bool", (40, 51))
    for compression, values in [*itertools.product(["tiff_lzw", "packbits"], [grey, colour]), ("group4", bits)]:
        name = f"{len(expected)}.tif"
        Image.fromarray(values).save(name, compression=compression)
        expected[name] = values
    assert assert_reads(expected) == ""


def test_jpeg_gives_rgb_and_its_damage_is_noticed():
    values = np.tile(np.arange(64)[:, None, None] * [1, 2, 3], (1, 64, 1)).astype(np.uint8)
    Image.fromarray(values).convert("YCbCr").save("a.tif", compression="jpeg", quality=95)
    printed("a", "a=a.tif", "-o", "a.npy")
    assert np.abs(np.load("a.npy") - values.astype(int)).max() < 6
    with tifffile.TiffFile("a.tif") as file:
        middle = file.pages[0].dataoffsets[0] + file.pages[0].databytecounts[0] // 2
    whole = Path("a.tif").read_bytes()
    assert "Corrupt JPEG data" in refusal_of("a.tif", whole[:middle] + b"\xff\xd9" + whole[middle + 2 :])
    Path("a.tif").write_bytes(whole)
    with tifffile.TiffFile("a.tif", mode="r+") as file:
        file.pages[0].tags["ImageWidth"].overwrite(100)
    assert "Improper JPEG strip" in refusal_of("a.tif")


def test_takes_nothing_else_for_missing_pixels():
    save("a.tif", noise("uint8", (2, 4, 5)), rowsperstrip=2)
    with tifffile.TiffFile("a.tif", mode="r+") as file:
        for page in file.pages:
            page.tags["ImageWidth"].overwrite(6)
    assert "a part of page 1 is missing" in refusal_of("a.tif")


def test_reads_samples_of_odd_widths():
    expected = {}
    for bits, sign in itertools.product([2, 4, 10, 12, 14, 24, 31], ["u", ""]):
        name = f"{sign}{bits}.tif"
        values = expected[name] = noise(f"{sign}int{8 if bits < 8 else 16 if bits < 16 else 32}", (4, 7), bits)
        digits = values[..., None].astype(np.int64) >> np.arange(bits)[::-1] & 1
        if bits == 24:
            digits = digits.reshape(4, 7, 3, 8)[:, :, ::-1]
        pixels = np.packbits(digits.reshape(4, -1), axis=1).tobytes()
        Path(name).write_bytes(by_hand(pixels, rows=4, columns=7, bits=bits, sample_format=1 if sign else 2))
    assert assert_reads(expected) == ""


def test_keeps_stored_values_whatever_they_mean():
    values, ramp = noise("uint8", (5, 7)), np.tile(np.arange(256, dtype=np.uint16) * 257, (3, 1))
    save("white.tif", values, photometric="miniswhite", extratags=[(274, "H", 1, 3), (65000, "s", 0, "private")])
    save("grey.tif", values, photometric="palette", colormap=ramp)
    assert assert_reads({"white.tif": values, "grey.tif": values}) == ""
    save("palette.tif", values, photometric="palette", colormap=ramp[:, ::-1])
    assert "stored indices" in assert_reads({"palette.tif": values})


def test_passes_over_thumbnails():
    pages = noise("uint16", (2, 8, 9))
    for page in pages:
        save("a.tif", noise("uint8", (2, 2, 3)), photometric="rgb", subfiletype=1, append=True)
        save("a.tif", page, append=True)
    assert assert_reads({"a.tif": pages, "level.tif": save("level.tif", pages[0], subfiletype=1)}) == ""
    with tifffile.TiffWriter("raw.tif") as file:
        file.write(pages[0, :2], subfiletype=1, subifds=1)
        file.write(pages[0])
    assert "only thumbnails" in refusal_of("raw.tif")


def test_reads_imagej_stacks():
    values = noise("uint16", (2, 3, 8, 9))
    pages = values.reshape(6, 8, 9)
    tifffile.imwrite("listed.tif", values, imagej=True)
    tifffile.imwrite("unlisted.tif", values, imagej=True, truncate=True, byteorder=">")
    assert assert_reads({"listed.tif": pages, "unlisted.tif": pages}) == ""
    assert "it has 5 of the 6 images" in refusal_of("cut.tif", Path("unlisted.tif").read_bytes()[:-1])
    save("one.tif", pages[0], description="ImageJ=1.54f\nimages=6\n")
    assert "only 1 of the 6 images" in assert_reads({"one.tif": pages[0]})


def test_warns_of_a_stack_that_tifffile_truncated():
    pages = save("a.tif", noise("uint16", (5, 8, 9)), metadata={}, truncate=True)
    assert "lists only its first page" in assert_reads({"a.tif": pages[0]})


@pytest.mark.parametrize(("type_name", "shape"), [("uint8", (6, 5)), ("int8", (5, 6))])
def test_refuses_pages_that_differ(type_name, shape):
    save("a.tif", noise("uint8", (2, 5, 6)))
    save("a.tif", noise(type_name, shape), append=True)
    assert f"page 1 is uint8 5x6, and page 3 is {type_name} {shape[0]}x{shape[1]}" in refusal_of("a.tif")


def test_reads_standard_input():
    pictures.assert_reads_standard_input("a.tif", save("a.tif", noise("int16", (3, 100, 200))))


def test_goes_through_each_device(device):
    values = save("a.tif", noise("int16", (2, 5, 6)), rowsperstrip=2)
    printed("a", "a=a.tif", "-o", "b.tif", program=[PROGRAM, "--device", device])
    np.testing.assert_array_equal(tifffile.imread("b.tif"), values, strict=True)


BAD_FILES = {
    "is empty": b"",
    "is not a TIFF file": b"\x89PNG\r\n\x1a\n",
    "is cut short (": b"II*\0\x08\0\0\0",
    "is cut short at page 1": by_hand(b"1234")[:-1],
    "is cut short at page 2": by_hand(b"1234", next_page=5000),
    "is damaged at page 2": by_hand(b"1234", next_page=8),
    "is damaged at page 1": by_hand(b"not deflated", compression=8),
    "a part of page 1 is missing": by_hand(b"1234", start=0),
    "claims 30000x30000 pixels": by_hand(b"1234", rows=30000, columns=30000, compression=5),
    "holds uint8 2000000000x2000000000": by_hand(b"1234", rows=2 * 10**9, columns=2 * 10**9, compression=4),
    "the limit is 1 GiB": by_hand(b"1234", tile_rows=2**16, tile_columns=2**16, compression=8),
    "compression 34712": by_hand(b"1234", compression=34712),
    "24-bit samples of format 3": by_hand(bytes(12), bits=24, sample_format=3),
    "subsampled": by_hand(bytes(12), channels=3, photometric=6),
    "a volume in one page": by_hand(bytes(8), depth=2),
}


@pytest.mark.parametrize("words", BAD_FILES)
def test_refuses_bad_files(words):
    assert words in refusal_of("a.tif", BAD_FILES[words])


def test_survives_damage():
    save("a.tif", noise("uint8", (2, 2, 3, 3)), photometric="rgb", compression="zlib", tile=(16, 16))
    pictures.assert_survives_damage("a.tif", 30)


def test_writes_every_type_and_shape_exactly():
    kinds = [*itertools.product(TYPES, [(5, 11), (3, 5, 11)]), ("uint16", (2, 1100, 501)), ("bool", (1100, 1001))]
    kinds += itertools.product(
        ["uint8", "float32", "complex64"], [(1, 1), (5, 6, 2), (5, 6, 3), (5, 6, 4), (2, 5, 6, 7)]
    )
    arrays = {f"{k}.tif": noise(type_name, shape) for k, (type_name, shape) in enumerate(kinds)}
    assert write(arrays) == assert_reads(arrays) == ""
    for name, values in arrays.items():
        found = tifffile.imread(name)
        assert (found.dtype, found.shape, found.tobytes()) == (values.dtype, values.shape, values.tobytes()), name


def test_pillow_opens_what_is_written():
    write({"colour.tif": noise("uint8", (5, 6, 4)), "stack.tif": noise("float32", (3, 5, 6))})
    with Image.open("colour.tif") as colour, Image.open("stack.tif") as stack:
        assert (colour.mode, colour.size, stack.mode, stack.size, stack.n_frames) == ("RGBA", (6, 5), "F", (6, 5), 3)


@pytest.mark.parametrize(
    ("formula", "words"),
    [("ones(5)", "write a .svg file"), ("ones((1, 1, 1, 1, 1))", "more axes"), ("ones((1, 1, 1, 65536))", "65535")],
)
def test_refuses_what_it_cannot_hold(formula, words):
    pictures.assert_cannot_hold(formula, "a.tif", words)


def test_refuses_to_write_into_a_pipe():
    os.mkfifo("a.tif")
    with open(os.open("a.tif", os.O_RDONLY | os.O_NONBLOCK)):
        assert "cannot go into a pipe" in refusal(1, "ones((2, 2))", "-o", "a.tif")
