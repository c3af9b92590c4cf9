/* A group sieves one tile in local memory, and tests what survives. A multiprocessor holds several groups, so one's
   sieving, which is integer work and waiting, hides behind the others' arithmetic. */
#define TEAM 32

#ifdef SHOAL_CUDA
#define leading_zeros __clz
#define popcount __popc
#else
#define leading_zeros clz
#endif

SHOAL_FUNCTION striker striker_at(SHOAL_GLOBAL const uint32_t *strikers, uint32_t index) {
    const shoal_uint32x4 row = shoal_load_vector(strikers + 4 * (int64_t)index);
    const striker loaded = {row.lane[0], row.lane[1], row.lane[2], row.lane[3]};
    return loaded;
}

/* A team shares a small prime. Each thread takes every 32nd strike, which is the same bit of every prime-th word.
   Four at a time saves an H100 3%. */
SHOAL_FUNCTION void strike_as_team(SHOAL_LOCAL uint32_t *bits, uint32_t words, striker by, uint64_t offset) {
    const uint32_t bit = first_strike(by, offset) + shoal_thread_index() % TEAM * by.prime, mask = ~(1u << bit % 32);
    uint32_t index = bit / 32;
    for (; index + 3 * by.prime < words; index += 4 * by.prime) {
        SHOAL_UNROLL
        for (int k = 0; k < 4; k++) shoal_atomic_and(bits + index + k * by.prime, mask);
    }
    for (; index < words; index += by.prime) shoal_atomic_and(&bits[index], mask);
}

SHOAL_FUNCTION void strike(SHOAL_LOCAL uint32_t *bits, uint32_t bit) {
    shoal_atomic_and(&bits[bit / 32], ~(1u << bit % 32));
}

/* The first TEAM_PRIMES are small, and none after the first REPEATING_PRIMES can strike a tile twice. */
SHOAL_FUNCTION void sieve(SHOAL_LOCAL uint32_t *bits, tile own, SHOAL_GLOBAL const uint32_t *strikers, uint32_t count) {
    const uint32_t thread = shoal_thread_index(), words = (own.length + 31) / 32;
    for (uint32_t index = thread; index < words; index += SHOAL_GROUP_SIZE) bits[index] = fresh_word(index, own.length);
    shoal_barrier();
    for (uint32_t index = thread / TEAM; index < count && index < TEAM_PRIMES; index += SHOAL_GROUP_SIZE / TEAM)
        strike_as_team(bits, words, striker_at(strikers, index), own.offset);

    uint32_t index = TEAM_PRIMES + thread;
    for (; index < count && index < REPEATING_PRIMES; index += SHOAL_GROUP_SIZE) {
        const striker by = striker_at(strikers, index);
        for (uint32_t bit = first_strike(by, own.offset); bit < own.length; bit += by.prime) strike(bits, bit);
    }

    /* The table is padded, so several loads can be in flight with no test between them. */
    for (; index < count; index += LOADS * SHOAL_GROUP_SIZE) {
        uint32_t struck[LOADS];
        SHOAL_UNROLL
        for (int k = 0; k < LOADS; k++)
            struck[k] = first_strike(striker_at(strikers + 4 * k * SHOAL_GROUP_SIZE, index), own.offset);
        SHOAL_UNROLL
        for (int k = 0; k < LOADS; k++)
            if (struck[k] < own.length) strike(bits, struck[k]);
    }
    shoal_barrier();
}

SHOAL_FUNCTION bool is_factor(candidate number, int start, int steps, uint32_t doublings, int shift) {
    const modulus q = modulus_of(number, shift);
    residue x = first_residue(start, q, shift);
#ifdef IS_SPECIALISED
    SHOAL_UNROLL
#endif
    for (int step = steps - 1; step >= 0; step--) x = squared(x, q, doublings >> step & 1, shift);
    return is_one(x, q, shift);
}

/* A place in a sieved tile: a word, and its survivors that are still to come. */
typedef struct {
    uint32_t index, rest;
} cursor;

/* There must be one left. */
SHOAL_FUNCTION uint32_t next_survivor(SHOAL_LOCAL const uint32_t *bits, cursor *at) {
    while (!at->rest) at->rest = bits[++at->index];
    const uint32_t place = 31 - leading_zeros(at->rest);
    at->rest ^= 1u << place;
    return 32 * at->index + place;
}

/* The place after `passed` survivors, which must not be all. before[t] of them precede the word t * stretch. */
SHOAL_FUNCTION cursor seek(SHOAL_LOCAL const uint32_t *bits, SHOAL_LOCAL const uint32_t *before, uint32_t stretch,
                           uint32_t passed) {
    uint32_t t = 0;
    for (uint32_t jump = SHOAL_GROUP_SIZE / 2; jump; jump /= 2) t += before[t + jump] <= passed ? jump : 0;
    cursor at = {t * stretch, bits[t * stretch]};
    for (passed -= before[t]; popcount(at.rest) <= passed; at.rest = bits[++at.index]) passed -= popcount(at.rest);
    for (; passed; passed--) next_survivor(bits, &at);
    return at;
}

/* found[0] counts the factors, even past `room`. The two halves of each one's offset follow. */
SHOAL_KERNEL void search(uint32_t *found, const uint32_t *restrict strikers, uint32_t room, uint32_t striker_count,
                         uint32_t exponent, uint64_t first_low, uint32_t first_high, uint64_t count,
                         uint32_t row_length, int start, int steps, uint32_t doublings, int shift) {
    SHOAL_GROUP_MEMORY uint32_t bits[TILE_WORDS], before[SHOAL_GROUP_SIZE];
#ifdef IS_SPECIALISED
    start = START, steps = STEPS, doublings = DOUBLINGS, shift = SHIFT;
#endif
    const candidate origin = {first_low, first_high};
    const tile own = tile_at((uint32_t)shoal_group_index(), exponent, origin, count, row_length);
    if (!own.length) return;

    sieve(bits, own, strikers, striker_count);

    /* The threads take equal shares of the survivors. An odd stretch keeps their counting in different banks. */
    const uint32_t thread = shoal_thread_index(), words = (own.length + 31) / 32;
    const uint32_t stretch = (words + SHOAL_GROUP_SIZE - 1) / SHOAL_GROUP_SIZE | 1;
    uint32_t counted = 0;
    for (uint32_t index = thread * stretch; index < min(words, (thread + 1) * stretch); index++)
        counted += popcount(bits[index]);
    before[thread] = shoal_group_exclusive_scan(counted);
    const uint32_t survivors = shoal_group_sum(counted), share = (survivors + SHOAL_GROUP_SIZE - 1) / SHOAL_GROUP_SIZE;
    shoal_barrier();
    if (thread * share >= survivors) return;

    cursor at = seek(bits, before, stretch, thread * share);
    for (uint32_t left = min(share, survivors - thread * share); left; left--) {
        const uint32_t bit = next_survivor(bits, &at);
        if (!is_factor(advanced(own.first, own.step, bit), start, steps, doublings, shift)) continue;
        const uint32_t slot = shoal_atomic_add(found, 1u);
        const uint64_t offset = own.offset + (uint64_t)bit * CLASSES;
        if (slot < room) found[2 * slot + 1] = (uint32_t)offset, found[2 * slot + 2] = (uint32_t)(offset >> 32);
    }
}
