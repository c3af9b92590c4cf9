"""`shoal-primes sieve` against brute force in Python's integers."""

import random
import signal

import machine
import primes
import pytest
from sieving import SIGNS, box, factor_lines, is_prime, primes_in, read_candidates, sieve, survivors_of

pytestmark = primes.is_built


@pytest.fixture
def sieving_device(device):
    """One kernel serves every case, so each device takes them all but serial, which is the host's copy of it."""
    machine.thin_out(device, device == "opencl")
    return device


def ranges(k, n, p, form):
    return ["--k", "{}:{}".format(*k), "--n", "{}:{}".format(*n), "--p", "{}:{}".format(*p), "--form", form]


def every_factor(k, n, p, form):
    """Takes each n in turn, which is quicker than dividing where there are many k."""
    lines = []
    for prime in primes_in(*p):
        x = pow(2, -n[0], prime)
        for exponent in range(n[0], n[1] + 1):
            found = []
            for sign in SIGNS[form]:
                first = k[0] + (-sign * x - k[0]) % prime
                found += [(each, -sign) for each in range(first, k[1] + 1, prime) if each % 2]
            lines += [
                f"{prime} | {each}*2^{exponent}{-sign:+}"
                for each, sign in sorted(found)
                if exponent > 64 or (each << exponent) - sign > prime
            ]
            x = (x + prime * (x % 2)) // 2
    return lines


@pytest.mark.parametrize("form", SIGNS)
def test_small_primes_and_numbers_that_are_prime(tmp_path, device, form):
    k, n, p = (0, 70), (0, 66), (0, 260)
    printed = sieve(tmp_path, *ranges(k, n, p, form), "-o", "left", device=device)
    candidates = box(k, n, form)
    assert printed == factor_lines(candidates, primes_in(*p))
    assert read_candidates(tmp_path / "left") == (260, survivors_of(candidates, primes_in(*p)))


@pytest.mark.parametrize(
    ("k", "n", "p", "form"),
    [
        ((3, 3), (1, 20000), (3, 60), "+1"),
        ((1, 300001), (5000, 5000), (1000, 30000), "twin"),
        ((3, 199), (1, 3000), (100003, 100500), "twin"),
        ((2**64 - 601, 2**64 - 1), (0, 70), (3, 700), "-1"),
        ((10**18 + 1, 10**18 + 5), (1, 3000), (3000, 3400), "twin"),
        ((3**30, 3**30), (2**31 - 3000, 2**31 - 1), (3, 300), "-1"),
        ((1, 2**64 - 1), (0, 0), (2**62 - 100, 2**62), "twin"),
        ((5, 5), (7, 7), (641, 641), "+1"),
        ((1, 99), (1, 99), (24, 28), "+1"),
    ],
    ids=["one k", "one n", "narrow digits", "largest k", "few large k", "largest n", "largest p", "one", "no prime"],
)
def test_shapes_of_range(tmp_path, sieving_device, k, n, p, form):
    if p[1] == 2**62 and sieving_device == "opencl":
        pytest.skip("finding the primes takes seconds, on the host")
    assert sieve(tmp_path, *ranges(k, n, p, form), device=sieving_device) == every_factor(k, n, p, form)


def plant(rng, bits, sign):
    """k, n and a prime factor of k*2^n+sign that is barely above k * 2^(bits - 1): the most that those digits allow."""
    while True:
        n = bits + rng.randrange(8, 12)
        cofactor = 2 ** (n - bits + 1) - 1
        k = -sign * pow(2, -n, cofactor) % cofactor + cofactor * rng.randrange(3, 99)
        p = ((k << n) + sign) // cofactor
        if k % 2 and is_prime(p):
            return k, n, p


@pytest.mark.parametrize("form", SIGNS)
def test_the_filter_finds_the_largest_k_at_each_end_of_a_step(tmp_path, sieving_device, form):
    rng = random.Random(form)
    for bits in (6, 7, 19, 31, 32, 33) if machine.is_thorough(sieving_device) else (32,):
        k_last, n, p = plant(rng, bits, rng.choice(SIGNS[form]))
        for before in 0, min(bits, 32) - 1, min(bits, 32):
            given = (1, k_last), (n - before, n + 3000), (p, p), form
            printed = sieve(tmp_path, *ranges(*given), device=sieving_device)
            assert printed
            assert printed == every_factor(*given)


def test_a_factor_at_every_place_in_a_step_and_more_hits_than_fit(tmp_path, sieving_device):
    """2 has the odd order 47 modulo this factor of 2^47-1, which is far more hits than the buffer was sized for."""
    p, last = 13264529, 500000
    printed = sieve(tmp_path, *ranges((1, 1), (0, last), (p, p), "-1"), device=sieving_device)
    assert printed == [f"{p} | 1*2^{n}-1" for n in range(47, last + 1, 47)]


def test_whole_words_for_both_signs_at_every_place(tmp_path, sieving_device):
    """This factor of 2^67-1 is over 2^31 times the largest k. 67 shares no factor with a step or a piece."""
    p, last = 761838257287, 300000
    for form in "-1", "twin":
        printed = sieve(tmp_path, *ranges((1, 301), (1, last), (p, p), form), device=sieving_device)
        first = every_factor((1, 301), (68, 134), (p, p), form)
        assert first == [f"{p} | 1*2^134-1"]
        assert printed == [f"{p} | 1*2^{n}-1" for n in range(67, last + 1, 67)]


def test_known_factors(tmp_path, sieving_device):
    for p, k, n in (42070010190569, 5625, 1903125), (80000028545693, 8007, 50848):
        printed = sieve(tmp_path, *ranges((3, 9999), (1, 2000000), (p - 100, p + 100), "+1"), device=sieving_device)
        assert printed == [f"{p} | {k}*2^{n}+1"]


def test_small_primes_are_cut_into_slices(tmp_path):
    """There are over 2^19 candidates, so 3 takes two slices, and their border falls inside a row."""
    given = (1, 1099), (1, 1000), (3, 4), "twin"
    assert sieve(tmp_path, *ranges(*given)) == every_factor(*given)


def write_list(path, candidates):
    lines = [f"ABC $a*2^$b{'+1 & $a*2^$b-1' if form == 'twin' else form}\n{k} {n}\n" for k, n, form in candidates]
    path.write_text("".join(lines))


@pytest.mark.parametrize("shape", ["dense", "few k", "scattered"])
def test_lists_of_any_shape_with_even_k_and_mixed_forms(tmp_path, sieving_device, shape):
    rng = random.Random(shape)
    few = [1, 6, 3**39, 2**64 - 1, 2**63, 3**39 + 2 * 101]
    draw = {
        "dense": lambda: (rng.randint(1, 60), rng.randint(0, 40)),
        "few k": lambda: (rng.choice(few), rng.randint(0, 3000)),
        "scattered": lambda: (rng.getrandbits(rng.randint(1, 64)) or 1, rng.getrandbits(rng.randint(1, 31))),
    }[shape]
    candidates = [(*draw(), rng.choice(list(SIGNS))) for _ in range(600)]
    write_list(tmp_path / "in", candidates)
    printed = sieve(tmp_path, "-i", "in", "-o", "out", "--p", "2:300", device=sieving_device)
    assert sorted(printed) == sorted(factor_lines(set(candidates), primes_in(2, 300)))
    assert sorted(read_candidates(tmp_path / "out")[1]) == sorted(survivors_of(set(candidates), primes_in(2, 300)))


def test_first_factors_or_none(tmp_path):
    given = (1, 99), (1, 60), (2, 300), "twin"
    firsts = {}
    for line in factor_lines(box((1, 99), (1, 60), "twin"), primes_in(2, 300)):
        firsts.setdefault(line.split()[2][:-2], line)
    assert sieve(tmp_path, *ranges(*given), "--factors", "first") == list(firsts.values())
    done = primes.succeed(tmp_path, primes.PROGRAM, "sieve", *ranges(*given), "--factors", "none", "-d", "cpu")
    assert not done.stdout
    assert f"{3000 - len(firsts)} of 3000 candidates survive" in done.stderr


LONG = ["sieve", "--k", "1:199", "--n", "1:2000", "--p", "1e4:6e5", "--factors", "first", "-d", "cpu", "-o", "left"]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    return primes.succeed(folder, primes.PROGRAM, *LONG).stdout, (folder / "left").read_text()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_with_the_same_factors_and_survivors(tmp_path, undisturbed, stop):
    command = [primes.PROGRAM, *LONG, "--checkpoint", "0"]
    factors = tmp_path / "factors"
    with factors.open("a") as to:
        process = primes.start(tmp_path, *command, stdout=to)
        primes.wait_until(lambda: factors.stat().st_size, process)
        process.send_signal(stop)
        assert primes.finish(process).returncode
        assert not (tmp_path / "left").exists()
        assert "resuming" in primes.succeed(tmp_path, *command, stdout=to).stderr
    assert (factors.read_text(), (tmp_path / "left").read_text()) == undisturbed


def test_ranks_share_the_primes(tmp_path, undisturbed):
    done = primes.succeed(tmp_path, *primes.mpirun("2"), primes.PROGRAM, *LONG)
    assert (done.stdout, (tmp_path / "left").read_text()) == undisturbed


def test_the_kernel_compiles_for_cuda_and_a_card_that_finds_nothing_is_caught(tmp_path, mock_cuda):
    done = primes.run(tmp_path, primes.PROGRAM, "sieve", "--k", "3:9", "--n", "1:9", "--p", "3:9", **mock_cuda)
    assert done.returncode == 1
    assert "the self-test failed on cuda:0: missed the factor" in done.stderr
