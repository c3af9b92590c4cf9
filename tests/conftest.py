"""Every test that computes takes `device`, and so runs on each of SHOAL_TEST_DEVICES that this machine has."""

import fcntl
import os
import shutil

import binding
import machine
import pocl
import pytest

os.environ.setdefault("SHOAL_CACHE", str(binding.BUILD / "test-cache"))
# The Python package is imported from the source tree.
os.environ["SHOAL_LIBRARY"] = str(binding.BUILD / "lib" / "libshoal.so")
# Optimising takes PoCL twice as long as all the rest of a formula's test; and OpenBLAS's idle threads would spin.
os.environ.setdefault("POCL_EXTRA_BUILD_FLAGS", "-cl-opt-disable")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
pocl.use_short_header()


@pytest.fixture(params=machine.DEVICES)
def device(request):
    """The device's name. It is also this process's current device."""
    try:
        binding.use(request.param)
    except binding.ShoalError as error:
        if "SHOAL_TEST_DEVICES" in os.environ:  # a device that was asked for must be there
            raise
        pytest.skip(str(error))
    return request.param


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def optimised(monkeypatch):
    """PoCL optimises the kernels that this test is the first to use. That repays those which run for seconds."""
    monkeypatch.setenv("POCL_EXTRA_BUILD_FLAGS", "")


@pytest.fixture
def mock_cuda():
    """Settings for machine.run and machine.run_python, under which the child's device is the mock CUDA driver."""
    return machine.mock_cuda_settings()


@pytest.fixture
def large_memory(device, tmp_path_factory):
    """For a test that needs many gigabytes of a real card. Workers take turns, then give the memory back."""
    if not machine.is_gpu(device):
        pytest.skip("needs many gigabytes, so it runs on real cards only")
    with open(tmp_path_factory.getbasetemp().parent / "card.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
        binding.library.shoal_trim()


@pytest.fixture
def flat_on_cpu():
    """For tests of shoal/flat.h: the device is cpu unless `device` then chooses another, and no handle is left over."""
    binding.use("cpu")
    yield
    binding.library.shoal_flat_free_all()


@pytest.fixture(scope="session")
def german_locale(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    if (
        not shutil.which("localedef")
        or machine.run("localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE").returncode
    ):
        pytest.skip("no locale with a decimal comma can be made: install locales")
    return folder
