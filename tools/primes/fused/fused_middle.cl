/* A first stage of the rows' transform, for rows that are too long for a group: it cuts each into MIDDLE parts, or
   joins them again. A thread has one butterfly. */
SHOAL_KERNEL void cut_rows(shoal_complex128 *restrict spectrum, const shoal_complex128 *restrict roots,
                           int is_forward) {
    const unsigned part_length = WIDTH / MIDDLE, index = (unsigned)shoal_global_index();
    const unsigned couple = index / (2 * part_length);
    if (couple >= COUPLES) return;
    SHOAL_GLOBAL number *points = spectrum + point_at(couple, index & 1, index / 2 % part_length);
    const int step = part_length * COLUMN_STEP;
    number v[MIDDLE];
    SHOAL_UNROLL
    for (int i = 0; i < MIDDLE; i++) {
        v[i] = points[i * step];
        if (is_forward && i) v[i] = multiply(v[i], roots[couple * MIDDLE + i]);
    }
    butterfly_0(v);
    SHOAL_UNROLL
    for (int i = 0; i < MIDDLE; i++) {
        if (!is_forward && i) v[i] = multiply(v[i], roots[couple * MIDDLE + i]);
        points[i * step] = v[i];
    }
}
