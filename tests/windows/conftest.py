"""`make test-windows` cross-compiles shoal and runs these under Wine, whose OpenCL.dll reaches the host's driver."""

import os
import shutil
import subprocess

import pytest
from cross import Wine


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """A fresh Windows, with a graphics driver and no C compiler."""
    home = tmp_path_factory.mktemp("wine")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("SHOAL_", "CUDA_"))} | {
        "WINEPREFIX": str(home),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        "LC_ALL": "C.UTF-8",
        "POCL_EXTRA_BUILD_FLAGS": "-cl-opt-disable",
    }
    # Wine's services outlive the program that starts them, and would hold its pipes open.
    quietly = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "timeout": 600}
    subprocess.run(["wineserver", "-p120"], check=True, **quietly)
    subprocess.run(["wine", "wineboot"], check=True, **quietly)
    yield Wine(environment)
    subprocess.run(["wineserver", "-k"], **quietly)
    shutil.rmtree(home, ignore_errors=True)
