/* What the leader keeps in a checkpoint, and how it resumes from one. */
#ifndef PRIMES_RESUME_H
#define PRIMES_RESUME_H

#include "lead.h"

/* Locks the job's files, if it is to keep any, and restores the latest sound checkpoint. */
int resume_open(lead *lead);

/* Writes a checkpoint, if the job keeps them. What the journal owes may then be delivered. */
int resume_save(lead *lead);

#endif
