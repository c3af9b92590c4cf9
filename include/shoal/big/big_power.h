/* Modular powers and tests of primality. Not for direct use; big_host.h describes the macros. */

/* Bits of the exponent for each product. A GPU sets aside a table for every thread that it can hold: up to 4 KiB. */
#define SHOAL_WINDOW_(limbs) ((limbs) <= 4 ? 3 : (limbs) <= 64 ? 4 : 3)

SHOAL_LARGE_(void, from_montgomery, uint32_t *r, const uint32_t *a, const uint32_t *m) {
    uint32_t x[SHOAL_ROOM_];
    SHOAL_DO_(load, x, a);
    SHOAL_ROLLED_
    for (int step = 0; step < n; step++) SHOAL_DO_(montgomery_multiply_limb, x, x, 1, m);
    SHOAL_DO_(load, r, x);
}

SHOAL_SMALL_(void, montgomery_one, uint32_t *r, const uint32_t *m) {
    SHOAL_DO_(set, r, 0);
    SHOAL_DO_(subtract, r, r, m);
    SHOAL_DO_(remainder, r, r, m);
}

SHOAL_SMALL_(uint32_t, window, const uint32_t *exponent, int first) {
    const int i = first / 32;
    const uint64_t pair = shoal_join_limbs_(exponent[i], i + 1 < n ? exponent[i + 1] : 0);
    return shoal_low_limb_(pair >> first % 32) & ((1u << SHOAL_WINDOW_(n)) - 1);
}

/* Windows have fixed places, so that a GPU's threads stay in step whatever their exponents. The first turns of the loop
   fill the table, which lets one copy of the product's code serve. */
SHOAL_LARGE_(void, montgomery_power, uint32_t *r, const uint32_t *a, const uint32_t *exponent, const uint32_t *m) {
    const int width = SHOAL_WINDOW_(n), length = SHOAL_DO_(bit_length, exponent);
    uint32_t table[SHOAL_ROOM_ << SHOAL_WINDOW_(SHOAL_ROOM_)], x[SHOAL_ROOM_], factor[SHOAL_ROOM_];
    uint32_t modulus[SHOAL_ROOM_]; /* which can stay in registers, as what m points to cannot */
    if (!length) {
        SHOAL_DO_(montgomery_one, r, m);
        return;
    }
    SHOAL_DO_(load, x, a);
    SHOAL_DO_(load, table, a);
    SHOAL_DO_(load, modulus, m);
    int filled = 1, place = (length - 1) / width * width;
    SHOAL_ROLLED_
    for (;;) {
        uint32_t digit = 1;
        if (filled == (1 << width) - 1) {
            SHOAL_DO_(load, x, table + n * SHOAL_CAST_(int, SHOAL_DO_(window, exponent, place) - 1));
            filled++;
        }
        if (filled == 1 << width) {
            if ((place -= width) < 0) break;
            SHOAL_ROLLED_
            for (int k = 0; k < width; k++) SHOAL_DO_(montgomery_square, x, x, modulus);
            digit = SHOAL_DO_(window, exponent, place);
        }
        if (digit) {
            SHOAL_DO_(load, factor, table + n * SHOAL_CAST_(int, digit - 1));
            SHOAL_DO_(montgomery_multiply, x, x, factor, modulus);
        }
        if (filled < 1 << width) SHOAL_DO_(load, table + n * filled++, x);
    }
    SHOAL_DO_(load, r, x);
}

SHOAL_LARGE_(void, power_mod, uint32_t *r, const uint32_t *a, const uint32_t *exponent, const uint32_t *m) {
    uint32_t x[SHOAL_ROOM_], factor[SHOAL_ROOM_];
    const int length = SHOAL_DO_(bit_length, exponent);
    if (length && m[0] & 1) {
        SHOAL_DO_(to_montgomery, x, a, m);
        SHOAL_DO_(montgomery_power, x, x, exponent, m);
        SHOAL_DO_(from_montgomery, r, x, m);
        return;
    }
    /* Each bit has a step that squares, then one that may multiply. */
    SHOAL_DO_(set, x, SHOAL_DO_(compare_limb, m, 1) != 0);
    SHOAL_ROLLED_
    for (int step = 2 * length - 1; step >= 0; step--) {
        if (step % 2 == 0 && !SHOAL_DO_(bit, exponent, step / 2)) continue;
        SHOAL_DO_(choose, factor, step % 2, x, a);
        SHOAL_DO_(multiply_mod, x, x, factor, m);
    }
    SHOAL_DO_(load, r, x);
}

SHOAL_LARGE_(int, miller_rabin, const uint32_t *a, const uint32_t *base) {
    if (!(a[0] & 1) || SHOAL_DO_(compare_limb, a, 1) == 0) return SHOAL_DO_(compare_limb, a, 2) == 0;
    uint32_t odd[SHOAL_ROOM_], x[SHOAL_ROOM_], one[SHOAL_ROOM_], minus_one[SHOAL_ROOM_];
    SHOAL_DO_(to_montgomery, x, base, a);
    if (SHOAL_DO_(is_zero, x)) return 1;
    SHOAL_DO_(subtract_limb, odd, a, 1);
    int twos = SHOAL_DO_(trailing_zeros, odd);
    SHOAL_DO_(shift_right, odd, odd, twos);
    SHOAL_DO_(montgomery_power, x, x, odd, a);
    SHOAL_DO_(montgomery_one, one, a);
    if (SHOAL_DO_(compare, x, one) == 0) return 1;
    SHOAL_DO_(subtract, minus_one, a, one);
    SHOAL_ROLLED_
    while (SHOAL_DO_(compare, x, minus_one) != 0) {
        if (--twos == 0) return 0;
        SHOAL_DO_(montgomery_square, x, x, a);
    }
    return 1;
}

/* Sorenson and Webster: the least composite that passes to all these bases is 3317044064679887385961981. */
SHOAL_LARGE_(int, is_probable_prime, const uint32_t *a) {
    uint32_t base[SHOAL_ROOM_];
    SHOAL_ROLLED_
    for (uint32_t prime = 2; prime <= 41; prime = shoal_next_base_(prime)) {
        SHOAL_DO_(set, base, prime);
        if (!SHOAL_DO_(miller_rabin, a, base)) return 0;
    }
    return 1;
}
