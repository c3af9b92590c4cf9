/* A cover is a list of regions that hold all of a set's candidates. The device searches regions, and the host drops
   what it finds outside the set, so every cover gives the same factors. Which is quickest depends on the primes. */
#ifndef PRIMES_SIEVE_COVER_H
#define PRIMES_SIEVE_COVER_H

#include <shoal/array.h>

#include "set.h"

typedef enum cover_kind {
    COVER_BOUNDS, /* one region */
    COVER_EACH_K, /* for a few large k: divided by k, residues are sought as if k were 1 */
    COVER_EACH_N, /* for a list with few n in their range */
    COVER_KINDS
} cover_kind;

typedef struct cover {
    cover_kind kind;
    shoal_array *regions;     /* a row of four uint64_t for each, or NULL if the set has no cover of this kind */
    uint64_t count;           /* of regions */
    uint64_t length, longest; /* their values of n: in all, and the most in one */
    uint64_t largest_residue; /* that the device seeks */
    double area;              /* their pairs of k and n */
    int signs;                /* 1 or 2 */
} cover;

/* Makes one of each kind on the current device, for a set that is not empty. Call covers_free in any case. */
int covers_make(const set *set, cover covers[COVER_KINDS]);
void covers_free(cover covers[COVER_KINDS]);

/* How far each step advances n, for primes from p; 0 if each n is tested. */
int cover_digit_bits(const cover *cover, uint64_t p);

/* Estimates for one prime near p: the device's work, and the hits that it gives. */
double cover_steps(const cover *cover, uint64_t p);
double cover_hits(const cover *cover, uint64_t p);

/* The same as a time, on a device that does `speed` steps a second. */
double cover_seconds(const cover *cover, uint64_t p, double speed);

const cover *cover_choose(const cover covers[COVER_KINDS], uint64_t p, double speed);

#endif
