"""What a loop does to its whole program: messages from the user's compiler, warnings, and the abort."""

import signal

import machine
import pytest
from binding import BUILD
from program import COMPILERS, build, build_and_run, build_source


@pytest.mark.parametrize("compiler", COMPILERS)
def test_every_clause_compiles_without_warnings(tmp_path, compiler):
    long_body = "y[r][c] += 0;" * 400
    done = build_and_run(
        tmp_path,
        f"""int x[2] = {{3, 4}}, y[2][2] = {{{{0}}}}, a = 2, r = 7, low = 99, rc; float total = 0; int64_t at;
        shoal_array *d = shoal_from(&y[0][0], 2, 2);
        shoal_for((range(r, 0, 2), range(c, 0, 2), in(x, 2), inout(y, 2, 2), array(int, d, 2), val(a), sum(total),
                   minimum(low), on("cpu"), status(rc)),
                  {{ {long_body} d[r][c] = y[r][c] = a * x[c]; total += 0.5f; if (x[r] < low) low = x[r]; }});
        shoal_for((range(i, 0, 4), array(const int, d), first(at)), {{ if (d[i] == 8) break; }});
        struct {{ int *p; short n; }} s = {{x, 2}}, *t = &s; int bins[2][2] = {{{{0}}}}; typedef short word;
        shoal_array *e = shoal_from((char *)x, 4, 2);
        shoal_for((range(i, 0, 2), inout((t->p), 2), val((s.n)), val_as(short, (t->n)), array_as(const word, e),
                   sum(bins, 2, 2), on("serial")), {{ bins[1][i] += (t->p[i] *= s.n) + t->n + e[2 * i]; }});
        printf("%d %d %d %g %d %d %d", bins[1][1], rc, y[1][1], (double)total, low, (int)at, r);""",
        compiler,
        SHOAL_DEVICE="cpu",
    )
    assert done.stdout == "14 0 8 2 3 1 7", done.stderr


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_checks_of_clauses_take_every_kind_of_pointer(tmp_path, compiler):
    source = """#include <shoal.h>
        #include <stdio.h>
        #pragma GCC diagnostic error "-Wdouble-promotion"
        #pragma GCC diagnostic ignored "-Wvla"
        #ifdef __cplusplus
        struct span { float *p; operator float *() const { return p; } };
        #define SPAN(name, memory) span name = {memory}
        #else
        #define SPAN(name, memory) float *name = memory
        #endif
        int main(int count, char **words) {
            float x[1] = {2}, y[1] = {3}, varying[count], total = 0, *__restrict p = x; SPAN(q, y);
            shoal_for((range(i, 0, 1), in(p, 1), inout(q, 1), out(varying, count), maximum(total), on("serial")),
                      { varying[i] = q[i] *= p[i]; if (total < 1) total = 1; });
            return !words || printf("%d", (int)(varying[0] + y[0] + total)) < 0;
        }\n"""
    built = build_source(tmp_path, source, compiler)
    assert built.returncode == 0, built.stderr
    assert machine.run(tmp_path / "main").stdout == "13"


@pytest.mark.parametrize(
    ("statements", "words"),
    [
        ("int x[2] = {0}; shoal_for((range(i, 0, 2), in(x, 2)), { x[i] = 1; });", "read-only"),
        ("int a = 0; shoal_for((range(i, 0, 2), val(a)), { a = 1; });", "read-only"),
        ("shoal_for((range(i, 0, 2)), { i++; });", "read-only"),
        ("const int x[2] = {0}; shoal_for((range(i, 0, 2), out(x, 2)), {});", "list it with in()"),
        ("float **p = 0; shoal_for((range(i, 0, 2), in(p, 2, 2)), {});", "table of row pointers"),
        ("int at; shoal_for((range(i, 0, 2), first(at)), { break; });", "needs an int64_t"),
    ],
)
def test_the_users_compiler_reports_mistakes(tmp_path, statements, words):
    built = build(tmp_path, statements)
    assert built.returncode != 0
    assert words in built.stderr
    assert "main.c:4" in built.stderr


DECLARATIONS = """struct pair { int n, *p; } s = {0, 0}, pairs[2]; int n = 2, m = 2, x[2], grid[2][2]; long double wide;
    shoal_array *a = 0;""".replace("\n", "")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    ("clause", "words"),
    [
        ("in(s.p, 2)", "list it in brackets of its own, as (s.p)"),
        ("val(x[1])", "copy it to a variable"),
        ("in((x), 2)", "with no brackets"),
        ("sum(s.n)", "this clause needs a variable"),
        ("in(pairs, 2)", "list structs with in_as"),
        ("val(s)", "a struct with val_as"),
        ("val(wide)", "long double"),
        ("in(x)", "needs its count of elements"),
        ("in(grid, 4)", "an extent for each subscript"),
        ("in(x, 1, 2)", "multiply them into one"),
        ("out(n, 1)", "list a number with val()"),
        ("sum(n, m)", "a sum() of its own"),
        ("in(a, 2)", "list it with array(type, a)"),
        ("array(int, x)", "list host memory with in()"),
        ("array(a)", "needs the type of its elements"),
        ("array(int, a, n)", "comes its rank"),
        ("array(struct pair, a)", "array_as"),
        ("range(j, 0, 8, 2)", "counts up by 1"),
        ("input(x, 2)", "is not a clause"),
    ],
)
def test_the_first_error_about_a_clause_names_the_cure(tmp_path, compiler, clause, words):
    built = build(tmp_path, f"{DECLARATIONS} shoal_for((range(i, 0, 2), {clause}), {{}});", compiler)
    assert words in next(line for line in built.stderr.splitlines() if "error:" in line)


UNLISTED = """int scale = 3, y[4] = {0}; shoal_array *d = shoal_from(y, 4); for (int k = 0; k < 2; k++) shoal_for(
    (range(i, 0, 4), array(int, d), inout(y, 4)), { d[i] += scale; y[i] += scale * (int)i; });
    int last = 0; shoal_read_part(d, 3, &last, 1); printf("%d %d %s", y[3], last, shoal_last_device());"""


def check_passed_on(done):
    assert done.stdout == "18 6 serial"
    assert done.stderr.count("\n") == 1
    assert "main.c:4: warning: this loop runs on serial, because `scale` is not listed: add val(scale)" in done.stderr


def test_auto_passes_a_refused_loop_on_with_one_warning(tmp_path):
    check_passed_on(build_and_run(tmp_path, UNLISTED, SHOAL_DEVICE="auto"))


def test_a_refused_loop_takes_its_arrays_from_the_card_and_back(tmp_path, mock_cuda):
    check_passed_on(build_and_run(tmp_path, UNLISTED, **mock_cuda | {"SHOAL_DEVICE": "auto"}))


def test_a_named_device_is_never_replaced(tmp_path):
    done = build_and_run(tmp_path, UNLISTED, SHOAL_DEVICE="cpu")
    assert done.returncode == -signal.SIGABRT
    assert "main.c:4: `scale` is not listed: add val(scale)" in done.stderr


def test_loops_need_no_compiler(tmp_path):
    loop = 'long t = 0; shoal_for((range(i, 0, 10), sum(t)), { t += i; }); printf("%ld", t);'
    done = build_and_run(tmp_path, loop, SHOAL_DEVICE="auto", SHOAL_CC=tmp_path / "absent")
    assert (done.stdout, done.stderr) == ("45", "")


def test_a_kernel_follows_its_shared_block(tmp_path):
    for factor in (2, 3):
        block = (
            f"return 0; }} SHOAL_SHARED(f, enum {{ FACTOR = {factor} }};); __attribute__((constructor)) int go(void) {{"
        )
        loop = 'long t = 0; shoal_for((range(i, 0, 10), sum(t), uses(f)), { t += FACTOR; }); printf("%ld", t);'
        done = build_and_run(tmp_path, block + loop, SHOAL_DEVICE="cpu", SHOAL_CACHE=tmp_path / "cache")
        assert done.stdout == str(10 * factor)


def test_a_fault_loses_the_card_and_nothing_else(tmp_path, device):
    if not machine.is_gpu(device):
        pytest.skip("only a GPU survives a wild write")
    done = build_and_run(
        tmp_path,
        """int y[4] = {0}, first, second, third;
        shoal_for((range(i, 0, 4), out(y, 4), status(first)), { y[(i + 1) << 40] = 1; });
        puts(shoal_error());
        shoal_for((range(i, 0, 4), out(y, 4), status(second)), { y[i] = 1; });
        shoal_for((range(i, 0, 4), out(y, 4), on("cpu"), status(third)), { y[i] = 2; });
        printf("%d %d %d %d", first == SHOAL_ERROR_LOST, second == SHOAL_ERROR_LOST, third, y[3]);""",
        SHOAL_DEVICE=device,
    )
    assert "is lost" in done.stdout, done.stdout + done.stderr
    assert done.stdout.endswith("1 1 0 2")


@pytest.mark.parametrize("suite", sorted(path.stem for path in machine.TESTS.glob("loop*_suite.c*")))
def test_every_loop_compiles_for_cuda(suite, mock_cuda):
    done = machine.run(BUILD / "tests" / suite, TEST_COMPILES_ONLY=1, **mock_cuda)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "[       OK ]" in done.stdout


def test_a_double_that_passes_through_float_is_rounded(tmp_path):
    """gcc 12 drops such pairs of conversions when it vectorises them."""
    loop = """static double x[74], y[74]; for (int k = 0; k < 74; k++) x[k] = 0.1;
        shoal_for((range(i, 0, 37), in(x, 74), out(y, 74)), {
            y[2 * i] = (float)x[2 * i]; y[2 * i + 1] = (float)x[2 * i + 1]; });
        int unrounded = 0; for (int k = 0; k < 74; k++) unrounded += y[k] != 0.1f; printf("%d", unrounded);"""
    assert build_and_run(tmp_path, loop, SHOAL_DEVICE="cpu").stdout == "0"
