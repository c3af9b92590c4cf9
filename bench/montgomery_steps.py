"""The ceiling that the sieve is held against: a device that does nothing but dependent Montgomery steps.

A step divides a residue by 2^32 modulo a 64-bit number, which advances the sieve's n by 32. Each thread has a modulus
and a chain of its own, tests nothing, and touches no memory. Python checks the first chains' ends.
"""

import ctypes as c
import sys
import time

UINT64, FIRST_MODULUS, FIRST_RESIDUE, CHECKED, TIMED_SECONDS = 9, 42070000000001, 1234567890123, 4, 0.1
STEPS, BLOCK = 1 << 16, 16

# Name: (what starts a chain, one link of it, the residue at its end, the bits that a link divides by).
CHAINS = {
    "steps on x": (
        "uint32_t low;",
        "x = shoal_u64_multiply_add_limb(p, (uint32_t)x * q, x, &low);",
        "x",
        32,
    ),
    # The sieve's own form, with two products and not three: see tools/primes/sieve/scan_device.h.
    "steps on x * q": (
        """uint32_t digit; const uint64_t c = shoal_u64_multiply_add_limb(p, q, 1, &digit);
        x = shoal_u64_multiply_add_limb(x, q, 0, &digit);""",
        "x = shoal_u64_multiply_add_limb(c, digit, x, &digit);",
        "(x << 32 | digit) * shoal_u64_montgomery_inverse(q)",
        32,
    ),
    "full products": (
        "const uint64_t y = p - 1;",
        "x = shoal_u64_montgomery_multiply(x, y, p);",
        "x",
        64,
    ),
}


class Argument(c.Structure):
    _fields_ = (
        ("name", c.c_char_p),
        ("type", c.c_int),
        ("data", c.c_void_p),
        ("count", c.c_int64),
        ("array", c.c_void_p),
    )


def time_chains(shoal, name, threads):
    start, link, end, bits = CHAINS[name]
    clauses = "range(i, 0, threads), inout(ends), sum(total)"
    body = f"""const uint64_t p = {FIRST_MODULUS} + 2 * i; uint64_t x = {FIRST_RESIDUE};
        const uint32_t q = (uint32_t)(0 - shoal_u64_montgomery_inverse(p)); {start}
        for (int block = 0; block < {STEPS // BLOCK}; block++) {{ {link * BLOCK} }}
        x = {end}; total += x; if (i < {CHECKED}) ends[i] = x;"""
    values = {b"threads": (c.c_uint64 * 1)(threads), b"ends": (c.c_uint64 * CHECKED)(), b"total": (c.c_uint64 * 1)()}
    arguments = (Argument * len(values))(*(Argument(key, UINT64, c.addressof(v), len(v)) for key, v in values.items()))
    began = time.perf_counter()
    if shoal.shoal_run_loop(clauses.encode(), body.encode(), None, len(values), arguments, 0):
        sys.exit(shoal.shoal_error().decode())
    seconds = time.perf_counter() - began
    for i, x in enumerate(values[b"ends"]):
        p = FIRST_MODULUS + 2 * i
        if (x * pow(2, bits * STEPS, p) - FIRST_RESIDUE) % p:
            sys.exit(f"chain {i} of {name} is wrong")
    return seconds


def links_a_second(shoal, name):
    """Chains are added until they keep the device busy for long. Each count runs twice, as the first may compile."""
    threads = 256
    while (seconds := min(time_chains(shoal, name, threads) for _ in range(2))) < TIMED_SECONDS:
        threads *= 2 if seconds > TIMED_SECONDS / 16 else 8
    return threads * STEPS / seconds
