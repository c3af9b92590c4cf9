"""Builds a few statements into a program, as a user would."""

import shutil

import machine
import pytest
from binding import BUILD, ROOT

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
COMPILERS = {"gcc": "-std=c11", "clang": "-std=c11", "g++": "-std=c++17", "clang++": "-std=c++17"}


def build(folder, statements, compiler="gcc"):
    """Compiles the statements as line 4 of a program."""
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    source = folder / ("main.cpp" if "++" in compiler else "main.c")
    source.write_text(f"#include <shoal.h>\n#include <stdio.h>\nint main(void) {{\n{statements}\nreturn 0; }}\n")
    options = [COMPILERS[compiler], *WARNINGS, "-ffp-contract=off", f"-I{ROOT / 'include'}"]
    libraries = [f"-L{BUILD / 'lib'}", "-lshoal", f"-Wl,-rpath,{BUILD / 'lib'}"]
    return machine.run(compiler, *options, source, "-o", folder / "main", *libraries)


def build_and_run(folder, statements, compiler="gcc", **settings):
    built = build(folder, statements, compiler)
    assert built.returncode == 0, built.stderr
    return machine.run(folder / "main", **settings)
