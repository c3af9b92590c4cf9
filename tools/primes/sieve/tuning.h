/* The sieve's tuning. Rates are for `sieve --k 3:9999 --n 1:2000000` from 42070e9 on an H100, unless others are named.
 */
#ifndef PRIMES_SIEVE_TUNING_H
#define PRIMES_SIEVE_TUNING_H

/* The steps between two looks at the filter's verdict. A macro, so that the device's code has it too. */
#ifndef BLOCK_STEPS
#define BLOCK_STEPS 24
#endif

/* With narrower digits nearly every step is suspect, so each n is simply tested. */
#define NARROWEST_DIGIT 6

enum {
    /* A thread's share of n. Each piece starts with a modular power, so they are long while there are threads enough.
     */
    LONGEST_PIECE = 1 << 20,
    SHORTEST_PIECE = 1 << 11,
    WANTED_THREADS = 1 << 19,

    /* A list with more k than this is never searched one k at a time. */
    MOST_SINGLE_K = 1024,

    /* A batch is expected to give 2^FACTORS_SHIFT hits at most, and a span as many factors. A factor takes the host
       about as long as FACTOR_UNITS primes take a card. These two number the units: with them, change the job's format.
     */
    FACTORS_SHIFT = 18,
    FACTOR_UNITS = 8,

    /* The primes of a span take 4 bytes each. */
    WIDEST_SPAN = 1 << 28,
    MOST_SPANS = 17
};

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
