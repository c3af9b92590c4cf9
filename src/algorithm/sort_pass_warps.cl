/* One pass of a radix sort on NVIDIA's cards, which reads each key once: a tile learns its places from the tiles before
   it.

   A tile leaves a mark for each digit: first its own count, then the place at which its keys of that digit end. The
   two top bits tell which. They go up by two in each pass, so the last pass's marks read as not yet made. */
typedef JOIN(u, MARK_BITS) mark_word;
#define MARK_SHIFT (MARK_BITS - 2)
enum { MARK_STALE, MARK_COUNT, MARK_END };

INLINE mark_word mark_of(int state, route way, place number) {
    return ((mark_word)(state + 2 * way.passes_before) << MARK_SHIFT) + number;
}

/* The place at which the earlier tiles' keys of a digit end. Reading several marks at once is slower: the L2 cache is
   what limits a pass. */
INLINE place look_back(GLOBAL const volatile mark_word *mark, route way) {
    const mark_word stale = mark_of(MARK_STALE, way, 0);
    mark_word sum = 0, seen;
    do {
        mark -= RADIX;
        do seen = *mark ^ stale;
        while (seen >> MARK_SHIFT == MARK_STALE);
        sum += seen;
    } while (seen >> MARK_SHIFT != MARK_END);
    return (place)(sum << 2 >> 2);
}

/* The tile's keys of one digit: their first slot, their count, and their place in the row. */
typedef struct {
    u32 first_slot, count;
    place before;
} run;

INLINE place fetch_place(place own, int lane) {
    const u32 high = COUNT_BITS == 64 ? warp_fetch((u32)((u64)own >> 32), lane) : 0;
    return (place)((u64)high << 32 | warp_fetch((u32)own, lane));
}

/* Each band writes its own bookkeepers' runs, in windows that are aligned in memory, which touches fewer lines of
   the cache than writing slot after slot. It is for short runs only, since a band does a run's work alone. */
#define DEFINE_WRITE_RUNS(name, From, To)                                                         \
    INLINE void name(LOCAL const From *ordered, GLOBAL To *row, run own) {                        \
        SETTLE_POINTER(row);                                                                      \
        const u32 skew = (u32)((u64)row / sizeof(To)), packed = own.first_slot | own.count << 16; \
        ROLLED                                                                                    \
        for (int first = 0; first < 32; first += BATCH) {                                         \
            LOCAL const From *from[BATCH];                                                        \
            GLOBAL To *to[BATCH];                                                                 \
            int index[BATCH], count[BATCH];                                                       \
            From held[BATCH][2];                                                                  \
            UNROLL                                                                                \
            for (int b = 0; b < BATCH; b++) {                                                     \
                const u32 both = warp_fetch(packed, first + b);                                   \
                const place before = fetch_place(own.before, first + b);                          \
                index[b] = lane_index() - (((u32)before + skew) & 31);                            \
                count[b] = both >> 16;                                                            \
                from[b] = ordered + (int)(both & 0xffff) + index[b];                              \
                to[b] = row + before + index[b];                                                  \
                if ((u32)index[b] < count[b]) held[b][0] = from[b][0];                            \
                if (index[b] + 32 < count[b]) held[b][1] = from[b][32];                           \
            }                                                                                     \
            UNROLL                                                                                \
            for (int b = 0; b < BATCH; b++) {                                                     \
                if ((u32)index[b] < count[b]) to[b][0] = held[b][0];                              \
                if (index[b] + 32 < count[b]) to[b][32] = held[b][1];                             \
            }                                                                                     \
            UNROLL                                                                                \
            for (int b = 0; b < BATCH; b++) {                                                     \
                ROLLED                                                                            \
                for (int k = 64; index[b] + k < count[b]; k += 32) to[b][k] = from[b][k];         \
            }                                                                                     \
        }                                                                                         \
    }
DEFINE_WRITE_RUNS(write_key_runs, value, value)
DEFINE_WRITE_RUNS(write_carried_runs, result, result)
#if CARRIES == CARRIES_POSITIONS
DEFINE_WRITE_RUNS(write_position_runs, result, i64)
#endif

INLINE void write_tile_by_runs(LOCAL workspace *shared, row_ends ends, run own, const u32 *taken,
                               const result *carried) {
    if (ends.writes_keys) write_key_runs(shared->ordered.keys, ends.keys_to, own);
    if (!CARRIES) return;
    order_carried(shared, taken, carried);
#if CARRIES == CARRIES_POSITIONS
    if (ends.is_last)
        write_position_runs(shared->ordered.carried, ends.positions_to, own);
    else
#endif
        write_carried_runs(shared->ordered.carried, ends.carried_to, own);
}

/* A group takes one tile. Tickets make sure that the tiles before it have started. */
RESIDENT_KERNEL {
    SHARED workspace shared;
    SHARED u32 ticket;
    const int digit = (int)plan.digit;
    if (thread_index() == 0) ticket = fetch_add(&ledger->tickets[digit], 1u);
    const route way = route_of(ledger, plan);
    if (!way.is_needed) return;
    group_barrier();
    const i64 tile = ticket, row = divide_i64(tile, plan.parts), start = (tile - row * plan.parts.value) * TILE;
    const int count = (int)smaller(TILE, plan.length - start);
    const row_ends ends = ends_of(row, way PARAMETERS(PASS));
    GLOBAL volatile mark_word *mark =
        (GLOBAL mark_word *)(counts_of(ledger) + plan.marks_at) + tile * RADIX + thread_index();

    value keys[PIECES];
    load_keys(ends.keys_from + start, count, keys);
    run own = {.count = count_keys(&shared, keys, digit)};
    if (!start) {
        own.before = sum_below(&shared, counts_of(ledger)[(row * DIGITS + digit) * RADIX + thread_index()]);
        group_barrier();
    }
    *mark = mark_of(start ? MARK_COUNT : MARK_END, way, own.before + own.count);
    own.first_slot = allot_slots(&shared, own.count);

    u32 taken[PIECES];
    result carried[PIECES];
    order_keys(&shared, keys, digit, taken);
    load_carried(ends, start, count, carried);
    if (start) {
        own.before = look_back(mark, way);
        *mark = mark_of(MARK_END, way, own.before + own.count);
    }
    shared.leaps[thread_index()] = own.before - own.first_slot;
    if (group_any(own.count > LONGEST_RUN || count < TILE) || !LONGEST_RUN)
        write_tile(&shared, ends, count, digit, taken, carried);
    else
        write_tile_by_runs(&shared, ends, own, taken, carried);
}
