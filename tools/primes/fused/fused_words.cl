/* Words: their widths and weights, rounding, and carrying through the four that a strip has in each row. They stay
   doubles throughout, which takes fewer instructions than 64-bit integers would.

   ring/weighting.h defines the weights. Each is the product of a factor for its thread and one for its place among the
   thread's words, which the whole strip shares; some are then halved. */

/* A thread's four words in one row. */
typedef struct quartet {
    double weight, inverse;
    SHOAL_LOCAL const double *factors; /* four of the weights, then four of their inverses */
    int narrow_bits;
    uint32_t marks; /* a bit for each word that is halved, then a bit for each that is wide */
} quartet;

typedef union real_bits {
    double real;
    int64_t bits;
    int32_t halves[2];
} real_bits;

SHOAL_FUNCTION real_bits bits_of(double real) {
    real_bits both;
    both.real = real;
    return both;
}

SHOAL_FUNCTION double times_power_of_two(double real, int power) {
    real_bits both = bits_of(real);
    both.halves[1] += power * (1 << 20);
    return both.real;
}

SHOAL_FUNCTION int width_of(quartet of, int word) { return of.narrow_bits + (of.marks >> (4 + word) & 1); }

SHOAL_FUNCTION double weigh(quartet of, int word, double value) {
    const double weight = of.weight * of.factors[word];
    return value * (of.marks >> word & 1 ? times_power_of_two(weight, -1) : weight);
}

/* Adding ROUNDER leaves no bits for a fraction. The round-off is kept as the high half of a double's bits, whose order
   is that of their values, with NaN last. A sum near 2^50 has too few bits left to show its error, so its size over
   2^51 counts as round-off too. */
#define ROUNDER 0x1.8p52
SHOAL_FUNCTION double unweigh(quartet of, int word, double value, int32_t *round_off) {
    double inverse = of.inverse * of.factors[4 + word];
    if (of.marks >> word & 1) inverse = times_power_of_two(inverse, 1);
    const double sum = fma(value, inverse, ROUNDER) - ROUNDER;
    const int32_t distance = bits_of(fma(value, inverse, -sum)).halves[1] & INT32_MAX;
    const int32_t size = (bits_of(sum).halves[1] & INT32_MAX) - (51 << 20);
    *round_off = max(*round_off, max(distance, size));
    return sum;
}

/* Leaves a word balanced, and adds its excess to the next one. */
SHOAL_FUNCTION double pass_on(quartet of, int word, double *value, double next) {
    const double rounder = times_power_of_two(ROUNDER, width_of(of, word)), excess = (*value + rounder) - rounder;
    *value -= excess;
    return fma(excess, times_power_of_two(1, -width_of(of, word)), next);
}

SHOAL_FUNCTION void carry_through(quartet of, double *words, int count) {
    FOR(word, 0, 3) if (word < count) words[word + 1] = pass_on(of, word, &words[word], words[word + 1]);
}

/* The last word's carry is in units of 2^(n + k_bits), and the addend, being divided by k, in units of -c * 2^n. Each
   k * 2^n in their total is -c at the first word, which is returned. The rest stays in the last two words. */
SHOAL_FUNCTION double wrap(quartet of, double *words, double carry, double k, double k_inverse, int k_bits,
                           int addend) {
    const double c = NEGACYCLIC ? 1 : -1, high = carry * times_power_of_two(1, k_bits);
    const double quotient = fma(high - c * addend, k_inverse, ROUNDER) - ROUNDER;
    const double rest = fma(-quotient, k, high) - c * addend;
    words[2] = fma(rest, times_power_of_two(1, width_of(of, 2) + width_of(of, 3) - k_bits), words[2]);
    words[3] = pass_on(of, 2, &words[2], words[3]);
    return -c * quotient;
}
