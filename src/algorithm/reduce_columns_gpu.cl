/* Many rows: a thread keeps WIDTH totals while it walks down a tile's strips, and the group then folds them.

   A thread's strips lie a multiple of WIDTH apart, so even in a matrix of odd width its aligned vectors always hold
   the same columns. A team therefore has one spare thread, and totals that fall outside the tile are dropped.

   The time to compile grows with the instructions, and a first answer waits for it. So the host works out all that it
   can, each loop appears once, and the arithmetic is in 32 bits wherever that is enough. */
enum { FOLD = 8, COLLECTED = ONE_COLUMN ? 1 : 4 };

/* Leaves `down` strips of totals in `shared`. */
INLINE void gather(LOCAL accumulator *shared, u32 slab, u32 tile, u32 part, reduce_plan plan,
                   accumulator identity SOURCE(DECLARE)) {
    const u32 team = ONE_COLUMN ? 0 : (u32)thread_index() * (u32)plan.across_inverse >> 20;
    const int lane = thread_index() - (int)(team * (u32)plan.across), strip = (int)plan.strip;
    if (team >= (u32)plan.down) return;
    const i64 left = (i64)tile * strip, end = slab * plan.size + plan.size;
    const i64 origin = end - plan.size + (part * BATCH * (u32)plan.down + team) * plan.pitch + left;
    const int place = lane * WIDTH - ((int)origin & (WIDTH - 1));
    i64 at = place < strip && place < plan.pitch - left ? origin + place : end;

    accumulator total[WIDTH];
    value values[BATCH * WIDTH];
    UNROLL
    for (int k = 0; k < WIDTH; k++) total[k] = identity;
    ROLLED
    for (; at < end; at += plan.round) {
        i64 next = at, last = at;
        UNROLL
        for (int b = 0; b < BATCH; b++) {
            source_load(last, values + b * WIDTH SOURCE(PASS));
            if (b < BATCH - 1 && (next += plan.stride) < end) last = next;
        }
        if (next + WIDTH <= end) {
            UNROLL
            for (int k = 0; k < WIDTH; k++) total[k] = add_batch(total[k], values + k, BATCH, WIDTH);
            continue;
        }
        ROLLED
        for (; at < end; at += plan.stride) { /* the values move down, since registers cannot be indexed */
            UNROLL
            for (int k = 0; k < WIDTH; k++)
                if (k < (int)smaller(end - at, WIDTH)) total[k] = add_one(total[k], values[k]);
            UNROLL
            for (int k = WIDTH; k < BATCH * WIDTH; k++) values[k - WIDTH] = values[k];
        }
    }
    UNROLL
    for (int k = 0; k < WIDTH; k++)
        if ((u32)(place + k) < (u32)strip) shared[(int)team * strip + place + k] = total[k];
}

/* Reads every part's totals for one tile into `collected_rows` rows of `shared`. */
INLINE void collect(LOCAL accumulator *shared, GLOBAL const accumulator *totals, reduce_plan plan,
                    accumulator identity) {
    const int count = (int)plan.parts.value * (int)plan.columns, filled = (int)plan.collected_rows * (int)plan.columns;
    ROLLED
    for (int own = thread_index(); own < filled; own += GROUP) {
        accumulator total = identity;
        ROLLED
        for (int at = own; at < count; at += COLLECTED * filled) {
            accumulator some[COLLECTED];
            UNROLL
            for (int k = 0; k < COLLECTED; k++) {
                some[k] = identity;
                if (at + k * filled < count) some[k] = totals[(u32)(at + k * filled)];
            }
            UNROLL
            for (int k = 0; k < COLLECTED; k++) total = combine(total, some[k]);
        }
        shared[own] = total;
    }
}

/* Combines the rows at the start of `shared` into the first. */
INLINE void fold(LOCAL accumulator *shared, u32 rows, u32 columns) {
    group_barrier();
    ROLLED
    while (rows > 1) {
        const u32 filled = rows * columns;
        rows = (rows + FOLD - 1) / FOLD;
        const u32 kept = rows * columns;
        ROLLED
        for (u32 own = thread_index(); own < kept; own += GROUP) {
            accumulator total = shared[own];
            ROLLED
            for (u32 other = own + kept; other < filled; other += kept) total = combine(total, shared[other]);
            shared[own] = total;
        }
        group_barrier();
    }
}

KERNEL {
    SHARED accumulator shared[GROUP * WIDTH];
#if ONE_COLUMN /* the plan says so too, but constants compile sooner */
    plan.inner.value = plan.tiles.value = plan.columns = plan.down = 1;
    plan.tiles.magic = plan.tiles.shift = 0;
#endif

    /* Tiles vary fastest, so that groups that run together read neighbouring memory. */
    const u32 group = (u32)group_index(), share = divide_i32(group, plan.tiles),
              tile = group - share * (u32)plan.tiles.value;
    const int is_second = !HAS_WARPS && plan.is_second;
    const u32 slab = is_second ? share : divide_i32(share, plan.parts), part = share - slab * (u32)plan.parts.value;
    const u32 meeting = slab * (u32)plan.tiles.value + tile, columns = (u32)plan.columns;
    GLOBAL accumulator *own_totals = totals + meeting * (u32)plan.parts.value * columns;
    if (is_second)
        collect(shared, own_totals, plan, identity);
    else
        gather(shared, slab, tile, part, plan, identity SOURCE(PASS));

    /* Where groups can meet, the last to arrive goes round again with every part's totals. */
    ROLLED
    for (int is_collected = is_second;; is_collected = 1) {
        fold(shared, (u32)(is_collected ? plan.collected_rows : plan.gathered_rows), columns);
        if (is_collected || (u32)plan.parts.value == 1) break;
        ROLLED
        for (u32 k = thread_index(); k < columns; k += GROUP) own_totals[part * columns + k] = shared[k];
#if HAS_WARPS
        if (!last_to_arrive(counters + meeting, (u32)plan.parts.value)) return;
        collect(shared, own_totals, plan, identity);
#else
        return;
#endif
    }

    const i64 first = (i64)tile * columns;
    const int count = (int)smaller(columns, plan.inner.value - first);
    ROLLED
    for (int k = thread_index(); k < count; k += GROUP) STORE(slab * plan.inner.value + first + k, shared[k]);
}
