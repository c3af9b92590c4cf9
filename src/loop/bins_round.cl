/* Rounds each bin's exact sum to a double. */
#define PARAMETERS(X) X(GLOBAL u64 *RESTRICT, totals) X(GLOBAL const i32 *RESTRICT, digits) X(i64, count)

KERNEL {
    const i64 bin = group_index() * GROUP + thread_index();
    if (bin >= count) return;
    i64 limbs[LIMBS];
    UNROLL
    for (int k = 0; k < LIMBS; k++) limbs[k] = digits[k * count + bin];
    const int flags = digits[LIMBS * count + bin];
    totals[bin] = !flags                    ? exact_rounded(limbs)
                  : flags == PLUS_INFINITY  ? INFINITE_BITS
                  : flags == MINUS_INFINITY ? INFINITE_BITS | SIGN_BIT
                                            : NAN_BITS;
}
