"""What the tests of PNG and TIFF share."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pytest
from command import printed, refusal, run

MOST_RESULTS = 32


def skip_without(extension):
    """Skips the calling module if the command was built without the format's library."""
    with tempfile.TemporaryDirectory() as folder:
        message = run("1", "-o", f"a{extension}", cwd=folder).stderr
    if "built without it" in message:
        pytest.skip(message, allow_module_level=True)


def noise(type_name, shape, bits=None):
    """Values from all of the type's range, or from that of its lowest bits."""
    generator, kind = np.random.default_rng(list(shape)), np.dtype(type_name)
    if kind.kind in "fc":
        return generator.integers(0, 256, np.prod(shape) * kind.itemsize, np.uint8).view(kind).reshape(shape)
    bits = 1 if kind.kind == "b" else bits or 8 * kind.itemsize
    low = -(2 ** (bits - 1)) if kind.kind == "i" else 0
    values = generator.integers(low, low + 2**bits, shape, np.uint8 if kind.kind == "b" else kind)
    values.flat[0], values.flat[-1] = low, low + 2**bits - 1
    return values.astype(kind)


def convert(sources, targets):
    """Copies each file to its target, many in each run, and returns what the command said."""
    said = ""
    for start in range(0, len(sources), MOST_RESULTS):
        batch = range(start, min(start + MOST_RESULTS, len(sources)))
        files = [word for k in batch for word in (f"a{k}={sources[k]}", "-o", targets[k])]
        done = run(", ".join(f"a{k}" for k in batch), *files)
        assert done.returncode == 0, done.stderr
        said += done.stderr
    return said


def assert_reads(expected):
    """Checks that each file gives its array, and returns what the command said."""
    said = convert(list(expected), [f"{name}.npy" for name in expected])
    for name, values in expected.items():
        np.testing.assert_array_equal(np.load(f"{name}.npy"), values, name, strict=True)
    return said


def write(arrays):
    """Has the command write each array to its file, and returns what it said."""
    for name, values in arrays.items():
        np.save(f"{name}.npy", values)
    return convert([f"{name}.npy" for name in arrays], list(arrays))


def refusal_of(name, content=None):
    """The one line with which a file is refused."""
    if content is not None:
        Path(name).write_bytes(content)
    message = refusal(1, "a", f"a={name}")
    assert name in message and message.count("\n") == 1, message
    return message


def assert_reads_standard_input(name, values):
    printed("a", "a=-", "-o", "piped.npy", input=Path(name).read_bytes())
    np.testing.assert_array_equal(np.load("piped.npy"), values, strict=True)


def assert_cannot_hold(formula, name, words):
    """The refusal must come before any file is touched: opening the first, a pipe with no reader, would hang."""
    os.mkfifo("unread.csv")
    Path(name).write_text("old")
    assert words in refusal(1, f"1, {formula}", "-o", "unread.csv", "-o", name)
    assert Path(name).read_text() == "old"


def assert_survives_damage(name, count):
    """Changes a few bytes at a time. The file must then be read or refused, with no crash and no library's message."""
    generator, whole = np.random.default_rng(count), np.fromfile(name, np.uint8)
    for _ in range(count):
        damaged = whole.copy()
        damaged[generator.integers(0, len(whole), 3)] = generator.choice([0, 1, 3, 16, 127, 128, 255], 3)
        damaged.tofile(name)
        done = run("a.size", f"a={name}", env=os.environ | {"SHOAL_MEMORY_LIMIT": "64M"})
        assert done.returncode in (0, 1) and all(line.startswith("shoal: ") for line in done.stderr.splitlines())
