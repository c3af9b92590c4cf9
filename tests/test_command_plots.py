"""Plots. Each is read as a person would read it: values are found from the points by way of the ticks' labels."""

import itertools
import os
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pictures
import pytest
from command import printed

pytestmark = pytest.mark.usefixtures("in_empty_folder")


class Plot:
    def __init__(self, name):
        self.root = ElementTree.parse(name).getroot()
        self.texts = [text.text for text in self.root.findall("{*}text")]
        self.indices, self.values = self.ticks("indices", "x"), self.ticks("values", "y")
        lines = [line.get("points").split() for line in self.root.findall("{*}polyline")]
        self.lines = [[self.read(*point.split(",")) for point in line] for line in lines]
        self.dots = [self.read(dot.get("cx"), dot.get("cy")) for dot in self.root.findall("{*}circle")]

    def ticks(self, axis, coordinate):
        labels = self.root.findall(f"{{*}}g[@id='{axis}']/{{*}}text")
        return [(Fraction(label.get(coordinate)), Fraction(label.text)) for label in labels]

    def read(self, x, y):
        assert 0 < float(x) < float(self.root.get("width")) and 0 < float(y) < float(self.root.get("height"))
        return interpolate(self.indices, Fraction(x)), interpolate(self.values, Fraction(y))


def interpolate(ticks, place):
    (first_place, first), (last_place, last) = ticks[0], ticks[-1]
    return first + (last - first) * (place - first_place) / (last_place - first_place)


def plot_of(values):
    assert pictures.write({"a.svg": values}) == ""
    return Plot("a.svg")


def assert_round(ticks):
    (step,) = {after[1] - before[1] for before, after in itertools.pairwise(ticks)}
    assert str(step.numerator if step >= 1 else 1 / step).rstrip("0") in ("1", "2", "5")
    assert len(ticks) <= 10 and ticks[0][1] % step == 0
    return step


def test_points_lie_where_the_ticks_say():
    generator = np.random.default_rng(5)
    arrays = [
        generator.normal(offset, 1, 90) * 10.0**power for power in (-300, -7, -1, 0, 4, 11, 290) for offset in (0, 1e6)
    ]
    arrays += [
        np.array(values) for values in ([-1.79e308, 1.79e308], [0, 5e-324], [1, 1 + 2e-16], [0.0, 0], [-7.5, -7.5])
    ]
    arrays += [np.array([1.79e308] * 2), np.uint64([0, 2**64 - 1]), np.int64([2**62] * 2), np.array([True, False])]
    arrays += [np.int8([3, 4, 3]), np.float32([0.1, 0.3])]
    assert pictures.write({f"{k}.svg": values for k, values in enumerate(arrays)}) == ""
    for k, values in enumerate(arrays):
        plot = Plot(f"{k}.svg")
        assert assert_round(plot.indices) >= 1
        step = assert_round(plot.values)
        assert step >= 1 or values.dtype.kind == "f"
        (line,) = plot.lines
        assert [round(index) for index, _ in line] == list(range(len(values)))
        assert all(
            abs(found - Fraction(value)) < step / 20 for (_, found), value in zip(line, values.tolist(), strict=True)
        )


def test_one_value_is_a_dot():
    plot = plot_of(np.array([5.0]))
    assert (plot.lines, plot.dots) == ([], [(0, 5)])


def test_values_that_are_not_finite_leave_gaps():
    values = np.arange(100.0)
    values[[0, 10, 12]], values[50] = np.nan, np.inf
    plot = plot_of(values)
    assert [(round(line[0][0]), round(line[-1][0])) for line in plot.lines] == [(1, 9), (13, 49), (51, 99)]
    assert [round(index) for index, _ in plot.dots] == [11]
    assert "100 float64 values, 3 NaN, 1 infinite (not drawn)" in plot.texts
    plot = plot_of(np.full(3, np.nan))
    assert plot.lines == plot.dots == []


def test_millions_of_values_keep_their_spikes_and_gaps():
    values = np.random.default_rng(2).random(3_000_001, np.float32)
    spikes = {1: 40, 2: -30, 1_234_567: 90, 2_999_999: -70}
    values[list(spikes)], values[2_000_000:2_100_000] = list(spikes.values()), np.nan
    before, after = plot_of(values).lines
    assert os.path.getsize("a.svg") < 100_000
    np.testing.assert_allclose([float(before[-1][0]), float(after[0][0])], [2_000_000, 2_100_000], atol=100)
    found = [(float(index), round(value)) for index, value in before + after if abs(value) > 2]
    assert [value for _, value in found] == list(spikes.values())
    np.testing.assert_allclose([index for index, _ in found], list(spikes), atol=100)


def test_the_title_is_the_formula_as_text():
    start = "a = arange(3)\n(a < 2) & (a > 0), a # </text><script>&amp; µ 温度 🙂"
    printed(start.encode() + b"\x01\xff\xed\xa0\x80\xc0" + b"." * 99, "-o", "a.svg", "-o", "b.svg")
    plot, title = Plot("b.svg"), start.replace("\n", " ") + " " + "\ufffd" * 5 + "." * 99
    assert plot.root.find("{*}title").text == title
    assert plot.texts[:2] == [title[:80] + "…", "result 2 of 2: 3 int64 values"]


@pytest.mark.parametrize(
    ("formula", "words"),
    [("1", "single number"), ("ones((2, 2))", "a[:, 0]"), ("ones(0)", "no elements"), ("ones(2, complex)", "its abs")],
)
def test_refuses_what_it_cannot_draw(formula, words):
    pictures.assert_cannot_hold(formula, "a.svg", words)
