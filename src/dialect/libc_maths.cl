/* The functions of math.h that take or give more than one floating type. */
#define c_nearbyint(x) DOUBLE1(rint, x)
#define c_nearbyintf(x) FLOAT1(rint, x)
#define c_lround(x) ((c_long)DOUBLE1(round, x))
#define c_lroundf(x) ((c_long)FLOAT1(round, x))
#define c_llround(x) ((i64)DOUBLE1(round, x))
#define c_llroundf(x) ((i64)FLOAT1(round, x))
#define c_lrint(x) ((c_long)DOUBLE1(rint, x))
#define c_lrintf(x) ((c_long)FLOAT1(rint, x))
#define c_llrint(x) ((i64)DOUBLE1(rint, x))
#define c_llrintf(x) ((i64)FLOAT1(rint, x))
#define c_ldexpf(x, n) IN_FLOAT(ldexp)((f32)(x), (i32)(n))
#define c_ldexp(x, n) CHOOSE(HOST_CPLUSPLUS &&IS_FLOAT(x), c_ldexpf(x, n), IN_DOUBLE(ldexp)((f64)(x), (i32)(n)))
#define c_scalbnf(x, n) c_ldexpf(x, n)
#define c_scalbn(x, n) c_ldexp(x, n)
INLINE i32 within_exponents(i64 n) { return n < -9999 ? -9999 : n > 9999 ? 9999 : (i32)n; }
#define c_scalblnf(x, n) c_ldexpf(x, within_exponents(n))
#define c_scalbln(x, n) c_ldexp(x, within_exponents(n))

/* Results go through a local variable, since OpenCL's built-ins may take no plain pointer. Of a quotient, C promises
   the sign and three bits. */
#define SPLITTERS(type, IN)                                    \
    INLINE type frexp_##type(type x, i32 *exponent) {          \
        i32 found;                                             \
        x = IN(frexp)(x, &found);                              \
        *exponent = found;                                     \
        return x;                                              \
    }                                                          \
    INLINE type modf_##type(type x, type *whole) {             \
        type found;                                            \
        x = IN(modf)(x, &found);                               \
        *whole = found;                                        \
        return x;                                              \
    }                                                          \
    INLINE type remquo_##type(type x, type y, i32 *quotient) { \
        i32 found;                                             \
        x = IN(remquo)(x, y, &found);                          \
        *quotient = found % 8;                                 \
        return x;                                              \
    }                                                          \
    INLINE i32 ilogb_##type(type x) { return (i32)(x == 0 ? HOST_ILOGB_ZERO : x != x ? HOST_ILOGB_NAN : IN(ilogb)(x)); }
SPLITTERS(f32, IN_FLOAT)
#if HAS_DOUBLES
SPLITTERS(f64, IN_DOUBLE)
#endif
#define IS_OVERLOADED(x) (HOST_CPLUSPLUS && IS_FLOAT(x))
#define c_frexpf(x, exponent) frexp_f32(x, exponent)
#define c_frexp(x, exponent) CHOOSE(IS_OVERLOADED(x), frexp_f32(x, exponent), frexp_f64(x, exponent))
#define c_modff(x, whole) modf_f32(x, whole)
#define c_modf(x, whole) CHOOSE(sizeof *(whole) == 4, modf_f32(x, (f32 *)(whole)), modf_f64(x, (f64 *)(whole)))
#define c_remquof(x, y, quotient) remquo_f32(x, y, quotient)
#define c_remquo(x, y, quotient) \
    CHOOSE(IS_OVERLOADED(x) && IS_FLOAT(y), remquo_f32(x, y, quotient), remquo_f64(x, y, quotient))
#define c_ilogbf(x) ilogb_f32(x)
#define c_ilogb(x) ilogb_f64(x)

/* Whether a number is subnormal depends on its type. The caller brings the host's codes for the five classes. */
INLINE i32 class_of(i32 if_nan, i32 if_infinite, i32 if_normal, i32 if_subnormal, i32 if_zero, widest_real x,
                    int is_float) {
#if HAS_DOUBLES
    const f64 least = is_float ? 0x1p-126 : 0x1p-1022;
#else
    const f32 least = 0x1p-126f;
#endif
    return x != x                    ? if_nan
           : c_isinf(x)              ? if_infinite
           : x == 0                  ? if_zero
           : x < least && x > -least ? if_subnormal
                                     : if_normal;
}
#define CLASSIFY(a, b, c, d, e, x) class_of(a, b, c, d, e, x, IS_FLOAT(x))
#define CLASSIFY_AS_HOST(x) EXPANDED(CLASSIFY, HOST_FLOAT_CLASSES, x)
#define EXPANDED(macro, ...) macro(__VA_ARGS__)
#define SEVENTH(a, b, c, d, e, f, g, ...) g
#define c_fpclassify(...) SEVENTH(__VA_ARGS__, CLASSIFY, , , , , CLASSIFY_AS_HOST, )(__VA_ARGS__)
#define c_isnormal(x) CLASSIFY(0, 0, 1, 0, 0, x)

/* No device traps on a NaN, so the quiet comparisons are the plain ones. */
#define c_isgreater(x, y) ((x) > (y))
#define c_isgreaterequal(x, y) ((x) >= (y))
#define c_isless(x, y) ((x) < (y))
#define c_islessequal(x, y) ((x) <= (y))
INLINE i32 c_islessgreater(widest_real x, widest_real y) { return x < y || x > y; }
INLINE i32 c_isunordered(widest_real x, widest_real y) { return x != x || y != y; }
