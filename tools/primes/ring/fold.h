/* Reduces the whole product that a padded layout's convolution gives, on the device. */
#ifndef PRIMES_RING_FOLD_H
#define PRIMES_RING_FOLD_H

#include <shoal/array.h>

#include "layout.h"

typedef struct fold {
    layout layout;
    int32_t scale_words, top_words;
    shoal_array *product;                /* its words */
    shoal_array *scale;                  /* K's words */
    shoal_array *quotients, *remainders; /* row i has the words of 2^(width * i) divided by K */
} fold;

/* fold_free is due even if fold_create fails. */
int fold_create(const layout *layout, fold *made);
void fold_free(fold *fold);

/* The words get K times the sums' value, plus addend/K. The sums are overwritten. The upper half of the words is
   left alone, and should be zero. */
int fold_sums(const fold *fold, shoal_array *sums, int addend, shoal_array *words);

#endif
