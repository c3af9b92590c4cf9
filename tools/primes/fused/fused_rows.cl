/* The kernels on rows. A group transforms the two sides of a couple, multiplies point by point, and transforms back,
   leaving conjugates. If a middle pass has cut the rows into MIDDLE parts, a group takes one part. */

SHOAL_FUNCTION unsigned first_point(int slot) {
    const unsigned part = (unsigned)shoal_group_index();
    return point_at(part / MIDDLE, lane_of(0, slot), part % MIDDLE * LENGTH + butterfly_of(0, slot));
}

SHOAL_FUNCTION void load_part(number *v, SHOAL_GLOBAL const number *spectrum) {
    FOR_LOADS(0) v[slot * RADIX_0 + i] = (spectrum + first_point(slot))[i * span(0) * COLUMN_STEP];
}

SHOAL_FUNCTION void store_part(const number *v, SHOAL_GLOBAL number *spectrum) {
    FOR_STORES(0)(spectrum + first_point(slot))[i * span(0) * COLUMN_STEP] = v[slot * RADIX_0 + i];
}

#define PART_SHIFTS (RADIX_0 + RADIX_1 + RADIX_2)

/* The even and odd words are polynomials e and o, and the sides hold e + i o and e - i o at a root y. The product has
   e e' + y o o' and e o' + o e' in their place. That is each side's own product, less (1 + y) / 4 times the product of
   the differences between the sides. */
SHOAL_FUNCTION void multiply_points(number *v, const number *by, twiddles from) {
    FOR_ROUNDS(2, works) {
        const int slot = 2 * round;
        const number root = stored_root(from, 2, slot, 1);
        FOR(i, 0, RADIX_2) {
            const int p = slot * RADIX_2 + i, q = p + RADIX_2;
            const number turn = pair(-0.25 * TURNS_2[2 * i], -0.25 * TURNS_2[2 * i + 1]);
            const number factor = multiply_add(root, turn, pair(-0.25, 0));
            const number cross = multiply(factor, multiply(subtract(v[p], v[q]), subtract(by[p], by[q])));
            v[p] = conjugate(multiply_add(v[p], by[p], cross));
            v[q] = conjugate(multiply_add(v[q], by[q], cross));
        }
    }
}

SHOAL_KERNEL void square_rows(shoal_complex128 *restrict spectrum, const shoal_complex128 *restrict roots,
                              const shoal_complex128 *restrict shifts, int zero) {
    SHOAL_GROUP_MEMORY exchanged room[2 * LANE_PITCH];
    SHOAL_GROUP_MEMORY number near[NEAR_ROOTS];
    const twiddles from = {roots, shifts + shoal_group_index() * PART_SHIFTS, near};
    number v[HELD];
    load_part(v, spectrum);
    bring_near(from);
    forward(v, room, from);
    multiply_points(v, v, from);
    run_stage(v, from, 2, false);
    run_early_stages(v, room, afresh(from, zero), false);
    store_part(v, spectrum);
}

SHOAL_KERNEL void multiply_rows(shoal_complex128 *restrict spectrum, const shoal_complex128 *restrict roots,
                                const shoal_complex128 *restrict shifts, const shoal_complex128 *restrict other) {
    SHOAL_GROUP_MEMORY exchanged room[2 * LANE_PITCH];
    SHOAL_GROUP_MEMORY number near[NEAR_ROOTS];
    const twiddles from = {roots, shifts + shoal_group_index() * PART_SHIFTS, near};
    number v[HELD], by[HELD];
    load_part(by, other);
    bring_near(from);
    forward(by, room, from);
    shoal_barrier();
    load_part(v, spectrum);
    forward(v, room, from);
    multiply_points(v, by, from);
    inverse(v, room, from);
    store_part(v, spectrum);
}
