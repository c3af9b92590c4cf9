"""The files that the shoal command reads and writes."""

import io
import os
import resource
import signal
import stat
import subprocess
import time
from pathlib import Path

import binding
import numpy as np
import pytest
from command import ON_CPU, printed, refusal

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def random_array(type_name, shape):
    random, count = np.random.default_rng(3), int(np.prod(shape))
    if type_name == "bool":
        return random.integers(0, 2, shape).astype(bool)
    return np.frombuffer(random.bytes(count * np.dtype(type_name).itemsize), type_name).reshape(shape)


def saved(values, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asarray(values), version)
    return file.getvalue()


def with_header(header, data=b""):
    return b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header.encode() + data


def with_shape(shape, data=b""):
    return with_header(f"{{'descr': '<i2', 'fortran_order': False, 'shape': {shape}}}", data)


def assert_read_as(source, expected, **settings):
    printed("a", f"a={source}", "-o", "out.npy", **settings)
    found = np.load("out.npy")
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    assert found.tobytes() == expected.tobytes()


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("byte_order", ["<", ">"])
@pytest.mark.parametrize("type_name", binding.TYPES)
def test_reads_every_type_in_every_order(type_name, byte_order, order):
    values = random_array(type_name, (19, 3, 5))
    np.save("a.npy", values.astype(values.dtype.newbyteorder(byte_order), order))
    assert_read_as("a.npy", values)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("shape", [(), (1,), (0,), (3, 0, 2), (2, 3, 1, 2, 3, 2, 1, 4), (1500, 1401), (2, 2100001)])
def test_reads_every_shape(shape, order):
    """The last two take more than one piece, which ends within a row."""
    values = random_array("int64", shape)
    np.save("a.npy", np.asarray(values, order=order))
    assert_read_as("a.npy", values)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_reads_every_version(version):
    values = random_array("int16", (2, 3))
    Path("a.npy").write_bytes(saved(values, version))
    assert_read_as("a.npy", values)


def test_reads_headers_from_other_writers():
    Path("a.npy").write_bytes(with_header('{"shape":(1L, 2L,),"fortran_order":True,"descr":">u2"}', b"\1\0\0\1"))
    assert printed("a", "a=a.npy") == "256,1\n"
    Path("a.npy").write_bytes(with_header("{'descr': '<f4', 'fortran_order': True, 'shape': (0, 2)}"))
    assert_read_as("a.npy", np.zeros((0, 2), np.float32))


@pytest.mark.parametrize("type_name", binding.TYPES)
def test_reads_raw_files(type_name):
    values = random_array(type_name, (2, 3, 4))
    values.tofile("a.raw")
    assert_read_as(f"a.raw:{type_name}:2x3x4", values)


def test_any_byte_but_zero_is_true():
    Path("a.raw").write_bytes(b"\0\1\2\xff")
    assert_read_as("a.raw:bool:4", np.array([False, True, True, True]))


def test_names_may_have_any_character():
    Path("gain=2;12:30:05.NPY").write_bytes(saved(7))
    Path("x=1:2").write_bytes(b"\5")
    assert printed("m=a;m,b", "a=gain=2;12:30:05.NPY", "b=x=1:2:uint8:1") == "7\n\n5\n"


def test_reads_a_pipe():
    job = ["a", "a=/dev/stdin:uint8:3"]
    assert printed(*job, input=b"\1\2\3") == "1\n2\n3\n"
    assert "has 2 bytes of data, and uint8 3 takes 3" in refusal(1, *job, input=b"\1\2")
    assert "too long" in refusal(1, *job, input=b"\1\2\3\4")
    Path("a.npy").symlink_to("/dev/stdin")
    assert printed("a", "a=a.npy", input=saved([4, 5])) == "4\n5\n"
    assert "Fortran order" in refusal(1, "a", "a=a.npy", input=saved(np.ones((2, 3)).T))


BAD_FILES = {
    "is empty": b"",
    "not a .npy file": b"1,2,3\n4,5,6\n",
    "zip archive": b"PK\3\4" + bytes(30),
    "version 4.0": b"\x93NUMPY\4\0" + bytes(30),
    "claims 4294967295 bytes": b"\x93NUMPY\2\0\xff\xff\xff\xff",
    "float16": saved(np.ones(2, np.float16)),
    "Python objects": saved(np.array([None])),
    "structured type": saved(np.zeros(2, "i4,f8")),
    "strings ('<U4')": saved(["text"]),
    "strings ('|S4')": saved([b"text"]),
    "dates": saved(np.zeros(2, "datetime64[s]")),
    "unknown type ('')": with_header("{'descr': ''}"),
    "'descr' is not": with_header("{'descr': '<i2"),
    "neither True nor False": with_header("{'fortran_order': 1}"),
    "not a dictionary": with_header("{'descr': '<i2', 'shape': ()}", bytes(2)),
    "once each": with_shape("(1,), 'shape': (1,)", bytes(2)),
    "bad header": with_shape("(1,)}\0{", bytes(2)),
    "not a tuple": with_shape("(1.5,)"),
    "not a whole number": with_shape("(-1,)"),
    "more than 8 axes": saved(np.ones((1,) * 9)),
    "an extent is too large": with_shape((2**64 + 1,), bytes(2)),
    "int16 4294967296x4294967296 is too large": with_shape((2**32, 2**32)),
    "cut short: it has 2 bytes of data, and int16 1125899906842624 takes": with_shape((2**50,), bytes(2)),
    "too long: it has 5 bytes of data, and int16 2 takes 4": with_shape((2,), bytes(5)),
}


@pytest.mark.parametrize("words", BAD_FILES)
def test_refuses_bad_files(words):
    Path("bad.npy").write_bytes(BAD_FILES[words])
    message = refusal(1, "a", "a=bad.npy")
    assert message.startswith("shoal: bad.npy") and words in message


@pytest.mark.parametrize("length", [3, 6, 7, 9, 10, 60, 127, 128, 151])
def test_refuses_a_file_cut_anywhere(length):
    Path("a.npy").write_bytes(saved(np.ones(3))[:length])
    assert "a.npy is cut short" in refusal(1, "a", "a=a.npy")


def test_refuses_what_is_no_file():
    Path("folder.npy").mkdir()
    assert "folder.npy: Is a directory" in refusal(1, "a", "a=folder.npy")
    assert "folder.npy: Is a directory" in refusal(1, "1", "-o", "folder.npy")
    assert "missing.npy: No such file" in refusal(1, "a", "a=missing.npy")
    assert "missing/a.npy: No such file" in refusal(1, "1", "-o", "missing/a.npy")


def test_refuses_raw_files_of_another_size():
    Path("a.raw").write_bytes(bytes(24))
    assert "a.raw is cut short: it has 24 bytes of data, and int16 4x4 takes 32" in refusal(1, "a", "a=a.raw:int16:4x4")
    assert "a.raw is too long: it has 24 bytes of data, and int8 4x4 takes 16" in refusal(1, "a", "a=a.raw:int8:4x4")
    assert "too large" in refusal(1, "a", f"a=a.raw:int16:{2**32}x{2**32}")


def test_names_the_file_that_exhausts_memory():
    np.save("a.npy", np.zeros(1 << 20))
    message = refusal(1, "a", "a=a.npy", env={**os.environ, "SHOAL_MEMORY_LIMIT": "1M"})
    assert "a.npy" in message and "memory" in message


def test_writes_text_as_it_prints_and_may_replace_an_input():
    np.save("a.npy", np.arange(6).reshape(2, 3) / 7)
    text = printed("a", "a=a.npy")
    printed("a, a, 5", "a=a.npy", "-o", "a.csv", "-o", "a.txt", "-o", "a.npy")
    assert Path("a.csv").read_text() == Path("a.txt").read_text() == text
    assert np.load("a.npy") == 5
    assert sorted(os.listdir()) == ["a.csv", "a.npy", "a.txt"]


@pytest.mark.parametrize("count", [2**17 - 15, 2**18])
def test_a_failed_write_leaves_every_old_file_whole(count):
    """The smaller file is 8 bytes over the limit, so it fails only when it is closed."""
    np.save("a.npy", np.ones(count))
    job = ["1, a", "a=a.npy", "-o", "small.npy", "-o", "large.npy"]
    for name in ("small.npy", "large.npy"):
        Path(name).write_text("old")
    message = refusal(1, *job, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20)))
    assert "cannot write large.npy: File too large" in message
    assert Path("small.npy").read_text() == Path("large.npy").read_text() == "old"
    assert sorted(os.listdir()) == ["a.npy", "large.npy", "small.npy"]


def test_an_interrupted_write_leaves_nothing():
    os.mkfifo("unread.txt")
    with subprocess.Popen([*ON_CPU, "1, 2", "-o", "a.txt", "-o", "unread.txt"]) as process:
        deadline = time.monotonic() + 60
        while not any(file.stat().st_size for file in Path().iterdir()) and time.monotonic() < deadline:
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert os.listdir() == ["unread.txt"]


def test_new_files_follow_the_umask_and_old_ones_keep_their_permissions():
    Path("old.txt").touch(0o600)
    printed("1, 2", "-o", "new.txt", "-o", "old.txt", umask=0o027)
    assert [stat.S_IMODE(os.stat(name).st_mode) for name in ("new.txt", "old.txt")] == [0o640, 0o600]


def test_writes_through_links_and_into_pipes():
    Path("real.txt").write_text("old")
    Path("link.txt").symlink_to("real.txt")
    os.mkfifo("pipe.txt")
    with open(os.open("pipe.txt", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        printed("1, 2", "-o", "link.txt", "-o", "pipe.txt")
        assert pipe.read() == "2\n"
    assert Path("link.txt").is_symlink() and Path("real.txt").read_text() == "1\n"
