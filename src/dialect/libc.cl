/* The part of the C library that every body gets, with C's signatures. Here and in the other parts, functions that
   need doubles are macros or conditional, so that a card without them can still compile the rest. */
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
INLINE i64 c_imaxabs(i64 x) { return c_llabs(x); }
INLINE c_long c_labs(c_long x) { return x < 0 ? -x : x; }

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

#define c_expect(value, expected) ((c_long)(value))

/* idiom.c hands over a member of a struct at address 0. */
#ifdef CUDA
#define c___offset_of(member) ((c_size)__INTADDR__(&member))
#else
#define c___offset_of(member) ((c_size)((char *)&member - (char *)0))
#endif

#if defined(CPU) && defined(__MINGW32__)
int __mingw_printf(const char *, ...); /* Microsoft's lacks some of C99's conversions */
#define PRINT __mingw_printf
#elif defined(CPU)
#define PRINT __builtin_printf
#else
#define PRINT printf
#endif
#if !defined(OPENCL) || defined(POINTERS_NVIDIA)
#define PRINTED_STRING(string) ((const char *)string)
#elif defined(POINTERS_FLAT)
#define PRINTED_STRING(string) ((__constant char *)(size_t)string)
#else
#define PRINTED_STRING(string)                                                            \
    ({                                                                                    \
        _Static_assert(0, "this device prints a string with %s only if it is a literal"); \
        "";                                                                               \
    })
#endif
