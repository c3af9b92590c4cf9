/* A group loads a tile, packs the values that it keeps in shared memory, and writes them side by side. */
enum { TILE = GROUP * PIECES * WIDTH, LANE_BITS = (1 << WIDTH) - 1 };

/* Loads this thread's vectors of the tile, and gives a bit for each value that it keeps. */
INLINE u32 load_tile(i64 start, i64 end, value *values SOURCE(DECLARE)) {
    const int size = (int)smaller(end - start, TILE);
    u32 kept = 0;
    UNROLL
    for (int p = 0; p < PIECES; p++) {
        const int at = (p * GROUP + thread_index()) * WIDTH;
        partial mask[WIDTH];
        pair_load(start + (at < size ? at : 0), values + p * WIDTH, mask SOURCE(PASS));
        UNROLL
        for (int k = 0; k < WIDTH; k++) kept |= (u32)mask[k] << (p * WIDTH + k);
    }
    for (int k = 0; size < TILE && k < PIECES * WIDTH; k++)
        if ((k / WIDTH * GROUP + thread_index()) * WIDTH + k % WIDTH >= size) kept &= ~(1u << k);
    return kept;
}

/* Sets `ranks` to the number of values kept before each vector of the tile, and gives the number in all. */
INLINE int rank_vectors(LOCAL u16 *ranks, LOCAL tally *slots, u32 kept) {
    UNROLL
    for (int p = 0; p < PIECES; p++) ranks[p * GROUP + thread_index()] = count_bits(kept >> p * WIDTH & LANE_BITS);
    group_barrier();
    LOCAL u16 *const run = ranks + thread_index() * PIECES;
    int own = 0;
    UNROLL
    for (int p = 0; p < PIECES; p++) own += run[p];
    LOCAL const tally *const totals = group_scan(slots, own, thread_index(), GROUP, 1);
    int before = (int)totals[thread_index()] - own;
    UNROLL
    for (int p = 0; p < PIECES; p++) {
        const int count = run[p];
        run[p] = before;
        before += count;
    }
    group_barrier();
    return (int)totals[GROUP - 1];
}

INLINE void pack(LOCAL value *packed, LOCAL const u16 *ranks, const value *values, u32 kept) {
    UNROLL
    for (int p = 0; p < PIECES; p++) {
        int rank = ranks[p * GROUP + thread_index()];
        UNROLL
        for (int k = p * WIDTH; k < (p + 1) * WIDTH; k++)
            if (kept >> k & 1) packed[rank++] = values[k];
    }
}

/* Each team of 32 threads writes an aligned run. */
INLINE void write_packed(GLOBAL result *out, i64 place, LOCAL const value *packed, int count) {
    for (int k = thread_index() - (int)(place & 31); k < count; k += GROUP)
        if (k >= 0) out[place + k] = packed[k];
}

KERNEL {
    SHARED value packed[TILE];
    SHARED u16 ranks[GROUP * PIECES] __attribute__((aligned(16)));
    SHARED tally slots[2 * GROUP];
    value values[PIECES * WIDTH];
#if LOOKS_BACK
    SHARED i64 taken, place;
    const i64 tile = take_tile(places, &taken);
    const u32 kept = load_tile(tile * TILE, length, values SOURCE(PASS));
    const int count = rank_vectors(ranks, slots, kept);
    announce(places, tile, count);
    pack(packed, ranks, values, kept);
    if (thread_index() < 32) {
        const i64 before = look_back(places, parts, tile, 0, count, false, 0);
        if (thread_index() == 0) place = before;
        if (thread_index() == 0 && tile == parts - 1) places[1] = before + count;
    }
    group_barrier();
    write_packed(out, place, packed, count);
#else
    const i64 part = group_index(), end = smaller((part + 1) * share, length);
#if IS_COUNTING
    tally own = 0;
    for (i64 start = part * share; start < end; start += TILE)
        own += count_bits(load_tile(start, end, values SOURCE(PASS)));
    LOCAL const tally *const totals = group_scan(slots, own, thread_index(), GROUP, 1);
    if (thread_index() == 0) places[part] = totals[GROUP - 1];
#else
    const i64 last_place = places[part + 1];
    for (i64 start = part * share, place = places[part]; start < end && place < last_place; start += TILE) {
        const u32 kept = load_tile(start, end, values SOURCE(PASS));
        const int count = rank_vectors(ranks, slots, kept);
        pack(packed, ranks, values, kept);
        group_barrier();
        write_packed(out, place, packed, (int)smaller(count, last_place - place));
        place += count;
    }
#endif
#endif
}
