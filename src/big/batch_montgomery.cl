/* Montgomery products by a team, each of whose members holds DIGITS digits of a number, the leader the lowest.

   The radix R is 2^(TEAM * DIGITS * DIGIT_BITS), at least four times the modulus. So products of numbers below twice
   the modulus are below that too, and nothing is compared or subtracted between them. */
typedef struct number {
    digit digits[DIGITS];
} number;

typedef struct ring {
    factor modulus[DIGITS];
    digit inverse;         /* the leader's is -1 / modulus, modulo 2^DIGIT_BITS */
    LOCAL factor *factors; /* one side of the product, where all the team can read it: [DIGITS][GROUP] */
    LOCAL u64 *board;
} ring;

INLINE void ring_set_modulus(ring *ring, const number *modulus) {
    UNROLL
    for (int k = 0; k < DIGITS; k++) ring->modulus[k] = factor_of(modulus->digits[k]);
    const digit lowest = modulus->digits[0];
    digit inverse = 3 * lowest ^ 2;
    for (int right_bits = 5; right_bits < DIGIT_BITS; right_bits *= 2) inverse *= 2 - lowest * inverse;
    ring->inverse = -inverse;
}

INLINE void share_factors(const ring *ring, const number *b) {
    team_meet();
    UNROLL
    for (int k = 0; k < DIGITS; k++) ring->factors[k * GROUP + thread_index()] = factor_of(b->digits[k]);
    team_meet();
}

/* Each column starts short by the EXCESS that it will gain before it reaches the member's lowest place. */
INLINE u64 empty_column(int place) { return 0 - 2 * place * EXCESS; }

/* Adds a times one factor, and the multiple of the modulus that clears the team's lowest column; then moves all the
   columns down one place. In a square, `diagonal` is the factor's place in its member: products with the digits above
   that place count twice, and stand for those below it. Otherwise it is -1. */
INLINE void add_row(const ring *ring, u64 *columns, const number *a, factor b, int diagonal) {
    columns[DIGITS] = empty_column(DIGITS);
    UNROLL
    for (int k = 0; k < DIGITS; k++)
        if (k >= diagonal)
            add_product(&columns[k], &columns[k + 1], a->digits[k], b, diagonal < 0 || k == diagonal ? 1 : 2);
    const digit multiple = (digit)team_fetch((digit)columns[0] * ring->inverse & DIGIT_MASK, 0, ring->board);
    UNROLL
    for (int k = 0; k < DIGITS; k++) add_product(&columns[k], &columns[k + 1], multiple, ring->modulus[k], 1);

    /* The last member fetches the leader's lowest digit, which is 0. */
    if (TEAM > 1) columns[DIGITS] += (digit)team_fetch(columns[0] & DIGIT_MASK, team_member() + 1, ring->board);
    columns[1] += columns[0] >> DIGIT_BITS;
    UNROLL
    for (int k = 0; k < DIGITS; k++) columns[k] = columns[k + 1];
}

/* Carries cross into the next member once, and again only if they run through all its digits. */
INLINE void settle_carries(const ring *ring, const u64 *columns, number *result) {
    u64 carry = 0;
    UNROLL
    for (int k = 0; k < DIGITS; k++) {
        carry += columns[k] - empty_column(k);
        result->digits[k] = (digit)(carry & DIGIT_MASK);
        carry >>= DIGIT_BITS;
    }
    if (TEAM == 1) return;
    do {
        carry = team_fetch(carry, team_member() + TEAM - 1, ring->board);
        UNROLL
        for (int k = 0; k < DIGITS; k++) {
            carry += result->digits[k];
            result->digits[k] = (digit)(carry & DIGIT_MASK);
            carry >>= DIGIT_BITS;
        }
    } while (team_any(carry != 0, ring->board));
}

/* a = a b / R */
INLINE void ring_multiply(const ring *ring, number *a, const number *b) {
    share_factors(ring, b);
    u64 columns[DIGITS + 1];
    UNROLL
    for (int k = 0; k < DIGITS; k++) columns[k] = empty_column(k);
    ROLLED
    for (int member = team_leader(), left = TEAM; left > 0; member++, left--) {
        _Pragma("unroll 2")
        for (int k = 0; k < DIGITS; k++) add_row(ring, columns, a, ring->factors[k * GROUP + member], -1);
    }
    settle_carries(ring, columns, a);
}

/* a = a a / R */
INLINE void ring_square(const ring *ring, number *a) {
    share_factors(ring, a);
    u64 columns[DIGITS + 1];
    UNROLL
    for (int k = 0; k < DIGITS; k++) columns[k] = empty_column(k);
    ROLLED
    for (int member = team_leader(), left = TEAM; left > 0; member++, left--) {
        UNROLL
        for (int k = 0; k < DIGITS; k++) add_row(ring, columns, a, ring->factors[k * GROUP + member], k);
    }
    settle_carries(ring, columns, a);
}
