"""Every test that computes takes `device`, and so runs on each of SHOAL_TEST_DEVICES that this machine has."""

import os

import binding
import machine
import pytest

os.environ.setdefault("SHOAL_CACHE", str(binding.BUILD / "test-cache"))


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
def mock_cuda():
    """Settings for machine.run and machine.run_python, under which the child's device is the mock CUDA driver."""
    return machine.mock_cuda_settings()
