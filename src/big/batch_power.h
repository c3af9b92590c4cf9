/* The batch calls that take several kernels. Both leave the job's results to the caller, as batch_run does. */
#ifndef BIG_BATCH_POWER_H
#define BIG_BATCH_POWER_H

#include "big/batch_job.h"

/* The operands are the bases, exponents and moduli. */
int batch_power(batch_job *job);

/* The operands are the numbers to test and the bases. */
int batch_miller_rabin(batch_job *job);

#endif
