"""How formulas are written, what is said of those that cannot be read, and the stated limits."""

import numpy as np
import pytest
from binding import ShoalError, evaluate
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


# The caret belongs under the character after the `@`.
@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("@", "the formula ends"),
        ("a +@", "the formula ends"),
        ("a +@\n1", "the line ends"),
        ("(a + 1@", "expected an operator or `)`"),
        ("a + 1@)", "expected an operator, not `)`"),
        ("a @a", "expected an operator"),
        ("a + @* 2", "expected a name, a number or `(`"),
        ("a + @b", "`b` is not bound"),
        ("x = 1\ny = x + @z\ny", "`z` is not bound"),
        ("@total(a)", "unknown function `total`"),
        ("a.@abs()", "unknown method `abs`"),
        ("a.sum@", "expected `(`"),
        ("sum(a, 0, @1)", "takes an array, then `axis`"),
        ("sum(a, axis=0, @axis=1)", "once each"),
        ("sum(a, @a)", "an axis is an integer"),
        ("1 + @sum(a, 5)", "no axis 5"),
        ("0 < a @< 3", "cannot be chained"),
        ("a > 0 @and a < 3", "use &, | and ~"),
        ("a @& 1.5", "does not apply to float64"),
        ("@2a", "to multiply, write *"),
        ("@1.2.3", "not a number"),
        ("@1e", "not a number"),
        ("@017", "octal is written 0o17"),
        ("@0x", "no digits"),
        ("@18446744073709551616", "more than 64 bits"),
        ("2 @** 64", "more than 64 bits"),
        ("x = a@", "the formula's result"),
        ("a; @a", "nothing after the result"),
        ("a @\N{MULTIPLICATION SIGN} 2", "not `\N{MULTIPLICATION SIGN}`"),
    ],
)
def test_an_error_points_at_its_place(device, marked, message):
    with pytest.raises(ShoalError) as caught:
        evaluate(marked.replace("@", ""), a=A)
    line = next(line for line in marked.split("\n") if "@" in line)
    said, *shown = str(caught.value).split("\n")
    assert message in said
    assert shown == ["  " + line.replace("@", ""), "  " + " " * line.index("@") + "^"]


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
        pytest.param("a" + "+a" * 1024, "more than 1024 operations", id="operations"),
        pytest.param("a" + "+a" * 4096, "more than 4096 terms", id="terms"),
        pytest.param("a" + "+1" * 100, "more than 100 arrays and numbers", id="operands"),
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


def test_a_name_that_is_used_twice_is_computed_once(device):
    check("x = a;" + "x = x + x;" * 30 + "x", a=A)
