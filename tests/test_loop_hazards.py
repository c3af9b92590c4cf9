"""The dependences and overruns that are found before a loop runs. Under `auto` these short loops compile no kernel."""

import itertools
import random
import re

from program import build_and_run

SETUP = """static int x[100], y[100], u[10][10], h[4], weights[2] = {7, 100}; int *same = x, w = 10, k = 1, none = 0;
    int rc = 0;"""
X, U = "range(i, 1, 99), inout(x, 100)", "range(r, 1, 9), range(c, 1, 9)"

DEPENDENT = [
    (X, "x[i] = x[i - 1] + 1;"),
    (X, "const int64_t j = i + 1; x[i] = x[j];"),
    (X, "x[0] += (int)i;"),
    (f"{X}, val(k)", "x[i] += k * (x[i - 1] - 2 * x[i] + x[i + 1]);"),
    (X, "for (size_t d = 0; d < 2u; d++) x[i] = x[(unsigned)i - 1];"),
    ("range(i, 1, 99), in(same, 100), out(x, 100)", "x[i] = same[i - 1];"),
    ("range(i, 7, 99), inout(x, 100), in(weights, 2), val(none)", "x[i] = x[i - weights[none]] > 3 ? 1 : x[i];"),
    (f"{U}, inout(u, 10, 10)", "u[r][c] = (r > 3 ? 1 : 2) + u[r - 1][c + 1];"),
    (
        f"{U}, inout(x, 100), val(w)",
        "int s = 0; for (int d = -1; d <= 1; d++) s += x[(r + d) * w + c]; x[r * w + c] = s;",
    ),
    (f"{U}, in(u, 10, 10), inout(x, 100)", "x[r] = x[r] + u[r][c];"),
    ("range(i, 0, 99), in(y, 100), inout(h, 4)", "h[y[i] & 3]++;"),
    ("range(i, 0, 99), in(y, 100), inout(h, 4), val(k)", "for (int d = 0; d < k; d++) { ++h[(y[i] + d) & 3]; }"),
]
INDEPENDENT = [
    (X, "if (i % 2) x[i] = x[i - 1] + x[i + 1];"),
    (X, "if (i % 2) { continue; } x[i] = x[i - 1];"),
    (X, "x[i] = i > 200 ? x[i - 1] : 0;"),
    (X, "int64_t j = i - 1; j++; x[i] = x[j];"),
    (X, "x[i] = (int)sizeof x[i - 1] + (int)(&x[i + 1] - x);"),
    (X, "x[0] |= 1;"),
    (X, "(x[0]) |= 1; x[0] |= 2;"),
    (X, "x[i] = 7; (x[i + 1]) = 7;"),
    (X, "x[0] = 7, (void)x[0];"),
    (X, "const int sides = x[i - 1] + x[i + 1]; x[i] = i % 2 ? sides : x[i];"),
    (X, "x[i] += (int)(i & 1) * (x[i - 1] + x[i + 1]);"),
    (f"{X}, in(y, 100)", "x[i] += y[i] * x[i - 1];"),
    (f"{X}, val(none)", "for (size_t d = (size_t)none - 1; d < 9; d--) x[0]++;"),
    (X, "shoal_atomic_add(&x[0], 1);"),
    (f"{X}, val(none)", "for (int d = 0; d < none; d++) x[0]++;"),
    (f"{X}, val(none)", "for (int d = 0; d < none; x[0]++) {}"),
    (f"{X}, val(none)", "x[i] = x[i - none];"),
    ("range(i, 0, 50), inout(x, 100)", "x[i] += x[i + 50]; "),
    ("range(i, 0, 50), inout(x, 100)", "x[2 * i] = x[2 * i + 1];"),
    ("range(i, 0, 99), inout(x, 100)", "x[i * 37 % 100]++;"),
    (f"{U}, inout(u, 10, 10), val(k)", "u[r][c] = u[r][k] + u[k][c] < u[r][c] ? u[r][k] + u[k][c] : u[r][c];"),
]


def warned_loops(folder, loops):
    """Runs each loop on a line of its own, and gives the numbers of those that are found to be dependent."""
    lines = "".join(f"\nshoal_for(({clauses}, status(rc)), {{ {body} }}); if (rc) return 1;" for clauses, body in loops)
    unused = "(void)y, (void)u, (void)h, (void)weights, (void)same, (void)w, (void)k, (void)none;"
    done = build_and_run(folder, " ".join(SETUP.split()) + unused + lines, SHOAL_DEVICE="auto")
    assert done.returncode == 0, done.stderr
    found = re.findall(r"main.c:(\d+): warning: this loop runs on serial, because iterations depend", done.stderr)
    assert len(found) == done.stderr.count("\n"), done.stderr
    return [int(line) - 5 for line in found]


def test_certain_dependences_are_found_and_nothing_else(tmp_path):
    assert warned_loops(tmp_path, DEPENDENT + INDEPENDENT) == list(range(len(DEPENDENT)))


def test_random_strides_agree_with_trying_every_pair_of_iterations(tmp_path):
    draw = random.Random(8).randint
    cases = [(draw(1, 4), draw(1, 4), draw(-9, 9), draw(-3, 3), draw(-9, 9)) for _ in range(400)]
    loop = f"""static int x[100]; static const int cases[][5] = {str(cases).translate(str.maketrans("[]()", "{}{}"))};
        for (int k = 0; k < {len(cases)}; k++) {{
            const int *own = cases[k], a = own[2], b = own[3], shift = own[4]; int rc;
            shoal_for((range(r, 0, own[0]), range(c, 0, own[1]), inout(x, 100), val(a, b, shift), status(rc)),
                      {{ x[50 + a * r + c * b] = x[50 + shift + a * r + c * b]; }});
            printf("%d ", rc); }}"""
    codes = build_and_run(tmp_path, loop, SHOAL_DEVICE="cpu").stdout.split()
    for (rows, columns, a, b, shift), code in zip(cases, codes, strict=True):
        places = [a * r + b * c for r in range(rows) for c in range(columns)]
        depends = any(one == other + shift for one, other in itertools.permutations(places, 2))
        assert code == "0" or (depends and code == "5"), (rows, columns, a, b, shift)
        if abs(b) == 1 and abs(a) >= columns:  # in rows that do not overlap, none is missed
            assert (code == "5") == depends, (rows, columns, a, b, shift)
    assert codes.count("5") > 100


SCAN = """static int x[1 << 20]; int rc; shoal_for((range(i, 1, 1 << 20), inout(x, 1 << 20), status(rc)),
    { x[i] = x[i - 1] + 1; }); printf("%d %d %s", rc, x[(1 << 20) - 1], rc ? shoal_error() : shoal_last_device());"""


def test_auto_keeps_a_dependent_loop_in_order(tmp_path):
    done = build_and_run(tmp_path, SCAN, SHOAL_DEVICE="auto")
    assert done.stdout == f"0 {2**20 - 1} serial"
    assert "one reads from `x` an element that another writes" in done.stderr


def test_a_named_device_other_than_serial_refuses_a_dependent_loop(tmp_path, device):
    done = build_and_run(tmp_path, SCAN, SHOAL_DEVICE=device)
    if device == "serial":
        assert (done.stdout, done.stderr) == (f"0 {2**20 - 1} serial", "")
    else:
        assert re.match(r"5 0 \S*main.c:4: iterations depend on each other", done.stdout)


def test_subscripts_that_wrap_are_no_overrun(tmp_path):
    """Only a loop that is to be checked needs a kernel on serial, and so warns that `one` is not listed."""
    bodies = [
        "for (size_t d = (size_t)i - 1; d < 100; d--) y[i] += x[d];",
        "y[i] = x[(unsigned)i + 1 + minus_one];",
        "const int j = (int)(i + large); y[i] = x[j];",
        "const unsigned char none = (unsigned char)256; y[i] = x[i + none];",
        "y[i] = x[i + 1];",
    ]
    clauses = "range(i, 0, 100), in(x, 100), out(y, 100), val(minus_one, large)"
    setup = "static int x[101], y[100]; unsigned minus_one = -1u; int64_t large = 1LL << 32; int one = 1;"
    loops = "".join(f"\nshoal_for(({clauses}), {{ {body} (void)one; }});" for body in bodies)
    done = build_and_run(tmp_path, setup + loops, SHOAL_DEVICE="serial")
    assert re.findall(r"main.c:(\d+): warning", done.stderr) == [str(4 + len(bodies))], done.stderr


def test_a_sure_overrun_fails_cleanly(tmp_path):
    loops = """static int x[100]; int w = 10, rc; struct { int *p; } s = {x};
        shoal_for((range(r, 0, 10), range(c, 0, 10), out(x, 10), val(w), status(rc)), { x[r * w + c] = 1; });
        printf("%d %d %s\\n", rc, x[99], shoal_error());
        shoal_for((range(i, 0, 10), in((s.p), 10), sum(w), status(rc)), { for (int k = 5; k < s.p[i + 1]; k++) w++; });
        printf("%d %s", rc, shoal_error());"""
    first, second = build_and_run(tmp_path, loops, SHOAL_DEVICE="auto").stdout.splitlines()
    assert re.match(r"12 0 x\[\d+\] is outside x \(10 elements\)", first)
    assert second.startswith("12 s.p[10] is outside s.p (10 elements) at i = 9")
