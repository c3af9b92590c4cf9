/* What the host and the kernels of batch calls tell each other. The build embeds this file as device code too. */
#ifndef BIG_BATCH_PLAN_H
#define BIG_BATCH_PLAN_H

enum { BATCH_OPERANDS = 3, BATCH_RESULTS = 2 };

/* An operand's rows, in 32-bit words. The stride of one that serves every row is 0. */
typedef struct batch_layout {
    int words, stride;
} batch_layout;

/* One launch: some rows and, of work that is too long for one launch, some steps. */
typedef struct batch_plan {
    int64_t first_row, end_row;
    batch_layout layouts[BATCH_OPERANDS];
    int first_step, end_step;
    int words, group_rows;
    int argument;             /* the operation's own */
    int window_bits, windows; /* of the teams' powers */
    int padding;
} batch_plan;

/* What a launch has found. Each member starts at 0, and rows only raise it. */
typedef struct batch_report {
    int fault;      /* from the first row that has no answer to end_row */
    int steps;      /* that the following operation needs for its longest row */
    int even_steps; /* the same, for powers to even moduli */
} batch_report;

#endif
