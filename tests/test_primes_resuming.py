"""What shoal-primes does for every job: checkpoints, signals, progress and the self-test."""

import itertools
import os
import pty
import random
import re
import resource
import signal
import subprocess
import zlib

import pytest
from machine import thin_out
from primes import (
    COUNT,
    PROGRAM,
    counted,
    finish,
    is_built,
    killed_at,
    names_in,
    run,
    start,
    succeed,
    wait_until,
    whole_count,
    whole_save,
)

pytestmark = is_built

EAGER = ["--checkpoint", 0]
SAVING = ["--save", "saved"]


def only(folder, pattern):
    (path,) = folder.glob(pattern)
    return path


def run_into_log(folder, *words, mode="a", **settings):
    with open(folder / "log", mode) as log:
        return run(folder, *COUNT, *words, stdout=log, stderr=log, **settings).returncode


def interrupt(folder, *words, sent=signal.SIGINT):
    """Stops a slow count of 1000, once it has given some lines."""
    process = start(folder, *COUNT, 1000, *SAVING, *EAGER, "--pause", 50, *words)
    wait_until((folder / "saved").exists, process)
    process.send_signal(sent)
    return finish(process)


def check_resumed(folder, *words):
    done = succeed(folder, *COUNT, 1000, *SAVING, *words)
    assert counted(done.stdout) == whole_count(1000)
    assert counted((folder / "saved").read_text()) == whole_save(1000)
    assert names_in(folder) == ["saved"]
    return done


@pytest.mark.parametrize("units", [0, 1, 7])
def test_a_short_job_gives_only_results_and_leaves_no_file(tmp_path, units):
    done = succeed(tmp_path, *COUNT, units)
    assert (counted(done.stdout), done.stderr, names_in(tmp_path)) == (whole_count(units), "", [])


def test_a_job_that_ends_early_finishes_its_span(tmp_path):
    assert counted(succeed(tmp_path, *COUNT, "2^64-1", "--end", 4).stdout) == whole_count(6)


@pytest.mark.parametrize("words", [[], [*EAGER, "--ballast", 9]], ids=["short", "long"])
def test_a_kill_at_every_change_to_a_file(tmp_path, words):
    for change in itertools.count(1):
        folder = tmp_path / str(change)
        folder.mkdir()
        (folder / "log").write_text("unit 0 by an earlier job\n")
        (folder / "saved").write_text("no newline")
        status = run_into_log(folder, 5, "--span", 2, *SAVING, *words, **killed_at(change))
        is_over = "sum " in (folder / "log").read_text() and not list(folder.glob("*.checkpoint"))
        if not is_over:
            assert status == -signal.SIGKILL
            assert run_into_log(folder, 5, *SAVING, *words) == 0
            assert names_in(folder) == ["log", "saved"]
        assert counted((folder / "log").read_text()) == ["unit 0", *whole_count(5)], change
        assert counted((folder / "saved").read_text()) == ["no newline", *whole_save(5)], change
        if status == 0:
            break
    assert change > 20


@pytest.mark.parametrize("mode", ["a", "w"], ids=[">>", ">"])
def test_many_kills_and_damaged_checkpoints(tmp_path, mode):
    generator, kills = random.Random(mode), 0
    while True:
        words = ["--span", generator.randint(1, 6), "--ballast", generator.choice([0, 1, 5000])]
        status = run_into_log(tmp_path, 150, *SAVING, *EAGER, *words, mode=mode, **killed_at(generator.randint(1, 60)))
        if status != -signal.SIGKILL or ("sum " in (tmp_path / "log").read_text()):
            break
        kills += 1
        if {".checkpoint", ".previous"} <= {path.suffix for path in tmp_path.iterdir()} and generator.random() < 0.2:
            only(tmp_path, "*.checkpoint").write_bytes(b"")
    if list(tmp_path.glob("*.checkpoint")):
        assert run_into_log(tmp_path, 150, *SAVING, mode=mode) == 0
    assert counted((tmp_path / "log").read_text()) == whole_count(150)
    assert counted((tmp_path / "saved").read_text()) == whole_save(150)
    assert kills > 20


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda sent: sent.name)
def test_a_signal_stops_the_job_and_a_rerun_gives_a_pipe_every_line(tmp_path, sent):
    stopped = interrupt(tmp_path, sent=sent)
    assert stopped.returncode == -sent
    assert re.search(r"stopped at \d\.\d\d%, [\d.]+ units a second; run the same command", stopped.stderr)
    resumed = check_resumed(tmp_path)
    assert "resuming from the checkpoint" in resumed.stderr
    assert stopped.stdout and resumed.stdout.startswith(stopped.stdout)


def test_a_signal_saves_the_inside_of_a_span(tmp_path):
    process = start(tmp_path, *COUNT, 1000, *SAVING, "--span", 1000, "--ballast", "4M", "--pause", 10)
    wait_until(lambda: list(tmp_path.glob("*.checkpoint")), process)
    process.terminate()
    assert finish(process).stdout == ""
    assert only(tmp_path, "*.checkpoint").stat().st_size > 4e6
    assert f"unit 0 by {process.pid}\n" in check_resumed(tmp_path).stdout


def test_a_signal_does_not_wait_for_a_step_that_hangs(tmp_path):
    process = start(tmp_path, *COUNT, 5, "--pause", "1e9")
    wait_until(lambda: names_in(tmp_path), process)
    process.terminate()
    assert (finish(process).returncode, names_in(tmp_path)) == (-signal.SIGTERM, [])


def test_a_pipe_that_closes_ends_the_job_quietly(tmp_path):
    process = start(tmp_path, *COUNT, "1e15", "--checkpoint", 1000)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", -signal.SIGPIPE)


def test_results_in_a_named_file_follow_it_to_a_new_one(tmp_path):
    assert interrupt(tmp_path, "--results", "first").stdout == ""
    assert succeed(tmp_path, *COUNT, 1000, *SAVING, "--results", "second").stdout == ""
    assert counted((tmp_path / "second").read_text()) == whole_count(1000)


@pytest.mark.parametrize("place", [0, 24, -20, -1])
def test_a_damaged_checkpoint_falls_back_to_the_one_before(tmp_path, place):
    interrupt(tmp_path)
    latest = only(tmp_path, "*.checkpoint")
    content = bytearray(latest.read_bytes())
    content[place] ^= 1
    latest.write_bytes(content)
    said = check_resumed(tmp_path).stderr
    assert f"{latest.name} is damaged" in said and "falling back" in said and "resuming" in said


@pytest.mark.parametrize("endings", [[".checkpoint", ".previous"], [".journal"]], ids=["checkpoints", "journal"])
def test_with_nothing_sound_the_job_starts_again(tmp_path, endings):
    interrupt(tmp_path)
    for ending in endings:
        only(tmp_path, f"*{ending}").write_text("P unit 7\n" * 100)
    (tmp_path / "saved").unlink()
    assert "starts again" in check_resumed(tmp_path).stderr


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (b"checkpoint 1", b"checkpoint 2", "another version"),
        (b"count 1", b"count 2", "another version"),
        (b"1000", b"1001", "another job"),
    ],
)
def test_a_checkpoint_of_another_version_or_job_is_left_alone(tmp_path, old, new, complaint):
    interrupt(tmp_path)
    latest = only(tmp_path, "*.checkpoint")
    content = latest.read_bytes()[:-8].replace(old, new, 1)
    latest.write_bytes(content + zlib.crc32(content).to_bytes(8, "little"))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = run(tmp_path, *COUNT, 1000, *SAVING)
    assert (done.returncode, done.stdout) == (1, "")
    assert complaint in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_job_runs_once_at_a_time_beside_others(tmp_path):
    first = start(tmp_path, *COUNT, 1000, *SAVING, *EAGER, "--pause", 200)
    wait_until((tmp_path / "saved").exists, first)
    second, other = run(tmp_path, *COUNT, "1e3", *SAVING), run(tmp_path, *COUNT, 999)
    first.kill()
    finish(first)
    assert (second.returncode, second.stdout) == (1, "")
    assert "already running" in second.stderr
    assert counted(other.stdout) == whole_count(999)
    check_resumed(tmp_path)


def test_checkpoints_in_another_folder(tmp_path):
    interrupt(tmp_path, "--checkpoint-dir", "kept")
    assert names_in(tmp_path) == ["kept", "saved"]
    assert "resuming" in succeed(tmp_path, *COUNT, 1000, *SAVING, "--checkpoint-dir", "kept").stderr
    assert names_in(tmp_path / "kept") == []


def test_a_folder_that_takes_no_files_costs_only_the_checkpoints(tmp_path):
    (tmp_path / "gone").mkdir()
    done = succeed(tmp_path / "gone", "sh", "-c", 'rmdir "$PWD" && exec "$@"', "sh", *COUNT, 30, "--pause", 50)
    assert counted(done.stdout) == whole_count(30)
    assert done.stderr.count("cannot be resumed") == 1


@pytest.mark.parametrize("option", ["--save", "--results", "--checkpoint-dir"])
def test_a_file_that_cannot_be_written_is_refused_at_once(tmp_path, option):
    done = run(tmp_path, *COUNT, 5, "--pause", "1e9", option, "no/such")
    assert (done.returncode, names_in(tmp_path)) == (1, [])
    assert "cannot write no/such" in done.stderr


def test_a_full_disk_loses_nothing(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (700, 700))

    command = list(map(str, [*COUNT, 1000, *SAVING, *EAGER]))
    done = subprocess.run(command, cwd=tmp_path, preexec_fn=limit, capture_output=True, text=True, timeout=300)
    assert done.returncode == 1 and "cannot write" in done.stderr
    assert "resuming" in check_resumed(tmp_path).stderr


def test_progress_in_a_log(tmp_path):
    loud, quiet = (start(tmp_path, *COUNT, *words, "--pause", 100) for words in [[25], [24, "--quiet"]])
    line = r"shoal-primes: 25 units on serial: \d+\.\d\d%, [\d.]+ units a second, .* left\n"
    assert re.fullmatch(rf"({line})+.*: done in .*, [\d.]+ units a second\n", finish(loud).stderr)
    assert finish(quiet).stderr == ""


def test_progress_on_a_terminal_redraws_and_makes_way_for_results(tmp_path):
    master, terminal = pty.openpty()
    succeed(tmp_path, *COUNT, 12, "--pause", 100, stdout=terminal, stderr=terminal, TERM="xterm")
    os.write(terminal, b"$")
    shown = b""
    while not shown.endswith(b"$"):
        shown += os.read(master, 1 << 16)
    os.close(terminal)
    os.close(master)
    assert shown.count(b" left\033[K") > 1
    left_on_screen = [line.rpartition("\r")[2].replace("\033[K", "") for line in shown.decode().split("\r\n")]
    assert counted("\n".join(left_on_screen)) == [*whole_count(12), "$"]


def test_a_failed_self_test_stops_the_job_and_spares_its_checkpoint(tmp_path):
    interrupt(tmp_path)
    done = run(tmp_path, *COUNT, 1000, *SAVING, FAULTY=1)
    assert done.returncode == 1 and "the self-test failed on serial: it cannot count" in done.stderr
    assert "resuming" in check_resumed(tmp_path).stderr


def test_the_real_program_resumes_on_another_device(tmp_path, device):
    if device == "cpu":
        pytest.skip("cpu is the other device")
    thin_out(device, device == "serial")
    job = [PROGRAM, "tf", 1009, 1, 38, *EAGER, "--results", "found"]
    for change in itertools.count(20, 10):
        assert run(tmp_path, *job, "--device", device, **killed_at(change)).returncode == -signal.SIGKILL
        if (tmp_path / "found").exists():
            break
    succeed(tmp_path, *job, "--device", "cpu")
    assert re.findall(r"factor: (\d+)", (tmp_path / "found").read_text()) == ["3454817", "198582684439"]
