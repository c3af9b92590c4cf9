"""Builds programs against the library, as a user would."""

import machine
from binding import BUILD, ROOT

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
COMPILERS = {"gcc": "-std=c11", "clang": "-std=c11", "g++": "-std=c++17", "clang++": "-std=c++17"}


def linking(build=BUILD):
    """The options that link a build's libshoal."""
    return [f"-L{build / 'lib'}", "-lshoal", "-lm", f"-Wl,-rpath,{build / 'lib'}"]


def build_source(folder, source, compiler="gcc", *flags):
    """Compiles a whole program into folder/main, and gives the compiler's run."""
    machine.need(compiler)
    path = folder / ("main.cpp" if "++" in compiler else "main.c")
    path.write_text(source)
    options = [COMPILERS[compiler], *WARNINGS, "-ffp-contract=off", *flags, f"-I{ROOT / 'include'}"]
    return machine.run(compiler, *options, path, "-o", folder / "main", *linking())


def build(folder, statements, compiler="gcc"):
    """Compiles the statements as line 4 of a program."""
    source = f"#include <shoal.h>\n#include <stdio.h>\nint main(void) {{\n{statements}\nreturn 0; }}\n"
    return build_source(folder, source, compiler)


def build_and_run(folder, statements, compiler="gcc", **settings):
    built = build(folder, statements, compiler)
    assert built.returncode == 0, built.stderr
    return machine.run(folder / "main", **settings)
