/* The geometry of a reduction. Both the host and kernels compile this file. */
#ifndef ALGORITHM_REDUCE_PLAN_H
#define ALGORITHM_REDUCE_PLAN_H

/* The source is `slabs` matrices of `length` rows and `inner` columns; each column gives one result. */
typedef struct reduce_plan {
    int64_t slabs, length;
    divisor inner;

    /* A group takes one of `tiles` sets of `columns` columns, and one of `parts` shares of their rows. */
    divisor tiles, parts;
    int64_t columns;

    /* It reads strips of `strip` adjacent elements, each `pitch` after the last. Narrow matrices are folded: a strip
       is then several whole rows, and `pitch` equals `strip`. */
    int64_t strip, pitch;

    /* A group's threads are `down` teams of `across`. On the CPU and for short runs, `down` is how many strips
       or slabs a task or a group takes. */
    int64_t across, down;

    /* For reduce_columns_gpu.cl: a slab's elements; those from a thread's strip to its next, and to its next batch;
       2^20 / across, rounded up; and the rows of totals that a group folds, of its own and of all the parts. */
    int64_t size, stride, round, across_inverse, gathered_rows, collected_rows;

    /* Set for the second launch, which combines the parts where the first cannot. */
    int64_t is_second;

    /* Set where the source keeps four axes, for reduce_pairs_gpu.cl: slabs, rows in `parts` tiles, columns in `tiles`
       tiles, and the `length` that is reduced. */
    int64_t is_paired;
} reduce_plan;

#endif
