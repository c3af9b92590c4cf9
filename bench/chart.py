"""Draws shoal's speed against the best peer's, job by job, as an SVG picture.

A whole run on a card gives the headline jobs and the worst one. Any other run gives every job that has a peer. Large
numbers are drawn only for an H100, since their peers' figures are that card's.
"""

import argparse
import math
from html import escape
from pathlib import Path
from typing import NamedTuple

import record as records
from record import best_peer, rate_text, ratio_text, time_text

HEADLINES = {
    "mean int16 2048x2048 axis 0": "Column means, int16 2048x2048",
    "mean int16 32767x32769 axis 0": "Column means, int16 32767x32769",
    "sum 2^28": "Sum of 2^28 floats",
    "sort 2^28": "Sort of 2^28 keys",
    "standardise 2^14x2^14": "(a - mean(a, 0)) / std(a, 0), 16384x16384",
    "stencil 2^14x2^14": "shoal_for: stencil, 16384x16384",
    "search 1200x1200x1200": "shoal_for: search of 1200^3",
}
LARGE_HEADLINES = {
    "2097152 powers of 256 bits": "Modular powers, 256 bits",
    "65536 powers of 2048 bits": "Modular powers, 2048 bits",
    "tf 130000001 74 75": "Trial factoring, 74 to 75 bits",
    "ecm, 33792 curves of 997 bits, warm": "Elliptic curves, 997 bits",
    "prp 136279841 --iterations 30000": "Primality test of 2^136279841 - 1",
}
LEVEL = 1.05
WIDTH, MARGIN, ROW, BARS_LEFT, BARS_WIDTH, FIGURES_LEFT = 920, 16, 24, 310, 270, 630
# The picture has its own background, so it can be read even where the page's theme is not the browser's.
STYLE = """
text { font: 13px sans-serif; fill: #1f2328 } .title { font-size: 16px } .title, .heading { font-weight: bold }
.note { font-size: 12px; fill: #59636e } .page { fill: #ffffff } .grid { stroke: #d1d9e0 } .level { stroke: #1f2328 }
.ahead { fill: #2f7ed8 } .even { fill: #8c959f } .behind { fill: #d9730d }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .note { fill: #9198a1 } .page { fill: #0d1117 } .grid { stroke: #3d444d }
  .level { stroke: #f0f6fc }
}
"""


class Bar(NamedTuple):
    label: str
    ratio: float
    figures: str

    @property
    def standing(self):
        return "ahead" if self.ratio > LEVEL else "behind" if self.ratio < 1 / LEVEL else "even"


def timed_bars(record, hardware, contender):
    bars = {}
    for job, times in record[hardware].items():
        if contender in times and (peer := best_peer(record, hardware, job)):
            name = peer[0].replace("CUDA", "hand-written CUDA")
            figures = f"{time_text(times[contender])} µs; {name} {time_text(peer[1])}"
            bars[job] = Bar(job, peer[1] / times[contender], figures)
    return bars


def large_bar(label, unit, shoal, peer, figure):
    ratio = figure / shoal if unit.startswith("µs") else shoal / figure
    return Bar(label, ratio, f"{rate_text(shoal)} {unit}; {peer} {rate_text(figure)}")


def choose(record):
    """The title, the bars under each heading, and the closing note; or None if nothing has a peer."""
    compared = (
        (name, bars)
        for hardware, devices in (("nvidia", ("cuda", "opencl")), ("cpu", ("cpu", "opencl", "serial")))
        for device in devices
        for name in record["devices"]
        if name.startswith(f"shoal {device}") and (bars := timed_bars(record, hardware, name))
    )
    contender, bars = next(compared, (None, None))
    if not bars:
        return None
    device, shown = record["devices"][contender], list(bars.values())
    if HEADLINES.keys() <= bars.keys():
        shown = [bars[job]._replace(label=label) for job, label in HEADLINES.items()]
        worst = min(bars.values(), key=lambda bar: bar.ratio)
        shown.append(worst._replace(label=f"The worst: {worst.label}"))
    sections = {"Loops and formulas: one call and a synchronise, with the data on the device": shown}
    large = [
        large_bar(label, **record["large"][job]) for job, label in LARGE_HEADLINES.items() if job in record["large"]
    ]
    if large and "H100" in device:
        sections["Large numbers: the peers were tuned by hand, in other runs on this model of card"] = large
    ahead, even, behind = (sum(bar.standing == each for bar in bars.values()) for each in ("ahead", "even", "behind"))
    note = f"Of the {len(bars)} loops and formulas with a peer, shoal is ahead in {ahead}, "
    note += f"within {LEVEL - 1:.0%} in {even} and behind in {behind}."
    return f"{contender.replace(' ', ' on ')}: {device}", sections, note


def ticks_to(largest):
    """Round numbers from 0, of which the last covers the largest."""
    step = next(s for power in range(9) for m in (1, 2, 5) if largest <= 6 * (s := m * 10**power))
    return range(0, step * math.ceil(max(largest, 1) / step) + 1, step)


def text(x, y, words, kind="label", anchor="start"):
    return f'<text x="{x:.0f}" y="{y}" class="{kind}" text-anchor="{anchor}">{escape(words)}</text>'


def draw(title, sections, note):
    ticks = ticks_to(max(bar.ratio for bars in sections.values() for bar in bars))
    scale = BARS_WIDTH / ticks[-1]

    def rule(ratio, top, rows, kind):
        return f'<path d="M{BARS_LEFT + ratio * scale:.1f} {top}v{rows * ROW}" class="{kind}"/>'

    parts, y = [text(MARGIN, 28, title, "title")], 36
    for heading, bars in sections.items():
        parts.append(text(MARGIN, y + 24, heading, "heading"))
        top = y = y + 34
        parts += [rule(tick, top, len(bars), "grid") for tick in ticks]
        for bar in bars:
            end = BARS_LEFT + bar.ratio * scale
            parts += [
                text(BARS_LEFT - 10, y + 16, bar.label, anchor="end"),
                f'<path d="M{BARS_LEFT} {y + 4}H{end:.1f}v{ROW - 8}H{BARS_LEFT}z" class="{bar.standing}"/>',
                text(max(end, BARS_LEFT + scale) + 5, y + 16, ratio_text(bar.ratio)),
                text(FIGURES_LEFT, y + 16, bar.figures, "note"),
            ]
            y += ROW
        parts.append(rule(1, top, len(bars), "level"))
    parts += [text(BARS_LEFT + tick * scale, y + 16, str(tick), "note", "middle") for tick in ticks]
    axis = "shoal's speed over the best peer's: longer is better, and 1 is a tie"
    parts += [text(BARS_LEFT + BARS_WIDTH / 2, y + 34, axis, "note", "middle"), text(MARGIN, y + 62, note)]
    size = f'width="{WIDTH}" height="{y + 78}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} {y + 78}">',
            f"<title>{escape(title)}</title>\n<style>{STYLE}</style>",
            f'<rect {size} rx="6" class="page"/>',
            *parts,
            "</svg>\n",
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", help="the .json file of run.py, and what large_numbers.py printed")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    options = parser.parse_args()
    if chosen := choose(records.read(options.results)):
        options.output.write_text(draw(*chosen), encoding="utf-8")
        print(f"drew {options.output}")
    else:
        print("no chart: no job was timed on both shoal and a peer")


if __name__ == "__main__":
    main()
