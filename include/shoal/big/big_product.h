/* Products, in portable C. NVIDIA's cards have twins in PTX. Not for direct use; big_host.h describes the macros.
   A whole product is an array of 2 * SHOAL_DIGITS_(n) digits. */
#define SHOAL_PRODUCT_ROOM_ (2 * SHOAL_DIGITS_(SHOAL_ROOM_))

/* Adds b times the digits of a from `first` on to the same places of `sum`. Returns the digit above. */
SHOAL_SMALL_(shoal_digit_, add_row, shoal_digit_ *sum, const uint32_t *a, int first, shoal_digit_ b) {
    shoal_digit_ carry = 0;
    SHOAL_UNROLL_
    for (int i = first; i < SHOAL_DIGITS_(n); i++) {
        const shoal_digit_pair_ pair = SHOAL_CAST(shoal_digit_pair_, shoal_get_digit_(a, n, i)) * b + sum[i] + carry;
        sum[i] = SHOAL_CAST(shoal_digit_, pair);
        carry = SHOAL_CAST(shoal_digit_, pair >> SHOAL_DIGIT_BITS_);
    }
    return carry;
}

SHOAL_SMALL_(void, whole_product, shoal_digit_ *whole, const uint32_t *a, const uint32_t *b) {
    SHOAL_UNROLL_
    for (int i = 0; i < SHOAL_DIGITS_(n); i++) whole[i] = 0;
    SHOAL_UNROLL_
    for (int i = 0; i < SHOAL_DIGITS_(n); i++)
        whole[i + SHOAL_DIGITS_(n)] = SHOAL_DO_(add_row, whole + i, a, 0, shoal_get_digit_(b, n, i));
}

/* Each product of two different digits is made once and doubled. */
SHOAL_SMALL_(void, whole_square, shoal_digit_ *whole, const uint32_t *a) {
    SHOAL_UNROLL_
    for (int i = 0; i < SHOAL_DIGITS_(n); i++) whole[i] = 0;
    SHOAL_UNROLL_
    for (int i = 0; i < SHOAL_DIGITS_(n); i++)
        whole[i + SHOAL_DIGITS_(n)] = SHOAL_DO_(add_row, whole + i, a, i + 1, shoal_get_digit_(a, n, i));
    shoal_digit_ shifted = 0;
    shoal_digit_pair_ sum = 0;
    SHOAL_UNROLL_
    for (int i = 0; i < SHOAL_DIGITS_(n); i++) {
        const shoal_digit_ digit = shoal_get_digit_(a, n, i), low = whole[2 * i], high = whole[2 * i + 1];
        sum = SHOAL_CAST(shoal_digit_pair_, digit) * digit + (low << 1 | shifted) + (sum >> SHOAL_DIGIT_BITS_);
        whole[2 * i] = SHOAL_CAST(shoal_digit_, sum);
        sum = (sum >> SHOAL_DIGIT_BITS_) + (high << 1 | low >> (SHOAL_DIGIT_BITS_ - 1));
        whole[2 * i + 1] = SHOAL_CAST(shoal_digit_, sum);
        shifted = high >> (SHOAL_DIGIT_BITS_ - 1);
    }
}

/* r gets n limbs of a whole product, from limb `first` on. */
SHOAL_SMALL_(void, take_limbs, uint32_t *r, const shoal_digit_ *whole, int first) {
#if SHOAL_DIGIT_LIMBS_ == 1
    SHOAL_DO_(load, r, whole + first);
#else
    for (int i = 0; i < SHOAL_DIGITS_(n); i++) {
        const shoal_digit_ *from = whole + first / 2 + i;
        shoal_put_digit_(r, n, i, first % 2 ? from[0] >> 32 | from[1] << 32 : from[0]);
    }
#endif
}

/* r = whole / R mod m. Each step adds the multiple of m that clears a digit, or the half of one that n has. */
SHOAL_SMALL_(void, montgomery_reduce, uint32_t *r, shoal_digit_ *whole, const uint32_t *m) {
    const shoal_digit_ inverse = SHOAL_CAST(shoal_digit_, 0 - shoal_pair_inverse_(shoal_get_digit_(m, n, 0)));
    shoal_digit_pair_ top = 0;
    SHOAL_UNROLL_
    for (int i = 0; i < SHOAL_DIGITS_(n); i++) {
        shoal_digit_ factor = whole[i] * inverse;
        if (SHOAL_DIGIT_LIMBS_ * (i + 1) > n) factor = shoal_low_limb_(factor);
        top = (top >> SHOAL_DIGIT_BITS_) + SHOAL_DO_(add_row, whole + i, m, 0, factor);
        top += whole[i + SHOAL_DIGITS_(n)];
        whole[i + SHOAL_DIGITS_(n)] = SHOAL_CAST(shoal_digit_, top);
    }
    uint32_t sum[SHOAL_ROOM_];
    SHOAL_DO_(take_limbs, sum, whole, n);
    SHOAL_DO_(reduce_once, r, sum, SHOAL_CAST(uint32_t, n % SHOAL_DIGIT_LIMBS_ ? top : top >> SHOAL_DIGIT_BITS_), m);
}

SHOAL_DEFINE_(void, multiply_wide, uint32_t *low, const uint32_t *a, const uint32_t *b, uint32_t *high) {
    shoal_digit_ whole[SHOAL_PRODUCT_ROOM_];
    SHOAL_DO_(whole_product, whole, a, b);
    SHOAL_DO_(take_limbs, low, whole, 0);
    SHOAL_DO_(take_limbs, high, whole, n);
}

SHOAL_DEFINE_(void, square_wide, uint32_t *low, const uint32_t *a, uint32_t *high) {
    shoal_digit_ whole[SHOAL_PRODUCT_ROOM_];
    SHOAL_DO_(whole_square, whole, a);
    SHOAL_DO_(take_limbs, low, whole, 0);
    SHOAL_DO_(take_limbs, high, whole, n);
}

SHOAL_DEFINE_(void, montgomery_multiply, uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *m) {
    shoal_digit_ whole[SHOAL_PRODUCT_ROOM_];
    SHOAL_DO_(whole_product, whole, a, b);
    SHOAL_DO_(montgomery_reduce, r, whole, m);
}

SHOAL_DEFINE_(void, montgomery_square, uint32_t *r, const uint32_t *a, const uint32_t *m) {
    shoal_digit_ whole[SHOAL_PRODUCT_ROOM_];
    SHOAL_DO_(whole_square, whole, a);
    SHOAL_DO_(montgomery_reduce, r, whole, m);
}
