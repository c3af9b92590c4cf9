"""Chains of Montgomery products and squares in a loop, with a thread and a modulus for each. Python checks one."""

import ctypes as c
import sys
import time

from montgomery_steps import UINT64, Argument

# Bits, and CGBN's products a second on an H100.
WIDTHS = {96: None, 128: None, 256: 1.88e10, 512: 9.16e9, 1024: 3.18e9, 2048: 9.12e8, 4096: 2.32e8}
LINKS = {"products": "shoal_big_montgomery_multiply(x, y, m)", "squares": "shoal_big_montgomery_square(x, m)"}
FILLER, TIMED_SECONDS = 0x9E3779B9, 0.02


def time_chains(shoal, bits, kind, threads, links):
    limbs = bits // 32
    body = f"""shoal_big{bits} m, x, y;
        for (int k = 0; k < {limbs}; k++) m.limb[k] = {FILLER}u + 2 * (uint32_t)i * (k + 1);
        x = y = shoal_big_shift_right(m, 1);
        for (uint64_t link = 0; link < links; link++) x = {LINKS[kind]};
        total += shoal_big_remainder_limb(x, {FILLER}u);
        if (i == 0) end[0] = shoal_big_remainder_limb(x, {FILLER}u);"""
    values = {"threads": threads, "links": links, "end": 0, "total": 0}
    values = {name.encode(): c.c_uint64(value) for name, value in values.items()}
    arguments = (Argument * len(values))(*(Argument(name, UINT64, c.addressof(v), 1) for name, v in values.items()))
    clauses = b"range(i, 0, threads), val(links), inout(end), sum(total)"
    began = time.perf_counter()
    if shoal.shoal_run_loop(clauses, body.encode(), None, len(values), arguments, 0):
        sys.exit(shoal.shoal_error().decode())
    seconds = time.perf_counter() - began
    m = sum(FILLER << 32 * k for k in range(limbs))
    power = pow((m >> 1) * pow(2, -bits, m), links + 1 if kind == "products" else 2**links, m)
    if values[b"end"].value != (power << bits) % m % FILLER:
        sys.exit(f"a chain of {kind} of {bits} bits is wrong")
    return seconds


def links_a_second(shoal, bits, kind):
    """Chains are added until they keep the device busy for long. Each count runs twice, as the first may compile."""
    threads, links = 132 * 8, max(2**27 // bits**2, 32)
    while (seconds := min(time_chains(shoal, bits, kind, threads, links) for _ in range(2))) < TIMED_SECONDS:
        threads *= 4
    return threads * links / seconds
