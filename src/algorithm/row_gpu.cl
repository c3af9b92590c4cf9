/* A TEAM of threads takes a row. Each sweep computes the source's steps again, and the compiler drops those that it
   does not need, among them all that depend on a total that is not yet known. WIDTH divides the length. */
#define PARAMETERS(X) X(GLOBAL result *RESTRICT, out) X(i64, rows) X(i64, length) SOURCE(X)

/* A vector past the row's end loads the batch's first again, since a branch around a load would make loads wait in
   turn. Where ONE_BATCH is a thread's whole share, the sweeps have no loops, and the compiler keeps their common
   values. */
#if ONE_BATCH
#define EACH_BATCH for (int first = lane * WIDTH, is_due = 1; is_due; is_due = 0)
#else
#define EACH_BATCH ROLLED for (int first = lane * WIDTH; first < (int)length; first += BATCH * TEAM * WIDTH)
#endif
/* clang-format off */
#define SWEEP(totals, for_vector) \
    EACH_BATCH { \
        UNROLL \
        for (int b = 0; b < BATCH; b++) { \
            const int is_inside = IS_FULL || !b || first + b * TEAM * WIDTH < (int)length; \
            const i64 at = start + (is_inside ? first + b * TEAM * WIDTH : first); \
            result results[WIDTH]; \
            totals(BEGIN_VECTOR) \
            LOAD_VECTOR(results, totals(ADD_ELEMENT)) \
            totals(END_VECTOR) \
            for_vector \
        } \
    }
/* clang-format on */
#define BEGIN_VECTOR(type, total, element, combine) type total##_after = total;
#define ADD_ELEMENT(type, total, element, combine) total##_after = combine(total##_after, element);
#define END_VECTOR(type, total, element, combine) \
    if (is_inside) total = total##_after;
#define NO_TOTALS(X)
#define FIND_TOTALS(totals) SWEEP(totals, ) totals(SHARE)

/* Both partners combine in one order, so every thread gets the same bits. */
#define SHARE_AMONG(count, type, total, combine)                    \
    UNROLL                                                          \
    for (int distance = 1; distance < (count); distance *= 2) {     \
        type theirs;                                                \
        EXCHANGE(theirs, total, distance, ((LOCAL type *)scratch)); \
        const type low = lane & distance ? theirs : total;          \
        const type high = lane & distance ? total : theirs;         \
        total = combine(low, high);                                 \
    }

#if TEAM <= 32
#define SHARE(type, total, element, combine) SHARE_AMONG(TEAM, type, total, combine)
#else
#define SHARE(type, total, element, combine)                                  \
    SHARE_AMONG(32, type, total, combine)                                     \
    if (lane % 32 == 0) ((LOCAL type *)scratch)[thread_index() / 32] = total; \
    group_barrier();                                                          \
    total = ((LOCAL type *)scratch)[team * (TEAM / 32) + lane % (TEAM / 32)]; \
    group_barrier();                                                          \
    SHARE_AMONG(TEAM / 32, type, total, combine)
#endif

#if HAS_WARPS
#define SCRATCH 32
#else
#define SCRATCH GROUP
#endif

RESIDENT_KERNEL {
    SHARED bytes16 scratch[SCRATCH];
    const int team = thread_index() / TEAM, lane = thread_index() % TEAM;
    const i64 row = group_index() * (GROUP / TEAM) + team;
    const i64 start = smaller(row, rows - 1) * length; /* spare teams repeat the last row, as all must reach barriers */
    SOURCE_SWEEPS
    if (row >= rows) return;
    SWEEP(NO_TOTALS, if (is_inside) store_results(out + at, results);)
}
