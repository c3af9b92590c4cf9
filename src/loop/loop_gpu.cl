#ifdef CUDA
#define lower_to atomicMin
#else
#define lower_to atomic_min
#endif

#define RESULT_FINISH(type, name, combine, slot)            \
    GROUP_COMBINE(type, running.name[0], combine, scratch); \
    if (thread_index() == 0) RESULT_SLOT(type, slot) = running.name[0];

/* Runs this thread's share of `count` iterations from `first`. Returns the offset of one that broke, or -1. */
INLINE int walk_row(i64 *index, i64 first, int count, int lane, int team, results *running OPERANDS(DECLARE)) {
    int at = lane * WIDTH;
#if WIDTH * PIECES > 1
    for (; at + ((PIECES - 1) * team + 1) * WIDTH <= count; at += PIECES * team * WIDTH) {
        const i64 start = (first + at) & -(i64)WIDTH;
        UNROLL
        for (int k = 0; k < PIECES * WIDTH; k++) {
            index[RANGES - 1] = start + (k / WIDTH * team * WIDTH + k % WIDTH);
            iterate(index, running, 0 OPERANDS(PASS));
        }
    }
#endif
#pragma unroll 1
    for (; at < count; at += WIDTH == 1 || (at + 1) % WIDTH == 0 ? (team - 1) * WIDTH + 1 : 1) {
        index[RANGES - 1] = first + at;
        if (iterate(index, running, 0 OPERANDS(PASS))) return at;
    }
    return -1;
}

KERNEL {
    const int shift = IS_ONE_TEAM ? 0 : (int)plan.team_shift, team = IS_ONE_TEAM ? GROUP : 1 << shift;
    const int lane = thread_index() & (team - 1), teams = IS_ONE_TEAM ? 1 : GROUP >> shift;
    const i64 band = RANGES == 1 ? 0 : divide_i64(group_index(), plan.chunks);
    const i64 left = (group_index() - band * plan.chunks.value) * plan.span,
              columns = plan.ranges[RANGES - 1].length.value;
    const i64 end = RANGES == 1 ? 1 : band * plan.height + smaller(plan.height, plan.rows - band * plan.height);
    const int count = (int)smaller(plan.span, columns - left);
    results running;
    RESULTS(RESULT_START)

    for (i64 row = band * plan.height + (IS_ONE_TEAM ? 0 : thread_index() >> shift); row < end; row += teams) {
        GLOBAL u32 *const earliest = (GLOBAL u32 *)report;
        const u32 place = (u32)(row * columns + left - plan.window);
        if (IS_SEARCH && *(volatile GLOBAL u32 *)earliest < place) break;
        i64 index[RANGES];
        find_row(row, plan, index);
        const int broke_at =
            walk_row(index, plan.ranges[RANGES - 1].low + left, count, lane, team, &running OPERANDS(PASS));
        if (IS_SEARCH && broke_at >= 0) lower_to(earliest, place + broke_at);
    }
#if RESULT_COUNT
    SHARED u64 scratch[GROUP];
    RESULTS(RESULT_FINISH)
#endif
}
