/* A transform of L points evaluates its polynomial at the turns (f + offset) / L. A column's offset is 0, or a half if
   negacyclic. A row's is the turn at which its columns were evaluated, and a part's is that of the middle pass.

   In a stage of radix r with B blocks, the block of frequency f multiplies its input i by the turn
   i * (f + offset) / (B * r). Rows differ in their offsets, so they have roots for the offset 0, and a shift for each
   row and i. After the first stage a shift is near 1, and is kept less 1, which makes the product nearly exact. */
#include "tables.h"

#include <stdlib.h>

#include "report.h"
#include "turn.h"

typedef struct point {
    double re, im;
} point;

static point rounded(root exact) { return (point){(double)exact.re, (double)exact.im}; }

static shoal_array *upload(shoal_type type, void *values, int64_t count) {
    shoal_array *made = shoal_create(type, 1, &count, values);
    free(values);
    return made;
}

static shoal_array *make_roots(const pass *pass, int half_steps) {
    const int *radices = pass->radices;
    point *roots = allocated(malloc(STAGES * sizeof *roots * (size_t)pass_length(pass))), *next = roots;
    for (int stage = 0, blocks = 1; stage < STAGES; blocks *= radices[stage++])
        for (int i = 0; i < radices[stage]; i++)
            for (int block = 0; block < blocks; block++) {
                const int64_t frequency = stage < 2 ? block : block / radices[1] + block % radices[1] * radices[0];
                *next++ = rounded(turn_by(i * (2 * frequency + half_steps), (int64_t)2 * blocks * radices[stage]));
            }
    return upload(SHOAL_COMPLEX128, roots, next - roots);
}

static shoal_array *make_middle_roots(const plan *plan, int couples, int half_steps) {
    point *roots = allocated(malloc(sizeof *roots * (size_t)couples * (size_t)plan->middle)), *next = roots;
    for (int64_t couple = 0; couple < couples; couple++)
        for (int i = 0; i < plan->middle; i++)
            *next++ = rounded(turn_by(i * (2 * couple + half_steps), (int64_t)2 * plan_height(plan) * plan->middle));
    return upload(SHOAL_COMPLEX128, roots, next - roots);
}

static shoal_array *make_shifts(const plan *plan, int couples, int half_steps) {
    const int *radices = plan->rows.radices;
    const int64_t height = plan_height(plan), parts = (int64_t)couples * plan->middle;
    point *shifts = allocated(malloc(sizeof *shifts * (size_t)(parts * (radices[0] + radices[1] + radices[2]))));
    point *next = shifts;
    for (int64_t part = 0; part < parts; part++) {
        const int64_t offset = 2 * (part % plan->middle * height + part / plan->middle) + half_steps;
        int64_t whole = 2 * height * plan->middle;
        for (int stage = 0; stage < STAGES; stage++) {
            whole *= radices[stage];
            for (int i = 0; i < radices[stage]; i++) {
                const root shift = turn_by(i * offset, whole);
                *next++ = rounded((root){shift.re - (stage > 0), shift.im});
            }
        }
    }
    return upload(SHOAL_COMPLEX128, shifts, next - shifts);
}

/* How far a word's start lies above word * bits / length, in units of 1 / length. */
static int64_t phase_of(const weighting *of, int64_t word) {
    return word_start(of, word) * of->length - word * of->bits;
}

static long double weight_of(const weighting *of, long double k_excess, int64_t word) {
    return exp2l((phase_of(of, word) - word * k_excess) / of->length);
}

/* A thread's words start in its own row, one of the first `span`, and lie `span` rows apart. The threads' inverses also
   undo the transforms' scale, and multiply by k. */
static shoal_array *make_weights(const weighting *of, const plan *plan) {
    const int64_t radix = plan->columns.radices[0], span = plan_height(plan) / radix;
    const int64_t row_words = (int64_t)2 * plan_width(plan), count = 2 * (span + radix * row_words);
    const long double k = (long double)of->k, k_excess = log2l(ldexpl(k, -of->k_bits));
    double *table = allocated(malloc(sizeof *table * (size_t)count)), *next = table;
    for (int64_t row = 0; row < span; row++) {
        const long double weight = weight_of(of, k_excess, row * row_words);
        *next++ = (double)weight;
        *next++ = (double)(2 * k / of->length / weight);
    }
    for (int64_t first = 0; first < row_words; first += 4)
        for (int64_t i = 0; i < radix; i++, next += 8)
            for (int word = 0; word < 4; word++) {
                const long double weight = weight_of(of, k_excess, i * span * row_words + first + word);
                next[word] = (double)weight;
                next[4 + word] = (double)(1 / weight);
            }
    return upload(SHOAL_FLOAT64, table, count);
}

/* A weight is halved where the phases of its two factors together pass a whole bit. */
static shoal_array *make_marks(const weighting *of, const plan *plan) {
    const int64_t height = plan_height(plan), row_words = of->length / height, wide_phases = of->bits % of->length;
    const int64_t radix = plan->columns.radices[0], span = height / radix, strip_entries = (radix + 3) / 4 * span;
    uint32_t *marks = allocated(calloc((size_t)(row_words / 4 * strip_entries), sizeof *marks));
    for (int64_t row = 0; row < height; row++) {
        const int64_t i = row / span, thread_phase = phase_of(of, row % span * row_words);
        uint32_t *own = marks + i / 4 * span + row % span;
        for (int64_t word = 0, phase = phase_of(of, row * row_words); word < row_words; word++) {
            const uint32_t is_halved = phase < thread_phase, is_wide = phase < wide_phases;
            own[word / 4 * strip_entries] |= (is_halved | is_wide << 4) << (i % 4 * 8 + word % 4);
            phase += (is_wide ? of->length : 0) - wide_phases;
        }
    }
    return upload(SHOAL_UINT32, marks, row_words / 4 * strip_entries);
}

int tables_create(const weighting *weighting, const plan *plan, tables *made) {
    const int half_steps = weighting->c > 0, couples = couples_of(weighting, plan);
    made->column_roots = make_roots(&plan->columns, half_steps);
    made->middle_roots = make_middle_roots(plan, couples, half_steps);
    made->row_roots = make_roots(&plan->rows, 0);
    made->row_shifts = make_shifts(plan, couples, half_steps);
    made->marks = make_marks(weighting, plan);
    made->weights = make_weights(weighting, plan);
    const bool has_roots = made->column_roots && made->middle_roots && made->row_roots && made->row_shifts;
    return has_roots && made->weights && made->marks ? 0 : fail_library();
}

void tables_free(tables *tables) {
    shoal_free(tables->column_roots);
    shoal_free(tables->middle_roots);
    shoal_free(tables->row_roots);
    shoal_free(tables->row_shifts);
    shoal_free(tables->weights);
    shoal_free(tables->marks);
}
