/* Adds to floating-point bins on a GPU. An exact sum can be split in any way, so each group keeps what it can in a
   cache in its own memory, and adds that to the bins at its end.

   The cache has CACHE_SLOTS tags, and as many slots of CACHE_DIGITS digits. The first number to reach a tag claims it
   for its bin, and for the digits around its own. Where bins are few, a tag has 2^spread slots, so that neighbouring
   threads do not queue for one. */

/* A tag's low bits are 1 more than the place of the slot's lowest digit, and the rest count how often the tags had
   gone round before its bin. No slot takes numbers from TOP_PLACE up, where the infinities lie. */
enum { PLACE_BITS = 7, TOP_PLACE = 63, PLACES_TAKEN = CACHE_DIGITS - 2 };

/* These add 32 bits to a digit, and give the carry. */
INLINE int carry_of(u32 digit, u32 value) { return (digit ^ 0x80000000u) + value < value; }
INLINE int add_local_digit(LOCAL u32 *digit, u32 value) { return carry_of(atomic_add(digit, value), value); }
INLINE int add_global_digit(GLOBAL u32 *digit, u32 value) {
    return value ? carry_of(atomic_add(digit, value), value) : 0;
}

/* Adds a number to three digits, and gives what is left, which is seldom anything. This is straight code, since a loop
   that ends on an atomic's result splits a warp for good: on an H100 that left 12 threads of 32 at work. */
#define DEFINE_DIGITS(name, space)                                                                     \
    INLINE i64 name##_digits(space u32 *digits, i64 stride, u64 bits, i64 size, u32 place) {           \
        const i64 whole = bits & SIGN_BIT ? -size : size;                                              \
        i64 rest = (whole >> 1 >> (31 - place % 32)) + name##_digit(digits, (u32)whole << place % 32); \
        rest = (rest >> 32) + name##_digit(digits + stride, (u32)rest);                                \
        return (i32)(rest >> 32) + (i64)name##_digit(digits + 2 * stride, (u32)rest);                  \
    }
DEFINE_DIGITS(add_global, GLOBAL)
DEFINE_DIGITS(add_local, LOCAL)

INLINE void carry_on(GLOBAL u32 *bin, i64 count, int at, i64 rest) {
    ROLLED
    for (; rest; at++) rest = (rest >> 32) + add_global_digit(bin + at * count, (u32)rest);
}

INLINE void add_uncached(GLOBAL u32 *bin, i64 count, f64 number) {
    const u64 bits = bits_of(number);
    if ((bits & INFINITE_BITS) == INFINITE_BITS) {
        GLOBAL u32 *const flags = bin + LIMBS * count;
        const u32 own = (number < 0 ? 0 : PLUS_INFINITY) | (number > 0 ? 0 : MINUS_INFINITY);
        if (own & ~*(volatile GLOBAL u32 *)flags) atomic_or(flags, own);
    } else if (bits & ~SIGN_BIT) {
        int place;
        const i64 size = (i64)digits_of(bits, &place);
        carry_on(bin, count, place / 32 + 3, add_global_digits(bin + place / 32 * count, count, bits, size, place));
    }
}

INLINE u32 claim(LOCAL u32 *tag, u32 lap, int at) {
    const u32 own = (lap << PLACE_BITS) + 1 + min(max(at - 1, 0), TOP_PLACE - PLACES_TAKEN);
    const u32 rival = atomic_cmpxchg(tag, 0u, own);
    return rival ? rival : own;
}

/* No card holds more bins than 32 bits can count, since each takes 276 bytes. The `place` of 0 and of subnormal numbers
   wraps round to one that no slot takes. */
INLINE void add_exactly(GLOBAL u32 *bins, i64 count, LOCAL u32 *cache, int spread, u32 bin, f64 number) {
    const u64 bits = bits_of(number), leading = (u64)1 << FRACTION;
    const u32 place = (u32)((bits & INFINITE_BITS) >> FRACTION) - 1, at = place / 32 % (1 << PLACE_BITS);
    const u32 lap = bin / CACHE_SLOTS, slot = bin % CACHE_SLOTS << spread | (thread_index() & ((1 << spread) - 1));
    const bool fits_a_tag = !(lap >> (32 - PLACE_BITS));
    u32 tag = *(volatile LOCAL u32 *)(cache + bin % CACHE_SLOTS);
    if (!tag && at < TOP_PLACE && fits_a_tag) tag = claim(cache + bin % CACHE_SLOTS, lap, at);
    const u32 offset = (lap << PLACE_BITS) + 1 + at - tag;
    if (offset < PLACES_TAKEN && fits_a_tag)
        carry_on(bins + bin, count, at + 3,
                 add_local_digits(cache + (offset + 1) * CACHE_SLOTS + slot, CACHE_SLOTS, bits,
                                  bits % leading + leading, place));
    else
        add_uncached(bins + bin, count, number);
}

/* The whole group calls it, after a barrier. A tag's slots are added up first, since all groups queue for its bin. */
INLINE void empty_cache(GLOBAL u32 *bins, i64 count, LOCAL u32 *cache, int spread) {
    const int tags = CACHE_SLOTS >> spread, last = (1 << spread) - 1;
    ROLLED
    for (int k = thread_index(); k < CACHE_DIGITS * tags; k += GROUP) {
        const u32 own = k & (tags - 1), digit = ((u32)k << spread) / CACHE_SLOTS, tag = cache[own];
        if (!tag) continue;
        i64 total = 0;
        ROLLED
        for (int turn = 0; turn <= last; turn++) total += (i32)cache[CACHE_SLOTS + (k << spread) + ((k + turn) & last)];
        carry_on(bins + ((tag >> PLACE_BITS) * CACHE_SLOTS + own), count, tag % (1 << PLACE_BITS) - 1 + digit, total);
    }
}
