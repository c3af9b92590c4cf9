/* Copying, comparing and shifting. Not for direct use; big_host.h describes the macros. Here and in the other files,
   a result may be an operand too, and a subscript depends on the data only where it must: a GPU would move that array
   out of its registers. */
SHOAL_SMALL_(void, load, uint32_t *x, const uint32_t *limbs) {
    SHOAL_UNROLL_
    for (int i = 0; i < n; i++) x[i] = limbs[i];
}

SHOAL_SMALL_(void, store, const uint32_t *x, uint32_t *limbs) { SHOAL_DO_(load, limbs, x); }

SHOAL_SMALL_(void, set, uint32_t *x, uint64_t value) {
    SHOAL_UNROLL_
    for (int i = 0; i < n; i++) x[i] = i < 2 ? shoal_low_limb_(value >> 32 * i) : 0;
}

SHOAL_SMALL_(void, choose, uint32_t *r, int condition, const uint32_t *a, const uint32_t *b) {
    SHOAL_UNROLL_
    for (int i = 0; i < SHOAL_DIGITS_(n); i++) {
        const shoal_digit_ first = shoal_get_digit_(a, n, i), second = shoal_get_digit_(b, n, i);
        shoal_put_digit_(r, n, i, condition ? first : second);
    }
}

SHOAL_SMALL_(int, compare_limb, const uint32_t *a, uint32_t b) {
    uint32_t above = 0;
    SHOAL_UNROLL_
    for (int i = 1; i < n; i++) above |= a[i];
    return above || a[0] > b ? 1 : a[0] < b ? -1 : 0;
}

SHOAL_SMALL_(int, is_zero, const uint32_t *a) { return SHOAL_DO_(compare_limb, a, 0) == 0; }

/* These leave their loops early. gcc 12 miscompiles the other way, a running choice, where it vectorises it. */
SHOAL_SMALL_(int, bit_length, const uint32_t *a) {
    SHOAL_UNROLL_
    for (int i = n - 1; i >= 0; i--)
        if (a[i]) return 32 * i + shoal_limb_length_(a[i]);
    return 0;
}

SHOAL_SMALL_(int, trailing_zeros, const uint32_t *a) {
    SHOAL_UNROLL_
    for (int i = 0; i < n; i++)
        if (a[i]) return 32 * i + shoal_limb_zeros_(a[i]);
    return 32 * n;
}

SHOAL_SMALL_(int, bit, const uint32_t *a, int index) {
    return index >= 0 && index < 32 * n && a[index / 32] >> index % 32 & 1;
}

/* r = (high * R + low) >> count, for a count from 0 to 32 n. A few limbs move by 1, 2 and 4, as its bits say. */
SHOAL_SMALL_(void, funnel, uint32_t *r, const uint32_t *low, const uint32_t *high, int count) {
    uint32_t whole[2 * SHOAL_ROOM_ + 1];
    SHOAL_DO_(load, whole, low);
    SHOAL_DO_(load, whole + n, high);
    whole[2 * n] = 0;
    SHOAL_UNROLL_
    for (int step = 1; step <= n && n < 8; step *= 2) {
        SHOAL_UNROLL_
        for (int i = 0; i + step <= 2 * n; i++)
            if (count & 32 * step) whole[i] = whole[i + step];
    }
    const uint32_t *from = whole + (n < 8 ? 0 : count / 32);
    SHOAL_UNROLL_
    for (int i = 0; i < n; i++) r[i] = shoal_low_limb_(shoal_join_limbs_(from[i], from[i + 1]) >> (count & 31));
}

SHOAL_SMALL_(void, shift_left, uint32_t *r, const uint32_t *a, int count) {
    uint32_t zero[SHOAL_ROOM_];
    SHOAL_DO_(set, zero, 0);
    SHOAL_DO_(funnel, r, zero, a, count >= 0 && count < 32 * n ? 32 * n - count : 0);
}

SHOAL_SMALL_(void, shift_right, uint32_t *r, const uint32_t *a, int count) {
    uint32_t zero[SHOAL_ROOM_];
    SHOAL_DO_(set, zero, 0);
    SHOAL_DO_(funnel, r, a, zero, count >= 0 && count < 32 * n ? count : 32 * n);
}
