/* Work that takes one pass or a few over the limbs. Not for direct use; big_host.h describes the macros. */
SHOAL_SMALL_(void, add, uint32_t *r, const uint32_t *a, const uint32_t *b) { SHOAL_DO_(sum, r, a, b); }

SHOAL_SMALL_(void, add_carry, uint32_t *r, const uint32_t *a, const uint32_t *b, uint32_t *carry) {
    uint32_t wide[SHOAL_ROOM_];
    SHOAL_DO_(set, wide, *carry != 0);
    *carry = SHOAL_DO_(sum, r, a, b);
    *carry |= SHOAL_DO_(sum, r, r, wide);
}

SHOAL_SMALL_(void, add_limb, uint32_t *r, const uint32_t *a, uint32_t b) {
    uint32_t wide[SHOAL_ROOM_];
    SHOAL_DO_(set, wide, b);
    SHOAL_DO_(add, r, a, wide);
}

SHOAL_SMALL_(void, subtract, uint32_t *r, const uint32_t *a, const uint32_t *b) { SHOAL_DO_(difference, r, a, b); }

SHOAL_SMALL_(void, subtract_borrow, uint32_t *r, const uint32_t *a, const uint32_t *b, uint32_t *borrow) {
    uint32_t wide[SHOAL_ROOM_];
    SHOAL_DO_(set, wide, *borrow != 0);
    *borrow = SHOAL_DO_(difference, r, a, b);
    *borrow |= SHOAL_DO_(difference, r, r, wide);
}

SHOAL_SMALL_(void, subtract_limb, uint32_t *r, const uint32_t *a, uint32_t b) {
    uint32_t wide[SHOAL_ROOM_];
    SHOAL_DO_(set, wide, b);
    SHOAL_DO_(subtract, r, a, wide);
}

SHOAL_SMALL_(int, compare, const uint32_t *a, const uint32_t *b) {
    uint32_t gap[SHOAL_ROOM_];
    return SHOAL_DO_(difference, gap, a, b) ? -1 : !SHOAL_DO_(is_zero, gap);
}

SHOAL_SMALL_(void, multiply_limb, uint32_t *r, const uint32_t *a, uint32_t b) {
    uint32_t product[SHOAL_ROOM_];
    SHOAL_DO_(set, product, 0);
    SHOAL_DO_(add_product, product, a, b);
    SHOAL_DO_(load, r, product);
}

/* Takes m from carry * R + a, unless that is below it. */
SHOAL_SMALL_(void, reduce_once, uint32_t *r, const uint32_t *a, uint32_t carry, const uint32_t *m) {
    uint32_t less[SHOAL_ROOM_];
    const uint32_t borrow = SHOAL_DO_(difference, less, a, m);
    SHOAL_DO_(choose, r, SHOAL_CAST_(int, carry - borrow) < 0, a, less);
}

SHOAL_SMALL_(void, add_mod, uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *m) {
    const uint32_t carry = SHOAL_DO_(sum, r, a, b);
    SHOAL_DO_(reduce_once, r, r, carry, m);
}

SHOAL_SMALL_(void, subtract_mod, uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *m) {
    uint32_t owed[SHOAL_ROOM_];
    const uint32_t mask = 0 - SHOAL_DO_(difference, r, a, b);
    SHOAL_UNROLL_
    for (int i = 0; i < n; i++) owed[i] = m[i] & mask;
    SHOAL_DO_(add, r, r, owed);
}

SHOAL_SMALL_(void, montgomery_multiply_limb, uint32_t *r, const uint32_t *a, uint32_t b, const uint32_t *m) {
    uint32_t sum[SHOAL_ROOM_];
    SHOAL_DO_(set, sum, 0);
    uint64_t top = SHOAL_DO_(add_product, sum, a, b);
    top += SHOAL_DO_(add_product, sum, m, sum[0] * (0 - shoal_limb_inverse_(m[0])));
    SHOAL_UNROLL_
    for (int i = 0; i < n; i++) r[i] = i + 1 < n ? sum[i + 1] : shoal_low_limb_(top);
    SHOAL_DO_(reduce_once, r, r, shoal_high_limb_(top), m);
}
