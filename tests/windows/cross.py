"""Builds programs for Windows, and runs them."""

import os
import signal
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = Path(os.environ.get("SHOAL_WINDOWS", ROOT / "build" / "windows-test")).resolve()
TRIPLES = {64: "x86_64-w64-mingw32", 32: "i686-w64-mingw32"}
BIN, INCLUDE, LIB = (BUILD / "64" / name for name in ("bin", "include", "lib"))
NO_DRIVER = {"WINEDLLOVERRIDES": "mscoree,mshtml,opencl="}
# At a program's exit Wine ends its other threads with SIGQUIT, whose handler PoCL's compiler has replaced. So any
# program that has threads and has used OpenCL may seem to die of it, after it has printed everything.
SUCCESSES = (0, -signal.SIGQUIT, 128 + signal.SIGQUIT)


def tool(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(source, product, *options):
    warnings = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
    compiler = [f"{TRIPLES[64]}-gcc-win32", "-std=c11", "-ffp-contract=off", *warnings]
    tool(*compiler, f"-I{INCLUDE}", HERE / source, "-o", product, f"-L{LIB}", *options)
    return product


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    def __init__(self, environment):
        self.environment = environment | {"WINEPATH": windows_path(BIN)}

    def run(self, program, *arguments, folder=HERE, given=b"", **settings):
        """Standard output stays bytes, so that a changed line end shows."""
        command = ["wine", str(program), *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment | settings, cwd=folder, input=given, capture_output=True, timeout=600
        )
        done.stderr = done.stderr.decode()
        return done

    def lines(self, program, *arguments, **options):
        """What a program that must succeed prints."""
        done = self.run(program, *arguments, **options)
        assert done.returncode in SUCCESSES, done.stdout.decode() + done.stderr
        return done.stdout.decode().splitlines()
