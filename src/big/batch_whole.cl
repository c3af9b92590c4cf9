/* The operations that do a call's work on whole numbers. */
INLINE void row_multiply(const row *row) {
    number high;
    write_number(row->results[0], 2 * row->index, BIG(multiply_wide, operand(row, 0), operand(row, 1), &high));
    write_number(row->results[0], 2 * row->index + 1, high);
}

INLINE void row_square(const row *row) {
    number high;
    write_number(row->results[0], 2 * row->index, BIG(square_wide, operand(row, 0), &high));
    write_number(row->results[0], 2 * row->index + 1, high);
}

INLINE void row_divide(const row *row) {
    const number divisor = operand(row, 1);
    number remainder;
    if (equals_limb(divisor, 0)) refuse(row);
    give(row, 0, BIG(divide_wide, operand(row, 0), small_number(0), divisor, &remainder));
    give(row, 1, remainder);
}

INLINE void row_gcd(const row *row) { give(row, 0, BIG(gcd, operand(row, 0), operand(row, 1))); }

/* The argument says whether the caller reads the second result. Modulo 1, the inverse of every number is 0. */
INLINE void row_inverse(const row *row) {
    const number modulus = operand(row, 1), inverse = BIG(inverse_mod, operand(row, 0), modulus);
    const b8 exists = !equals_limb(inverse, 0) || equals_limb(modulus, 1);
    if (!exists && !row->plan.argument) refuse(row);
    give(row, 0, inverse);
    *byte_of(row, 1) = exists;
}

INLINE number reduced(number x, number modulus) {
    if (BIG(compare, x, modulus) < 0) return x;
    return BIG(remainder, x, modulus);
}

INLINE void row_montgomery_product(const row *row) {
    const number modulus = operand(row, 2);
    if (modulus.limb[0] & 1)
        give(row, 0,
             BIG(montgomery_multiply, reduced(operand(row, 0), modulus), reduced(operand(row, 1), modulus), modulus));
    else
        refuse(row);
}

INLINE int exponent_length(const row *row) {
    GLOBAL const u32 *const words = words_of(row, 1);
    int top = row->plan.layouts[1].words - 1;
    while (top > 0 && !words[top]) top--;
    return words[top] ? 32 * top + shoal_limb_length_(words[top]) : 0;
}

/* An exponent that is wider than the numbers is taken a width at a time, from the top. */
INLINE void row_power(const row *row) {
    const number base = operand(row, 0), modulus = operand(row, 2);
    const number half_radix = BIG(shift_left, small_number(1), 32 * WORDS - 1);
    if (equals_limb(modulus, 0)) refuse(row);
    int first = (exponent_length(row) - 1) / (32 * WORDS) * WORDS;
    number x = BIG(power_mod, base, part_of(row, 1, first), modulus);
    while ((first -= WORDS) >= 0) {
        x = BIG(power_mod, BIG(multiply_mod, x, x, modulus), half_radix, modulus);
        x = BIG(multiply_mod, x, BIG(power_mod, base, part_of(row, 1, first), modulus), modulus);
    }
    give(row, 0, x);
}

INLINE void row_miller_rabin(const row *row) { *byte_of(row, 0) = BIG(miller_rabin, operand(row, 0), operand(row, 1)); }
