/* How a number modulo k*2^n + c is cut into words, so that one weighted convolution multiplies two such numbers.

   With bits = n + k_bits, word j starts at bit ceil(j * bits / length) and is balanced about zero. Its weight is

       2^(ceil(j * bits / length) - j * bits / length) * (2^k_bits / k)^(j / length).

   The convolution is cyclic for c = -1 and negacyclic for c = 1. Unweighted, its terms that wrapped round are multiples
   of 1/k, so all are multiplied by k to give whole `sums`. The words therefore hold x/k to stand for x, and 1/k is
   -c*2^n. For k = 1 this is Crandall and Fagin's transform; a larger k costs each word half of k's bits. */
#ifndef PRIMES_RING_WEIGHTING_H
#define PRIMES_RING_WEIGHTING_H

#include <stdint.h>

typedef struct weighting {
    uint64_t k;
    int k_bits; /* log2(k), rounded down, which gives less round-off than rounding up */
    int c;      /* 1 or -1 */
    int64_t bits;
    int64_t length; /* in words: 8 to 15 times a power of two, from 256 to 2^26 */
} weighting;

static inline int64_t word_start(const weighting *of, int64_t word) {
    return (word * of->bits + of->length - 1) / of->length;
}

#endif
