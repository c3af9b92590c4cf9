"""BLAS level 3, against NumPy in double precision. NaN fills whatever a routine must not read."""

import ctypes as c
import itertools

import binding
import level3
import numpy as np
import pytest
from binding import ShoalError
from level3 import (
    ADJOINT,
    AS_IS,
    DIAGONALS,
    FORMS,
    LEFT,
    LOWER,
    SIDES,
    STORED,
    TRANSPOSED,
    TRIANGLES,
    UNIT,
    UPPER,
    assert_close,
    call,
    inside,
    op,
)
from machine import is_gpu, is_thorough, thin_out
from oracle import sample

PRECISIONS = ["float32", "float64", "complex64", "complex128"]

# CLBlast compiles each routine in each precision apart, which takes a CPU's driver many seconds.
ON_ANY_OPENCL = [("gemm", "float32"), ("her2k", "complex64")]


def select(device, routine, dtype):
    thin_out(device, device == "serial" or (routine, dtype) in ON_ANY_OPENCL)


def sizes(device):
    """m, n and k. The larger make libraries turn to other kernels."""
    small = [(1, 1, 1), (5, 1, 3), (1, 7, 2), (37, 66, 19), (0, 3, 2), (3, 0, 2), (3, 4, 0)]
    return small + [(128, 64, 32), (300, 257, 131)] * is_thorough(device) + [(1030, 1100, 1010)] * is_gpu(device)


def scalars(dtype):
    """alpha and beta."""
    turn = 1 - 0.75j if dtype.startswith("complex") else 1
    return [(1.5 * turn, -0.5 * turn), (1, 0), (0, 2 * turn), (0, 0)]


def wide(matrix):
    return matrix.astype(np.result_type(matrix, np.float64))


def unless_zero(factor, matrix):
    """What is passed for a matrix that is not to be read if its factor is 0."""
    return matrix if factor else np.full_like(matrix, np.nan)


def check_gemm(dtype, m, n, k, forms, alpha, beta):
    a, b, c = sample(dtype, (m, k), 1), sample(dtype, (k, n), 2), sample(dtype, (m, n), 3)
    given = (unless_zero(alpha, op(form, matrix)) for form, matrix in zip(forms, (a, b), strict=True))
    seen = call("gemm", forms, alpha, *given, beta, unless_zero(beta, c))
    assert_close(seen, alpha * (wide(a) @ b) + beta * wide(c), k, (m, n, k, forms, alpha, beta))


@pytest.mark.parametrize("dtype", PRECISIONS)
def test_gemm(device, dtype):
    select(device, "gemm", dtype)
    for size, forms, factors in itertools.product(sizes(device), itertools.product(FORMS, FORMS), scalars(dtype)):
        check_gemm(dtype, *size, forms, *factors)
    if is_gpu(device):
        for size in [(1536, 1536, 1024), (1501, 1403, 1301), (3, 2, 1000003)]:
            check_gemm(dtype, *size, (AS_IS, ADJOINT), 1, 0)
        for size in [(5000011, 2, 3), (2, 5000011, 3)]:
            check_gemm(dtype, *size, (TRANSPOSED, AS_IS), 2, 1)


@pytest.mark.parametrize("dtype", PRECISIONS)
@pytest.mark.parametrize("routine", ["symm", "hemm"])
def test_symmetric_products(device, routine, dtype):
    select(device, routine, dtype)
    for (m, n, _), side, triangle, (alpha, beta) in itertools.product(sizes(device), SIDES, TRIANGLES, scalars(dtype)):
        k = m if side == LEFT else n
        a, b, c = sample(dtype, (k, k), 1), sample(dtype, (m, n), 2), sample(dtype, (m, n), 3)
        a = a + op(TRANSPOSED if routine == "symm" else ADJOINT, a)
        half = np.where(inside(triangle, k), a, np.nan)
        if routine == "hemm" and a.dtype.kind == "c":
            np.fill_diagonal(half.imag, 77)
        seen = call(routine, (side, triangle), alpha, unless_zero(alpha, half), b, beta, unless_zero(beta, c))
        product = wide(a) @ b if side == LEFT else wide(b) @ a
        assert_close(seen, alpha * product + beta * wide(c), k, (m, n, side, triangle, alpha, beta))


@pytest.mark.parametrize("dtype", PRECISIONS)
@pytest.mark.parametrize("routine", ["syrk", "herk", "syr2k", "her2k"])
def test_rank_updates(device, routine, dtype):
    select(device, routine, dtype)
    is_hermitian = routine.startswith("her")
    turned = ADJOINT if is_hermitian else TRANSPOSED
    forms = [AS_IS, turned] if dtype.startswith("complex") else FORMS
    for (n, _, k), triangle, form, (alpha, beta) in itertools.product(sizes(device), TRIANGLES, forms, scalars(dtype)):
        alpha, beta = alpha.real if routine == "herk" else alpha, beta.real if is_hermitian else beta
        a, b, c = sample(dtype, (n, k), 1), sample(dtype, (n, k), 2), sample(dtype, (n, n), 3)
        inputs = [a, b] if "2" in routine else [a]
        product = alpha * (wide(a) @ op(turned, inputs[-1]))
        wanted = product + (op(turned, product) if "2" in routine else 0) + beta * wide(c)
        if is_hermitian:
            np.fill_diagonal(wanted, wanted.diagonal().real)
        given = (unless_zero(alpha, op(form, matrix)) for matrix in inputs)
        before = np.where(inside(triangle, n), unless_zero(beta, c), 5)
        seen = call(routine, (triangle, form), alpha, *given, beta, before)
        label = (n, k, triangle, form, alpha, beta)
        assert_close(seen, np.where(inside(triangle, n), wanted, 5), k, label)
        assert np.all(seen[~inside(triangle, n)] == 5), label
        assert not (is_hermitian and seen.diagonal().imag.any()), label


@pytest.mark.parametrize("dtype", PRECISIONS)
@pytest.mark.parametrize("routine", ["trmm", "trsm"])
def test_triangular_matrices(device, routine, dtype):
    select(device, routine, dtype)
    every = itertools.product(sizes(device), itertools.product(SIDES, TRIANGLES, FORMS, DIAGONALS))
    for turn, ((m, n, _), options) in enumerate(every):
        side, triangle, form, diagonal = options
        alpha, k = scalars(dtype)[turn % 7 == 6][0], m if side == LEFT else n
        a, b = sample(dtype, (k, k), 1) / (10 * k + 10), sample(dtype, (m, n), 2)
        np.fill_diagonal(a, 1 if diagonal == UNIT else 2 + a.diagonal() * k)
        given = np.where(inside(triangle, k), a, np.nan)
        if diagonal == UNIT:
            np.fill_diagonal(given, np.nan)
        factor = op(form, wide(np.where(inside(triangle, k), a, 0)))
        factor = np.linalg.inv(factor) if routine == "trsm" else factor
        wanted = alpha * (factor @ b if side == LEFT else b @ factor)
        assert_close(call(routine, options, alpha, given, b), wanted, k, (m, n, options))


@pytest.mark.parametrize("routine", ["trmm", "trsm"])
def test_a_triangular_routine_with_alpha_0_reads_nothing(device, routine):
    a, b = np.full((3, 3), np.nan, "float32"), np.full((3, 4), np.nan, "float32")
    assert not call(routine, (LEFT, UPPER, AS_IS, STORED), 0, a, b).any()


@pytest.mark.parametrize("routine", ["gemm", "symm", "syrk", "syr2k", "trmm", "trsm"])
def test_the_output_may_be_an_input(device, routine):
    select(device, routine, "float32")
    x = (sample("float32", (150, 150), 1) + 200 * np.eye(150)).astype("float32")
    y = sample("float32", (150, 150), 2)
    options, patterns = {
        "gemm": ((AS_IS, TRANSPOSED), [(2, x, y, 3, x), (2, y, x, 0, x), (2, x, x, 3, x)]),
        "symm": ((LEFT, LOWER), [(2, x, y, 3, x), (2, y, x, 0, x)]),
        "syrk": ((UPPER, AS_IS), [(2, x, 3, x)]),
        "syr2k": ((LOWER, TRANSPOSED), [(2, x, y, 3, x), (2, y, x, 0, x)]),
    }.get(routine, ((LEFT, UPPER, TRANSPOSED, STORED), [(2, x, x)]))
    for arguments in patterns:
        assert np.array_equal(call(routine, options, *arguments), call(routine, options, *arguments[:-1], x.copy()))


REAL, COMPLEX = np.ones((2, 2), "float32"), np.ones((2, 2), "complex64")


@pytest.mark.parametrize(
    ("routine", "options", "arguments", "message"),
    [
        ("gemm", (AS_IS, UPPER), (1, REAL, REAL, 0, REAL), "got 121 where it takes SHOAL_AS_IS"),
        ("symm", (UPPER, LEFT), (1, REAL, REAL, 0, REAL), "where it takes SHOAL_LEFT"),
        ("syrk", (0, AS_IS), (1, REAL, 0, REAL), "where it takes SHOAL_UPPER"),
        ("trsm", (LEFT, UPPER, AS_IS, 1), (1, REAL, REAL), "where it takes SHOAL_STORED_DIAGONAL"),
        ("gemm", (AS_IS, AS_IS), (1, REAL[0], REAL, 0, REAL), r"takes matrices, and `a` has the shape \(2,\)"),
        ("gemm", (AS_IS, AS_IS), (1, REAL.astype(int), REAL, 0, REAL), "`a` is int64"),
        ("gemm", (AS_IS, AS_IS), (1, REAL, REAL, 0, COMPLEX), "`a` is float32 and `c` is complex64"),
        ("gemm", (AS_IS, TRANSPOSED), (1, REAL, REAL[:, :1], 0, REAL), r"`b` must have the shape \(2, 2\)"),
        ("gemm", (TRANSPOSED, AS_IS), (1, REAL[:, :1], REAL, 0, REAL), r"`c` must have the shape \(1, 2\)"),
        ("symm", (LEFT, UPPER), (1, REAL, REAL[:1], 0, REAL[:1]), r"`a` must have the shape \(1, 1\)"),
        ("syr2k", (UPPER, AS_IS), (1, REAL, REAL[:1], 0, REAL), r"`b` must have the shape \(2, 2\)"),
        ("trmm", (LEFT, UPPER, AS_IS, UNIT), (1, REAL[:1], REAL), r"`a` must have the shape \(2, 2\)"),
        ("gemm", (AS_IS, AS_IS), (1j, REAL, REAL, 0, REAL), "`alpha` of shoal_gemm is .* float32 cannot hold"),
        ("herk", (UPPER, AS_IS), (1j, COMPLEX, 0, COMPLEX), "`alpha` of shoal_herk is"),
        ("her2k", (UPPER, AS_IS), (1j, COMPLEX, COMPLEX, 1j, COMPLEX), "`beta` of shoal_her2k is"),
        ("syrk", (UPPER, ADJOINT), (1, COMPLEX, 0, COMPLEX), "takes SHOAL_AS_IS or SHOAL_TRANSPOSED"),
        ("herk", (UPPER, TRANSPOSED), (1, COMPLEX, 0, COMPLEX), "takes SHOAL_AS_IS or SHOAL_ADJOINT"),
    ],
)
def test_refusals(routine, options, arguments, message):
    binding.use("serial")
    with pytest.raises(ShoalError, match=message):
        call(routine, options, *arguments)


def test_arrays_on_two_devices_or_none_are_refused():
    arrays = []
    for name in ["cpu", "serial"]:
        binding.use(name)
        arrays.append(binding.upload(REAL))
    one = level3.number(1)
    assert binding.library.shoal_syrk(UPPER, AS_IS, one, arrays[0], one, arrays[1])
    assert binding.library.shoal_syrk(UPPER, AS_IS, one, c.c_void_p(), one, arrays[1])
    assert b"`a` is on cpu, but `c` is on serial" in binding.library.shoal_error()
    for array in arrays:
        binding.library.shoal_free(array)
