/* Runs of a few adjacent values, which vectors would straddle. A group loads `down` of them into shared memory as
   vectors, and each thread then reduces whole runs. WIDTH divides `down`. */
typedef union {
    JOIN(bytes, VALUE_BYTES) whole;
    value lanes[WIDTH];
} packet;

KERNEL {
    SHARED packet tile[GROUP * PIECES];
    const int length = (int)plan.length;
    const i64 first = group_index() * plan.down;
    const int count = (int)smaller(plan.down, plan.slabs - first);
    packet loaded[PIECES];
    UNROLL
    for (int p = 0; p < PIECES; p++) {
        const int at = (p * GROUP + thread_index()) * WIDTH;
        source_load(first * length + (at < count * length ? at : 0), loaded[p].lanes SOURCE(PASS));
    }
    UNROLL
    for (int p = 0; p < PIECES; p++) tile[p * GROUP + thread_index()].whole = loaded[p].whole;
    group_barrier();

    ROLLED
    for (int run = thread_index(); run < count; run += BATCH * GROUP) {
        LOCAL const value *values[BATCH];
        partial total[BATCH];
        UNROLL
        for (int b = 0; b < BATCH; b++) {
            values[b] = (LOCAL const value *)tile + min(run + b * GROUP, count - 1) * length;
            total[b] = widen(values[b][0]);
        }
        ROLLED
        for (int k = 1; k < length; k++) {
            UNROLL
            for (int b = 0; b < BATCH; b++) total[b] = combine_partial(total[b], widen(values[b][k]));
        }
        UNROLL
        for (int b = 0; b < BATCH; b++)
            if (run + b * GROUP < count) STORE(first + run + b * GROUP, combine(identity, promote(total[b])));
    }
}
