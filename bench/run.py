"""Times shoal beside the peers that are present, and checks every result.

A time is the median of one call and a synchronise. "vs" is the other's time over shoal's, so above 1 shoal is faster.
"copy" is the share of the copy bandwidth, counting bytes read and written. The exit status is 1 if any result is
wrong, or if shoal fails.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import table
from contender import Contender, Failure
from jobs import all_jobs

HERE = Path(__file__).resolve().parent
DEVICES = ["cuda", "opencl", "cpu"]
PEERS = {"nvidia": ["cuda", "cub", "cupy", "torch", "compile"], "cpu": ["openmp", "numpy"], "other": []}
OPENMP = ["gcc", "-O3", "-march=native", "-fopenmp", "-ffp-contract=off"]
STARTUP = "startup 100 + 100"


def parse_options():
    everyone = [name for names in PEERS.values() for name in names]
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--devices", type=lambda text: text.split(","), help=f"default: those present of {','.join(DEVICES)}")
    add("--jobs", type=re.compile, default="", metavar="REGEX", help="only jobs whose names match, such as mean|sweep")
    add("--peers", default=",".join(everyone), help="none, or some of %(default)s; cuda brings cub")
    add("--build", type=Path, default=HERE.parent / "build", metavar="DIR", help="where `benchmarks` was built")
    add("--shrink", type=int, default=0, choices=range(13), metavar="N", help="divide large sizes by 2^N, N <= 12")
    add("--json", type=Path, metavar="FILE", help="save every figure")
    add("--verbose", action="store_true", help="print every shape of the sweep")
    options = parser.parse_args()
    options.peers = set(options.peers.split(",")) - {"none"}
    if unknown := options.peers.difference(everyone):
        parser.error(f"unknown peer {unknown.pop()}: choose from {','.join(everyone)}")
    if "cuda" in options.peers:
        options.peers.add("cub")
    options.build = options.build.resolve()
    if not (options.build / "bench/with_shoal").exists():
        parser.error(f"the programs are missing: run cmake --build {options.build} --target benchmarks")
    return options


def hardware_of(device, description):
    """An OpenCL device has the peers and the sizes of the hardware that it runs on."""
    if device.startswith("cuda") or "NVIDIA" in description:
        return "nvidia"
    return "cpu" if device in ("cpu", "serial") or re.search("cpu|pthread|pocl", description, re.I) else "other"


def run_program(command):
    """Returns the wall time and the output of a whole process."""
    start = time.perf_counter()
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(str(error)) from None
    if done.returncode:
        raise Failure(f"{Path(command[0]).name}: {done.stderr.strip()[:300] or f'exit status {done.returncode}'}")
    return time.perf_counter() - start, done.stdout.strip()


class Run:
    def __init__(self, options):
        self.options = options
        self.records, self.absent, self.descriptions, self.hardware = [], {}, {}, {}

    def jobs_for(self, hardware):
        copy, *jobs = all_jobs((26 if hardware == "cpu" else 28) - self.options.shrink, hardware != "cpu")
        return [copy, *(job for job in jobs if self.options.jobs.search(job.name))]

    def times(self, name):
        return {
            each["job"]: each["seconds"] for each in self.records if each["contender"] == name and "seconds" in each
        }

    def collect(self, contender, jobs, start):
        self.descriptions[contender.name] = contender.description
        self.records += contender.measure_all(jobs)
        print(f"{contender.name} took {time.perf_counter() - start:.1f} s", file=sys.stderr, flush=True)

    def time_shoal(self, device):
        start = time.perf_counter()
        contender = Contender(f"shoal {device}", [self.options.build / "bench/with_shoal", device], True)
        self.hardware[device] = hardware_of(device, contender.description)
        self.collect(contender, self.jobs_for(self.hardware[device]), start)

    def time_peer(self, name, hardware, folder):
        start = time.perf_counter()
        jobs = [job for job in self.jobs_for(hardware) if not job.in_sweep]
        if name not in self.options.peers or len(jobs) == 1:
            # The copy bandwidth is needed whichever peers were asked for.
            if name != PEERS[hardware][0]:
                return
            jobs = jobs[:1]
        if name == "openmp":
            command = [folder / "with_openmp"]
            run_program([*OPENMP, HERE / "with_openmp.c", HERE / "worker.c", "-o", *command])
        elif name in ("cuda", "cub"):
            command = [self.options.build / "bench/with_cuda", name]
        else:
            command = [sys.executable, HERE / "with_python.py", name]
        self.collect(Contender(name, command, name in ("cuda", "openmp")), jobs, start)

    def time_startup(self):
        """The two programs take turns, so that drift touches both. The first turn fills the caches."""
        programs = {
            "shoal cuda": ([self.options.build / "bin/shoal", "--device", "cuda", "100 + 100"], "200"),
            "context": ([self.options.build / "bench/only_context"], ""),
        }
        times, deadline = {name: [] for name in programs}, time.perf_counter() + 10
        for turn in range(8):
            if turn > 3 and time.perf_counter() > deadline:
                break
            for name, (command, wanted) in programs.items():
                try:
                    seconds, output = run_program(command)
                    if output != wanted:
                        raise Failure(f"it printed {output!r}, not {wanted!r}")
                except Failure as error:
                    self.records.append({"contender": name, "job": STARTUP, "failed": str(error)})
                    return
                times[name].append(seconds)
        for name, (_, *runs) in times.items():
            self.records.append({"contender": name, "job": STARTUP, "seconds": statistics.median(runs), "runs": runs})

    def attempt(self, name, step, *arguments):
        try:
            step(*arguments)
        except Failure as error:
            self.absent[name] = str(error)
        # Saving after each contender keeps the figures of a run that is cut short.
        self.save()

    def save(self):
        if self.options.json:
            figures = {"contenders": self.descriptions, "absent": self.absent, "records": self.records}
            self.options.json.write_text(json.dumps(figures, indent=1) + "\n")

    def measure(self):
        for device in self.options.devices or DEVICES:
            self.attempt(f"shoal {device}", self.time_shoal, device)
        if "cuda" in self.hardware and self.options.jobs.search(STARTUP):
            self.attempt("context", self.time_startup)
        with tempfile.TemporaryDirectory() as folder:
            for hardware in dict.fromkeys(self.hardware.values()):
                for name in PEERS[hardware]:
                    self.attempt(name, self.time_peer, name, hardware, Path(folder))

    def report(self):
        """Returns whether all is well."""
        for device, hardware in self.hardware.items():
            name = f"shoal {device}"
            peers = {peer: self.times(peer) for peer in PEERS[hardware]}
            cuda = self.times("shoal cuda") if hardware == "nvidia" and device != "cuda" else {}
            title = f"{name}: {self.descriptions[name]}"
            table.print_device(title, self.jobs_for(hardware), self.times(name), peers, cuda, self.options.verbose)
        print()
        if floor := self.times("context").get(STARTUP):
            own = self.times("shoal cuda")[STARTUP]
            print(f"{STARTUP}: {own * 1e3:.0f} ms, {own / floor:.2f}x the time of a context ({floor * 1e3:.0f} ms)")
        for name, cause in self.absent.items():
            print(f"absent: {name}: {cause}")
        is_well = bool(self.hardware) and set(self.options.devices or ()) <= set(self.hardware)
        for record in self.records:
            for trouble in record.keys() & {"wrong", "failed"}:
                print(f"{trouble.upper()}: {record['contender']}, {record['job']}: {record[trouble]}")
                is_well &= trouble == "failed" and not record["contender"].startswith("shoal")
        print(f"{sum('seconds' in record for record in self.records)} results are right")
        return is_well


if __name__ == "__main__":
    run = Run(parse_options())
    run.measure()
    sys.exit(0 if run.report() else 1)
