"""The manual's tables and its chart hold the figures of bench/h100.json, and a benchmark's output reaches them."""

import json
import re
import sys
from xml.etree import ElementTree

import machine
import pytest
from binding import ROOT

sys.path.append(str(ROOT / "bench"))
import large_numbers
import publish
import record

NUMBER = re.compile(r"(?<= )(\d+\.\d+)(?= \|\n)")


def committed():
    return json.loads(publish.RECORD.read_text(encoding="utf-8"))


def saved_run(folder, device, hardware, description, microseconds, **more):
    """A file as run.py saves it."""
    records = [{"contender": name, "job": job, "seconds": time / 1e6} | more for job, name, time in microseconds]
    figures = {"contenders": {f"shoal {device}": description}, "hardware": {device: hardware}, "records": records}
    (folder / "run.json").write_text(json.dumps(figures))
    return folder / "run.json"


def draw(folder, *results):
    return machine.run(sys.executable, ROOT / "bench" / "chart.py", *results, "-o", folder / "speed.svg")


def test_the_tables_and_the_chart_are_the_records():
    for path, text in publish.files_from(committed()).items():
        # The ratios in the last column are compared apart, to their last digit.
        found, wanted = (NUMBER.split(each) for each in (path.read_text(encoding="utf-8"), text))
        assert found[::2] == wanted[::2], f"{path}: run bench/publish.py"
        assert list(map(float, found[1::2])) == pytest.approx(list(map(float, wanted[1::2])), abs=0.011)


def test_bars_start_at_zero_and_compare_with_the_best_peer(tmp_path):
    times = [("a < b", "shoal cpu", 10), ("a < b", "numpy", 90), ("a < b", "openmp", 30)]
    times += [("sort", "shoal cpu", 400), ("sort", "numpy", 200), ("alone", "shoal cpu", 1)]
    (tmp_path / "large.txt").write_text("tf 130000001 74 75  9 GHz-days a day   0.00 times mfaktc's 11037\n")
    done = draw(tmp_path, saved_run(tmp_path, "cpu", "cpu", "R&D's processor", times), tmp_path / "large.txt")
    assert done.returncode == 0, done.stderr
    picture = ElementTree.parse(tmp_path / "speed.svg").getroot()
    words = " | ".join(each.text for each in picture.iterfind("{*}text"))
    assert "a < b | 3.00 | 10.0 µs; OpenMP 30.0 | sort | 0.50 | 400 µs; NumPy 200 | 0 | 1 | 2 | 3 |" in words
    assert "R&D's processor" in words and "alone" not in words and "mfaktc" not in words
    paths = {each.get("class"): re.findall(r"[\d.]+", each.get("d")) for each in picture.iterfind("{*}path")}
    zero, one = float(paths["ahead"][0]), float(paths["level"][0])
    assert [(float(paths[kind][2]) - zero) / (one - zero) for kind in ("ahead", "behind")] == [3, 0.5]


def test_there_is_no_chart_without_peers_or_with_a_wrong_result(tmp_path):
    done = draw(tmp_path, saved_run(tmp_path, "opencl", "other", "A card", [("sort", "shoal opencl", 4)]))
    assert (done.returncode, done.stdout) == (0, "no chart: no job was timed on both shoal and a peer\n")
    done = draw(tmp_path, saved_run(tmp_path, "cpu", "cpu", "", [("sort", "shoal cpu", 4)], wrong="element 1"))
    assert done.returncode == 1 and "shoal cpu gave a wrong result for sort" in done.stderr
    assert not (tmp_path / "speed.svg").exists()


def test_a_run_replaces_only_its_own_figures(tmp_path, capsys):
    large_numbers.show(large_numbers.Row("tf 130000001 74 75", "GHz-days a day", 3000, 11100, "mfaktc", 1000))
    large_numbers.show(large_numbers.Row(publish.SQUARINGS[0], "µs a squaring", 16, 25, "PRPLL", 80, is_time=True))
    large_numbers.show(large_numbers.Row("65536 powers of 2048 bits", "a second", 7e5, None, "CGBN", 1e5))
    (tmp_path / "large.txt").write_text(capsys.readouterr().out, encoding="utf-8")
    run = saved_run(tmp_path, "cuda", "nvidia", "H100", [("sort 2^28", "shoal cuda", 500), ("sort 2^28", "cub", 1000)])
    merged = committed()
    kept = publish.merge(merged, record.read([run, tmp_path / "large.txt"]))
    assert "sort 2^28 (shoal opencl)" in kept and "sort 2^28 (cub)" not in kept
    files = {path.name: text for path, text in publish.files_from(merged).items()}
    assert re.search(r"\| `sort`, 2\^28 32-bit keys \| 500 \| \d+ \| CUB \| 1000 \| 2.00 \|", files["performance.md"])
    assert "| `74 75` | 3,000 | 1,000 |" in files["primes-tf.md"]
    assert "| 2048 | 2^16 | 7.00e5 | 1.00e5 |" in files["big.md"]
    assert re.search(r">5.00</text>\n.*>16 µs a squaring; PRPLL 80<", files["speed.svg"])


def test_another_cards_figures_are_not_published(tmp_path):
    with pytest.raises(SystemExit, match="these are from NVIDIA A100"):
        publish.merge(committed(), record.read([saved_run(tmp_path, "cuda", "nvidia", "NVIDIA A100", [])]))
