"""shoal-primes ll, prp and llr: verdicts and residues against Python's integers, and what the commands refuse."""

import itertools
import math
import random

import machine
import pytest
from primes import AID, PROGRAM, WORK, is_built, mpirun, names_in, results_in, run, succeed
from proving import interim_line, jacobi, ll_line, llr_line, lucas, prp_line

pytestmark = is_built

LLR = [PROGRAM, "llr", "--device", "cpu"]


def printed(folder, *arguments, device="cpu"):
    return succeed(folder, PROGRAM, *arguments, "--device", device).stdout.splitlines()


def list_candidates(folder, numbers):
    (folder / "in.txt").write_text("ABC $a*2^$b$c\n" + "".join(f"{k} {n} {c:+}\n" for k, n, c in numbers))
    return "in.txt"


def test_the_oracles_give_published_residues():
    assert ll_line(11).endswith("00000000000006C8") and prp_line(67).endswith("2E99406CF50FC7F1")
    assert llr_line(3, 161, 1).endswith("Proth RES64: 018E6CDEF6DE6F51")
    assert llr_line(3, 287, -1).endswith("  RES64: B3C46365C989CA37")


@pytest.mark.parametrize("exponent", [2, 3, 5, 11, 127, 997])
def test_small_exponents(tmp_path, exponent):
    assert printed(tmp_path, "ll", exponent) == [ll_line(exponent)]
    assert printed(tmp_path, "prp", f"M{exponent}") == [prp_line(exponent)]
    assert not names_in(tmp_path)


def test_whole_tests_on_the_device(tmp_path, device):
    machine.thin_out(device)
    for exponent in 1277, 2203:
        assert printed(tmp_path, "ll", exponent, device=device) == [ll_line(exponent)]
        assert printed(tmp_path, "prp", exponent, device=device) == [prp_line(exponent)]
    numbers = [(3, 1274, -1), (9, 1411, 1), (3, 1209, 1), (3, 1163, -1), (2**32 + 15, 1001, 1), (2**64 - 1, 1000, -1)]
    lines = printed(tmp_path, "llr", list_candidates(tmp_path, numbers), device=device)
    assert lines == [llr_line(*number) for number in numbers]
    assert [" is prime! " in line for line in lines[:4]] == [True, True, False, False]


def test_an_interim_residue_on_the_device(tmp_path, device):
    assert printed(tmp_path, "prp", 2203, "--iterations", 37, device=device) == [interim_line("prp", 2203, 37)]


def test_published_residues_of_large_numbers(tmp_path, device):
    if not machine.is_gpu(device):
        pytest.skip("it would take minutes without a card")
    assert printed(tmp_path, "ll", 3021377, "--iterations", 20000, device=device)[0].endswith("CE811E3772129824")
    assert printed(tmp_path, "prp", 57885161, "--iterations", 12000, device=device)[0].endswith("E706557DAD5410A1")
    assert printed(tmp_path, "prp", 44497, device=device) == ["M44497 is a probable prime! (13395 decimal digits)"]


@pytest.mark.parametrize("command", ["ll", "prp"])
def test_any_number_of_iterations_of_any_exponent(tmp_path, command):
    cases = [(607, count) for count in (0, 1, 2, 5, 97, 604, 605, 606, 607, 700)] + [(2, 3), (6, 9), (900, 500)]
    for exponent, count in cases:
        assert printed(tmp_path, command, exponent, "--iterations", count) == [interim_line(command, exponent, count)]


def test_every_tiny_number(tmp_path):
    """They have even k, k above 2^n, squares, multiples of the bases, 0, 1 and pseudoprimes among them."""
    numbers = list(itertools.product(range(1, 70), range(14), (1, -1)))
    assert printed(tmp_path, "llr", list_candidates(tmp_path, numbers)) == [llr_line(*number) for number in numbers]


def test_large_k(tmp_path):
    generator = random.Random(7)
    ks = [2**32 - 1, 2**32, 2**32 + 1, 2**64 - 1, *(generator.getrandbits(64) | 1 for _ in range(8))]
    numbers = [*itertools.product(ks, [1, 17, 31, 32, 33, 40, 63, 64, 65, 130], (1, -1)), (2**64 - 1, 66, 1)]
    numbers += [(k, 40, 1) for k in range(2**63 + 1, 2**63 + 200, 2)]
    lines = printed(tmp_path, "llr", list_candidates(tmp_path, numbers))
    assert lines == [llr_line(*number) for number in numbers]
    assert math.isqrt((2**64 - 1 << 66) + 1) == 2**65 - 1 and any("probable" in line for line in lines)


def test_a_riesel_number_that_passes_the_fermat_test_and_fails_the_proof(tmp_path):
    k, n = 11, 6
    number, base = k * 2**n - 1, 4
    assert number == 19 * 37 and pow(3, number - 1, number) == 1 and jacobi(base**2 - 4, number) == -1
    residue = lucas(base, k * 2 ** (n - 2), number)
    assert printed(tmp_path, "llr", "11*2^6-1") == [f"11*2^6-1 is not prime.  LLR Res64: {residue:016X}"]


def test_expressions_as_people_type_them(tmp_path):
    forms = {
        (3, 189, 1): [" 3 * 2 ^ 189 + 1 ", "2^189*3+1", "3*2**189+1", "6*2^188+1", "1+3*2^189", "(3*2^189+1)"],
        (1, 127, -1): ["M127", "2^127-1", "1*2^127-1"],
        (1, 128, 1): ["F7", "2^2^7+1"],
        (2**32 - 1, 100, 1): ["(2^32-1)*2^100+1"],
        (3, 5, 1): ["97"],
    }
    for number, texts in forms.items():
        for text in texts:
            assert printed(tmp_path, "llr", text) == [text.replace(" ", "") + " " + llr_line(*number).partition(" ")[2]]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1000:M:1:2:258\r\n3 206\r\n5 207\r\n", [(3, 206, -1), (5, 207, -1)]),
        ("\ufeffABCD 3*2^$a+1 [189] // Sieved to 100\n12\n", [(3, 189, 1), (3, 201, 1)]),
        ("1000:T:1:2:3\n3 18\n3 19\n3 30\n", [(3, 18, 1), (3, 18, -1), (3, 19, 1), (3, 30, 1), (3, 30, -1)]),
        ("ABC $a*2^$b+1\n", []),
    ],
)
def test_candidate_files(tmp_path, text, numbers):
    (tmp_path / "in.txt").write_bytes(text.encode())
    assert printed(tmp_path, "llr", "in.txt") == [llr_line(*number) for number in numbers]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ll", 15], "15 is 3 * 5"),
        (["prp", 1], "from 2 to 1100000000"),
        (["prp", 2**31 + 11], "from 2 to 1100000000"),
        (["ll", 2**32 + 15], "from 2 to 1100000000"),
        (["ll", 127, "--iterations", -1], "--iterations"),
        (["ll", 127, "--path", "fast"], "plain or tuned"),
        (["ll", 2203, "--length", "1000"], "1000 words"),
        (["llr", "3*2^100000+3"], "not K*2^N+1 or K*2^N-1"),
        (["llr", "3*5^70+1"], "not K*2^N+1 or K*2^N-1"),
        (["llr", "3 1*2^70+1"], "not K*2^N+1 or K*2^N-1"),
        (["llr", "(2^64+1)*2^70+1"], "K below 2^64"),
        (["llr", "3*2^(2^32+1)+1"], "1100000000 at most"),
        (["llr", "F99"], "1100000000 at most"),
        (["llr", "missing.abcd"], 'no file "missing.abcd"'),
    ],
)
def test_wrong_usage(tmp_path, arguments, message):
    done = run(tmp_path, PROGRAM, *arguments, "--device", "cpu")
    assert (done.returncode, done.stdout, names_in(tmp_path)) == (2, "", []) and message in done.stderr


def test_ranks_share_a_file_and_leave_one_number_to_the_first(tmp_path):
    numbers = [(3, n, c) for n in range(200, 230) for c in (1, -1)]
    done = succeed(tmp_path, *mpirun(2), *LLR, list_candidates(tmp_path, numbers))
    assert done.stdout.splitlines() == [llr_line(*number) for number in numbers]
    (tmp_path / "worktodo.txt").write_text("Test=127\nFactor=11,1,10\n")
    done = succeed(tmp_path, *mpirun(2), *WORK)
    assert done.stdout.startswith(ll_line(127) + "\nM11 has a factor") and "M127 cannot be shared" in done.stderr


def test_work_gives_primenet_its_results(tmp_path, device):
    machine.thin_out(device)
    lines = [f"Test={AID},1277,70,1", "doublecheck = N/A, M127", f"PRP={AID},1,2,1277,-1,76,1.3", "PRP=521"]
    lines += ["PRPDC=1,2,11,-1,70,0,3,1", "PRP=N/A,1,2,11,-1,99,0,3,5", "Test=11,60,0 // mine"]
    (tmp_path / "worktodo.txt").write_text("\r\n".join(lines))
    done = succeed(tmp_path, PROGRAM, "work", "--device", device, "--user", "me")
    assert done.stdout.splitlines()[:3] == [ll_line(1277), ll_line(127), prp_line(1277)]
    assert (tmp_path / "worktodo.txt").read_text() == ""
    results = results_in(tmp_path)
    assert [(one["worktype"], one["exponent"], one["status"], one["res64"], one.get("aid")) for one in results] == [
        ("LL", 1277, "C", "5613A480590E78BA", AID),
        ("LL", 127, "P", "0000000000000000", None),
        ("PRP-3", 1277, "C", "076D5C08E15214ED", AID),
        ("PRP-3", 521, "P", "0000000000000001", None),
        *[("PRP-3", 11, "C", "00000000000003F5", None)] * 2,
        ("LL", 11, "C", "00000000000006C8", None),
    ]
    prp = results[2]
    assert prp["res2048"] == f"{pow(3, 2**1277 - 2, 2**1277 - 1):0512X}"
    assert (prp["residue-type"], prp["errors"], prp["user"]) == (1, {"gerbicz": 0}, "me")
    for one in results:
        assert (one["shift-count"], one["error-code"], one["program"]["name"]) == (0, "00000000", "shoal-primes")
        assert one["fft-length"] > 0 and "proof" not in one and "checksum" not in one


@pytest.mark.parametrize(
    ("status", "lines"),
    [
        (
            0,
            {
                'PRP=N/A,1,2,11,-1,99,0,3,5,"23"': "known factors",
                "PRP=1,2,127,-1,70,0,5,1": "base",
                "PRP=1,2,127,-1,70,0,3,4": "residue type",
                "PRP=3,2,127,-1": "Mersenne",
                "PRP=1,2,128,1": "Mersenne",
            },
        ),
        (
            1,
            {
                "Test=15": "prime",
                "Test=7,000,003": "bit level",
                "Test=127,70,1,1": "4 values",
                f"Test={AID}0,127,70,1": "AID",
                "Test=2147483659": "out of range",
                "PRP=1,2,127": "3 values",
                "PRP=": "0 values",
                "DoubleCheck 127": "`=`",
            },
        ),
    ],
)
def test_work_keeps_what_it_cannot_do_and_says_why(tmp_path, status, lines):
    text = "".join(line + "\n" for line in lines)
    (tmp_path / "worktodo.txt").write_text(text + "Test=7\n")
    done = run(tmp_path, *WORK)
    assert (done.returncode, (tmp_path / "worktodo.txt").read_text(), len(results_in(tmp_path))) == (status, text, 1)
    for report, (line, cause) in zip(done.stderr.splitlines()[:-1], lines.items(), strict=True):
        assert cause in report.partition(f"({line}) is skipped: ")[2]
