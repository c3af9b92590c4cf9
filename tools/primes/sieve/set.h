/* The candidates of a job, numbered in order of n and then of k, and which of them have been struck out.

   A set is a whole box of ranges, which takes no memory, or else a list. An even k counts as its odd part with a larger
   n, which is the same number; only the output keeps the file's spelling. */
#ifndef PRIMES_SIEVE_SET_H
#define PRIMES_SIEVE_SET_H

#include "candidate.h"

/* The odd k and all the n in two ranges, which include both ends. */
typedef struct region {
    uint64_t k_first, k_last, n_first, n_last;
} region;

static inline uint64_t region_width(const region *region) { return (region->k_last - region->k_first) / 2 + 1; }
static inline uint64_t region_length(const region *region) { return region->n_last - region->n_first + 1; }

typedef struct set {
    region bounds;
    candidate *list; /* or NULL for all within the bounds */
    uint64_t count;
    form signs;       /* those that any candidate has */
    unsigned forms;   /* bit f is set if a candidate has the form f */
    uint64_t *struck; /* a bit for each candidate, or NULL if nothing needs them */
} set;

/* The candidates from `first` to before `end`. */
typedef struct slice {
    uint64_t first, end;
} slice;

set set_of_box(region box, form form);

/* Takes over the list, and drops its repeats. An empty set has the form given. */
set set_of_list(candidate *list, uint64_t count, form form);

void set_free(set *set);

candidate set_at(const set *set, uint64_t index);

/* The same number, with an odd k. */
static inline candidate with_odd_k(candidate spelt) {
    const int twos = __builtin_ctzll(spelt.k);
    return (candidate){spelt.k >> twos, spelt.n + (uint32_t)twos, spelt.form};
}

/* The first candidate of a list's slice that is not before the odd `k` at `n`, or else the slice's end. */
uint64_t set_seek(const set *set, slice slice, uint64_t n, uint64_t k);

static inline size_t set_struck_bytes(const set *set) { return set->struck ? (set->count / 64 + 1) * 8 : 0; }
static inline bool set_is_struck(const set *set, uint64_t index) { return set->struck[index / 64] >> index % 64 & 1; }
static inline void set_strike(set *set, uint64_t index) { set->struck[index / 64] |= UINT64_C(1) << index % 64; }

/* Starts to record which candidates are struck out. */
int set_track(set *set);

uint64_t set_count_survivors(const set *set);

#endif
