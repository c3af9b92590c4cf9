"""Times the work on large numbers, checks its results, and prints each rate beside its target and the best peer's.

Targets and peers' figures are for an H100 80GB HBM3; the peers were tuned by hand and are not run here. A job is a
function in JOBS that takes the options and yields rows, and that exits if a result is wrong.
"""

import argparse
import os
import random
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    job: str
    unit: str
    rate: float
    target: float | None = None
    peer: str = ""
    peer_rate: float | None = None


JOBS = {}


def show(row):
    line = f"{row.job:<40} {row.rate:>10.5g} {row.unit:<18}"
    if row.target:
        line += f" target {row.target:<8.5g} {'met' if row.rate >= row.target else 'missed':<6}"
    if row.peer_rate:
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
