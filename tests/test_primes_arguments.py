"""The command line of shoal-primes, and numbers as people type them."""

import math
import random
import re

import pytest
from primes import COUNT, PROGRAM, is_built, names_in, run, succeed

pytestmark = is_built

COMMANDS = ["tf", "sieve", "ecm", "ll", "prp", "llr", "work"]
NUMBERS = {
    "0": 0,
    "007": 7,
    " +12 ": 12,
    "1_000_000": 10**6,
    "42070e9": 42070 * 10**9,
    "9007199254740993e3": 9007199254740993000,  # which a double cannot hold
    "1.5E+6": 1500000,
    "2500e-2": 25,
    "0xFFff_ffff": 2**32 - 1,
    "5K+5M+5G+5T+5P": 5005005005005000,
    "1k+1m+1g+1t+1p": 2**10 + 2**20 + 2**30 + 2**40 + 2**50,
    "1.5k": 1536,
    "2^64": 2**64,
    "2**3**2": 512,
    "10 - 2 - 3": 5,
    "-2^2+5": 1,
    "(2^1061+1)/3": (2**1061 + 1) // 3,
    "(2^8000-1)/(2^4000-1)": 2**4000 + 1,
    "M127": 2**127 - 1,
    "F7": 2**128 + 1,
    "30!+1": math.factorial(30) + 1,
    "7!!*11#": 105 * 2310,
    "2^4096-1": 2**4096 - 1,
}
NOT_NUMBERS = {
    "abc": "not a number",
    "12x": "not a number",
    "1 000": "not a number",
    "1__0": "not a number",
    "1,000": "comma",
    "1.5": "not a whole number",
    "2^-1": "not a whole number",
    "-5": "negative",
    "2^": "lacks a number",
    "(1+2": "`\\)`",
    "1+2)": "too many",
    "7/0": "zero",
    "(2^1061-1)/3": "remainder",
    "2^4096": "4097 bits, and the limit is 4096",
    "9^9^9^9": "too large",
    "1e99999999999999999999": "too large",
    "(2^60000)^60000": "too large",
    "99999999!": "too large",
    "F40": "too large",
    "(" * 5000 + "1": "nested",
    "-" * 5000 + "1": "nested",
    "1" * 30000: "longer than",
}


def read(folder, option, text):
    return run(folder, *COUNT, 0, f"{option}={text}")


@pytest.mark.parametrize("text", NUMBERS)
def test_a_number(tmp_path, text):
    assert read(tmp_path, "--number", text).stdout.split()[0] == str(NUMBERS[text])


@pytest.mark.parametrize("text", NOT_NUMBERS, ids=lambda text: text[:24])
def test_what_is_no_number_is_refused(tmp_path, text):
    done = read(tmp_path, "--number", text)
    assert (done.returncode, done.stdout) == (2, "")
    assert re.fullmatch(f'shoal-primes: --number: ".{{1,63}}" .*{NOT_NUMBERS[text]}.*\n', done.stderr)


def test_expressions_agree_with_python(tmp_path):
    generator = random.Random(6)

    def expression(depth):
        if not depth:
            return str(generator.choice([0, 1, 2, 3, 2**32 - 1, 2**64])) + generator.choice(["", "**2"])
        text = expression(depth - 1) + generator.choice(["+", "-", "*", " * -"]) + expression(depth - 1)
        return generator.choice([text, f"({text})"])

    for text in (f"({expression(3)})**2" for _ in range(25)):
        assert read(tmp_path, "--number", text.replace("**", "^")).stdout.split()[0] == str(eval(text)), text


@pytest.mark.parametrize(
    ("text", "ends"), [("3:9_999", [3, 9999]), ("2^64 : 2^65", [2**64, 2**65]), ("2^5-1", [31, 31])]
)
def test_a_range(tmp_path, text, ends):
    assert read(tmp_path, "--range", text).stdout.split()[:2] == list(map(str, ends))


@pytest.mark.parametrize("text", ["9:3", "3:", ":3", "1:2:3", "9999-3", "3..9", "1e6-2e6"])
def test_what_is_no_range_is_refused(tmp_path, text):
    done = read(tmp_path, "--range", text)
    assert done.returncode == 2
    assert re.search("is not a range|ends before it starts", done.stderr)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("", "a command is missing"),
        ("factor 11", 'no command "factor"'),
        ("tf 11 1", "an argument is missing. Usage: shoal-primes tf P"),
        ("tf 11 1 10 12", '"12" is one argument too many'),
        ("tf 11 1 10 --b1 5", "tf has no option --b1"),
        ("tf 11 1 10 --device", "--device needs a value"),
        ("tf 11 1 10 --k --quiet", "--k needs a value"),
        ("tf 11 1 10 --quiet=yes", "--quiet takes no value"),
        ("tf 11 1 10 -d cpu --device cpu", "given twice"),
        ("tf 11 1 10 --checkpoint nan", "not a time"),
        ("tf M 1 10", "not a number"),
        ("tf 2^32+15 1 10", "from 2 to 4294967295"),
        ("tf -11 1 10", "from 2 to 4294967295"),
    ],
)
def test_wrong_usage(tmp_path, line, complaint):
    done = run(tmp_path, PROGRAM, *line.split())
    assert (done.returncode, done.stdout, names_in(tmp_path)) == (2, "", [])
    assert complaint in done.stderr


def test_an_unknown_device_fails_the_job(tmp_path):
    done = run(tmp_path, PROGRAM, "tf", 11, 1, 10, "--device", "tpu", "--checkpoint", 1)
    assert (done.returncode, done.stdout, names_in(tmp_path)) == (1, "", [])
    assert "unknown device 'tpu'" in done.stderr


def test_options_may_come_anywhere_and_override_the_setting(tmp_path):
    done = succeed(tmp_path, PROGRAM, "--device", "cpu", "TF", "m11", "--quiet", 1, 10, SHOAL_DEVICE="tpu")
    assert re.findall(r"factor: (\d+) .* cpu\]", done.stdout) == ["23", "89"]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(tmp_path, command):
    assert f"shoal-primes {command} " in succeed(tmp_path, PROGRAM, "--help").stdout.partition("Examples:")[2]
    shown = succeed(tmp_path, PROGRAM, command, "--help").stdout
    assert shown == succeed(tmp_path, PROGRAM, "help", command).stdout
    assert f"shoal-primes {command}" in shown.partition("--device")[2]
