"""A loop's floating-point bins. CUDA and OpenCL add them exactly, so they are compared bit for bit."""

import itertools

import numpy as np
import pytest
import shoal
from exact import assert_bits, awkward, exact_sums
from oracle import edges, generator
from program import build_and_run


@pytest.fixture
def exact_device(device):
    if device in ("cpu", "serial"):
        pytest.skip("the CPU rounds after each addition")


def binned(values, places, count):
    bins = np.zeros(count)
    clauses = "range(i, 0, n), in(values), in(places), sum(bins, count)"
    given = {"values": values.ravel(), "places": places.ravel(), "bins": bins}
    shoal.loop(clauses, "bins[places[i]] += values[i];", n=values.size, count=count, **given)
    return bins


# Many slots for a bin; one; and more bins than slots.
@pytest.mark.parametrize("shape", [(1, 70001), (5, 9000), (200, 300), (1024, 40), (3001, 21)], ids=str)
def test_awkward_terms(exact_device, shape):
    for kind in itertools.product(["moderate", "any", "huge", "subnormal"], [False, True]):
        a = awkward("float64", shape, 1, *kind)
        wanted, places = exact_sums(a, 1), np.indices(shape)[0]
        for order in np.arange(a.size), generator(shape, kind).permutation(a.size):
            assert_bits(binned(a.ravel()[order], places.ravel()[order], len(a)), wanted, kind)


def test_every_three_edges(exact_device):
    """2^970 claims the highest slot there is, next to the infinities."""
    a = np.array(list(itertools.product([*edges("float64"), 2.0**970], repeat=3)))
    for part in a, *np.array_split(a, len(a) // 500 + 1):  # only in a part does each bin get a slot
        assert_bits(binned(part, np.indices(part.shape)[0], len(part)), exact_sums(part, 1))


def test_carries_leave_the_digits_of_the_first_term(exact_device):
    """Each bin's terms have one sign, fill their digits or only just overflow them, and grow past the slot's places."""
    digits = np.array([2.0**53 - 1, 1 - 2.0**53, 2.0**31, -(2.0**31), 2.0**31 - 1, 2.0**32 - 1])
    scales = 32 * generator("carries").integers(0, 5, 4000) - 1074 + 32 * 30
    a = np.ldexp(digits[:, None], np.sort(scales))
    assert_bits(binned(a, np.indices(a.shape)[0], len(a)), exact_sums(a, 1))


@pytest.mark.parametrize("count", [3, 500, 3000, 7000])
def test_several_sums_share_a_group_with_integer_bins(device, count):
    x = generator(count).integers(-999, 999, (20000, 2))
    start = {"wide": np.full((count, 2), 0.5), "narrow": np.ones(7, np.float32), "counts": np.zeros(count, np.int64)}
    bins = {name: each.copy() for name, each in start.items()}
    results = shoal.loop(
        "range(i, 0, 20000), in(x, 20000, 2), val(n), sum(wide, n, 2), sum(counts, n), sum(narrow, 7), sum(total)",
        """const int64_t k = i * i % n;
        for (int c = 0; c < 2; c++) wide[k][c] -= x[i][c] / 8.0;
        counts[k]++, ++narrow[i % 7], total += x[i][0];""",
        **{"x": x, "n": count, "total": 0.0, **bins},
    )
    i = np.arange(len(x))
    np.subtract.at(start["wide"], i * i % count, x / 8)
    np.add.at(start["counts"], i * i % count, 1)
    np.add.at(start["narrow"], i % 7, 1)
    assert results == {"total": x[:, 0].sum()}
    for name, wanted in start.items():
        assert_bits(bins[name], wanted, name)


def test_many_sums_of_many_bins(device):
    bins = {f"h{k}": np.zeros(3 + 5000 * k) for k in range(17)}
    sums = ", ".join(f"sum({name}, {len(each)})" for name, each in bins.items())
    body = "".join(f"{name}[i * 977 % {len(each)}] += i;" for name, each in bins.items())
    shoal.loop(f"range(i, 0, 9000), {sums}", body, **bins)
    i = np.arange(9000)
    for each in bins.values():
        assert_bits(each, np.bincount(i * 977 % len(each), i, len(each)))


@pytest.mark.parametrize(("count", "place"), [(4, 4), (4, -1), (4, 2**32), (0, 0)])
def test_a_bin_that_is_not_there(device, count, place):
    with pytest.raises(shoal.CheckError, match=rf"bins\[{place}\] is outside bins"):
        binned(np.array([1.5, np.nan]), np.array([place, place]), count)


def test_float_bins_take_few_launches(tmp_path, mock_cuda):
    loop = "float h[4] = {0}; shoal_for((range(i, 0, 1 << 20), sum(h, 4)), { for (int k = 0; k < 4; k++) h[k]++; });"
    assert build_and_run(tmp_path, loop, SHOAL_LOG=1, **mock_cuda).stderr.count("ran a loop") == 1


def test_the_kernels_compile_for_cuda(tmp_path, mock_cuda):
    loop = """float h[9] = {0}; int counts[9] = {0};
        shoal_for((range(i, 0, 99), sum(h, 9), sum(counts, 9)), { h[i % 9] += 0.5f, counts[0]++; });"""
    assert "cuda:0: ran the rounding of bins" in build_and_run(tmp_path, loop, SHOAL_LOG=1, **mock_cuda).stderr
