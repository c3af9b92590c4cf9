"""The operands, as arithmetic.h makes them on a device. All but keys repeat, which gives answers closed forms."""

import functools

import numpy as np

PERIOD = 10007
# The element's size for each filling, in the order of worker.h.
FILLINGS = {"real": 4, "short": 2, "signed": 4, "byte": 1, "key": 4, "complex": 8}
TAG_BITS = 0x2AAAAAAA
single = np.float32


@functools.cache
def period(seed, filling="real"):
    level = ((np.arange(PERIOD, dtype=np.int64) * 7919 + 1009 * seed) % PERIOD) ** 3 % PERIOD
    if filling == "complex":
        return period(seed, "signed") + np.complex64(1j) * period(seed + 1, "signed")
    return {
        "real": (level + 1).astype(single) * single(0.0001),
        "short": (level * 6 - 28000).astype(np.int16),
        "signed": (level - 5000).astype(single) * single(0.0002),
        "byte": (level % 256).astype(np.uint8),
    }[filling]


def periodic_run(values, start, stride, count):
    """The distinct terms of a strided run, in double, and how often each occurs."""
    steps = np.arange(min(count, PERIOD))
    terms = values[(start % PERIOD + stride % PERIOD * steps) % PERIOD].astype(np.float64)
    return terms, count // PERIOD + (steps < count % PERIOD)


def periodic_sum(values, start, stride, count):
    """Not by np.dot, which wakes OpenBLAS's threads: they would go on spinning while the next job is timed."""
    terms, counts = periodic_run(values, start, stride, count)
    return (terms * counts).sum()


def shuffled(index, count):
    """A permutation of range(count), for 64-bit integers of any array library."""
    block = count & -count
    bits = block.bit_length() - 1
    low = index & (block - 1)
    for _ in range(3):
        low = (low * 0x2C1B3C6D + 12345) & (block - 1)
        low = low ^ (low >> (bits // 2 + 1))
    return low * (count // block) + (index >> bits)


def ranked(rank, count, seed):
    """With seed 1, the key that has this rank among `count`, spread over all of int32; with 2, the value beside it."""
    spread = 2**32 // count
    return rank * spread + rank * 40503 % 65521 % spread - 2**31 if seed == 1 else (rank ^ TAG_BITS) & (2**31 - 1)
