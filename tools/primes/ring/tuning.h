/* The numbers that decide a ring's length and how its work is cut, each beside its measurement. */
#ifndef PRIMES_RING_TUNING_H
#define PRIMES_RING_TUNING_H

/* A transform's precision is the most bits that a word may have on average, at 2^20 words and with k = 1. The aim is a
   worst round-off of 0.26 among 10^7 sums, which is 5.2 deviations. The limit of 0.4 is then 8 deviations away, and an
   error that would round to the wrong number unseen is 12. Each further bit makes the round-off 4 times as large.

   FFTW, at 12 lengths from 256 words to 3M, reaches 0.26 at a precision of 19.00 to 19.14. On an H100, two
   squarings of the largest Mersenne number of each length reach 0.24 on the tuned path, and 0.23 with cuFFT up to 8M.
 */
static const double FFTW_PRECISION = 19.0;
static const double CARD_FFT_PRECISION = 18.6;
static const double TUNED_PRECISION = 18.9;

/* A sum of twice as many terms costs a quarter of a bit, and the longer transform a little more. This makes the
   precisions above level. So does charging each word half of k's bits. */
static const double BITS_LOST_AN_OCTAVE = 0.28;

/* Padded words have no weights, and half of them are zero. FFTW, at 1K, 20K and 112K words, gains 0.8 to 1.1. */
static const double PADDING_GAIN = 0.7;

enum {
    /* The words in a task of the carry on the CPU. */
    CPU_CHUNK = 8192,

    /* The length from which the CPU transforms a matrix. On one core of an EPYC, a word takes these nanoseconds there
       and back, as one line and as a matrix: 12.6 and 12.3 at 64K words, 14.9 and 14.4 at 320K, 36 and 29 to 32 at 3M.
       Only the matrix can use more cores. */
    MATRIX_FROM = 1 << 16
};

#endif
