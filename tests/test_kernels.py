"""Group kernels and their recordings, under NVRTC."""

import machine
from binding import BUILD, ROOT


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
