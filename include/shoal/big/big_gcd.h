/* Greatest common divisors and inverses. Not for direct use; big_host.h describes the macros. */

/* r = (u * x + v * y + k * m) / 2^30, which is whole. x, y and r have a signed limb n; |u| + |v| and k are at most
   2^30, so a column fits in 64 bits. */
SHOAL_SMALL_(void, combine, uint32_t *r, int u, const uint32_t *x, int v, const uint32_t *y, int k, const uint32_t *m) {
    int64_t sum = 0;
    uint32_t below = 0;
    SHOAL_UNROLL_
    for (int i = 0; i < n; i++) {
        sum = (sum >> 32) + SHOAL_CAST_(int64_t, x[i]) * u + SHOAL_CAST_(int64_t, y[i]) * v +
              SHOAL_CAST_(int64_t, m[i]) * k;
        if (i) r[i - 1] = below >> 30 | SHOAL_CAST_(uint32_t, sum) << 2;
        below = SHOAL_CAST_(uint32_t, sum);
    }
    sum = (sum >> 32) + SHOAL_CAST_(int64_t, SHOAL_CAST_(int, x[n])) * u +
          SHOAL_CAST_(int64_t, SHOAL_CAST_(int, y[n])) * v;
    r[n - 1] = below >> 30 | SHOAL_CAST_(uint32_t, sum) << 2;
    r[n] = SHOAL_CAST_(uint32_t, sum >> 30);
}

/* The same modulo m, for x and y in [0, m). */
SHOAL_SMALL_(void, combine_mod, uint32_t *r, int u, const uint32_t *x, int v, const uint32_t *y, const uint32_t *m) {
    const uint32_t low = SHOAL_CAST_(uint32_t, u) * x[0] + SHOAL_CAST_(uint32_t, v) * y[0];
    SHOAL_DO_(combine, r, u, x, v, y, SHOAL_CAST_(int, (0 - low) * shoal_limb_inverse_(m[0]) & 0x3FFFFFFF), m);
    if (r[n] >> 31)
        SHOAL_DO_(add, r, r, m);
    else
        SHOAL_DO_(reduce_once, r, r, r[n], m);
    r[n] = 0;
}

/* Bernstein and Yang's method, in "Fast constant-time gcd computation and modular inversion", for an odd m, but it
   stops when it is done. If it `inverts`, d and e follow f and g as multiples of a, and so inverse * a = gcd mod m. */
SHOAL_SMALL_(void, odd_gcd, uint32_t *gcd, uint32_t *inverse, const uint32_t *a, const uint32_t *m, int inverts) {
    uint32_t f[SHOAL_ROOM_ + 1], g[SHOAL_ROOM_ + 1], d[SHOAL_ROOM_ + 1], e[SHOAL_ROOM_ + 1], next[SHOAL_ROOM_ + 1];
    SHOAL_DO_(load, f, m);
    SHOAL_DO_(load, g, a);
    SHOAL_DO_(set, d, 0);
    SHOAL_DO_(set, e, SHOAL_DO_(compare_limb, m, 1) != 0);
    f[n] = g[n] = d[n] = e[n] = 0;
    SHOAL_ROLLED_
    for (int delta = 1; g[n] || !SHOAL_DO_(is_zero, g);) {
        const shoal_steps_ steps = shoal_division_steps_(&delta, f[0], g[0]);
        SHOAL_DO_(combine, next, steps.u, f, steps.v, g, 0, m);
        SHOAL_DO_(combine, g, steps.q, f, steps.r, g, 0, m);
        SHOAL_DO_(load, f, next);
        f[n] = next[n];
        if (!inverts) continue;
        SHOAL_DO_(combine_mod, next, steps.u, d, steps.v, e, m);
        SHOAL_DO_(combine_mod, e, steps.q, d, steps.r, e, m);
        SHOAL_DO_(load, d, next);
    }
    SHOAL_DO_(set, next, 0);
    if (f[n]) SHOAL_DO_(subtract, f, next, f);
    if (f[n]) SHOAL_DO_(subtract_mod, d, next, d, m);
    SHOAL_DO_(load, gcd, f);
    SHOAL_DO_(load, inverse, d);
}

SHOAL_LARGE_(void, gcd, uint32_t *r, const uint32_t *a, const uint32_t *b) {
    uint32_t odd[SHOAL_ROOM_], gcd[SHOAL_ROOM_], unused[SHOAL_ROOM_];
    const int twos_of_a = SHOAL_DO_(trailing_zeros, a), twos_of_b = SHOAL_DO_(trailing_zeros, b);
    if (twos_of_b == 32 * n) {
        SHOAL_DO_(load, r, a);
        return;
    }
    SHOAL_DO_(shift_right, odd, b, twos_of_b);
    SHOAL_DO_(odd_gcd, gcd, unused, a, odd, 0);
    SHOAL_DO_(shift_left, r, gcd, twos_of_a < twos_of_b ? twos_of_a : twos_of_b);
}

/* An even m changes places with a: if m * y = 1 + a * t, then the inverse of a is m - t. */
SHOAL_LARGE_(void, inverse_mod, uint32_t *r, const uint32_t *a, const uint32_t *m) {
    uint32_t number[SHOAL_ROOM_], odd[SHOAL_ROOM_], gcd[SHOAL_ROOM_], inverse[SHOAL_ROOM_];
    const int is_even = !(m[0] & 1);
    SHOAL_DO_(choose, number, is_even, m, a);
    SHOAL_DO_(choose, odd, is_even, a, m);
    if (!(odd[0] & 1) || SHOAL_DO_(compare_limb, m, 1) <= 0 || SHOAL_DO_(compare_limb, a, 1) == 0) {
        SHOAL_DO_(set, r, odd[0] & 1 && SHOAL_DO_(compare_limb, m, 1) > 0);
        return;
    }
    SHOAL_DO_(odd_gcd, gcd, inverse, number, odd, 1);
    if (SHOAL_DO_(compare_limb, gcd, 1) != 0) {
        SHOAL_DO_(set, inverse, 0);
    } else if (is_even) {
        SHOAL_DO_(multiply_wide, inverse, inverse, m, number);
        SHOAL_DO_(divide_wide, inverse, inverse, number, odd, gcd);
        SHOAL_DO_(subtract, inverse, m, inverse);
    }
    SHOAL_DO_(load, r, inverse);
}
