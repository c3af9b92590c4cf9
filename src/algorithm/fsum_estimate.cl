/* Estimates a sum in two doubles, with a bound on the error, and rounds it if the bound leaves no doubt.

   Each `value` is TERMS numbers of the type `real`, which results have too. */
#define OPEN (NAN_BITS | 1) /* stands for a result that only the exact sum can settle */

#define PARAMETERS(X)                  \
    X(GLOBAL real_bits *RESTRICT, out) \
    X(GLOBAL estimate *, estimates) X(GLOBAL i64 *, exact_sums) X(fsum_plan, plan) SOURCE(X)

/* A 64-bit integer is too long for one double. A complex number gives the part that its column stands for. */
INLINE real term_of(value number, int term, i64 column) {
#if PARTS == 2
    return column & 1 ? number.im : number.re;
#elif TERMS == 2
    return (real)(term ? number & 0xFFFFFFFF : number - (number & 0xFFFFFFFF));
#else
    return (real)number;
#endif
}

INLINE void exact_add(i64 *limbs, value number, i64 column) {
    UNROLL
    for (int k = 0; k < TERMS; k++) {
        const real_bits bits = bits_of(term_of(number, k, column));
        int place;
        const u64 digits = digits_of(bits, &place), upper = digits >> (32 - place % 32);
        const i64 sign = bits & SIGN_BIT ? -1 : 1;
        i64 *own = limbs + place / 32;
        own[0] += sign * (u32)(digits << place % 32);
        own[1] += sign * (u32)upper;
        if (REAL_BITS == 64) own[2] += sign * (u32)(upper >> 32);
    }
}

/* The sum is within slack * DOUBT of high + low. `scaled` adds the terms too small to overflow, so it is infinite or
   NaN just when the answer is so because a term is. Floats cannot overflow a double, and `high` serves them for that.
 */
typedef struct estimate {
    f64 high, low, slack, scaled;
} estimate;

/* Knuth's two-sum: adds to `*sum`, and returns exactly what the rounding lost. */
INLINE f64 add_and_lose(f64 *sum, f64 term) {
    const f64 before = *sum;
    *sum = before + term;
    const f64 taken = *sum - before;
    return (before - (*sum - taken)) + (term - taken);
}

/* Only additions to `low` lose anything. For floats it is enough that each loses at most 2^-53 of its result. Sums of
   doubles are often ties, which only a slack of 0 settles, so theirs counts what was really lost. DOUBT is twice what
   that needs, which covers the rounding of the slack itself. */
#if REAL_BITS == 32
#define DOUBT 0x1p-52
INLINE void add_low(estimate *sum, f64 term) {
    sum->low += term;
    sum->slack += MATH1(fabs, sum->low);
}
#else
#define DOUBT 2
INLINE void add_low(estimate *sum, f64 term) {
    const f64 lost = add_and_lose(&sum->low, term);
    sum->slack += MATH1(fabs, lost);
}
#endif

INLINE estimate with_value(estimate sum, value number, i64 column, int is_counted) {
    UNROLL
    for (int k = 0; k < TERMS; k++) {
        const f64 term = is_counted ? term_of(number, k, column) : 0;
        add_low(&sum, add_and_lose(&sum.high, term));
        if (REAL_BITS == 64) sum.scaled += term * 0x1p-64;
    }
    return sum;
}

INLINE estimate joined(estimate sum, estimate other) {
    add_low(&sum, add_and_lose(&sum.high, other.high));
    add_low(&sum, other.low);
    sum.slack += other.slack;
    if (REAL_BITS == 64) sum.scaled += other.scaled;
    return sum;
}

#if REAL_BITS == 32
/* A sum that lies strictly between two doubles rounds to float as the odd one of them does. */
INLINE real_bits rounded(f64 nearest, f64 rest, f64 doubt) {
    if (MATH1(fabs, rest) > doubt) {
        union {
            f64 number;
            u64 bits;
        } odd = {nearest};
        odd.bits = (odd.bits - ((rest < 0) != (nearest < 0))) | 1;
        return bits_of((real)odd.number);
    }
    const f64 reach = doubt > 0 ? 4 * doubt + MATH1(fabs, nearest) * 0x1p-51 : 0;
    const real_bits lowest = bits_of((real)(nearest - reach));
    return lowest == bits_of((real)(nearest + reach)) ? lowest : OPEN;
}
#else
/* An overflow on the way leaves NaN in `rest`, and so leaves the result open. */
INLINE real_bits rounded(f64 nearest, f64 rest, f64 doubt) {
    if (doubt == 0 && rest == rest) return bits_of(nearest);
    const f64 reach = (MATH1(fabs, rest) + doubt) * (1 + 0x1p-50);
    return nearest - reach == nearest && nearest + reach == nearest ? bits_of(nearest) : OPEN;
}
#endif

/* The result's bits, or OPEN. */
INLINE real_bits settled(estimate sum) {
    const f64 special = REAL_BITS == 32 ? sum.high : sum.scaled;
    if (special - special != 0) return special == special ? bits_of((real)special) : NAN_BITS;
    const f64 rest = add_and_lose(&sum.high, sum.low);
    return rounded(sum.high, rest, sum.slack * DOUBT);
}
