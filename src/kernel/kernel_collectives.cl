/* Sums, extremes and scans across a group. Each team of 32 threads combines its values as a balanced tree, and then
   every thread combines the teams' results from first to last. The order is thus the same on every device.

   OpenCL lets only a kernel declare local memory, so the kernel declares the scratch and these macros pass it on. */
#if HAS_WARPS
#define SHOAL_SCRATCH_ SHOAL_GROUP_MEMORY uint64_t shoal_scratch_[SHOAL_GROUP_SIZE / 32]
#else
#define SHOAL_SCRATCH_ SHOAL_GROUP_MEMORY uint64_t shoal_scratch_[SHOAL_GROUP_SIZE]
#endif
#define shoal_group_sum(value) shoal_sum_(value, shoal_scratch_)
#define shoal_group_minimum(value) shoal_minimum_(value, shoal_scratch_)
#define shoal_group_maximum(value) shoal_maximum_(value, shoal_scratch_)
#define shoal_group_exclusive_scan(value) shoal_scan_(value, false, shoal_scratch_)
#define shoal_group_inclusive_scan(value) shoal_scan_(value, true, shoal_scratch_)

#define SHOAL_ADD_(a, b) ((a) + (b))
#define SHOAL_LESSER_(a, b) ((a) <= (b) || (a) != (a) ? (a) : (b))
#define SHOAL_GREATER_(a, b) ((a) >= (b) || (a) != (a) ? (a) : (b))

/* Only a team's first thread has its values in order, which matters to the sign of a zero. */
#define SHOAL_REDUCTION_(T, name, combine)                                                            \
    SHOAL_OVERLOAD_ T name(T value, LOCAL u64 *scratch) {                                             \
        LOCAL T *const slots = (LOCAL T *)scratch;                                                    \
        UNROLL                                                                                        \
        for (int distance = 1; distance < 32; distance *= 2) {                                        \
            T theirs;                                                                                 \
            EXCHANGE(theirs, value, distance, slots);                                                 \
            value = combine(value, theirs);                                                           \
        }                                                                                             \
        if (thread_index() % 32 == 0) slots[thread_index() / 32] = value;                             \
        group_barrier();                                                                              \
        T whole = slots[0];                                                                           \
        for (int team = 1; team < SHOAL_GROUP_SIZE / 32; team++) whole = combine(whole, slots[team]); \
        group_barrier();                                                                              \
        return whole;                                                                                 \
    }

/* `block` is the sum of the aligned run of threads that holds this one, which doubles at each step. */
#define SHOAL_SCAN_(T)                                                                \
    SHOAL_OVERLOAD_ T shoal_scan_(T value, bool is_inclusive, LOCAL u64 *scratch) {   \
        LOCAL T *const slots = (LOCAL T *)scratch;                                    \
        T block = value, within = is_inclusive ? value : 0, before = 0;               \
        UNROLL                                                                        \
        for (int distance = 1; distance < 32; distance *= 2) {                        \
            T theirs;                                                                 \
            EXCHANGE(theirs, block, distance, slots);                                 \
            within = thread_index() & distance ? theirs + within : within;            \
            block += theirs;                                                          \
        }                                                                             \
        if (thread_index() % 32 == 0) slots[thread_index() / 32] = block;             \
        group_barrier();                                                              \
        for (int team = 0; team < thread_index() / 32; team++) before += slots[team]; \
        group_barrier();                                                              \
        return before + within;                                                       \
    }

#define SHOAL_COLLECTIVES_(T)                           \
    SHOAL_REDUCTION_(T, shoal_sum_, SHOAL_ADD_)         \
    SHOAL_REDUCTION_(T, shoal_minimum_, SHOAL_LESSER_)  \
    SHOAL_REDUCTION_(T, shoal_maximum_, SHOAL_GREATER_) \
    SHOAL_SCAN_(T)
SHOAL_COLLECTIVES_(i32)
SHOAL_COLLECTIVES_(u32)
SHOAL_COLLECTIVES_(i64)
SHOAL_COLLECTIVES_(u64)
SHOAL_COLLECTIVES_(f32)
#if HAS_DOUBLES
SHOAL_COLLECTIVES_(f64)
#endif
