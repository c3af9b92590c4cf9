"""SHOAL_CHECK, SHOAL_LOG, the pace of long loops, and where `auto` sends a loop."""

import re
import signal

import machine
import numpy as np
import pytest
from binding import BUILD
from program import build_and_run


def test_check_names_the_subscript_and_the_iteration(tmp_path, device):
    loop = """static int x[1000], y[1000]; shoal_for((range(i, 0, 1000), in(x, 1000), out(y, 1000)), {
        y[i] = x[i + 1]; });"""
    done = build_and_run(tmp_path, loop, SHOAL_DEVICE=device, SHOAL_CHECK=1)
    assert done.returncode == -signal.SIGABRT
    assert re.search(r"x\[1000\] is outside x \(1000 elements\) at i = 999, \S*main.c:4", done.stderr)


def test_check_finds_iterations_that_depend_on_each_other(tmp_path, device):
    loop = """static int x[1 << 22]; int rc; const int n = 1 << 22; shoal_for((range(i, 0, n), inout(x, n), val(n),
        status(rc)), { x[i] = x[(i + n - 1) % n] + 1; }); printf("%d %d %s", rc, x[n - 1], shoal_error());"""
    done = build_and_run(tmp_path, loop, SHOAL_DEVICE=device, SHOAL_CHECK=1)
    assert re.match(r"12 4194304 element \d+ of `x` is \d+ on \S+, but \d+ in the serial loop", done.stdout)


@pytest.mark.parametrize("checks", [0, 1])
def test_a_loop_that_writes_through_a_structs_pointer_runs_once(tmp_path, checks):
    """Samples and the comparison work on copies of what is listed, and this memory is not."""
    loop = """return 0; } SHOAL_SHARED(f, typedef struct { int *p; } image;);
        __attribute__((constructor)) int go(void) { static int x[100000]; image s = {x}; long t = 0;
        shoal_for((range(i, 0, 100000), val_as(image, s), uses(f)), { for (int k = 0; k < 3; k++) s.p[i]++; });
        for (int k = 0; k < 100000; k++) { t += x[k]; } printf("%ld", t);"""
    assert build_and_run(tmp_path, loop, SHOAL_DEVICE="auto", SHOAL_CHECK=checks).stdout == "300000"


@pytest.mark.parametrize("suite", ["loop_language_suite", "loop_streaming_suite"])
def test_check_passes_correct_loops(suite):
    done = machine.run(BUILD / "tests" / suite, SHOAL_DEVICE="cpu", SHOAL_CHECK=1)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_log_counts_one_iteration(tmp_path):
    log = build_and_run(tmp_path, "shoal_for((range(i, 0, 1)), {});", SHOAL_LOG=1, SHOAL_DEVICE="serial").stderr
    assert "main.c:4: 1 iteration goes to serial" in log


def test_the_log_says_when_a_card_is_not_filled(tmp_path, mock_cuda):
    loop = "int y[50]; shoal_for((range(i, 0, 50), out(y, 50)), { y[i] = 1; });"
    log = build_and_run(tmp_path, loop, SHOAL_LOG=1, **mock_cuda).stderr
    assert "main.c:4: 50 iterations go to cuda:0, because it is named" in log
    assert "too few to fill cuda:0" in log
    assert "turn an inner loop into another range" in log


def test_small_and_copy_bound_loops_start_no_gpu(tmp_path, mock_cuda):
    loops = """static float y[1 << 23]; long t = 0;
        shoal_for((range(i, 0, 100), sum(t)), { t += i; }); printf("%ld %s ", t, shoal_last_device());
        shoal_for((range(i, 0, 1 << 23), inout(y, 1 << 23)), { y[i] += 1; });
        double total = 0; for (int k = 0; k < 1 << 23; k++) total += y[k];
        printf("%.0f %s", total, shoal_last_device());"""
    done = build_and_run(tmp_path, loops, SHOAL_LOG=1, **mock_cuda | {"SHOAL_DEVICE": "auto"})
    assert done.stdout == f"4950 serial {2**23} cpu"
    assert "cuda" not in done.stderr


def test_a_long_loop_moves_to_the_gpu_with_its_memory_untouched(tmp_path, mock_cuda):
    loop = """static unsigned y[1 << 20]; shoal_for((range(i, 0, 1 << 20), inout(y, 1 << 20)), {
        for (int k = 0; k < 1000000; k++) y[i] = y[i] * y[i] + 1 + (unsigned)k; });
        unsigned any = 0; for (int k = 0; k < 1 << 20; k++) any |= y[k]; printf("%u %s", any, shoal_last_device());"""
    assert build_and_run(tmp_path, loop, **mock_cuda | {"SHOAL_DEVICE": "auto"}).stdout == "0 cuda:0"


def test_a_long_search_moves_to_the_gpu_and_a_short_one_does_not(tmp_path, mock_cuda):
    loop = """for (int64_t hit = 5; hit > -9; hit -= 9) { int64_t at; shoal_for((range(i, 0, 1LL << 44), val(hit),
        first(at)), { if (i == hit) break; }); printf("%s ", shoal_last_device()); }"""
    assert build_and_run(tmp_path, loop, **mock_cuda | {"SHOAL_DEVICE": "auto"}).stdout == "cpu cuda:0 "


def test_a_long_loop_goes_in_several_launches(tmp_path, device):
    if not machine.is_gpu(device):
        pytest.skip("only a GPU has a watchdog")
    loop = """long t = 0; shoal_for((range(i, 0, 1 << 24), sum(t)), { unsigned x = (unsigned)i;
        for (int k = 0; k < 100000; k++) x = x * x + 1; t += 1 + (x == 3); }); printf("%d", t >= 1 << 24);"""
    done = build_and_run(tmp_path, loop, SHOAL_DEVICE=device, SHOAL_LOG=1)
    assert done.stdout == "1"
    assert done.stderr.count("ran a loop") > 2


def test_the_command_moves_only_long_work_to_the_gpu(tmp_path, mock_cuda):
    np.save(tmp_path / "row.npy", np.ones((1, 200_000)))
    np.save(tmp_path / "column.npy", np.ones((200_000, 1)))
    command = BUILD / "bin" / "shoal", "--explain", f"a={tmp_path / 'row.npy'}", f"b={tmp_path / 'column.npy'}"
    settings = mock_cuda | {"SHOAL_DEVICE": "auto"}
    short, long = (machine.run(*command, formula, **settings) for formula in ("sum(a) + sum(b)", "sum(a ** b)"))
    assert short.stdout == "400000\n"
    assert "cuda" not in short.stderr
    assert "cuda:0: ran a reduction" in long.stderr
    assert "cuda:0: ran a reduction" in machine.run(*command[:2], "sum(sin(arange(2**36)))", **settings).stderr
