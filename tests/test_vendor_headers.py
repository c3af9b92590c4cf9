"""The library declares the vendors' functions and constants itself. Here they meet the real headers."""

import os
from pathlib import Path

import pytest
from binding import ROOT
from machine import run

CHECKS = """
#define CHECK_CONSTANT(name, value) _Static_assert((name) == (value), #name);
#define CHECK_FUNCTION(result, name, parameters) \\
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), result parameters), #name);
"""


@pytest.mark.parametrize(
    ("header", "own", "checks"),
    [
        ("cuda.h", "cuda_api.h", "CUDA_CONSTANTS(CHECK_CONSTANT) CUDA_FUNCTIONS(CHECK_FUNCTION)"),
        ("nvrtc.h", "cuda_api.h", "NVRTC_FUNCTIONS(CHECK_FUNCTION)"),
        ("CL/cl.h", "opencl_api.h", "OPENCL_CONSTANTS(CHECK_CONSTANT) OPENCL_FUNCTIONS(CHECK_FUNCTION)"),
    ],
    ids=["cuda", "nvrtc", "opencl"],
)
def test_declarations_match(tmp_path, header, own, checks):
    source, toolkit = tmp_path / "check.c", Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
    command = ["cc", "-std=c11", "-fsyntax-only", "-DCL_TARGET_OPENCL_VERSION=120", "-DVENDOR_HEADERS", source]
    command += ["-I", ROOT / "src", "-I", toolkit / "include"]
    source.write_text(f"#if !__has_include(<{header}>)\n#error absent\n#endif\n")
    if run(*command).returncode:
        pytest.skip(f"{header} is not installed")
    source.write_text(f'#include <{header}>\n#include "device/{own}"\n{CHECKS}\n{checks}\n')
    done = run(*command)
    assert done.returncode == 0, done.stderr
