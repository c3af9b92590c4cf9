"""Times the work on large numbers, checks its results, and prints each rate beside its target and the best peer's.

Targets and peers' figures are for an H100 80GB HBM3; the peers were tuned by hand and are not run here. A job is a
function in JOBS that takes the options and yields rows, and that exits if a result is wrong.
"""

import argparse
import ctypes as c
import ctypes.util
import math
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import montgomery_steps
import wide_products


class Row(NamedTuple):
    job: str
    unit: str
    rate: float
    target: float | None = None
    peer: str = ""
    peer_rate: float | None = None
    is_time: bool = False  # so that less is better


# Bits: the rows for a card, the target, and CGBN's powers a second.
POWERS = {
    256: (2**21, 7.5e7, 5.11e7),
    512: (2**20, 1.8e7, 1.41e7),
    1024: (2**18, 2.6e6, 2.12e6),
    2048: (2**16, 3.7e5, 3.32e5),
    4096: (2**15, 4.4e4, 4.23e4),
}
UINT64 = 9


def load_shoal(options):
    """On the device that arrays get, by its name: `auto` would keep loops as short as these on the CPU."""
    shoal = c.CDLL(str(options.build / "lib" / "libshoal.so.0"))
    shoal.shoal_error.restype = shoal.shoal_find_device.restype = c.c_char_p
    shoal.shoal_create.restype = shoal.shoal_batch_power.restype = c.c_void_p
    device = shoal.shoal_find_device(options.device.encode(), 0, None)
    if not device or shoal.shoal_use(device):
        sys.exit(shoal.shoal_error().decode())
    return shoal


def random_operands(bits, rows):
    """The limbs of bases, of full-length exponents and of full-length odd moduli."""
    size = bits // 8
    bases, exponents, moduli = (bytearray(random.randbytes(rows * size)) for _ in range(3))
    for limbs, byte, bit in (exponents, size - 1, 128), (moduli, size - 1, 128), (moduli, 0, 1):
        limbs[byte::size] = limbs[byte::size].translate(bytes(value | bit for value in range(256)))
    return [bytes(limbs) for limbs in (bases, exponents, moduli)]


def time_powers(shoal, bits, rows):
    """The median seconds of a call and a wait, with the operands on the device. Python checks a few rows."""
    operands, size = random_operands(bits, rows), bits // 8
    shape = (c.c_int64 * 2)(rows, bits // 64)
    arrays = [c.c_void_p(shoal.shoal_create(UINT64, 2, shape, limbs)) for limbs in operands]
    times, results = [], c.create_string_buffer(rows * size)
    for _ in range(3):
        start = time.perf_counter()
        powers = c.c_void_p(shoal.shoal_batch_power(*arrays))
        if not powers or shoal.shoal_sync():
            sys.exit(shoal.shoal_error().decode())
        times.append(time.perf_counter() - start)
        shoal.shoal_read_as(powers, c.c_int64(0), UINT64, results, c.c_int64(rows * bits // 64))
        shoal.shoal_free(powers)
    for array in arrays:
        shoal.shoal_free(array)
    for row in rows // 2, rows - 1:
        *given, got = (int.from_bytes(limbs[row * size :][:size], "little") for limbs in (*operands, results.raw))
        if got != pow(*given):
            sys.exit(f"row {row} of {rows} powers of {bits} bits is wrong")
    return statistics.median(times)


def time_gmp(gmp, bits):
    numbers = [c.create_string_buffer(16) for _ in range(4)]
    for number, limbs in zip(numbers, [b"", *random_operands(bits, 1)], strict=True):
        gmp["__gmpz_init_set_str"](number, b"%x" % int.from_bytes(limbs, "little"), 16)
    power, start, calls = gmp["__gmpz_powm"], time.perf_counter(), 0
    while time.perf_counter() - start < 0.05:
        power(*numbers)
        calls += 1
    return (time.perf_counter() - start) / calls


def powers(options):
    """A full-length exponent and a modulus for each row. A device as slow as a CPU gets fewer rows."""
    shoal, gmp = load_shoal(options), ctypes.util.find_library("gmp")
    is_slow = time_powers(shoal, 256, 2**14) > 0.005
    for bits, (card_rows, target, cgbn) in POWERS.items():
        rows = card_rows // 512 if is_slow else card_rows
        rate = rows / time_powers(shoal, bits, rows)
        yield Row(f"{rows} powers of {bits} bits", "a second", rate, target, "CGBN", cgbn)
        if gmp:
            yield Row("  mpz_powm on one core", "a second", 1 / time_gmp(c.CDLL(gmp), bits))


# N: its bits, the target, and GMP-ECM's curves a second.
ECM = {"(2^499-1)/20959": (485, 9000, 6928), "2^997-1": (997, 3500, 2958)}
ECM_B1 = 50000
ECM_CHECKSUM = "CHECKSUM=143305547;"  # GMP-ECM's, for the first N and sigma 4294967290


def run_ecm(options, folder, n, *arguments, b1=ECM_B1, log="0"):
    """Standard output and standard error together, and the command's seconds. The kernel cache is in the folder."""
    program = options.build.resolve() / "bin" / "shoal-primes"
    command = [program, "ecm", n, "--b1", str(b1), "--device", options.device, *arguments]
    start = time.perf_counter()
    settings = os.environ | {"SHOAL_CACHE": folder, "SHOAL_LOG": log}
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout + done.stderr, time.perf_counter() - start


def ecm(options):
    """Whole commands with the default curves. Each checks its own curves, and one residue is compared here."""
    with tempfile.TemporaryDirectory() as folder:
        for n, (bits, target, peer) in ECM.items():
            for cache in "cold", "warm":
                said, seconds = run_ecm(options, folder, n)
                curves = int(re.search(r"Ran (\d+) curve", said)[1])
                job = f"ecm, {curves} curves of {bits} bits, {cache}"
                yield Row(job, "curves a second", curves / seconds, target, "GMP-ECM", peer)
                yield Row("  the whole command", "seconds", seconds)
            if stage := re.search(r"done in .*, ([\d.]+) curves a second", said):
                yield Row("  stage 1 alone", "curves a second", float(stage[1]), target, "GMP-ECM", peer)
        run_ecm(options, folder, next(iter(ECM)), "--sigma", "4294967290", "--save", "saved.txt")
        if ECM_CHECKSUM not in Path(folder, "saved.txt").read_text():
            sys.exit("a residue of ecm is wrong")


# Bits, and what to take from that power of two to reach a prime. --save makes its curves run all the same.
LADDERS = {128: 159, 256: 189, 512: 569, 768: 825, 1024: 105, 1280: 1175, 1536: 3453, 2048: 1557, 4096: 2549}
SHORT_B1 = 1000


def ladder(options):
    """The kernel's own time for a short B1, from the log, scaled to ECM_B1. The widths first compile side by side."""
    steps = {b1: math.lcm(*range(1, b1 + 1)).bit_length() for b1 in (SHORT_B1, ECM_B1)}
    numbers = {bits: f"2^{bits}-{less}" for bits, less in LADDERS.items()}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda n: run_ecm(options, folder, n, "--save", f"{n} first", b1=10), numbers.values()))
        for bits, n in numbers.items():
            said, _ = run_ecm(options, folder, n, "--save", n, b1=SHORT_B1, log="1")
            curves = int(re.search(r"Ran (\d+) curve", said)[1])
            after_self_test = said.rpartition("to the device")[2]
            seconds = sum(map(float, re.findall(r"ran a loop in .*: (\S+) ms", after_self_test))) / 1000
            yield Row(
                f"ecm's ladder at {bits} bits", "curves a second", curves / seconds * steps[SHORT_B1] / steps[ECM_B1]
            )


# The first of ppsieve's known factors in the range.
SIEVE_FROM, SIEVE_N, SIEVE_FACTOR = 42070 * 10**9, 2000000, "42070000070587 | 9475*2^197534+1"


def time_sieve(options, numbers):
    """The primes a second that the command reports, if it ran for long enough."""
    ranges = ["--k", "3:9999", "--n", f"1:{SIEVE_N}", "--p", f"{SIEVE_FROM}:{SIEVE_FROM + numbers}"]
    with tempfile.TemporaryDirectory() as folder:
        command = [options.build.resolve() / "bin" / "shoal-primes", "sieve", *ranges, "--device", options.device]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode or SIEVE_FACTOR not in done.stdout:
        sys.exit(f"the sieve missed {SIEVE_FACTOR}: {done.stderr}")
    rate = re.search(r"done in .*, (\S+) primes a second", done.stderr)
    return rate and float(rate[1])


def sieve(options):
    """The sieve with default settings, for about eight seconds, against 70% of the best bare chain of steps."""
    shoal = load_shoal(options)
    rates = {name: montgomery_steps.links_a_second(shoal, name) for name in montgomery_steps.CHAINS}
    for name, rate in rates.items():
        yield Row(f"bare 64-bit Montgomery {name}", "a second", rate)
    best, steps_a_prime = max(rates.values()), SIEVE_N / 32
    numbers = max(int(6 * best / steps_a_prime * math.log(SIEVE_FROM)), 10**5)
    while not (primes := time_sieve(options, numbers)):
        numbers *= 2
    yield Row("sieve --k 3:9999 --n 1:2000000", "primes a second", primes)
    yield Row(
        f"  {primes * steps_a_prime / best:.0%} of the best", "steps a second", primes * steps_a_prime, 0.7 * best
    )


# The level's lower end: the seconds to run, the target, and mfaktc's GHz-days a day with the kernel for that level.
TF_EXPONENT = 130000001
TF_LEVELS = {74: (20, 11100, 11037), 76: (20, 10500, 10439), 94: (5, None, 5834)}


def run_for(seconds, options, *arguments):
    """What the command prints and says, if it is stopped after so long. Its self-test checks the device."""
    command = [options.build.resolve() / "bin" / "shoal-primes", *map(str, arguments), "--device", options.device]
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        try:
            return process.communicate(timeout=seconds)[0]
        except subprocess.TimeoutExpired:
            process.terminate()
            return process.communicate()[0]


def tf(options):
    """The rate that the command reports with default settings; then the seconds of a small job, start to finish."""
    for low, (seconds, target, mfaktc) in TF_LEVELS.items():
        said = run_for(seconds, options, "tf", TF_EXPONENT, low, low + 1)
        if not (rates := re.findall(r"(\S+) GHz-days a day", said)):
            sys.exit(f"tf gave no rate in {seconds} s: {said}")
        yield Row(f"tf {TF_EXPONENT} {low} {low + 1}", "GHz-days a day", float(rates[-1]), target, "mfaktc", mfaktc)
    start = time.perf_counter()
    if f"for M{TF_EXPONENT} from" in run_for(5, options, "tf", TF_EXPONENT, 1, 64):
        yield Row(f"tf {TF_EXPONENT} 1 64 (mfaktc: 0.93)", "seconds", time.perf_counter() - start)


# A command: what it must print, the target, and the best peer with its microseconds a squaring.
SQUARINGS = {
    "prp 136279841 --iterations 30000": ("9139DB3046E846D4", 250, "PRPLL", 180),
    "prp 82589933 --iterations 30000": ("850504887DC7CAC6", 140, "PRPLL", 99.6),
    "prp 57885161 --iterations 30000": ("FE1565094C7F7B47", 90, "PRPLL", 63.9),
    "llr 3*2^382449+1": ("is prime", 25, "proth20", 80),
}
SQUARING_SECONDS = 20


def squarings(options):
    """The rate that the command reports with default settings, which includes its checks. A slow device is stopped."""
    for command, (answer, target, peer, peer_rate) in SQUARINGS.items():
        start = time.perf_counter()
        said = run_for(SQUARING_SECONDS, options, *command.split())
        seconds = time.perf_counter() - start
        is_done, rates = seconds < SQUARING_SECONDS, re.findall(r"(\S+) microseconds a squaring", said)
        if not rates or (is_done and answer not in said):
            sys.exit(f"{command} gave no rate, or not {answer}: {said}")
        yield Row(command, "µs a squaring", float(rates[-1]), target, peer, peer_rate, is_time=True)
        if is_done:
            yield Row("  the whole command", "seconds", seconds)


def products(options):
    """shoal/big.h in a loop's body."""
    shoal = load_shoal(options)
    for bits, cgbn in wide_products.WIDTHS.items():
        for kind in wide_products.LINKS:
            rate = wide_products.links_a_second(shoal, bits, kind)
            yield Row(f"Montgomery {kind} of {bits} bits", "a second", rate, None, "CGBN", cgbn)


JOBS = {
    "tf": tf,
    "ecm": ecm,
    "ladder": ladder,
    "sieve": sieve,
    "squarings": squarings,
    "powers": powers,
    "products": products,
}


def show(row):
    line = f"{row.job:<40} {row.rate:>10.5g} {row.unit:<18}"
    if row.target:
        is_met = row.rate <= row.target if row.is_time else row.rate >= row.target
        line += f" target {row.target:<8.5g} {'met' if is_met else 'missed':<6}"
    if row.peer_rate and row.is_time:
        line += f" {row.peer_rate / row.rate:.2f} times as fast as {row.peer}'s {row.peer_rate:.5g}"
    elif row.peer_rate:
        line += f" {row.rate / row.peer_rate:.2f} times {row.peer}'s {row.peer_rate:.5g}"
    print(line.rstrip(), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parent.parent / "build")
    parser.add_argument("--device", default=os.environ.get("SHOAL_DEVICE", "auto"))
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    options = parser.parse_args()
    random.seed(1)
    for name in options.jobs:
        for row in JOBS[name](options):
            show(row)


if __name__ == "__main__":
    main()
