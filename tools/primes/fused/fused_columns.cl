/* The kernels on columns. A group has one strip. */
#define DECLARE_LOCAL_MEMORY                           \
    SHOAL_GROUP_MEMORY exchanged room[2 * LANE_PITCH]; \
    SHOAL_GROUP_MEMORY number near[NEAR_ROOTS];        \
    SHOAL_GROUP_MEMORY double factors[STRIP_FACTORS] __attribute__((aligned(16)))

/* From words to the spectrum. */
SHOAL_KERNEL void enter(shoal_complex128 *restrict spectrum, const shoal_complex128 *restrict roots,
                        const double *restrict weights, const uint32_t *restrict marks, const int32_t *restrict words) {
    DECLARE_LOCAL_MEMORY;
    const int strip = (int)shoal_group_index();
    const twiddles from = {roots, roots, near};
    const scales all = fetch_scales(weights, marks, factors, strip, 0);
    number v[HELD] = {{0}}; /* threads that have no rows may still run the first stage */
    bring_near(from);
    shoal_barrier();
    FOR_ROWS {
        const shoal_int32x4 four = shoal_load_vector(words + 4 * (row_of(i) * STRIPS + strip));
        double reals[4];
        FOR(word, 0, 4) reals[word] = four.lane[word];
        weigh_row(v, all, i, reals);
    }
    forward(v, room, from);
    store_strip(v, spectrum, strip);
}

/* From the spectrum to sums. */
SHOAL_KERNEL void leave(shoal_complex128 *restrict spectrum, const shoal_complex128 *restrict roots,
                        const double *restrict weights, const uint32_t *restrict marks, int64_t *restrict sums,
                        int32_t *worst) {
    DECLARE_LOCAL_MEMORY;
    const int strip = (int)shoal_group_index();
    const twiddles from = {roots, roots, near};
    const int32_t known = shoal_atomic_load(worst);
    int32_t round_off = 0;
    number v[HELD];
    load_strip(v, spectrum, strip);
    const scales all = fetch_scales(weights, marks, factors, strip, 0);
    bring_near(from);
    shoal_barrier();
    inverse(v, room, from);
    FOR_ROWS {
        double reals[4];
        unweigh_row(v, all, i, reals, &round_off);
        FOR(lane, 0, 2) {
            const shoal_int64x2 two = {{(int64_t)reals[2 * lane], (int64_t)reals[2 * lane + 1]}};
            shoal_store_vector(sums + 4 * (row_of(i) * STRIPS + strip) + 2 * lane, two);
        }
    }
    if (round_off > known) shoal_atomic_max(worst, round_off);
}

/* A letter is a carry, with the launch's stamp in its lowest bit. It proves itself fresh, so it needs no fence. */
SHOAL_FUNCTION int64_t letter_for(double carry, int stamp) { return (bits_of(carry).bits & ~INT64_C(1)) | stamp; }

SHOAL_FUNCTION double carry_in(int64_t letter) {
    real_bits carry;
    carry.bits = letter & ~INT64_C(1);
    return carry.real;
}

/* Threads must leave a polling loop together: docs/kernels.md says why. */
#ifdef SHOAL_CUDA
#define ANY_NEARBY(truth) __any_sync(~0u, truth)
#else
#define ANY_NEARBY(truth) shoal_group_maximum(truth)
#endif

/* From one squaring's spectrum to the next one's, with the words never leaving registers.

   Each group posts its carries before it awaits those of the strip before. Groups take their strips in the order in
   which they start, so they wait only for groups that are running. The first strip's carries come from the last, so the
   first group only posts, and one more group does that strip again. The turns of two launches are counted together,
   which alternates the stamp. */
SHOAL_KERNEL void carry_columns(shoal_complex128 *restrict spectrum, const shoal_complex128 *restrict roots,
                                const double *restrict weights, const uint32_t *restrict marks, int64_t *boxes,
                                int32_t *turns, int32_t *worst, int narrow_bits, double k, double k_inverse, int k_bits,
                                int addend, int zero) {
    DECLARE_LOCAL_MEMORY;
    SHOAL_GROUP_MEMORY int32_t taken;
    const twiddles from = {roots, roots, near};
    if (shoal_thread_index() == SHOAL_GROUP_SIZE - 1) {
        taken = shoal_atomic_add(turns, 1);
        if (taken == 2 * STRIPS + 1) shoal_atomic_store(turns, 0);
    }
    bring_near(from);
    shoal_barrier();
    const int stamp = taken <= STRIPS, turn = stamp ? taken : taken - (STRIPS + 1), strip = turn < STRIPS ? turn : 0;

    number v[HELD];
    load_strip(v, spectrum, strip);
    const scales all = fetch_scales(weights, marks, factors, strip, narrow_bits);
    const int32_t known = shoal_atomic_load(worst);
    inverse(v, room, from);

    double words[RADIX_0][4];
    int32_t round_off = 0;
    FOR_ROWS {
        const quartet of = quartet_of(all, i);
        const bool is_last = turn == STRIPS - 1, is_top = is_last && i == RADIX_0 - 1 && row_of(i) == HEIGHT - 1;
        unweigh_row(v, all, i, words[i], &round_off);
        carry_through(of, words[i], 3);
        double carry = pass_on(of, 3, &words[i][3], 0);
        if (is_top) carry = wrap(of, words[i], carry, k, k_inverse, k_bits, addend);
        shoal_atomic_store(boxes + turn * HEIGHT + (is_top ? 0 : row_of(i) + is_last), letter_for(carry, stamp));
    }
    if (round_off > known) shoal_atomic_max(worst, round_off);
    if (turn == 0) return;

    int64_t letters[RADIX_0];
    int stale;
    do {
        FOR_ROWS letters[i] = shoal_atomic_load(boxes + (turn - 1) * HEIGHT + row_of(i));
        /* The first group must have read its strip before the last one overwrites it. */
        stale = turn == STRIPS ? (int)shoal_atomic_load(boxes) ^ stamp : 0;
        FOR_ROWS stale |= (int)letters[i] ^ stamp;
    } while (ANY_NEARBY(stale & 1));

    FOR_ROWS {
        words[i][0] += carry_in(letters[i]);
        carry_through(quartet_of(all, i), words[i], DEPTH);
        weigh_row(v, all, i, words[i]);
    }
    forward(v, room, afresh(from, zero));
    store_strip(v, spectrum, strip + zero);
}
