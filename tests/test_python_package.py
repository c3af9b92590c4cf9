"""The Python package as pip installs it, and its search for NVRTC."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import shoal
from binding import BUILD, ROOT
from machine import output_of, run
from shoal import _toolkit

MAIN_JOB = """
import importlib.metadata, json, numpy, shoal
frame = numpy.arange(6, dtype=numpy.int16).reshape(2, 3)
means = numpy.asarray(shoal.eval("mean(a, axis=0)", a=frame))
print(json.dumps([means.tolist(), shoal._library.library._name, importlib.metadata.version("shoal")]))
"""


def test_a_wheel_from_the_sdist_runs_outside_the_checkout(tmp_path):
    """The library is compiled without optimising, which takes a third of the time."""
    pytest.importorskip("scikit_build_core")
    make_sdist = f"import scikit_build_core.build as backend; backend.build_sdist({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", make_sdist], cwd=ROOT, check=True)
    pip, alone = [sys.executable, "-m", "pip"], ["--no-deps", "--no-index", "--no-cache-dir"]
    quickly = ["--no-build-isolation", "--config-settings", "cmake.define.CMAKE_C_FLAGS_RELEASE=-O0"]
    output_of(*pip, "wheel", *alone, *quickly, "--wheel-dir", tmp_path, *tmp_path.glob("*.tar.gz"))

    [wheel] = tmp_path.glob(f"shoal-{shoal.__version__}-py3-none-*.whl")
    files = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name and name[-1] != "/"}
    sources = [path.name for path in (ROOT / "python" / "shoal").glob("*.py")]
    libraries = [name for name in ("libshoal.so", "libshoal-vkfft.so") if (BUILD / "lib" / name).exists()]
    assert files == {f"shoal/{name}" for name in [*sources, *libraries, "py.typed"]}

    site = tmp_path / "site"
    output_of(*pip, "install", *alone, "--target", site, wheel)
    printed = output_of(sys.executable, "-c", MAIN_JOB, PYTHONPATH=site, SHOAL_LIBRARY="")
    assert json.loads(printed) == [[1.5, 2.5, 3.5], str(site / "shoal" / "libshoal.so"), shoal.__version__]


def test_without_its_library_the_import_says_what_to_do():
    done = run(sys.executable, "-c", "import shoal", PYTHONPATH=ROOT / "python", SHOAL_LIBRARY="")
    assert "ImportError: shoal cannot load its C library" in done.stderr
    assert "install the package with pip" in done.stderr


def test_the_folders_of_every_layout_are_found(tmp_path, monkeypatch):
    wanted = [
        *("site/nvidia/cu13/lib", "site/nvidia/cu13/bin", "site/nvidia/cu13/bin/x86_64"),
        *("site/nvidia/cuda_nvrtc/lib", "site/nvidia/cuda_nvrtc/bin", "site/nvidia/cublas/lib"),
        *("conda/lib", "conda/Library/bin"),
    ]
    for folder in [*wanted, "conda/conda-meta", "plain/lib", "site/nvidia/nccl/lib"]:
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.setattr(sys, "path", [str(tmp_path / "absent.zip"), str(tmp_path / "site")])
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "plain"))
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path / "conda"))
    monkeypatch.setenv("CONDA_PREFIX", str(tmp_path / "conda"))
    assert _toolkit.folders() == [tmp_path / folder for folder in wanted]


@pytest.mark.parametrize("folder", ["nvidia/cuda_nvrtc/lib", "lib"], ids=["pip", "conda"])
def test_nvrtc_is_loaded_from_where_pip_or_conda_put_it(tmp_path, mock_cuda, folder):
    """Under an older driver the machine's NVRTC 13 is passed over, so only a link with an older name can find it."""
    files = sorted(Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "lib64").glob("libnvrtc*.so.13*"))
    settings = mock_cuda | {"MOCK_CUDA_DRIVER": 12080, "SHOAL_NVRTC": "", "SHOAL_CACHE": tmp_path / "cache"}
    settings |= {"CONDA_PREFIX": tmp_path, "PYTHONPATH": os.pathsep.join(map(str, [ROOT / "python", tmp_path]))}
    job = [sys.executable, "-c", "import shoal; print(shoal.eval('a + 1', a=[1]).device)"]
    without = run(*job, **settings)
    if not files or without.returncode == 0:
        pytest.skip("this needs NVRTC 13, and no earlier one")
    assert "pip install nvidia-cuda-nvrtc-cu12" in without.stderr

    for made in (folder, "conda-meta"):
        (tmp_path / made).mkdir(parents=True)
    for file in files:
        (tmp_path / folder / file.name.replace("libnvrtc.so.13", "libnvrtc.so.12")).symlink_to(file)
    assert output_of(*job, **settings) == "cuda:0\n"
