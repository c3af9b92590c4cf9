/* Chooses the form of a loop's kernel, and its tiles. They depend on the ranges and the device, never on the thread
   count, so sums repeat bit for bit. */
#ifndef LOOP_TILING_H
#define LOOP_TILING_H

#include "dialect/prelude.h"
#include "loop/body.h"

#include "loop/loop_plan.h"

/* A slot of a GPU's cache of floating-point bins has a tag and this many digits: a double's three, and one each side.
 */
enum { CACHE_DIGITS = 5 };

/* With the body, all that a kernel's text depends on. It is a key, so it must have no padding. */
typedef struct form {
    const body *body;
    int32_t group;
    int32_t depth;               /* or one iteration in each of this many rows */
    int32_t width, pieces;       /* a thread takes `pieces` runs of `width` adjacent iterations at once */
    int32_t lanes;               /* on the CPU, independent copies of the results, so that float ones vectorise */
    int32_t is_one_team;         /* the whole group walks one row */
    int32_t is_narrow;           /* rows, columns and tiles can be counted in 32 bits */
    int32_t checks, has_windows; /* as in `options` */
    int32_t integer_words;       /* a group's, for integer bins; 0 if they are counted in device memory */
    int32_t cache_slots;         /* a group's, for each sum with floating-point bins */
    int32_t has_twins;           /* pointers cannot be restrict */
} form;

typedef struct options {
    bool checks;      /* of subscripts */
    bool shuffles;    /* the CPU runs short tasks backwards, so that iterations that depend on each other show */
    bool has_windows; /* buffers may hold only part of an array */
} options;

typedef struct tiling {
    form form;
    loop_plan plan;
    int64_t groups;
} tiling;

/* The fewest groups whose iterations are consecutive: tiles of several rows interleave with those beside them. */
static inline int64_t tiling_band(const tiling *tiling) {
    return tiling->plan.height > 1 ? tiling->plan.chunks.value : 1;
}

void tiling_choose(const device *device, const body *body, const job *job, options options, tiling *tiling);

#endif
