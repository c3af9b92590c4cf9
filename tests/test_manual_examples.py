"""Every fenced block of README.md and docs/*.md is run, or is listed in NOT_RUN with the reason.

Its language says how. `c` with a `main` must print what its "prints" comment says, other whole functions must compile,
and statements need a section in programs/manual.c.in. `python` and `sh` must succeed. `console` must show what follows
each "$ ", where "..." is any text. The course has tests of its own.
"""

import contextlib
import functools
import gzip
import json
import os
import re
import shlex
import subprocess

import machine
import numpy as np
import primes
import program
import pytest
from binding import BUILD, ROOT
from manual import BLOCKS, PAGES, block_at, prose_of

NOT_RUN = {
    "README.md: make run": "it installs packages, and starts these tests; test_examples.py runs the same tour",
    "command.md: [OPTION ...]": "a synopsis",
    "install.md: FetchContent_Declare": "it needs a repository's address; test_install.py builds such a project",
    "labview.md: number_names": "it shows the wires of a LabVIEW node",
    "native.md: cudaMalloc": "it needs a card, and the reader's own CUDA kernels",
    "python.md: pip install": "it needs a package registry; test_python_package.py builds and installs the wheel",
    "python.md: torch.ones": "it needs a card, PyTorch and CuPy; test_python_exchange.py makes such exchanges",
    "windows.md: C:\\data": "it needs Windows; tests/windows runs shoal.exe under Wine",
    "windows.md: gcc -std=c11": "it needs Windows; tests/windows builds with MinGW",
    "windows.md: lib /def": "it needs Visual C++; tests/windows links through shoal.def with lld-link",
}
# These have a test of their own below.
APART = {
    "subscript": "loops.md: is outside x",
    "assignments": "primes.md: Factor=",
    "results": 'primes.md: "worktype"',
    "project": "install.md: find_package",
}
# What would take minutes, gigabytes or a card is run with these changes.
SMALLER = {
    "--device gpu": "--device cpu",
    "20000x2048x2048": "3x16x16",
    "{20000, 2048, 2048}": "{2, 2048, 2048}",
    "1LL << 36": "1 << 16",
    "steps, 10000": "steps, 100",
    "-n 4 shoal-primes tf 130000001 76 77": "-n 2 shoal-primes tf 130000001 1 50",
    "--k 3:1e7 --n 10000 --p 2:1e9": "--k 3:1e3 --n 10000 --p 2:1e4",
    "--p :1e11": "--p :1e5",
    "--b1 50000 --save": "--b1 50 --save",
    "stage1.txt 50000": "stage1.txt 50",
}
# A command that has the words needs the program, or the file of the build.
NEEDS = {
    "mpirun": primes.MPI_MODULE,
    "shoal-primes": primes.PROGRAM,
    "faulty-primes": BUILD / "tests" / "faulty-primes",
    "ecm -resume": "ecm",
    "pkg-config": "pkg-config",
}
SECTIONS = re.findall(
    r"^== (.*?)\n(.*?)(?=^==|\Z)", (machine.TESTS / "programs" / "manual.c.in").read_text(), re.M | re.S
)
FILE_SCOPE = re.compile(r"#include|SHOAL_SHARED|typedef|static .*\) {")


def blocks_in(*languages):
    left_out = [(page, words) for page, words in (place.split(": ", 1) for place in NOT_RUN)]
    return [
        block
        for block in BLOCKS
        if block.language in languages
        and not any(block.page == page and words in block.text for page, words in left_out)
    ]


PROGRAMS = [block for block in blocks_in("c") if "int main(" in block.text]
FUNCTIONS = [
    block
    for block in blocks_in("c")
    if block not in PROGRAMS and re.search(r"^\w+ [\w *]+\(.*\) {\n(( .*)?\n)*}\n\Z", block.text, re.M)
]
SCRIPTS = blocks_in("sh")
SESSIONS = [block for block in blocks_in("console", "") if block.text.startswith("$ ")]
PYTHON = blocks_in("python")


def test_no_block_is_untested():
    places = [*NOT_RUN, *APART.values(), *(place for place, _ in SECTIONS)]
    known = [*PROGRAMS, *FUNCTIONS, *SCRIPTS, *SESSIONS, *PYTHON, *map(block_at, places)]
    assert [str(block) for block in BLOCKS if block not in known] == [], __doc__
    assert [words for words in SMALLER if not any(words in block.text for block in BLOCKS)] == []
    assert [page.name for page in PAGES if re.search(r"\n\n {4}|```|~~~", prose_of(page))] == [], "unfenced code"


def smaller(text):
    return functools.reduce(lambda text, change: text.replace(*change), SMALLER.items(), text)


def skip_if_lacking(said):
    """The command's formats, and the libraries for FFTs, are optional."""
    if "built without it" in said or "which cannot be loaded" in said:
        pytest.skip(said)


def succeed(folder, *command, **settings):
    done = primes.run(folder, *command, **settings)
    skip_if_lacking(done.stderr)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Gives the program of a source, which is compiled once for all devices."""

    @functools.cache
    def compile_once(source, compiler="cc"):
        folder = tmp_path_factory.mktemp("example")
        (folder / "main.c").write_text(source)
        options = ["-std=c11", *program.WARNINGS, "-ffp-contract=off", f"-I{ROOT / 'include'}"]
        libraries = program.linking()
        if "<gmp.h>" in source:
            if machine.run("cc", "-E", "-include", "gmp.h", "-xc", os.devnull).returncode:
                pytest.skip("gmp.h is not installed")
            libraries.append("-lgmp")
        machine.output_of(compiler, *options, folder / "main.c", "-o", folder / "main", *libraries)
        return folder / "main"

    return compile_once


@pytest.mark.parametrize("block", PROGRAMS, ids=str)
def test_a_program_prints_what_it_says(build, block, device):
    has_groups = "SHOAL_KERNEL" in block.text
    machine.thin_out(device, has_groups or device == "serial")
    done = machine.run(build(block.text), SHOAL_DEVICE=device)
    if has_groups and device in ("cpu", "serial"):
        assert "a group kernel needs CUDA or OpenCL" in done.stdout
    else:
        assert (done.returncode, done.stdout) == (0, re.search(r"/\* prints (.*) \*/", block.text)[1] + "\n"), (
            done.stderr
        )


def program_of(sections, functions=()):
    """It runs the section that its argument numbers, or else all. The functions are only compiled."""
    headers = ["shoal.h", "shoal/kernel.h", "assert.h", "math.h", "stdio.h", "stdlib.h", "string.h"]
    lines = ["#define _POSIX_C_SOURCE 200809L", *(f"#include <{name}>" for name in headers)]
    lines += [block.text for block in functions]
    for number, (place, section) in enumerate(sections):
        paragraphs = smaller(block_at(place).text).split("\n\n")
        statements = "\n".join(each for each in paragraphs if not FILE_SCOPE.match(each))
        lines += filter(FILE_SCOPE.match, paragraphs)
        lines.append(f"static void section_{number}(void) {{\n{section.replace('EXAMPLE', statements)}}}")
    calls = [f"if (count < 2 || atoi(words[1]) == {number}) section_{number}();" for number in range(len(sections))]
    return "\n".join([*lines, "int main(int count, char **words) {", *calls, "}\n"])


def test_the_fragments_do_what_the_pages_say(build, device):
    sections = [each for each in SECTIONS if "MPI_" not in each[1]]
    chosen = []
    if not machine.is_thorough(device):  # only the one that cpu cannot run
        machine.thin_out(device, device.startswith("opencl"))
        chosen = [number for number, (_, section) in enumerate(sections) if "SHOAL_KERNEL" in section][:1]
    said = machine.output_of(build(program_of(sections, FUNCTIONS)), *chosen, SHOAL_DEVICE=device)
    skip_if_lacking(said)
    assert said == ""


def test_the_fragment_for_mpi(build, tmp_path):
    launcher = primes.mpirun(2)
    shared = build(program_of([each for each in SECTIONS if "MPI_" in each[1]]), "mpicc")
    primes.succeed(tmp_path, *launcher, shared, SHOAL_DEVICE="cpu")


def test_a_bad_subscript_is_reported_as_shown(build):
    source = """#include <shoal.h>
int main(void) {
    static float x[1000], y[1000];
#line 12 "main.c"
    shoal_for((range(i, 0, 1000), in(x, 1000), out(y, 1000)), { y[i] = x[i + 1]; });
}
"""
    assert machine.run(build(source), SHOAL_DEVICE="cpu", SHOAL_CHECK=1).stderr == block_at(APART["subscript"]).text


@pytest.mark.parametrize("page", sorted({block.page for block in PYTHON}))
def test_a_pages_python_holds(page):
    code = "".join(block.text for block in PYTHON if block.page == page)
    assert "assert" in code
    machine.run_python(f"exec({code!r}, {{}})", PYTHONPATH=ROOT / "python", SHOAL_DEVICE="cpu")


def install(folder):
    """Under the prefix that the manual uses, with `folder` as the home."""
    cache = BUILD / "CMakeCache.txt"
    if not cache.exists() or f"CMAKE_CACHEFILE_DIR:INTERNAL={BUILD}\n" not in cache.read_text():
        pytest.skip("the build was made elsewhere, so it cannot be installed")
    machine.output_of("cmake", "--install", BUILD, "--component", "Unspecified", "--prefix", folder / ".local")


def furnish(folder, commands):
    """Makes the files that the commands mention, in what looks like a checkout. Returns their environment."""
    for words, needed in NEEDS.items():
        if words in commands and isinstance(needed, str):
            machine.need(needed)
        elif words in commands and not needed.exists():
            pytest.skip(f"{needed.name} is not built")
    (folder / "build").mkdir()
    for name, target in {
        "include": ROOT / "include",
        **{f"build/{n}": BUILD / n for n in ("bin", "lib", "tests")},
    }.items():
        (folder / name).symlink_to(target)
    texts = {
        "main.c": block_at("README.md: int main").text,
        "prices.csv": "Date,High,Low,Close\n2024-01-02,12.5,11,12\n2024-01-03,13,12,12.25\n",
        "readings.csv": "1.5,2.5\n3.5,4.5\n",
        "run.lvm": "X_Value\tChannel 1\tChannel 2\n0.0\t1.5\t2.5\n0.1\t3.5\t4.5\n",
        "weights.csv": "1,5\nn/a\n2,25\n",
        "log.txt": "run 1 2.5\ntest 2 9.5\nrun 3 3.5\n",
        "build/install_manifest.txt": f"{folder / 'log.txt'}\n",
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    stack = np.arange(1, 769, dtype=np.uint16).reshape(3, 16, 16)
    stack.tofile(folder / "stack.raw")
    np.save(folder / "stack.npy", stack)
    if "frame." in commands:
        np.save(folder / "frame.npy", np.ones((2048, 2048), np.int16))
        np.ones((2048, 2048), np.int16).tofile(folder / "frame.raw")
        (folder / "frame.raw.gz").write_bytes(gzip.compress(bytes(2 * 512 * 512)))
    for name in set(re.findall(r"=(\w+\.(?:png|tif))", commands)):
        formula = "a" if name == "stack.tif" else "a[0]"
        succeed(folder, BUILD / "bin" / "shoal", "--device=cpu", formula, "a=stack.npy", "-o", name)
    settings = {"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}", "SHOAL_DEVICE": "cpu"}
    if "pkg-config" in commands:
        install(folder)
        settings |= {"HOME": folder}
        if "PKG_CONFIG_PATH" not in commands:  # it stands for /usr/local
            settings |= {"PKG_CONFIG_PATH": next(folder.glob(".local/**/pkgconfig"))}
    return settings


@pytest.mark.parametrize("block", SCRIPTS, ids=str)
def test_commands_succeed(tmp_path, block):
    commands = smaller(block.text)
    if "mpirun -n 2" in commands:
        commands = commands.replace("mpirun -n 2", shlex.join(map(str, primes.mpirun(2))))
    succeed(tmp_path, "bash", "-euo", "pipefail", "-c", commands, **furnish(tmp_path, commands))


def shown_by(folder, command, settings, wanted):
    """What a terminal shows. The manual may leave out the remarks and the progress of shoal-primes."""
    if "primes" in command:
        done = primes.finish(primes.start(folder, "bash", "-c", command, stderr=subprocess.STDOUT, **settings))
        return re.sub(r"(?m)^shoal-primes: .*\n", lambda line: line[0] if line[0] in wanted else "", done.stdout)
    ours, theirs = os.openpty()
    primes.finish(primes.start(folder, "bash", "-c", command, stdout=theirs, stderr=theirs, **settings))
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):  # Linux ends it with an error
        while more := terminal.read(4096):
            shown += more
    return shown.decode().replace("\r\n", "\n")


@pytest.mark.parametrize("block", SESSIONS, ids=str)
def test_a_session_goes_as_shown(tmp_path, block):
    settings = furnish(tmp_path, block.text)
    for step in f"\n{block.text}".split("\n$ ")[1:]:
        command, _, wanted = step.partition("\n")
        lines = [r"(.*\n)*" if line == "..." else re.escape(line) + "\n" for line in wanted.splitlines()]
        shown = shown_by(tmp_path, smaller(command), settings, wanted)
        skip_if_lacking(shown)
        is_as_shown = bool(re.fullmatch("".join(lines).replace(re.escape("..."), ".*"), shown))
        assert is_as_shown, f"{command}\n{shown}"


@primes.is_built
def test_the_assignments_give_the_results_shown(tmp_path):
    def lasting_parts(text):
        results = [json.loads(line) for line in text.splitlines()]
        passing = {"timestamp": None, "os": None, "checksum": None}  # the checksum covers the time
        return [(result.keys() - {"res2048"}, result | passing | {"res2048": None}) for result in results]

    (tmp_path / "worktodo.txt").write_text(block_at(APART["assignments"]).text)
    primes.succeed(tmp_path, primes.PROGRAM, "work", "--device", "cpu")
    results = (tmp_path / "results.json.txt").read_text()
    assert lasting_parts(results) == lasting_parts(block_at(APART["results"]).text)


def test_the_cmake_project_builds_the_readmes_program(tmp_path):
    install(tmp_path)
    start = "cmake_minimum_required(VERSION 3.16)\nproject(program C)\nadd_executable(program main.c)\n"
    (tmp_path / "CMakeLists.txt").write_text(start + block_at(APART["project"]).text)
    (tmp_path / "main.c").write_text(source := block_at("README.md: int main").text)
    machine.output_of("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={tmp_path / '.local'}")
    machine.output_of("cmake", "--build", tmp_path / "build")
    assert f"prints {machine.output_of(tmp_path / 'build' / 'program', SHOAL_DEVICE='cpu').strip()} " in source


def test_the_benchmark_times_the_manuals_kernels():
    kernels = re.search(r"static const char SUMMING.*?}\);", block_at("kernels.md: SUMMING").text, re.S)[0]
    assert kernels in (ROOT / "bench" / "summing.h").read_text()
