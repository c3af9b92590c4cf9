/* An exact sum of finite numbers: a count of the smallest subnormal, in LIMBS digits of 32 bits. Each digit has a
   signed word to itself, so 2^30 terms can be added before carrying. The numbers have REAL_BITS bits. */
#if REAL_BITS == 32
typedef f32 real;
typedef u32 real_bits;
#define FRACTION 23
#else
typedef f64 real;
typedef u64 real_bits;
#define FRACTION 52
#endif

#define SIGN_BIT ((real_bits)1 << (REAL_BITS - 1))
#define INFINITE_BITS (SIGN_BIT - ((real_bits)1 << FRACTION))
#define NAN_BITS (INFINITE_BITS | (real_bits)1 << (FRACTION - 1))

INLINE real_bits bits_of(real number) {
    const union {
        real number;
        real_bits bits;
    } both = {number};
    return both.bits;
}

INLINE void exact_clear(i64 *limbs) {
    ROLLED
    for (int k = 0; k < LIMBS; k++) limbs[k] = 0;
}

/* A finite number's magnitude is these digits, times 2^place of the smallest subnormal. */
INLINE u64 digits_of(real_bits bits, int *place) {
    const int exponent = (int)((bits & ~SIGN_BIT) >> FRACTION);
    *place = exponent ? exponent - 1 : 0;
    return (bits & ~SIGN_BIT) - ((real_bits)*place << FRACTION);
}

/* Multiplies by 1 or -1 and carries, so that only the top limb can be negative. Returns the highest that is not 0. */
INLINE int exact_carry(i64 *limbs, int sign) {
    int highest = 0;
    i64 carried = 0;
    ROLLED
    for (int k = 0; k < LIMBS; k++) {
        carried += sign * limbs[k];
        limbs[k] = k < LIMBS - 1 ? (u32)carried : carried;
        if (limbs[k]) highest = k;
        carried >>= 32;
    }
    return highest;
}

INLINE real_bits exact_rounded(i64 *limbs) {
    int highest = exact_carry(limbs, 1);
    const real_bits sign = limbs[LIMBS - 1] < 0 ? SIGN_BIT : 0;
    if (sign) highest = exact_carry(limbs, -1);
    int length = 32 * highest;
    for (u32 top = (u32)limbs[highest]; top; top >>= 1) length++;
    const int dropped = length - (FRACTION + 1);
    if (dropped <= 0) return sign | (real_bits)((u64)limbs[1] << 32 | (u64)limbs[0]);

    /* The digits that are kept, and one more. Their leading 1 adds itself to the exponent, as a carry does. */
    const int first = (dropped - 1) / 32, shift = (dropped - 1) % 32;
    u64 digits = 0;
    ROLLED
    for (int k = highest; k > first; k--) digits = digits << 32 | (u64)limbs[k];
    digits = digits << (32 - shift) | (u64)limbs[first] >> shift;
    i64 below = limbs[first] & (((i64)1 << shift) - 1);
    ROLLED
    for (int k = 0; k < first; k++) below |= limbs[k];
    const u64 bits = ((u64)dropped << FRACTION) + (digits >> 1) + (digits & 1 && (below || digits & 2));
    return sign | (bits < INFINITE_BITS ? (real_bits)bits : INFINITE_BITS);
}
