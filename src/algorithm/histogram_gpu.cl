/* A group gathers its share in shared memory, and then adds that to `totals`, which start at zero. Totals are integers
   of several 32-bit words, least first, since those are the atomics that every GPU has.

   Bins too many for shared memory use it as a cache: a slot belongs to the first bin that asks for it, which a common
   bin is likely to be, and the other bins go straight to `totals`. */
typedef u32 total;

enum { WORDS = IS_REAL ? 4 : 2, TILE = GROUP * PIECES * WIDTH };

/* Adds a signed `amount` to the integer whose `count` words lie `stride` apart. */
#define ADD_WORDS(words, count, stride, amount)                                          \
    for (int word = 0; word < (count) && amount; word++) {                               \
        const u32 low = (u32)amount, found = atomic_add((words) + word * (stride), low); \
        amount = (amount >> 32) + (found + low < low);                                   \
    }

/* Adds `amount` times 2^(32 * first) to a bin's total. */
INLINE void add_to_total(GLOBAL u32 *totals, i64 bin, int first, i64 amount) {
#if CUDA && !IS_REAL
    atomicAdd((u64 *)totals + bin, (u64)amount << 32 * first);
#else
    ADD_WORDS(totals + bin * WORDS + first, WORDS - first, 1, amount)
#endif
}

/* A slot's words lie SLOTS apart, and in a cache its owner follows them. Gives -1 if another bin owns the slot. */
INLINE int find_slot(LOCAL u32 *slots, bin_number bin, int spread) {
#if HAS_MANY_BINS
    const u32 name = (u32)((u64)bin / SLOTS) + 1, slot = ((u32)bin + name * 1237) % SLOTS;
    LOCAL u32 *const owner = slots + SLOT_WORDS * SLOTS + slot;
    u32 found = *(volatile LOCAL u32 *)owner;
    if (!found) found = atomic_cmpxchg(owner, 0u, name);
    return !found || found == name ? (int)slot : -1;
#else
    return (bin << spread) + (thread_index() & ((1 << spread) - 1));
#endif
}

INLINE bin_number owner_of(LOCAL const u32 *slots, int slot) {
#if HAS_MANY_BINS
    const u32 name = slots[SLOT_WORDS * SLOTS + slot];
    return (i64)(name - 1) * SLOTS + (slot - name * 1237) % SLOTS;
#else
    return slot;
#endif
}

INLINE void add_weight(LOCAL u32 *slots, GLOBAL u32 *totals, GLOBAL u32 *sizes, bin_number bin, partial weight,
                       int spread) {
    if (bin < 0) return;
    const int slot = find_slot(slots, bin, spread);
    const bool is_kept = !HAS_MANY_BINS || slot >= 0;
#if IS_SIZING
    const u32 size = size_of(weight);
    if (is_kept) atomic_max(slots + slot, size);
    if (!is_kept && sizes[bin] < size) atomic_max(sizes + bin, size);
#elif IS_WEIGHTED
#if IS_REAL
    i64 amount = to_integer(weight, sizes[bin]);
#else
    i64 amount = weight;
#endif
    if (!is_kept) add_to_total(totals, bin, 0, amount);
    if (is_kept) ADD_WORDS(slots + slot, SLOT_WORDS, SLOTS, amount)
#else
    if (is_kept) atomic_add(slots + slot, 1u);
    if (!is_kept) add_to_total(totals, bin, 0, 1);
#endif
}

/* Passes on the copies of one bin. Each thread starts at another copy, and so in another bank. */
INLINE void pass_on(LOCAL const u32 *slots, GLOBAL u32 *totals, GLOBAL u32 *sizes, int own, int spread) {
    const int copies = 1 << spread;
    for (int word = 0; word < SLOT_WORDS; word++) {
        i64 all = 0;
        for (int copy = 0; copy < copies; copy++) {
            const u32 one = slots[word * SLOTS + own * copies + ((own + copy) & (copies - 1))];
            all = IS_SIZING ? all > one ? all : one : word == 2 ? all + (i32)one : all + one;
        }
        if (all && IS_SIZING) atomic_max(sizes + owner_of(slots, own), (u32)all);
        if (all && !IS_SIZING) add_to_total(totals, owner_of(slots, own), word, all);
    }
}

#if IS_FINISHING
KERNEL {
    const i64 bin = group_index() * GROUP + thread_index();
    GLOBAL const u64 *const halves = (GLOBAL const u64 *)totals;
    if (bin < plan.bins) out[bin] = to_real(halves[2 * bin], halves[2 * bin + 1], sizes[bin]);
}
#else
KERNEL {
    SHARED u32 slots[(SLOT_WORDS + HAS_MANY_BINS) * SLOTS];
    for (int k = thread_index(); k < (SLOT_WORDS + HAS_MANY_BINS) * SLOTS; k += GROUP) slots[k] = 0;
    group_barrier();

    const bin_number bins = (bin_number)plan.bins;
    const int spread = (int)plan.spread;
    value values[PIECES * WIDTH];
    partial weights[PIECES * WIDTH];
    i64 at = group_index() * TILE + thread_index() * WIDTH;
    for (; at + (PIECES - 1) * GROUP * WIDTH + WIDTH <= plan.length; at += plan.parts * TILE) {
        UNROLL
        for (int p = 0; p < PIECES; p++)
            pair_load(at + p * GROUP * WIDTH, values + p * WIDTH, weights + p * WIDTH SOURCE(PASS));
        UNROLL
        for (int k = 0; k < PIECES * WIDTH; k++)
            add_weight(slots, totals, sizes, find_bin(values[k], bins RULER(PASS)), weights[k], spread);
    }
    for (; at < plan.length; at += GROUP * WIDTH) {
        pair_load(at, values, weights SOURCE(PASS));
        UNROLL
        for (int k = 0; k < WIDTH; k++)
            if (at + k < plan.length)
                add_weight(slots, totals, sizes, find_bin(values[k], bins RULER(PASS)), weights[k], spread);
    }

    group_barrier();
    for (int own = thread_index(); own < (HAS_MANY_BINS ? SLOTS : bins); own += GROUP)
        pass_on(slots, totals, sizes, own, spread);
}
#endif
