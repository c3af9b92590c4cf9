#define TOTAL_FINISH(type, name, combine, slot)             \
    GROUP_COMBINE(type, running.name[0], combine, scratch); \
    if (thread_index() == 0) SLOT(type, slot) = running.name[0];

#define AGREE_ON(type, value, combine)                       \
    GROUP_COMBINE(type, value, combine, scratch);            \
    if (thread_index() == 0) *(LOCAL type *)scratch = value; \
    group_barrier();                                         \
    value = *(LOCAL type *)scratch;                          \
    group_barrier();

/* Of the threads that hold the extreme, the one with the lowest rank reports. */
#define LEADER_FINISH(type, name, combine, slot)                                                              \
    type name##_best = running.name[0];                                                                       \
    AGREE_ON(type, name##_best, combine)                                                                      \
    const i64 name##_claim = running.name[0] == name##_best ? running.name##_rank[0] : UNCLAIMED;             \
    i64 name##_lowest = name##_claim;                                                                         \
    AGREE_ON(i64, name##_lowest, MINIMUM)                                                                     \
    const int name##_wins = name##_lowest == UNCLAIMED ? thread_index() == 0 : name##_claim == name##_lowest; \
    if (name##_wins) SLOT(i64, slot - 1) = name##_lowest;
#define FOLLOWER_FINISH(type, name, leader, slot) \
    if (leader##_wins) SLOT(type, slot) = running.name[0];

#define CACHE_FINISH(type, k) empty_cache(EXACT_BINS(k));
#define BINS_FINISH(type, k)                                                                       \
    for (int bin = thread_index(); bin < BIN_COUNT##k; bin += GROUP) {                             \
        LOCAL const u32 *own = words + place##k + bin * (sizeof(type) / 4);                        \
        const type count = sizeof(type) == 4 ? own[0] : own[0] | (u64)own[sizeof(type) / 8] << 32; \
        if (count) add_global_##type((GLOBAL u32 *)(given##k + bin), count);                       \
    }

/* Runs this thread's share of iterations `skip` to `count` from `first`. Returns the offset of one that broke, or -1.
 */
INLINE int walk_row(i64 *index, i64 first, int skip, int count, int lane, int team, results *running CONTEXT(DECLARE)) {
#pragma unroll 1
    for (int at = lane * WIDTH; at - lane * (WIDTH - 1) < count; at += PIECES * team * WIDTH) {
#if WIDTH * PIECES > 1
        /* The whole team takes one branch, or its first and last threads would hold their group for both. */
        const i64 start = (first + at) & -(i64)WIDTH;
        if (at - lane * WIDTH >= skip && at - lane * WIDTH + PIECES * team * WIDTH <= count) {
            UNROLL
            for (int k = 0; k < PIECES * WIDTH; k++) {
                index[RANGES - 1] = start + (k / WIDTH * team * WIDTH + k % WIDTH);
                iterate(index, running, 0 CONTEXT(PASS));
            }
            continue;
        }
        UNROLL
        for (int k = 0; k < PIECES * WIDTH; k++) {
            const int own = at - lane * (WIDTH - 1) + k * team;
            index[RANGES - 1] = first + own;
            if (own >= skip && own < count) iterate(index, running, 0 CONTEXT(PASS));
        }
#else
        index[RANGES - 1] = first + at;
        if (iterate(index, running, 0 CONTEXT(PASS))) return at;
#endif
    }
    return -1;
}

KERNEL {
    const int shift = IS_ONE_TEAM ? 0 : (int)plan.team_shift, team = IS_ONE_TEAM ? GROUP : 1 << shift;
    const int lane = thread_index() & (team - 1), teams = IS_ONE_TEAM ? 1 : GROUP >> shift;
    const position tile = (position)group_index(), band = RANGES == 1 ? 0 : JOIN(divide_, position)(tile, plan.chunks);
    const position left = (tile - band * (position)plan.chunks.value) * (position)plan.span;
    const position columns = (position)plan.ranges[RANGES - 1].length.value, top = band * (position)plan.height;
    const position end = RANGES == 1 ? 1 : top + min((position)plan.height, (position)plan.rows - top);
    const int count = (int)min((position)plan.span, columns - left);
    START_RESULTS
#if SHARED_WORDS
    SHARED u32 words[SHARED_WORDS];
    for (int k = thread_index(); k < SHARED_WORDS; k += GROUP) words[k] = 0;
    group_barrier();
#endif

    for (position row = top + (IS_ONE_TEAM ? 0 : thread_index() >> shift); row < end; row += teams) {
        GLOBAL u32 *const earliest = (GLOBAL u32 *)report;
        const u32 place = (u32)row * (u32)columns + (u32)left - (u32)plan.window;
        if (IS_SEARCH && *(volatile GLOBAL u32 *)earliest < place) break;
        i64 index[RANGES];
        find_row(row, plan, index);
#if DEPTH > 1
        /* One thread's rows share loads with each other, where a body reads the rows above and below. */
        if (lane < (left ? 0 : (int)plan.skip) || lane >= count) break;
        const i64 rows_done = index[RANGES - 2] - plan.ranges[RANGES - 2].low;
        if (row == top && rows_done + DEPTH <= plan.ranges[RANGES - 2].length.value) {
            index[RANGES - 1] = plan.ranges[RANGES - 1].low + left + lane;
            UNROLL
            for (int k = 0; k < DEPTH; k++, index[RANGES - 2]++) iterate(index, &running, 0 CONTEXT(PASS));
            break;
        }
#endif
        const int broke_at = walk_row(index, plan.ranges[RANGES - 1].low + left, left ? 0 : (int)plan.skip, count, lane,
                                      team, &running CONTEXT(PASS));
        if (IS_SEARCH && broke_at >= 0) atomic_min(earliest, place + broke_at);
    }
#if SHARED_WORDS
    group_barrier();
    REAL_BINS(CACHE_FINISH)
#endif
#if INTEGER_WORDS
    INTEGER_BINS(BINS_FINISH)
#endif
#if SLOTS
    SHARED u64 scratch[GROUP];
    TOTALS(TOTAL_FINISH)
    LEADERS(LEADER_FINISH)
    FOLLOWERS(FOLLOWER_FINISH)
#endif
}
