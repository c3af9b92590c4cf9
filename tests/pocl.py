"""Halves the time that PoCL takes over a small kernel, which it spends on reading the declarations of 14,000 builtins.

PoCL finds its headers relative to its library. So the tests load it through a folder of links, in which one header
lacks the overloads for vectors, images and rounding modes. Every name is still declared, so a clash with one shows,
and a kernel that needs a missing overload does not compile. To test with PoCL as installed, as the tests of Windows
do, set OCL_ICD_VENDORS=/etc/OpenCL/vendors.
"""

import atexit
import os
import re
import shutil
import sysconfig
import tempfile
from pathlib import Path

VENDORS = Path("etc/OpenCL/vendors")
LIBRARIES = Path("usr/lib", sysconfig.get_config_var("MULTIARCH") or "")
DATA = Path("usr/share/pocl")
HEADER = DATA / "include" / "opencl-c.h"

DECLARATION = re.compile(r"\w+ __ovld [\w ]*?(\w+)\([^()]*\);\n")
UNUSED = re.compile(r"(char|short|int|long|half|float|double)(2|3|4|8|16)\b|image\w+_t\b|_rt[enpz]\(")


def shortened(header):
    names = set()
    for line in header.splitlines(keepends=True):
        declaration = DECLARATION.fullmatch(line)
        if not (declaration and declaration[1] in names and UNUSED.search(line)):
            yield line
        if declaration:
            names.add(declaration[1])


def use_short_header():
    """For this process and its children. Does nothing unless PoCL lies where Debian puts it."""
    driver, library = VENDORS / "pocl.icd", LIBRARIES / "libpocl.so.2"
    if "OCL_ICD_VENDORS" in os.environ or not all(("/" / path).exists() for path in (driver, library, HEADER)):
        return
    root = Path(tempfile.mkdtemp(prefix="shoal-pocl-"))
    atexit.register(shutil.rmtree, root)
    for folder in (VENDORS, DATA):
        shutil.copytree("/" / folder, root / folder, copy_function=os.symlink)
    (root / LIBRARIES).mkdir(parents=True)
    for path in (library, LIBRARIES / "pocl"):
        (root / path).symlink_to("/" / path)
    for path, text in {driver: f"{root / library}\n", HEADER: "".join(shortened(("/" / HEADER).read_text()))}.items():
        (root / path).unlink()  # or the text would go through the link
        (root / path).write_text(text)
    os.environ["OCL_ICD_VENDORS"] = str(root / VENDORS)
