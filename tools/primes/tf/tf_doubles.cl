/* Powers of two modulo a candidate, in pairs of doubles. Every step is exact: docs/primes-tf.md has the bounds that
   make it so, and tests/test_primes_tf_parts.py checks them in rational arithmetic.

   Numbers are counted in units of U = 2^shift, as a whole part `high` and a fraction `low`, which is a multiple of 1/U
   and may be negative. The shift leaves 51 bits of the candidate in its whole part, or 50 if MOST_BITS is 95. A residue
   is only reduced to about the candidate's size, and has either sign. */
typedef double word;
typedef struct {
    word high, low;
} residue;
typedef struct {
    word high, low, inverse;
} modulus;

SHOAL_FUNCTION double two_to(int power) {
    const union {
        uint64_t bits;
        double value;
    } made = {(uint64_t)(1023 + power) << 52};
    return made.value;
}

/* a * b as a whole number and a fraction, both exact. Rounding twice may leave the fraction a little over 1/2. */
SHOAL_FUNCTION residue split_product(double a, double b) {
    const double whole = rint(a * b);
    const residue product = {whole, fma(a, b, -whole)};
    return product;
}

/* The same, rounded once, by a sum whose last place is 1. The product must be below 2^51 in size. This costs an H100
   more than rint does, but five of those in a squaring nearly fill the unit that serves them. */
SHOAL_FUNCTION residue split_product_by_sum(double a, double b) {
    const double anchor = 0x1.8p52, whole = fma(a, b, anchor) - anchor;
    const residue product = {whole, fma(a, b, -whole)};
    return product;
}

SHOAL_FUNCTION modulus modulus_of(candidate q, int shift) {
    const uint64_t unit = (uint64_t)1 << shift, fraction = q.low & (unit - 1), up = 2 * fraction >> shift;
    const uint64_t whole = (uint64_t)q.high << 1 << (63 - shift) | q.low >> shift;
    const double high = (double)(int64_t)(whole + up), low = (double)(int64_t)(fraction - (up << shift));
    const modulus made = {high, low * two_to(-shift), 1 / high};
    return made;
}

SHOAL_FUNCTION residue first_residue(int power, modulus q, int shift) {
    const residue made = {two_to(power - shift), 0};
    return made;
}

/* Long division of the square. The quotient is first + second / U. */
SHOAL_FUNCTION residue squared(residue x, modulus q, bool doubles, int shift) {
    const double top = x.high * x.high, first = rint(top * q.inverse);
    const residue cross = split_product(x.high, x.low), taken = split_product(first, q.low);
    const double rest = fma(-first, q.high, top) + (fma(2.0, cross.high, fma(x.high, x.high, -top)) - taken.high);
    const double fractions = fma(2.0, cross.low, -taken.low);

    const double second = rint(rest * (q.inverse * two_to(shift)));
    const double middle = fma(-second, q.high * two_to(-shift), rest), scale = two_to(shift + doubles);

    /* The remainder is middle + fractions + x.low^2 - second * q.low / U, in units of U^2. The larger U is, the fewer
       of these terms fit one double together. */
    if (MOST_BITS > 77) {
        const residue plus = split_product(x.low * scale, x.low);
        const residue minus = split_product_by_sum(second, q.low * two_to(doubles));
        const residue next = {fma(middle + fractions, scale, plus.high - minus.high), plus.low - minus.low};
        return next;
    }
    const double small = MOST_BITS > 76 ? x.low * x.low : fma(x.low, x.low, fractions);
    const residue bottom = split_product(fma(-second, q.low * two_to(-shift), small), scale);
    const residue next = {fma(MOST_BITS > 76 ? middle + fractions : middle, scale, bottom.high), bottom.low};
    return next;
}

/* The last step doubled a residue that was smaller than q in size, so 1 can only appear as 1 + q or 1 - q. */
SHOAL_FUNCTION bool is_one(residue x, modulus q, int shift) {
    const double gap = fabs(x.high) - q.high, low = x.low - two_to(-shift);
    return gap == q.low - (x.high < 0 ? -low : low);
}
