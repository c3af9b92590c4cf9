/* Powers to odd moduli, a team for each row, by fixed windows: so all threads take the same path whatever their
   exponents. A row of `results` starts as a seed, which SEED_SQUARINGS turn into R^2.

   Each row has a table of 2^window_bits powers of its base, and one more entry that keeps its value between launches.
 */
#define PARAMETERS(X)            \
    X(GLOBAL u32 *, results)     \
    X(GLOBAL digit *, tables)    \
    X(GLOBAL const u32 *, bases) \
    X(GLOBAL const u32 *, exponents) X(GLOBAL const u32 *, moduli) X(const batch_plan, plan)

enum { BASE, EXPONENT };

/* The 64 bits from bit `at`, with zeros beyond the number's end. */
INLINE u64 bits_at(GLOBAL const u32 *words, int count, int at) {
    const int word = at / 32, shift = at % 32;
    const u64 low = word < count ? words[word] : 0, middle = word + 1 < count ? words[word + 1] : 0;
    const u64 high = word + 2 < count ? words[word + 2] : 0;
    return (middle << 32 | low) >> shift | high << 32 << (32 - shift);
}

INLINE void read_number(number *to, GLOBAL const u32 *words, int count) {
    UNROLL
    for (int k = 0; k < DIGITS; k++)
        to->digits[k] = (digit)(bits_at(words, count, (team_member() * DIGITS + k) * DIGIT_BITS) & DIGIT_MASK);
}

INLINE void load_entry(number *to, GLOBAL const digit *table, int entry) {
    UNROLL
    for (int k = 0; k < DIGITS; k++) to->digits[k] = table[(entry * DIGITS + k) * TEAM + team_member()];
}

INLINE void store_entry(GLOBAL digit *table, int entry, const number *from) {
    UNROLL
    for (int k = 0; k < DIGITS; k++) table[(entry * DIGITS + k) * TEAM + team_member()] = from->digits[k];
}

/* One word of the number that the team has shared. */
INLINE u32 shared_word(const ring *ring, int word) {
    u64 bits = 0;
    for (int k = 32 * word / DIGIT_BITS; k * DIGIT_BITS < 32 * word + 32; k++) {
        const u64 value = (u64)ring->factors[k % DIGITS * GROUP + team_leader() + k / DIGITS];
        const int shift = k * DIGIT_BITS - 32 * word;
        bits |= shift < 0 ? value >> -shift : value << shift;
    }
    return (u32)bits;
}

/* A number that has left Montgomery's form is at most the modulus, which stands for 0. */
INLINE void write_result(const ring *ring, GLOBAL u32 *result, GLOBAL const u32 *modulus, int words) {
    int equal = 0;
    while (equal < words && shared_word(ring, equal) == modulus[equal]) equal++;
    for (int word = team_member(); word < words; word += TEAM)
        result[word] = equal == words ? 0 : shared_word(ring, word);
}

/* One row's work. The first steps turn R^2, kept in entry 0, and the base, in entry 1, into entries 1, 2 and so on
   and at last 0; each later one takes a window of the exponent; and the last leaves Montgomery's form. */
typedef struct power {
    GLOBAL digit *table;
    GLOBAL const u32 *exponent;
    int exponent_words, window_bits, entries, last_step;
} power;

INLINE int window_of(const power *power, int step) {
    const int at = (power->last_step - 1 - step) * power->window_bits;
    return (int)bits_at(power->exponent, power->exponent_words, at) & (power->entries - 1);
}

/* All steps share one copy of the product's code. */
INLINE void take_step(const ring *ring, const power *power, int step, number *x) {
    const bool is_window = step >= power->entries && step < power->last_step;
    if (step == power->entries - 1) load_entry(x, power->table, 0);
    if (step == power->entries) load_entry(x, power->table, window_of(power, step - 1));
    ROLLED
    for (int k = is_window ? power->window_bits : step == 0 ? SEED_SQUARINGS : 0; k > 0; k--) ring_square(ring, x);
    if (step == 0) store_entry(power->table, 0, x);

    number other;
    load_entry(&other, power->table, is_window ? window_of(power, step) : 1);
    if (step == power->entries - 1 || step == power->last_step) {
        UNROLL
        for (int k = 0; k < DIGITS; k++) other.digits[k] = k == 0 && team_member() == 0;
    }
    ring_multiply(ring, x, &other);
    if (step < power->entries) store_entry(power->table, (step + 1) & (power->entries - 1), x);
}

/* Teams beyond the last row repeat it, since the whole group must keep in step. */
RESIDENT_KERNEL {
    SHARED factor factors[DIGITS * GROUP];
    SHARED u64 board[GROUP];
    const i64 team = (group_index() * GROUP + thread_index()) / TEAM;
    const i64 row = smaller(plan.first_row + team, plan.end_row - 1);
    const int entries = 1 << plan.window_bits;
    GLOBAL u32 *const result = results + row * plan.words;
    GLOBAL const u32 *const modulus = moduli + row * plan.words;
    const power power = {tables + team * (entries + 1) * (TEAM * DIGITS),
                         exponents + row * plan.layouts[EXPONENT].stride,
                         plan.layouts[EXPONENT].words,
                         plan.window_bits,
                         entries,
                         entries + plan.windows - 1};
    ring ring;
    ring.factors = factors;
    ring.board = board;
    number x;
    read_number(&x, modulus, plan.words);
    ring_set_modulus(&ring, &x);
    if (plan.first_step == 0) {
        read_number(&x, bases + row * plan.layouts[BASE].stride, plan.layouts[BASE].words);
        store_entry(power.table, 1, &x);
        read_number(&x, result, plan.words);
    } else {
        load_entry(&x, power.table, entries);
    }

    for (int step = plan.first_step; step < plan.end_step; step++) take_step(&ring, &power, step, &x);

    store_entry(power.table, entries, &x);
    share_factors(&ring, &x);
    if (plan.end_step > power.last_step && plan.first_row + team < plan.end_row)
        write_result(&ring, result, modulus, plan.words);
}
