"""shoal-primes tf, as users run it."""

import itertools
import math
import re

import machine
import primes
import pytest

KERNELS = ["integers", "doubles"]

pytestmark = primes.is_built

FACTORISATIONS = {
    2: [3],
    3: [7],
    5: [31],
    7: [127],
    11: [23, 89],
    23: [47, 178481],
    29: [233, 1103, 2089],
    37: [223, 616318177],
    43: [431, 9719, 2099863],
    53: [6361, 69431, 20394401],
    97: [11447, 13842607235828485645766393],
    113: [3391, 23279, 65993, 1868569, 1066818132868207],
    127: [2**127 - 1],
    131: [263, 10350794431055162386718619237468234569],
}

# From PrimeNet and Operation Billion Digits: 30, 52, 64, 65, 77, 78, 86 and 95 bits. Then a k above 2^64, and a
# product of two factors.
KNOWN_FACTORS = [
    (100811, 1068798223),
    (100357, 4238204253846161),
    (3321930701, 13525191757629600623),
    (100109, 29470214989842127217),
    (86689679, 105020183883992290383191),
    (53059429, 153500501017049041017647),
    (86212859, 46773081286694270944670777),
    (86118841, 37888651695843762507898716049),
    (3321928619, 38814612911305349835664385407),
]


@pytest.fixture
def run(tmp_path):
    return lambda *words, **settings: primes.run(tmp_path, primes.PROGRAM, "tf", *words, **settings)


@pytest.fixture
def factors(run, device):
    """The factors that a job prints, in order. Its last line must agree."""
    machine.thin_out(device, device == "opencl")

    def factors(*words):
        done = run(*words, "--device", device)
        assert done.returncode == 0, done.stderr
        *lines, summary = done.stdout.splitlines()
        assert summary.startswith(f"found {len(lines)} factor" if lines else "no factor")
        return [int(re.match(rf"M{words[0]} has a factor: (\d+) \[TF:", line)[1]) for line in lines]

    return factors


def divisors(parts):
    """All below 2^95 but 1 and the number itself."""
    products = (math.prod(some) for count in range(1, len(parts)) for some in itertools.combinations(parts, count))
    return sorted(product for product in products if product < 2**95)


def window(first, last):
    return "--k", f"{first}:{last}"


def k_of(exponent, factor):
    return (factor - 1) // (2 * exponent)


@pytest.mark.parametrize("kernel", KERNELS)
def test_every_divisor_of_a_small_number(device, factors, kernel):
    most = 131 if kernel == "doubles" else 43
    for exponent in [p for p in FACTORISATIONS if p <= most] if machine.is_thorough(device) else [29]:
        assert math.prod(FACTORISATIONS[exponent]) == 2**exponent - 1
        assert factors(exponent, 0, 95, "--kernel", kernel) == divisors(FACTORISATIONS[exponent])


def test_a_job_that_chooses_its_kernel_and_tests_itself(device, factors):
    machine.thin_out(device)
    assert factors(67, 1, 95) == [193707721, 761838257287]


def test_factors_that_are_sieving_primes_and_their_products(device, factors):
    machine.thin_out(device)
    expected = [2 * k * 397 + 1 for k in range(1, 400_001) if pow(2, 397, 2 * k * 397 + 1) == 1]
    assert 2383 in expected and 2383 * 6353 in expected
    assert factors(397, 1, 95, *window(0, 400_000)) == expected


def test_levels_above_the_square_root(device, factors):
    machine.thin_out(device)
    assert factors(11, 6, 7) == [89]
    assert factors(11, 5, 6) == factors(11, 7, 95) == []
    assert factors(83, 75, 76) == [(2**83 - 1) // 167]
    assert factors(113, 84, 95) == [d for d in divisors(FACTORISATIONS[113]) if d > 2**84]
    assert factors(29, 1, 19) == factors(29, 1, 95, *window(0, k_of(29, 486737))) == divisors(FACTORISATIONS[29])[:-1]
    assert factors(53, 30, 95) == divisors(FACTORISATIONS[53])[4:]
    k = k_of(97, (2**97 - 1) // 11447)
    assert factors(97, 1, 95, *window(k, k)) == [(2**97 - 1) // 11447]
    assert factors(97, 80, 95, *window(k + 1, 2**95)) == factors(97, 80, 95, *window(0, k - 1)) == []


@pytest.mark.parametrize("kernel", KERNELS)
def test_known_factors(device, factors, kernel):
    for exponent, factor in KNOWN_FACTORS if machine.is_thorough(device) else KNOWN_FACTORS[-2:]:
        k, bits = k_of(exponent, factor), factor.bit_length()
        assert pow(2, exponent, factor) == 1
        assert factors(exponent, bits - 1, bits, *window(k - 5000, k + 200_000), "--kernel", kernel) == [factor]


def test_a_window_includes_both_ends_and_no_more(device, factors):
    machine.thin_out(device)
    exponent, factor = KNOWN_FACTORS[-2]
    k = k_of(exponent, factor)
    for first, last in [(k, k), (k, k + 4620), (k - 4620, k), (k - 64 * 4620, k), (k + 1, k + 9999), (k - 9999, k - 1)]:
        assert factors(exponent, 1, 95, *window(first, last)) == [factor] * (first <= k <= last)
    assert factors(exponent, 1, 94, *window(k, k)) == []


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_long_search_with_a_kernel_of_its_own(device, factors, kernel):
    if not machine.is_gpu(device):
        pytest.skip("takes a real card")
    exponent, factor = KNOWN_FACTORS[4]
    k = k_of(exponent, factor)
    assert factors(exponent, 76, 77, *window(k - 10**12, k + 10**9), "--kernel", kernel) == [factor]


def test_the_lines_are_mfaktcs(run):
    signature = r"shoal-primes [\d.]+ (integers|doubles) cpu[^]]*\]\n"
    for words, lines in [
        ((11, 1, 5), [r"M11 has a factor: 23 \[TF:1:5:", r"found 1 factor for M11 from 2\^ 1 to 2\^ 5 \["]),
        (("M13", 1, 10), [r"no factor for M13 from 2\^1 to 2\^10 \["]),
        ((11, 5, 6, "--k", "0:9"), [r"no factor for M11 from 2\^5 to 2\^6 \["]),
        ((11, 1, 10, "--k", "2:3"), [r"no factor for M11 from 2\^1 to 2\^10 \(partially tested\) \["]),
        (
            (11, 1, 10, "--k", "1:4"),
            [
                r"M11 has a factor: 23 \[TF:1:10\*:",
                r"M11 has a factor: 89 \[TF:1:10\*:",
                r"found 2 factors for M11 from 2\^ 1 to 2\^10 \(partially tested\) \[",
            ],
        ),
    ]:
        assert re.fullmatch(signature.join(lines) + signature, run(*words, "--device", "cpu").stdout)


LONG = [397, 1, 37, "--device", "cpu", "--kernel", "doubles"]


def test_a_killed_job_remembers_its_factors(run, tmp_path):
    undisturbed, resumed = run(*LONG).stdout, 0
    for change in 5, 10, 15:
        command = [*LONG, "--checkpoint", "0", "--results", f"{change}.txt"]
        if run(*command, **primes.killed_at(change)).returncode:
            resumed += "resuming" in run(*command).stderr
        assert (tmp_path / f"{change}.txt").read_text() == undisturbed
    assert resumed and "2383" in undisturbed


def test_ranks_share_the_candidates(run, tmp_path):
    assert primes.succeed(tmp_path, *primes.mpirun("2"), primes.PROGRAM, "tf", *LONG).stdout == run(*LONG).stdout


def test_a_window_outside_the_levels_is_pointed_out(run):
    done = run(130000001, 74, 75, "--k", "1:1000", "--device", "cpu")
    assert done.returncode == 0 and "(partially tested)" in done.stdout and "no k in 1:1000" in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("15 1 10", "15 is 3 * 5"),
        ("4293001441 1 60", "65521 * 65521"),
        ("1 1 10", "P"),
        ("4294967311 1 60", "P"),
        ("11 1 96", "HI"),
        ("11 7 7", "LO must be the smaller"),
        ("11 1 10 --k 5:4", "--k"),
        ("11 1 10 --kernel barrett", "integers or doubles"),
    ],
)
def test_refusals(run, words, message):
    done = run(*words.split())
    assert done.returncode == 2 and message in done.stderr and not done.stdout


@pytest.mark.parametrize(("kernel", "bits"), [("integers", 75), ("doubles", 75), ("doubles", 77), ("doubles", 95)])
def test_a_card_that_finds_nothing_fails_its_self_test(run, mock_cuda, kernel, bits):
    """The mock driver compiles kernels, and does not run them."""
    done = run(130000001, bits - 1, bits, "--kernel", kernel, **mock_cuda)
    assert done.returncode == 1 and "missed a factor" in done.stderr and not done.stdout
