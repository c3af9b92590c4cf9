#define TOTAL_FINISH(type, name, combine, slot)                                                              \
    for (int lane = 1; lane < LANES; lane++) running.name[0] = combine(running.name[0], running.name[lane]); \
    SLOT(type, slot) = running.name[0];

#define LEADER_FINISH(type, name, combine, slot)                                                                    \
    int name##_lane = 0;                                                                                            \
    for (int lane = 1; lane < LANES; lane++) {                                                                      \
        const type best = running.name[name##_lane], own = running.name[lane];                                      \
        if (own == best ? running.name##_rank[lane] < running.name##_rank[name##_lane] : combine(best, own) == own) \
            name##_lane = lane;                                                                                     \
    }                                                                                                               \
    SLOT(i64, slot - 1) = running.name##_rank[name##_lane];
#define FOLLOWER_FINISH(type, name, leader, slot) SLOT(type, slot) = running.name[leader##_lane];

/* Runs `count` iterations from `first`. Returns the offset of the one that broke, or -1. */
INLINE i64 walk_row(i64 *index, i64 first, i64 count, results *running CONTEXT(DECLARE)) {
    i64 at = 0;
#if LANES * PIECES > 1
    /* A block with no exit in it can be vectorised. A search then scans the block with the hit again, below. */
    for (; at + LANES * PIECES <= count; at += LANES * PIECES) {
        int broke = 0;
#pragma GCC unroll 1
        for (int k = 0; k < LANES * PIECES; k++) {
            index[RANGES - 1] = first + at + k;
            broke |= iterate(index, running, LANES > 1 ? k : 0 CONTEXT(PASS));
        }
        if (broke) break;
    }
#endif
    for (; at < count; at++) {
        index[RANGES - 1] = first + at;
        if (iterate(index, running, 0 CONTEXT(PASS))) return at;
    }
    return -1;
}

KERNEL {
    const i64 top = group_index() / plan.chunks.value * plan.height, end = top + smaller(plan.height, plan.rows - top);
    const i64 left = group_index() % plan.chunks.value * plan.span, columns = plan.ranges[RANGES - 1].length.value;
    u32 *const earliest = (u32 *)report;
    const i64 copy = plan.copies ? group_index() % plan.copies : 0;
    START_RESULTS

    i64 index[RANGES];
    find_row(top, plan, index);
    for (i64 row = top; row < end; row++) {
        const u32 place = (u32)(row * columns + left - plan.window);
        u32 known = IS_SEARCH ? __atomic_load_n(earliest, __ATOMIC_RELAXED) : 0;
        if (IS_SEARCH && known < place) break;
        const i64 broke_at = walk_row(index, plan.ranges[RANGES - 1].low + left, smaller(plan.span, columns - left),
                                      &running CONTEXT(PASS));
        while (IS_SEARCH && broke_at >= 0 && place + broke_at < known &&
               !__atomic_compare_exchange_n(earliest, &known, place + broke_at, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            continue;
        for (int k = RANGES - 2; k >= 0 && ++index[k] - plan.ranges[k].low == plan.ranges[k].length.value; k--)
            index[k] = plan.ranges[k].low;
    }
    TOTALS(TOTAL_FINISH)
    LEADERS(LEADER_FINISH)
    FOLLOWERS(FOLLOWER_FINISH)
}
