"""shoal.dll: what it needs and offers, and its callers."""

import re
import shutil

import pytest
from cross import BIN, BUILD, HERE, INCLUDE, LIB, NO_DRIVER, ROOT, TRIPLES, build, tool, windows_path


def tables_of(bits, name):
    """The DLLs that a file imports, and the names that it exports."""
    listing = tool(f"{TRIPLES[bits]}-objdump", "-p", BUILD / str(bits) / "bin" / name)
    exports = listing.partition("[Ordinal/Name Pointer] Table")[2].partition("\n\n")[0]
    return set(re.findall(r"DLL Name: (\S+)", listing.lower(), re.I)), set(re.findall(r"\] (\S+)", exports))


@pytest.mark.parametrize(
    ("bits", "name", "more"),
    [
        (64, "shoal.dll", set()),
        (32, "shoal.dll", set()),
        (64, "shoal-vkfft.dll", {"opencl.dll"}),
        (32, "shoal-vkfft.dll", {"opencl.dll"}),
        (64, "shoal.exe", {"shoal.dll"}),
    ],
)
def test_only_windows_own_libraries_are_needed(bits, name, more):
    assert tables_of(bits, name)[0] - {"user32.dll"} == {"kernel32.dll", "msvcrt.dll"} | more


@pytest.mark.parametrize("bits", TRIPLES)
def test_the_public_names_are_exported_and_no_others(bits):
    headers = "".join(header.read_text() for header in INCLUDE.rglob("*.h"))
    public = set(re.findall(r"^(?:SHOAL_API [^(]*|int (?=shoal_flat))\b(shoal_\w+)\(", headers, re.M))
    assert tables_of(bits, "shoal.dll")[1] == public
    definitions = (BUILD / str(bits) / "lib" / "shoal.def").read_text().split()
    assert definitions[:3] == ["LIBRARY", "shoal.dll", "EXPORTS"] and set(definitions[3:]) == public


def test_the_flat_interface_survives_threads_unloading_and_a_decimal_comma(wine, tmp_path):
    printed = wine.lines(build("labview.c", tmp_path / "labview.exe"), SHOAL_THREADS="3")
    assert printed == [
        "sum 200",
        "means 10 15 20 25",
        "bins 70 0 -10 10 -10 0",
        "loop 6 12 18",
        "stale refused",
        "sum 200",
    ]


def test_a_loop_means_what_it_does_to_mingw(wine, tmp_path):
    printed = wine.lines(build("loops.c", tmp_path / "loops.exe", "-lshoal"), "opencl")
    assert printed[0] == "8 on opencl:0"
    assert "assert" in printed[1] and "of.tag == 's'" in printed[1]


@pytest.fixture(scope="module")
def visual_program(tmp_path_factory):
    """Built as Visual C++ would see the headers, and linked through shoal.def as docs/windows.md says."""
    folder = tmp_path_factory.mktemp("visual")
    compiler = ["clang", "--target=x86_64-pc-windows-msvc", "-std=c11", "-ffreestanding", "-U__clang__", f"-I{INCLUDE}"]
    (folder / "math.h").write_text("double fma(double, double, double), fabs(double), sqrt(double);\n")
    compiler += ["-isystem", folder]
    own_text = re.findall(
        r'^# \d+ "[^"\n]*/shoal[^"\n]*\.h".*\n((?:[^#].*\n)*)', tool(*compiler, "-E", HERE / "visual.c"), re.M
    )
    assert "dllimport" in "".join(own_text) and not re.search(
        "__attribute__|__builtin|__typeof__|_Complex", "".join(own_text)
    )
    tool(*compiler, "-Wall", "-Werror", "-c", HERE / "visual.c", "-o", folder / "visual.obj")
    (folder / "msvcrt.def").write_text("LIBRARY msvcrt.dll\nEXPORTS\nprintf\nexit\nmemcpy\nmemset\n")
    for definitions in (LIB / "shoal.def", folder / "msvcrt.def"):
        tool("lld-link", "/machine:x64", f"/def:{definitions}", f"/out:{folder / definitions.stem}.lib")
    inputs = [folder / name for name in ("visual.obj", "shoal.lib", "msvcrt.lib")]
    tool("lld-link", "/entry:start", "/subsystem:console", f"/out:{folder / 'visual.exe'}", *inputs)
    return folder / "visual.exe"


def test_with_only_a_driver_text_loops_and_formulas_go_to_opencl(wine, visual_program):
    printed = wine.lines(visual_program)
    assert printed[:2] == ["12 24 36 48 on opencl:0", "21 from int32 on opencl:0"]
    assert printed[2] == f"{(2**32 - 1 << 96) + 4} {pow(3, 1000000, 1000003)}"
    assert "opencl:0 cannot compile" in printed[3]  # the mistake in the body, and not the lack of gcc


def test_with_neither_driver_nor_compiler_the_user_is_told_what_to_install(wine, visual_program):
    command = wine.run(BIN / "shoal.exe", "100 + 100", **NO_DRIVER)
    assert command.returncode == 1
    for message in (command.stderr, wine.lines(visual_program, **NO_DRIVER)[0]):
        assert "install a 64-bit MinGW-w64 gcc" in message and "graphics card's driver" in message


def test_nvidias_libraries_are_found_where_it_puts_them_and_not_in_the_current_folder(wine, tmp_path):
    names = re.findall(r"X\(\w+, (\w+), \(", (ROOT / "src/device/cuda_api.h").read_text())
    own = (HERE / "mock_nvidia.c").read_text()
    exports = [name if f"{name}(" in own else f"{name} = succeed" for name in names]
    (tmp_path / "mock.def").write_text("\n".join(["EXPORTS", *exports]))
    driver = build("mock_nvidia.c", tmp_path / "nvcuda.dll", "-shared", tmp_path / "mock.def")
    toolkit = tmp_path / "CUDA für alle"
    (toolkit / "bin" / "x64").mkdir(parents=True)
    for name in ("nvrtc64_130_0.dll", "nvrtc-builtins64_131.dll"):
        shutil.copy(driver, toolkit / "bin" / "x64" / name)

    def first_device(**settings):
        return wine.lines(BIN / "shoal.exe", "--devices", folder=tmp_path, **settings)[0]

    assert "nvcuda.dll was not found" in first_device(WINEPATH=".")
    assert "cuda needs NVRTC" in first_device(WINEPATH=windows_path(tmp_path))
    assert "Mock, 1.0 GiB" in first_device(WINEPATH=windows_path(tmp_path), CUDA_PATH=windows_path(toolkit))
