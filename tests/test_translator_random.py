"""Random loop bodies, free of undefined and unspecified behaviour, give the serial answer on every device.

SHOAL_TEST_SEED picks another set of bodies."""

import os
import random

import machine
import pytest
from test_translator import build

SIGNED = ["signed char", "char", "short", "int", "long", "long long", "int64_t"]
WIDE_UNSIGNED = ["unsigned", "unsigned long", "unsigned long long", "uint32_t"]
WHOLE = [*SIGNED, *WIDE_UNSIGNED, "unsigned char", "uint16_t", "_Bool"]
REAL = ["float", "double"]
WHOLE_LITERALS = ["0", "1", "-1", "7u", "'a'", "255", "-128", "65535", "2147483647", "0x80000000", "4294967296", "-5LL"]
WHOLE_LITERALS += ["0x9E3779B97F4A7C15ULL", "3ul", "sizeof(struct mixed)", "LOW", "HIGH", "i"]
REAL_LITERALS = ["0.1f", "0.1", "-2.5f", "1e-3", "3.0f", "1e10", "0x1p-140f", "16777217.0"]

SHARED = """
enum level { LOW = -3, HIGH = 1000 };
struct mixed { short small; unsigned long long wide; float real; unsigned char bytes[4]; };
static const int table[4] = {-7, 0, 99, 1 << 30};
static inline uint64_t mix(uint64_t hash, uint64_t value) { return (hash ^ value ^ hash >> 29) * 0x100000001B3ull; }
static inline uint64_t bits(double x) { uint64_t word = 1; if (x == x) memcpy(&word, &x, 8); return word; }
static inline double tame(double x) { return x > -30000 && x < 30000 ? x : 1.5; }
static inline int pick(const int *from, unsigned at) { return from[at & 3]; }
static inline struct mixed stir(struct mixed m, struct mixed *other) { m.wide += other->bytes[1]++; return m; }
"""

PROGRAM = """
#include <math.h>
#include <shoal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
SHOAL_SHARED(shared, %(shared)s);
enum { COUNT = 64, BODIES = %(count)d };
static int x[COUNT + 4];
static void run(const char *device, uint64_t got[COUNT][BODIES]) {
%(loops)s
}
int main(int count, char **arguments) {
    static uint64_t got[COUNT][BODIES], wanted[COUNT][BODIES];
    for (int k = 0; k < COUNT + 4; k++) x[k] = (int)shoal_random(1, k) >> k %% 32;
    run("serial", wanted);
    run(arguments[1], got);
    for (int body = 0; body < BODIES; body++)
        for (int k = 0; k < COUNT; k++)
            if (got[k][body] != wanted[k][body]) { printf("%%d\\n", body); break; }
}
"""


class Body:
    """Expressions have no side effects. Signed arithmetic gets small operands, and reals are tamed before a cast."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.choose = self.random.choice
        self.wholes = {f"w{k}": self.choose(WHOLE) for k in range(5)}
        self.reals = {f"r{k}": self.choose(REAL) for k in range(3)}

    def whole_place(self):
        return self.choose([*self.wholes, *self.wholes, "s.small", "p->wide", "t.bytes[i & 3]", "own[w0 & 3]"])

    def real_place(self):
        return self.choose([*self.reals, "p->real"])

    def whole(self, depth):
        if depth == 0:
            return self.choose([self.whole_place(), self.whole_place(), self.choose(WHOLE_LITERALS), "q[w1 & 3]"])
        choose, a, b = self.choose, self.whole(depth - 1), self.whole(self.random.randrange(depth))
        forms = [
            lambda: f"({choose(WHOLE)}){a}",
            lambda: f"{a} {choose('&|^')} {b}",
            lambda: f"({choose(WIDE_UNSIGNED[1:3])}){a} {choose('+-*')} {b}",
            lambda: f"(unsigned){a} {choose('+-*')} ({choose(['int', 'short', 'unsigned'])}){b}",
            lambda: f"(short){a} {choose('+-*')} ({choose(['signed char', 'unsigned char', 'short'])}){b}",
            lambda: f"{a} {choose('/%')} (({b} & 127) + 1)",
            lambda: f"{a} >> ({b} & 31)",
            lambda: f"({choose(WIDE_UNSIGNED)}){a} << ({b} & 31)",
            lambda: f"{a} {choose(['<', '>=', '==', '!=', '&&', '||'])} {b}",
            lambda: f"{choose('~!+')}{a}",
            lambda: f"{self.whole(0)} & 1 ? {a} : {b}",
            lambda: f"{self.real(depth - 1)} {choose(['<', '>=', '!='])} {b}",
            lambda: f"({choose(SIGNED[2:])})tame({self.real(depth - 1)})",
            lambda: f"pick({choose(['table', 'own', 'x + i', 'q'])}, {a})",
            lambda: f"{choose(['abs', '__builtin_popcount', '__builtin_popcountll'])}((short){a})",
        ]
        return f"({choose(forms)()})"

    def real(self, depth):
        if depth == 0:
            return self.choose([self.real_place(), self.real_place(), self.choose(REAL_LITERALS)])
        choose, a = self.choose, self.real(depth - 1)
        forms = [
            lambda: f"{a} {choose('+-*/')} {self.real(depth - 1)}",
            lambda: f"{a} {choose('+-*')} {self.whole(depth - 1)}",
            lambda: f"{a} * {self.real(0)} + {self.real(0)}",
            lambda: f"({choose(REAL)}){choose([a, self.whole(depth - 1)])}",
            lambda: f"{choose(['sqrt', 'floor', 'round', 'fabs', 'trunc'])}{choose(['', 'f'])}({a})",
            lambda: f"{self.whole(0)} & 2 ? - {a} : (float){self.whole(depth - 1)}",
        ]
        return f"({choose(forms)()})"

    def block(self, depth, in_loop):
        return "{ " + " ".join(self.statement(depth, in_loop) for _ in range(self.random.randint(1, 3))) + " }"

    def statement(self, depth, in_loop=False):
        choose, k = self.choose, f"k{depth}"
        forms = [
            lambda: f"{self.whole_place()} {choose(['=', '^=', '^=', '|='])} {self.whole(3)};",
            lambda: f"{self.whole_place()} {choose(['+=', '-=', '*='])} (unsigned long long){self.whole(2)};",
            lambda: f"{self.real_place()} {choose(['=', '+=', '*='])} {self.real(3)};",
            lambda: f"p = {self.whole(1)} & 1 ? &s : &t; q = {choose(['table', 'own', 'x + i'])};",
            lambda: choose(
                ["s = stir(t, p);", f"t = (struct mixed){{.real = {self.real(1)}, .small = {self.whole(1)}}};"]
            ),
        ]
        if in_loop:
            forms.append(lambda: f"if ({self.whole(1)} & 1) {choose(['break', 'continue'])};")
        if depth:
            inner = depth - 1
            forms += [
                lambda: f"if ({self.whole(2)}) {self.block(inner, in_loop)} else {self.block(inner, in_loop)}",
                lambda: f"for (int {k} = {self.whole(1)} & 3; {k} < 4; {k}++) {self.block(inner, True)}",
                lambda: f"{{ int {k} = 0; do {self.block(inner, True)} while (++{k} < ({self.whole(1)} & 3)); }}",
                lambda: (
                    f"switch ({self.whole(1)} & 3) {{ case 0: {self.block(inner, in_loop)} "
                    f"case 2: {self.block(inner, in_loop)} break; default: {self.block(inner, in_loop)} }}"
                ),
            ]
        return choose(forms)()

    def text(self, column):
        lines = [
            f"{kind} {name} = x[i + {k % 4}] * {2 * k + 1}ull;" for k, (name, kind) in enumerate(self.wholes.items())
        ]
        lines += [f"{kind} {name} = x[i + {k}] % 1000 / 7.0;" for k, (name, kind) in enumerate(self.reals.items())]
        lines.append("struct mixed s = {1, i, 0.5f, {1, 2}}, t = {.wide = x[i]}, *p = &s;")
        lines.append("int own[4] = {4, x[i], -9}; const int *q = x; uint64_t hash = 0;")
        lines += [self.statement(2) for _ in range(5)]
        values = [
            *self.wholes,
            "s.small",
            "s.wide",
            "t.small",
            "t.wide",
            "t.bytes[i & 3]",
            *(f"own[{k}]" for k in range(4)),
        ]
        values += [f"bits({name})" for name in [*self.reals, "s.real", "t.real"]]
        lines += [f"hash = mix(hash, {value});" for value in values]
        return "{\n" + "\n".join(lines) + f"\ngot[i][{column}] = hash; }}"


def program(seeds, per_loop):
    """The bodies, and a program that prints the position of each one for which its argument's device differs."""
    bodies = [Body(seed).text(column) for column, seed in enumerate(seeds)]
    clauses = "(range(i, 0, COUNT), in(x, COUNT + 4), inout(got, COUNT, BODIES), uses(shared), on(device))"
    loops = [
        f"shoal_for({clauses}, {{ {' '.join(bodies[k : k + per_loop])} }});" for k in range(0, len(bodies), per_loop)
    ]
    return bodies, PROGRAM % {"shared": SHARED, "count": len(bodies), "loops": "\n".join(loops)}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """UBSan, which watches the serial copy, keeps the generator honest."""
    first = 1000 * int(os.environ.get("SHOAL_TEST_SEED", "0"))
    bodies, source = program(range(first, first + 24), per_loop=6)
    options = ["-w", "-fsanitize=undefined,float-cast-overflow", "-fsanitize-undefined-trap-on-error"]
    return bodies, build(tmp_path_factory.mktemp("random"), source, "gcc", *options)


def test_random_bodies_match_serial(built, device):
    bodies, executable = built
    done = machine.run(executable, device)
    assert done.returncode == 0, done.stderr
    assert not done.stdout, f"bodies {done.stdout.split()} differ; the first is {bodies[int(done.stdout.split()[0])]}"


def test_random_bodies_compile_for_cuda(built, mock_cuda):
    done = machine.run(built[1], "cuda", **mock_cuda)
    assert done.returncode == 0, done.stderr
