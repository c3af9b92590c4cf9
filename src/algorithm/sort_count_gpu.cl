/* A group counts the digits of one part of a row. With warps it counts every digit, into the row's totals; elsewhere it
   counts the plan's digit, into the part's own. The first launch also finds which digits vary. */
#define PARAMETERS(X) RADIX_PARAMETERS(X) SOURCE(X)

#if HAS_WARPS
#define COUNTED DIGITS
#else
#define COUNTED 1
#endif

typedef union {
    bytes16 whole;
    value lanes[WIDTH];
} key_vector;

INLINE void count_key(LOCAL u32 *counts, value key, value reference, int digit, word *differences) {
    UNROLL
    for (int k = 0; k < COUNTED; k++) count_one(&counts[k * RADIX + digit_of(key, COUNTED > 1 ? k : digit)]);
    UNROLL
    for (int w = 0; w < WORDS; w++) differences[w] |= word_of(key, w) ^ word_of(reference, w);
}

/* Counts the keys [start, end) in whole vectors, then those that are left at either end. */
INLINE void count_part(LOCAL u32 *counts, GLOBAL const value *keys, i64 start, i64 end, value reference, int digit,
                       word *differences) {
    const i64 aligned = smaller((start + WIDTH - 1) & -(i64)WIDTH, end);
    const int vectors = (int)((end - aligned) / WIDTH);
    GLOBAL const bytes16 *from = (GLOBAL const bytes16 *)(keys + aligned);
    for (int at = thread_index(); at < vectors; at += BATCH * GROUP) {
        key_vector loaded[BATCH];
        UNROLL
        for (int b = 0; b < BATCH; b++) loaded[b].whole = from[min(at + b * GROUP, vectors - 1)];
        UNROLL
        for (int b = 0; b < BATCH; b++) {
            if (at + b * GROUP >= vectors) break;
            UNROLL
            for (int k = 0; k < WIDTH; k++) count_key(counts, loaded[b].lanes[k], reference, digit, differences);
        }
    }
    i64 left = start + thread_index();
    if (left >= aligned) left += (i64)vectors * WIDTH;
    if (left < end) count_key(counts, keys[left], reference, digit, differences);
}

KERNEL {
    SHARED u32 counts[COUNTED * RADIX], varying;
    GLOBAL const value *keys = in0;
    bool is_needed = true;
    if (plan.digit) {
        const route way = route_of(ledger, plan);
        is_needed = way.is_needed;
        keys = way.fills_last ? other_keys : last_keys;
    }
    for (int k = thread_index(); k < COUNTED * RADIX; k += GROUP) counts[k] = 0;
    if (thread_index() == 0) varying = 0;
    group_barrier();

    const i64 row = divide_i64(group_index(), plan.parts), first = row * plan.length;
    const i64 start = first + (group_index() - row * plan.parts.value) * plan.part_length;
    const i64 end = smaller(start + plan.part_length, first + plan.length);
    word differences[WORDS] = {0};
    if (is_needed) count_part(counts, keys, start, end, keys[first], (int)plan.digit, differences);
    u32 seen = 0;
    UNROLL
    for (int k = 0; k < DIGITS; k++)
        seen |= (u32)(digit_of_word(differences[WORDS - 1 - k / WORD_DIGITS], k % WORD_DIGITS) != 0) << k;
    atomic_or(&varying, seen);
    group_barrier();

    if (thread_index() == 0 && !plan.digit) atomic_or(&ledger->varying, varying);
#if HAS_WARPS
    for (int k = thread_index(); k < DIGITS * RADIX; k += GROUP)
        if (counts[k]) fetch_add(&counts_of(ledger)[row * (DIGITS * RADIX) + k], (place)counts[k]);
#else
    counts_of(ledger)[group_index() * RADIX + thread_index()] = counts[thread_index()];
#endif
}
