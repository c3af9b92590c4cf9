#include "arithmetic.h"

#include "wide.h"

extern const char tf_integers_code[], tf_doubles_code[];

/* A step takes 2^(96-t) to 2^(96-2t), or to 2^(96-2t+1) if it doubles. So halving t = p + 96, upwards, leads from
   2^-p back to a power that needs no reducing; and 2^-p is 1 just when 2^p is. */
static powering plan_integers(uint32_t exponent, int bits) {
    (void)bits;
    enum { RADIX_BITS = 96 };
    powering plan = {.most_bits = MOST_BITS};
    uint64_t t = (uint64_t)exponent + RADIX_BITS;
    for (; t > RADIX_BITS; t = (t + 1) / 2) plan.doublings |= (uint32_t)(t & 1) << plan.steps++;
    plan.start = RADIX_BITS - (int)t;
    return plan;
}

static powering plan_doubles(uint32_t exponent, int bits) {
    powering plan = {.doublings = exponent, .most_bits = bits <= 76 ? 76 : bits == 77 ? 77 : MOST_BITS};
    const int whole_bits = plan.most_bits == MOST_BITS ? 50 : 51;
    plan.shift = bits > whole_bits ? bits - whole_bits : 0;
    while (exponent >> plan.steps >= (uint32_t)bits) plan.steps++;
    plan.start = (int)(exponent >> plan.steps);
    return plan;
}

const arithmetic IN_INTEGERS = {"integers", tf_integers_code, plan_integers};
const arithmetic IN_DOUBLES = {"doubles", tf_doubles_code, plan_doubles};
