"""Brute force for the tests of `shoal-primes sieve`, and a reader of the files that it writes.

A candidate is (k, n, form), where the form is "+1", "-1" or "twin".
"""

import re

import primes

SIGNS = {"+1": [1], "-1": [-1], "twin": [1, -1]}
SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)


def sieve(folder, *arguments, device="cpu"):
    return primes.succeed(folder, primes.PROGRAM, "sieve", *arguments, "--device", device).stdout.splitlines()


def is_prime(number):
    """Miller and Rabin's test, to bases that make it a proof below 2^64."""
    if number < 2 or any(number % small == 0 for small in SMALL_PRIMES):
        return number in SMALL_PRIMES
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    return all(
        pow(base, number >> twos, number) == 1
        or any(pow(base, number >> twos << step, number) == number - 1 for step in range(twos))
        for base in SMALL_PRIMES
    )


def primes_in(first, last):
    return [number for number in range(first, last + 1) if is_prime(number)]


def box(k, n, form):
    return [(each, exponent, form) for exponent in range(n[0], n[1] + 1) for each in range(k[0] | 1, k[1] + 1, 2)]


def divided_signs(candidate, p):
    k, n, form = candidate
    return [sign for sign in SIGNS[form] if (k * pow(2, n, p) + sign) % p == 0 and (n > 64 or (k << n) + sign > p)]


def factor_lines(candidates, among):
    return [f"{p} | {c[0]}*2^{c[1]}{sign:+}" for p in among for c in candidates for sign in divided_signs(c, p)]


def survivors_of(candidates, among):
    return [candidate for candidate in candidates if not any(divided_signs(candidate, p) for p in among)]


def fill_in(expression, values):
    for letter, value in zip("abc", values, strict=False):
        expression = expression.replace(f"${letter}", str(value))
    k, n, sign, twin = re.fullmatch(r"(\d+)\*2\^(\d+)([+-]1)( & \1\*2\^\2-1)?", expression).groups()
    return int(k), int(n), "twin" if twin else sign


def read_candidates(path):
    """Where the file was sieved to, and its candidates in order."""
    lines = path.read_text().splitlines()
    if newpgen := re.fullmatch(r"(\d+):(P:1:2:1|M:1:2:2|T:0:2:3)", lines[0]):
        form = {"P": "+1", "M": "-1", "T": "twin"}[newpgen[2][0]]
        return int(newpgen[1]), [(*map(int, line.split()), form) for line in lines[1:]]
    lines[0], sieved_to = lines[0].split(" // Sieved to ")
    candidates, expression, value = [], None, None
    for line in lines:
        if line.startswith("ABC "):
            expression, value = line[4:], None
        elif header := re.fullmatch(r"ABCD (.*) \[(\d+)\]", line):
            expression, value = header[1], int(header[2])
            candidates.append(fill_in(expression, [value]))
        else:
            value = None if value is None else value + int(line)
            candidates.append(fill_in(expression, line.split() if value is None else [value]))
    return int(sieved_to), candidates
