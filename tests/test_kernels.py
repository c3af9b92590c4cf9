"""Source text at run time: the manual's programs, and group kernels under NVRTC."""

import re

import machine
import pytest
from binding import BUILD, ROOT

MANUAL = (ROOT / "docs" / "kernels.md").read_text()
PROGRAMS = dict(zip(["loop", "group"], re.findall(r"```c\n(.*?)```", MANUAL, re.S), strict=True))


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_manuals_programs_print_what_they_say(tmp_path, device, name):
    (tmp_path / "main.c").write_text(PROGRAMS[name])
    options = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{ROOT / 'include'}"]
    libraries = [f"-L{BUILD / 'lib'}", "-lshoal", f"-Wl,-rpath,{BUILD / 'lib'}"]
    built = machine.run("cc", *options, tmp_path / "main.c", "-o", tmp_path / "main", *libraries)
    assert built.returncode == 0, built.stderr
    done = machine.run(tmp_path / "main", SHOAL_DEVICE=device)
    if name == "group" and device in ("cpu", "serial"):
        assert "a group kernel needs CUDA or OpenCL" in done.stdout
    else:
        assert done.stdout.strip() == re.search(r"/\* prints (.*) \*/", PROGRAMS[name])[1], done.stderr


def test_the_benchmark_times_the_manuals_kernels():
    kernels = re.search(r"static const char SUMMING.*?}\);", PROGRAMS["group"], re.S)[0]
    assert kernels in (ROOT / "bench" / "summing.h").read_text()


def test_every_group_kernel_compiles_for_cuda(mock_cuda):
    done = machine.run(BUILD / "tests" / "kernel_suite", TEST_COMPILES_ONLY=1, **mock_cuda)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "[       OK ]" in done.stdout
    assert "SKIPPED" not in done.stdout


def test_a_driver_without_graphs_still_replays(tmp_path, mock_cuda):
    """The mock is built with a function renamed, as drivers before 12.0 lack it."""
    driver = [machine.TESTS / "mock_cuda.c", "-I", ROOT / "src", "-o", tmp_path / "libcuda.so.1"]
    machine.output_of("cc", "-shared", "-fPIC", "-DcuGraphAddKernelNode_v2=absent", *driver)
    settings = mock_cuda | {"LD_LIBRARY_PATH": f"{tmp_path}:{mock_cuda['LD_LIBRARY_PATH']}"}
    done = machine.run(BUILD / "tests" / "kernel_suite", TEST_COMPILES_ONLY=1, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "[       OK ] a_recording_replays" in done.stdout
