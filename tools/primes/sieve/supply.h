/* The primes of a range, found by a thread of their own while the device works on earlier ones. */
#ifndef PRIMES_SIEVE_SUPPLY_H
#define PRIMES_SIEVE_SUPPLY_H

#include <stdbool.h>
#include <stdint.h>

typedef struct supply supply;

/* The range includes both ends, and holds under 2^32 numbers. */
supply *supply_start(uint64_t first, uint64_t last);

/* If it may wait, that is for a tenth of a second at most. If it returns true, the primes are `first` plus each offset,
   until supply_end. */
bool supply_get(supply *supply, bool may_wait, const uint32_t **offsets, uint64_t *count);

/* Does not wait for the thread, which takes seconds to start near 2^62. NULL is ignored. */
void supply_end(supply *supply);

/* How long one takes. */
double supply_seconds(uint64_t first, double numbers);

#endif
