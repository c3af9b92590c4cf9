/* Single limbs, and digits: the widest unit whose products the machine has, which is two limbs on a 64-bit CPU and
   otherwise one. Not for direct use; big_host.h describes the macros. */
#if defined(__GNUC__) && defined(__SIZEOF_INT128__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && \
    !defined(SHOAL_BIG_NARROW_)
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
        limbs[2 * i] = SHOAL_CAST_(uint32_t, digit);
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

/* A sum of products, three digits long. */
typedef struct shoal_column_ {
    shoal_digit_ low, middle, high;
} shoal_column_;

/* gcc keeps its 128-bit integers in memory when registers are short, so x86-64 has these two in assembly. */
SHOAL_INLINE_ SHOAL_FORCED_ void shoal_column_add_(shoal_column_ *column, shoal_digit_ low, shoal_digit_ middle) {
#if SHOAL_DIGIT_LIMBS_ == 2 && defined(__x86_64__)
    __asm__("add {%3, %0|%0, %3}; adc {%4, %1|%1, %4}; adc {$0, %2|%2, 0}"
            : "+&r"(column->low), "+&r"(column->middle), "+r"(column->high)
            : "re"(low), "re"(middle)
            : "cc");
#else
    const shoal_digit_pair_ term = SHOAL_CAST_(shoal_digit_pair_, middle) << SHOAL_DIGIT_BITS_ | low;
    const shoal_digit_pair_ sum =
        (SHOAL_CAST_(shoal_digit_pair_, column->middle) << SHOAL_DIGIT_BITS_ | column->low) + term;
    column->low = SHOAL_CAST_(shoal_digit_, sum);
    column->middle = SHOAL_CAST_(shoal_digit_, sum >> SHOAL_DIGIT_BITS_);
    column->high += sum < term;
#endif
}

SHOAL_INLINE_ SHOAL_FORCED_ void shoal_column_add_product_(shoal_column_ *column, shoal_digit_ a, shoal_digit_ b) {
#if SHOAL_DIGIT_LIMBS_ == 2 && defined(__x86_64__)
    shoal_digit_ high;
    __asm__("mul %2" : "+a"(a), "=d"(high) : "r"(b) : "cc");
    shoal_column_add_(column, a, high);
#else
    const shoal_digit_pair_ product = SHOAL_CAST_(shoal_digit_pair_, a) * b;
    shoal_column_add_(column, SHOAL_CAST_(shoal_digit_, product),
                      SHOAL_CAST_(shoal_digit_, product >> SHOAL_DIGIT_BITS_));
#endif
}

/* Takes off the lowest digit. */
SHOAL_INLINE_ SHOAL_FORCED_ shoal_digit_ shoal_column_next_(shoal_column_ *column) {
    const shoal_digit_ lowest = column->low;
    column->low = column->middle;
    column->middle = column->high;
    column->high = 0;
    return lowest;
}

SHOAL_INLINE_ uint32_t shoal_low_limb_(uint64_t pair) { return SHOAL_CAST_(uint32_t, pair); }
SHOAL_INLINE_ uint32_t shoal_high_limb_(uint64_t pair) { return SHOAL_CAST_(uint32_t, pair >> 32); }
SHOAL_INLINE_ uint64_t shoal_join_limbs_(uint32_t low, uint32_t high) {
    return SHOAL_CAST_(uint64_t, high) << 32 | low;
}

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
    const uint64_t guess = SHOAL_CAST_(uint64_t, *rest) * reciprocal + shoal_join_limbs_(low, *rest);
    uint32_t quotient = shoal_high_limb_(guess) + 1, left = low - quotient * divisor;
    if (left > shoal_low_limb_(guess)) {
        quotient--;
        left += divisor;
    }
    *rest = left >= divisor ? left - divisor : left;
    return quotient + (left >= divisor);
}

/* 30 steps of big_gcd.h's method, which the low limbs decide. They take f and g to (u f + v g) / 2^30 and
   (q f + r g) / 2^30. Masks stand in for branches, which neither a CPU could predict nor a GPU's threads agree on. */
typedef struct shoal_steps_ {
    int u, v, q, r;
} shoal_steps_;

SHOAL_INLINE_ shoal_steps_ shoal_division_steps_(int *delta, uint32_t f, uint32_t g) {
    shoal_steps_ steps = {1, 0, 0, 1};
    SHOAL_ROLLED_
    for (int k = 0; k < 30; k++) {
        const int negates = -(*delta > 0), is_odd = -SHOAL_CAST_(int, g & 1), swaps = negates & is_odd;
        g += ((f ^ SHOAL_CAST_(uint32_t, negates)) - SHOAL_CAST_(uint32_t, negates)) & SHOAL_CAST_(uint32_t, is_odd);
        steps.q += ((steps.u ^ negates) - negates) & is_odd;
        steps.r += ((steps.v ^ negates) - negates) & is_odd;
        f += g & SHOAL_CAST_(uint32_t, swaps);
        steps.u = 2 * (steps.u + (steps.q & swaps));
        steps.v = 2 * (steps.v + (steps.r & swaps));
        *delta = (*delta ^ swaps) - swaps + 1;
        g >>= 1;
    }
    return steps;
}

/* The next prime, for one below 47. */
SHOAL_INLINE_ uint32_t shoal_next_base_(uint32_t prime) {
    prime += prime == 2 ? 1 : 2;
    while (prime > 5 && (prime % 3 == 0 || prime % 5 == 0)) prime += 2;
    return prime;
}
