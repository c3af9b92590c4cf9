"""shoal-primes ecm, as users run it. The oracles are a ladder on Python's integers, and GMP-ECM."""

import functools
import itertools
import math
import os
import random
import re
import signal
import subprocess
import zlib

import machine
import primes
import pytest
from binding import BUILD

SHORT_SEGMENTS = BUILD / "tests" / "short-segments"
pytestmark = primes.is_built

# Each width is a kernel of its own, so most tests share two: 64 bits, and 160 with its half-filled 64-bit limb.
M61, M89, M127 = 2**61 - 1, 2**89 - 1, 2**127 - 1
F7, HARD = 2**128 + 1, M61 * M89


@functools.cache
def multiplier(b1):
    primes = [p for p in range(2, b1 + 1) if all(p % d for d in range(2, math.isqrt(p) + 1))]
    return math.prod(max(p**k for k in range(1, b1.bit_length()) if p**k <= b1) for p in primes)


def stage_1(n, sigma, b1):
    """X and Z, by the formulas in A of Montgomery's paper."""
    a = 4 * sigma * pow(2, -32, n) - 2

    def double(x, z):
        return (x * x - z * z) ** 2 % n, 4 * x * z * (x * x + a * x * z + z * z) % n

    def add(p, q):
        return (p[0] * q[0] - p[1] * q[1]) ** 2 % n, 2 * (p[0] * q[1] - p[1] * q[0]) ** 2 % n

    low, high = (2, 1), double(2, 1)
    for bit in f"{multiplier(b1):b}"[1:]:
        low, high = (add(low, high), double(*high)) if bit == "1" else (double(*low), add(low, high))
    return low


def expected_residue(n, sigma, b1):
    """The modulus, which is n without the primes that the curve finds, and x."""
    x, z = stage_1(n, sigma, b1)
    while (common := math.gcd(z, n)) > 1:
        n //= common
    return n, x * pow(z, -1, n) % n


def fields(path):
    return [dict(re.findall(r"(\w+)=([^;]*);", line)) for line in path.read_text().splitlines()]


def residues(path):
    lines = fields(path)
    assert len({line["SIGMA"] for line in lines}) == len(lines)
    return {int(line["SIGMA"]): (int(line["N"]), int(line["X"], 16)) for line in lines}


def factors(output):
    return [(int(factor), int(sigma)) for factor, sigma in re.findall(r"in step 1: (\d+) .*sigma=3:(\d+)", output)]


class Runner:
    def __init__(self, folder):
        self.folder, self.saved = folder, folder / "saved.txt"

    def command(self, n, b1, program=primes.PROGRAM, device="cpu", **options):
        options |= {"b1": b1, "device": device, "checkpoint-dir": self.folder}
        return [program, "ecm", n, *(f"--{name}={value}" for name, value in options.items())]

    def __call__(self, *arguments, **options):
        return machine.output_of(*self.command(*arguments, **options))

    def interrupt(self, how, *arguments, checkpoint_count=5, **options):
        """Stops a run soon after it has written some checkpoints. Returns what it said."""

        def checkpoints():
            return {
                (entry.name, entry.inode()) for entry in os.scandir(self.folder) if entry.name.endswith(".checkpoint")
            }

        child = primes.start(self.folder, *self.command(*arguments, checkpoint=0, **options))
        for _ in range(checkpoint_count):
            before = checkpoints()
            primes.wait_until(lambda before=before: checkpoints() - before, child)
        child.send_signal(how)
        done = primes.finish(child)
        assert done.returncode == -how, done.stderr
        return done.stderr


@pytest.fixture
def ecm(tmp_path):
    return Runner(tmp_path)


def test_a_known_factor_comes_once_with_its_sigma(ecm, device):
    output = ecm(177681827 * M127, 200, device=device, sigma="3:1000", curves=300)
    assert factors(output) == [(177681827, 1007)]
    assert output.endswith(f"N = 177681827 * {M127}\n")


def test_a_residue_is_that_of_gmp_ecm_7_0_5(ecm, device):
    ecm("2^128+1", 11000, device=device, sigma=123456789, curves=1, save=ecm.saved)
    assert ecm.saved.read_text().startswith(
        f"METHOD=ECM; PARAM=3; SIGMA=123456789; B1=11000; N={F7}; X=0xe02bee4b3f3a521feb51620484f6bfb6; "
        "CHECKSUM=1542208152; PROGRAM=shoal-primes "
    )


@pytest.mark.parametrize("bits", [160, 1024, 4096])
def test_numbers_that_fill_their_width_or_barely_reach_it(ecm, device, bits):
    machine.thin_out(device, bits == 160)
    for start, step in (2**bits, -1), (2 ** (bits - 32), 1), (random.Random(bits).getrandbits(bits), 1):
        n = next(n for n in itertools.count(start, step) if math.gcd(n, multiplier(20000)) == 1)
        ecm(n, 30, device=device, sigma=2**32 - 5, curves=5, save=ecm.saved)
        assert residues(ecm.saved) == {sigma: expected_residue(n, sigma, 30) for sigma in range(2**32 - 5, 2**32)}
        ecm.saved.unlink()


@pytest.mark.parametrize("b1", [2, 3, 4, 127, 128, 243])
def test_the_bound_includes_itself(ecm, b1):
    ecm(HARD, b1, sigma=2, curves=3, save=ecm.saved)
    assert residues(ecm.saved) == {sigma: expected_residue(HARD, sigma, b1) for sigma in (2, 3, 4)}


@pytest.mark.parametrize("b1", [211, 222, 223, 500])
def test_segments_of_the_multiplier_make_the_whole(ecm, device, b1):
    """The segment that ends at 222 has no prime, and curves find factors in early segments and in late ones."""
    machine.thin_out(device)
    n = 100003 * 1000000007 * M89 * 30011
    ecm(n, b1, SHORT_SEGMENTS, device, sigma=50, curves=12, save=ecm.saved)
    assert residues(ecm.saved) == {sigma: expected_residue(n, sigma, b1) for sigma in range(50, 62)}


def test_gmp_ecm_agrees_and_goes_on_to_stage_2(ecm, device):
    machine.need("ecm")
    n = 4282614119467 * M89
    assert "no factor" in ecm(n, 300, device=device, sigma=1000, curves=40, save=ecm.saved)
    theirs = ecm.folder / "theirs.txt"
    subprocess.run(["ecm", "-sigma", "3:1039", "-save", theirs, "300", "0"], input=b"%d" % n, capture_output=True)
    assert [fields(theirs)[0][name] for name in ("X", "CHECKSUM")] == [
        fields(ecm.saved)[-1][name] for name in ("X", "CHECKSUM")
    ]
    resumed = machine.run("ecm", "-resume", ecm.saved, 300, 300000)
    assert "Factor found in step 2: 4282614119467" in resumed.stdout and not resumed.stderr


def test_gmp_ecm_accepts_residues_modulo_a_cofactor(ecm):
    machine.need("ecm")
    ecm(f"2*1009*{HARD}", 20, sigma=1000, curves=8, save=ecm.saved)
    assert {n for n, _ in residues(ecm.saved).values()} == {HARD, 1009 * HARD}
    resumed = machine.run("ecm", "-resume", ecm.saved, 20, 0)
    assert resumed.stdout.count("Resuming ECM residue") == 8 and not resumed.stderr


def test_every_prime_that_a_curve_can_tell_apart_is_listed(ecm):
    primes = [1009, 10007, 65537, 100003, 1000003, 15485863, 2**31 - 1]
    n, sigmas = math.prod(primes), range(5000, 5150)
    gcds = {sigma: math.gcd(stage_1(n, sigma, 60)[1], n) for sigma in sigmas}
    output = ecm(n, 60, sigma=sigmas[0], curves=len(sigmas))
    found = factors(output)
    assert len(dict(found)) == len(found) > 3 and all(gcds[sigma] == factor for factor, sigma in found)
    parts = {math.prod(q for q in primes if all((g % p == 0) == (g % q == 0) for g in gcds.values())) for p in primes}
    assert re.sub(r" \(.*?\)", "", output).endswith(f"N = {' * '.join(map(str, sorted(parts)))}\n")


@pytest.mark.parametrize(
    "n, ending",
    [
        (2, "N is a probable prime"),
        ("2^521-1", "N is a probable prime"),
        (4, "N = 2^2"),
        ("2^4095", "N = 2^4095"),
        (9, "N = 3^2"),
        ("6*3^20", "N = 2 * 3^21"),
        (f"{M127}^6", f"N = {M127}^6"),
        (15, "N = 3 * 5"),
        ("8*10403^2", "N = 2^3 * 101^2 * 103^2"),
        ("1000003^2*1000033", "N = 1000003^2 * 1000033"),
    ],
)
def test_numbers_that_need_few_curves_or_none(ecm, n, ending):
    is_hard = n in (15, "8*10403^2", "1000003^2*1000033")
    output = ecm(n, 1000, **({"sigma": 1000, "curves": 40} if is_hard else {}))
    assert output.endswith(ending + "\n") and ("Ran " in output) == is_hard


def test_a_prime_runs_the_curves_that_are_asked_for(ecm):
    assert ecm(M61, 50, sigma=7, curves=1, save=ecm.saved).endswith("N is a probable prime\n")
    assert residues(ecm.saved) == {7: expected_residue(M61, 7, 50)}


def test_a_gcd_of_n_is_split_if_it_can_be_and_is_never_a_factor(ecm):
    assert stage_1(100003 * 100019, 1001, 30000)[1] == stage_1(100003 * 100019, 11, 300)[1] == 0
    assert ecm(100003 * 100019, 30000, sigma=1001, curves=1).endswith("N = 100003 * 100019\n")
    output = ecm(100003 * 100019, 300, sigma=11, curves=1, save=ecm.saved)
    assert "no factor\n1 of them found all of N at once" in output and not ecm.saved.exists()


def test_singular_curves(ecm):
    for sigma in 10403, 2**32 - 10403:
        output = ecm(10403, 2, sigma=sigma, curves=1, save=ecm.saved)
        assert "singular" in output and not factors(output) and not ecm.saved.exists()
    assert factors(ecm(1000003 * M127, 2, sigma=1000003, curves=1)) == [(1000003, 1000003)]


def test_default_curves_have_random_sigmas_and_add_to_a_save_file(ecm, device):
    ecm.saved.write_text("SIGMA=1; N=1; X=1; with no line end")
    spans = [re.search(r"3:(\d+) to 3:(\d+)", ecm(HARD, 10, device=device, save=ecm.saved)).groups() for _ in range(2)]
    saved = residues(ecm.saved)
    assert list(saved) == [1, *(sigma for low, high in spans for sigma in range(int(low), int(high) + 1))]
    assert saved[int(spans[1][1])] == expected_residue(HARD, int(spans[1][1]), 10)
    assert "Ran 2 curves" in ecm(HARD, 10, device=device, sigma=2**32 - 2)


@pytest.mark.parametrize(
    "n, b1, options, cause",
    [
        (1, 10, {}, "at least 2"),
        ("2^4096+1", 10, {}, "the limit is 4096"),
        (15, 1, {}, "--b1"),
        (15, "2e12", {}, "--b1"),
        (15, 10, {"curves": 0}, "--curves"),
        (15, 10, {"sigma": 1}, "--sigma"),
        (15, 10, {"sigma": "3:2^32"}, "--sigma"),
        (15, 10, {"sigma": "1:50"}, "parametrization 3"),
        (15, 10, {"sigma": 2**32 - 2, "curves": 3}, "the last sigma"),
    ],
)
def test_wrong_usage_is_explained(ecm, n, b1, options, cause):
    done = machine.run(*ecm.command(n, b1, **options))
    assert done.returncode == 2 and cause in done.stderr and not done.stdout


def test_stopped_runs_resume_within_a_batch_with_their_sigma(ecm, device):
    """They end on cpu, whatever device began them."""
    machine.thin_out(device, device == "opencl")
    job = {"curves": 3, "save": ecm.saved}
    first = int(re.search(r"sigma=3:(\d+)", ecm.interrupt(signal.SIGKILL, HARD, 500000, device=device, **job))[1])
    assert "resuming" in ecm.interrupt(signal.SIGINT, HARD, 500000, device=device, **job)
    done = machine.run(*ecm.command(HARD, 500000, **job))
    assert "resuming" in done.stderr and done.returncode == 0
    ecm(HARD, 500000, sigma=first, curves=3, save=ecm.folder / "whole.txt")
    assert ecm.saved.read_text() == (ecm.folder / "whole.txt").read_text()


def test_kills_between_batches_and_segments_lose_and_double_nothing(ecm):
    n, job = 1009 * HARD, {"sigma": 100, "curves": 2000, "save": ecm.saved}
    whole = ecm(n, 230, SHORT_SEGMENTS, **job), ecm.saved.read_text()
    ecm.saved.unlink()
    for count in 2, 5, 9, 14:
        ecm.interrupt(signal.SIGKILL, n, 230, SHORT_SEGMENTS, checkpoint_count=count, **job)
    assert (ecm(n, 230, SHORT_SEGMENTS, **job), ecm.saved.read_text()) == whole


def test_one_wrong_bit_in_a_curve_is_caught(ecm):
    ecm.interrupt(signal.SIGKILL, HARD, 500000, sigma=77, curves=1)
    (path,) = ecm.folder.glob("*.checkpoint")
    kept = bytearray(path.read_bytes()[:-8])
    kept[kept.rindex((2).to_bytes(24, "little")) - 20] ^= 1  # just before the base point
    path.write_bytes(kept + zlib.crc32(kept).to_bytes(8, "little"))
    done = machine.run(*ecm.command(HARD, 500000, sigma=77, curves=1))
    assert done.returncode == 1 and "made a mistake in the curve with sigma 3:77" in done.stderr and not done.stdout


def test_ranks_share_the_curves(ecm):
    command = ecm.command(HARD, 300, curves=200, save=ecm.saved)
    first = int(re.search(r"3:(\d+)", machine.output_of(*primes.mpirun(2), *command))[1])
    assert residues(ecm.saved) == {sigma: expected_residue(HARD, sigma, 300) for sigma in range(first, first + 200)}


def test_the_cuda_kernel_compiles_and_a_card_that_computes_nothing_fails_the_self_test(ecm, mock_cuda):
    done = machine.run(*ecm.command(HARD, 10, device="cuda", curves=1), **mock_cuda)
    assert done.returncode == 1 and "the self-test failed" in done.stderr
