/* Part of shoal/big.h: double-double arithmetic, with about 106 bits. A shoal_dd has the doubles `hi` and `lo`, and
   {x, 0} is the double x. Results do not depend on -ffp-contract. The error bounds hold while nothing overflows or
   comes within 2^106 of underflow; `hi` is then the nearest double. Where the plain operation on the `hi`s gives an
   infinity or a NaN, so does `hi`, and `lo` is 0. The methods are those of Joldes, Muller and Popescu, "Tight and
   rigorous error bounds for basic building blocks of double-word arithmetic". */

SHOAL_INLINE_ double shoal_rounded_(double x) {
    SHOAL_ROUNDED_(x);
    return x;
}
SHOAL_INLINE_ double shoal_plus_(double a, double b) { return shoal_rounded_(a + b); }
SHOAL_INLINE_ double shoal_minus_(double a, double b) { return shoal_rounded_(a - b); }
SHOAL_INLINE_ double shoal_times_(double a, double b) { return shoal_rounded_(a * b); }
SHOAL_INLINE_ double shoal_fused_(double a, double b, double c) { return shoal_rounded_(SHOAL_MATHS_(fma)(a, b, c)); }
SHOAL_INLINE_ shoal_dd shoal_dd_of_(double hi, double lo) {
    const shoal_dd pair = {hi, lo};
    return pair;
}

/* The exact sum, where b's exponent is not above a's; then of any two; and the exact product. */
SHOAL_INLINE_ shoal_dd shoal_ordered_sum_(double a, double b) {
    const double sum = shoal_plus_(a, b);
    return shoal_dd_of_(sum, shoal_minus_(b, shoal_minus_(sum, a)));
}
SHOAL_INLINE_ shoal_dd shoal_exact_sum_(double a, double b) {
    const double sum = shoal_plus_(a, b), part = shoal_minus_(sum, a);
    return shoal_dd_of_(sum, shoal_plus_(shoal_minus_(a, shoal_minus_(sum, part)), shoal_minus_(b, part)));
}
SHOAL_INLINE_ shoal_dd shoal_exact_product_(double a, double b) {
    const double product = shoal_times_(a, b);
    return shoal_dd_of_(product, shoal_fused_(a, b, -product));
}

/* An infinity makes NaNs of the error terms. The plain result then stands in. */
SHOAL_INLINE_ shoal_dd shoal_or_plain_(shoal_dd result, double plain) {
    return SHOAL_MATHS_(fabs)(result.lo) <= 1.7976931348623157e308 ? result : shoal_dd_of_(plain, 0);
}

/* Error-free: hi is the rounded result, and hi + lo is the exact one. */
SHOAL_INLINE_ shoal_dd shoal_dd_two_sum(double a, double b) {
    const shoal_dd sum = shoal_exact_sum_(shoal_rounded_(a), shoal_rounded_(b));
    return shoal_or_plain_(sum, sum.hi);
}

SHOAL_INLINE_ shoal_dd shoal_dd_two_product(double a, double b) {
    const shoal_dd product = shoal_exact_product_(shoal_rounded_(a), shoal_rounded_(b));
    return shoal_or_plain_(product, product.hi);
}

SHOAL_INLINE_ shoal_dd shoal_dd_negate(shoal_dd a) { return shoal_dd_of_(-a.hi, -a.lo); }

/* -1, 0 or 1, as a is below, equal to or above b; 0 if either is a NaN. */
SHOAL_INLINE_ int shoal_dd_compare(shoal_dd a, shoal_dd b) {
    const int high = (a.hi > b.hi) - (a.hi < b.hi);
    return high ? high : a.hi >= b.hi ? (a.lo > b.lo) - (a.lo < b.lo) : 0;
}

/* The relative error of these is below 2^-104, even where the operands cancel. */
SHOAL_INLINE_ shoal_dd shoal_dd_add(shoal_dd a, shoal_dd b) {
    const shoal_dd high = shoal_exact_sum_(shoal_rounded_(a.hi), shoal_rounded_(b.hi));
    const shoal_dd low = shoal_exact_sum_(shoal_rounded_(a.lo), shoal_rounded_(b.lo));
    const shoal_dd sum = shoal_ordered_sum_(high.hi, shoal_plus_(high.lo, low.hi));
    return shoal_or_plain_(shoal_ordered_sum_(sum.hi, shoal_plus_(low.lo, sum.lo)), high.hi);
}

SHOAL_INLINE_ shoal_dd shoal_dd_subtract(shoal_dd a, shoal_dd b) { return shoal_dd_add(a, shoal_dd_negate(b)); }

/* The relative error of these is below 2^-103. */
SHOAL_INLINE_ shoal_dd shoal_dd_multiply(shoal_dd a, shoal_dd b) {
    const shoal_dd high = shoal_exact_product_(a.hi, b.hi);
    const double cross = shoal_fused_(a.lo, b.hi, shoal_fused_(a.hi, b.lo, shoal_times_(a.lo, b.lo)));
    return shoal_or_plain_(shoal_ordered_sum_(high.hi, shoal_plus_(high.lo, cross)), high.hi);
}

SHOAL_INLINE_ shoal_dd shoal_dd_sqrt(shoal_dd a) {
    const double root = shoal_rounded_(SHOAL_MATHS_(sqrt)(a.hi));
    const double rest = shoal_plus_(shoal_fused_(-root, root, a.hi), shoal_rounded_(a.lo));
    return shoal_or_plain_(shoal_ordered_sum_(root, shoal_rounded_(rest / (2 * root))), root);
}

/* The relative error is below 2^-102. */
SHOAL_INLINE_ shoal_dd shoal_dd_divide(shoal_dd a, shoal_dd b) {
    const double quotient = shoal_rounded_(a.hi / b.hi);
    const double high = shoal_fused_(-quotient, b.hi, a.hi);
    const double rest = shoal_fused_(-quotient, b.lo, shoal_plus_(high, shoal_rounded_(a.lo)));
    return shoal_or_plain_(shoal_ordered_sum_(quotient, shoal_rounded_(rest / b.hi)), quotient);
}
