/* What a radix sort's two kernels share. Their source is always a stored array, `in0`. */
#define RADIX_PARAMETERS(X) \
    X(radix_plan, plan) X(GLOBAL ledger_head *, ledger) X(GLOBAL value *, last_keys) X(GLOBAL value *, other_keys)

#define WORD_DIGITS (WORD_BITS / 8)
#define DIGITS (WORDS * WORD_DIGITS)

/* A count of keys, or a place in a row. */
typedef JOIN(u, COUNT_BITS) place;

#define count_one(counter) atomic_add(counter, 1u)

INLINE u32 digit_of_word(word bits, int digit) {
#if HAS_WARPS && WORD_BITS == 64
    return permute((u32)bits, (u32)(bits >> 32), digit) & 255;
#elif HAS_WARPS
    return permute(bits, 0, 0x4440 + digit);
#else
    return (u32)(bits >> 8 * digit) & 255;
#endif
}

INLINE u32 digit_of(value key, int digit) {
    return digit_of_word(word_of(key, WORDS > 1 && digit < WORD_DIGITS), digit & (WORD_DIGITS - 1));
}

INLINE GLOBAL place *counts_of(GLOBAL ledger_head *ledger) { return (GLOBAL place *)(ledger + 1); }

/* A digit in which no keys differ needs no pass, which only the device knows: so it chooses the buffers too. */
typedef struct {
    bool is_needed, is_last;
    bool fills_last; /* it writes the buffers that the last pass does */
    int passes_before;
} route;

INLINE route route_of(GLOBAL const ledger_head *ledger, radix_plan plan) {
    const int digit = (int)plan.digit;
    u32 needed = ledger->varying | 1;
    /* Keys that start in place lie where an odd or even number of passes, as DIGITS is, must find them. */
    if (plan.starts_in_place && (count_bits(needed) ^ DIGITS) & 1) needed |= needed + 1;
    route made;
    made.is_needed = needed >> digit & 1;
    made.is_last = needed >> digit == 1;
    made.fills_last = count_bits(needed >> digit) & 1;
    made.passes_before = count_bits(needed & ((1u << digit) - 1));
    return made;
}
