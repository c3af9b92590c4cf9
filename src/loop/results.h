/* A loop's results on the host. They gather in their clauses' views, and reach the user's variables only at the end.
   A list fills in place. */
#ifndef LOOP_RESULTS_H
#define LOOP_RESULTS_H

#include "loop/job.h"

/* The type of a view: the variable's own, except that a float's sum is a double. */
shoal_type view_type(const shoal_clause *clause);

/* The type in which a device keeps a result. Integer sums are unsigned there, since a part may overflow where the whole
   does not. */
shoal_type device_type(const shoal_clause *clause);

/* Memory for the views that the caller did not supply. */
typedef struct views {
    uint64_t owned; /* a bit for each clause */
} views;

/* Starts each view from the user's value. Call views_close afterwards, even after a failure. */
int views_open(views *views, const job *job);
void views_close(const views *views, const job *job);

/* Adds `count` values, which lie `stride` bytes apart, to a sum's view: each to its own bin, or all to a number. */
void view_add(const shoal_clause *sum, const void *parts, int64_t count, size_t stride);

/* Whether `a` is a better extreme than `b`, or as good (0), or worse (-1). A number beats a NaN. */
int extreme_order(const shoal_clause *extreme, const void *a, const void *b);

/* Gives the user's variables their values. */
int results_store(const job *job);

#endif
