/* A task keeps a strip of totals, at most PIECES wide, and adds BATCH strips at a time to it: independent lanes that
   the compiler can vectorise. It takes `down` strips of each of `across` tiles. */

INLINE void add_lanes(tally *restrict total, const strip *strips, int first, int count) {
    _Pragma("GCC unroll 1") /* or a constant count is unrolled before it can be vectorised */
    for (int k = first; k < first + count; k++) {
        partial batch = widen(strip_value(strips[0], k));
        _Pragma("GCC unroll 8")
        for (int b = 1; b < BATCH; b++) batch = combine_partial(batch, widen(strip_value(strips[b], k)));
        add_total(total, k, promote(batch));
    }
}

static void gather(tally *restrict total, i64 at, i64 end, int width, reduce_plan plan SOURCE(DECLARE)) {
    enum { LINE = 64 / sizeof(value) };
    room spare;
    for (; at + (BATCH - 1) * plan.pitch + width <= end; at += BATCH * plan.pitch) {
        strip strips[BATCH];
        if (width == plan.pitch) {
            strips[0] = strip_at(at, BATCH * width, &spare, 0 SOURCE(PASS));
            for (int b = 1; b < BATCH; b++) strips[b] = strip_after(strips[0], b * width);
        } else {
            for (int b = 0; b < BATCH; b++)
                strips[b] = strip_at(at + b * plan.pitch, width, &spare, b * width SOURCE(PASS));
        }
        int done = 0;
        for (; READS_AHEAD && width == plan.pitch && done + LINE <= width; done += LINE) {
            read_ahead(strip_after(strips[0], BATCH * done), BATCH * LINE);
            add_lanes(total, strips, done, LINE);
        }
        add_lanes(total, strips, done, width - done);
    }
    for (; at < end; at += plan.pitch) {
        const int count = (int)smaller(width, end - at);
        const strip values = strip_at(at, count, &spare, 0 SOURCE(PASS));
        for (int k = 0; k < count; k++) add_total(total, k, promote(widen(strip_value(values, k))));
    }
}

/* Combines the rows of `columns` entries in the first `filled` of `total` into the first. */
static void fold(tally *total, int filled, int columns) {
    while (filled > columns) {
        const int kept = (filled / columns + 1) / 2 * columns;
        for (int k = 0; k < filled - kept; k++) add_total(total, k, total_at(total, kept + k));
        filled = kept;
    }
}

KERNEL {
    const i64 parts = plan.parts.value, tiles = plan.tiles.value, inner = plan.inner.value, size = plan.length * inner;
    const i64 shares = plan.slabs * tiles * (plan.is_second ? 1 : parts), first = group_index() * plan.across;
    tally total[1];
    for (i64 share = first; share < smaller(first + plan.across, shares); share++) {
        const i64 meeting = plan.is_second ? share : share / parts, part = share - meeting * parts;
        const i64 slab = meeting / tiles, left = meeting % tiles * plan.columns;
        const int width = (int)smaller(plan.strip, plan.pitch - left),
                  columns = (int)smaller(plan.columns, inner - left);
        accumulator *own_totals = totals + meeting * parts * plan.columns;

        for (int k = 0; k < width; k++) set_total(total, k, identity);
        if (plan.is_second) {
            for (i64 p = 0; p < parts; p++)
                for (int k = 0; k < columns; k++) add_total(total, k, own_totals[p * plan.columns + k]);
        } else {
            const i64 top = slab * size + part * plan.down * plan.pitch;
            gather(total, top + left, smaller(top + plan.down * plan.pitch, (slab + 1) * size), width,
                   plan SOURCE(PASS));
            fold(total, width, columns);
        }

        if (parts == 1 || plan.is_second)
            for (int k = 0; k < columns; k++) STORE(slab * inner + left + k, total_at(total, k));
        else
            for (int k = 0; k < columns; k++) own_totals[part * plan.columns + k] = total_at(total, k);
    }
}
