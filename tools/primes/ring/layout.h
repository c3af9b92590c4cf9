/* The lengths of transforms, which of them are safe for a form, and how its numbers lie in that many words. */
#ifndef PRIMES_RING_LAYOUT_H
#define PRIMES_RING_LAYOUT_H

#include "ring.h"
#include "weighting.h"

enum { SHORTEST_LENGTH = 256, LONGEST_LENGTH = 1 << 26, NARROWEST_WORD = 3, WIDEST_WORD = 28 };

/* Either the weights reduce each product, or the words are padded with zeros so that they hold all of it. Padded words
   have one width and no weights. The modulus is then seen as K * 2^(width * low_words) + c, where K is k shifted up by
   less than a word, and the words hold x/K to stand for x. */
typedef struct layout {
    form form;
    weighting weighting;
    bool is_padded;
    int64_t low_words, used_words; /* if padded: those below K, and those that a number may fill */
} layout;

bool length_exists(int64_t length);

/* The next that exists, or 0. */
int64_t length_after(int64_t length);

/* The weighted layout if it is safe, and otherwise the safer of the two. `precision` is the transform's, from
   tuning.h. */
layout layout_choose(form form, int64_t length, double precision);

/* How many more bits each word could have before round-off nears its limit. Below 0 the layout is not safe. */
double layout_spare_bits(const layout *layout, double precision);

/* The number that the words' value is multiplied by to give x: k, or K. */
void layout_scale(const layout *layout, mpz_t scale);

#endif
