/* Single limbs, and digits: the widest unit whose products the machine has, which is two limbs on a 64-bit CPU and
   otherwise one. Not for direct use; big_host.h describes the macros. */
#if defined(__SIZEOF_INT128__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && !defined(SHOAL_BIG_NARROW_)
#define SHOAL_DIGIT_LIMBS_ 2
typedef uint64_t shoal_digit_;
__extension__ typedef unsigned __int128 shoal_digit_pair_;

/* Digit i of a number of `count` limbs, which may end half-way through it. */
SHOAL_INLINE_ SHOAL_FORCED_ shoal_digit_ shoal_get_digit_(const uint32_t *limbs, int count, int i) {
    shoal_digit_ digit;
    if (count % 2 && 2 * i + 1 == count) return limbs[2 * i];
    __builtin_memcpy(&digit, limbs + 2 * i, sizeof digit);
    return digit;
}
SHOAL_INLINE_ SHOAL_FORCED_ void shoal_put_digit_(uint32_t *limbs, int count, int i, shoal_digit_ digit) {
    if (count % 2 && 2 * i + 1 == count)
        limbs[2 * i] = SHOAL_CAST(uint32_t, digit);
    else
        __builtin_memcpy(limbs + 2 * i, &digit, sizeof digit);
}
#else
#define SHOAL_DIGIT_LIMBS_ 1
typedef uint32_t shoal_digit_;
typedef uint64_t shoal_digit_pair_;
#define shoal_get_digit_(limbs, count, i) (limbs)[i]
#define shoal_put_digit_(limbs, count, i, digit) ((limbs)[i] = (digit))
#endif
#define SHOAL_DIGIT_BITS_ (32 * SHOAL_DIGIT_LIMBS_)
#define SHOAL_DIGITS_(limbs) (((limbs) + SHOAL_DIGIT_LIMBS_ - 1) / SHOAL_DIGIT_LIMBS_)

SHOAL_INLINE_ uint32_t shoal_low_limb_(uint64_t pair) { return SHOAL_CAST(uint32_t, pair); }
SHOAL_INLINE_ uint32_t shoal_high_limb_(uint64_t pair) { return SHOAL_CAST(uint32_t, pair >> 32); }
SHOAL_INLINE_ uint64_t shoal_join_limbs_(uint32_t low, uint32_t high) { return SHOAL_CAST(uint64_t, high) << 32 | low; }

/* Of a limb that is not 0. */
SHOAL_INLINE_ int shoal_limb_length_(uint32_t limb) {
#if defined(SHOAL_LEADING_ZEROS_)
    return 32 - SHOAL_LEADING_ZEROS_(limb);
#elif defined(__GNUC__)
    return 32 - __builtin_clz(limb);
#else
    int length = 0;
    for (; limb; limb >>= 1) length++;
    return length;
#endif
}
SHOAL_INLINE_ int shoal_limb_zeros_(uint32_t limb) { return shoal_limb_length_(limb & (0 - limb)) - 1; }

/* The inverse of an odd number modulo 2^32 or 2^64. The first guess has 5 right bits, and each step doubles them. */
SHOAL_INLINE_ uint32_t shoal_limb_inverse_(uint32_t odd) {
    uint32_t inverse = 3 * odd ^ 2;
    inverse *= 2 - odd * inverse;
    inverse *= 2 - odd * inverse;
    return inverse * (2 - odd * inverse);
}
SHOAL_INLINE_ uint64_t shoal_pair_inverse_(uint64_t odd) {
    const uint64_t inverse = shoal_limb_inverse_(shoal_low_limb_(odd));
    return inverse * (2 - odd * inverse);
}

/* Divides `*rest` * 2^32 + low by a divisor above `*rest` whose top bit is set, and leaves the remainder there. This is
   Moeller and Granlund's method, in "Improved division by invariant integers". */
SHOAL_INLINE_ uint32_t shoal_limb_reciprocal_(uint32_t divisor) {
    return shoal_low_limb_(shoal_join_limbs_(0xFFFFFFFF, ~divisor) / divisor);
}
SHOAL_INLINE_ uint32_t shoal_limb_divide_(uint32_t *rest, uint32_t low, uint32_t divisor, uint32_t reciprocal) {
    const uint64_t guess = SHOAL_CAST(uint64_t, *rest) * reciprocal + shoal_join_limbs_(low, *rest);
    uint32_t quotient = shoal_high_limb_(guess) + 1, left = low - quotient * divisor;
    if (left > shoal_low_limb_(guess)) {
        quotient--;
        left += divisor;
    }
    *rest = left >= divisor ? left - divisor : left;
    return quotient + (left >= divisor);
}

/* The next prime, for one below 47. */
SHOAL_INLINE_ uint32_t shoal_next_base_(uint32_t prime) {
    prime += prime == 2 ? 1 : 2;
    while (prime > 5 && (prime % 3 == 0 || prime % 5 == 0)) prime += 2;
    return prime;
}
