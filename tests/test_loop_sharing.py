"""Loops that processes or threads share."""

import shutil

import machine
import program
import pytest
from binding import BUILD, ROOT


def run_ranks(count, *command, **settings):
    options = "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"
    options += "--mca", "pml", "ob1"  # which spares each rank a search for network cards
    return machine.run("mpirun", *options, "-n", count, *command, OMPI_MCA_btl="^tcp,openib", **settings)


@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_ranks_combine_their_results(device, ranks):
    across = BUILD / "tests" / "across"
    if not across.exists() or not shutil.which("mpirun"):
        pytest.skip("MPI is not installed")
    done = run_ranks(ranks, across, SHOAL_DEVICE=device)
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


TURNS = """#include <shoal/mpi.h>
#include <stdio.h>
int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    if (shoal_use(arguments[1])) return 1;
    shoal_for((range(i, 0, 100), across(MPI_COMM_WORLD)), {});
    puts(shoal_last_device());
    return MPI_Finalize();
}"""


@pytest.mark.parametrize(("name", "cards"), [("auto", [0, 0, 1]), ("cuda", [0, 0, 1]), ("cuda:1", [1, 1, 1])])
def test_ranks_take_the_cards_in_turn(tmp_path, mock_cuda, name, cards):
    if not shutil.which("mpicc"):
        pytest.skip("MPI is not installed")
    (tmp_path / "main.c").write_text(TURNS)
    built = machine.run(
        "mpicc", f"-I{ROOT / 'include'}", tmp_path / "main.c", "-o", tmp_path / "main", *program.linking()
    )
    assert built.returncode == 0, built.stderr
    done = run_ranks(3, tmp_path / "main", name, MOCK_CUDA_CARDS=2, **mock_cuda)
    assert sorted(done.stdout.split()) == [f"cuda:{card}" for card in cards], done.stderr
