"""Puts the figures of a run on an H100 into bench/h100.json, and from there into the manual's tables and its chart.

Figures that the run lacks stay as they were, and are listed. With no results, the manual is made from the record alone.
"""

import argparse
import json
from pathlib import Path

import chart
import record as records
from record import best_peer, rate_text, ratio_text, time_text

ROOT = Path(__file__).resolve().parent.parent
RECORD = ROOT / "bench" / "h100.json"
# The rows of docs/performance.md, in its order: the first cell, and the job.
CARD_ROWS = [
    ("Mean of int16 2048x2048, axis 0", "mean int16 2048x2048 axis 0"),
    ("The same, axis 1", "mean int16 2048x2048 axis 1"),
    ("Mean of int16 32767x32769, axis 0", "mean int16 32767x32769 axis 0"),
    ("The same, axis 1", "mean int16 32767x32769 axis 1"),
    ("Mean of int16 2^28 x 3, axis 0", "mean int16 2^28x3 axis 0"),
    ("The same, axis 1", "mean int16 2^28x3 axis 1"),
    ("Sum of 2^20", "sum 2^20"),
    ("Sum of 2^28", "sum 2^28"),
    ("The same, by a user's [group kernel](kernels.md)", "group_sum 2^28"),
    ("`a + b`, 2^28", "a + b 2^28"),
    ("`sum((a-b)**2)`, 2^28", "sum((a-b)**2) 2^28"),
    ("`shoal_for`: saxpy, 2^28", "saxpy 2^28"),
    ("Dot product, 2^28", "dot 2^28"),
    ("Adding 2^28 values into 256 `double` bins", "bins 2^28"),
    ("Five-point stencil, 16384x16384", "stencil 2^14x2^14"),
    ("Mandelbrot, 4096x4096", "mandelbrot 2^12x2^12"),
    ("Search of 1200^3 against a 16-entry table", "search 1200x1200x1200"),
    ("`cumsum`, 2^28", "cumsum 2^28"),
    ("`sort`, 2^28 32-bit keys", "sort 2^28"),
    ("`sort_by_key`, with 32-bit values", "sort by key 2^28"),
    ("`a.T`, int16 32768x32768", "transpose int16 2^15x2^15"),
    ("`a.T`, 16384x16384", "transpose 2^14x2^14"),
    ("`a[a > 0]`, half of 2^28", "select 2^28"),
    ("`bincount`, 2^30 bytes", "bincount 2^30"),
    ("`fsum`, 2^28", "fsum 2^28"),
    ("`(a - mean(a, 0)) / std(a, 0)`, 16384x16384", "standardise 2^14x2^14"),
    ("Row softmax, 16384x16384", "softmax 2^14x2^14"),
    ("Row softmax, 262144x1024", "softmax 2^18x1024"),
    ("Five-point stencil by slices, 16384x16384", "laplacian 2^14x2^14"),
    ("`mean(a[a > 0])`, 16384x16384", "masked mean 2^14x2^14"),
    ("Pairwise distances, 16384 points of 3", "pairwise 2^14x3"),
    ("Pairwise distances, 4096 points of 64", "pairwise 2^12x64"),
    ("`a @ b`, 8192x8192", "matmul 2^13x2^13"),
    ("`fft.fft2`, complex64 8192x8192", "fft2 2^13x2^13"),
]
CPU_ROWS = [
    ("Mean of int16 2048x2048, axis 0", "mean int16 2048x2048 axis 0"),
    ("The same, axis 1", "mean int16 2048x2048 axis 1"),
    ("Mean of int16 16383x16385, axis 0", "mean int16 16383x16385 axis 0"),
    ("`sum((a-b)**2)`, 2^26", "sum((a-b)**2) 2^26"),
    ("`sort`, 2^26 32-bit keys", "sort 2^26"),
    ("`a[a > 0]`, half of 2^26", "select 2^26"),
    ("`2*a + 3*b*b - a/(b + 1)`, 2^26", "arithmetic 2^26"),
    ("`exp(-a) * sin(b)`, 2^26", "exp sin 2^26"),
    ("`where(a > b, a - b, 2*b)`, 2^26", "where 2^26"),
    ("`(a - mean(a, 0)) / std(a, 0)`, 8192x8192", "standardise 2^13x2^13"),
    ("Row softmax, 8192x8192", "softmax 2^13x2^13"),
    ("Five-point stencil by slices, 8192x8192", "laplacian 2^13x2^13"),
    ("`shoal_for`: saxpy, 2^26", "saxpy 2^26"),
    ("Dot product, 2^26", "dot 2^26"),
    ("Adding 2^26 values into 256 `double` bins", "bins 2^26"),
    ("Stencil, 8192x8192", "stencil 2^13x2^13"),
    ("Mandelbrot, 2048x2048", "mandelbrot 2048x2048"),
    ("Search of 252^3", "search 252x252x252"),
]
SQUARINGS = [*(f"prp {p} --iterations 30000" for p in (136279841, 82589933, 57885161)), "llr 3*2^382449+1"]


def timed_row(record, hardware, job, contenders):
    own = [record[hardware][job][f"shoal {name}"] for name in contenders]
    peer = best_peer(record, hardware, job)
    rest = [peer[0], time_text(peer[1]), ratio_text(peer[1] / own[0])] if peer else ["None has it", "", ""]
    return [*map(time_text, own), *rest]


def rows_of_pages(record):
    """For each page, its rows in order. A row is all its cells, of which the first finds it."""

    def rates(*jobs):
        return [
            *(rate_text(record["large"][job]["shoal"]) for job in jobs),
            rate_text(record["large"][jobs[0]]["figure"]),
        ]

    def beside_peer(job):
        own, figure = rates(job)
        return [own, record["large"][job]["peer"], figure]

    curves = {"`(2^499-1)/20959`, 485 bits": 485, "`2^997-1`, 997 bits": 997}
    powers = {256: 21, 512: 20, 1024: 18, 2048: 16, 4096: 15}
    return {
        "performance.md": [[label, *timed_row(record, "nvidia", job, ("cuda", "opencl"))] for label, job in CARD_ROWS]
        + [[label, *timed_row(record, "cpu", job, ("cpu",))] for label, job in CPU_ROWS],
        "big.md": [
            [str(bits), f"2^{rows}", *rates(f"{2**rows} powers of {bits} bits")] for bits, rows in powers.items()
        ],
        "primes-squaring.md": [[f"`{job}`", *beside_peer(job)] for job in SQUARINGS],
        "primes-tf.md": [[f"`{low} {low + 1}`", *rates(f"tf 130000001 {low} {low + 1}")] for low in (74, 76, 94)],
        "primes-ecm.md": [
            [label, *rates(*(f"ecm, 33792 curves of {bits} bits, {cache}" for cache in ("warm", "cold")))]
            for label, bits in curves.items()
        ],
    }


def with_rows(page, rows):
    lines, at = page.read_text(encoding="utf-8").splitlines(), 0
    for cells in rows:
        at = next((i for i in range(at, len(lines)) if lines[i].startswith(f"| {cells[0]} |")), None)
        if at is None:
            raise SystemExit(f"{page} has no row '{cells[0]}' where bench/publish.py expects one")
        lines[at] = "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)
        at += 1
    return "\n".join(lines) + "\n"


def files_from(record):
    """The text of every file that holds the record's figures."""
    docs = ROOT / "docs"
    files = {docs / page: with_rows(docs / page, rows) for page, rows in rows_of_pages(record).items()}
    files[docs / "speed.svg"] = chart.draw(*chart.choose(record))
    return files | {RECORD: json.dumps(record, indent=1, ensure_ascii=False) + "\n"}


def merge(record, new):
    """Returns the figures that stay as they were."""
    if cards := [text for name, text in new["devices"].items() if name == "shoal cuda" and "H100" not in text]:
        raise SystemExit(f"the manual's figures are an H100's, and these are from {cards[0]}")
    if (new["cpu"] or new["nvidia"]) and "shoal cuda" not in new["devices"]:
        raise SystemExit("the manual's figures are from a machine with an H100, and these have no run on cuda")
    kept = [job for job in record["large"] if job not in new["large"]]
    for part in "nvidia", "cpu":
        for job, times in record[part].items():
            fresh = new[part].get(job, {})
            kept += [f"{job} ({name})" for name in times if name not in fresh]
            times |= fresh
        record[part] = new[part] | record[part]
    record["devices"] |= new["devices"]
    record["large"] |= new["large"]
    return kept


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="*", help="the .json file of run.py, and what large_numbers.py printed")
    results = parser.parse_args().results
    record = json.loads(RECORD.read_text(encoding="utf-8"))
    if results and (kept := merge(record, records.read(results))):
        print(f"not measured again: {'; '.join(kept)}")
    for path, text in files_from(record).items():
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            draft = path.with_suffix(".draft")
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
            print(f"wrote {path.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
