/* The carry chains, in portable C. NVIDIA's cards have twins in PTX. Not for direct use; big_host.h describes the
   macros. Carries and borrows are 0 or 1. */

/* What a sum of digits carries out of limb n - 1, which may be the low half of the last digit. */
#define SHOAL_TOP_(sum) \
    shoal_low_limb_(SHOAL_CAST_(uint64_t, (sum) >> (n % SHOAL_DIGIT_LIMBS_ ? 32 : SHOAL_DIGIT_BITS_)))

SHOAL_SMALL_(uint32_t, sum, uint32_t *r, const uint32_t *a, const uint32_t *b) {
    shoal_digit_pair_ sum = 0;
    SHOAL_UNROLL_
    for (int i = 0; i < SHOAL_DIGITS_(n); i++) {
        sum = (sum >> SHOAL_DIGIT_BITS_) + shoal_get_digit_(a, n, i) + shoal_get_digit_(b, n, i);
        shoal_put_digit_(r, n, i, SHOAL_CAST_(shoal_digit_, sum));
    }
    return SHOAL_TOP_(sum);
}

SHOAL_SMALL_(uint32_t, difference, uint32_t *r, const uint32_t *a, const uint32_t *b) {
    shoal_digit_ owed = 0;
    SHOAL_UNROLL_
    for (int i = 0; i < SHOAL_DIGITS_(n); i++) {
        const shoal_digit_ from = shoal_get_digit_(a, n, i), taken = shoal_get_digit_(b, n, i);
        shoal_put_digit_(r, n, i, from - taken - owed);
        owed = SHOAL_CAST_(shoal_digit_, from < taken) | SHOAL_CAST_(shoal_digit_, from - taken < owed);
    }
    return shoal_low_limb_(owed);
}

/* r += a * b. Returns the limb above r. */
SHOAL_SMALL_(uint32_t, add_product, uint32_t *r, const uint32_t *a, uint32_t b) {
    shoal_digit_pair_ sum = 0;
    SHOAL_UNROLL_
    for (int i = 0; i < SHOAL_DIGITS_(n); i++) {
        sum = SHOAL_CAST_(shoal_digit_pair_, shoal_get_digit_(a, n, i)) * b + shoal_get_digit_(r, n, i) +
              (sum >> SHOAL_DIGIT_BITS_);
        shoal_put_digit_(r, n, i, SHOAL_CAST_(shoal_digit_, sum));
    }
    return SHOAL_TOP_(sum);
}
