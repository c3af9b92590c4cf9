/* A matrix of results whose operands are each shared along its rows or along its columns. A thread reduces PIECES by
   PIECES of them at once, so the compiler loads each operand PIECES times, not once a pair. Threads past an edge
   repeat its results, which costs less than a branch for each. */
enum { SIDE = 16 };

INLINE position inside(position place, position count) { return place < count ? place : count - 1; }

KERNEL {
    const position rows = (position)space.extents[1].value, columns = (position)space.extents[2].value;
    const i64 share = divide_i64(group_index(), plan.tiles), slab = divide_i64(share, plan.parts);
    const position left =
        (position)(group_index() - share * plan.tiles.value) * (SIDE * PIECES) + (u32)thread_index() % SIDE;
    const position top = (position)(share - slab * plan.parts.value) * (SIDE * PIECES) + (u32)thread_index() / SIDE;

    accumulator total[PIECES * PIECES];
    UNROLL
    for (int j = 0; j < PIECES * PIECES; j++) total[j] = identity;
    position along = 0;
    ROLLED
    do {
        UNROLL
        for (int j = 0; j < PIECES * PIECES; j++) {
            const position c[4] = {(position)slab, inside(top + j / PIECES * SIDE, rows),
                                   inside(left + j % PIECES * SIDE, columns), along};
            value values[WIDTH];
            SOURCE_FETCH
            UNROLL
            for (int k = 0; k < WIDTH; k++) {
                SOURCE_COMPUTE(values[k])
            }
            total[j] = add_batch(total[j], values, WIDTH, 1);
        }
    } while ((along += WIDTH) < (position)plan.length);

    UNROLL
    for (int j = 0; j < PIECES * PIECES; j++) {
        const position row = (position)slab * rows + inside(top + j / PIECES * SIDE, rows);
        STORE(row * columns + inside(left + j % PIECES * SIDE, columns), total[j]);
    }
}
