/* A batch call's checked operands, and the operations that a thread does on one row of them. */
#ifndef BIG_BATCH_JOB_H
#define BIG_BATCH_JOB_H

#include "array/array.h"
#include "big/batch_plan.h"

typedef enum batch_result { NO_RESULT, A_NUMBER, A_PRODUCT, A_TRUTH, A_SIGN } batch_result;

/* An operation that passes over its operands once takes them a tile at a time, which stays in registers. */
typedef enum batch_reading { WHOLE, TILES } batch_reading;

/* Each has its function in a batch_*.cl file; its results; its way of reading; its cost, roughly in instructions for
   each squared word and each step; and what is wrong with a row that it refuses, or NULL if it makes no report.
   On a GPU, the last four and the teams stand in for `power` and `miller_rabin`. */
#define ZERO_MODULUS "has the modulus 0: leave such rows out"
/* clang-format off */
#define BATCH_OPERATIONS(X) \
    X(add,                A_NUMBER,  A_TRUTH,   TILES, 1,     NULL) \
    X(subtract,           A_NUMBER,  A_TRUTH,   TILES, 1,     NULL) \
    X(compare,            A_SIGN,    NO_RESULT, TILES, 1,     NULL) \
    X(shift_left,         A_NUMBER,  NO_RESULT, TILES, 1,     NULL) \
    X(shift_right,        A_NUMBER,  NO_RESULT, TILES, 1,     NULL) \
    X(multiply,           A_PRODUCT, NO_RESULT, WHOLE, 10,    NULL) \
    X(square,             A_PRODUCT, NO_RESULT, WHOLE, 10,    NULL) \
    X(divide,             A_NUMBER,  A_NUMBER,  WHOLE, 100,   "has the divisor 0: leave such rows out") \
    X(gcd,                A_NUMBER,  NO_RESULT, WHOLE, 1000,  NULL) \
    X(inverse,            A_NUMBER,  A_TRUTH,   WHOLE, 2000,  "has no inverse: pass `exists` to see which rows do") \
    X(montgomery_product, A_NUMBER,  NO_RESULT, WHOLE, 50,    "has an even modulus: the method needs odd ones") \
    X(power,              A_NUMBER,  NO_RESULT, WHOLE, 10000, ZERO_MODULUS) \
    X(miller_rabin,       A_TRUTH,   NO_RESULT, WHOLE, 10000, NULL) \
    X(start_power,        A_NUMBER,  A_NUMBER,  WHOLE, 100,   ZERO_MODULUS) \
    X(finish_even_power,  A_NUMBER,  A_NUMBER,  WHOLE, 20,    NULL) \
    X(start_test,         A_NUMBER,  A_NUMBER,  WHOLE, 1,     "") \
    X(finish_test,        A_TRUTH,   A_NUMBER,  WHOLE, 40,    NULL)
/* clang-format on */

#define BATCH_ENUMERATOR(name, ...) BATCH_##name,
typedef enum batch_operation { BATCH_OPERATIONS(BATCH_ENUMERATOR) } batch_operation;

typedef struct batch_job {
    const char *call; /* for messages */
    const shoal_array *operands[BATCH_OPERANDS];
    device *device;
    int64_t rows;
    bool is_single; /* all operands are vectors, so the results have no axis of rows */
    int words;
    shoal_type limb;

    shoal_array *results[BATCH_RESULTS];
    int argument;
    batch_report report; /* the greatest of all launches */
} batch_job;

/* The 32-bit words in each of an operand's numbers, and how many numbers it has. */
static inline int batch_words(const shoal_array *operand) {
    return (int)operand->shape.extents[operand->shape.rank - 1] * (types[operand->type].size / 4);
}
static inline int64_t batch_rows(const shoal_array *operand) {
    return operand->shape.rank == 1 ? 1 : operand->shape.extents[0];
}

/* A plan with the job's layouts, and no rows or steps yet. */
batch_plan batch_plan_of(const batch_job *job);

/* Makes those of the operation's results that the job lacks, which are the caller's to free even on failure, and runs
   it on every row: once, or for an operation that goes in steps, that many of them. */
int batch_run(batch_job *job, batch_operation operation);
int batch_run_steps(batch_job *job, batch_operation operation, int steps);

#endif
