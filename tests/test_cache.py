"""Kernels are compiled once, kept on disk, and never trusted when damaged."""

import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from machine import run_python, thin_out

JOB = "assert evaluate('100 + 100') == 200"


def compilations(device, cache, code=JOB):
    """Runs the code in a new process, and counts the kernels that it compiled."""
    return run_python(code, SHOAL_DEVICE=device, SHOAL_CACHE=cache, SHOAL_LOG=1).stderr.count("compiled a kernel")


def test_a_second_process_compiles_nothing(device, tmp_path):
    cache = tmp_path / "new" / "cache"
    assert [compilations(device, cache) for _ in range(2)] == [1, 0]
    assert [stat.S_IMODE(path.stat().st_mode) for path in (cache, *cache.iterdir())] == [0o700, 0o600]


def test_the_default_folder_is_among_the_users_caches(tmp_path):
    run_python(JOB, SHOAL_DEVICE="cpu", SHOAL_CACHE="", XDG_CACHE_HOME=tmp_path)
    assert len(list((tmp_path / "shoal").iterdir())) == 1


def test_8_processes_fill_one_cache(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(compilations, ["cpu"] * 8, [tmp_path / "cache"] * 8)) >= 1
    assert len(list((tmp_path / "cache").iterdir())) == 1
    assert compilations("cpu", tmp_path / "cache") == 0


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda entry: b"", id="empty"),
        pytest.param(lambda entry: entry[:-100], id="cut short"),
        pytest.param(lambda entry: entry[:-100] + bytes([entry[-100] ^ 1]) + entry[-99:], id="a bit of the code"),
        pytest.param(lambda entry: b"?" + entry[1:], id="another format"),
    ],
)
def test_a_damaged_entry_is_replaced(tmp_path, damage):
    compilations("cpu", tmp_path)
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [compilations("cpu", tmp_path) for _ in range(2)] == [1, 0]


def test_a_folder_that_cannot_be_made_fails_no_job(tmp_path):
    (tmp_path / "file").touch()
    assert compilations("cpu", tmp_path / "file") == compilations("cpu", tmp_path / "file" / "cache") == 1


def test_an_entry_that_cannot_be_written_fails_no_job(tmp_path):
    compilations("cpu", tmp_path)
    (entry,) = tmp_path.iterdir()
    entry.unlink()
    entry.mkdir()  # this stops root too, as permissions would not
    assert compilations("cpu", tmp_path) == 1
    assert list(tmp_path.iterdir()) == [entry]


def test_a_folder_that_others_can_write_to_is_not_used(tmp_path):
    compilations("cpu", tmp_path)
    tmp_path.chmod(0o777)
    assert compilations("cpu", tmp_path) == 1


def test_changing_slices_and_shifts_needs_few_kernels(device, tmp_path):
    thin_out(device)
    code = """
a = np.arange(2000)
for n in range(3, 1003):
    assert evaluate('sum(roll(a, n)[n : 2 * n : 2])', a=a, n=n) == np.roll(a, n)[n : 2 * n : 2].sum()
"""
    # A GPU has a kernel for short runs and one for rows, each for lengths that do and do not fill its vectors.
    assert 1 <= compilations(device, tmp_path, code) <= (3 if device == "cpu" else 4)


def test_changing_sizes_and_numbers_needs_few_kernels(device, tmp_path):
    code = """
for n in range(3, 1003):
    assert evaluate('sum(a * gain + n)', a=np.ones(7 * n), gain=n / 4, n=n) == 7 * n * (n / 4 + n)
"""
    assert 1 <= compilations(device, tmp_path, code) <= 3
