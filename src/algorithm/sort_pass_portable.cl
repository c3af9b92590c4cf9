/* One pass of a radix sort, where groups cannot wait for each other: the parts of each row have been counted. */

/* The place at which a part's keys of each digit start, from the counts of its row's parts. */
INLINE place place_part(LOCAL workspace *shared, GLOBAL const place *counts, int part, int parts) {
    place total = 0, earlier = 0;
    for (int other = 0; other < parts; other++) {
        const place count = counts[other * RADIX + thread_index()];
        total += count;
        earlier += other < part ? count : 0;
    }
    return sum_below(shared, total) + earlier;
}

/* A group takes one part, a tile at a time. */
KERNEL {
    SHARED workspace shared;
    const route way = route_of(ledger, plan);
    if (!way.is_needed) return;
    const int digit = (int)plan.digit, parts = (int)plan.parts.value;
    const i64 row = divide_i64(group_index(), plan.parts), part = group_index() - row * parts;
    const i64 end = smaller((part + 1) * plan.part_length, plan.length);
    const row_ends ends = ends_of(row, way PARAMETERS(PASS));
    for (int band = 0; band < BANDS; band++) shared.votes[band][thread_index()] = 0;
    place before = place_part(&shared, counts_of(ledger) + row * parts * RADIX, (int)part, parts);

    for (i64 start = part * plan.part_length; start < end; start += TILE) {
        const int count = (int)smaller(TILE, end - start);
        value keys[PIECES];
        load_keys(ends.keys_from + start, count, keys);
        const u32 total = count_keys(&shared, keys, digit);
        shared.leaps[thread_index()] = before - allot_slots(&shared, total);
        before += total;

        u32 taken[PIECES];
        result carried[PIECES];
        order_keys(&shared, keys, digit, taken);
        load_carried(ends, start, count, carried);
        group_barrier();
        write_tile(&shared, ends, count, digit, taken, carried);
    }
}
