"""Every function of shoal/big.h beside GMP's answer, and the three ways to run them."""

import ctypes as c
import itertools
import math
import random

import binding
import machine
import numpy as np
import program
import shoal
from binding import BUILD, ROOT, library

GMP = c.CDLL("libgmp.so.10")


def gmp(name, *operands):
    """The result of mpz_name(result, operands...), and what that returns."""
    numbers = [(c.c_uint64 * 2)() for _ in range(1 + len(operands))]
    for number, value in zip(numbers, (0, *operands), strict=True):
        GMP.__gmpz_init_set_str(number, f"{value:x}".encode(), 16)
    returned = getattr(GMP, f"__gmpz_{name}")(*numbers)
    digits = c.create_string_buffer(4096)
    GMP.__gmpz_get_str(digits, 16, numbers[0])
    for number in numbers:
        GMP.__gmpz_clear(number)
    return int(digits.value, 16), returned


def power(a, exponent, m):
    return gmp("powm", a, exponent, m)[0]


def inverse(a, m):
    value, exists = gmp("invert", a, m) if m > 1 else (0, False)
    return value if exists else 0


def divide(a, b):
    return (gmp("tdiv_q", a, b)[0], gmp("tdiv_r", a, b)[0]) if b else (0, a)


def is_strong(a, base):
    if a % 2 == 0 or a == 1:
        return a == 2
    twos = ((a - 1) & (1 - a)).bit_length() - 1
    first = power(base, a >> twos, a)
    squares = itertools.accumulate(range(twos - 1), lambda x, _: x * x % a, initial=first)
    return base % a == 0 or first == 1 or a - 1 in squares


def is_probable_prime(a):
    return all(is_strong(a, base) for base in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41))


def halves(value, whole):
    return divmod(value, whole)[::-1]


def shifted(a, count, whole, shift):
    return shift(a, count) if 0 <= count < whole.bit_length() - 1 else 0


def count_of(b):
    """From a little below 0 to a little above the largest width."""
    return b % 2**32 % 4200 - 40


# name: (its arguments, what its operands must be, the answer given a, b, m and R). `k` is b's low limb, and `count` is
# count_of(b). A second result goes to `s` or `carry`.
FUNCTIONS = {
    "compare": ("a, b", "any", lambda a, b, m, r: (a > b) - (a < b)),
    "compare_limb": ("a, k", "any", lambda a, b, m, r: (a > b % 2**32) - (a < b % 2**32)),
    "bit_length": ("a", "any", lambda a, b, m, r: a.bit_length()),
    "trailing_zeros": ("a", "any", lambda a, b, m, r: ((a | r) & -(a | r)).bit_length() - 1),
    "bit": ("a, count", "count", lambda a, b, m, r: shifted(a, count_of(b), r, int.__rshift__) & 1),
    "shift_left": ("a, count", "count", lambda a, b, m, r: shifted(a, count_of(b), r, int.__lshift__)),
    "shift_right": ("a, count", "count", lambda a, b, m, r: shifted(a, count_of(b), r, int.__rshift__)),
    "add": ("a, b", "any", lambda a, b, m, r: a + b),
    "add_limb": ("a, k", "any", lambda a, b, m, r: a + b % 2**32),
    "add_carry": ("a, b, &carry", "any", lambda a, b, m, r: halves(a + b + (m % 2**32 != 0), r)),
    "subtract": ("a, b", "any", lambda a, b, m, r: a - b),
    "subtract_limb": ("a, k", "any", lambda a, b, m, r: a - b % 2**32),
    "subtract_borrow": ("a, b, &carry", "any", lambda a, b, m, r: (d := a - b - (m % 2**32 != 0), d < 0)),
    "multiply": ("a, b", "any", lambda a, b, m, r: gmp("mul", a, b)[0]),
    "multiply_limb": ("a, k", "any", lambda a, b, m, r: a * (b % 2**32)),
    "multiply_wide": ("a, b, &s", "any", lambda a, b, m, r: halves(gmp("mul", a, b)[0], r)),
    "square": ("a", "any", lambda a, b, m, r: gmp("mul", a, a)[0]),
    "square_wide": ("a, &s", "any", lambda a, b, m, r: halves(gmp("mul", a, a)[0], r)),
    "divide": ("a, b", "any", lambda a, b, m, r: divide(a, b)[0]),
    "divide_limb": ("a, k", "any", lambda a, b, m, r: divide(a, b % 2**32)[0]),
    "divide_wide": ("a, b, m, &s", "any", lambda a, b, m, r: divide(b * r + a, m)),
    "remainder": ("a, b", "any", lambda a, b, m, r: divide(a, b)[1]),
    "remainder_limb": ("a, k", "any", lambda a, b, m, r: divide(a, b % 2**32)[1] % 2**32),
    "gcd": ("a, b", "common", lambda a, b, m, r: gmp("gcd", a, b)[0]),
    "inverse_mod": ("a, m", "any", lambda a, b, m, r: inverse(a, m)),
    "add_mod": ("a, b, m", "reduced", lambda a, b, m, r: (a + b) % (m or r)),
    "subtract_mod": ("a, b, m", "reduced", lambda a, b, m, r: (a - b) % (m or r)),
    "multiply_mod": ("a, b, m", "any", lambda a, b, m, r: a * b % (m or r)),
    "power_mod": ("a, b, m", "power", lambda a, b, m, r: power(a, b, m or r)),
    "to_montgomery": ("a, m", "odd", lambda a, b, m, r: a * r % m),
    "from_montgomery": ("a, m", "odd", lambda a, b, m, r: a * inverse(r, m) % m),
    "montgomery_multiply": ("a, b, m", "odd", lambda a, b, m, r: a * b * inverse(r, m) % m),
    "montgomery_multiply_limb": ("a, k, m", "odd", lambda a, b, m, r: a * (b % 2**32) * inverse(2**32, m) % m),
    "montgomery_square": ("a, m", "odd", lambda a, b, m, r: a * a * inverse(r, m) % m),
    "montgomery_power": ("a, b, m", "odd power", lambda a, b, m, r: power(a * inverse(r, m), b, m) * r % m),
    "miller_rabin": ("a, b", "prime", lambda a, b, m, r: is_strong(a, b)),
    "is_probable_prime": ("a", "prime", lambda a, b, m, r: is_probable_prime(a)),
}
GIVE_INTEGERS = {"compare", "compare_limb", "bit_length", "trailing_zeros", "bit", "remainder_limb"}
GIVE_INTEGERS |= {"miller_rabin", "is_probable_prime"}
PRODUCTS = ["multiply_wide", "square_wide", "montgomery_multiply", "montgomery_square", "montgomery_multiply_limb"]

# The functions on uint64_t.
PLAIN = {
    name: FUNCTIONS[name]
    for name in FUNCTIONS
    if name in ("divide_wide", "gcd", "miller_rabin")
    or name.endswith("_mod")
    or ("montgomery" in name and "limb" not in name)
} | {
    "multiply_high": ("a, b", "any", lambda a, b, m, r: a * b // r),
    "multiply_add_limb": ("a, k, m, &carry", "any", lambda a, b, m, r: divmod(a * (b % 2**32) + m, 2**32)),
    "montgomery_inverse": ("m", "odd", lambda a, b, m, r: inverse(m, r)),
    "montgomery_reduce": ("~a, b, m", "odd", lambda a, b, m, r: (b * r + r - 1 - a) * inverse(r, m) % m),
    "is_prime": ("a", "prime", lambda a, b, m, r: gmp("nextprime", max(a - 1, 0))[0] == a),
}

# Strong pseudoprimes to the first 1, 2, 4, 7, 11, 12 and 13 prime bases; a Carmichael number; primes of special form.
HARD_CASES = [2047, 1373653, 3215031751, 341550071728321, 3825123056546413051, 318665857834031151167461]
HARD_CASES += [3317044064679887385961981, 561, *range(50), 2**64 - 2**32 + 1, 3 * 2**189 + 1, 2**521 - 1, 2**1279 - 1]
HARD_CASES += [3 * 2**2208 + 1, 2**3217 - 1]


def biased(rng, bits):
    """Runs of ones and zeros, and limbs at their extremes, are what make carries travel and quotients' guesses miss."""
    kind, length = rng.randrange(6), rng.choice([bits, bits, rng.randint(0, bits)])
    if kind == 0:
        return rng.getrandbits(length)
    if kind == 1:
        return (2**length + rng.randint(-3, 2)) % 2**bits
    if kind == 2:
        return (2**length - 1) ^ sum({2 ** rng.randrange(bits) - 1 for _ in range(rng.randrange(4))}) % 2**bits
    extremes = [0, 2**32 - 1] if kind == 3 else [0, 1, 2**31 - 1, 2**31, 2**32 - 2, 2**32 - 1, rng.getrandbits(32)]
    return sum(rng.choice(extremes) << 32 * k for k in range(bits // 32)) % 2**length


def operands(rng, bits, kind):
    a, b, m = (biased(rng, bits) for _ in range(3))
    whole = 2**bits
    if "odd" in kind:
        m |= 1
    if kind == "reduced" or "odd" in kind:
        a, b = (rng.choice([x, x, -1 - x % 3]) % (m or whole) for x in (a, b))
    if "power" in kind and bits > 512 and rng.randrange(8):
        b %= 2**70
    if kind == "count":
        b = rng.randrange(min(bits + 80, 4200))
    if kind == "common":
        factor = biased(rng, bits) >> bits // 2
        a, b = (a >> bits // 2) * rng.choice([1, factor]), rng.choice([b, (b >> bits // 2) * factor])
    if kind == "prime":
        hard = rng.choice([x for x in HARD_CASES if x < whole])
        a = rng.choice([a, hard, hard, gmp("nextprime", a % 2**512)[0] % whole])
    if kind == "any" and rng.randrange(8) == 0:
        b = (rng.choice([a, m]) + rng.randint(-1, 1)) % whole
    return a, b, m


class Trial:
    """Cases for some functions at one width. `bits` is None for those on uint64_t."""

    def __init__(self, bits, count, names=None):
        self.table, self.bits, self.is_plain = FUNCTIONS if bits else PLAIN, bits or 64, not bits
        self.names = list(names or self.table)
        rng = random.Random(bits or 0)
        self.cases = []
        for name in self.names:
            kind = self.table[name][1]
            share = min(1, 128 / self.bits) if "power" in kind or kind == "prime" else 1
            self.cases += [(name, operands(rng, self.bits, kind)) for _ in range(math.ceil(count * share))]
        self.chosen = np.array([self.names.index(name) for name, _ in self.cases], np.int32)
        data = b"".join(x.to_bytes(self.bits // 8, "little") for _, three in self.cases for x in three)
        self.given = np.frombuffer(data, np.uint32)
        self.results = np.zeros(len(self.cases) * 2 * self.bits // 32, np.uint32)

    def statement(self, name):
        arguments = self.table[name][0]
        if self.is_plain:
            return f"a = shoal_u64_{name}({arguments});" + (" s = carry;" if "carry" in arguments else "")
        call = f"shoal_big_{name}({arguments})"
        if name in GIVE_INTEGERS:
            return f"shoal_big_set(&a, (uint64_t)(int64_t){call} & 0xFFFFFFFF);"
        return f"a = {call};" + (" shoal_big_set(&s, carry);" if "carry" in arguments else "")

    def body(self):
        """Reads case i. Each result replaces an operand."""
        limbs = self.bits // 32
        loads = "".join(f"shoal_big_load(&{x}, &given[(3 * i + {k}) * {limbs}]);" for k, x in enumerate("xyz"))
        if self.is_plain:
            take = ", ".join(
                f"{to} = (uint64_t){x}.limb[1] << 32 | {x}.limb[0]" for to, x in zip("abm", "xyz", strict=True)
            )
            take, give = (
                f"uint64_t {take}, s = 0; uint32_t k = y.limb[0], carry;",
                "shoal_big_set(&x, a); shoal_big_set(&y, s);",
            )
        else:
            take = """number a = x, b = y, m = z, s = {{0}}; uint32_t k = b.limb[0], carry = m.limb[0];
                int count = (int)(k % 4200) - 40;"""
            give = "x = a; shoal_big_resize(&y, s);"
        cases = "\n".join(f"case {k}: {self.statement(name)} break;" for k, name in enumerate(self.names))
        return f"""typedef shoal_big{self.bits} number; number x, y, z; {loads} {take}
            switch (chosen[i]) {{ {cases} }} {give}
            shoal_big_store(x, &results[2 * i * {limbs}]); shoal_big_store(y, &results[(2 * i + 1) * {limbs}]);"""

    def run_text(self):
        clauses = "range(i, 0, n), in(chosen), in(given), out(results)"
        shoal.loop(clauses, self.body(), n=len(self.cases), chosen=self.chosen, given=self.given, results=self.results)
        return self

    def kernel(self):
        return f"""SHOAL_KERNEL void trial(int n, const int *chosen, const uint32_t *given, uint32_t *results) {{
            const int64_t i = shoal_global_index(); if (i < n) {{ {self.body()} }} }}"""

    def run_group(self):
        self.results = run_kernel(self.kernel(), len(self.cases), self.chosen, self.given, self.results)
        return self

    def run_compiled(self, folder, compiler, *flags):
        loop = f"""shoal_for((range(i, 0, n), in(chosen, n), in(given, {self.given.size}),
                              out(results, {self.results.size})), {{ {self.body()} }});"""
        run_compiled(folder, compiler, flags, "const int *chosen, const uint32_t *given, uint32_t *results", loop,
                     len(self.cases), self.chosen, self.given, self.results)  # fmt: skip
        return self

    def check(self):
        whole, rows = 2**self.bits, self.results.reshape(len(self.cases), 2, -1)
        for (name, three), row in zip(self.cases, rows, strict=True):
            wanted = self.table[name][2](*three, whole)
            wanted = wanted if isinstance(wanted, tuple) else (wanted, 0)
            wanted = [x % (2**32 if name in GIVE_INTEGERS else whole) for x in wanted]
            got = [int.from_bytes(half.tobytes(), "little") for half in row]
            assert got == wanted, f"{name}, {self.bits} bits: {[hex(x) for x in three]} gave {[hex(x) for x in got]}"


def run_kernel(source, n, *arrays):
    """Runs the kernel `trial` on n threads or a few more, and returns its last array."""
    library.shoal_kernel_create.restype = c.c_void_p
    kernel = c.c_void_p(library.shoal_kernel_create(source.encode(), b"trial", None, 32, None))
    binding.check(not kernel)
    kept = []
    bindings = [binding.bind("x", value, kept) for value in (n, *arrays)]
    values = b"".join(bytes(each)[binding.Binding.kind.offset :] for each in bindings)
    binding.check(library.shoal_kernel_launch(kernel, c.c_int64(-(-n // 32)), len(bindings), values))
    result = binding.download(kept[-1])
    for array in kept:
        library.shoal_free(array)
    library.shoal_kernel_free(kernel)
    return result


def run_compiled(folder, compiler, flags, parameters, statements, n, *arrays):
    """Builds a function as a user would, and calls it in this process."""
    machine.need(compiler)
    source = folder / ("trial.cpp" if "++" in compiler else "trial.c")
    linkage = 'extern "C" ' if "++" in compiler else ""
    source.write_text(
        f"#include <shoal.h>\n#include <shoal/big.h>\n{linkage}void trial(int n, {parameters}) {{ {statements} }}\n"
    )
    options = [program.COMPILERS[compiler], *program.WARNINGS, *flags, f"-I{ROOT / 'include'}", "-shared", "-fPIC"]
    machine.output_of(compiler, *options, source, "-o", folder / "trial.so", f"-L{BUILD / 'lib'}", "-lshoal", "-lm")
    c.CDLL(str(folder / "trial.so")).trial(n, *(array.ctypes.data_as(c.c_void_p) for array in arrays))
