"""scripts/check_folders.py, which `make lint` runs, on a small tree that breaks each of its rules."""

import sys

import machine
from binding import ROOT
from machine import output_of

FOLDERS = ["include", "src/high", "src/low", "tools/common", "tools/one", "examples", "tests"]
LISTS = f"""cmake_minimum_required(VERSION 3.16)
set(CMAKE_C_COMPILER_WORKS ON)
set(CMAKE_C_ABI_COMPILED ON)
project(small C)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include_directories(include src)
add_custom_command(OUTPUT embedded.c COMMAND ${{CMAKE_COMMAND}} -DINPUTS=${{PROJECT_SOURCE_DIR}}/src/low/kernel.cl
                   -DOUTPUT=embedded.c -P "{ROOT}/cmake/embed.cmake")
file(GLOB sources src/*/*.c)
add_library(small OBJECT ${{sources}} embedded.c)
add_subdirectory(tools/one)
"""
SOUND = {
    ".gitignore": "/build/",
    "CMakeLists.txt": LISTS,
    "docs/architecture.md": "".join(f"| `{folder}/` | Its job. |\n" for folder in FOLDERS),
    "include/public.h": "int public_low(void);",
    "src/high/high.h": "#include <public.h>\nint high(int);",
    "src/high/high.c": '#include "high/high.h"\n#include <stddef.h>\nint high(int x) { return x; }',
    "src/low/low.h": '#include "high/high.h"',
    "src/low/low.c": '#include "low.h"\nextern char kernel_code[];\nint public_low() { return high(*kernel_code); }',
    "src/low/kernel.cl": "text",
    "tools/common/common.h": "#include <public.h>",
    "tools/one/CMakeLists.txt": "add_library(one OBJECT main.c)",
    "tools/one/main.c": '#include "../common/common.h"\nint main(void) { return public_low(); }',
    "examples/example.c": "#include <public.h>",
    "tests/test.c": '#include "low/low.h"',
}

# A file, its text, and what is said of it.
FAULTS = [
    ("src/high/plain.h", '#include "low/low.h"', "includes src/low/low.h"),
    ("src/high/angled.h", " # include <low/low.h>", "includes src/low/low.h"),
    ("src/high/relative.h", '#include "../high/../low/low.h"', "includes src/low/low.h"),
    ("src/high/windows/unbuilt.c", '#ifdef _WIN32\n#include "low/low.h"\n#endif', "includes src/low/low.h"),
    ("src/high/computed.h", '#define LOW "low/low.h"\n#include LOW', "hides its file"),
    ("src/high/detour.h", '#include "../../tests/test.c"', "includes tests/test.c"),
    ("src/high/public.c", "#include <public.h>\nint f(void) { return public_low(); }", "`public_low` of src/low/low.c"),
    ("src/high/text.c", "extern char kernel_code[];\nchar *g = kernel_code;", "`kernel_code` of src/low/kernel.cl"),
    ("src/new/new.c", "int h;", "needs a row"),
    ("tools/two/main.py", "", "needs a row"),
    ("include/leak.h", '#include "../src/high/high.h"', "includes src/high/high.h"),
    ("tools/one/private.h", '#include "high/high.h"', "includes src/high/high.h"),
    ("tools/one/CMakeLists.txt", "add_library(one OBJECT main.c ../../src/high/high.c)", "compiles src/high/high.c"),
    ("examples/tool.c", '#include "../tools/common/common.h"', "includes tools/common/common.h"),
]


def check(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "\n")
    output_of("cmake", "-S", root, "-B", root / "build")
    output_of("cmake", "--build", root / "build")
    return machine.run(sys.executable, ROOT / "scripts/check_folders.py", root / "build", root)


def test_a_sound_tree_passes_and_then_each_fault_is_named(tmp_path):
    output_of("git", "init", tmp_path)
    sound = check(tmp_path, SOUND)
    assert (sound.returncode, sound.stderr) == (0, "")

    broken = check(tmp_path, {name: text for name, text, _ in FAULTS})
    said = dict(line.split(": ", 1) for line in broken.stderr.splitlines())
    assert broken.returncode == 1
    assert said.keys() == {name for name, _, _ in FAULTS}
    for name, _, words in FAULTS:
        assert words in said[name]
