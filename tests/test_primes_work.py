"""shoal-primes work: worktodo.txt in, results.json.txt out."""

import datetime
import itertools
import signal
import zlib

import machine
import pytest
from primes import (
    AID,
    PROGRAM,
    WORK,
    finish,
    is_built,
    killed_at,
    names_in,
    results_in,
    run,
    start,
    succeed,
    wait_until,
)

pytestmark = is_built

FILES = ["results.json.txt", "worktodo.txt"]
M11, M23, M29 = (11, 1, 10, ["23", "89"]), (23, 1, 10, ["47"]), (29, 1, 10, ["233"])


def outcomes_in(folder):
    return [(one["exponent"], one["bitlo"], one["bithi"], one.get("factors", [])) for one in results_in(folder)]


def checksum_of(result):
    program, system = result["program"], result["os"]
    fields = [result["exponent"], "TF", ",".join(result.get("factors", [])), "", result["bitlo"], result["bithi"]]
    fields += [
        int(result["rangecomplete"]),
        "",
        "",
        *(program[key] for key in ["name", "version", "kernel", "details"]),
    ]
    fields += [system["os"], system["architecture"], result["timestamp"]]
    return f"{zlib.crc32(';'.join(map(str, fields)).encode()):08X}"


def test_the_checksum_here_is_that_of_a_result_from_mfaktc():
    result = {"exponent": 50804297, "factors": ["180620316395899877719"], "bitlo": 67, "bithi": 68}
    result |= {"rangecomplete": True, "os": {"os": "Linux", "architecture": "x86_64"}}
    program = {"name": "mfaktc", "version": "0.24.1", "kernel": "barrett76_mul32_gs", "details": "CUDA 13.0 arch 9.0"}
    assert checksum_of(result | {"program": program, "timestamp": "2026-12-25 11:33:33"}) == "480EE014"


def test_a_result_for_each_bit_level(tmp_path, device):
    machine.thin_out(device)
    folder = tmp_path / "my work"
    folder.mkdir()
    (folder / "worktodo.txt").write_text(f"Factor={AID},1009,1,32\nFactor=N/A,11,1,10\n")
    done = succeed(tmp_path, PROGRAM, "work", "my work", "--device", device, "--user", 'Zoë "Z"', TZ="JST-9")
    assert outcomes_in(folder) == [(1009, 1, 30, ["3454817"]), (1009, 30, 31, []), (1009, 31, 32, []), M11]
    assert "M1009 has a factor: 3454817 " in done.stdout
    assert (names_in(tmp_path), names_in(folder), (folder / "worktodo.txt").read_text()) == (["my work"], FILES, "")
    results = results_in(folder)
    assert [(one["status"], one.get("aid")) for one in results] == [("F", AID), ("NF", AID), ("NF", AID), ("F", None)]
    for one in results:
        assert (one["worktype"], one["rangecomplete"], one["user"]) == ("TF", True, 'Zoë "Z"')
        assert one["program"]["name"] == "shoal-primes" and one["program"]["details"].startswith(device)
        assert one["checksum"] == {"version": 1, "checksum": checksum_of(one)}
        made = datetime.datetime.strptime(one["timestamp"] + "Z", "%Y-%m-%d %H:%M:%S%z")
        assert abs(datetime.datetime.now(datetime.timezone.utc) - made) < datetime.timedelta(hours=1)


def test_lines_as_people_type_them(tmp_path):
    lines = [
        "\ufeffFactor=11,1,10",
        "\ufeffFactor=\u00a011,1,10\u00a0",
        "  factor = M11 , 1 , 10  ",
        "\tFACTOR=n/a,11,1,10 // mine",
        "Factor=0,m11,01,10\\\\ mine",
        "Factor=,11,1,10,, # mine",
        f"Factor={AID.lower()},11,1,10",
    ]
    endings = itertools.cycle(["\r\n", "\r", "\n"])
    (tmp_path / "worktodo.txt").write_bytes(
        ("".join(line + next(endings) for line in lines) + "Factor=11,1,10").encode()
    )
    succeed(tmp_path, *WORK)
    assert outcomes_in(tmp_path) == [M11] * 8
    assert [one["aid"] for one in results_in(tmp_path) if "aid" in one] == [AID]
    assert (tmp_path / "worktodo.txt").read_bytes() == "\ufeff".encode()


def test_other_lines_keep_their_bytes(tmp_path):
    others = [
        b"[Worker #1]\r\n",
        b"\r\n",
        b"// Factor=23,1,10\n",
        b"Pfactor=1,2,127,-1,70,2\r\n",
        b"caf\xe9 \0\n",
        b"ECM2=7",
    ]
    real = tmp_path / "real"
    real.write_bytes(b"\xef\xbb\xbf" + b"".join(b"Factor=11,1,10\r\n" + line for line in others))
    real.chmod(0o640)
    (tmp_path / "worktodo.txt").symlink_to("real")
    (tmp_path / "results.json.txt").write_text('{"exponent":7,"bitlo":1,"bithi":2}')
    assert "keeps 3 lines that this program does not do" in succeed(tmp_path, *WORK).stderr
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"\xef\xbb\xbf" + b"".join(others), 0o640)
    assert outcomes_in(tmp_path) == [(7, 1, 2, []), *[M11] * 6]


def test_a_bad_line_is_reported_once_and_kept(tmp_path):
    bad = {
        "Factor=15,1,10": "prime",
        "Factor=11,1,96": "95",
        "Factor=11,10,10": "must be below",
        "Factor=11,1": "2 values",
        "Factor=11;1;10": "1 value ",
        "Factor=1,000,003,1,10": "5 values",
        "Factor=1,009,1,10": "AID",
        f"Factor={AID}0,11,1,10": "AID",
        f"Factor={AID},11,10": "the exponent",
        "Factor=4294967311,1,40": "out of range",
        "Factor=11,1.5,10": "not a whole number",
        "Factor 11,1,10": "`=`",
        '"Factor=11,1,10"': "quotes",
    }
    text = "".join(line + "\n" for line in bad)
    (tmp_path / "worktodo.txt").write_text(text + "Factor=11,1,10\nFactor=23,1,10\n")
    done = run(tmp_path, *WORK)
    assert (done.returncode, outcomes_in(tmp_path), (tmp_path / "worktodo.txt").read_text()) == (1, [M11, M23], text)
    *reports, last = done.stderr.splitlines()
    for number, (report, (line, cause)) in enumerate(zip(reports, bad.items(), strict=True), 1):
        assert cause in report.partition(f"line {number} ({line}) is skipped: ")[2]
    assert "13 bad lines" in last


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        (None, 1, "there is no ./worktodo.txt"),
        (b"", 0, "nothing to do"),
        ("Factor=11,1,10".encode("utf-16"), 1, "UTF-16"),
    ],
)
def test_no_work(tmp_path, content, status, message):
    if content is not None:
        (tmp_path / "worktodo.txt").write_bytes(content)
    before = names_in(tmp_path)
    done = run(tmp_path, *WORK)
    assert (done.returncode, names_in(tmp_path)) == (status, before)
    assert message in done.stderr


def test_stopping_after_a_factor(tmp_path):
    (tmp_path / "worktodo.txt").write_text("Factor=1009,1,80\n")
    succeed(tmp_path, *WORK, "--stop-after-factor")
    assert (outcomes_in(tmp_path), (tmp_path / "worktodo.txt").read_text()) == ([(1009, 1, 30, ["3454817"])], "")


def test_it_waits_for_others_locks_and_keeps_their_edits(tmp_path):
    worktodo, lock = tmp_path / "worktodo.txt", tmp_path / "results.json.txt.lck"
    worktodo.write_text("Factor=1009,1,80\n")
    lock.touch()
    process = start(tmp_path, *WORK)
    assert "waiting for another program to remove ./results.json.txt.lck" in process.stderr.readline()
    assert "already running" in run(tmp_path, *WORK).stderr
    assert not (tmp_path / "results.json.txt").exists()
    worktodo.write_text("Factor=23,1,10\nCert=127\nFactor=1009,1,31")
    (tmp_path / "worktodo.add").write_bytes(b"\xef\xbb\xbfFactor=29,1,10\nCert=521\n")
    lock.unlink()
    assert finish(process).returncode == 0
    assert outcomes_in(tmp_path) == [(1009, 1, 30, ["3454817"]), M23, (1009, 30, 31, []), M29]
    assert (worktodo.read_text(), names_in(tmp_path)) == ("Cert=127\nCert=521\n", FILES)


def test_a_stop_leaves_the_line_at_the_level_reached(tmp_path):
    worktodo = tmp_path / "worktodo.txt"
    worktodo.write_bytes(b"factor=N/A, M1009, 1 ,80 // mine\r\n")
    process = start(tmp_path, *WORK)
    wait_until((tmp_path / "results.json.txt").exists, process)
    process.terminate()
    assert finish(process).returncode == -signal.SIGTERM
    assert worktodo.read_bytes() == b"factor=N/A, M1009, %d ,80 // mine\r\n" % outcomes_in(tmp_path)[-1][2]
    assert not list(tmp_path.glob("*.lck")) + list(tmp_path.glob("*.lock"))


def test_a_kill_at_every_change_to_a_file(tmp_path):
    for change in itertools.count(1):
        folder = tmp_path / str(change)
        folder.mkdir()
        (folder / "worktodo.txt").write_text("Cert=127\n")
        (folder / "worktodo.add").write_text("Factor=11,24,26\n")
        status = run(folder, *WORK, TMPDIR=tmp_path, **killed_at(change)).returncode
        succeed(tmp_path, *WORK, folder)
        assert outcomes_in(folder) == [(11, 24, 25, []), (11, 25, 26, [])], change
        assert ((folder / "worktodo.txt").read_text(), names_in(folder)) == ("Cert=127\n", FILES), change
        if status == 0:
            break
    assert change > 50


def test_a_card_that_finds_nothing_gives_no_result(tmp_path, mock_cuda):
    (tmp_path / "worktodo.txt").write_text("Factor=130000001,1,30\n")
    done = run(tmp_path, PROGRAM, "work", **mock_cuda)
    assert (done.returncode, done.stdout, names_in(tmp_path)) == (1, "", ["worktodo.txt"])
    assert "the self-test failed on cuda:0" in done.stderr
    assert (tmp_path / "worktodo.txt").read_text() == "Factor=130000001,1,30\n"
