"""Times whole programs whose loops use host memory: `auto` beside `cpu` and `gpu`, and streaming through the card.

A time runs from the first loop to the last, so it includes starting the device; the cache of kernels is warm. Jobs
under a second take the median of three processes. A fixed device is stopped once it has clearly lost.
"""

import argparse
import os
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

JOBS = [
    ("tiny", 100, 1),
    ("tiny", 100, 10_000),
    ("saxpy", 2**20, 1),
    ("saxpy", 2**20, 1000),
    ("saxpy", 2**27, 1),
    ("mandelbrot", 2**18, 1),
    ("mandelbrot", 2**20, 200),
    ("mandelbrot", 2**26, 1),
    ("waves", 2**22, 50),
    ("search", 10**6, 1),
    ("search", 2**39, 1),
    ("few_chains", 10**7, 1),
    ("many_chains", 2**32, 1),
]
COMMANDS = [("mean(a, 0)", 2**22, ["2048x2048"]), ("sum(a**b)", 2**16, ["65536x1", "1x65536"])]
MINUTE_LONG = ("many_chains", 19 * 2**31, 1)


class Timing(NamedTuple):
    seconds: float
    first: float
    busy: float
    checksum: str
    device: str


def run_once(program, job, device, patience=None, **settings):
    """None if it outlasts `patience`."""
    try:
        done = subprocess.run(
            [program, *map(str, job)],
            env=os.environ | {"SHOAL_DEVICE": device} | settings,
            stdout=subprocess.PIPE,
            text=True,
            timeout=patience,
            check=True,
        )
    except subprocess.TimeoutExpired:
        return None
    *times, checksum, name = done.stdout.split()
    return Timing(*map(float, times), checksum, name)


def run(*arguments):
    first = run_once(*arguments)
    if not first or first.seconds > 3:
        return first
    return statistics.median_low(run_once(*arguments) or first for _ in range(3 if first.seconds < 1 else 1))


def compare(program, job):
    auto = run(program, job, "auto")
    gpu = run(program, job, "gpu", 2 * auto.seconds + 5)
    cpu = run(program, job, "cpu", min(2 * auto.seconds + 2, 5))
    best = min(timing.seconds for timing in (cpu, gpu) if timing)
    cells = (f"{timing.seconds * 1e3:10.2f}" if timing else "   stopped" for timing in (auto, cpu, gpu))
    print(f"{'{} {} x{}'.format(*job):28}", *cells, f"{auto.seconds / best:6.2f}x  {auto.device:7}", end="")
    print(f"  {auto.busy / auto.seconds:.0%} of a core" if auto.seconds > 3 else "", flush=True)
    return len({timing.checksum for timing in (auto, cpu, gpu) if timing}) == 1


def compare_commands(command):
    """The whole process of the shoal command, over raw files."""

    def seconds(device, arguments):
        start = time.perf_counter()
        subprocess.run([command, "--device", device, *arguments], stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start

    with tempfile.NamedTemporaryFile() as file:
        for formula, count, shapes in COMMANDS:
            file.truncate(0)
            file.seek(0)
            file.write(struct.pack("4f", 0.5, 0.9, 1.1, 1.7) * (count // 4))
            file.flush()
            inputs = [f"{name}={file.name}:float32:{shape}" for name, shape in zip("ab", shapes, strict=False)]
            times = [min(seconds(device, [formula, *inputs]) for _ in range(3)) for device in ("auto", "cpu", "gpu")]
            cells = (f"{each * 1e3:10.2f}" for each in times)
            print(f"{f'{formula} {shapes[0]}':28}", *cells, f"{times[0] / min(times[1:]):6.2f}x", flush=True)


def time_small_loops(program):
    own, plain = (run(program, (kind, 100, 10**6), "auto").seconds for kind in ("tiny", "plain"))
    print(f"a loop of 100 iterations costs {own - plain:.2f} us more than plain C")


def moving_rate(program, kind, **settings):
    """Both kinds send two arrays of 2 GiB and fetch one. The first repeat, which starts the card, is left out."""
    size, repeats = 2**29, 6
    timing = run_once(program, (kind, size, repeats), "gpu", **settings)
    return 12 * size * (repeats - 1) / (timing.seconds - timing.first) / 1e9


def time_streaming(program):
    plain = moving_rate(program, "transfers")
    print(f"whole arrays are copied at {plain:.1f} GB/s")
    for limit in ("1000G", "1G"):
        rate = moving_rate(program, "saxpy", SHOAL_MEMORY_LIMIT=limit)
        print(f"saxpy with SHOAL_MEMORY_LIMIT={limit} moves {rate:.1f} GB/s, {rate / plain:.0%} of that")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parent.parent / "build")
    parser.add_argument("--minute", action="store_true", help="add a job that takes an H100 a minute")
    options = parser.parse_args()
    program = options.build / "bench/host_loops"
    time_small_loops(program)
    if subprocess.run([options.build / "bin/shoal", "--device", "gpu", "0"], stdout=subprocess.DEVNULL).returncode:
        sys.exit(0)
    time_streaming(program)
    print(f"{'job':28}{'auto, ms':>11}{'cpu':>11}{'gpu':>11}  auto/best")
    compare_commands(options.build / "bin/shoal")
    if not all([compare(program, job) for job in JOBS + [MINUTE_LONG] * options.minute]):
        sys.exit("the devices' answers differ")
