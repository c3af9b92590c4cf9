"""The arithmetic under shoal-primes' primality tests, beside GMP. programs/ring_check.c does the comparing.

SHOAL_TEST_RING_WORDS sets the longest transform whose range of exponents is checked: 67108864 checks them all.
"""

import itertools
import os
from concurrent.futures import ThreadPoolExecutor

import machine
import pytest
from binding import BUILD

RING_CHECK = BUILD / "tests" / "ring_check"
LONGEST = 2**26
pytestmark = pytest.mark.skipif(not RING_CHECK.exists(), reason="shoal-primes is not built")


@pytest.fixture(params=["plain", "tuned"])
def path(request, device, optimised):
    """Unoptimised, the tuned kernels take PoCL ten times as long to compile."""
    if request.param == "tuned" and device in ("cpu", "serial"):
        pytest.skip("the tuned path needs group kernels")
    return request.param


def ring_check(device, *arguments, **settings):
    """A dictionary for each line that it prints."""
    printed = machine.output_of(RING_CHECK, *arguments, **{"SHOAL_DEVICE": device, "SHOAL_THREADS": 2} | settings)
    return [dict(field.split("=") for field in line.split()) for line in printed.splitlines()]


def spelled(cases):
    return [",".join(map(str, case)) for case in cases]


def lengths(device, path, k, c):
    """Each length, with the least and the greatest n that it serves."""
    return [tuple(map(int, line.values())) for line in ring_check(device, "lengths", path, k, c)]


def assert_agree(lines, cases, path):
    assert len(lines) == len(cases)
    assert [line for line in lines if (line["path"], line["verdict"]) != (path, "agrees")] == []


def test_only_numbers_under_1000_bits_go_to_gmp():
    small = [(1, 3, -1), (1, 1, 1), (3, 1, -1), (1, 999, -1), (1, 998, 1), (3, 997, 1), (2**64 - 1, 935, -1)]
    large = [(1, 1000, -1), (1, 999, 1), (3, 998, 1), (2**64 - 1, 936, -1)]
    assert_agree(ring_check("cpu", "edges", "best", 5, *spelled(small)), small, "gmp")
    assert_agree(ring_check("cpu", "products", "best", 5, *spelled(large)), large, "plain")


@pytest.mark.parametrize("c", [-1, 1])
def test_edge_values_agree_with_gmp(device, path, c):
    """All have 256 words, and so share kernels. They go from the narrowest words to the widest, with all kinds of k."""
    forms = [(1, 5003), (1, 1000), (3, 5101), (2**32 - 1, 2400), (2**64 - 1, 936)]
    if machine.is_thorough(device) or path == "plain":
        forms += [(1, 4096), (7, 1023), (557, 2203), (2**20 + 1, 2500), (2**31 - 1, 1000), (2**32 + 1, 2048)]
    cases = [(k, n, c, 256) for k, n in forms]
    lines = ring_check(device, "edges", path, 10, *spelled(cases))
    assert_agree(lines, cases, path)
    assert lines[1]["inexact_edges"] == lines[4]["inexact_edges"] == "0"


def test_carries_cross_many_chunks(device, path):
    """Narrow words in long transforms, where edge values send a carry through every word."""
    machine.thin_out(device)
    cases = [(1, 3 * 20480, -1, 20480), (5, 200003, 1, 65536), (2**40 + 1, 110000, -1, 73728)]
    lines = ring_check(device, "edges", path, 3, *spelled(cases))
    assert_agree(lines, cases, path)
    assert {line["inexact_edges"] for line in lines} == {"0"}


@pytest.mark.parametrize(("k", "c"), [(1, -1), (3, 1), (2**32 - 5, -1)])
def test_both_ends_of_each_length_agree_with_gmp(device, path, k, c):
    machine.thin_out(device)
    longest = int(os.environ.get("SHOAL_TEST_RING_WORDS", 2**17 if machine.is_gpu(device) else 2**16))
    ranges = [ends for length, *ends in lengths(device, path, k, c) if length <= longest]
    workers = min(os.cpu_count() or 1, len(ranges)) if machine.is_gpu(device) else 1
    shares = [[(k, n, c) for ends in ranges[first::workers] for n in ends] for first in range(workers)]
    with ThreadPoolExecutor(workers) as pool:
        results = pool.map(lambda cases: ring_check(device, "squares", path, 2, *spelled(cases)), shares)
    for cases, lines in zip(shares, results, strict=True):
        assert_agree(lines, cases, path)


def test_a_transform_that_is_too_short_says_so(device, path):
    """From safe words to far too wide ones. A wrong answer with little round-off would fail ring_check."""
    cases = [(k, n, c, 256) for k, c in [(1, -1), (3, 1)] for n in range(20 * 256, 28 * 256, 64)]
    cases += [(2**32 - 1, n, 1, 256) for n in range(2400, 3300, 100)]
    verdicts = [line["verdict"] for line in ring_check(device, "edges", path, 2, *spelled(cases))]
    assert [verdict for verdict, _ in itertools.groupby(verdicts)][:2] == ["agrees", "inexact"]
    assert verdicts[-1] == "inexact"


@pytest.mark.parametrize("path", ["plain", "tuned"])
@pytest.mark.parametrize(("k", "reach"), [(1, 10**9), (3, 10**9), (2**20 + 1, 5 * 10**8), (2**64 - 1, 5 * 10**8)])
def test_lengths_rise_in_small_steps_to_the_limit(path, k, reach):
    table = lengths("cpu", path, k, -1)
    assert table[0][0] == 256
    assert table[-1][0] == LONGEST
    assert table[-1][2] >= reach
    for (shorter, _, _), (length, _, _) in itertools.pairwise(table):
        assert length >> (length.bit_length() - 4) << (length.bit_length() - 4) == length
        assert shorter < length <= shorter * (1.125 if shorter >= 2**14 else 1.25)


@pytest.mark.parametrize(("threads", "kibibytes"), [(256, 32), (1024, 48), (256, 64), (1024, 227)])
def test_every_length_has_a_plan_on_any_card(threads, kibibytes):
    plans = [
        {name: int(value) for name, value in plan.items()}
        for plan in ring_check("cpu", "plans", threads, kibibytes << 10)
    ]
    assert (plans[0]["length"], plans[-1]["length"]) == (256, LONGEST)
    for plan in plans:
        assert 2 * plan["height"] * plan["width"] == plan["length"]
        assert (
            max(8 * plan["column_radix"], plan["height"] // plan["column_radix"]) <= plan["column_threads"] <= threads
        )


@pytest.mark.parametrize(
    ("path", "case", "cause"),
    [
        ("best", "1,2000000000,-1", "is too large for the longest transform"),
        ("best", f"3,{2**63 - 1},1", "is too large for the longest transform"),
        ("best", "1,86243,-1,5000", "5000 words does not exist: 1*2^86243-1 takes 4096"),
        ("best", "1,86243,-1,256", "is far too short"),
        ("best", "1,86243,-1,65536", "is far too long"),
        ("tuned", "1,86243,-1", "needs CUDA or OpenCL"),
    ],
)
def test_refusals_give_the_cause(path, case, cause):
    done = machine.run(RING_CHECK, "squares", path, 1, case, SHOAL_DEVICE="cpu")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_a_card_takes_the_tuned_path_and_its_kernels_compile(mock_cuda):
    lines = ring_check("cuda", "measure", "best", 2, "1,4423,-1", f"{2**32 + 1},2000,1", **mock_cuda)
    assert [line["path"] for line in lines] == ["tuned", "tuned"]
