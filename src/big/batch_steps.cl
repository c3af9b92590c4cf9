/* The operations that come before and after the teams' powers: see batch_power.c. A thread would take too long over a
   whole row of the latter, so they go in steps, and keep their progress in a result. */

/* Gives 2 to the power of the argument, modulo an odd modulus. The steps are the exponent's bits; an even
   modulus needs one more, since even the exponent 0 must be given its result. */
INLINE void row_start_power(const row *row) {
    const number modulus = operand(row, 2);
    if (equals_limb(modulus, 0)) refuse(row);
    if (modulus.limb[0] & 1)
        raise_mark(&row->report->steps, exponent_length(row));
    else
        raise_mark(&row->report->even_steps, exponent_length(row) + 1);
    number x = BIG(shift_left, small_number(1), row->plan.argument % (32 * WORDS));
    ROLLED
    for (int k = row->plan.argument / (32 * WORDS); k > 0; k--) x = BIG(to_montgomery, x, modulus);
    give(row, 0, x);
}

/* Each of the argument's steps takes a bit of the exponent, from the top. */
INLINE void row_even_power(const row *row) {
    const number modulus = operand(row, 2);
    if (modulus.limb[0] & 1) return;
    const int length = exponent_length(row);
    number x = row->plan.first_step ? read_number(row->results[0] + row->index * WORDS) : small_number(1);
    for (int step = row->plan.first_step; step < row->plan.end_step; step++) {
        const int bit = row->plan.argument - 1 - step;
        const int products = bit < length ? 1 + (words_of(row, 1)[bit / 32] >> bit % 32 & 1) : 0;
        ROLLED
        for (int k = 0; k < products; k++) x = BIG(multiply_mod, x, k ? operand(row, 0) : x, modulus);
    }
    give(row, 0, x);
}

INLINE b8 needs_test(number n) { return n.limb[0] & 1 && !equals_limb(n, 1); }

/* With n - 1 = 2^s d, gives the exponent d and the modulus n, and the steps are s. */
INLINE void row_start_test(const row *row) {
    const number n = needs_test(operand(row, 0)) ? operand(row, 0) : small_number(3);
    const int twos = BIG(trailing_zeros, BIG(subtract_limb, n, 1));
    raise_mark(&row->report->steps, twos);
    give(row, 0, BIG(shift_right, n, twos));
    give(row, 1, n);
}

/* The second result starts as base^d, and each step after the first squares it. */
INLINE void row_finish_test(const row *row) {
    const number n = operand(row, 0), minus_one = BIG(subtract_limb, n, 1);
    if (!needs_test(n)) {
        *byte_of(row, 0) = equals_limb(n, 2);
        return;
    }
    number x = read_number(row->results[1] + row->index * WORDS);
    b8 passes =
        row->plan.first_step ? *byte_of(row, 0) : equals_limb(x, 1) || equals_limb(reduced(operand(row, 1), n), 0);
    const int end = (int)smaller(row->plan.end_step, BIG(trailing_zeros, minus_one));
    for (int step = row->plan.first_step; step < end && !passes; step++) {
        if (step) x = BIG(multiply_mod, x, x, n);
        passes = BIG(compare, x, minus_one) == 0;
    }
    *byte_of(row, 0) = passes;
    give(row, 1, x);
}
