#include "stages.h"

#include <math.h>

#include "small.h"

/* A unit takes a CPU's core a few milliseconds. It grows only where a job would have over 2^62 of them. */
enum { SHORTEST_UNIT = 64 * 4620, MOST_UNIT_BITS = 62 };

static uint128 smaller(uint128 a, uint128 b) { return a < b ? a : b; }
static uint128 larger(uint128 a, uint128 b) { return a > b ? a : b; }

/* The least k, from 1, whose candidate is above 2^bits. */
static uint128 first_k_above(uint32_t exponent, int bits) {
    const uint128 step = 2 * (uint128)exponent;
    return bits > 0 ? (((uint128)1 << bits) + step - 1) / step : 1;
}

/* The k of the greatest candidate that is at most (2^p-1) / (2kp+1), or with `is_up` of the least that is at least. */
static uint128 mirrored(uint32_t exponent, uint128 k, bool is_up) {
    mpz_t number, divisor;
    mpz_inits(number, divisor, NULL);
    set_mersenne(number, exponent);
    set_wide(divisor, candidate_of(exponent, k));
    mpz_sub(number, number, divisor);
    mpz_mul_ui(divisor, divisor, 2 * (unsigned long)exponent);
    (is_up ? mpz_cdiv_q : mpz_fdiv_q)(number, number, divisor);
    const uint128 other_k = get_wide(number);
    mpz_clears(number, divisor, NULL);
    return other_k;
}

/* PrimeNet's credit for a level of b bits is C * 2^(b-48) * 1680 / p, and the level has 2^(b-2) / p values of k. */
static double ghz_days_of(int bits, uint128 count) {
    const double credit = bits <= 62 ? 0.011160 : bits <= 64 ? 0.017832 : 0.016968;
    return ldexp(credit * 1680 * (double)count, -46);
}

/* The cofactor of a factor of b bits has p + 1 - b. */
static void add_level(const assignment *assignment, int bits, stages *stages) {
    const uint32_t exponent = assignment->exponent;
    uint128 first = larger(first_k_above(exponent, bits - 1), assignment->first_k);
    uint128 last = smaller(first_k_above(exponent, bits) - 1, assignment->last_k);
    if (first > last || (uint32_t)bits >= exponent) return;

    const bool is_mirrored = 2 * (uint32_t)bits - 1 > exponent;
    if (is_mirrored) {
        bits = (int)exponent + 1 - bits;
        const uint128 least = mirrored(exponent, last, true), greatest = mirrored(exponent, first, false);
        first = larger(least, first_k_above(exponent, bits - 1));
        last = smaller(greatest, first_k_above(exponent, bits) - 1);
        if (first > last) return;
    }
    stages->list[stages->count++] = (stage){.first_k = first, .count = last - first + 1, .is_mirrored = is_mirrored};
    stages->candidates += last - first + 1;
    stages->ghz_days += ghz_days_of(bits, last - first + 1);
}

void stages_plan(const assignment *assignment, stages *stages) {
    const uint128 first = first_k_above(assignment->exponent, assignment->low_bits);
    const uint128 end = first_k_above(assignment->exponent, assignment->high_bits);
    *stages =
        (struct stages){.is_complete = first == end || (assignment->first_k <= first && assignment->last_k >= end - 1)};
    stages->is_outside = !stages->is_complete && (assignment->first_k >= end || assignment->last_k < first);
    divisors none;
    if (small_divisors(assignment->exponent, NULL, 0, &none)) return; /* a prime */
    for (int bits = assignment->low_bits + 1; bits <= assignment->high_bits; bits++)
        add_level(assignment, bits, stages);

    stages->unit_length = (uint64_t)larger(SHORTEST_UNIT, stages->candidates >> MOST_UNIT_BITS);
    for (stage *stage = stages->list; stage < stages->list + stages->count; stage++) {
        stage->first_unit = stages->units;
        stage->units = (uint64_t)((stage->count + stages->unit_length - 1) / stages->unit_length);
        stages->units += stage->units;
    }
}

uint64_t stage_part(const stages *stages, const stage *stage, uint64_t first, uint64_t count, uint128 *first_k) {
    if (first + count <= stage->first_unit || first >= stage->first_unit + stage->units) return 0;
    const uint128 from = (larger(first, stage->first_unit) - stage->first_unit) * stages->unit_length;
    const uint128 to = smaller((uint128)(first + count - stage->first_unit) * stages->unit_length, stage->count);
    *first_k = stage->first_k + (stage->is_mirrored ? stage->count - to : from);
    return (uint64_t)(to - from);
}
