/* The numbers that stand for arrays, and the turns that calls take at using them. */
#ifndef FLAT_HANDLE_H
#define FLAT_HANDLE_H

#include "array/array.h"

/* Gives each array a handle. On failure it frees them all, and leaves `handles` alone. */
int handles_make(shoal_array *const *arrays, int count, long long *handles);

/* The handles are stale at once, and the arrays are freed when the calls that had claimed them are over. */
int handle_free(long long handle);
void handle_free_all(void);

typedef struct use {
    const char *name; /* for messages */
    long long handle;
    bool writes;
    shoal_array *array; /* set by claim_start */
} use;

/* All the arrays of one call. */
typedef struct claim {
    use *uses;
    int count;
    struct claim *earlier;
} claim;

/* Finds the arrays, and waits for every earlier claim that writes one of them or reads one that this writes. Since
   claims are whole and wait only for earlier ones, there is no deadlock and no call starves. Only a claim that has
   started is finished. */
int claim_start(claim *own, use *uses, int count);
void claim_finish(claim *own);

#endif
