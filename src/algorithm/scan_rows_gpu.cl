/* Few columns: a tile is a run of whole rows, of any number of slabs. It passes through shared memory, where each
   thread takes BATCH rows of one column. BATCH is odd, which spreads the threads over the banks. */
#if IS_ONE_COLUMN
#define ACROSS 1
#define DOWN GROUP
#else
#define ACROSS ((int)plan.across)
#define DOWN ((int)plan.down)
#endif

typedef union {
    JOIN(bytes, RESULT_BYTES) whole;
    value lanes[WIDTH];
} packet;

INLINE void load_tile(LOCAL packet *tile, i64 start, int size SOURCE(DECLARE)) {
    packet loaded[PIECES];
    UNROLL
    for (int p = 0; p < PIECES; p++) {
        const int at = (p * GROUP + thread_index()) * WIDTH;
        source_load(start + (at < size ? at : 0), loaded[p].lanes SOURCE(PASS));
    }
    UNROLL
    for (int p = 0; p < PIECES; p++) {
        const int own = p * GROUP + thread_index();
        if (own * WIDTH < GROUP * BATCH) tile[own].whole = loaded[p].whole;
    }
}

INLINE void store_tile(GLOBAL result *to, LOCAL const packet *tile, int size) {
    UNROLL
    for (int p = 0; p < PIECES; p++) {
        const int own = p * GROUP + thread_index();
        if (own * WIDTH < size) ((GLOBAL JOIN(bytes, RESULT_BYTES) *)to)[own] = tile[own].whole;
    }
}

/* Carries a total down a thread's rows. `restart` is the first of them that tops a slab. */
INLINE total run_down(total running, LOCAL value *items, int restart, bool writes, scan_plan plan) {
    const int length = (int)smaller(plan.length.value, BATCH);
    UNROLL_ITEMS
    for (int k = 0; k < BATCH; k++) {
        const total item = lift(items[k * ACROSS]);
        running = k == restart ? item : append(running, item);
        if (k == restart) restart += length;
        if (writes) items[k * ACROSS] = lower(running);
    }
    return running;
}

/* A thread's place in a tile. */
typedef struct {
    int team, column;
    int restart; /* as for run_down */
    int reach;   /* how many earlier teams hold rows of the slab in which its own rows end */
    bool is_fed; /* whether its rows begin in a slab that began before the tile */
} seat;

INLINE seat find_seat(i64 top, scan_plan plan) {
    seat made;
    made.team = (int)((u32)thread_index() / (u32)ACROSS);
    made.column = thread_index() - made.team * ACROSS;
    const i64 row = top + made.team * BATCH, above = row - slab_top(row, plan), last = row + BATCH - 1;
    made.restart = above ? (int)smaller(plan.length.value - above, BATCH) : 0;
    made.reach = (int)smaller(last - slab_top(last, plan), made.team * BATCH) / BATCH;
    made.is_fed = above > made.team * BATCH;
    return made;
}

/* Gives each thread's total, from the top of its last slab or of the tile. */
INLINE LOCAL const total *sum_tile(LOCAL total *slots, LOCAL value *tile, seat own, scan_plan plan, total nothing) {
    group_barrier();
    if (own.team < DOWN)
        nothing = run_down(nothing, tile + own.team * BATCH * ACROSS + own.column, own.restart, false, plan);
    return group_scan(slots, nothing, own.reach, DOWN, ACROSS);
}

/* Replaces the tile's values with results. `carried` is the total of this column before the tile. */
INLINE void finish_tile(LOCAL value *tile, LOCAL const total *totals, total carried, seat own, scan_plan plan) {
    if (own.team >= DOWN) return;
    if (own.team)
        carried = own.is_fed ? append(carried, totals[thread_index() - ACROSS]) : totals[thread_index() - ACROSS];
    run_down(carried, tile + own.team * BATCH * ACROSS + own.column, own.restart, true, plan);
}

#if LOOKS_BACK
KERNEL {
    SHARED packet tile[GROUP * BATCH / WIDTH];
    SHARED total slots[2 * GROUP], carried;
    SHARED i64 taken;
    const i64 part = take_tile(passed, &taken), top = part * (GROUP * BATCH);
    const int size = (int)smaller(plan.slabs * plan.length.value - top, GROUP * BATCH);
    load_tile(tile, top, size SOURCE(PASS));
    const seat own = find_seat(top, plan);
    LOCAL const total *const totals = sum_tile(slots, (LOCAL value *)tile, own, plan, NOTHING);
    announce(passed, part, totals[GROUP - 1]);
    if (thread_index() < 32) {
        const bool restarts = slab_top(top + GROUP * BATCH - 1, plan) >= top;
        const total before = look_back(passed, plan.parts, part, slab_top(top, plan) / (GROUP * BATCH),
                                       totals[GROUP - 1], restarts, NOTHING);
        if (thread_index() == 0) carried = before;
    }
    group_barrier();
    finish_tile((LOCAL value *)tile, totals, carried, own, plan);
    group_barrier();
    store_tile(out + top, tile, size);
}
#else
/* The total of this thread's column that the earlier parts pass on to `part`. */
INLINE total receive(LOCAL total *slots, GLOBAL const total *passed, i64 part, scan_plan plan, total sum) {
    const seat own = find_seat(0, plan);
    const i64 first = plan.is_first ? part : slab_top(part * plan.share, plan) / plan.share;
    for (i64 earlier = first + own.team; earlier < part; earlier += DOWN)
        sum = append(sum, passed[earlier * ACROSS + own.column]);
    return group_scan(slots, sum, own.team, DOWN, ACROSS)[(DOWN - 1) * ACROSS + own.column];
}

KERNEL {
    SHARED packet tile[GROUP * BATCH / WIDTH];
    SHARED total slots[2 * GROUP];
    const int rows = DOWN * BATCH;
    const i64 part = group_index(), end = smaller((part + 1) * plan.share, plan.slabs * plan.length.value);
    i64 top = part * plan.share;
    if (plan.is_first && slab_top(end - 1, plan) > top) top = slab_top(end - 1, plan) / rows * rows;

    total carried = receive(slots, passed, part, plan, NOTHING);
    for (; top < end; top += rows) {
        const int size = (int)smaller(end - top, rows) * ACROSS;
        load_tile(tile, top * ACROSS, size SOURCE(PASS));
        const seat own = find_seat(top, plan);
        LOCAL const total *const totals = sum_tile(slots, (LOCAL value *)tile, own, plan, NOTHING);
        if (!plan.is_first) finish_tile((LOCAL value *)tile, totals, carried, own, plan);
        const total tail = totals[(DOWN - 1) * ACROSS + own.column];
        carried = slab_top(top + rows - 1, plan) >= top ? tail : append(carried, tail);
        group_barrier();
        if (!plan.is_first) store_tile(out + top * ACROSS, tile, size);
    }
    if (plan.is_first && thread_index() < ACROSS) passed[part * ACROSS + thread_index()] = carried;
}
#endif
