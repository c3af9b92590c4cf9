"""Loops that processes or threads share."""

import shutil

import machine
import pytest
from binding import BUILD


@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_ranks_combine_their_results(device, ranks):
    program = BUILD / "tests" / "across"
    if not program.exists() or not shutil.which("mpirun"):
        pytest.skip("MPI is not installed")
    done = machine.run(
        *("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", ranks, program),
        SHOAL_DEVICE=device,
        OMPI_MCA_btl="^tcp,openib",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert sorted(done.stdout.splitlines()) == [f"rank {rank} agrees" for rank in range(ranks)]


@pytest.mark.parametrize("name", ["cpu", "auto"])
def test_threads_do_not_race(name):
    # ThreadSanitizer needs fixed addresses on kernels that spread mappings widely. Drivers are kept out of its way.
    done = machine.run(
        *("setarch", "--addr-no-randomize", BUILD / "tests" / "threads"),
        SHOAL_DEVICE=name,
        SHOAL_THREADS=4,
        CUDA_VISIBLE_DEVICES="",
        OCL_ICD_VENDORS=BUILD / "tests" / "mock",
        OCL_ICD_FILENAMES="",
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "0 failures\n", "")
