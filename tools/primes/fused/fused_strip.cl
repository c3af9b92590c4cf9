/* A group's strip of two columns: its points in the spectrum, and its words. In the first stage a thread has both
   lanes, and so four adjacent words of each of its rows. */

/* The last stage's block has the frequencies f + i * blocks(2), and half a step more if NEGACYCLIC. */
SHOAL_FUNCTION SHOAL_GLOBAL number *point_of(SHOAL_GLOBAL number *spectrum, int strip, int slot, int i) {
    const unsigned block = butterfly_of(2, slot), f = block / RADIX_1 + block % RADIX_1 * RADIX_0;
    const unsigned column = 2 * strip + lane_of(2, slot);
    if (i < RADIX_2 / 2) return spectrum + point_at(f, 0, column) + i * blocks(2) * COUPLE_STEP;
    return spectrum + point_at(blocks(2) - NEGACYCLIC - f, 1, column) + (RADIX_2 - 1 - i) * blocks(2) * COUPLE_STEP;
}

SHOAL_FUNCTION number as_on_its_side(number point, int i) { return i < RADIX_2 / 2 ? point : conjugate(point); }

SHOAL_FUNCTION void load_strip(number *v, SHOAL_GLOBAL number *spectrum, int strip) {
    FOR_LOADS(2) v[slot * RADIX_2 + i] = as_on_its_side(*point_of(spectrum, strip, slot, i), i);
}

SHOAL_FUNCTION void store_strip(const number *v, SHOAL_GLOBAL number *spectrum, int strip) {
    FOR_STORES(2) * point_of(spectrum, strip, slot, i) = as_on_its_side(v[slot * RADIX_2 + i], i);
    /* The frequencies 0 and HEIGHT / 2 are their own negatives, and fill both sides of their couples. */
    if (!NEGACYCLIC && shoal_thread_index() < 2) {
        const unsigned column = 2 * strip + lane_of(2, 0);
        spectrum[point_at(0, 1, column)] = conjugate(v[0]);
        spectrum[point_at(HEIGHT / 2, 0, column)] = v[RADIX_2 / 2];
    }
}

/* Columns take one round in the first stage, so a thread has RADIX_0 rows. */
#define FOR_ROWS \
    if (has_task(0, 0)) FOR(i, 0, RADIX_0)
SHOAL_FUNCTION int row_of(int i) { return butterfly_of(0, 0) + i * span(0); }

#define STRIP_FACTORS (8 * RADIX_0)
#define MARK_WORDS ((RADIX_0 + 3) / 4)

/* What a thread needs for all its quartets. */
typedef struct scales {
    quartet first;
    uint32_t marks[MARK_WORDS];
} scales;

/* The table has a weight and an inverse for each thread, and then each strip's factors. A barrier must follow. */
SHOAL_FUNCTION scales fetch_scales(SHOAL_GLOBAL const double *table, SHOAL_GLOBAL const uint32_t *marks,
                                   SHOAL_LOCAL double *factors, int strip, int narrow_bits) {
    const int own = butterfly_of(0, 0), thread = shoal_thread_index();
    scales made = {{table[2 * own], table[2 * own + 1], factors, narrow_bits, 0}};
    FOR(k, 0, MARK_WORDS) made.marks[k] = marks[(strip * MARK_WORDS + k) * span(0) + own];
    if (thread < STRIP_FACTORS) factors[thread] = table[2 * span(0) + strip * STRIP_FACTORS + thread];
    return made;
}

SHOAL_FUNCTION quartet quartet_of(scales all, int i) {
    quartet made = all.first;
    made.factors += 8 * i;
    made.marks = all.marks[i / 4] >> i % 4 * 8;
    return made;
}

SHOAL_FUNCTION void weigh_row(number *v, scales all, int i, const double *words) {
    const quartet of = quartet_of(all, i);
    FOR(lane, 0, 2)
    v[lane * RADIX_0 + i] = pair(weigh(of, 2 * lane, words[2 * lane]), weigh(of, 2 * lane + 1, words[2 * lane + 1]));
}

/* The inverse transform leaves conjugates. */
SHOAL_FUNCTION void unweigh_row(const number *v, scales all, int i, double *sums, int32_t *round_off) {
    const quartet of = quartet_of(all, i);
    FOR(lane, 0, 2) {
        sums[2 * lane] = unweigh(of, 2 * lane, v[lane * RADIX_0 + i].re, round_off);
        sums[2 * lane + 1] = unweigh(of, 2 * lane + 1, -v[lane * RADIX_0 + i].im, round_off);
    }
}
