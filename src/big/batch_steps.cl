/* The operations that come before and after the teams' powers: see batch_power.c. A thread would take too long over a
   whole row of the latter, so they go in steps, and keep their progress in a result. */

INLINE number result_so_far(const row *row, int place) { return read_number(row->results[place] + row->index * WORDS); }

/* A modulus is 2^twos times an odd number. The teams find the power modulo the latter. */
INLINE number odd_part(number modulus) { return BIG(shift_right, modulus, BIG(trailing_zeros, modulus)); }

/* The exponent's low bits that matter modulo 2^twos. The order of an odd base divides 2^twos, and an even one gives 0
   unless the exponent is below twos, and so below 2^twos. */
INLINE int low_exponent_length(const row *row, int twos) { return (int)smaller(exponent_length(row), twos); }

/* Gives 2 to the power of the argument, modulo the odd part; and that part. The steps are the exponent's bits. */
INLINE void row_start_power(const row *row) {
    const number modulus = operand(row, 2), odd = odd_part(modulus);
    const int twos = BIG(trailing_zeros, modulus);
    if (equals_limb(modulus, 0)) refuse(row);
    raise_mark(&row->report->steps, exponent_length(row));
    if (twos) raise_mark(&row->report->even_steps, low_exponent_length(row, twos) + 1);
    number x = BIG(shift_left, small_number(1), row->plan.argument % (32 * WORDS));
    ROLLED
    for (int k = row->plan.argument / (32 * WORDS); k > 0; k--) x = BIG(to_montgomery, x, odd);
    give(row, 0, x);
    give(row, 1, odd);
}

/* The number below 2^twos odd that has both residues. Each of Newton's steps doubles the inverse's right bits. */
INLINE number join_residues(number by_odd, number odd, number by_twos, int twos) {
    number inverse = small_number(shoal_limb_inverse_(odd.limb[0]));
    ROLLED
    for (int right_bits = 32; right_bits < twos; right_bits *= 2)
        inverse = BIG(multiply, inverse, BIG(subtract, small_number(2), BIG(multiply, odd, inverse)));
    const number multiple = BIG(multiply, inverse, BIG(subtract, by_twos, by_odd));
    const int spare = 32 * WORDS - twos;
    return BIG(add, by_odd, BIG(multiply, odd, BIG(shift_right, BIG(shift_left, multiple, spare), spare)));
}

/* The second result gathers the power modulo 2^twos, a bit of the exponent at each step. The last of the argument's
   steps joins it to the first result. */
INLINE void row_finish_even_power(const row *row) {
    if (words_of(row, 2)[0] & 1) return;
    const number base = operand(row, 0), modulus = operand(row, 2);
    const int twos = BIG(trailing_zeros, modulus), length = low_exponent_length(row, twos);
    number x = row->plan.first_step ? result_so_far(row, 1) : small_number(1);
    for (int step = row->plan.first_step; step < row->plan.end_step; step++) {
        const int bit = row->plan.argument - 2 - step;
        const int products = bit >= 0 && bit < length ? 1 + (words_of(row, 1)[bit / 32] >> bit % 32 & 1) : 0;
        ROLLED
        for (int k = 0; k < products; k++) x = BIG(multiply, x, k ? base : x);
    }
    if (length < exponent_length(row) && !(base.limb[0] & 1)) x = small_number(0);
    give(row, 1, x);
    if (row->plan.end_step == row->plan.argument)
        give(row, 0, join_residues(result_so_far(row, 0), odd_part(modulus), x, twos));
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

/* The second result starts as base^d. The first step puts it in Montgomery's form, and each later one squares it. */
INLINE void row_finish_test(const row *row) {
    const number n = operand(row, 0), minus_one = BIG(subtract_limb, n, 1);
    if (!needs_test(n)) {
        *byte_of(row, 0) = equals_limb(n, 2);
        return;
    }
    const int twos = BIG(trailing_zeros, minus_one);
    number x = result_so_far(row, 1);
    b8 passes = row->plan.first_step && *byte_of(row, 0);
    if (row->plan.first_step == 0) {
        passes = equals_limb(x, 1) || BIG(compare, x, minus_one) == 0;
        if (equals_limb(x, 0)) passes = equals_limb(BIG(remainder, operand(row, 1), n), 0);
        if (!passes && twos > 1) x = BIG(to_montgomery, x, n);
    }
    const int first = row->plan.first_step ? row->plan.first_step : 1, end = (int)smaller(row->plan.end_step, twos);
    for (int step = first; step < end && !passes; step++) {
        x = BIG(montgomery_square, x, n);
        passes = BIG(compare, BIG(from_montgomery, x, n), minus_one) == 0;
    }
    *byte_of(row, 0) = passes;
    give(row, 1, x);
}
