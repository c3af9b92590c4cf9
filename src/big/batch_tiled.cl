/* The operations that pass over a row once. Here a `number` is one tile of it. */
INLINE int tiles_of(const row *row) { return row->plan.words / WORDS; }

/* Tiles outside the row are 0. */
INLINE number tile_of(const row *row, int place, int tile) {
    if (tile < 0 || tile >= tiles_of(row)) return small_number(0);
    if (row->plan.layouts[place].words == row->plan.words) return read_number(words_of(row, place) + tile * WORDS);
    return part_of(row, place, tile * WORDS);
}

INLINE void give_tile(const row *row, int tile, number x) {
    write_number(row->results[0], row->index * tiles_of(row) + tile, x);
}

INLINE void row_add(const row *row) {
    u32 carry = 0;
    for (int tile = 0; tile < tiles_of(row); tile++)
        give_tile(row, tile, BIG(add_carry, tile_of(row, 0, tile), tile_of(row, 1, tile), &carry));
    *byte_of(row, 1) = carry;
}

INLINE void row_subtract(const row *row) {
    u32 borrow = 0;
    for (int tile = 0; tile < tiles_of(row); tile++)
        give_tile(row, tile, BIG(subtract_borrow, tile_of(row, 0, tile), tile_of(row, 1, tile), &borrow));
    *byte_of(row, 1) = borrow;
}

INLINE void row_compare(const row *row) {
    int order = 0;
    for (int tile = tiles_of(row) - 1; tile >= 0 && !order; tile--)
        order = BIG(compare, tile_of(row, 0, tile), tile_of(row, 1, tile));
    *byte_of(row, 0) = order;
}

/* The result starts at bit `bits` of the tile `first`. */
INLINE void take_bits(const row *row, int first, int bits) {
    number low = tile_of(row, 0, first);
    for (int tile = 0; tile < tiles_of(row); tile++) {
        const number high = tile_of(row, 0, first + tile + 1);
        give_tile(row, tile, BIG(add, BIG(shift_right, low, bits), BIG(shift_left, high, 32 * WORDS - bits)));
        low = high;
    }
}

INLINE void row_shift_left(const row *row) {
    take_bits(row, -1 - row->plan.argument / (32 * WORDS), 32 * WORDS - row->plan.argument % (32 * WORDS));
}

INLINE void row_shift_right(const row *row) {
    take_bits(row, row->plan.argument / (32 * WORDS), row->plan.argument % (32 * WORDS));
}
