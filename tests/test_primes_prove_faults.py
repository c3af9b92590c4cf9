"""ll, prp and llr on a device that errs (programs/faults.c), and stopped and resumed."""

import itertools
import json
import signal

import machine
import pytest
from binding import BUILD
from primes import PROGRAM, is_built, killed_at, names_in, run, succeed
from proving import interim_line, jacobi, ll_line, llr_line, lucas, prp_line

pytestmark = is_built

FAULTY = BUILD / "tests" / "faulty-primes"
CPU = ["--device", "cpu"]
KEEP = ["--checkpoint", "600"]


def with_faults(folder, faults, *arguments):
    return run(folder, FAULTY, *arguments, *([] if "--device" in arguments else CPU), FAULTS=faults)


def stop(folder, faults, *arguments):
    done = with_faults(folder, faults, *arguments, *KEEP)
    assert done.returncode == -signal.SIGTERM and "run the same command" in done.stderr, done.stderr
    return done


def is_seen_by_jacobi(exponent, position):
    """Whether the symbol changes, if bit 5 flips after so many squarings."""
    number = 2**exponent - 1
    return jacobi((lucas(4, 2**position, number) ^ 32) ** 2 - 4, number) == 1


def test_a_flipped_bit_is_caught_on_the_device(tmp_path, device):
    machine.thin_out(device)
    done = with_faults(tmp_path, "flip@1000", "prp", 2311, "--device", device)
    assert done.stdout == prp_line(2311) + "\n"
    assert "the Gerbicz check failed" in done.stderr and "made 1 error," in done.stderr


@pytest.mark.parametrize("kind", ["flip", "zero", "misread"])
def test_the_gerbicz_check_covers_every_squaring(tmp_path, kind):
    """13 squarings are a head of 6 and a block of 7, and the check takes 7 more."""
    for position in range(1, 21):
        done = with_faults(tmp_path, f"{kind}@{position}", "prp", 607, "--iterations", 13)
        assert done.stdout == interim_line("prp", 607, 13) + "\n" and "Gerbicz" in done.stderr, position


@pytest.mark.parametrize("faults", ["miswrite@1", "round-off@1 miswrite@2"])
def test_the_gerbicz_check_covers_values_on_their_way_to_the_device(tmp_path, faults):
    done = with_faults(tmp_path, faults, "prp", 563)
    assert done.stdout == prp_line(563) + "\n" and "Gerbicz" in done.stderr


@pytest.mark.parametrize("number", [(3, 534, 1), (3, 535, 1), (3, 470, -1), (3, 471, -1), (10007, 500, 1)])
def test_llr_has_the_check_from_its_first_squaring(tmp_path, number):
    for position in 1, 2, 300, number[1]:
        done = with_faults(tmp_path, f"flip@{position}", "llr", "{}*2^{}{:+}".format(*number))
        assert done.stdout == llr_line(*number) + "\n" and "check failed" in done.stderr, position


def test_no_error_in_its_proof_loses_a_riesel_prime(tmp_path):
    caught = set()
    for position in range(700, 708):
        done = with_faults(tmp_path, f"flip@{position}", "llr", "3*2^470-1")
        assert done.stdout == llr_line(3, 470, -1) + "\n" and "made 1 error," in done.stderr
        caught.add("Jacobi" in done.stderr)
    assert caught == {True, False}


def test_the_jacobi_check_undoes_the_errors_that_it_can_see(tmp_path):
    seen = [position for position in range(300, 310) if is_seen_by_jacobi(607, position)]
    assert seen
    for position in seen:
        done = with_faults(tmp_path, f"flip@{position}", "ll", 607)
        assert done.stdout == ll_line(607) + "\n" and "the Jacobi check failed" in done.stderr


def test_a_jacobi_check_on_the_way_shortens_the_roll_back(tmp_path):
    done = with_faults(tmp_path, "pause@1 pause@340 zero@1900", "ll", 3001, "--iterations", 2000)
    assert done.stdout == interim_line("ll", 3001, 2000) + "\n"
    assert "rolling back to " in done.stderr and "rolling back to 0" not in done.stderr


def test_a_zeroed_residue_is_never_a_prime(tmp_path):
    for position in 1, 300, 558, 559, 560, 561:
        done = with_faults(tmp_path, f"zero@{position}", "ll", 563)
        assert done.stdout == ll_line(563) + "\n" and "check failed" in done.stderr, position


@pytest.mark.parametrize("faults", ["flip/100", "zero/1", "round-off/1"])
def test_it_gives_up_when_failures_repeat(tmp_path, faults):
    done = with_faults(tmp_path, faults, "prp", 607)
    assert (done.returncode, done.stdout) == (1, "") and "8 failures in a row" in done.stderr


def test_a_device_that_errs_often_still_gets_on(tmp_path):
    done = with_faults(tmp_path, "flip/9000", "prp", 607, "--iterations", 30000)
    assert done.stdout == interim_line("prp", 607, 30000) + "\n" and done.stderr.count("check failed") > 2


def test_a_card_that_computes_nothing_gives_no_verdict(tmp_path, mock_cuda):
    done = run(tmp_path, PROGRAM, "prp", 2203, **mock_cuda)
    assert (done.returncode, done.stdout) == (1, "")


@pytest.mark.parametrize("command", ["ll", "prp"])
def test_a_length_that_is_too_short_grows(tmp_path, device, command):
    machine.thin_out(device)
    done = succeed(tmp_path, PROGRAM, command, 6421, "--iterations", 300, "--length", 256, "--device", device)
    assert done.stdout == interim_line(command, 6421, 300) + "\n"
    assert "words instead of 256" in done.stderr and "error" not in done.stderr


@pytest.mark.parametrize(
    ("faults", "line", "code", "counts", "grows"),
    [
        ("round-off@500", "PRP=2311", "00000100", {"gerbicz": 0}, False),
        ("round-off@10 round-off@450", "Test=2311", "00000000", {"jacobi": 0}, True),
        ("flip@500", "PRP=2311", "00100000", {"gerbicz": 1}, False),
        ("zero@500", "Test=2311", "00000010", {"jacobi": 1}, False),
    ],
)
def test_a_result_counts_the_errors_of_the_hardware(tmp_path, faults, line, code, counts, grows):
    (tmp_path / "worktodo.txt").write_text(line)
    done = with_faults(tmp_path, faults, "work")
    result = json.loads((tmp_path / "results.json.txt").read_text())
    assert done.stdout == (prp_line if "PRP" in line else ll_line)(2311) + "\n"
    assert (result["error-code"], result["errors"], result["fft-length"] > 256) == (code, counts, grows)


def test_the_self_test_stops_a_faulty_device(tmp_path):
    done = with_faults(tmp_path, "flip@2", "ll", 2203)
    assert (done.returncode, done.stdout) == (1, "") and "the self-test failed" in done.stderr


@pytest.mark.parametrize(("command", "line"), [("ll", ll_line), ("prp", prp_line)])
def test_a_checkpoint_resumes_on_another_device_and_length(tmp_path, device, command, line):
    machine.thin_out(device)
    stop(tmp_path, "stop@5", command, 2311, "--length", 320, "--device", device)
    done = succeed(tmp_path, PROGRAM, command, "M2311", "--device", "serial")
    assert done.stdout == line(2311) + "\n" and "resuming" in done.stderr and not names_in(tmp_path)


def test_an_error_before_a_stop_is_caught_after_it(tmp_path):
    stop(tmp_path, "flip@100 stop@200", "prp", 2311)
    done = succeed(tmp_path, PROGRAM, "prp", 2311, *CPU)
    assert done.stdout == prp_line(2311) + "\n" and "Gerbicz" in done.stderr


def test_a_file_resumes_within_its_numbers(tmp_path):
    """Every run is stopped in its first slice, so there are stops in each stage of both twins."""
    (tmp_path / "in.txt").write_text("1:T:1:2:3\n3 1209\n177 1032\n")
    stops = 0
    while with_faults(tmp_path, "stop@4", "llr", "in.txt", "--results", "out.txt", *KEEP).returncode == -signal.SIGTERM:
        stops += 1
    lines = [llr_line(3, 1209, 1), llr_line(177, 1032, 1), llr_line(177, 1032, -1)]
    assert (tmp_path / "out.txt").read_text().splitlines() == lines and lines[2].count("is prime") and stops > 8
    assert names_in(tmp_path) == ["in.txt", "out.txt"]


def test_work_gives_one_result_wherever_it_is_killed(tmp_path):
    for change in itertools.count(1):
        folder = tmp_path / str(change)
        folder.mkdir()
        (folder / "worktodo.txt").write_text("PRP=67\n")
        status = run(folder, PROGRAM, "work", *CPU, TMPDIR=tmp_path, **killed_at(change)).returncode
        succeed(folder, PROGRAM, "work", *CPU)
        assert json.loads((folder / "results.json.txt").read_text())["res64"] == "2E99406CF50FC7F1", change
        if status == 0:
            break
    assert change > 10
