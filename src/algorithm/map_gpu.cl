/* A thread takes PIECES vectors, and starts all its loads before its first store. The last vector may end in the
   buffer's padding. */
#define PARAMETERS(X) X(GLOBAL result *RESTRICT, out) X(i64, count) SOURCE(X)

KERNEL {
    const i64 first = (group_index() * (GROUP * PIECES) + thread_index()) * WIDTH;
    if (first >= count) return;
    value values[PIECES][WIDTH];
    UNROLL
    for (int p = 0; p < PIECES; p++) {
        const i64 at = first + p * GROUP * WIDTH;
        source_load(at < count ? at : first, values[p] SOURCE(PASS));
    }
    UNROLL
    for (int p = 0; p < PIECES; p++) {
        const i64 at = first + p * GROUP * WIDTH;
        if (at < count) store_results(out + at, values[p]);
    }
}
