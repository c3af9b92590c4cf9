/* The sieve's tuning. Rates are the kernel's, in millions of primes a second, on an H100 under CUDA 13.0, for
   `sieve --k 3:9999 --n 1:2000000` from 42070e9. They move by 2% with the registers that the assembler happens to pick.
 */
#ifndef PRIMES_SIEVE_TUNING_H
#define PRIMES_SIEVE_TUNING_H

/* The steps between two looks at the filter's verdict: 42.5; with 20, 40.1; with 24, 41.8; in a loop of 8 blocks, 40.7.
   A macro, so that the device's code has it too. */
#define BLOCK_STEPS 32

enum {
    /* With narrower digits nearly every step is suspect, so each n is simply tested. */
    NARROWEST_DIGIT = 6,

    /* A thread's share of n starts with a modular power, so it is long while there are threads enough. Half or twice
       the longest changes the rate by under 1%. */
    LONGEST_PIECE = 1 << 20,
    SHORTEST_PIECE = 1 << 11,
    WANTED_THREADS = 1 << 19,

    /* A set with more k than this is never searched one k at a time. */
    MOST_SINGLE_K = 1024,

    /* A batch is expected to give 2^FACTORS_SHIFT hits at most, and a span as many factors. A factor takes the host
       about as long as FACTOR_UNITS primes take a card. These two number the units: if they change, raise the job's
       format. */
    FACTORS_SHIFT = 18,
    FACTOR_UNITS = 8,

    /* These bound memory: the primes of a span take 4 bytes each. */
    WIDEST_SPAN = 1 << 28,
    MOST_SPANS = 17
};

/* The rest are estimates that size batches and choose covers, and change no result. */

/* Costs on the device, in steps of 32-bit digits, from counts of instructions. */
static const double POWER_STEPS = 100, INVERSE_STEPS = 300, NARROW_STEPS = 1.5, TEST_STEPS = 2;

/* Seconds of one x86-64 core: for sorting and looking up a hit; and for primesieve, to pass one number, and to start
   (times the square root of the numbers). */
static const double HIT_SECONDS = 2e-7, NUMBER_SECONDS = 7e-10, START_SECONDS = 7e-10;

/* Under the library's 0.1 s, so that a batch is one launch. */
static const double BATCH_SECONDS = 0.08;

/* A span may be this many times as long as the one before, or else so short that its primes come at once. */
static const double SPAN_GROWTH = 1.4, SHORT_SPAN = 1e6;

/* Steps a second, until the device has been timed. */
static const double FIRST_SPEED = 2e8;

#endif
