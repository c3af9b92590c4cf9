"""The candidate files and the options of `shoal-primes sieve`. These are the host's work, so they run on serial."""

import functools

import primes
import pytest
import sieving
from sieving import SIGNS, box, factor_lines, primes_in, read_candidates, survivors_of

pytestmark = primes.is_built
sieve = functools.partial(sieving.sieve, device="serial")


@pytest.mark.parametrize("form", SIGNS)
@pytest.mark.parametrize("name", ["left.abc", "left.ABCD", "left.npg"])
@pytest.mark.parametrize(("k", "n"), [((1, 19), (0, 80)), ((1, 999), (9, 10))])
def test_a_file_is_sieved_further_in_place(tmp_path, form, name, k, n):
    ranges = ["--k", "{}:{}".format(*k), "--n", "{}:{}".format(*n), "--form", form]
    sieve(tmp_path, *ranges, "--p", ":50", "-o", name)
    first = survivors_of(box(k, n, form), primes_in(2, 50))
    start = (tmp_path / name).read_text()[:4]
    assert start == {"left.abc": "ABC ", "left.ABCD": "ABCD"}.get(
        name, "50:" + {"+1": "P", "-1": "M", "twin": "T"}[form]
    )
    assert sieve(tmp_path, "-i", name, "-o", name, "--p", "300") == factor_lines(first, primes_in(51, 300))
    sieved_to, left = read_candidates(tmp_path / name)
    assert (sieved_to, sorted(left)) == (300, sorted(survivors_of(first, primes_in(51, 300))))
    assert (tmp_path / name).read_text().count("ABCD") <= min(k[1] // 2 + 1, n[1] - n[0] + 1)
    assert primes.names_in(tmp_path) == [name]


def relist(folder, text, *options):
    """What the program takes a file to hold. There is no prime up to 1, so all of it survives."""
    (folder / "in").write_bytes(text.encode())
    assert not sieve(folder, "-i", "in", "-o", "out", "--p", "0:1", *options)
    sieved_to, candidates = read_candidates(folder / "out")
    return sieved_to, sorted(candidates)


MINUS = [(3, 1000, "-1"), (3, 1004, "-1"), (15, 1000, "-1")]
TWINS = [(3, 1000, "twin"), (15, 1000, "twin")]
MIXED = [(3, 1000, "+1"), (3, 1000, "-1"), (15, 1000, "-1")]


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        ("ABC $a*2^$b-1 // Sieved to 5000\n3 1000\n15 1000\n3 1004\n", MINUS),
        ("ABC $b*2^$a-1 //sieved to: 5e3 with srsieve\n1004 3\n1000 15\n1000 3\n1000 3", MINUS),
        ("ABC $a*$b^$c$d // Sieved to 5000\n3 2 1000 +1\n3 2 1000 -1\n15 2 1000 -1\n", MIXED),
        ("ABC $a*2^$b+$c // Sieved to 5000\n3 1000 1\n3 1000 -1\n15 1000 -1\n", MIXED),
        ("ABC $a*2^1000+1 & $a*2^1000-1  // Sieved to 5000\n3\n15\n", TWINS),
        ("ABC 2^$a-1 // Sieved to 5000\n7\n", [(1, 7, "-1")]),
        ("ABCD 3*2^$a-1 [1000] // Sieved to 5000\n4\nABCD 15*2^$a-1 [1000]\n", MINUS),
        ("ABCD 3*2^$a-1 [1000] // Sieved to 9000\n4\nABCD 15*2^$a-1 [1000] // Sieved to 5000\n", MINUS),
        ("ABCD $a*2^$b-1 [3 1004] // Sieved to 5000\n0 -4\n+12 0\n", MINUS),
        ("ABCD $a*2^1000+1 & $a*2^1000-1  [3] // Sieved to 5000\n12\n", TWINS),
        ("5000:M:1:2:258\n3 1000\n3 1004\n15 1000\n", MINUS),
        ("5000:P:0:2:2\n3 1000\n3 1004\n15 1000\n", MINUS),
        ("5000:T:0:2\n3 1000\n15 1000\n", TWINS),
        ("5000:T:0:2:3\n6 1000\n", [(6, 1000, "twin")]),
        (
            "\ufeff\r\n# mine\r\n abc  $A * 2^$B - 1 // SIEVED TO 5000\r\n3\t1000 \r\n\r\n3,1004\r\n15;1000\r\n\x1a",
            MINUS,
        ),
        ("5000:m:1:2:2\r3\u00a01000 // first\r3 1004\r\ufeff5000:M:1:2:2\r015 1000", MINUS),
        ("ABC $a*2^$b-1 // Sieved to 5000\n", []),
    ],
)
def test_files_as_programs_and_people_save_them(tmp_path, text, candidates):
    assert relist(tmp_path, text) == (5000, candidates)
    assert relist(tmp_path, text, "--format", "abcd") == (5000, candidates)


def test_ranges_pick_from_a_file(tmp_path):
    text = "5000:M:1:2:2\n3 1000\n3 1004\n15 1000\n"
    assert relist(tmp_path, text, "--k", "1:9", "--n", "1000", "--form", "-1") == (5000, MINUS[:1])


@pytest.mark.parametrize("name", ["abc", "abcd", "newpgen"])
def test_a_file_with_no_survivors_can_be_read_again(tmp_path, name):
    sieve(tmp_path, "--k", "78557", "--n", "1:500", "--p", "2:73", "--format", name, "-o", "left")
    assert read_candidates(tmp_path / "left") == (73, [])
    assert not sieve(tmp_path, "-i", "left", "-o", "left", "--p", ":1e15")
    assert read_candidates(tmp_path / "left") == (10**15, [])


def test_a_gap_in_the_primes_is_pointed_out(tmp_path):
    done = primes.succeed(
        tmp_path, primes.PROGRAM, "sieve", "--k=3", "--n=1:9", "--p=90:99", "-o", "left", "-d", "serial"
    )
    assert "no prime between 2 and 90" in done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "in is empty"),
        ("3 1000\n", "in:1: cannot read '3 1000': the file must start with a header"),
        ("ABC $a*2^$b+1\n3 5\n\n7\n", "in:4: cannot read '7': its header calls for two whole numbers"),
        ("ABC $a*2^$b+1\n3 5 1\n", "two whole numbers"),
        ("ABC $a*2^$b+1\n3 1e5\n", "in plain digits"),
        ("ABC $a*2^$b+1\n1,001 5\n", "two whole numbers"),
        ("ABC $a*2^$b+1\n0 5\n", "k must be from 1"),
        (f"ABC $a*2^$b+1\n{2**64} 5\n", "k must be from 1"),
        (f"ABC $a*2^$b+1\n{2**128 + 3} 5\n", "k must be from 1"),
        (f"ABC $a*2^$b+1\n3 {2**31}\n", "n must be from 0"),
        ("ABCD 3*2^$a+1 [5]\n-6\n", "n must be from 0"),
        ("ABCD 3*2^$a+1\n5\n", "in brackets"),
        ("ABC $a*3^$b+1\n", "the base must be 2"),
        ("ABC $a*2^$b$c\n3 5 +3\n", "must end in +1 or -1"),
        ("ABC $a*2^$b+1 & $a*2^($b+1)+1\n", "the expression must be"),
        ("ABC $a*2^$b+1 | $a*2^$b-1\n", "the expression must be"),
        ("ABC $a*$b#+1\n", "the expression must be"),
        ("ABC2 $a*2^$b+1\na: from 1 to 9\n", "ABC2 gives ranges"),
        ("5000:S:0:2:10\n3 5\n", "only P, M and T"),
        ("5000:P:1:10:1\n3 5\n", "the base must be 2"),
        ("5000:P\n", "five fields"),
        ("ABC $a*2^$b+1\n" + "3 5 " * 300, "in:2: the line has over 1000"),
        ("\x1f\x8b\x08\x00", "not plain text"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_and_kept(tmp_path, text, message):
    (tmp_path / "in").write_text(text)
    done = primes.run(tmp_path, primes.PROGRAM, "sieve", "-i", "in", "-o", "in", "--p", "2:99")
    assert (done.returncode, done.stdout, (tmp_path / "in").read_text()) == (1, "", text)
    assert message in done.stderr


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--k 3:9 --p 2:9", 2, "needs candidates"),
        ("--k 3:9 --n 1:9", 2, "needs primes"),
        ("--k 3:9 --n 1:9 --p 1e6", 2, "--p 2:1e6"),
        ("--k 4 --n 1:9 --p 2:9", 2, "holds no odd k"),
        ("--k 3:2^64 --n 1:9 --p 2:9", 2, "--k"),
        ("--k 3:9 --n 1:2^31 --p 2:9", 2, "--n"),
        ("--k 3:9 --n 1:9 --p 2:2^62+1", 2, "--p"),
        ("--k 1:2^63 --n 1:9 --p 2:9", 2, "over 2^63 candidates"),
        ("--k 1:2^33 --n 1:9 --p 2:9 -o out", 2, "2^34 at most"),
        ("--k 3 --n 1:9 --p 2:9 --form +3", 2, "give +1, -1 or twin"),
        ("--k 3 --n 1:9 --p 2:9 --format abc", 2, "add --output"),
        ("--k 3 --n 1:9 --p 2:9 -o absent/out", 1, "absent/out"),
        ("-i absent --p 2:9", 1, "absent"),
        ("-i mixed --p 2:9 --form +1", 2, "has candidates of the form -1"),
        ("-i mixed --p 2:9 -o out.npg", 2, "holds one form"),
        ("-i mixed --p 2:9 --n 7:9", 2, "no candidate within"),
        ("-i mixed --p 2:9 --k 3 -o ./mixed", 2, "would lose"),
        ("-i mixed --p 2:9 -o new --results ./new", 2, "new cannot hold both candidates and factors"),
        ("-i mixed --p 2:9 --results mixed", 2, "mixed cannot hold both candidates and factors"),
    ],
)
def test_wrong_options_are_refused_before_any_work(tmp_path, options, status, message):
    (tmp_path / "mixed").write_text("ABC $a*2^$b$c\n3 5 +1\n5 5 -1\n")
    done = primes.run(tmp_path, primes.PROGRAM, "sieve", *options.split())
    assert (done.returncode, done.stdout, primes.names_in(tmp_path)) == (status, "", ["mixed"])
    assert message in done.stderr


def test_survivors_do_not_replace_a_file_of_factors(tmp_path):
    (tmp_path / "found").write_text("5 | 3*2^3+1\n")
    command = [primes.PROGRAM, "sieve", "--k", "3", "--n", "1:9", "--p", "7:99", "-o", "found"]
    with (tmp_path / "found").open("a") as found:
        done = primes.run(tmp_path, *command, stdout=found)
    assert (done.returncode, (tmp_path / "found").read_text()) == (2, "5 | 3*2^3+1\n")
    assert "cannot hold both" in done.stderr


def test_two_is_no_work_when_every_candidate_is_odd(tmp_path):
    assert sieve(tmp_path, "--k", "1:2^32", "--n", "1:2^30", "--p", "2:2") == []
