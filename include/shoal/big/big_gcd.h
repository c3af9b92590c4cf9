/* Greatest common divisors and inverses. Not for direct use; big_host.h describes the macros. */

/* The binary method, for an odd m. If it `inverts`, then factor * a = gcd mod m. */
SHOAL_SMALL_(void, binary_gcd, uint32_t *gcd, uint32_t *factor, const uint32_t *a, const uint32_t *m, int inverts) {
    uint32_t other[SHOAL_ROOM_], other_factor[SHOAL_ROOM_];
    SHOAL_DO_(load, other, a);
    SHOAL_DO_(load, gcd, m);
    SHOAL_DO_(set, other_factor, 1);
    SHOAL_DO_(set, factor, 0);
    SHOAL_ROLLED_
    while (!SHOAL_DO_(is_zero, other)) {
        if (other[0] & 1) {
            const int is_less = SHOAL_DO_(compare, other, gcd) < 0;
            SHOAL_DO_(swap_if, is_less, other, gcd);
            SHOAL_DO_(subtract, other, other, gcd);
            if (inverts) SHOAL_DO_(swap_if, is_less, other_factor, factor);
            if (inverts) SHOAL_DO_(subtract_mod, other_factor, other_factor, factor, m);
        }
        const int twos = shoal_limb_zeros_(other[0] | 0x80000000);
        SHOAL_DO_(nudge_right, other, other, twos);
        if (inverts) SHOAL_DO_(montgomery_multiply_limb, other_factor, other_factor, 1u << (32 - twos), m);
    }
}

SHOAL_DEFINE_(void, gcd, uint32_t *r, const uint32_t *a, const uint32_t *b) {
    uint32_t odd[SHOAL_ROOM_], gcd[SHOAL_ROOM_], unused[SHOAL_ROOM_];
    const int twos_of_a = SHOAL_DO_(trailing_zeros, a), twos_of_b = SHOAL_DO_(trailing_zeros, b);
    if (twos_of_b == 32 * n) {
        SHOAL_DO_(load, r, a);
        return;
    }
    SHOAL_DO_(shift_right, odd, b, twos_of_b);
    SHOAL_DO_(binary_gcd, gcd, unused, a, odd, 0);
    SHOAL_DO_(shift_left, r, gcd, twos_of_a < twos_of_b ? twos_of_a : twos_of_b);
}

/* An even m changes places with a: if m * y = 1 + a * t, then the inverse of a is m - t. */
SHOAL_DEFINE_(void, inverse_mod, uint32_t *r, const uint32_t *a, const uint32_t *m) {
    uint32_t number[SHOAL_ROOM_], odd[SHOAL_ROOM_], gcd[SHOAL_ROOM_], inverse[SHOAL_ROOM_];
    const int is_even = !(m[0] & 1);
    SHOAL_DO_(choose, number, is_even, m, a);
    SHOAL_DO_(choose, odd, is_even, a, m);
    if (!(odd[0] & 1) || SHOAL_DO_(compare_limb, m, 1) <= 0 || SHOAL_DO_(compare_limb, a, 1) == 0) {
        SHOAL_DO_(set, r, odd[0] & 1 && SHOAL_DO_(compare_limb, m, 1) > 0);
        return;
    }
    SHOAL_DO_(binary_gcd, gcd, inverse, number, odd, 1);
    if (SHOAL_DO_(compare_limb, gcd, 1) != 0) {
        SHOAL_DO_(set, inverse, 0);
    } else if (is_even) {
        SHOAL_DO_(multiply_wide, inverse, inverse, m, number);
        SHOAL_DO_(divide_wide, inverse, inverse, number, odd, gcd);
        SHOAL_DO_(subtract, inverse, m, inverse);
    }
    SHOAL_DO_(load, r, inverse);
}
