/* The parts of CLBlast that shoal uses. See device/vendor.h. */
#ifndef LINEAR_CLBLAST_API_H
#define LINEAR_CLBLAST_API_H

#include <shoal/linear.h>

#include "device/opencl_api.h"

/* clang-format off */
#define CLBLAST_CONSTANTS(X) \
    X(CLBlastLayoutColMajor, 102) \
    X(CLBlastPrecisionSingle, 32) \
    X(CLBlastPrecisionDouble, 64) \
    X(CLBlastTransposeNo, SHOAL_AS_IS) \
    X(CLBlastTransposeYes, SHOAL_TRANSPOSED) \
    X(CLBlastTransposeConjugate, SHOAL_ADJOINT) \
    X(CLBlastTriangleUpper, SHOAL_UPPER) \
    X(CLBlastTriangleLower, SHOAL_LOWER) \
    X(CLBlastDiagonalNonUnit, SHOAL_STORED_DIAGONAL) \
    X(CLBlastDiagonalUnit, SHOAL_UNIT_DIAGONAL) \
    X(CLBlastSideLeft, SHOAL_LEFT) \
    X(CLBlastSideRight, SHOAL_RIGHT)

/* T is the type of the elements, and U that of a scalar which some routines need to be real. */
#define CLBLAST_MATRIX cl_mem, size_t, size_t
#define CLBLAST_QUEUE cl_command_queue *, cl_event *
#define CLBLAST_GEMM CLBlastLayout, CLBlastTranspose, CLBlastTranspose, size_t, size_t, size_t
#define CLBLAST_SIDED(X, name, T) \
    X(CLBlastStatusCode, name, (CLBlastLayout, CLBlastSide, CLBlastTriangle, size_t, size_t, T, CLBLAST_MATRIX, \
      CLBLAST_MATRIX, T, CLBLAST_MATRIX, CLBLAST_QUEUE))
#define CLBLAST_UPDATES(X, rank_k, rank_2k, T, U) \
    X(CLBlastStatusCode, rank_k, (CLBlastLayout, CLBlastTriangle, CLBlastTranspose, size_t, size_t, U, CLBLAST_MATRIX, \
      U, CLBLAST_MATRIX, CLBLAST_QUEUE)) \
    X(CLBlastStatusCode, rank_2k, (CLBlastLayout, CLBlastTriangle, CLBlastTranspose, size_t, size_t, T, \
      CLBLAST_MATRIX, CLBLAST_MATRIX, U, CLBLAST_MATRIX, CLBLAST_QUEUE))
#define CLBLAST_TRIANGULAR(X, name, T) \
    X(CLBlastStatusCode, name, (CLBlastLayout, CLBlastSide, CLBlastTriangle, CLBlastTranspose, CLBlastDiagonal, \
      size_t, size_t, T, CLBLAST_MATRIX, CLBLAST_MATRIX, CLBLAST_QUEUE))
#define CLBLAST_ROUTINES(X, P, T) \
    X(CLBlastStatusCode, CLBlast##P##GemmTempBufferSize, (CLBLAST_GEMM, size_t, size_t, size_t, size_t, size_t, \
      size_t, cl_command_queue *, size_t *)) \
    X(CLBlastStatusCode, CLBlast##P##gemmWithTempBuffer, (CLBLAST_GEMM, T, CLBLAST_MATRIX, CLBLAST_MATRIX, T, \
      CLBLAST_MATRIX, CLBLAST_QUEUE, cl_mem)) \
    X(CLBlastStatusCode, CLBlast##P##gemmStridedBatched, (CLBLAST_GEMM, T, CLBLAST_MATRIX, size_t, CLBLAST_MATRIX, \
      size_t, T, CLBLAST_MATRIX, size_t, size_t, CLBLAST_QUEUE)) \
    CLBLAST_SIDED(X, CLBlast##P##symm, T) \
    CLBLAST_UPDATES(X, CLBlast##P##syrk, CLBlast##P##syr2k, T, T) \
    CLBLAST_TRIANGULAR(X, CLBlast##P##trmm, T) \
    CLBLAST_TRIANGULAR(X, CLBlast##P##trsm, T)
#define CLBLAST_COMPLEX_ROUTINES(X, P, T, U) \
    CLBLAST_ROUTINES(X, P, T) \
    CLBLAST_SIDED(X, CLBlast##P##hemm, T) \
    CLBLAST_UPDATES(X, CLBlast##P##herk, CLBlast##P##her2k, T, U)

#define CLBLAST_FUNCTIONS(X) \
    X(CLBlastStatusCode, CLBlastOverrideParameters, (cl_device_id, const char *, CLBlastPrecision, size_t, \
      const char **, const size_t *)) \
    CLBLAST_ROUTINES(X, S, float) \
    CLBLAST_ROUTINES(X, D, double) \
    CLBLAST_COMPLEX_ROUTINES(X, C, cl_float2, float) \
    CLBLAST_COMPLEX_ROUTINES(X, Z, cl_double2, double)
/* clang-format on */

#ifndef VENDOR_HEADERS
enum { CLBLAST_CONSTANTS(VENDOR_CONSTANT) };
typedef int CLBlastStatusCode, CLBlastLayout, CLBlastPrecision;
typedef shoal_form CLBlastTranspose;
typedef shoal_triangle CLBlastTriangle;
typedef shoal_diagonal CLBlastDiagonal;
typedef shoal_side CLBlastSide;
typedef struct {
    _Alignas(8) float s[2];
} cl_float2;
typedef struct {
    _Alignas(16) double s[2];
} cl_double2;
#endif

#endif
