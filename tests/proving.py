"""The lines that ll, prp and llr should print, from the definitions."""

import itertools
import math
import random

PROVED_BELOW = 3317044064679887385961981


def jacobi(a, n):
    a, sign = a % n, 1
    while a:
        twos = (a & -a).bit_length() - 1
        a >>= twos
        sign *= (-1) ** ((twos % 2 and n % 8 in (3, 5)) + (a % 4 == n % 4 == 3))
        a, n = n % a, a
    return sign if n == 1 else 0


def lucas(base, index, modulus):
    """V_index, as the trace of a power of x modulo x^2 - base*x + 1."""
    a, b = 0, 1
    for bit in f"{index:b}":
        a, b = (a * a * base + 2 * a * b) % modulus, (b * b - a * a) % modulus
        if bit == "1":
            a, b = a * base + b, -a
    return (a * base + 2 * b) % modulus


def is_prime(number):
    if number < 2**20:
        return number > 1 and all(number % divisor for divisor in range(2, math.isqrt(number) + 1))
    generator = random.Random(1)
    bases = (generator.randrange(2, 2**20) for _ in range(20 if number < 2**200 else 2))
    return number % 2 == 1 and all(pow(a, number // 2, number) == jacobi(a, number) % number > 0 for a in bases)


def prime_line(name, number, kind="prime"):
    return f"{name} is {kind}! ({len(str(number))} decimal digits)"


def composite_line(name, label, residue):
    return f"{name} is not prime.  {label}: {residue % 2**64:016X}"


def ll_line(exponent):
    number = 2**exponent - 1
    residue = lucas(4, 2 ** (exponent - 2), number) if exponent > 2 else 0
    return composite_line(f"M{exponent}", "LL Res64", residue) if residue else prime_line(f"M{exponent}", number)


def prp_line(exponent):
    number = 2**exponent - 1
    residue = pow(3, number - 1, number) if exponent > 2 else 1
    if residue == 1:
        return prime_line(f"M{exponent}", number, "a probable prime")
    return composite_line(f"M{exponent}", "PRP Res64", residue)


def interim_line(command, exponent, count):
    number = 2**exponent - 1
    residue = lucas(4, 2**count, number) if command == "ll" else pow(3, 2**count, number)
    return f"M{exponent} after {count} iteration{'s' * (count != 1)}.  {command.upper()} Res64: {residue % 2**64:016X}"


def llr_line(k, n, c):
    name, number = f"{k}*" * (k != 1) + f"2^{n}{c:+}", k * 2**n + c
    if number < 2:
        return f"{name} is not prime."
    while k % 2 == 0:
        k, n = k // 2, n + 1
    has_theorem = n >= 3 and k < 2**n and math.isqrt(number) ** 2 != number
    if is_prime(number):
        return prime_line(name, number, "prime" if has_theorem or number < PROVED_BELOW else "a probable prime")
    if has_theorem and c == 1:
        base = next(a for a in itertools.count(3) if is_prime(a) and jacobi(a, number) == -1)
        return composite_line(name, "Proth RES64", pow(base, number // 2, number) + 1)
    residue = pow(3, number - 1, number)
    if residue != 1 or not has_theorem:
        return composite_line(name, "RES64", residue)
    rodseth = (p for p in itertools.count(3) if (jacobi(p - 2, number), jacobi(p + 2, number)) == (1, -1))
    return composite_line(name, "LLR Res64", lucas(4 if k % 3 else next(rodseth), k * 2 ** (n - 2), number))
