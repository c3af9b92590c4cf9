/* Part of shoal/big.h: arithmetic on plain uint64_t. Each function has the contract of the shoal_big_ one of the same
   name, with R = 2^64. */

#define SHOAL_SPLIT_(x) \
    { shoal_low_limb_(x), shoal_high_limb_(x) }

/* The high half of a * b. */
SHOAL_INLINE_ uint64_t shoal_u64_multiply_high(uint64_t a, uint64_t b) {
#if defined(SHOAL_MULTIPLY_HIGH_)
    return SHOAL_MULTIPLY_HIGH_(a, b);
#elif SHOAL_DIGIT_LIMBS_ == 2
    return SHOAL_CAST_(uint64_t, SHOAL_CAST_(shoal_digit_pair_, a) * b >> 64);
#else
    const uint64_t a_low = shoal_low_limb_(a), a_high = a >> 32, b_low = shoal_low_limb_(b), b_high = b >> 32;
    const uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
    return a_high * b_high + (middle >> 32) + ((a_low * b_high + shoal_low_limb_(middle)) >> 32);
#endif
}

/* a * b + addend, which always fits 96 bits. It returns the top 64, and *low gets the rest. */
SHOAL_INLINE_ uint64_t shoal_u64_multiply_add_limb(uint64_t a, uint32_t b, uint64_t addend, uint32_t *low) {
#if defined(SHOAL_BIG_PTX_)
    /* The upper product is added apart: as an addend it would cost two moves, on the multiplier's own pipe. */
    const uint32_t a_low = shoal_low_limb_(a), a_high = shoal_high_limb_(a);
    uint32_t bottom = shoal_low_limb_(addend), between = shoal_high_limb_(addend), middle, top;
    uint64_t upper;
    asm("mul.wide.u32 %0, %1, %2;" : "=l"(upper) : "r"(a_high), "r"(b));
    middle = shoal_low_limb_(upper), top = shoal_high_limb_(upper);
    asm("mad.lo.cc.u32 %0, %3, %4, %0; madc.hi.cc.u32 %1, %3, %4, %1; addc.u32 %2, %2, 0;"
        : "+&r"(bottom), "+&r"(between), "+&r"(top)
        : "r"(a_low), "r"(b));
    asm("add.cc.u32 %0, %0, %2; addc.u32 %1, %1, 0;" : "+&r"(middle), "+&r"(top) : "r"(between));
    *low = bottom;
    return shoal_join_limbs_(middle, top);
#else
    const uint64_t lower = SHOAL_CAST_(uint64_t, shoal_low_limb_(a)) * b + shoal_low_limb_(addend);
    *low = shoal_low_limb_(lower);
    return (a >> 32) * b + (addend >> 32) + (lower >> 32);
#endif
}

SHOAL_INLINE_ uint64_t shoal_u64_divide_wide(uint64_t low, uint64_t high, uint64_t b, uint64_t *remainder) {
#if SHOAL_DIGIT_LIMBS_ == 2
    const uint64_t quotient = b ? SHOAL_CAST_(uint64_t, (SHOAL_CAST_(shoal_digit_pair_, high) << 64 | low) / b) : 0;
    *remainder = low - quotient * b;
    return quotient;
#else
    uint32_t lower[2] = SHOAL_SPLIT_(low);
    uint32_t upper[2] = SHOAL_SPLIT_(high);
    const uint32_t divisor[2] = SHOAL_SPLIT_(b);
    SHOAL_DO_ON_2_(divide_wide, lower, lower, upper, divisor, upper);
    *remainder = shoal_join_limbs_(upper[0], upper[1]);
    return shoal_join_limbs_(lower[0], lower[1]);
#endif
}

SHOAL_INLINE_ uint64_t shoal_u64_gcd(uint64_t a, uint64_t b) {
    uint32_t x[2] = SHOAL_SPLIT_(a);
    const uint32_t y[2] = SHOAL_SPLIT_(b);
    SHOAL_DO_ON_2_(gcd, x, x, y);
    return shoal_join_limbs_(x[0], x[1]);
}

SHOAL_INLINE_ uint64_t shoal_u64_inverse_mod(uint64_t a, uint64_t m) {
    uint32_t x[2] = SHOAL_SPLIT_(a);
    const uint32_t y[2] = SHOAL_SPLIT_(m);
    SHOAL_DO_ON_2_(inverse_mod, x, x, y);
    return shoal_join_limbs_(x[0], x[1]);
}

SHOAL_INLINE_ uint64_t shoal_u64_add_mod(uint64_t a, uint64_t b, uint64_t m) { return a + b - (a >= m - b ? m : 0); }

SHOAL_INLINE_ uint64_t shoal_u64_subtract_mod(uint64_t a, uint64_t b, uint64_t m) { return a - b + (a < b ? m : 0); }

SHOAL_INLINE_ uint64_t shoal_u64_multiply_mod(uint64_t a, uint64_t b, uint64_t m) {
    uint64_t remainder;
    shoal_u64_divide_wide(a * b, shoal_u64_multiply_high(a, b), m, &remainder);
    return remainder;
}

/* 1 / m mod R, for an odd m, and for reductions of your own. */
SHOAL_INLINE_ uint64_t shoal_u64_montgomery_inverse(uint64_t m) { return shoal_pair_inverse_(m); }

/* (high * R + low) / R mod m, for `high` below m. */
SHOAL_INLINE_ uint64_t shoal_u64_montgomery_reduce(uint64_t low, uint64_t high, uint64_t m) {
    return shoal_u64_subtract_mod(high, shoal_u64_multiply_high(low * shoal_pair_inverse_(m), m), m);
}

SHOAL_INLINE_ uint64_t shoal_u64_to_montgomery(uint64_t a, uint64_t m) {
    uint64_t remainder;
    shoal_u64_divide_wide(0, a, m, &remainder);
    return remainder;
}

SHOAL_INLINE_ uint64_t shoal_u64_from_montgomery(uint64_t a, uint64_t m) {
    return shoal_u64_montgomery_reduce(a, 0, m);
}

/* With carry chains, reducing a limb at a time takes 9 multiplications' time where this takes 11. */
SHOAL_INLINE_ uint64_t shoal_u64_montgomery_multiply(uint64_t a, uint64_t b, uint64_t m) {
#ifdef SHOAL_BIG_PTX_
    uint32_t x[2] = SHOAL_SPLIT_(a);
    const uint32_t y[2] = SHOAL_SPLIT_(b), modulus[2] = SHOAL_SPLIT_(m);
    SHOAL_DO_ON_2_(montgomery_multiply, x, x, y, modulus);
    return shoal_join_limbs_(x[0], x[1]);
#else
    return shoal_u64_montgomery_reduce(a * b, shoal_u64_multiply_high(a, b), m);
#endif
}

SHOAL_INLINE_ uint64_t shoal_u64_montgomery_square(uint64_t a, uint64_t m) {
    return shoal_u64_montgomery_multiply(a, a, m);
}

SHOAL_INLINE_ uint64_t shoal_u64_montgomery_power(uint64_t a, uint64_t exponent, uint64_t m) {
    if (!exponent) return m ? (0 - m) % m : 0;
    for (; !(exponent & 1); exponent >>= 1) a = shoal_u64_montgomery_square(a, m);
    uint64_t power = a;
    while (exponent >>= 1) {
        a = shoal_u64_montgomery_square(a, m);
        if (exponent & 1) power = shoal_u64_montgomery_multiply(power, a, m);
    }
    return power;
}

SHOAL_INLINE_ uint64_t shoal_u64_power_mod(uint64_t a, uint64_t exponent, uint64_t m) {
    if (m & 1)
        return shoal_u64_from_montgomery(shoal_u64_montgomery_power(shoal_u64_to_montgomery(a, m), exponent, m), m);
    uint64_t power = 1;
    for (; exponent; exponent >>= 1, a = shoal_u64_multiply_mod(a, a, m))
        if (exponent & 1) power = shoal_u64_multiply_mod(power, a, m);
    return power;
}

SHOAL_INLINE_ int shoal_u64_miller_rabin(uint64_t a, uint64_t base) {
    if (!(a & 1) || a == 1) return a == 2;
    const uint64_t one = (0 - a) % a;
    uint64_t odd = a - 1, x = shoal_u64_to_montgomery(base, a);
    if (!x) return 1;
    while (!(odd & 1)) odd >>= 1;
    x = shoal_u64_montgomery_power(x, odd, a);
    if (x == one) return 1;
    for (; x != a - one; x = shoal_u64_montgomery_square(x, a))
        if ((odd *= 2) == a - 1) return 0;
    return 1;
}

/* A proof: no composite below 2^64 passes to all the prime bases up to 37. */
SHOAL_INLINE_ int shoal_u64_is_prime(uint64_t a) {
    SHOAL_ROLLED_
    for (uint32_t base = 2; base <= 37; base = shoal_next_base_(base))
        if (!shoal_u64_miller_rabin(a, base)) return 0;
    return 1;
}
