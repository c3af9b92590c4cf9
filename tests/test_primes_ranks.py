"""shoal-primes under mpirun."""

import json
import os
import re
import shutil
import signal

import machine
import pytest
from binding import BUILD
from primes import (
    COUNT,
    COUNTER,
    PROGRAM,
    counted,
    finish,
    is_built,
    mpirun,
    names_in,
    run,
    start,
    succeed,
    wait_until,
    whole_count,
    whole_save,
)

pytestmark = is_built


def processes_in(printed):
    return set(re.findall(r"unit \d+ by (\d+)", printed))


def test_ranks_share_a_job_and_give_each_line_once_in_order(tmp_path):
    done = succeed(tmp_path, *mpirun(3), *COUNT, 300, "--pause", 10, "--save", "saved")
    assert counted(done.stdout) == whole_count(300)
    assert counted((tmp_path / "saved").read_text()) == whole_save(300)
    assert len(processes_in(done.stdout)) == 3
    assert sum(map(float, re.findall(r"rank \d on serial did (.*)%", done.stderr))) == pytest.approx(100, abs=0.2)
    assert names_in(tmp_path) == ["saved"]


def test_a_job_resumes_with_other_numbers_of_ranks(tmp_path):
    job = [*COUNT, 2000, "--span", 7, "--ballast", "100K", "--save", "saved", "--results", "log"]
    log = tmp_path / "log"
    log.touch()
    for ranks, sent in [(3, signal.SIGKILL), (2, signal.SIGTERM)]:
        earlier = processes_in(log.read_text())
        process = start(tmp_path, *mpirun(ranks), *job, "--pause", 30, "--checkpoint", 0.05)
        # Lines come in order, so by then the spans that the earlier ranks left are done.
        wanted = log.read_text().count("\n") + 70
        wait_until(lambda wanted=wanted: log.read_text().count("\n") > wanted, process)
        assert processes_in(log.read_text()) > earlier
        os.kill(int((tmp_path / "saved").read_text().split()[-1]), sent)  # the leader
        stopped = finish(process)
        assert stopped.returncode != 0
    assert "stopped at" in stopped.stderr
    succeed(tmp_path, *job)
    assert counted(log.read_text()) == whole_count(2000)
    assert counted((tmp_path / "saved").read_text()) == whole_save(2000)


def test_one_faulty_rank_stops_them_all(tmp_path):
    job = [*COUNT, "1e9", "--pause", 10]
    done = run(tmp_path, *mpirun(1), *job, ":", "-n", 1, "env", "FAULTY=1", *job)
    assert done.returncode == 1 and "the self-test failed" in done.stderr and "sum" not in done.stdout


def test_ranks_with_different_jobs_must_be_told_to_run_apart(tmp_path):
    done = run(tmp_path, *mpirun(1), *COUNT, 1, ":", "-n", 1, *COUNT, 2)
    assert done.returncode == 1 and 'rank 1 has the job "count 2", and rank 0 has "count 1"' in done.stderr
    assert counted(succeed(tmp_path, *COUNT, 2, "--no-mpi", OMPI_COMM_WORLD_SIZE=2).stdout) == whole_count(2)


def test_ranks_take_the_cards_in_turn(tmp_path, mock_cuda):
    done = succeed(tmp_path, *mpirun(3), COUNTER, "count", 9, MOCK_CUDA_CARDS=2, **mock_cuda)
    assert sorted(re.findall(r"rank (\d) on cuda:(\d)", done.stderr)) == [("0", "0"), ("1", "1"), ("2", "0")]


def test_ranks_work_through_a_folder(tmp_path, device):
    machine.thin_out(device)
    (tmp_path / "worktodo.txt").write_text("Factor=1009,1,32\nFactor=1013,1,20\n")
    succeed(tmp_path, *mpirun(2), PROGRAM, "work", "--device", device)
    results = map(json.loads, (tmp_path / "results.json.txt").read_text().splitlines())
    assert [result.get("factors") for result in results] == [["3454817"], None, None, ["6079"]]
    assert names_in(tmp_path) == ["results.json.txt", "worktodo.txt"]


def test_without_mpi_a_plain_run_works_and_a_shared_one_is_refused(tmp_path):
    assert "libmpi" not in machine.output_of("ldd", PROGRAM)
    for folder, path in [("tests", COUNTER), ("lib", BUILD / "lib" / "libshoal.so.0")]:
        (tmp_path / folder).mkdir()
        shutil.copy(path, tmp_path / folder)
    job = [tmp_path / "tests" / COUNTER.name, *COUNT[1:], 2]
    assert counted(succeed(tmp_path, *job).stdout) == whole_count(2)
    done = run(tmp_path, *job, OMPI_COMM_WORLD_SIZE=2)
    assert (done.returncode, done.stdout) == (1, "")
    assert "cannot use MPI" in done.stderr and "repeat the work" in done.stderr
