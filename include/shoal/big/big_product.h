/* Products, in portable C. NVIDIA's cards have twins in PTX. Not for direct use; big_host.h describes the macros.
   A whole product is an array of 2 * SHOAL_DIGITS_(n) digits. */
#define SHOAL_PRODUCT_ROOM_ (2 * SHOAL_DIGITS_(SHOAL_ROOM_))

/* Products are added up a column at a time, which leaves the sums in registers. */
SHOAL_SMALL_(void, add_column, shoal_column_ *column, const uint32_t *a, const uint32_t *b, int place, int end) {
    const int first = place < SHOAL_DIGITS_(n) ? 0 : place + 1 - SHOAL_DIGITS_(n);
    if (end > SHOAL_DIGITS_(n)) end = SHOAL_DIGITS_(n);
    SHOAL_UNROLL_
    for (int i = first; i < end; i++)
        shoal_column_add_product_(column, shoal_get_digit_(a, n, i), shoal_get_digit_(b, n, place - i));
}

SHOAL_SMALL_(void, whole_product, shoal_digit_ *whole, const uint32_t *a, const uint32_t *b) {
    shoal_column_ column = {0, 0, 0};
    SHOAL_UNROLL_
    for (int place = 0; place < 2 * SHOAL_DIGITS_(n); place++) {
        SHOAL_DO_(add_column, &column, a, b, place, place + 1);
        whole[place] = shoal_column_next_(&column);
    }
}

/* Each product of two different digits is made once and doubled. */
SHOAL_SMALL_(void, whole_square, shoal_digit_ *whole, const uint32_t *a) {
    shoal_column_ column = {0, 0, 0};
    SHOAL_UNROLL_
    for (int place = 0; place < 2 * SHOAL_DIGITS_(n); place++) {
        shoal_column_ above = {0, 0, 0};
        SHOAL_DO_(add_column, &above, a, a, place, (place + 1) / 2);
        shoal_column_add_(&column, above.low, above.middle);
        shoal_column_add_(&column, above.low, above.middle);
        column.high += 2 * above.high;
        const shoal_digit_ middle = shoal_get_digit_(a, n, place / 2);
        if (place % 2 == 0) shoal_column_add_product_(&column, middle, middle);
        whole[place] = shoal_column_next_(&column);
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
    const shoal_digit_ inverse = SHOAL_CAST_(shoal_digit_, 0 - shoal_pair_inverse_(shoal_get_digit_(m, n, 0)));
    uint32_t q[SHOAL_ROOM_], sum[SHOAL_ROOM_];
    shoal_column_ column = {0, 0, 0};
    SHOAL_UNROLL_
    for (int place = 0; place < 2 * SHOAL_DIGITS_(n); place++) {
        shoal_column_add_(&column, whole[place], 0);
        SHOAL_DO_(add_column, &column, q, m, place, place);
        if (place < SHOAL_DIGITS_(n)) {
            shoal_put_digit_(q, n, place, column.low * inverse);
            shoal_column_add_product_(&column, shoal_get_digit_(q, n, place), shoal_get_digit_(m, n, 0));
        }
        whole[place] = shoal_column_next_(&column);
    }
    const shoal_digit_ carry = n % SHOAL_DIGIT_LIMBS_ ? whole[2 * SHOAL_DIGITS_(n) - 1] : column.low;
    SHOAL_DO_(take_limbs, sum, whole, n);
    SHOAL_DO_(reduce_once, r, sum, SHOAL_CAST_(uint32_t, carry), m);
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
