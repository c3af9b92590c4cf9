"""Reads what the benchmarks saved into a record, from which the chart and the manual's tables are made.

A record has these parts, each a dictionary:
    devices         a contender such as "shoal cuda": what it ran on
    nvidia, cpu     a job: each contender's microseconds
    large           a job of large_numbers.py: its unit and shoal's figure, with a peer's name and figure
"""

import json
import re
from pathlib import Path

PEERS = {
    "nvidia": {
        "cuda": "CUDA",
        "cub": "CUB",
        "vendor": "cuBLAS",
        "cupy": "CuPy",
        "torch": "PyTorch",
        "compile": "torch.compile",
    },
    "cpu": {"openmp": "OpenMP", "numpy": "NumPy", "numexpr": "numexpr"},
    "other": {},
}
PARTS = ("devices", "nvidia", "cpu", "large")
# These are judged by their bandwidth, or by a target of their own.
LEFT_OUT = re.compile(r"sweep|copy|upload|download|startup|first")
LARGE_ROW = re.compile(
    r"(?P<job>\S.*?) +(?P<shoal>\S+) (?P<unit>(?:\S+ )?a (?:second|day|squaring)) .* times (?:as fast as )?"
    r"(?P<peer>\S+)'s (?P<figure>\S+)"
)


def add_run(record, saved):
    if wrong := [each for each in saved["records"] if "wrong" in each]:
        raise ValueError(f"{wrong[0]['contender']} gave a wrong result for {wrong[0]['job']}")
    parts = {f"shoal {device}": hardware for device, hardware in saved["hardware"].items() if PEERS[hardware]}
    record["devices"] |= {name: saved["contenders"][name] for name in parts}
    parts |= {peer: hardware for hardware, peers in PEERS.items() for peer in peers}
    for each in saved["records"]:
        if "seconds" in each and each["contender"] in parts and not LEFT_OUT.match(each["job"]):
            times = record[parts[each["contender"]]].setdefault(each["job"], {})
            times[each["contender"]] = round(each["seconds"] * 1e6, 2)


def add_large_numbers(record, text):
    for row in filter(None, map(LARGE_ROW.fullmatch, text.splitlines())):
        record["large"][row["job"]] = {
            "unit": row["unit"],
            "shoal": float(row["shoal"]),
            "peer": row["peer"],
            "figure": float(row["figure"]),
        }


def read(paths):
    """Each path is `run.py --json`'s file, or else what large_numbers.py printed. Later figures win."""
    record = {part: {} for part in PARTS}
    for path in map(Path, paths):
        try:
            text = path.read_text(encoding="utf-8")
            add_run(record, json.loads(text)) if path.suffix == ".json" else add_large_numbers(record, text)
        except KeyError as error:
            raise SystemExit(f"{path}: run.py did not save this: it has no {error}") from None
        except (OSError, ValueError) as error:
            raise SystemExit(f"{path}: {error}") from None
    return record


def best_peer(record, hardware, job):
    """Its name and its microseconds, or None if no peer did the job."""
    times = record[hardware][job]
    peers = [(name, times[peer]) for peer, name in PEERS[hardware].items() if peer in times]
    if job.startswith("fft"):
        peers = [(name.replace("cuBLAS", "cuFFT"), time) for name, time in peers]
    return min(peers, key=lambda peer: peer[1], default=None)


def time_text(microseconds):
    return f"{microseconds:.1f}" if microseconds < 100 else f"{microseconds:.0f}"


def ratio_text(ratio):
    return f"{ratio:.2f}" if ratio < 10 else f"{ratio:.1f}"


def rate_text(rate):
    if rate >= 1e5:
        return re.sub(r"e\+0?", "e", f"{rate:.2e}")
    return f"{rate:,.0f}" if rate >= 1000 else f"{rate:.3g}"
