/* How each length is factored. Times are microseconds a squaring on an H200, whose multiprocessors are an H100's. */
#ifndef PRIMES_FUSED_TUNING_H
#define PRIMES_FUSED_TUNING_H

/* A family of plans, which differ in the rows' first radix. The columns' first stage must take one round, of at least
   8 threads for each of its radix. */
typedef struct family {
    int columns[3], column_threads, middle;
    int least, most, rows[2], row_threads; /* the range of the rows' first radix, and their other two */
} family;

/* The first family that has the length, and that fits the card, is taken. A thread is fastest with 16 points when the
   card is full, and with 4 or 8 when it is not. */
static const family FAMILIES[] = {
    {{16, 16, 16}, 256, 1, 17, 32, {16, 8}, 256}, /* 18M words: 411; with a middle pass, 433 */
    {{8, 16, 16}, 256, 1, 11, 32, {16, 8}, 256},  /* 15M: 303; with a middle pass, 354 */
    {{8, 16, 16}, 256, 1, 9, 10, {16, 8}, 160},   /* 4.5M: 77; as 1536 by 1536, 81 */
    {{8, 12, 16}, 192, 1, 8, 8, {16, 8}, 128},    /* 3M: 47; as 1024 by 1536, 52 */
    {{8, 8, 16}, 128, 1, 11, 16, {16, 8}, 256},
    {{8, 8, 16}, 128, 1, 9, 10, {16, 8}, 160},
    {{8, 8, 16}, 128, 1, 8, 16, {8, 8}, 128},
    {{4, 8, 16}, 128, 1, 8, 15, {8, 8}, 128},
    {{4, 8, 8}, 64, 1, 8, 15, {8, 8}, 128},
    {{4, 8, 8}, 64, 1, 9, 15, {8, 4}, 128},
    {{4, 8, 8}, 64, 1, 5, 8, {8, 4}, 64},
    {{2, 8, 8}, 64, 1, 5, 15, {8, 4}, 64},
    {{2, 8, 4}, 32, 1, 5, 15, {8, 4}, 64},
    {{2, 8, 4}, 32, 1, 5, 15, {4, 4}, 64},
    {{2, 4, 4}, 32, 1, 5, 15, {4, 4}, 64},
    {{2, 4, 4}, 32, 1, 5, 15, {4, 2}, 64},
    {{2, 2, 4}, 32, 1, 5, 15, {4, 2}, 64},
    {{2, 2, 4}, 32, 1, 5, 15, {2, 2}, 32},
    {{2, 1, 4}, 32, 1, 5, 15, {2, 2}, 32},
    {{2, 1, 4}, 32, 1, 5, 15, {1, 2}, 32},

    /* For the longest, and for cards with little local memory. */
    {{8, 8, 16}, 128, 2, 8, 16, {8, 8}, 128},
    {{8, 8, 16}, 128, 4, 8, 16, {8, 8}, 128},
    {{8, 8, 16}, 128, 8, 8, 16, {8, 8}, 128},
    {{8, 8, 16}, 128, 16, 8, 16, {8, 8}, 128},
    {{8, 16, 16}, 256, 16, 8, 16, {8, 8}, 128},
    {{8, 8, 16}, 128, 32, 8, 16, {8, 8}, 128},
};

/* Threads that hold up to FEW_POINTS are kept to 128 registers, so that RESIDENT_THREADS fit a multiprocessor. 3M
   words: 47; with no limit, 58. */
enum { FEW_POINTS = 24, RESIDENT_THREADS = 512 };

/* For each stage: 1 loads every root, and 4 loads six of sixteen and multiplies for the rest. 7.5M words: 131; all
   loaded, 136. */
#define COLUMN_ROOT_STEPS \
    { 4, 1, 4 }
#define ROW_ROOT_STEPS \
    { 4, 1, 1 }

/* The couples whose cells are interleaved. 7.5M words: 131; with 1, 134. A middle pass does best with 1. */
enum { BAND = 2 };

/* The squarings in a recording. 20K words on an H100: 5.4; launched one by one, 9.0. */
enum { RECORDED_SQUARINGS = 32 };

#endif
