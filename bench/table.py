"""Prints one device's figures."""

import statistics
import textwrap

from jobs import TRANSFERS

SWEEP_TARGET = 0.85
ROW = "{:<32}{:>12}{:>7}  {:<9}{:>12}{:>9}{:>9}"


def figure(job, seconds):
    return f"{job.bytes / seconds / 1e9:.1f} GB/s" if job.kind in TRANSFERS else f"{seconds * 1e6:.1f} us"


def print_sweep(shares, against_cuda):
    ranked = sorted(shares, key=shares.get)
    worst, median = ranked[0], statistics.median(shares.values())
    print(f"sweep of {len(shares)} sums, share of copy: median {median:.0%}, worst {shares[worst]:.0%} ({worst})")
    if against_cuda:
        worst, median = min(against_cuda, key=against_cuda.get), statistics.median(against_cuda.values())
        print(f"  against cuda: median {median:.2f}x, worst {against_cuda[worst]:.2f}x ({worst})")
    slow = [f"{name.replace(' axis ', '/')}={shares[name]:.0%}" for name in ranked if shares[name] < SWEEP_TARGET]
    if slow:
        text = f"{len(slow)} under {SWEEP_TARGET:.0%} (shape/axis): {' '.join(slow)}"
        print(textwrap.fill(text, 120, initial_indent="  ", subsequent_indent="  "))


def print_device(title, jobs, own, peers, cuda, verbose):
    """`own`, `cuda` and each value of `peers` map a job's name to its seconds."""
    copy, *jobs = jobs
    copies = [(times[copy.name], name) for name, times in (*peers.items(), ("shoal", own)) if copy.name in times]
    bandwidth = copy.bytes / copies[0][0] if copies else float("nan")
    print(f"\n{title}" + (f"; copies {bandwidth / 1e9:.0f} GB/s ({copies[0][1]})" if copies else ""))
    print(ROW.format("job", "shoal", "copy", "best peer", "its time", "vs peer", "vs cuda" if cuda else "").rstrip())
    shares, against_cuda = {}, {}
    for job in jobs:
        if job.name not in own:
            continue
        seconds = own[job.name]
        share = job.bytes / seconds / bandwidth
        if job.in_sweep:
            name = job.name.removeprefix("sweep ")
            shares[name] = share
            if job.name in cuda:
                against_cuda[name] = cuda[job.name] / seconds
            if not verbose:
                continue
        best = min(((times[job.name], name) for name, times in peers.items() if job.name in times), default=None)
        cells = [job.name, figure(job, seconds), f"{share:.0%}" if share and job.kind not in TRANSFERS else ""]
        cells += [best[1], figure(job, best[0]), f"{best[0] / seconds:.2f}x"] if best else ["", "", ""]
        print(ROW.format(*cells, f"{cuda[job.name] / seconds:.2f}x" if job.name in cuda else "").rstrip())
    if shares:
        print_sweep(shares, against_cuda)
