"""Where pip and conda put NVRTC, cuBLAS and cuFFT. The library picks from these the release that suits the driver."""

import os
import sys
from pathlib import Path

# Under site-packages/nvidia, CUDA 13's wheels share a folder, and earlier ones have one each.
WHEELS = ("cu13", "cuda_nvrtc", "cublas", "cufft")

# Linux's layout, then those of Windows.
IN_WHEEL = ("lib", "bin", "bin/x86_64")
IN_CONDA = ("lib", "Library/bin")


def folders() -> list[Path]:
    """Those that exist, pip's first."""
    roots = [Path(entry, "nvidia") for entry in sys.path if os.path.isdir(os.path.join(entry, "nvidia"))]
    prefixes = [Path(prefix) for prefix in (sys.prefix, sys.base_prefix, os.environ.get("CONDA_PREFIX")) if prefix]
    found = [root / wheel / part for root in roots for wheel in WHEELS for part in IN_WHEEL]
    found += [prefix / part for prefix in prefixes if os.path.isdir(prefix / "conda-meta") for part in IN_CONDA]
    return list(dict.fromkeys(folder.absolute() for folder in found if os.path.isdir(folder)))
