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
    for (int i = 0; i < n; i++) {
        const uint32_t first = a[i], second = b[i];
        r[i] = condition ? first : second;
    }
}

SHOAL_SMALL_(void, swap_if, int condition, uint32_t *a, uint32_t *b) {
    SHOAL_UNROLL_
    for (int i = 0; i < n; i++) {
        const uint32_t first = a[i], second = b[i];
        a[i] = condition ? second : first;
        b[i] = condition ? first : second;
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

/* By 0 to 31 bits. */
SHOAL_SMALL_(void, nudge_left, uint32_t *r, const uint32_t *a, int count) {
    SHOAL_UNROLL_
    for (int i = n - 1; i >= 0; i--) r[i] = shoal_high_limb_(shoal_join_limbs_(i ? a[i - 1] : 0, a[i]) << (count & 31));
}

SHOAL_SMALL_(void, nudge_right, uint32_t *r, const uint32_t *a, int count) {
    SHOAL_UNROLL_
    for (int i = 0; i < n; i++)
        r[i] = shoal_low_limb_(shoal_join_limbs_(a[i], i + 1 < n ? a[i + 1] : 0) >> (count & 31));
}

/* Whole limbs move by 1, 2, 4 and so on, as the count's bits say. */
SHOAL_SMALL_(void, shift_left, uint32_t *r, const uint32_t *a, int count) {
    SHOAL_DO_(nudge_left, r, a, count);
    if (count < 0 || count >= 32 * n) SHOAL_DO_(set, r, 0);
    SHOAL_UNROLL_
    for (int stage = 0; stage < 7; stage++) {
        const int step = 1 << stage;
        if (step >= n || !(count & 32 * step)) continue;
        SHOAL_UNROLL_
        for (int i = n - 1; i >= 0; i--) r[i] = i >= step ? r[i - step] : 0;
    }
}

SHOAL_SMALL_(void, shift_right, uint32_t *r, const uint32_t *a, int count) {
    SHOAL_DO_(nudge_right, r, a, count);
    if (count < 0 || count >= 32 * n) SHOAL_DO_(set, r, 0);
    SHOAL_UNROLL_
    for (int stage = 0; stage < 7; stage++) {
        const int step = 1 << stage;
        if (step >= n || !(count & 32 * step)) continue;
        SHOAL_UNROLL_
        for (int i = 0; i < n; i++) r[i] = i + step < n ? r[i + step] : 0;
    }
}
