"""The programs in examples/ print what they promise."""

import machine
import pytest
from binding import BUILD


@pytest.mark.usefixtures("optimised")
def test_the_tour_does_three_jobs_and_names_the_device(device):
    done = machine.run(BUILD / "examples" / "tour", SHOAL_DEVICE=device)
    answers, devices = zip(*(line.rsplit(", on ", 1) for line in done.stdout.splitlines()), strict=True)
    assert answers == (
        "100 + 100 = 200",
        "a 2048x2048 frame's column means run from 1023.5 to 21493.5, and its row means from 10235 to 12282",
        "a search of 2^40 keys stopped at 123456789",
    )
    assert all(name.startswith(device) for name in devices)
