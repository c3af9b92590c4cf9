/* Orders one tile of keys by a digit, in shared memory, so that keys of one digit leave it side by side. Each band of
   32 threads takes a run of the tile, 32 keys at a time. GROUP is RADIX, and thread d is digit d's bookkeeper too. */
#define TILE (GROUP * PIECES)
#define BANDS (GROUP / 32)

typedef struct {
    union {
        value keys[TILE];
        result carried[CARRIES ? TILE : 1];
    } ordered;
    u32 slots[BANDS][RADIX]; /* a band's count of each digit, and then the slot of its next such key */
    place leaps[RADIX];      /* from a slot to a place in the row */
    place band_totals[BANDS];
#if !HAS_WARPS
    u32 votes[BANDS][RADIX];
#endif
} workspace;

#define band_index() ((u32)thread_index() / 32)
#define lane_index() ((u32)thread_index() % 32)

#if HAS_WARPS
#define band_barrier warp_barrier

/* Makes the compiler work a value out here, and forget how. */
OVERLOADED u32 settled(u32 number) {
    asm volatile("" : "+r"(number));
    return number;
}
OVERLOADED u64 settled(u64 number) {
    asm volatile("" : "+l"(number));
    return number;
}
OVERLOADED int settled(int number) { return (int)settled((u32)number); }
#define SETTLE(number) number = settled(number)
#if CUDA
#define SETTLE_POINTER(pointer)       \
    asm volatile("" : "+l"(pointer)); \
    __builtin_assume(__isGlobal(pointer))
#else
#define SETTLE_POINTER(pointer) asm volatile("" : "+l"(pointer))
#endif

/* A bit for each thread of the band that agrees in one bit of its digit. */
INLINE u32 alike_in(u32 digit, int bit) {
    u32 alike;
    asm volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
                 "vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
                 : "=&r"(alike)
                 : "r"(digit), "r"(1 << bit));
    return alike;
}

/* Those that agree in all. The compiler would not join two of the ands by itself. */
INLINE u32 peers_of(LOCAL workspace *shared, u32 digit) {
    u32 peers = alike_in(digit, 0) & alike_in(digit, 1);
    UNROLL
    for (int bit = 2; bit < 8; bit += 2)
        asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(peers) : "r"(alike_in(digit, bit)), "r"(alike_in(digit, bit + 1)));
    return peers;
}
INLINE void end_vote(LOCAL workspace *shared, u32 digit) { band_barrier(); }

#else
#define band_barrier() group_barrier()
#define SETTLE(number)
#define SETTLE_POINTER(pointer)

/* A vote flips the thread's own bit, and so does its end: so one round's end may overlap the next round's start. */
INLINE void end_vote(LOCAL workspace *shared, u32 digit) {
    atomic_xor(&shared->votes[band_index()][digit], 1u << lane_index());
}

INLINE u32 peers_of(LOCAL workspace *shared, u32 digit) {
    end_vote(shared, digit);
    group_barrier();
    return shared->votes[band_index()][digit];
}
#endif

/* The sum of `own` over the bookkeepers of lower digits. The whole group must call it. */
INLINE place sum_below(LOCAL workspace *shared, place own) {
    place below = 0;
    UNROLL
    for (int distance = 1; distance < 32; distance *= 2) {
        place theirs;
        EXCHANGE(theirs, own, distance, shared->leaps);
        if (thread_index() & distance) below += theirs;
        own += theirs;
    }
    if (lane_index() == 0) shared->band_totals[band_index()] = own;
    group_barrier();
    UNROLL
    for (int band = 0; band < BANDS - 1; band++)
        if (band < band_index()) below += shared->band_totals[band];
    return below;
}

/* Where a thread's first key lies in the tile. Its others follow 32 apart. */
INLINE int own_start(void) { return band_index() * (32 * PIECES) + lane_index(); }

/* A short tile is padded with keys that stay at its end. */
INLINE void load_keys(GLOBAL const value *from, int count, value *keys) {
    from += own_start();
    if (count == TILE) {
        UNROLL
        for (int p = 0; p < PIECES; p++) keys[p] = from[32 * p];
    } else {
        UNROLL
        for (int p = 0; p < PIECES; p++) keys[p] = 32 * p < count - own_start() ? from[32 * p] : last_value();
    }
}

/* Returns to each bookkeeper the tile's count of its digit. */
INLINE u32 count_keys(LOCAL workspace *shared, const value *keys, int digit) {
    LOCAL u32 *counts = shared->slots[band_index()];
    UNROLL
    for (int k = 0; k < RADIX; k += 32) counts[k + lane_index()] = 0;
    band_barrier();
    UNROLL
    for (int p = 0; p < PIECES; p++) count_one(&counts[digit_of(keys[p], digit)]);
    group_barrier();
    u32 total = 0;
    UNROLL
    for (int band = 0; band < BANDS; band++) total += shared->slots[band][thread_index()];
    return total;
}

/* Turns the counts into slots, and returns to each bookkeeper the first slot of its digit. */
INLINE u32 allot_slots(LOCAL workspace *shared, u32 total) {
    const u32 first = (u32)sum_below(shared, total);
    u32 next = first;
    UNROLL
    for (int band = 0; band < BANDS; band++) {
        const u32 count = shared->slots[band][thread_index()];
        shared->slots[band][thread_index()] = next;
        next += count;
    }
    group_barrier();
    return first;
}

/* Puts each key in its slot, and notes that in `taken`. */
INLINE void order_keys(LOCAL workspace *shared, const value *keys, int digit, u32 *taken) {
    LOCAL u32 *slots = shared->slots[band_index()];
    const u32 lower = (1u << lane_index()) - 1, higher = ~1u << lane_index();
    SETTLE(digit); /* keeping the digits that were counted would cost a register each */
    UNROLL
    for (int p = 0; p < PIECES; p++) {
        const u32 own = digit_of(keys[p], digit);
        const u32 peers = peers_of(shared, own);
        taken[p] = slots[own] + count_bits(peers & lower);
        band_barrier();
        if (!(peers & higher)) slots[own] = taken[p] + 1;
        end_vote(shared, own);
        shared->ordered.keys[taken[p]] = keys[p];
    }
}
