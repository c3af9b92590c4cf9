/* The kernel that gives each row to one thread. OPERATION is its function, and `number` is shoal/big.h's type of WORDS
   limbs. Operands and results are named by their places in the call. */
#define PARAMETERS(X)              \
    X(GLOBAL u32 *, first_result)  \
    X(GLOBAL u32 *, second_result) \
    X(GLOBAL const u32 *, a)       \
    X(GLOBAL const u32 *, b) X(GLOBAL const u32 *, c) X(GLOBAL batch_report *, report) X(const batch_plan, plan)
#define BIG(name, ...) BIG_CALL(shoal_big_##name, __VA_ARGS__)

typedef struct row {
    i64 index;
    GLOBAL u32 *results[BATCH_RESULTS];
    GLOBAL const u32 *operands[BATCH_OPERANDS];
    GLOBAL batch_report *report;
    batch_plan plan;
} row;

/* The widest piece that divides a number. A card moves it with one instruction. */
#define PIECE_WORDS (WORDS % 4 == 0 ? 4 : WORDS % 2 == 0 ? 2 : 1)
#ifdef CPU
#define PIECE_ALIGNMENT
#else
#define PIECE_ALIGNMENT __attribute__((aligned(4 * PIECE_WORDS)))
#endif
typedef struct PIECE_ALIGNMENT piece {
    u32 words[PIECE_WORDS];
} piece;

INLINE number read_number(GLOBAL const u32 *words) {
    number x;
    UNROLL
    for (int k = 0; k < WORDS / PIECE_WORDS; k++) {
        const piece part = ((GLOBAL const piece *)words)[k];
        UNROLL
        for (int word = 0; word < PIECE_WORDS; word++) x.limb[k * PIECE_WORDS + word] = part.words[word];
    }
    return x;
}

/* A row of a result, or with products half of one. */
INLINE void write_number(GLOBAL u32 *result, i64 index, number x) {
    UNROLL
    for (int k = 0; k < WORDS / PIECE_WORDS; k++) {
        piece part;
        UNROLL
        for (int word = 0; word < PIECE_WORDS; word++) part.words[word] = x.limb[k * PIECE_WORDS + word];
        ((GLOBAL piece *)(result + index * WORDS))[k] = part;
    }
}

INLINE GLOBAL const u32 *words_of(const row *row, int place) {
    return row->operands[place] + row->index * row->plan.layouts[place].stride;
}

/* An operand's words from `first` on, with zeros after its last. */
INLINE number part_of(const row *row, int place, int first) {
    number x;
    UNROLL
    for (int k = 0; k < WORDS; k++)
        x.limb[k] = first + k < row->plan.layouts[place].words ? words_of(row, place)[first + k] : 0;
    return x;
}

INLINE number operand(const row *row, int place) {
    if (row->plan.layouts[place].words == WORDS) return read_number(words_of(row, place));
    return part_of(row, place, 0);
}

INLINE void give(const row *row, int place, number x) { write_number(row->results[place], row->index, x); }
INLINE GLOBAL i8 *byte_of(const row *row, int place) { return (GLOBAL i8 *)row->results[place] + row->index; }

INLINE number small_number(u32 value) {
    number x;
    BIG(set, &x, value);
    return x;
}
INLINE b8 equals_limb(number x, u32 value) { return BIG(compare_limb, x, value) == 0; }

/* Nearly every row finds the mark high enough already, and is spared the atomic. */
INLINE void raise_mark(GLOBAL int *mark, int value) {
#ifdef CPU
    int seen = __atomic_load_n(mark, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(mark, &seen, value, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#else
    if (*mark < value) atomic_max(mark, value);
#endif
}

INLINE void refuse(const row *row) { raise_mark(&row->report->fault, (int)(row->plan.end_row - row->index)); }

INLINE void OPERATION(const row *row);

KERNEL {
    row row = {0, {first_result, second_result}, {a, b, c}, report, plan};
    const i64 first = plan.first_row + group_index() * plan.group_rows;
#ifdef CPU
    for (row.index = first; row.index < smaller(first + plan.group_rows, plan.end_row); row.index++) OPERATION(&row);
#else
    row.index = first + thread_index();
    if (row.index < plan.end_row) OPERATION(&row);
#endif
}
