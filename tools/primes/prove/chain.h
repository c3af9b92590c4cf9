/* A long chain of squarings modulo one number, done a slice at a time and checked as it goes.

   The chain always holds, on the host, a value that has passed its sequence's check. After a fault it goes back, and if
   round-off was the cause and comes again, it takes a longer transform. Functions that return int give 0, or report why
   and give the exit status. */
#ifndef PRIMES_PROVE_CHAIN_H
#define PRIMES_PROVE_CHAIN_H

#include "bytes.h"
#include "jacobi.h"
#include "pace.h"
#include "ring/ring.h"

/* What an expert may ask for. Zeros leave the choice to the chain. */
typedef struct wishes {
    int64_t length;
    ring_path path;
} wishes;

/* Faults of the hardware, all of which were undone. */
typedef struct errors {
    uint64_t round_off, checks;
} errors;

typedef struct course {
    const struct sequence *sequence;
    int base;          /* the sequence starts from its k-th power, or Lucas's V_k of it */
    int64_t squarings; /* how many */
    int64_t zero_at;   /* for Lucas sequences: the position at which a prime gives 0 */
} course;

/* A state on the host. `position` counts squarings. */
typedef struct snapshot {
    int64_t position;
    mpz_t value, product;
} snapshot;

enum { UNSEEDED = -1 };

typedef struct chain {
    wishes wishes;
    form form;
    mpz_t modulus;
    char name[48];
    errors errors; /* on this number */

    course course;
    int64_t position; /* of the registers, if they are loaded, and else of what they will be loaded from */
    snapshot checked; /* it has passed the check. In the end, its value is the result */
    snapshot recent;  /* it has passed only the test of round-off, and counts only if it is later than `checked` */

    ring *ring; /* or NULL */
    int64_t length, grown_length;
    bool is_loaded;
    pace pace;

    int failures;       /* since a check was last passed */
    int lone_failures;  /* of round-off, at this length */
    int64_t suspect_to; /* the end of a slice whose round-off failed and is being tried again, or -1 */

    /* The Gerbicz check's. */
    int64_t stretch_end, block, longest_stretch, checking;

    /* The Jacobi check's. */
    jacobi *jacobi;
    int64_t jacobi_position;
    double began, last_check;
    bool is_unchecked; /* the last value went without */
} chain;

/* x <- x^2 under the Gerbicz check, and x <- x^2 - 2 under the Jacobi check. */
extern const struct sequence powers_sequence, lucas_sequence;

void chain_init(chain *chain, wishes wishes);
void chain_free(chain *chain);

/* Turns to a number. It uses no device until chain_open, which chain_advance calls if need be. */
void chain_aim(chain *chain, form form);
int chain_open(chain *chain);

void chain_begin(chain *chain, course course);
int chain_advance(chain *chain);
static inline bool chain_is_done(const chain *chain) { return chain->checked.position == chain->course.squarings; }

/* The bytes hold values, so they suit any device, path and length. Restore after chain_begin of the same course. */
int chain_save(chain *chain, FILE *to);
void chain_restore(chain *chain, reader *from);

#endif
