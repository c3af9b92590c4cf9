/* Running totals across the groups of one launch, on NVIDIA's cards: of the type `tally`, which `join` combines.

   Each group takes a tile, posts the tile's total on a board, and waits for the totals before it. Tiles form blocks of
   32. A block's tiles are joined as a tree, and blocks from left to right, so the association is the same however far
   the other groups have got, and floating-point results repeat. */
#if LOOKS_BACK
enum { WORDS = sizeof(tally) / 4, ABSENT = 0, ALONE = 1, RUNNING = 2 };

/* Each word holds 32 bits of a tally beside its state, so that a note needs no fence, and a torn one shows. The board
   starts as zeros: a note whose first word counts the tiles taken, a note for each tile, then one for each block. */
typedef struct {
    u64 words[WORDS];
} note;

typedef union {
    tally whole;
    u32 words[WORDS];
} tally_words;

INLINE void post(GLOBAL note *to, tally total, u64 state) {
    const tally_words from = {total};
    UNROLL
    for (int k = 0; k < WORDS; k += 2)
        asm volatile("st.volatile.global.v2.u64 [%0], {%1, %2};" ::"l"(to->words + k), "l"(state << 32 | from.words[k]),
                     "l"(state << 32 | from.words[k + 1]));
}

INLINE int peek(GLOBAL const note *at, tally_words *total) {
    u64 words[WORDS];
    UNROLL
    for (int k = 0; k < WORDS; k += 2)
        asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];"
                     : "=l"(words[k]), "=l"(words[k + 1])
                     : "l"(at->words + k));
    int state = ALONE | RUNNING;
    UNROLL
    for (int k = 0; k < WORDS; k++) total->words[k] = (u32)words[k], state &= (int)(words[k] >> 32);
    return state;
}

INLINE tally from_lane(tally_words total, int lane) {
    UNROLL
    for (int k = 0; k < WORDS; k++) total.words[k] = warp_fetch(total.words[k], lane);
    return total.whole;
}

/* Tiles are handed out in order of arrival, so a group waits only for groups that have started. */
INLINE i64 take_tile(GLOBAL void *board, LOCAL i64 *taken) {
    if (thread_index() == 0) *taken = (i64)fetch_add((GLOBAL u64 *)board, (u64)1);
    group_barrier();
    return *taken;
}

/* Posts what a tile passes on: the sooner the better, since later tiles wait for it. */
INLINE void announce(GLOBAL void *board, i64 tile, tally own) {
    if (thread_index() == 0) post((GLOBAL note *)board + 1 + tile, own, ALONE);
}

/* Gives the total of tiles `first` to `tile` - 1. `own` is what this tile announced; if it `restarts`, later tiles need
   nothing from before it. The group's first 32 threads call it, with the same arguments. */
INLINE tally look_back(GLOBAL void *board, i64 tiles, i64 tile, i64 first, tally own, bool restarts, tally nothing) {
    GLOBAL note *const tile_notes = (GLOBAL note *)board + 1, *const block_notes = tile_notes + tiles;
    const int lane = thread_index();
    const i64 block = tile >> 5, peer = block * 32 + lane, earlier_block = block - 1 - lane;
    const bool is_near = first >= block * 32, closes_block = peer == tile && lane == 31;

    tally_words near = {nothing}, far = {nothing};
    const bool is_wanted = earlier_block >= first >> 5;
    int state = is_wanted ? peek(block_notes + earlier_block, &far) : ABSENT;
    for (bool waits = peer >= first && peer < tile; warp_votes(waits);)
        if (waits) waits = peek(tile_notes + peer, &near) == ABSENT;
    UNROLL
    for (int distance = 1; distance < 32; distance *= 2) {
        tally theirs;
        EXCHANGE(theirs, near.whole, distance, );
        near.whole = join(near.whole, theirs);
    }
    const tally block_total = restarts ? own : join(near.whole, own);
    if (closes_block) post(block_notes + block, block_total, restarts || is_near ? RUNNING : ALONE);
    if (is_near) return near.whole;

    int nearest;
    for (;;) {
        nearest = lowest_bit(warp_votes(state != ALONE));
        if (nearest >= 0 && warp_fetch(state, nearest) == RUNNING) break;
        if (is_wanted && state != RUNNING) state = peek(block_notes + earlier_block, &far);
    }
    tally before = from_lane(far, nearest);
    while (nearest--) before = join(before, from_lane(far, nearest));
    if (closes_block && !restarts) post(block_notes + block, join(before, block_total), RUNNING);
    return join(before, near.whole);
}
#endif
