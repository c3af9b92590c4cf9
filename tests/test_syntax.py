"""How formulas are written, what is said of those that cannot be read, and the stated limits."""

import numpy as np
import pytest
from binding import ShoalError, evaluate
from machine import thin_out
from oracle import assert_same, check

A = np.arange(6, dtype="int32").reshape(2, 3)


@pytest.mark.parametrize(
    "formula",
    [
        "sum(a, axis=-2)",
        "np.sum(a, (0,),)",
        "numpy.sum(a, keepdims=False, axis=1 - 1)",
        "a.sum(0)",
        "(a) . sum ( axis = (0) )",
        "sum(a, first)",
        "\n# column totals\r\nt = sum(a,  # of a\n\t0)\n\nt;\n",
    ],
)
def test_spellings_of_one_sum(device, formula):
    assert_same(evaluate(formula, a=A, first=0), A.sum(0))


def test_bound_names_hide_constants(device):
    check("e + pi + np.pi", e=1.0, pi=2.0)


# The caret belongs under the character after the `?`.
@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("?", "the formula ends"),
        ("a +?", "the formula ends"),
        ("a +?\n1", "the line ends"),
        ("(a + 1?", "expected an operator or `)`"),
        ("a + 1?)", "expected an operator, not `)`"),
        ("a ?a", "expected an operator"),
        ("a + ?* 2", "expected a name, a number or `(`"),
        ("a + ?b", "`b` is not bound"),
        ("x = 1\ny = x + ?z\ny", "`z` is not bound"),
        ("sum(a, keepdims=?true)", "`true` is not bound: a formula spells it `True`"),
        ("2 * ?M_PI", "spells it `pi`"),
        ("?total(a)", "unknown function `total`"),
        ("1 + ?maen(a)", "unknown function `maen`: did you mean `mean`?"),
        ("np.?Sqrt(a)", "did you mean `sqrt`?"),
        ("linalg.?nrom(a)", "did you mean `linalg.norm`?"),
        ("a.?reshap(6)", "did you mean `reshape`?"),
        ("a.?abs()", "unknown method `abs`: write abs(...)"),
        ("a.?sum", "is a method: call it"),
        ("a.?length", "unknown attribute `length`"),
        ("?2(a)", "cannot be called"),
        ("?sqrt(a, 2)", "takes one argument"),
        ("?sum()", "sum needs the argument `a`: it is sum(a, axis=None, "),
        ("max(a, 0, ?1)", "too many arguments"),
        ("sum(a, axis=0, ?axis=1)", "more than one `axis`"),
        ("sum(a, ?out=a)", "has no argument `out`"),
        ("sum(axis=0, ?a)", "without a name after"),
        ("sum(a, ?a)", "`axis` of sum must be an integer, not an array of int32"),
        ("a[0, ?7]", "out of range"),
        ("a[0:1:2?:3]", "expected `,` or `]`"),
        ("a[0] ?= 1; a", "only a name can be assigned to"),
        ("x = a; x +?= 1; x", "as in `x = x + 1`"),
        ("a ?if a else 1", "use where("),
        ("a.astype(?'int8)", "no closing quotation mark"),
        ("a ?+ None", "not None"),
        ("1 + ?sum(a, 5)", "no axis 5"),
        ("0 < a ?< 3", "cannot be chained"),
        ("a > 0 ?and a < 3", "use &, | and ~"),
        ("a ?& 1.5", "does not apply to float64"),
        ("?2a", "to multiply, write *"),
        ("?1.2.3", "not a number"),
        ("?1e", "not a number"),
        ("?017", "octal is written 0o17"),
        ("?0x", "no digits"),
        ("?18446744073709551616", "more than 64 bits"),
        ("2 ?** 64", "more than 64 bits"),
        ("x = a?", "the formula's result"),
        ("a; ?a", "nothing after the result"),
        ("a ?\N{MULTIPLICATION SIGN} 2", "not `\N{MULTIPLICATION SIGN}`"),
    ],
)
def test_an_error_points_at_its_place(device, marked, message):
    with pytest.raises(ShoalError) as caught:
        evaluate(marked.replace("?", ""), a=A)
    line = next(line for line in marked.split("\n") if "?" in line)
    said, *shown = str(caught.value).split("\n")
    assert message in said
    assert shown == ["  " + line.replace("?", ""), "  " + " " * line.index("?") + "^"]


def test_a_long_line_is_shown_around_the_error(device):
    with pytest.raises(ShoalError) as caught:
        evaluate("1 + " * 300 + "$" + " + 1" * 300)
    _, line, caret = str(caught.value).split("\n")
    assert len(line) < 130
    assert line[caret.index("^")] == "$"


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        pytest.param("(" * 200 + "a" + ")" * 200, "nests more than 200 deep", id="parentheses"),
        pytest.param("-" * 60000 + "a", "nests more than 200 deep", id="signs"),
        pytest.param("a" + " " * 65536, "longer than 65536 bytes", id="length"),
        pytest.param("1" * 128, "127 characters at most", id="digits"),
        pytest.param("[" * 9 + "1" + "]" * 9, "8 axes at most", id="lists"),
        pytest.param("x = (1, 1);" + "x = (x, x, x);" * 15 + "1", "may hold 65536 items", id="tuples"),
        pytest.param("a" + "+a" * 4096, "more than 4096 terms", id="terms"),
        pytest.param(
            "sum(arange(2**40)" + "+1" * 200 + ")", "more arrays and numbers than a kernel takes", id="operands"
        ),
        pytest.param("a" + ",a" * 32, "32 results at most", id="results"),
        pytest.param("".join(f"x{k}=a;" for k in range(257)) + "a", "256 names at most", id="names"),
    ],
)
def test_a_limit_is_stated(device, formula, message):
    with pytest.raises(ShoalError, match=message):
        evaluate(formula, a=A)


def test_formulas_at_the_limits_work(device):
    assert_same(evaluate("(" * 199 + "a" + ")" * 199 + " " * 65137, a=A), A)
    assert_same(evaluate("".join(f"x{k}=a;" for k in range(256)) + "x255" + ",a" * 31, a=A)[31], A)
    arrays = {f"a{k}": np.array([k, -k]) for k in range(100)}
    check(" + ".join(arrays), **arrays)


def test_work_that_is_too_much_for_a_kernel_is_split(device):
    thin_out(device)
    check("a" + "+a" * 1500 + ", sum(a" + "+1" * 300 + ")", a=A)
    arrays = {f"a{k}": np.array([k, -k]) for k in range(200)}
    check(" + ".join(arrays), **arrays)


def test_a_name_that_is_used_twice_is_computed_once(device):
    check("x = a;" + "x = x + x;" * 30 + "x", a=A)
