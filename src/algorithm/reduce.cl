/* What the reducing kernels share. Values `widen` to a `partial`, which can hold the total of a BATCH, and those
   `promote` to an `accumulator`. A total is then converted `to_result`; a mean's is first divided in double. */
#define PARAMETERS(X)               \
    X(GLOBAL result *RESTRICT, out) \
    X(GLOBAL accumulator *, totals) X(GLOBAL u32 *, counters) X(reduce_plan, plan) X(accumulator, identity) SOURCE(X)

#ifdef HAS_mean
#define FINISH(total) to_result(mean(to_double(total), from_count(plan.length)))
#else
#define FINISH(total) to_result(total)
#endif

/* Combines `count` values that lie `stride` apart into an accumulator. */
INLINE accumulator add_batch(accumulator total, const value *values, int count, int stride) {
    partial batch = widen(values[0]);
    UNROLL
    for (int k = 1; k < count; k++) batch = combine_partial(batch, widen(values[k * stride]));
    return combine(total, promote(batch));
}

INLINE accumulator add_one(accumulator total, value one) { return combine(total, promote(widen(one))); }
