/* Raffaello Giulietti's Schubfach method. Trying snprintf at each precision gives the same digits, tens of times
   more slowly.

   Scale the interval of reals that round to the number by a power of ten, so that its width is from 1 to under 10.
   It then holds at most one multiple of ten, which is the answer, and otherwise at least one integer. */
#include "decimal.h"

#include <stdbool.h>
#include <string.h>

__extension__ typedef unsigned __int128 wide;

enum { LOWEST_POWER = -292, HIGHEST_POWER = 324, HIGHEST_EXACT_POWER = 55 };

/* The leading 128 bits of 10^power, rounded up. They are those of 5^power, found here in fixed point: 5^324 has
   753 bits before the point, and 5^-292 has 678 zeros after it. */
static wide compute_power(int power) {
    enum { POINT = 14, LIMBS = POINT + 12 };
    uint64_t limbs[LIMBS] = {[POINT] = 1};
    for (int step = 0; step < power; step++) {
        wide carry = 0;
        for (int k = 0; k < LIMBS; k++, carry >>= 64) {
            carry += (wide)limbs[k] * 5;
            limbs[k] = (uint64_t)carry;
        }
    }
    for (int step = 0; step > power; step--) {
        wide rest = 0;
        for (int k = POINT; k >= 0; k--, rest %= 5) {
            rest = rest << 64 | limbs[k];
            limbs[k] = (uint64_t)(rest / 5);
        }
    }
    int top = LIMBS - 1;
    while (top > 2 && !limbs[top]) top--;
    const int zeros = __builtin_clzll(limbs[top]);
    const wide leading = ((wide)limbs[top] << 64 | limbs[top - 1]) << zeros | (wide)limbs[top - 2] << zeros >> 64;
    return leading + (power < 0 || power > HIGHEST_EXACT_POWER);
}

/* Each is computed when first needed, which keeps start-up free. */
static wide power_of_ten(int power) {
    static wide known[HIGHEST_POWER - LOWEST_POWER + 1];
    wide *entry = &known[power - LOWEST_POWER];
    if (!*entry) *entry = compute_power(power);
    return *entry;
}

/* factor * value / 2^128, made odd if inexact, so that it compares with even numbers as the exact product does. */
static uint64_t scale(wide factor, uint64_t value) {
    const wide product = (factor >> 64) * value + ((wide)(uint64_t)factor * value >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* The arguments are in quarters. Returns the best integer from `low` to `high`. */
static uint64_t choose(uint64_t low, uint64_t middle, uint64_t high) {
    const uint64_t below = middle / 4, tens_below = below / 10 * 10;
    if (below >= 10 && low <= 4 * tens_below) return tens_below;
    if (below >= 10 && 4 * (tens_below + 10) <= high) return tens_below + 10;
    if (4 * below < low) return below + 1;
    if (4 * (below + 1) > high) return below;
    return below + (middle % 4 == 2 ? below % 2 : middle % 4 > 2);
}

static decimal decimal_of_bits(uint64_t bits, int fraction_bits, int exponent_bits) {
    const uint64_t hidden_bit = (uint64_t)1 << fraction_bits, fraction = bits % hidden_bit;
    const int biased = (int)(bits >> fraction_bits) & ((1 << exponent_bits) - 1), bias = (1 << (exponent_bits - 1)) - 1;

    /* The number is significand * 2^binary. Just below a power of two, numbers lie twice as close. */
    const uint64_t significand = biased ? hidden_bit | fraction : fraction;
    const int binary = (biased ? biased : 1) - bias - fraction_bits;
    const bool is_lopsided = !fraction && biased > 1;

    /* The constants are log10(2), log10(4/3) and log2(10) in fixed point. */
    const int exponent = (binary * 1262611 - (is_lopsided ? 524031 : 0)) >> 22;
    const int shift = binary + (-exponent * 1741647 >> 19) + 1;
    const wide factor = power_of_ten(-exponent);

    /* A tie rounds to the even significand, so an odd one does not own the ends of its interval. */
    const uint64_t quarters = 4 * significand, is_odd = significand % 2;
    const uint64_t low = scale(factor, (quarters - 2 + is_lopsided) << shift) + is_odd;
    const uint64_t high = scale(factor, (quarters + 2) << shift) - is_odd;
    decimal result = {choose(low, scale(factor, quarters << shift), high), exponent};
    for (; result.digits % 10 == 0; result.digits /= 10) result.exponent++;
    return result;
}

decimal decimal_of_float(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return decimal_of_bits(bits, 23, 8);
}

decimal decimal_of_double(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return decimal_of_bits(bits, 52, 11);
}
