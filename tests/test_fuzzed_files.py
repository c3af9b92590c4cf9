"""Feeds damaged files to the fuzz targets of the command's readers, under ASan and UBSan where `make test` has built
with them."""

import random

import machine
import numpy as np
import pytest
from binding import BUILD
from test_command_files import BAD_FILES, saved
from test_command_tables import MEASUREMENTS, REFUSALS, WARNINGS, as_bytes, random_sheet


def npy_samples(_):
    arrays = [np.ones((2, 3), ">i2").T, np.ones((0, 2)), np.array(True), np.ones((2, 1, 2), np.complex64)]
    return [*BAD_FILES.values(), *map(saved, arrays * 8)]


def table_samples(chance):
    """Each starts with its line of options."""
    tables = [case[0] for case in REFUSALS + WARNINGS] + [MEASUREMENTS] * 8
    tables += [random_sheet(chance)[0] for _ in range(40)]
    texts = [as_bytes(table[0] if isinstance(table, tuple) else table) for table in tables]
    options = [b"", b"", b"2", b"y", b"--header=1 1-2", b"--dtype=int8", b"--blank-rows=nan --skip-footer=1"]
    return [chance.choice(options) + b"\n" + text for text in texts]


def damaged(sample, chance):
    data = bytearray(sample)
    for _ in range(chance.randint(1, 3)):
        start, source = chance.randint(0, len(data)), chance.randint(0, len(data))
        piece = chance.choice([b"", data[source : source + 9], bytes([chance.choice(b'\n\t ,;"#09\0\xff')])])
        data[start : start + chance.choice([0, 1, 1, 4, 1000])] = piece
    return data


@pytest.mark.parametrize(("name", "make_samples"), [("npy", npy_samples), ("table", table_samples)])
def test_no_file_crashes_a_reader(name, make_samples, tmp_path):
    program = (BUILD / "sanitize" if (BUILD / "sanitize").exists() else BUILD) / "tests" / f"replay_{name}"
    if not program.exists():
        pytest.skip(f"{program} was not built")
    chance = random.Random(5)
    inputs = [damaged(sample, chance) for sample in make_samples(chance) * 20]
    for k, data in enumerate(inputs):
        (tmp_path / str(k)).write_bytes(data)
    done = machine.run(program, *(tmp_path / str(k) for k in range(len(inputs))))
    assert (done.returncode, done.stdout) == (0, f"{len(inputs)} inputs\n"), done.stderr[-4000:]
