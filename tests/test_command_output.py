"""What the command shows on a terminal, its help, the list of devices, and failures to write in each format."""

import contextlib
import functools
import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from command import ON_CPU, PROGRAM, printed, refusal, run

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def on_terminal(values):
    np.save("a.npy", values)
    screen, terminal = os.openpty()
    with subprocess.Popen([*ON_CPU, "a", "a=a.npy"], stdout=terminal) as process, open(screen, "rb", 0) as lines:
        os.close(terminal)
        text = b""
        with contextlib.suppress(OSError):  # which is how a terminal ends
            while more := lines.read(4096):
                text += more
    assert process.returncode == 0
    return text.decode().splitlines()


def test_a_terminal_shows_a_small_result_whole():
    assert on_terminal(np.arange(200)) == list(map(str, range(200)))
    assert on_terminal(np.ones((0, 3), np.int8)) == ["int8 0x3 (no elements)"]


def test_a_terminal_shows_the_ends_of_a_long_result():
    *lines, last = on_terminal(np.arange(201) * 1j)
    assert [line.strip() for line in lines] == [
        *(f"0+{k}j" for k in range(5)),
        "...",
        *(f"0+{k}j" for k in range(196, 201)),
    ]
    assert last.startswith("complex128 201 (abbreviated")
    assert len(printed("a", "a=a.npy").splitlines()) == 201


def test_a_terminal_shows_the_corners_of_a_table():
    *lines, last = on_terminal(np.arange(3000, dtype=np.int16).reshape(30, 100))
    assert len(lines) == 11 and last.startswith("int16 30x100 ")
    assert lines[0] == "   0     1     2  ...    97    98    99"
    assert lines[5] == " ...   ...   ...  ...   ...   ...   ..."
    assert lines[10] == "2900  2901  2902  ...  2997  2998  2999"


def test_a_terminal_shows_a_table_of_floats_rounded():
    first, *_, last = on_terminal(np.resize(np.float32([-1 / 3, np.nan, 1e-20 / 7]), (99, 99)))
    assert first.split() == ["-0.333333", "nan", "1.42857e-21", "...", "-0.333333", "nan", "1.42857e-21"]
    assert last.startswith("float32 99x99 (abbreviated and rounded")


def test_a_terminal_shows_the_first_and_last_tables_of_a_stack():
    *lines, last = on_terminal(np.arange(240).reshape(5, 12, 2, 2))
    assert lines == ["[0, 0]", "0  1", "2  3", "...", "[4, 11]", "236  237", "238  239"]
    assert last.startswith("int64 5x12x2x2 ")


def test_the_examples_in_the_help_work():
    frame = np.arange(30, dtype=np.uint8).reshape(5, 6)
    np.save("frame.npy", frame)
    made = run("a, a, stack([a, a])", "a=frame.npy", "-o", "frame.png", "-o", "frame.tif", "-o", "stack.tif")
    if "built without" in made.stderr:
        pytest.skip(made.stderr)
    np.zeros((2048, 2048), np.int16).tofile("frame.raw")
    Path("prices.csv").write_text("Open,Close\n1,2\n3,4\n")
    examples = re.search(r"Examples:\n(.*?)\n\n", printed("--help"), re.S)[1].replace("--device gpu", "")
    settings = os.environ | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "SHOAL_DEVICE": "cpu"}
    done = run("-ec", examples, program=["sh"], env=settings)
    assert done.returncode == 0, done.stderr
    assert list(map(float, done.stdout.split())) == [200, *frame.mean(axis=0), 3, 0, 5050]


@pytest.mark.parametrize(
    ("settings", "name", "cure"),
    [
        ({"SHOAL_CC": "/absent/cc"}, "cpu", "install gcc or clang"),
        ({"SHOAL_CC": "false"}, "serial", "set SHOAL_CC"),
        ({"OCL_ICD_VENDORS": "/absent", "OCL_ICD_FILENAMES": ""}, "opencl", "install"),
        ({"CUDA_VISIBLE_DEVICES": ""}, "cuda", "use another device"),
    ],
)
def test_an_unusable_device_is_listed_with_its_cure(settings, name, cure):
    listing = run("--devices", program=[PROGRAM], env=os.environ | settings).stdout
    assert re.search(rf"^{name} +unusable: .*{cure}", listing, re.M), listing


@pytest.fixture(params=["npy", "csv", "png", "tif", "svg"])
def job(request):
    """A file that must stay as it is, and the size that a.npy takes in its format."""
    target = Path(f"old.{request.param}")
    np.save(
        "a.npy",
        np.random.default_rng(3).integers(0, 2**16, 40000 if target.suffix == ".svg" else (200, 200), np.uint16),
    )
    done = run("a", "a=a.npy", "-o", target)
    if "built without it" in done.stderr:
        pytest.skip(done.stderr)
    size = target.stat().st_size
    target.write_text("old")
    yield target, size
    assert target.read_text() == "old"
    assert not list(Path().glob(".*"))


def test_running_out_of_room_leaves_the_old_file(job):
    target, size = job
    for room in (size // 2, size - 1):
        limit = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
        message = refusal(1, "a", "a=a.npy", "-o", target, preexec_fn=limit)
        assert message.startswith(f"shoal: cannot write {target}: File too large") and message.count("\n") == 1


def test_a_later_failure_leaves_the_old_file(job):
    assert "cannot write absent/b.npy" in refusal(1, "a, a", "a=a.npy", "-o", job[0], "-o", "absent/b.npy")


def test_two_names_of_one_file_are_refused():
    os.mkdir("folder")
    assert "earlier -o" in refusal(1, "1, 2", "-o", "a.csv", "-o", "folder/../a.csv")
    assert os.listdir() == ["folder"]
    assert printed("1, 2", "-o", "a.csv", "-o", "folder/a.csv") == ""


def test_an_interruption_leaves_the_old_file(job):
    target, size = job
    os.mkfifo("unread.npy")
    default = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        [*ON_CPU, "a, a", "a=a.npy", "-o", target, "-o", "unread.npy"], preexec_fn=default
    ) as process:
        deadline = time.monotonic() + 60
        while not any(file.stat().st_size > size // 2 for file in Path().glob(".*")) and time.monotonic() < deadline:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
