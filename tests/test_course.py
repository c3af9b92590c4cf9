"""The course's programs agree with independent oracles, and its lessons with the programs."""

import math
import re
import subprocess
from fractions import Fraction

import machine
import numpy as np
import pytest
from binding import BUILD, ROOT
from course import LESSONS, blocks, follow, has_groups, run, start


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)
def test_a_lesson_quotes_its_own_programs(lesson):
    text = lesson.read_text("utf-8")
    programs = [(lesson.parent / path).read_text() for path in re.findall(r"\]\((\S+\.c)\)", text)]
    programs.append((ROOT / "examples" / "lesson.h").read_text())
    lines = "\n".join(["", *(line.strip() for program in programs for line in program.splitlines()), ""])
    assert blocks(lesson, "c")
    for excerpt in blocks(lesson, "c"):
        assert "\n".join(["", *(line.strip() for line in excerpt.splitlines()), ""]) in lines, excerpt
    assert "\n## Exercise\n" in text
    assert f"]({lesson.name})" in (lesson.parent / "README.md").read_text("utf-8")


def test_adding(device, tmp_path):
    machine.need("cc")
    assert follow(1, device, tmp_path)[0].startswith(f"100 + 100 = 200, on {device}")


def test_the_first_exercise_has_a_plain_log_and_a_clear_error(tmp_path):
    machine.need("cc")
    source = (ROOT / "examples" / "01_add.c").read_text().replace("&answer, 1", "&answer, 4")
    (tmp_path / "add.c").write_text(source)
    library = BUILD / "lib"
    build = ["cc", f"-I{ROOT}/include", "add.c", f"-L{library}", "-lshoal", f"-Wl,-rpath,{library}"]
    subprocess.run(build, cwd=tmp_path, check=True)
    log = start(["env", "SHOAL_LOG=1", "./a.out"], tmp_path, "cpu", subprocess.STDOUT).stdout
    assert log.count("4 bytes to the device") == 2 and "ran map" in log and "wraps outside" in log
    assert log.endswith("the array has 1 element, in the shape (1,), but the count is 4: pass 1 for all of it\n")


def test_measuring_gives_a_row_for_each_device(tmp_path):
    (table,) = follow(2, "auto", tmp_path, {"02_measure\n": "02_measure 20000\n", "4000000": "20000"})
    rows = {name: list(map(float, times)) for name, *times in map(str.split, table.splitlines()[2:])}
    devices = run(tmp_path, "../bin/shoal", "--devices").stdout.splitlines()
    assert list(rows) == [line.split()[0] for line in devices if "unusable" not in line]
    assert all(len(times) == 7 and all(0 <= time < math.inf for time in times) for times in rows.values())


def test_searching(device, tmp_path):
    machine.thin_out(device, device == "serial")
    (printed,) = follow(3, device, tmp_path)
    for line in printed.splitlines():
        *terms, total = (int(number) ** 5 for number in re.findall(r"(\d+)\^5", line))
        assert len(terms) == 4 and sum(terms) == total


def test_summing(device, tmp_path):
    (printed,) = follow(4, device, tmp_path)
    n = 1000003
    totals = re.findall(r" (\d+)\n", printed)
    assert totals == [str((n - 1) * n * (2 * n - 1) // 6)] * (4 if has_groups(device) else 3)


def test_means(device, tmp_path):
    machine.thin_out(device, device == "serial")
    (printed,) = follow(5, device, tmp_path)
    r, c = np.ogrid[:2048, :2048]
    frame = 20000 + r + 100 * (c % 7)
    for axis in (0, 1):
        assert printed.splitlines()[axis].split()[3:] == [f"{mean:.2f}" for mean in frame.mean(axis)[:3]]


def test_radix_sort(device, tmp_path):
    """The program itself compares every key with qsort's."""
    printed = {10000: follow(7, device, tmp_path, only="07_radix_sort")[0]}
    for n in [1, 256, 257, 1000003] if machine.is_gpu(device) else [257]:
        printed[n] = run(tmp_path, "07_radix_sort", n, device=device).stdout
    for n, text in printed.items():
        keys = np.sort(np.arange(1, n + 1, dtype=np.uint32) ** 2 * np.uint32(2654435761))
        assert text.count(f"first {keys[0]}, middle {keys[n // 2]}, last {keys[-1]}\n") == 1 + has_groups(device)


def test_exact_sums(device, tmp_path):
    machine.thin_out(device, device == "serial")
    (printed,) = follow(8, device, tmp_path)
    rows = {line[:14].strip(): list(map(float, line[14:].split())) for line in printed.splitlines()}
    for k, size in enumerate(rows["largest term"]):
        large = size / (np.arange(100000) % 1000 + 1)
        x = np.concatenate([large, np.full(100000, 0.1), -large])
        exact, scale = 100000 * Fraction(0.1), len(x) * np.abs(x).sum()
        assert rows["fsum"][k] == float(exact) == math.fsum(x)
        assert rows["C, forwards"][k] == np.cumsum(x)[-1]
        assert rows["C, backwards"][k] == np.cumsum(x[::-1])[-1]
        assert abs(rows["sum"][k] - exact) <= scale * 2**-53
        assert abs(rows["double-double"][k] - exact) <= scale * 2**-104 + math.ulp(10000)


def test_wide_numbers(device, tmp_path):
    machine.thin_out(device)
    (printed,) = follow(9, device, tmp_path)
    low, n, exponent = 10**10, 10**6, 332194417
    is_prime = np.ones(200000, bool)
    for divisor in range(2, math.isqrt(low + len(is_prime)) + 1):
        is_prime[-low % divisor :: divisor] = False
    struck = {p: -pow(2, -n, p) % p for p in (low + np.flatnonzero(is_prime)).tolist()}
    candidates = (2 * k * exponent + 1 for k in range(1755489100000, 1755489200000))
    factor = next(q for q in candidates if pow(2, exponent, q) == 1)
    gaps = [gap for gap in range(1, 200, 2) if pow(3, 2**1024 - gap - 1, 2**1024 - gap) == 1]
    assert printed.splitlines() == [
        *(f"{p} divides {k}*2^{n}+1" for p, k in struck.items() if k < 13000000),
        f"{factor}, of {factor.bit_length()} bits, divides 2^{exponent}-1",
        *(f"2^1024-{gap} is a probable prime" for gap in gaps),
    ]


def verdict(p):
    x, modulus = 4, 2**p - 1
    for _ in range(p - 2):
        x = (x * x - 2) % modulus
    return f"2^{p}-1 is not prime: the residue ends in {x % 2**64:016X}\n" if x else f"2^{p}-1 is prime\n"


def test_lucas_lehmer(device, tmp_path):
    machine.thin_out(device)
    printed = follow(10, device, tmp_path)
    assert printed[0].endswith(verdict(1279)) and printed[3].endswith(verdict(1277))
    roomy, tight = (float(re.search(r"round-off was (\S+)", text)[1]) for text in printed[:2])
    assert 0 < roomy < 1e-6 < tight < 0.1

    for p, *words in [(3,), (4,), (11,), (7, 7), (61, 3), (523, 25), (607, 30)]:
        assert run(tmp_path, "10_lucas_lehmer", p, *words, device=device).stdout.endswith(verdict(p))
    # With few words, few round-offs are seen, and a wrong one is likeliest to slip by.
    for p, words in [(47, 3), (67, 4), (89, 4), (97, 5), (101, 5), (107, 5), (127, 5), (127, 6)]:
        done = run(tmp_path, "10_lucas_lehmer", p, words, device=device)
        assert done.stdout.endswith(verdict(p)) or (done.returncode == 1 and "use more words" in done.stderr)


@pytest.mark.parametrize(
    "program", ["01_add", "03_search", "04_sum", "05_means", "07_radix_sort", "08_exact", "10_lucas_lehmer"]
)
def test_a_device_that_does_not_exist_is_an_error(program, tmp_path):
    done = run(tmp_path, program, device="abacus")
    assert done.returncode == 1 and "abacus" in done.stderr


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("02_measure 0", "COUNT must be a whole number from 1 to 100000000, not `0`"),
        ("07_radix_sort 1e3", "COUNT must be"),
        ("07_radix_sort 1 2", "usage:"),
        ("10_lucas_lehmer 2", "EXPONENT must be"),
        ("10_lucas_lehmer 99999999999999999999", "EXPONENT must be"),
        ("10_lucas_lehmer 127 128", "WORDS must be a whole number from 5 to 127"),
    ],
)
def test_a_bad_argument_is_named(command, words, tmp_path):
    done = run(tmp_path, *command.split())
    assert done.returncode == 1 and words in done.stderr and not done.stdout
