/* Element types, and C values tagged with their kind. */
#ifndef SHOAL_TYPES_H
#define SHOAL_TYPES_H

#include <stddef.h>
#include <stdint.h>

#include "core.h"

/* NumPy's types. A bool is one byte; a complex number is its real part, then its imaginary part. */
typedef enum shoal_type {
    SHOAL_NO_TYPE = 0,
    SHOAL_BOOL = 1,
    SHOAL_INT8 = 2,
    SHOAL_INT16 = 3,
    SHOAL_INT32 = 4,
    SHOAL_INT64 = 5,
    SHOAL_UINT8 = 6,
    SHOAL_UINT16 = 7,
    SHOAL_UINT32 = 8,
    SHOAL_UINT64 = 9,
    SHOAL_FLOAT32 = 10,
    SHOAL_FLOAT64 = 11,
    SHOAL_COMPLEX64 = 12,
    SHOAL_COMPLEX128 = 13
} shoal_type;

/* NumPy's name for a type, such as "int16", and its size in bytes. NULL and 0 for a number that is no type. */
SHOAL_API const char *shoal_type_name(shoal_type type);
SHOAL_API size_t shoal_type_size(shoal_type type);

typedef struct shoal_array shoal_array;

/* For a loop's progress() clause and a stream's options. It is called on the caller's thread: for a loop between
   launches, about ten times a second, and last when `done` equals `total`. Returning non-zero stops the work with
   SHOAL_ERROR_STOPPED. */
typedef int shoal_progress_function(int64_t done, int64_t total, void *context);

typedef enum shoal_value_kind {
    SHOAL_VALUE_ARRAY = 0,
    SHOAL_VALUE_BOOL = 1,
    SHOAL_VALUE_SIGNED = 2,
    SHOAL_VALUE_UNSIGNED = 3,
    SHOAL_VALUE_REAL = 4,
    SHOAL_VALUE_COMPLEX = 5
} shoal_value_kind;

/* An array or a number. SHOAL_VALUE(x) makes one from any C number or `shoal_array *`. */
typedef struct shoal_value {
    shoal_value_kind kind;
    union {
        int64_t integer; /* BOOL and SIGNED; UNSIGNED keeps its bits here */
        double parts[2]; /* REAL and COMPLEX */
        const shoal_array *array;
    } as;
} shoal_value;

/* The functions under SHOAL_VALUE. A value does not own its array. */
static inline shoal_value shoal_value_signed(int64_t number) {
    shoal_value value = {SHOAL_VALUE_SIGNED, {number}};
    return value;
}
static inline shoal_value shoal_value_unsigned(uint64_t number) {
    shoal_value value = {SHOAL_VALUE_UNSIGNED, {(int64_t)number}};
    return value;
}
static inline shoal_value shoal_value_bool(int truth) {
    shoal_value value = {SHOAL_VALUE_BOOL, {truth != 0}};
    return value;
}
static inline shoal_value shoal_value_complex(double real, double imaginary) {
    shoal_value value = {SHOAL_VALUE_COMPLEX, {0}};
    value.as.parts[0] = real;
    value.as.parts[1] = imaginary;
    return value;
}
static inline shoal_value shoal_value_real(double number) {
    shoal_value value = shoal_value_complex(number, 0);
    value.kind = SHOAL_VALUE_REAL;
    return value;
}
static inline shoal_value shoal_value_array(const shoal_array *array) {
    shoal_value value = {SHOAL_VALUE_ARRAY, {0}};
    value.as.array = array;
    return value;
}

/* C's real types, each with its element type and its kind of value. */
#define SHOAL_C_TYPES_(X)                                                       \
    X(char, (char)-1 < 0 ? SHOAL_INT8 : SHOAL_UINT8, signed)                    \
    X(signed char, SHOAL_INT8, signed)                                          \
    X(short, SHOAL_INT16, signed)                                               \
    X(int, SHOAL_INT32, signed)                                                 \
    X(long, sizeof(long) == 8 ? SHOAL_INT64 : SHOAL_INT32, signed)              \
    X(long long, SHOAL_INT64, signed)                                           \
    X(unsigned char, SHOAL_UINT8, unsigned)                                     \
    X(unsigned short, SHOAL_UINT16, unsigned)                                   \
    X(unsigned, SHOAL_UINT32, unsigned)                                         \
    X(unsigned long, sizeof(long) == 8 ? SHOAL_UINT64 : SHOAL_UINT32, unsigned) \
    X(unsigned long long, SHOAL_UINT64, unsigned)                               \
    X(float, SHOAL_FLOAT32, real)                                               \
    X(double, SHOAL_FLOAT64, real)

/* SHOAL_TYPE_OF(x) is the element type of a C expression, which it does not evaluate. */
/* clang-format off */
#ifdef __cplusplus
extern "C++" {
#include <complex>
#include <type_traits>

template <class T, bool = std::is_enum<T>::value> struct shoal_traits_;
template <class T> struct shoal_traits_<T, true> : shoal_traits_<decltype(+T())> {};
#define SHOAL_TRAITS_(T, code, kind) \
    template <> struct shoal_traits_<T, false> { \
        static constexpr shoal_type type = code; \
        static shoal_value value(T x) { return shoal_value_##kind(x); } \
    };
SHOAL_C_TYPES_(SHOAL_TRAITS_)
SHOAL_TRAITS_(bool, SHOAL_BOOL, bool)
SHOAL_TRAITS_(shoal_array *, SHOAL_NO_TYPE, array)
SHOAL_TRAITS_(const shoal_array *, SHOAL_NO_TYPE, array)
template <class T> struct shoal_traits_<std::complex<T>, false> {
    static_assert(sizeof(T) <= 8, "shoal has no long double");
    static constexpr shoal_type type = sizeof(T) == 4 ? SHOAL_COMPLEX64 : SHOAL_COMPLEX128;
    static shoal_value value(std::complex<T> x) { return shoal_value_complex(x.real(), x.imag()); }
};
template <class T> shoal_value shoal_value_of_(T x) { return shoal_traits_<T>::value(x); }
}
#define SHOAL_TYPE_OF(x) (shoal_traits_<std::remove_cv_t<std::remove_reference_t<decltype(x)>>>::type)
#define SHOAL_VALUE(x) shoal_value_of_(x)
#else
#ifdef _MSC_VER /* Visual C has no complex types */
#define SHOAL_COMPLEX_CASES_(if_float, if_double)
#else
#define SHOAL_COMPLEX_CASES_(if_float, if_double) float _Complex: (if_float), double _Complex: (if_double),
static inline shoal_value shoal_value_of_complex(double _Complex number) {
    union { double _Complex whole; double parts[2]; } both = {number};
    return shoal_value_complex(both.parts[0], both.parts[1]);
}
#endif
#define SHOAL_TYPE_CASE_(T, code, kind) T: (code),
#define SHOAL_VALUE_CASE_(T, code, kind) T: shoal_value_##kind,
#define SHOAL_TYPE_OF(x) _Generic((x), SHOAL_C_TYPES_(SHOAL_TYPE_CASE_) \
    SHOAL_COMPLEX_CASES_(SHOAL_COMPLEX64, SHOAL_COMPLEX128) _Bool: SHOAL_BOOL)
#define SHOAL_VALUE(x) _Generic((x), SHOAL_C_TYPES_(SHOAL_VALUE_CASE_) _Bool: shoal_value_bool, \
    SHOAL_COMPLEX_CASES_(shoal_value_of_complex, shoal_value_of_complex) \
    shoal_array *: shoal_value_array, const shoal_array *: shoal_value_array)(x)
#endif
/* clang-format on */

#endif
