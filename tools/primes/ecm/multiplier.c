#include "multiplier.h"

#include "report.h"

/* The first segment starts from x = 2, which saves one product in nine, so it is long enough for the usual B1 = 11e7:
   it has 21 MB. Later ones have 0.7 MB. Checkpoints depend on both lengths. The tests also build with short ones. */
#ifndef FIRST_SEGMENT
#define FIRST_SEGMENT 120000000
#define LATER_SEGMENT 4000000
#endif

enum { LEAF_PRIMES = 32 };
static const double SLICE_SECONDS = 0.1;

void multiplier_init(multiplier *multiplier) {
    *multiplier = (struct multiplier){0};
    mpz_init(multiplier->value);
    for (int k = 0; k < MULTIPLIER_LEVELS; k++) mpz_init(multiplier->levels[k]);
    primesieve_init(&multiplier->primes);
}

void multiplier_clear(multiplier *multiplier) {
    mpz_clear(multiplier->value);
    for (int k = 0; k < MULTIPLIER_LEVELS; k++) mpz_clear(multiplier->levels[k]);
    primesieve_free_iterator(&multiplier->primes);
}

static uint64_t largest_power(uint64_t prime, uint64_t b1) {
    uint64_t power = prime;
    while (power <= b1 / prime) power *= prime;
    return power;
}

static void begin_segment(multiplier *multiplier, uint64_t b1, uint64_t low) {
    const uint64_t end = low ? low + LATER_SEGMENT : FIRST_SEGMENT;
    multiplier->low = low;
    multiplier->high = end < b1 ? end : b1;
    multiplier->is_ready = false;
    multiplier->leaves = 0;
    mpz_set_ui(multiplier->value, 1);
    primesieve_jump_to(&multiplier->primes, low + 1, multiplier->high);
    multiplier->next_prime = primesieve_next_prime(&multiplier->primes);
}

/* Moves a level into `product`, and gives back its memory. */
static void take_level(multiplier *multiplier, int level, mpz_t product) {
    mpz_mul(product, product, multiplier->levels[level]);
    mpz_realloc2(multiplier->levels[level], 1);
}

static void add_leaf(multiplier *multiplier, uint64_t b1) {
    mpz_t product;
    mpz_init_set_ui(product, 1);
    for (int k = 0; k < LEAF_PRIMES && multiplier->next_prime <= multiplier->high; k++) {
        mpz_mul_ui(product, product, largest_power(multiplier->next_prime, b1));
        multiplier->next_prime = primesieve_next_prime(&multiplier->primes);
    }
    int level = 0;
    while (multiplier->leaves >> level & 1) take_level(multiplier, level++, product);
    mpz_swap(multiplier->levels[level], product);
    multiplier->leaves++;
    mpz_clear(product);
}

bool multiplier_prepare(multiplier *multiplier, uint64_t b1, uint64_t low) {
    if (!multiplier->high || low != multiplier->low) begin_segment(multiplier, b1, low);
    const double deadline = clock_seconds() + SLICE_SECONDS;
    while (!multiplier->is_ready && clock_seconds() < deadline) {
        if (multiplier->next_prime <= multiplier->high) {
            add_leaf(multiplier, b1);
        } else if (multiplier->leaves) {
            take_level(multiplier, __builtin_ctzll(multiplier->leaves), multiplier->value);
            multiplier->leaves &= multiplier->leaves - 1;
        } else {
            multiplier->is_ready = true;
        }
    }
    return multiplier->is_ready;
}
