/* Products of digits of DIGIT_BITS bits, added into 64-bit columns that have room to put off their carries.

   One side of a product is a `digit`, and the other a `factor`: a digit in the form that the multiplier takes.
   add_product adds `times` (1 or 2) products to a column and the next, and leaves the next `times` * EXCESS too high.
 */
#define DIGIT_MASK (((u64)1 << DIGIT_BITS) - 1)

#if DIGIT_BITS == 52
typedef u64 digit;
typedef f64 factor;

#ifdef CUDA
#define as_double(bits) __longlong_as_double((i64)(bits))
#define as_ulong(value) ((u64)__double_as_longlong(value))
#endif

/* A digit's bits, read as a double, are a subnormal number: that many units of 2^-1074. Adding a product of 104 bits to
   2^104 units, rounded down, leaves its high half in the sum's mantissa, under the exponent field EXCESS. The rest is
   subnormal again, so its bits are the low half. */
#define EXCESS ((u64)53 << 52)

INLINE factor factor_of(digit value) { return as_double(value | (u64)0x433 << 52) - 0x1p52; }

INLINE f64 fma_rounded_down(f64 a, f64 b, f64 c) {
#if HAS_PTX
    f64 sum;
    asm("fma.rz.f64 %0, %1, %2, %3;" : "=d"(sum) : "d"(a), "d"(b), "d"(c));
    return sum;
#else
    const f64 nearest = fma(a, b, c);
    return as_double(as_ulong(nearest) - (fma(a, b, c - nearest) < 0));
#endif
}

INLINE void add_product(u64 *column, u64 *next, digit a, factor b, int times) {
    const f64 high = fma_rounded_down(as_double(a), b, as_double(EXCESS));
    *column += times * as_ulong(fma(as_double(a), b, as_double(EXCESS) - high));
    *next += times * as_ulong(high);
}

#else
typedef u32 digit;
typedef u32 factor;
#define EXCESS ((u64)0)

INLINE factor factor_of(digit value) { return value; }

/* Given C, NVIDIA's compiler widens the modulus once, outside the loops, and then adds its zero halves every time. */
INLINE void add_product(u64 *column, u64 *next, digit a, factor b, int times) {
#if HAS_PTX
    asm("mad.wide.u32 %0, %1, %2, %0;" : "+l"(*column) : "r"(a), "r"(times * b));
#else
    *column += (u64)a * (times * b);
#endif
}
#endif
