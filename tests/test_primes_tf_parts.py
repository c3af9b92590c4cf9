"""Trial factoring's arithmetic and sieve, against Python's integers. Known factors alone would test them weakly."""

import random
import subprocess
from fractions import Fraction

import machine
import numpy as np
import pytest
import shoal
from binding import BUILD, ROOT

PARTS = BUILD / "tests" / "tf_parts"
CLASSES = 4620
FORMS = [76, 77, 95]
EXPONENTS = [97, 191, 130000001, 2**31 - 1, 2147483659, 3321928619, 4294967291]

pytestmark = pytest.mark.skipif(not PARTS.exists(), reason="shoal-primes is not built")


def ask(questions, *device):
    lines = "".join(" ".join(map(str, question)) + "\n" for question in questions)
    done = subprocess.run([PARTS, *device], input=lines, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return [np.array(line.split(), np.int64) for line in done.stdout.splitlines()]


def run_rows(kernel, form, body, rows, results):
    """Runs a body for each row. That has a candidate and a shift, which give `q`, and then the numbers of `row`."""
    code = "".join((ROOT / "tools/primes/tf" / f"tf_{name}.cl").read_text() for name in ("sieve", kernel))
    shared = f"#define SHOAL_FUNCTION static inline\n#define SHOAL_GLOBAL\nenum {{ MOST_BITS = {form} }};\n{code}"
    prologue = """
        const candidate number = {lows[i], highs[i]};
        const double *row = rows + 5 * i + 1;
        const int shift = (int)row[-1];
        const modulus q = modulus_of(number, shift);
        double *out = outs + 4 * i;"""
    outs = np.zeros((len(rows), 4))
    shoal.loop(
        "range(i, 0, n), in(lows), in(highs), in(rows), out(outs)",
        prologue + body + results,
        shared=shared,
        check=False,
        n=len(rows),
        lows=np.array([row[0] % 2**64 for row in rows], np.uint64),
        highs=np.array([row[0] >> 64 for row in rows], np.uint32),
        rows=np.array([row[1:] for row in rows], np.float64).ravel(),
        outs=outs.reshape(-1),
    )
    return outs.tolist()


def edgy(rng, bits):
    """A number below 2^bits, of long runs of equal bits more often than not."""
    number = rng.choice([0, -1, rng.getrandbits(bits + 1)])
    for _ in range(rng.randrange(4)):
        number ^= rng.choice([-1, rng.getrandbits(bits + 1)]) % 2 ** rng.randint(0, bits)
    return number % 2**bits


def edgy_candidate(rng, bits):
    return 2 ** (bits - 1) | edgy(rng, bits - 1) | 1


def whole(high, low, shift):
    value = (Fraction(high) + Fraction(low)) * 2**shift
    assert value.denominator == 1 and high == int(high)
    return int(value)


def planned(kernel, form):
    questions = [(kernel, exponent, bits) for exponent in EXPONENTS for bits in range(3, 96)]
    plans = [(*question[1:], *plan.tolist()) for question, plan in zip(questions, ask(questions), strict=True)]
    return [plan[:-1] for plan in plans if plan[-1] == form]


POWERING = """
    residue x = first_residue((int)row[0], q, shift);
    for (int step = (int)row[1] - 1; step >= 0; step--) x = squared(x, q, (uint32_t)row[2] >> step & 1, shift);
    out[3] = is_one(x, q, shift);"""
RESULTS = {
    "doubles": "out[0] = x.high, out[1] = x.low;",
    "integers": "for (int k = 0; k < 3; k++) out[k] = x.limb[k];",
}


@pytest.mark.parametrize(("kernel", "form"), [("integers", 95), *(("doubles", form) for form in FORMS)])
def test_powers_at_every_level(device, kernel, form):
    machine.thin_out(device)
    rng, exponents, rows = random.Random(1), [], []
    for exponent, bits, start, steps, doublings, shift in planned(kernel, form):
        for _ in range(100 if machine.is_gpu(device) else 25):
            exponents.append(exponent)
            rows.append((edgy_candidate(rng, bits), shift, start, steps, doublings, 0))
    outs = run_rows(kernel, form, POWERING, rows, RESULTS[kernel])
    for exponent, (q, shift, *_), out in zip(exponents, rows, outs, strict=True):
        if kernel == "doubles":
            assert whole(out[0], out[1], shift) % q == pow(2, exponent, q), (q, exponent)
        else:
            assert sum(int(out[k]) << 32 * k for k in range(3)) == pow(2, -exponent, q), (q, exponent)
        assert out[3] == (pow(2, exponent, q) == 1), (q, exponent)


# How large a residue may be: its whole part as a multiple of the candidate's, and its fraction.
NARROW = 1 + Fraction(1, 2**20), Fraction(1, 2)
INVARIANTS = {76: NARROW, 77: NARROW, 95: (Fraction(39, 20), 1 + Fraction(1, 64))}


def levels_of_doubles(form):
    return sorted({(bits, shift) for _, bits, *_, shift in planned("doubles", form)})


@pytest.mark.parametrize("form", FORMS)
def test_a_squaring_from_the_ends_of_the_residues_range(device, form):
    machine.thin_out(device)
    rng, rows = random.Random(2), []
    most_high, most_low = INVARIANTS[form]
    for bits, shift in levels_of_doubles(form):
        for _ in range((2000 if machine.is_gpu(device) else 400) // (1 if shift else 20)):
            q = edgy_candidate(rng, bits)
            high, low = int(most_high * (q >> shift)), int(most_low * 2**shift)
            high, low = (
                rng.choice([-1, 1]) * (most - edgy(rng, most.bit_length()) % (most + 1)) for most in (high, low)
            )
            rows.append((q, shift, high, low / 2**shift, rng.getrandbits(1), 0))
    body = "const residue before = {row[0], row[1]}, x = squared(before, q, row[2] != 0, shift); out[2] = q.high;"
    outs = run_rows("doubles", form, body, rows, RESULTS["doubles"])
    for (q, shift, high, low, doubles, _), out in zip(rows, outs, strict=True):
        assert whole(out[0], out[1], shift) % q == (whole(high, low, shift) ** 2 << doubles) % q, (q, high, low)
        assert abs(out[0]) <= most_high * int(out[2]) and abs(out[1]) <= most_low, (q, high, low)


def check_bounds(least, most, unit, form):
    """Follows `squared` for candidates whose whole parts are from `least` to `most`, with every error at its worst.
    A double holds a multiple of a power of two exactly, if it is at most 2^53 times that power."""
    half, error = Fraction(1, 2), Fraction(1, 2**53)
    two_errors = 2 * error + error**2
    ratio, most_low = INVARIANTS[form]
    x_high = ratio * most
    x_low, q_low = (most_low, half) if unit > 1 else (0, 0)

    def fraction_of(product):
        return half + product * error if product else 0

    # Whole numbers. `slip` is how far a digit of the quotient can be from its true value.
    quotient = ratio * x_high * (1 + error)
    slip = half + quotient * two_errors
    cross, taken = x_high * x_low, (quotient + slip) * q_low
    fractions = 2 * fraction_of(cross) + fraction_of(taken)
    rest = most * slip + x_high**2 * error + 2 * cross + taken + fractions
    assert rest <= 2**53 and x_high <= 2**53

    # Multiples of 1 / unit.
    slip = half + rest / least * unit * two_errors
    second = rest / least * unit + slip
    assert most * slip + fractions * unit <= 2**53

    # Multiples of 1 / unit^2. The widest form splits each, and one of them by a sum.
    bottom = x_low**2 + second * q_low / unit
    if form == 95:
        assert 2 * second * q_low < 2**51 and fraction_of(2 * unit * x_low**2) + half <= most_low
    else:
        assert (bottom + (fractions if form == 76 else 0)) * unit**2 <= 2**53

    # The next residue, when doubled, is largest beside the least candidate. is_one needs it to be short of 3q - 1.
    assert 2 * (least * slip + unit * (fractions + bottom)) + x_low <= ratio * least
    assert ratio * least + x_low + 1 < 3 * (least - q_low)


@pytest.mark.parametrize("form", FORMS)
def test_the_bounds_that_make_doubles_exact(form):
    pieces = 64
    for bits, shift in levels_of_doubles(form):
        floor = 2 ** (bits - 1 - shift)
        width = max(floor // pieces, 1)
        for least in range(floor, 2 * floor, width):
            check_bounds(least, least + width * (width > 1), 2**shift, form)


def odd_primes(limit):
    is_prime = np.ones(limit, bool)
    for number in range(2, int(limit**0.5) + 1):
        is_prime[number * number :: number] = False
    return np.flatnonzero(is_prime)[3:].tolist()


def sieved(exponent, first_k, count, primes):
    """Which candidates pass the rule of 8, and have none of the primes as a factor unless it divides 2^p - 1."""
    first = 2 * first_k * exponent + 1
    alive = np.resize([(first + 2 * exponent * offset) % 8 in (1, 7) for offset in range(4)], count)
    for prime in primes:
        if prime != exponent and pow(2, exponent, prime) != 1:
            alive[-first * pow(2 * exponent, -1, prime) % prime :: prime] = False
    return alive


def test_the_sieve_strikes_only_multiples_of_its_primes(device):
    """Every survivor is a hit here, so the list of hits overflows too."""
    machine.thin_out(device, device == "opencl")
    searches = [
        (11, 1, 1),
        (7, 2**30, 3 * CLASSES + 1),
        (29, 2**27, 33 * CLASSES - 1),
        (397, 2**40, 64 * CLASSES),
        (13, 2**70 + 12345, CLASSES - 1),
        (4294967291, 2**62 - 10**6, 10**6),
        (1277, 2**64 - 10**6, 600 * CLASSES + 77),
    ]
    primes = odd_primes(50_000)
    for (exponent, first_k, count), offsets in zip(
        searches, ask([("survivors", *search) for search in searches], device), strict=True
    ):
        alive = np.zeros(count, bool)
        alive[offsets] = True
        assert np.all(np.diff(offsets) > 0)
        assert np.all(alive >= sieved(exponent, first_k, count, primes))
        assert np.all(alive <= sieved(exponent, first_k, count, primes[: 4 + count // CLASSES // 32]))


def test_strikes_stay_exact_far_from_the_first_candidate(device):
    machine.thin_out(device)
    rng, primes, cases = random.Random(3), odd_primes(2**23), []
    for _ in range(5000):
        prime = primes[rng.choice([4 + edgy(rng, 19), -1 - edgy(rng, 10)])]
        cases.append((edgy(rng, 95), 0, prime, rng.choice(EXPONENTS[2:]), 2**39 - 1 - edgy(rng, 39), 0))
    body = "out[0] = first_strike(striker_of((uint32_t)row[0], (uint32_t)row[1], number), (uint64_t)row[2]);"
    for (first, _, prime, exponent, offset, _), out in zip(
        cases, run_rows("doubles", 76, body, cases, ""), strict=True
    ):
        assert out[0] < prime and (first + 2 * exponent * (offset + CLASSES * int(out[0]))) % prime == 0
