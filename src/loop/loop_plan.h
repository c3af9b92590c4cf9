/* How a loop's iterations are shared among groups. Both the host and kernels compile this file. */
#ifndef LOOP_LOOP_PLAN_H
#define LOOP_LOOP_PLAN_H

/* The innermost range gives a matrix's columns, and the other ranges its `rows`. A group takes a tile of `height` rows
   and `span` columns; `chunks` tiles cover the width. Teams of 2^team_shift threads each walk along a row, so the outer
   indices are worked out once a row. */
typedef struct loop_plan {
    int64_t rows, height, span, team_shift;
    divisor chunks;
    int64_t skip;   /* the innermost range was widened downwards by this much, to start on an aligned index */
    int64_t copies; /* of the bins, on the CPU: see bins.h */
    int64_t window; /* a search reports iterations counted from this one, in 32 bits */
    struct {
        int64_t low;
        divisor length;
    } ranges[8];
} loop_plan;

/* A buffer of faults starts with their count, in a record's room, and keeps the first few. */
enum { FAULT_RECORDS = 256 };
typedef struct fault_record {
    int64_t token, value, index[8];
} fault_record;

#endif
