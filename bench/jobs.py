"""What a job is; and the reductions, loops and transfers, with their right answers at a sample of positions."""

import functools
import random
from dataclasses import dataclass

import numpy as np
from inputs import FILLINGS, PERIOD, period, periodic_sum, single

COUNT = -1  # the position at which a worker gives the number of results
ODD_EXTENTS = (3, 5, 7, 9, 17, 33, 63, 129, 255, 1001, 16383)
TOTALS = ("sum", "group_sum", "distance", "dot")
BIN_COUNT = 256
TRANSFERS = ("upload", "download")
OPERANDS = {"search": 0, "sum": 1, "group_sum": 1, "mean": 1, "mandelbrot": 1, "upload": 1, "download": 1}


def escape_time(row, column, step):
    real, imaginary = single(column) * step - 2, single(row) * step - single(1.25)
    x, y, count = single(0), single(0), 0
    while count < 256 and x * x + y * y <= 4:
        x, y, count = x * x - y * y + real, 2 * x * y + imaginary, count + 1
    return count


def extent_text(extent):
    power = extent & -extent
    if extent > 2048 and extent == power:
        return f"2^{power.bit_length() - 1}"
    return f"10*{extent_text(extent // 10)}" if extent > 20480 and extent == 5 * power else str(extent)


@dataclass(frozen=True)
class Target:
    """At most a time, or at most `margin` times the best of some peers' times."""

    seconds: float = 0
    rivals: tuple = ()
    margin: float = 1


@dataclass(frozen=True)
class Job:
    kind: str
    height: int
    width: int
    axis: int = -1
    suite: str = "basic"
    target: Target | None = None

    @property
    def in_sweep(self):
        return self.suite == "sweep"

    @property
    def count(self):
        return self.height * self.width

    @property
    def name(self):
        title = {"add": "a + b", "distance": "sum((a-b)**2)", "mean": "mean int16"}.get(self.kind, self.kind)
        extents = [self.height] + [self.width] * (3 if self.kind == "search" else 1)
        shape = "x".join(map(extent_text, extents[self.height == 1 and self.axis < 0 :]))
        return f"{'sweep' if self.in_sweep else title} {shape}" + (f" axis {self.axis}" if self.axis >= 0 else "")

    @property
    def outputs(self):
        if self.axis >= 0:
            return (self.width, self.height)[self.axis]
        return 1 if self.kind in (*TOTALS, "search") else BIN_COUNT if self.kind == "bins" else self.count

    @property
    def bytes(self):
        """The fewest bytes read and written; 0 where arithmetic is the limit. A transfer's count once."""
        count = self.count
        if self.axis >= 0:
            return 2 * count + 8 * self.outputs if self.kind == "mean" else 4 * (count + self.outputs)
        passes = {"search": 0, "mandelbrot": 0, "add": 3, "saxpy": 3}
        return 4 * count * passes.get(self.kind, OPERANDS.get(self.kind, 2))

    @functools.cached_property
    def positions(self):
        """Both ends, the corners of a matrix's interior, and a seeded sample."""
        last, width = self.outputs - 1, self.width
        edges = {0, 1, width - 1, width, width + 1, 2 * width - 2, 2 * width - 1, last - width - 1, last - 1, last}
        sample = random.Random(self.name).choices(range(self.outputs), k=16 if self.in_sweep else 64)
        return sorted(position for position in edges.union(sample) if 0 <= position <= last)

    def describe(self, operands, filling):
        budget = 0.01 if self.in_sweep else 0.1
        words = self.kind, operands, list(FILLINGS).index(filling), self.height, self.width, self.axis, budget
        return " ".join(map(str, (*words, *self.positions)))

    @property
    def filling(self):
        return "short" if self.kind == "mean" else "real"

    @property
    def request(self):
        return self.describe(OPERANDS.get(self.kind, 2), self.filling)

    def answer_at(self, position, calls):
        a, b = period(1, self.filling), period(2)
        height, width, at = self.height, self.width, position % PERIOD
        row, column = divmod(position, width)
        if self.axis >= 0:
            start, stride, count = (position, width, height) if self.axis == 0 else (position * width, 1, width)
            return periodic_sum(a, start, stride, count) / (count if self.kind == "mean" else 1)
        if self.kind in TOTALS:
            return periodic_sum({"distance": (a - b) ** 2, "dot": a * b}.get(self.kind, a), 0, 1, width)
        if self.kind == "bins":
            return periodic_sum(a * ((b * single(255)).astype(int) == position), 0, 1, width)
        if self.kind == "saxpy":
            return np.add.accumulate([b[at]] + [single(0.3) * a[at]] * calls, dtype=single)[-1]
        if self.kind == "stencil" and 0 < row < height - 1 and 0 < column < width - 1:
            up, down, left, right = (a[(at + offset) % PERIOD] for offset in (-width, width, -1, 1))
            return single(0.5) * a[at] + single(0.125) * (up + down + left + right)
        if self.kind == "mandelbrot":
            return escape_time(row, column, single(2.5) / single(width))
        if self.kind == "search":
            return ((width - 3) * width + width // 2) * width + width // 3
        return {"add": a[at] + b[at], "copy": a[at], "download": a[at], "upload": b[at], "stencil": b[at]}[self.kind]

    def allowance(self, position, wanted, sums_in_double):
        """Element-wise results must be exact."""
        if self.kind in TOTALS:
            return (2e-7 if sums_in_double else 1e-4) * abs(wanted)
        return {"mean": 1e-12, "bins": 1e-10}.get(self.kind, 0) * abs(wanted)

    def mistake(self, values, calls, sums_in_double):
        """Describes the first wrong value, if there is one."""
        if len(values) != len(self.positions):
            return f"{len(values)} values came back, not {len(self.positions)}"
        for position, value in zip(self.positions, values, strict=True):
            wanted = float(self.answer_at(position, calls))
            if not abs(value - wanted) <= self.allowance(position, wanted, sums_in_double):
                return f"{'the count' if position == COUNT else f'element {position}'} is {value!r}, not {wanted!r}"
        return None


def basic_jobs(power, is_gpu):
    """The jobs whose large operands have about 2^power elements. The first measures the copy bandwidth."""
    count, side = 2**power, 2 ** (power // 2)
    key_side = round((1200 if is_gpu else 400) * 2 ** ((power - 28) / 3))
    jobs = [Job("copy", 1, count)]
    for shape in (2048, 2048), (2 * side - 1, 2 * side + 1), (count, 3):
        jobs += [Job("mean", *shape, axis) for axis in (0, 1)]
    jobs += [Job("sum", 1, 2**20)]
    jobs += [Job(kind, 1, count) for kind in ("sum", "group_sum", "add", "distance", "saxpy", "dot", "bins")]
    jobs += [Job("stencil", side, count // side), Job("mandelbrot", side // 4, side // 4), Job("search", 1, key_side)]
    jobs += [Job(kind, 1, count) for kind in TRANSFERS if is_gpu]
    shapes = [(2**i, count >> i) for i in range(power + 1)]
    for extent in ODD_EXTENTS:
        shapes += [(extent, count // extent | 1), (count // extent | 1, extent)]
    jobs += [Job("sum", *shape, axis, suite="sweep") for shape in shapes for axis in (0, 1)]
    return list(dict.fromkeys(jobs))
