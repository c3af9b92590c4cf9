"""shoal.exe, on a PC with a graphics driver and no C compiler."""

import io

import numpy as np
import pytest
from cross import BIN, windows_path

SHOAL = BIN / "shoal.exe"
# Windows' text streams would change 10 and 13, and end at 26.
AWKWARD = np.array([[10, 13, 26], [13, 10, 0]], np.uint8)


def test_a_formula_goes_to_opencl(wine):
    done = wine.run(SHOAL, "arange(3) * 0.5 + 2**40", "--explain")
    assert done.stdout == b"1099511627776\n1099511627776.5\n1099511627777\n"
    assert "opencl:0: ran" in done.stderr


def test_names_are_unicode_and_an_old_file_is_replaced(wine, tmp_path):
    folder = tmp_path / "José 李"
    folder.mkdir()
    np.save(folder / "größe.npy", np.asfortranarray(AWKWARD))
    (folder / "résultat.npy").write_text("old")
    wine.lines(SHOAL, "a", f"a={windows_path(folder / 'größe.npy')}", "-o", windows_path(folder / "résultat.npy"))
    assert np.array_equal(np.load(folder / "résultat.npy"), AWKWARD)
    assert sorted(file.name for file in folder.iterdir()) == ["größe.npy", "résultat.npy"]
    assert "李.npy" in wine.run(SHOAL, "a", "a=李.npy").stderr


def test_the_cache_is_in_the_users_own_folder(wine, tmp_path):
    local = tmp_path / "José 李" / "Local"
    (tmp_path / "run.bat").write_text('@set LOCALAPPDATA=%CHOSEN%\r\n@shoal --explain "arange(3) * 0.5 + 2**40"\r\n')
    logs = [wine.run("cmd", "/c", "run.bat", folder=tmp_path, CHOSEN=windows_path(local)).stderr for _ in range(2)]
    assert "compiled a kernel" in logs[0] and "loaded a kernel from the cache" in logs[1]
    assert list((local / "shoal").glob("*.kernel"))


def test_standard_input_is_binary(wine):
    saved = io.BytesIO()
    np.save(saved, AWKWARD)
    assert wine.run(SHOAL, "a", "a=-", given=saved.getvalue()).stdout == b"10,13,26\n13,10,0\n"


def test_a_files_size_has_64_bits(wine, tmp_path):
    with open(tmp_path / "large.raw", "wb") as large:
        large.truncate(2**32 + 6)
    done = wine.run(SHOAL, "a", f"a={windows_path(tmp_path / 'large.raw')}:uint8:6")
    assert done.returncode == 1 and f"it has {2**32 + 6} bytes" in done.stderr


@pytest.mark.parametrize("extension", ["csv", "png", "tif"])
def test_a_format_reads_back_what_it_wrote(wine, tmp_path, extension):
    np.save(tmp_path / "given.npy", AWKWARD)
    written = wine.run(SHOAL, "a", "a=given.npy", "-o", f"é 李.{extension}", folder=tmp_path)
    read = wine.run(SHOAL, "a", f"a=é 李.{extension}", folder=tmp_path)
    if "was built without" in written.stderr + read.stderr:
        pytest.skip("`make windows` has not built the libraries of the file formats")
    assert read.stdout == b"10,13,26\n13,10,0\n", written.stderr + read.stderr
