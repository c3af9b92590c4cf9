/* Division, and what it gives directly. Not for direct use; big_host.h describes the macros. */

/* Divides rest * R + q by a divisor above `rest` whose top bit is set. A limb of the quotient that is guessed from the
   divisor's top is at most 2 too large (Knuth, 4.3.1). Adding a multiple of R - divisor takes the place of subtracting.
 */
SHOAL_SMALL_(void, long_division, uint32_t *q, uint32_t *rest, const uint32_t *divisor) {
    const uint32_t leading = divisor[n - 1], reciprocal = shoal_limb_reciprocal_(leading);
    uint32_t whole[2 * SHOAL_ROOM_], negated[SHOAL_ROOM_];
    SHOAL_DO_(load, whole, q);
    SHOAL_DO_(load, whole + n, rest);
    SHOAL_DO_(set, negated, 0);
    SHOAL_DO_(subtract, negated, negated, divisor);
    SHOAL_UNROLL_FEW_
    for (int i = n - 1; i >= 0; i--) {
        uint32_t top = whole[n + i], unused = top;
        uint32_t limb =
            top == leading ? 0xFFFFFFFF : shoal_limb_divide_(&unused, whole[n + i - 1], leading, reciprocal);
        if (limb) top += SHOAL_DO_(add_product, whole + i, negated, limb) - limb;
        SHOAL_ROLLED_
        for (; top; limb--) top += SHOAL_DO_(sum, whole + i, whole + i, divisor);
        whole[n + i] = limb;
    }
    SHOAL_DO_(load, rest, whole);
    SHOAL_DO_(load, q, whole + n);
}

/* The dividend's halves go through in turn, shifted as far as the divisor is. */
SHOAL_LARGE_(void, divide_wide, uint32_t *q, const uint32_t *low, const uint32_t *high, const uint32_t *b,
             uint32_t *remainder) {
    uint32_t divisor[SHOAL_ROOM_], rest[SHOAL_ROOM_], part[SHOAL_ROOM_], spilled[SHOAL_ROOM_];
    const int length = SHOAL_DO_(bit_length, b), shift = 32 * n - length;
    if (!length) {
        SHOAL_DO_(load, remainder, low);
        SHOAL_DO_(set, q, 0);
        return;
    }
    SHOAL_DO_(shift_left, divisor, b, shift);
    SHOAL_DO_(set, rest, 0);
    SHOAL_ROLLED_
    for (int is_low = SHOAL_DO_(is_zero, high); is_low < 2; is_low++) {
        SHOAL_DO_(choose, part, is_low, low, high);
        SHOAL_DO_(shift_right, spilled, part, length);
        SHOAL_DO_(add, rest, rest, spilled);
        SHOAL_DO_(shift_left, part, part, shift);
        SHOAL_DO_(long_division, part, rest, divisor);
    }
    SHOAL_DO_(load, q, part);
    SHOAL_DO_(shift_right, remainder, rest, shift);
}

SHOAL_SMALL_(void, divide, uint32_t *q, const uint32_t *a, const uint32_t *b) {
    uint32_t rest[SHOAL_ROOM_];
    SHOAL_DO_(set, rest, 0);
    SHOAL_DO_(divide_wide, q, a, rest, b, rest);
}

SHOAL_SMALL_(void, remainder, uint32_t *r, const uint32_t *a, const uint32_t *b) {
    uint32_t q[SHOAL_ROOM_];
    SHOAL_DO_(set, q, 0);
    SHOAL_DO_(divide_wide, q, a, q, b, r);
}

/* Returns the remainder. */
SHOAL_SMALL_(uint32_t, short_division, uint32_t *q, const uint32_t *a, uint32_t b) {
    if (!b) {
        const uint32_t kept = a[0];
        SHOAL_DO_(set, q, 0);
        return kept;
    }
    const int shift = 32 - shoal_limb_length_(b);
    const uint32_t divisor = b << shift, reciprocal = shoal_limb_reciprocal_(divisor);
    uint32_t rest = shoal_high_limb_(SHOAL_CAST_(uint64_t, a[n - 1]) << shift);
    SHOAL_UNROLL_
    for (int i = n - 1; i >= 0; i--) {
        const uint32_t shifted = shoal_high_limb_(shoal_join_limbs_(i ? a[i - 1] : 0, a[i]) << shift);
        q[i] = shoal_limb_divide_(&rest, shifted, divisor, reciprocal);
    }
    return rest >> shift;
}

SHOAL_SMALL_(void, divide_limb, uint32_t *q, const uint32_t *a, uint32_t b) { SHOAL_DO_(short_division, q, a, b); }

SHOAL_SMALL_(uint32_t, remainder_limb, const uint32_t *a, uint32_t b) {
    uint32_t q[SHOAL_ROOM_];
    return SHOAL_DO_(short_division, q, a, b);
}

SHOAL_SMALL_(void, multiply, uint32_t *r, const uint32_t *a, const uint32_t *b) {
    uint32_t high[SHOAL_ROOM_];
    SHOAL_DO_(multiply_wide, r, a, b, high);
}

SHOAL_SMALL_(void, square, uint32_t *r, const uint32_t *a) {
    uint32_t high[SHOAL_ROOM_];
    SHOAL_DO_(square_wide, r, a, high);
}

SHOAL_SMALL_(void, multiply_mod, uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *m) {
    uint32_t low[SHOAL_ROOM_], high[SHOAL_ROOM_];
    SHOAL_DO_(multiply_wide, low, a, b, high);
    SHOAL_DO_(divide_wide, low, low, high, m, r);
}

SHOAL_SMALL_(void, to_montgomery, uint32_t *r, const uint32_t *a, const uint32_t *m) {
    uint32_t low[SHOAL_ROOM_];
    SHOAL_DO_(set, low, 0);
    SHOAL_DO_(divide_wide, low, low, a, m, r);
}
