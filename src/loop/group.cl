/* Combines one value from every thread of a group, in a fixed order; thread 0 gets the result. `combine` is a macro of
   two values. The whole group must call it, and `scratch` is SHARED, with 8 bytes a thread. */
#define GROUP_COMBINE(type, value, combine, scratch)                                           \
    do {                                                                                       \
        LOCAL type *const slots = (LOCAL type *)(scratch);                                     \
        for (int distance = 16; distance > 0; distance /= 2) {                                 \
            type theirs;                                                                       \
            EXCHANGE(theirs, value, distance, slots);                                          \
            value = combine(value, theirs);                                                    \
        }                                                                                      \
        if (thread_index() % 32 == 0) slots[thread_index() / 32] = value;                      \
        group_barrier();                                                                       \
        if (thread_index() == 0)                                                               \
            for (int team = 1; team < GROUP / 32; team++) value = combine(value, slots[team]); \
        group_barrier();                                                                       \
    } while (0)
