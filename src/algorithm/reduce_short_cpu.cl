/* Small slabs: a task takes `down` whole ones, as many at a time as fit in PIECES elements. */

/* Each addition waits for the one before, so slabs go side by side, unless several fields need the registers. */
enum { ABREAST = FIELD_COUNT == 1 ? 8 : 1 };
#define EACH_SLAB           \
    _Pragma("GCC unroll 8") \
    for (int k = 0; k < count; k++)

INLINE void add_slabs(i64 slab, strip values, int count PARAMETERS(DECLARE)) {
    const i64 inner = plan.inner.value, size = plan.length * inner;
    read_ahead(values, count * size);
    for (i64 column = 0; column < inner; column++) {
        accumulator total[ABREAST];
        EACH_SLAB total[k] = identity;
        for (i64 at = column; at < size; at += inner)
            EACH_SLAB total[k] = add_one(total[k], strip_value(values, k * size + at));
        EACH_SLAB STORE((slab + k) * inner + column, total[k]);
    }
}

KERNEL {
    const i64 size = plan.length * plan.inner.value, at_once = PIECES / (size ? size : 1);
    const i64 end = smaller(plan.slabs, (group_index() + 1) * plan.down);
    room spare;
    for (i64 slab = group_index() * plan.down; slab < end;) {
        const i64 last = smaller(slab + at_once, end);
        strip values = strip_at(slab * size, (last - slab) * size, &spare, 0 SOURCE(PASS));
        for (; slab + ABREAST <= last; slab += ABREAST, values = strip_after(values, ABREAST * size))
            add_slabs(slab, values, ABREAST PARAMETERS(PASS));
        for (; slab < last; slab++, values = strip_after(values, size)) add_slabs(slab, values, 1 PARAMETERS(PASS));
    }
}
