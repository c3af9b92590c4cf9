/* What the loop kernels share. The body follows, as iterate(index, running, lane, ...), which says whether it broke.
   `report` gets an 8-byte slot for each result of each group or, in a search, the earliest iteration that broke. */
#define PARAMETERS(X) X(GLOBAL u64 *, report) X(loop_plan, plan) OPERANDS(X)

/* An extreme that starts as NaN is either kept by every thread, or replaced as fmin replaces it. */
#define SUM(a, b) ((a) + (b))
#define MINIMUM(a, b) ((b) < (a) || (a) != (a) ? (b) : (a))
#define MAXIMUM(a, b) ((b) > (a) || (a) != (a) ? (b) : (a))

#define RESULT_MEMBER(type, name, combine, slot) type name[LANES];
#define RESULT_START(type, name, combine, slot) \
    for (int lane = 0; lane < LANES; lane++) running.name[lane] = name;
#define RESULT_SLOT(type, slot) *(GLOBAL type *)(report + group_index() * RESULT_COUNT + slot)
typedef struct {
    RESULTS(RESULT_MEMBER)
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
