/* Powers on a GPU, where a team of threads shares each number. */
#ifndef BIG_BATCH_TEAMS_H
#define BIG_BATCH_TEAMS_H

#include "big/batch_job.h"

/* A column has room for 64 products of integer digits, and so a member may hold 31. */
enum { DOUBLE_DIGIT_BITS = 52, INTEGER_DIGIT_BITS = 29 };

/* All that the kernel's source depends on: see batch_montgomery.cl. */
typedef struct team_form {
    int digit_bits, members, digits;
} team_form;

team_form team_form_for(const batch_job *job);

/* The teams square 2 to this power, modulo the modulus, until it is the square of their radix. That leaves a division
   only a few limbs of quotient to find. */
int team_seed_exponent(team_form form);

/* Turns each row of the job's first result from that seed into the power, both modulo the odd number in its second
   result. No exponent has more than `exponent_bits`. */
int teams_run_powers(const batch_job *job, team_form form, int exponent_bits);

#endif
