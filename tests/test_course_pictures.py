"""Lessons 6 and 7 change pictures as NumPy does, take any PNG, and lose nothing."""

import os
import struct
import zlib

import machine
import numpy as np
import png
import pytest
from binding import BUILD
from course import COURSE, follow, run

if not (BUILD / "examples" / "06_tone").exists():
    pytest.skip("the course was built without libpng", allow_module_level=True)

PROGRAMS = {"06_tone": "tone", "07_red_eye": "red-eye"}


def load(path):
    width, height, rows, _ = png.Reader(bytes=path.read_bytes()).asRGBA8()
    return np.array(list(rows), np.int64).reshape(height, width, 4)


def save(path, samples, **options):
    height, width = samples.shape[:2]
    with path.open("wb") as file:
        png.Writer(width, height, **options).write(file, samples.reshape(height, -1).tolist())


def written(folder, name):
    return load(folder / f"{name}-before.png"), load(folder / f"{name}-after.png")


def equalised(image):
    tone = image[..., :3].max(-1)
    curve = np.searchsorted(np.sort(tone, None), tone, "right") * 255 // tone.size
    return np.dstack([image[..., :3] * curve[..., None] // np.maximum(tone, 1)[..., None], image[..., 3]])


def without_red_eye(image, radius, eyes):
    (height, width, _), reach = image.shape, 2 * radius
    redness = np.maximum(image[..., 0] - 2 * image[..., 1:3].max(-1), 0)
    padded, scores = np.pad(redness, reach), np.zeros_like(redness)
    for j, i in np.argwhere(np.ones((9, 9))) - 4:
        weight = 1 if i * i + j * j <= 4 else 0 if i * i + j * j <= 8 else -2
        scores += weight * padded[reach + int(j * radius / 2) :, reach + int(i * radius / 2) :][:height, :width]
    result, (rows, columns) = image.copy(), np.ogrid[:height, :width]
    for _ in range(eyes):
        if scores.max() > 0:
            y, x = np.unravel_index(scores.argmax(), scores.shape)
            is_near = (abs(rows - y) <= reach) & (abs(columns - x) <= reach)
            result[..., 0] = np.where(is_near & (redness > 0), image[..., 1], result[..., 0])
            scores[is_near] = 0
    return result


def assert_shown(folder, name):
    """The pictures are painted with libm, whose last bits may tip a few pixels."""
    for made, shown in zip(written(folder, name), written(COURSE, name), strict=True):
        assert np.mean(made != shown) < 0.001


def test_tone_mapping(device, tmp_path):
    machine.thin_out(device, device == "serial")
    follow(6, device, tmp_path)
    before, after = written(tmp_path, "tone")
    np.testing.assert_array_equal(after, equalised(before))
    assert_shown(tmp_path, "tone")


def test_only_the_pupils_lose_their_red(device, tmp_path):
    machine.thin_out(device, device == "serial")
    follow(7, device, tmp_path, only="07_red_eye")
    before, after = written(tmp_path, "red-eye")
    np.testing.assert_array_equal(after, without_red_eye(before, 6, 2))
    rows, columns = np.ogrid[:240, :320]
    distance = np.hypot(abs(columns - 160) - 29, rows - 110)
    assert distance[(before != after).any(-1)].max() < 7
    assert (after[..., 0] <= 2 * after[..., 1:3].max(-1))[distance < 7].all()
    assert_shown(tmp_path, "red-eye")


@pytest.mark.parametrize("skin", [(238, 192, 160), (198, 134, 66), (141, 85, 36), (92, 51, 23)], ids=str)
def test_skin_of_any_shade_keeps_its_colour(skin, tmp_path):
    rows, columns = np.ogrid[:40, :40]
    is_pupil = np.hypot(rows - 20, columns - 20) <= 6
    save(tmp_path / "face.png", np.where(is_pupil[..., None], (200, 40, 50), skin), greyscale=False)
    assert run(tmp_path, "07_red_eye", "face.png").stdout.count("a red eye") == 1
    before, after = written(tmp_path, "red-eye")
    np.testing.assert_array_equal((before != after).any(-1), is_pupil)


def test_a_faulty_colour_profile_is_passed_over(tmp_path):
    whole, profile = (COURSE / "tone-before.png").read_bytes(), b"iCCPcamera\0\0" + zlib.compress(bytes(200))
    chunk = struct.pack(">I", len(profile) - 4) + profile + struct.pack(">I", zlib.crc32(profile))
    (tmp_path / "photo.png").write_bytes(whole[:33] + chunk + whole[33:])
    done = run(tmp_path, "06_tone", "photo.png")
    assert (done.returncode, done.stderr) == (0, "")
    np.testing.assert_array_equal(written(tmp_path, "tone")[0], load(COURSE / "tone-before.png"))


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((1, 1, 1), {"greyscale": True}),
        ((9, 31, 1), {"greyscale": True, "bitdepth": 1}),
        ((31, 9, 1), {"greyscale": True, "bitdepth": 16}),
        ((17, 23, 2), {"greyscale": True, "alpha": True}),
        ((17, 23, 1), {"bitdepth": 2, "palette": [(0, 0, 0, 0), (200, 9, 9, 128), (9, 99, 9, 255), (9, 9, 9, 255)]}),
        ((17, 23, 1), {"greyscale": True, "bitdepth": 2, "transparent": 1}),
        ((40, 57, 3), {"greyscale": False, "interlace": True}),
        ((40, 57, 4), {"greyscale": False, "alpha": True, "bitdepth": 16}),
        ((40, 57, 3), {"greyscale": False, "bitdepth": 16, "interlace": True}),
    ],
    ids=str,
)
def test_any_kind_of_png_is_taken(device, tmp_path, shape, options):
    machine.thin_out(device)
    given = tmp_path / "my 100%s photo.png"
    save(given, np.random.default_rng(shape).integers(0, 2 ** options.get("bitdepth", 8), shape), **options)
    content = given.read_bytes()
    for program, arguments, oracle in [
        ("06_tone", [], equalised),
        ("07_red_eye", [3, 5], lambda image: without_red_eye(image, 3, 5)),
    ]:
        done = run(tmp_path, program, given, *arguments, device=device)
        assert done.returncode == 0, done.stderr
        before, after = written(tmp_path, PROGRAMS[program])
        np.testing.assert_array_equal(before, load(given))
        np.testing.assert_array_equal(after, oracle(before))
    assert given.read_bytes() == content and len(os.listdir(tmp_path)) == 5


def with_size(content, width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_bad_file_is_named_and_nothing_is_written(program, tmp_path):
    whole, bad = (COURSE / "tone-before.png").read_bytes(), tmp_path / "bad.png"
    assert "cannot open bad.png: No such file" in run(tmp_path, program, bad.name).stderr
    for content, words in [
        (b"", "is not a PNG"),
        (b"\xff\xd8\xff\xe0 is how a JPEG starts", "Not a PNG"),
        (whole[:5000], "damaged or cut short"),
        (whole[:5000] + bytes(9) + whole[5009:], "damaged or cut short"),
        (with_size(whole, 65536, 65536), "65536 x 65536 pixels, and the limit is"),
    ]:
        bad.write_bytes(content)
        done = run(tmp_path, program, bad.name)
        assert done.returncode == 1 and "bad.png" in done.stderr and words in done.stderr, done.stderr
        assert os.listdir(tmp_path) == ["bad.png"]


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("stage", ["before", "after"])
def test_the_input_is_never_overwritten(program, stage, tmp_path):
    content, own = (COURSE / "tone-before.png").read_bytes(), tmp_path / f"{PROGRAMS[program]}-{stage}.png"
    own.write_bytes(content)
    (tmp_path / "link.png").symlink_to(own)
    for name in [own, "link.png"]:
        done = run(tmp_path, program, name)
        assert done.returncode == 1 and "would be overwritten" in done.stderr
    assert own.read_bytes() == content


def test_a_failure_to_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "tone-before.png").mkdir()
    done = run(tmp_path, "06_tone")
    assert done.returncode == 1 and "cannot write tone-before.png: Is a directory" in done.stderr
    assert os.listdir(tmp_path) == ["tone-before.png"]
