"""How the shoal command finds an input's file, format and columns, and reads standard input."""

from pathlib import Path

import numpy as np
import pytest
from command import printed, refusal
from test_command_files import saved

pytestmark = pytest.mark.usefixtures("in_empty_folder")

TABLE = b"Index,Time: s,notes.txt\n1,2,3\n"


def test_both_files_and_columns_may_have_colons():
    names = ["C:\\data\\a.csv", "12:30:05.TSV", "run:1", "a.csv", "a.csv:b.csv", "export.xls"]
    for name in names:
        Path(name).write_bytes(TABLE)
    bindings = [f"a{k}={name}:Time: s" for k, name in enumerate(names)]
    assert printed("a0, a1, a2, a3, a4, a5, b", *bindings, "b=a.csv:notes.txt") == "2\n" * 6 + "3\n"
    assert "cannot read D:\\gone.csv: No such file" in refusal(1, "a", "a=D:\\gone.csv:Time: s")
    assert printed("sum(a)", f"a=a.csv:uint8:{len(TABLE)}") == f"{sum(TABLE)}\n"


def test_reads_standard_input():
    assert printed("a", "a=-", input=b"1 2\n3 4\n") == "1,2\n3,4\n"
    assert printed("a", "a=-:Time: s", input=TABLE) == "2\n"
    assert printed("a", "a=-:int16:1x2", input=b"\1\0\0\1") == "1,256\n"
    assert printed("a", "a=-", input=saved([4, 5])) == "4\n5\n"
    assert "standard input is empty" in refusal(1, "a", "a=-", input=b"")
    assert "standard input is not text" in refusal(1, "a", "a=-", input=bytes(8))
    assert "standard input, line 2, column 2: 'x'" in refusal(1, "a", "a=-", input=b"1 2\n3 x\n")


@pytest.mark.parametrize("extension", ["npy", "png", "tif"])
def test_knows_a_format_by_its_signature(extension):
    np.save("a.npy", np.array([[1, 2], [3, 400]], np.uint16))
    printed("a", "a=a.npy", "-o", f"b.{extension}")
    file = Path(f"b.{extension}").rename("nameless")
    assert printed("a, b", "a=-", "b=nameless", input=file.read_bytes()) == "1,2\n3,400\n\n1,2\n3,400\n"
    with file.open("rb") as stream:
        assert "picks columns only from a table" in refusal(2, "a", "a=-:1", stdin=stream)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["a", "a=-", "b=-:2"], "only once"),
        (["a", "a=a.csv:"], "nothing follows a.csv:"),
        (["a", "a=a.csv", "--decimal"], "--decimal needs point or comma"),
        (["a=a.csv", "--header", "sum(a)"], "not 'sum(a)'"),
        (["a", "a=a.csv", "--delimiter=ab"], "--delimiter needs"),
        (["a", "a=a.csv", "--skip-rows", "-1"], "--skip-rows needs"),
        (["a", "a=a.csv", "--dtype", "b=int8"], "applies to no input"),
        (["a", "a=a.npy", "--dtype", "int8"], "applies to no input"),
    ],
)
def test_wrong_usage(arguments, words):
    assert words in refusal(2, *arguments)
