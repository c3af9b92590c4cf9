/* What tf_gpu.cl does, as an iteration of a loop: a thread sieves one tile, and tests its survivors in batches, which
   are laid out for the compiler to turn into vectors. */

static void sieve(uint32_t *bits, uint32_t length, uint64_t offset, const uint32_t *strikers, uint32_t count) {
    for (uint32_t index = 0; 32 * index < length; index++) bits[index] = fresh_word(index, length);
    for (const uint32_t *row = strikers; row < strikers + 4 * count; row += 4) {
        const striker by = {row[0], row[1], row[2], row[3]};
        for (uint32_t bit = first_strike(by, offset); bit < length; bit += by.prime)
            bits[bit / 32] &= ~(1u << bit % 32);
    }
}

/* A batch of moduli or residues has a row for each of their words. */
enum { MODULUS_WORDS = sizeof(modulus) / sizeof(word), RESIDUE_WORDS = sizeof(residue) / sizeof(word) };

SHOAL_FUNCTION void read_column(void *to, const word *column, int count) {
    for (int row = 0; row < count; row++) ((word *)to)[row] = column[row * BATCH];
}

SHOAL_FUNCTION void write_column(word *column, const void *from, int count) {
    for (int row = 0; row < count; row++) column[row * BATCH] = ((const word *)from)[row];
}

SHOAL_FUNCTION void square_batch(const word *restrict moduli, word *restrict residues, bool doubles, int shift) {
    for (int k = 0; k < BATCH; k++) {
        modulus q;
        residue x;
        read_column(&q, moduli + k, MODULUS_WORDS), read_column(&x, residues + k, RESIDUE_WORDS);
        const residue next = squared(x, q, doubles, shift);
        write_column(residues + k, &next, RESIDUE_WORDS);
    }
}

/* Gives a mask of the factors among BATCH bits of a tile. */
static uint64_t test_batch(tile own, const uint32_t *batch, int start, int steps, uint32_t doublings, int shift) {
    word moduli[MODULUS_WORDS * BATCH], residues[RESIDUE_WORDS * BATCH];
    for (int k = 0; k < BATCH; k++) {
        const modulus q = modulus_of(advanced(own.first, own.step, batch[k]), shift);
        const residue x = first_residue(start, q, shift);
        write_column(moduli + k, &q, MODULUS_WORDS), write_column(residues + k, &x, RESIDUE_WORDS);
    }
    /* Given one plain nest, gcc would put the steps innermost, and then make no vectors. */
    for (int step = steps - 1; step >= 0; step--)
        if (doublings >> step & 1)
            square_batch(moduli, residues, true, shift);
        else
            square_batch(moduli, residues, false, shift);
    uint64_t factors = 0;
    for (int k = 0; k < BATCH; k++) {
        modulus q;
        residue x;
        read_column(&q, moduli + k, MODULUS_WORDS), read_column(&x, residues + k, RESIDUE_WORDS);
        factors |= (uint64_t)is_one(x, q, shift) << k;
    }
    return factors;
}

static void search(uint32_t tile_index, uint32_t *found, const uint32_t *strikers, uint32_t room,
                   uint32_t striker_count, uint32_t exponent, uint64_t first_low, uint32_t first_high, uint64_t count,
                   uint32_t row_length, int start, int steps, uint32_t doublings, int shift) {
    const candidate origin = {first_low, first_high};
    const tile own = tile_at(tile_index, exponent, origin, count, row_length);
    if (!own.length) return;
    uint32_t bits[TILE_WORDS], waiting[BATCH + 32] = {0}, filled = 0;
    sieve(bits, own.length, own.offset, strikers, striker_count);

    for (uint32_t index = 0; 32 * index < own.length || filled;) {
        for (; 32 * index < own.length && filled < BATCH; index++)
            for (uint32_t rest = bits[index]; rest; rest &= rest - 1)
                waiting[filled++] = 32 * index + __builtin_ctz(rest);
        const uint32_t taken = filled < BATCH ? filled : BATCH;
        for (uint64_t factors = test_batch(own, waiting, start, steps, doublings, shift); factors;
             factors &= factors - 1) {
            const uint32_t k = __builtin_ctzll(factors);
            if (k >= taken) break;
            const uint32_t slot = shoal_atomic_add(found, 1u);
            const uint64_t offset = own.offset + (uint64_t)waiting[k] * CLASSES;
            if (slot < room) found[2 * slot + 1] = (uint32_t)offset, found[2 * slot + 2] = (uint32_t)(offset >> 32);
        }
        filled -= taken;
        memcpy(waiting, waiting + BATCH, 32 * sizeof *waiting);
    }
}
