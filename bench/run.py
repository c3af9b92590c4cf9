"""Times shoal beside the peers that are present, and checks every result.

A time is the median of one call and a synchronise. "vs" is the other's time over shoal's, so above 1 shoal is faster.
"copy" is the share of the copy bandwidth, counting bytes read and written. The exit status is 1 if any result is
wrong, or if shoal fails.

--jobs is matched against "SUITE: NAME". The suites are basic (reductions, loops, transfers), sweep (sums of many
shapes), algorithm, fused, library, growth (ten times the data) and start (a process's and a formula's first answer).
"""

import argparse
import json
import re
import sys
import tempfile
import time
from pathlib import Path

import growth
import starting
import table
from contender import Contender, Failure, run_program
from formulas import formula_jobs
from jobs import basic_jobs
from record import PEERS

HERE = Path(__file__).resolve().parent
DEVICES = ["cuda", "opencl", "cpu"]
OPENMP = ["gcc", "-O3", "-march=native", "-fopenmp", "-ffp-contract=off"]


def parse_options():
    everyone = [name for names in PEERS.values() for name in names]
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--devices", type=lambda text: text.split(","), help=f"default: those present of {','.join(DEVICES)}")
    add("--jobs", type=re.compile, default="", metavar="REGEX", help="only jobs that match, such as mean|fused:")
    add("--peers", default=",".join(everyone), help="none, or some of %(default)s")
    add("--only-peers", action="store_true", help="time the devices' peers, and not shoal")
    add("--build", type=Path, default=HERE.parent / "build", metavar="DIR", help="where `benchmarks` was built")
    add("--shrink", type=int, default=0, choices=range(13), metavar="N", help="divide large sizes by 2^N, N <= 12")
    add("--json", type=Path, metavar="FILE", help="save every figure")
    add("--verbose", action="store_true", help="print every shape of the sweep, and every peer's time")
    options = parser.parse_args()
    options.peers = set(options.peers.split(",")) - {"none"}
    if unknown := options.peers.difference(everyone):
        parser.error(f"unknown peer {unknown.pop()}: choose from {','.join(everyone)}")
    options.build = options.build.resolve()
    if not (options.build / "bench/with_shoal").exists():
        parser.error(f"the programs are missing: run cmake --build {options.build} --target benchmarks")
    return options


def hardware_of(device, description):
    """An OpenCL device has the peers and the sizes of the hardware that it runs on."""
    if device.startswith("cuda") or "NVIDIA" in description:
        return "nvidia"
    return "cpu" if device in ("cpu", "serial") or re.search("cpu|pthread|pocl", description, re.I) else "other"


class Run:
    def __init__(self, options):
        self.options = options
        self.records, self.absent, self.descriptions, self.hardware = [], {}, {}, {}

    def is_wanted(self, suite, name):
        return self.options.jobs.search(f"{suite}: {name}")

    def scale_for(self, hardware):
        return (26 if hardware == "cpu" else 28) - self.options.shrink, hardware != "cpu"

    def jobs_for(self, hardware):
        copy, *jobs = basic_jobs(*self.scale_for(hardware)) + formula_jobs(*self.scale_for(hardware))
        return [copy, *(job for job in jobs if self.is_wanted(job.suite, job.name))]

    def growing_jobs(self, hardware):
        jobs = growth.select(formula_jobs(*self.scale_for(hardware)))
        return [job for job in jobs if self.is_wanted("growth", job.name) and not self.options.only_peers]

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
        command = [self.options.build / "bench/with_shoal", device]
        contender = Contender(f"shoal {device}", command, True)
        hardware = self.hardware[device] = hardware_of(device, contender.description)
        self.collect(contender, [] if self.options.only_peers else self.jobs_for(hardware), start)
        for job in self.growing_jobs(hardware):
            self.records += growth.measure(f"shoal {device}, growing", command, job)

    def time_peer(self, name, hardware, folder):
        start = time.perf_counter()
        jobs = [job for job in self.jobs_for(hardware) if not job.in_sweep]
        if name not in self.options.peers or len(jobs) == 1:
            # The copy bandwidth is needed whichever peers were asked for.
            if name != next(iter(PEERS[hardware])):
                return
            jobs = jobs[:1]
        if name == "openmp":
            command = [folder / "with_openmp"]
            run_program([*OPENMP, HERE / "with_openmp.c", HERE / "worker.c", "-o", *command])
        elif name in ("cuda", "cub", "vendor"):
            command = [self.options.build / f"bench/with_{name}"]
        else:
            command = [sys.executable, HERE / "with_python.py", name]
        self.collect(Contender(name, command, name in ("cuda", "openmp")), jobs, start)

    def time_starts(self):
        if self.is_wanted("start", starting.STARTUP):
            self.records += starting.time_startup(self.options.build)
        for name in starting.NEW_FORMULAS:
            if self.is_wanted("start", name):
                self.records.append(starting.time_first_answer(self.options.build, name))

    def attempt(self, name, step, *arguments):
        try:
            step(*arguments)
        except Failure as error:
            self.absent[name] = str(error)
        # Saving after each contender keeps the figures of a run that is cut short.
        self.save()

    def save(self):
        if self.options.json:
            figures = {"contenders": self.descriptions, "hardware": self.hardware, "absent": self.absent}
            figures["records"] = self.records
            self.options.json.write_text(json.dumps(figures, indent=1) + "\n")

    def measure(self):
        for device in self.options.devices or DEVICES:
            self.attempt(f"shoal {device}", self.time_shoal, device)
        if "cuda" in self.hardware and not self.options.only_peers:
            self.attempt("context", self.time_starts)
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
            is_reference = "H100" in self.descriptions[name] and not self.options.shrink
            figures = table.Figures(self.times(name), peers, cuda, is_reference)
            table.print_device(title, self.jobs_for(hardware), figures, self.options.verbose)
            growth.report(self.growing_jobs(hardware), self.times(f"{name}, growing"))
        print()
        starting.report(self.times("shoal cuda"), self.times("context"))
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
