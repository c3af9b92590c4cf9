/* Keeps the device busy. While it scans one batch of primes, threads find the primes of the next spans, and a helper
   thread sends the next to the device and verifies the hits of the batch before. Each finding that it gives the frame
   is an array of factors. */
#ifndef PRIMES_SIEVE_PIPELINE_H
#define PRIMES_SIEVE_PIPELINE_H

#include "factors.h"
#include "job.h"
#include "units.h"

typedef struct pipeline pipeline;

/* The set must outlive it. Call pipeline_free in any case. */
int pipeline_start(const set *set, extent extent, bool skips_struck, pipeline **made);
int pipeline_step(pipeline *pipeline, job *job);
void pipeline_free(pipeline *pipeline);

#endif
