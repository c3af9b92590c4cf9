static void butterfly(number *a, number *b, number n) {
    const number difference = shoal_big_subtract_mod(*a, *b, n);
    *a = shoal_big_add_mod(*a, *b, n);
    *b = difference;
}
static void climb(uint32_t *numbers, int64_t curve, uint32_t first_sigma, const uint32_t *modulus,
                  const uint32_t *multiplier, int top, int bottom) {
    uint32_t *kept = numbers + curve * KEPT_NUMBERS * STRIDE;
    number n, base, v[6];
    shoal_big_load(&n, modulus);
    shoal_big_load(&base, kept + BASE_X * STRIDE);
    if (!BASE_IS_TWO) base = shoal_big_to_montgomery(base, n);
    for (int k = 0; k < 4; k++) shoal_big_load(&v[k], kept + k * STRIDE);
    for (int at = 4 * top - 1; at >= 4 * bottom; at--) {
        const int bit = at >> 2, round = ~at & 3, d = 2 * (multiplier[bit >> 5] >> (bit & 31) & 1), s = 2 - d;
        if (round == 0) butterfly(v + d, v + d + 1, n);
        if (round % 2 == 0) butterfly(v + s, v + s + 1, n);
        if (round == 2) {
            v[4] = shoal_big_subtract_mod(v[d], v[d + 1], n);
            v[5] = shoal_big_add_mod(v[d + 1],
                                     shoal_big_montgomery_multiply_limb(v[4], first_sigma + (uint32_t)curve, n), n);
        }
        const int to = round < 2 ? s + round : d + round - 2, by = round < 2 ? d + 1 - round : round == 2 ? d + 1 : 5;
        const int squared = round < 2 ? by : s + round - 2;
        v[to] = shoal_big_montgomery_multiply(v[round == 3 ? 4 : to], v[by], n);
        number square = shoal_big_montgomery_square(v[squared], n);
        if (round == 3)
            square =
                BASE_IS_TWO ? shoal_big_add_mod(square, square, n) : shoal_big_montgomery_multiply(square, base, n);
        v[squared] = square;
    }
    for (int k = 0; k < 4; k++) shoal_big_store(v[k], kept + k * STRIDE);
}
