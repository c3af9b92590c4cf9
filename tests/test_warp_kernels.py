"""NVIDIA's OpenCL takes the kernels that CUDA does, which PoCL cannot run. Without a card, clang compiles them."""

import re

import machine
import pytest
from binding import ROOT

CLANG = ["clang", "-x", "cl", "-cl-std=CL1.2", "-target", "nvptx64-nvidia-nvcl", "-DPOINTERS_NVIDIA", "-fsyntax-only"]


def spelled_for_opencl(source):
    cuda, opencl = ((ROOT / "src" / "dialect" / f"prelude_{name}.cl").read_text() for name in ("cuda", "opencl"))
    assert cuda in source
    return source.replace(cuda, opencl)


@pytest.mark.parametrize(
    ("formula", "kernel"),
    [
        ("cumsum(a)", "a scan (rows)"),
        ("a[a > 0]", "a selection"),
        ("argsort(a)", "a sort (one digit)"),
        ("sum(a)", "a reduction (columns)"),
    ],
)
def test_they_compile_as_opencl(tmp_path, mock_cuda, formula, kernel):
    code = f"evaluate({formula!r}, a=np.ones(99999, 'float32'))"
    log = machine.run_python(code, SHOAL_LOG=1, SHOAL_LOG_SOURCE=1, SHOAL_CACHE=tmp_path, **mock_cuda).stderr
    assert f"ran {kernel}" in log
    for source in re.findall(r"source is:\n(.*?)\nshoal: end of the source", log, re.S):
        (tmp_path / "kernel.cl").write_text(spelled_for_opencl(source))
        machine.output_of(*CLANG, "-fasm", "-w", tmp_path / "kernel.cl")
