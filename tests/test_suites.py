"""Runs the cmocka suites: on every device from the plain build, and again under ASan and UBSan."""

import re

import machine
import pytest
from binding import BUILD

SANITIZED = BUILD / "sanitize"
SUITES = sorted(path.stem for path in machine.TESTS.glob("*_suite.c*"))

# A suite named mock_* needs the mock CUDA driver. The others can use it only if they check no kernel's result.
ON_DEVICES = [suite for suite in SUITES if not suite.startswith("mock_")]
ON_MOCK = [suite for suite in SUITES if suite.startswith("mock_") or suite == "array_suite"]

in_each_build = pytest.mark.parametrize("build", [BUILD, SANITIZED], ids=["plain", "sanitized"])


def run_suite(build, suite, **settings):
    if build == SANITIZED and not build.exists():
        pytest.skip("there is no sanitized build: `make test` makes one")
    done = machine.run(
        build / "tests" / suite,
        CMOCKA_MESSAGE_OUTPUT="stdout",
        POCL_EXTRA_BUILD_FLAGS="",  # loops must survive the optimiser
        # ASan guesses the bounds of a loaded library's thread-local data, and crashes at exit when it guesses wrong.
        ASAN_OPTIONS="allocator_may_return_null=1:intercept_tls_get_addr=0",
        LSAN_OPTIONS="suppressions=leaks.supp:print_suppressions=0",
        UBSAN_OPTIONS="print_stacktrace=1",
        **settings,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    passed = done.stdout.count("[       OK ]")
    skipped = re.findall(r"(?:skipping: (.*)\n)?\[  SKIPPED \] (\w+)\n", done.stdout)
    if skipped:
        reasons = "; ".join(f"{name} ({reason or 'no reason given'})" for reason, name in skipped)
        pytest.skip(f"{suite} passed {passed} cases, and skipped {reasons}")
    assert passed, done.stdout + done.stderr


@in_each_build
@pytest.mark.parametrize("suite", ON_DEVICES)
def test_suite(device, suite, build):
    """A suite's two runs are neighbours, so that one worker takes both and the second finds its kernels compiled."""
    if build == SANITIZED and machine.is_gpu(device):
        pytest.skip("a card's driver needs the addresses that ASan reserves")
    run_suite(build, suite, SHOAL_DEVICE=device)


@in_each_build
@pytest.mark.parametrize("suite", ON_MOCK)
def test_suite_on_mock_cuda(suite, build):
    run_suite(build, suite, **machine.mock_cuda_settings(build))
