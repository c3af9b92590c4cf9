/* The C library that a body may call, with C's signatures. A function is published by defining c_NAME here. Those that
   need doubles are macros, so that a card without them can still compile the rest. */
#if defined(CUDA)
#define IN_FLOAT(name) name##f
#define IN_DOUBLE(name) name
#define CHOOSE(condition, a, b) pick<(condition)>([&] { return a; }, [&] { return b; })
#define IS_FLOAT(x) (sizeof(x) == 4 && (decltype(+(x)))0.5f != 0)
#define IS_REAL(x) ((decltype(+(x)))0.5f != 0)
template <bool condition, class A, class B> INLINE auto pick(A a, B b) {
    if constexpr (condition)
        return a();
    else
        return b();
}
#else
#ifdef OPENCL
#define IN_FLOAT(name) name
#define IN_DOUBLE(name) name
#else
#define IN_FLOAT(name) __builtin_##name##f
#define IN_DOUBLE(name) __builtin_##name
#endif
#define CHOOSE __builtin_choose_expr
#define IS_FLOAT(x) __builtin_types_compatible_p(__typeof__(+(x)), f32)
#define IS_REAL(x) (__builtin_classify_type(x) == 8)
#endif

#ifdef CPU
/* gcc calls libm for these two, which stops a loop from being vectorised. */
#define __builtin_fmin(x, y)          \
    ({                                \
        const f64 a_ = x, b_ = y;     \
        b_ < a_ | a_ != a_ ? b_ : a_; \
    })
#define __builtin_fmax(x, y)          \
    ({                                \
        const f64 a_ = x, b_ = y;     \
        b_ > a_ | a_ != a_ ? b_ : a_; \
    })
#define __builtin_fminf(x, y)         \
    ({                                \
        const f32 a_ = x, b_ = y;     \
        b_ < a_ | a_ != a_ ? b_ : a_; \
    })
#define __builtin_fmaxf(x, y)         \
    ({                                \
        const f32 a_ = x, b_ = y;     \
        b_ > a_ | a_ != a_ ? b_ : a_; \
    })
#endif

#define FLOAT1(name, x) IN_FLOAT(name)((f32)(x))
#define FLOAT2(name, x, y) IN_FLOAT(name)((f32)(x), (f32)(y))
#define FLOAT3(name, x, y, z) IN_FLOAT(name)((f32)(x), (f32)(y), (f32)(z))
#define WIDE1(name, x) IN_DOUBLE(name)((f64)(x))
#define WIDE2(name, x, y) IN_DOUBLE(name)((f64)(x), (f64)(y))
#define WIDE3(name, x, y, z) IN_DOUBLE(name)((f64)(x), (f64)(y), (f64)(z))

/* C++ overloads these for float. */
#if HOST_CPLUSPLUS
#define DOUBLE1(name, x) CHOOSE(IS_FLOAT(x), FLOAT1(name, x), WIDE1(name, x))
#define DOUBLE2(name, x, y) CHOOSE(IS_FLOAT(x) && IS_FLOAT(y), FLOAT2(name, x, y), WIDE2(name, x, y))
#define DOUBLE3(name, x, y, z) \
    CHOOSE(IS_FLOAT(x) && IS_FLOAT(y) && IS_FLOAT(z), FLOAT3(name, x, y, z), WIDE3(name, x, y, z))
#define c_abs(x) CHOOSE(IS_REAL(x), DOUBLE1(fabs, x), CHOOSE(sizeof(x) == 8, c_llabs(x), (i32)c_llabs(x)))
#else
#define DOUBLE1 WIDE1
#define DOUBLE2 WIDE2
#define DOUBLE3 WIDE3
INLINE i32 c_abs(i32 x) { return x < 0 ? -x : x; }
#endif
INLINE i64 c_llabs(i64 x) { return x < 0 ? -x : x; }
INLINE c_long c_labs(c_long x) { return x < 0 ? -x : x; }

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
#define c_frexpf(x, n) IN_FLOAT(frexp)((f32)(x), (i32 *)(n))
#define c_frexp(x, n) CHOOSE(HOST_CPLUSPLUS &&IS_FLOAT(x), c_frexpf(x, n), IN_DOUBLE(frexp)((f64)(x), (i32 *)(n)))
#define c_modff(x, part) IN_FLOAT(modf)((f32)(x), part)
#define c_modf(x, part) IN_DOUBLE(modf)((f64)(x), part)

#define c_inff() (1.0f / 0.0f)
#define c_nanf(tag) (0.0f / 0.0f)
#define c_huge_valf() c_inff()
#define c_inf() ((f64)c_inff())
#define c_huge_val() c_inf()
#define c_nan(tag) ((f64)c_nanf(tag))

/* The classifiers take either precision, and a float converts exactly. */
#if HAS_DOUBLES
typedef f64 widest_real;
#else
typedef f32 widest_real;
#endif
INLINE i32 c_isnan(widest_real x) { return x != x; }
INLINE i32 c_isinf_sign(widest_real x) { return (x == c_inff()) - (x == -c_inff()); }
INLINE i32 c_isinf(widest_real x) { return c_isinf_sign(x) != 0; }
INLINE i32 c_isfinite(widest_real x) { return x < c_inff() && x > -c_inff(); }
INLINE i32 c_signbit(widest_real x) { return MATH2(copysign, (widest_real)1, x) < 0; }

#if defined(CUDA)
INLINE i32 c_popcountll(u64 x) { return __popcll(x); }
INLINE i32 c_popcount(u32 x) { return __popc(x); }
INLINE i32 c_clzll(u64 x) { return __clzll(x); }
INLINE i32 c_clz(u32 x) { return __clz(x); }
#elif defined(OPENCL)
INLINE i32 c_popcountll(u64 x) { return popcount(x); }
INLINE i32 c_popcount(u32 x) { return popcount(x); }
INLINE i32 c_clzll(u64 x) { return clz(x); }
INLINE i32 c_clz(u32 x) { return clz(x); }
#else
INLINE i32 c_popcountll(u64 x) { return __builtin_popcountll(x); }
INLINE i32 c_popcount(u32 x) { return __builtin_popcount(x); }
INLINE i32 c_clzll(u64 x) { return __builtin_clzll(x); }
INLINE i32 c_clz(u32 x) { return __builtin_clz(x); }
#endif
INLINE i32 c_ctzll(u64 x) { return 63 - c_clzll(x & -x); }
INLINE i32 c_ctz(u32 x) { return 31 - c_clz(x & -x); }
INLINE i32 c_popcountl(c_unsigned_long x) { return c_popcountll(x); }
INLINE i32 c_clzl(c_unsigned_long x) { return c_clzll(x) - (64 - 8 * sizeof x); }
INLINE i32 c_ctzl(c_unsigned_long x) { return c_ctzll(x); }
#define c_expect(value, expected) ((c_long)(value))

#ifdef CPU
#define c_memcpy(to, from, bytes) __builtin_memcpy(to, from, bytes)
#define c_memset(to, byte, bytes) __builtin_memset(to, byte, bytes)
#else
#ifdef CUDA
typedef any_pointer c_pointer;
#else
typedef void *c_pointer;
#endif
INLINE c_pointer c_memcpy(void *to, const void *from, u64 bytes) {
    for (u64 k = 0; k < bytes; k++) ((u8 *)to)[k] = ((const u8 *)from)[k];
    return to;
}
INLINE c_pointer c_memset(void *to, i32 byte, u64 bytes) {
    for (u64 k = 0; k < bytes; k++) ((u8 *)to)[k] = (u8)byte;
    return to;
}
#endif
INLINE i32 c_memcmp(const void *a, const void *b, u64 bytes) {
    for (u64 k = 0; k < bytes; k++)
        if (((const u8 *)a)[k] != ((const u8 *)b)[k]) return ((const u8 *)a)[k] - ((const u8 *)b)[k];
    return 0;
}
