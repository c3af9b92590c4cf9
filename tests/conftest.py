"""Every test that computes takes `device`, and so runs on each of SHOAL_TEST_DEVICES that this machine has."""

import os

import binding
import pytest

DEVICES = os.environ.get("SHOAL_TEST_DEVICES", "cpu,serial,opencl,cuda").split(",")
os.environ.setdefault("SHOAL_CACHE", str(binding.BUILD / "test-cache"))


@pytest.fixture(params=DEVICES)
def device(request):
    """The device's name. It is also this process's current device."""
    try:
        binding.use(request.param)
    except binding.ShoalError as error:
        pytest.skip(str(error))
    return request.param
