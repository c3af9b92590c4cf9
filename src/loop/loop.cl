/* What the loop kernels share. The body follows, as iterate(index, running, lane, ...), which says whether it broke.
   `report` gets each group's numbers or, in a search, the earliest iteration that broke. */
#define PARAMETERS(X) X(GLOBAL u64 *, report) X(loop_plan, plan) X(GLOBAL fault_record *, faults) OPERANDS(X)

/* What iterate() gets besides. Bins are counted in a task's private `copy`, or in a group's `words`. */
#ifdef CPU
#define OWN_BINS(X) X(i64, copy)
#elif SHARED_WORDS
#define OWN_BINS(X) X(LOCAL u32 *, words)
#else
#define OWN_BINS(X)
#endif
#define CONTEXT(X) X(const loop_plan, plan) X(GLOBAL fault_record *, faults) OWN_BINS(X) OPERANDS(X)

#ifdef CUDA
#define STATIC_ASSERT static_assert
#else
#define STATIC_ASSERT _Static_assert
#endif

/* An extreme that starts as NaN is either kept by every thread, or replaced as fmin replaces it. */
#define SUM(a, b) ((a) + (b))
#define MINIMUM(a, b) ((b) < (a) || (a) != (a) ? (b) : (a))
#define MAXIMUM(a, b) ((b) > (a) || (a) != (a) ? (b) : (a))

/* TOTALS lists the numbers that stand alone, LEADERS the extremes with followers, and FOLLOWERS those with theirs. */
#define UNCLAIMED ((i64)(~(u64)0 >> 1))
#define NUMBER_MEMBER(type, name, other, slot) type name[LANES];
#define RANK_MEMBER(type, name, combine, slot) i64 name##_rank[LANES];
#define NUMBER_START(type, name, other, slot) running.name[lane] = name;
#define RANK_START(type, name, combine, slot) running.name##_rank[lane] = UNCLAIMED;
#define START_RESULTS                                                    \
    results running;                                                     \
    for (int lane = 0; lane < LANES; lane++) {                           \
        TOTALS(NUMBER_START) FOLLOWERS(NUMBER_START) LEADERS(RANK_START) \
    }
#define SLOT(type, slot) *(GLOBAL type *)(report + (group_index() - first_group) * SLOTS + slot)
typedef struct {
    TOTALS(NUMBER_MEMBER)
    FOLLOWERS(NUMBER_MEMBER)
    LEADERS(RANK_MEMBER)
    char end;
} results;

/* A compiler merges adjacent accesses only where it can prove them aligned. The host has checked that they are. */
#if WIDTH > 1 && defined(CUDA)
#define ALIGNED(pointer) __builtin_assume_aligned(pointer, 16)
#else
#define ALIGNED(pointer) pointer
#endif
#if WIDTH > 1 && defined(OPENCL)
#define ALIGNED_PARAMETER __attribute__((align_value(16)))
#else
#define ALIGNED_PARAMETER
#endif
#define EXTENT(extent, is_last) ((is_last) ? (extent) & -(i64)WIDTH : (extent))

INLINE void find_row(position row, const loop_plan plan, i64 *index) {
    UNROLL
    for (int k = RANGES - 2; k > 0; k--) {
        const position outer = JOIN(divide_, position)(row, plan.ranges[k].length);
        index[k] = plan.ranges[k].low + (row - outer * (position)plan.ranges[k].length.value);
        row = outer;
    }
    index[0] = plan.ranges[0].low + row;
}

/* A number that grows with each iteration. */
INLINE i64 position_of(const i64 *index, const loop_plan plan) {
    i64 before = 0;
    UNROLL
    for (int k = 0; k < RANGES; k++) before = before * plan.ranges[k].length.value + (index[k] - plan.ranges[k].low);
    return before;
}
