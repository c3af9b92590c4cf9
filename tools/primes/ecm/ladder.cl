/* Montgomery's ladder for one curve: the shared source of a loop, on every device. Before it come ladder_plan.h, the
   type `number`, STRIDE, the words from one kept number to the next, and BASE_IS_TWO.

   Scaling X and Z alike leaves a point as it is, so they need no conversion to or from Montgomery's form. A step
   doubles one point, (X : Z), and adds it to the other, (X' : Z'):

       u = (X' + Z') (X - Z)    v = (X' - Z') (X + Z)    X' = (u + v)^2    Z' = (u - v)^2 x, for the base's x
       a = (X + Z)^2            b = (X - Z)^2            X = a b           Z = t w, for t = a - b and w = b + t d

   That is four rounds of one product and one square. As a loop over them the code has each only once, so it compiles
   quickly and fits a card's instruction cache; and the numbers that a round does not index stay out of registers. */
enum { ROUNDS = 4, T = HIGH_Z + 1, W, HELD_NUMBERS };

static void sum_and_difference(number *point, number n) {
    const number difference = shoal_big_subtract_mod(point[0], point[1], n);
    point[0] = shoal_big_add_mod(point[0], point[1], n);
    point[1] = difference;
}

/* `x` is LOW_X or HIGH_X, for the point that is doubled. */
static void take_round(number *held, int round, int x, uint32_t sigma, number base, number n) {
    const int z = x + 1, other_x = HIGH_X - x, other_z = other_x + 1;
    const int pairs = round == 0 ? 2 : round == 2 ? 1 : 0; /* both points, and later u and v */
    for (int k = 0; k < pairs; k++) sum_and_difference(&held[k ? x : other_x], n);
    if (round == 2) {
        held[T] = shoal_big_subtract_mod(held[x], held[z], n);
        held[W] = shoal_big_add_mod(held[z], shoal_big_montgomery_multiply_limb(held[T], sigma, n), n);
    }

    /*  round    product            square
        0        u, in other_x      b, in z
        1        v, in other_z      a, in x
        2        X                  X'
        3        Z                  Z'        */
    const int product = round < 2 ? other_x + round : x + round - 2;
    const int squared = round < 2 ? z - round : other_x + round - 2;
    const int left = round < 3 ? product : T, right = round < 2 ? squared : round == 2 ? z : W;
    held[product] = shoal_big_montgomery_multiply(held[left], held[right], n);
    held[squared] = shoal_big_montgomery_square(held[squared], n);
    if (round == 3)
        held[other_z] = BASE_IS_TWO ? shoal_big_add_mod(held[other_z], held[other_z], n)
                                    : shoal_big_montgomery_multiply(held[other_z], base, n);
}

/* Takes the multiplier's bits from top - 1 down to bottom. */
static void climb(uint32_t *numbers, int64_t curve, uint32_t first_sigma, const uint32_t *modulus,
                  const uint32_t *multiplier, int top, int bottom) {
    enum { WORDS = sizeof(number) / sizeof(uint32_t) };
    uint32_t *kept = numbers + curve * KEPT_NUMBERS * STRIDE;
    number n, base, held[HELD_NUMBERS];
    shoal_big_load(&n, modulus);
    shoal_big_load(&base, kept + BASE_X * STRIDE);
    if (!BASE_IS_TWO) base = shoal_big_to_montgomery(base, n);

    for (int k = 0; k < BASE_X * WORDS; k++) held[k / WORDS].limb[k % WORDS] = kept[k / WORDS * STRIDE + k % WORDS];
    for (int left = ROUNDS * top - 1; left >= ROUNDS * bottom; left--) {
        const int bit = left / ROUNDS, x = multiplier[bit / 32] >> bit % 32 & 1 ? HIGH_X : LOW_X;
        take_round(held, ROUNDS - 1 - left % ROUNDS, x, first_sigma + (uint32_t)curve, base, n);
    }
    for (int k = 0; k < BASE_X * WORDS; k++) kept[k / WORDS * STRIDE + k % WORDS] = held[k / WORDS].limb[k % WORDS];
}
