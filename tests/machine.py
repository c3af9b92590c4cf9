"""What this machine has, and how to start a child process on it."""

import ctypes as c
import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from binding import BUILD

TESTS = Path(__file__).resolve().parent
DEVICES = os.environ.get("SHOAL_TEST_DEVICES", "cpu,serial,opencl,cuda").split(",")


def run(*command, **settings):
    """Runs a command with these additions to the environment. A hang fails the test."""
    environment = os.environ | {name: str(value) for name, value in settings.items()}
    return subprocess.run(
        list(map(str, command)),
        env=environment,
        cwd=TESTS,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=600,
    )


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def output_of(program, *arguments, **settings):
    """What a command that must succeed prints. Skips the test if it is one of the system's, and is missing."""
    if os.sep not in str(program):
        need(program)
    done = run(program, *arguments, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def exported_names(library):
    return {line.split()[-1] for line in output_of("nm", "--dynamic", "--defined-only", library).splitlines()}


def run_python(code, **settings):
    """Runs code that must succeed in a new process, where `np` and all of `binding` are imported."""
    done = run(
        sys.executable, "-c", f"from binding import *\n{code}", SHOAL_BUILD=BUILD, OPENBLAS_NUM_THREADS=1, **settings
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@functools.cache
def is_gpu(device):
    """Whether a device that is present is a real card."""
    if not device.startswith("opencl"):
        return device.startswith(("cuda", "gpu"))
    opencl, platforms, count = c.CDLL("libOpenCL.so.1"), (c.c_void_p * 16)(), c.c_uint()
    opencl.clGetPlatformIDs(len(platforms), platforms, c.byref(count))
    gpu_type = c.c_uint64(4)
    return any(
        opencl.clGetDeviceIDs(c.c_void_p(platform), gpu_type, 0, None, c.byref(c.c_uint())) == 0
        for platform in platforms[: count.value]
    )


def is_thorough(device):
    """A CPU's OpenCL driver takes seconds over each kernel, and serial shares cpu's: they get a thinner selection."""
    return device == "cpu" or is_gpu(device)


def thin_out(device, is_kept=False):
    """Skips a test that is not in the thinner selection, on a device that gets only that."""
    if not is_kept and not is_thorough(device):
        pytest.skip("left to cpu and to real cards")


@functools.cache
def has_nvrtc():
    toolkit = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "lib64")
    names = [f"libnvrtc.so.{release}" for release in ("13", "12", "11.2")]
    for name in [os.environ["SHOAL_NVRTC"]] if "SHOAL_NVRTC" in os.environ else [*names, *map(toolkit.joinpath, names)]:
        try:
            return bool(c.CDLL(str(name)))
        except OSError:
            continue
    return False


def mock_cuda_settings(build=BUILD):
    """The environment in which `cuda` is mock_cuda.c: kernels compile and do not run. Skips the test without NVRTC."""
    if not has_nvrtc():
        pytest.skip("NVRTC is not installed")
    folder = build / "tests" / "mock"
    return {
        "SHOAL_DEVICE": "cuda",
        "LD_LIBRARY_PATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("LD_LIBRARY_PATH")])),
        # No OpenCL driver is listed there: NVIDIA's would load the mock in place of its own libcuda.
        "OCL_ICD_VENDORS": str(folder),
        "OCL_ICD_FILENAMES": "",
    }
