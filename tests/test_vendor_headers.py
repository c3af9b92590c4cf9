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
#define CHECK_FIELD(type, name) \\
    _Static_assert(offsetof(struct own, name) == offsetof(theirs, name), #name); \\
    _Static_assert(__builtin_types_compatible_p(__typeof__(((theirs *)0)->name), type), #name);
#define CHECK_STRUCT(name) \\
    void check_##name(void) { \\
        typedef name theirs; \\
        struct own { name##_FIELDS(VENDOR_FIELD) }; \\
        _Static_assert(sizeof(struct own) == sizeof(theirs), #name); \\
        name##_FIELDS(CHECK_FIELD) \\
    }
"""

# The vendor's header, our own, and the lists in ours.
LISTS = {
    "cuda": ("cuda.h", "device/cuda_api.h", ["CUDA_CONSTANTS", "CUDA_FUNCTIONS", "CUDA_GRAPH_FUNCTIONS"]),
    "nvrtc": ("nvrtc.h", "device/cuda_api.h", ["NVRTC_FUNCTIONS"]),
    "opencl": ("CL/opencl.h", "device/opencl_api.h", ["OPENCL_CONSTANTS", "OPENCL_FUNCTIONS"]),
    "cublas": ("cublas_v2.h", "linear/cublas_api.h", ["CUBLAS_CONSTANTS", "CUBLAS_FUNCTIONS"]),
    "cufft": ("cufftXt.h", "linear/cufft_api.h", ["CUFFT_CONSTANTS", "CUFFT_FUNCTIONS"]),
    "clblast": ("clblast_c.h", "linear/clblast_api.h", ["CLBLAST_CONSTANTS", "CLBLAST_FUNCTIONS"]),
    "openblas": ("cblas.h", "linear/openblas_api.h", ["OPENBLAS_CONSTANTS", "OPENBLAS_FUNCTIONS"]),
    "fftw": ("fftw3.h", "linear/fftw_api.h", ["FFTW_CONSTANTS", "FFTW_SINGLE_FUNCTIONS", "FFTW_DOUBLE_FUNCTIONS"]),
}
STRUCTS = {"cuda": ["CUDA_KERNEL_NODE_PARAMS"]}


@pytest.mark.parametrize("vendor", LISTS)
def test_declarations_match(tmp_path, vendor):
    header, own, lists = LISTS[vendor]
    checks = " ".join(f"{name}(CHECK_{'CONSTANT' if name.endswith('CONSTANTS') else 'FUNCTION'})" for name in lists)
    checks += "".join(f" CHECK_STRUCT({name})" for name in STRUCTS.get(vendor, []))
    source, toolkit = tmp_path / "check.c", Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
    command = ["cc", "-std=c11", "-fsyntax-only", "-DCL_TARGET_OPENCL_VERSION=120", "-DVENDOR_HEADERS", source]
    command += ["-I", ROOT / "src", "-I", ROOT / "include", "-I", toolkit / "include"]
    source.write_text(f"#if !__has_include(<{header}>)\n#error absent\n#endif\n")
    if run(*command).returncode:
        pytest.skip(f"{header} is not installed")
    source.write_text(f'#include <{header}>\n#include "{own}"\n{CHECKS}\n{checks}\n')
    done = run(*command)
    assert done.returncode == 0, done.stderr
