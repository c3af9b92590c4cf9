"""The translator against what other compilers and options make of the same C, and against text that is no C at all."""

import shutil

import machine
import program
import pytest
from binding import BUILD, ROOT

HOSTS = [
    "gcc -std=c11 -O0",
    "gcc -std=gnu11 -O2 -D_FORTIFY_SOURCE=2",
    "clang -std=c11 -O0",
    "clang -std=gnu11 -O2 -D_FORTIFY_SOURCE=2",
    "g++ -std=c++17 -O2 -D_FORTIFY_SOURCE=2",
    "clang++ -std=c++17 -O0",
]


def compile_with(compiler, *arguments):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    done = machine.run(compiler, "-ffp-contract=off", f"-I{ROOT / 'include'}", *arguments)
    assert done.returncode == 0, done.stderr


def build(folder, source, compiler, *options):
    (folder / "main.c").write_text(source)
    compile_with(compiler, folder / "main.c", *options, "-o", folder / "main", *program.linking())
    return folder / "main"


def build_for(host, folder, source, *options):
    return build(folder, source, *host.split(), *options)


@pytest.mark.parametrize("host", HOSTS)
def test_the_library_survives_every_hosts_headers(tmp_path, host):
    source = (machine.TESTS / "loop_library_suite.c").read_text()
    cmocka = [BUILD / "tests" / "libcmocka.so.0", f"-Wl,-rpath,{BUILD / 'tests'}"]
    suite = build_for(host, tmp_path, source, f"-I{machine.TESTS}", f"-I{BUILD / 'tests'}", *cmocka)
    done = machine.run(suite, SHOAL_DEVICE="cpu")
    assert done.returncode == 0, done.stdout + done.stderr
    if machine.has_nvrtc():
        done = machine.run(suite, TEST_COMPILES_ONLY=1, **machine.mock_cuda_settings())
        assert done.returncode == 0, done.stdout + done.stderr


PRINTS = r"""
#include <inttypes.h>
#include <shoal.h>
#include <stdio.h>
SHOAL_SHARED(words, static const char *const names[] = {"zero", "one"};);
int main(void) {
    char listed[] = "listed";
    shoal_for((range(i, 1, 2), in(listed, 7), uses(words)), {
        char own[] = "own";
        printf("%lld %zu %" PRId64 " %lx %hhd %hu|", (long long)i << 40, sizeof own, -i, 0xABCDEF012345ul, 200, 70000);
        printf("%5d|%-4u|%03o|%c|%.2f|%lf|%e|100%%\n", -3, 4u, 8, 'x', 1.5f, 0.25, 1024.0);
        printf("%s %s %s %5s\n", "literal", listed, names[i], own);
        if (i) puts(own); else puts("never");
        putchar('0' + (int)i), putchar('\n');
    });
    return 0;
}
"""
PRINTED = """1099511627776 4 -1 abcdef012345 -56 4464|   -3|4   |010|x|1.50|0.250000|1.024000e+03|100%
literal listed one   own
own
1
"""


@pytest.mark.parametrize("host", [HOSTS[0], HOSTS[3], HOSTS[4]])
def test_printf_prints_as_the_host_does(tmp_path, host, device):
    done = machine.run(build_for(host, tmp_path, PRINTS, "-w"), SHOAL_DEVICE=device)
    assert done.stdout == PRINTED, done.stderr


def test_printf_compiles_for_cuda(tmp_path, mock_cuda):
    done = machine.run(build_for(HOSTS[0], tmp_path, PRINTS), **mock_cuda)
    assert done.returncode == 0, done.stderr


def loop_over(cell, body):
    return f"""#include <shoal.h>\n#include <stdio.h>
    int main(void) {{ {cell} cells[2] = {{0}}; shoal_for((range(i, 0, 2), inout(cells, 2)), {{ {body} }}); }}"""


@pytest.mark.parametrize("compiler", ["gcc", "g++"])
@pytest.mark.parametrize(("cell", "operation"), [("short", "add"), ("char", "max"), ("float", "or")])
def test_an_atomic_on_another_type_does_not_compile(tmp_path, compiler, cell, operation):
    with pytest.raises(AssertionError, match=r"_Generic|no matching function"):
        build(tmp_path, loop_over(cell, f"shoal_atomic_{operation}(cells, 1);"), compiler)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('cells[i] = printf("a");', "the result of `printf`"),
        ('const char *format = "a"; printf(format);', "not a plain string literal"),
        ('int n; printf("a%n", &n);', "the conversion `%n`"),
        ("fflush(stdout);", "the function `fflush`"),
    ],
)
def test_other_printing_is_refused_by_name(tmp_path, body, words):
    done = machine.run(build(tmp_path, loop_over("int", body), "gcc", "-w"), SHOAL_DEVICE="cpu")
    assert words in done.stderr


def test_a_device_compilers_message_has_the_users_names(tmp_path, mock_cuda):
    """C compilers only warn of the wrong pointer, and C++ rejects it."""
    body = "struct apple { int a; } fruit = {1}; struct pear { int a; } *wrong = &fruit; cells[i] = wrong != 0;"
    done = machine.run(build(tmp_path, loop_over("int", body), "clang", "-w"), **mock_cuda)
    for words in ("main.c:3", '"apple *"', '"pear *"'):
        assert words in done.stderr


def test_no_text_crashes_the_translator(tmp_path):
    sources = [*(ROOT / "src" / "dialect").glob("*.c"), ROOT / "src/base/text.c", ROOT / "src/base/error.c"]
    sources += [BUILD / "embedded.c", machine.TESTS / "fuzz/translator.c", machine.TESTS / "fuzz/replay.c"]
    checks = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    compile_with("gcc", *checks, "-D_GNU_SOURCE", f"-I{ROOT / 'src'}", *sources, "-o", tmp_path / "replay")
    cases = sorted((machine.TESTS / "fuzz" / "cases").iterdir())
    too_long_to_find = [piece * 1500 + "x;" for piece in ("sizeof ", "static_cast<", "a:", "int*")]
    too_long_to_find.append("struct s { struct s a; } v = {" + ".a" * 5000 + " = 1};")
    for k, text in enumerate(too_long_to_find):
        cases.append(tmp_path / str(k))
        cases[-1].write_text(text)
    done = machine.run(tmp_path / "replay", *cases)
    assert (done.returncode, done.stdout) == (0, f"{len(cases)} inputs\n"), done.stderr
