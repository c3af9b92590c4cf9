/* A squaring is two launches, one on the rows and one on the columns, and two more if the rows must be cut. */
#include "fused.h"

#include <math.h>
#include <shoal.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.h"
#include "report.h"
#include "tables.h"
#include "tuning.h"

struct fused {
    weighting weighting;
    recipe recipe;
    tables tables;
    shoal_kernel *kernels[KERNELS]; /* one that failed is tried again when it is needed, to get the cause */
    shoal_array *spectrum, *other_spectrum, *boxes, *turns, *worst;

    shoal_recording *recording; /* of RECORDED_SQUARINGS, with `recorded_addend` */
    int recorded_addend;
    bool is_recording;
};

#define ARRAY shoal_value_array
#define WHOLE shoal_value_signed
#define REAL shoal_value_real
#define LAUNCH(fused, name, groups, ...) \
    launch(fused, name, groups, sizeof(shoal_value[]){__VA_ARGS__} / sizeof(shoal_value), (shoal_value[]){__VA_ARGS__})

static int launch(fused *fused, kernel_name name, int64_t groups, int count, const shoal_value *arguments) {
    if (!fused->kernels[name]) fused->kernels[name] = kernel_make(&fused->recipe, name);
    const shoal_kernel *kernel = fused->kernels[name];
    const int status = fused->is_recording ? shoal_recording_add(fused->recording, kernel, groups, count, arguments)
                                           : shoal_kernel_launch(kernel, groups, count, arguments);
    return status ? fail_library() : 0;
}

static int64_t strips(const fused *fused) { return plan_width(&fused->recipe.plan) / 2; }

static int enter(fused *fused, const shoal_array *words, const shoal_array *spectrum) {
    const tables *tables = &fused->tables;
    return LAUNCH(fused, ENTER, strips(fused), ARRAY(spectrum), ARRAY(tables->column_roots), ARRAY(tables->weights),
                  ARRAY(tables->marks), ARRAY(words));
}

static int leave(fused *fused, shoal_array *sums) {
    const tables *tables = &fused->tables;
    return LAUNCH(fused, LEAVE, strips(fused), ARRAY(fused->spectrum), ARRAY(tables->column_roots),
                  ARRAY(tables->weights), ARRAY(tables->marks), ARRAY(sums), ARRAY(fused->worst));
}

static int carry_columns(fused *fused, int addend) {
    const weighting *of = &fused->weighting;
    const tables *tables = &fused->tables;
    return LAUNCH(fused, CARRY_COLUMNS, strips(fused) + 1, ARRAY(fused->spectrum), ARRAY(tables->column_roots),
                  ARRAY(tables->weights), ARRAY(tables->marks), ARRAY(fused->boxes), ARRAY(fused->turns),
                  ARRAY(fused->worst), WHOLE(of->bits / of->length), REAL((double)of->k), REAL(1 / (double)of->k),
                  WHOLE(of->k_bits), WHOLE(addend), WHOLE(0));
}

static int cut_rows(fused *fused, const shoal_array *spectrum, bool is_forward) {
    const plan *plan = &fused->recipe.plan;
    if (plan->middle == 1) return 0;
    const int64_t threads = (int64_t)2 * fused->recipe.couples * pass_length(&plan->rows);
    return LAUNCH(fused, CUT_ROWS, (threads + CUTTING_THREADS - 1) / CUTTING_THREADS, ARRAY(spectrum),
                  ARRAY(fused->tables.middle_roots), WHOLE(is_forward));
}

/* By the other spectrum, or by itself if that is NULL. */
static int multiply_rows(fused *fused, const shoal_array *other) {
    const int64_t parts = (int64_t)fused->recipe.couples * fused->recipe.plan.middle;
    if (other) TRY(cut_rows(fused, other, true));
    TRY(cut_rows(fused, fused->spectrum, true));
    TRY(LAUNCH(fused, other ? MULTIPLY_ROWS : SQUARE_ROWS, parts, ARRAY(fused->spectrum),
               ARRAY(fused->tables.row_roots), ARRAY(fused->tables.row_shifts), other ? ARRAY(other) : WHOLE(0)));
    return cut_rows(fused, fused->spectrum, false);
}

static int square_spectrum(fused *fused, int64_t count, int addend) {
    for (int64_t done = 0; done < count; done++) {
        TRY(multiply_rows(fused, NULL));
        TRY(carry_columns(fused, addend));
    }
    return 0;
}

static int replay_squarings(fused *fused, int64_t times, int addend) {
    if (!fused->recording || fused->recorded_addend != addend) {
        shoal_recording_free(fused->recording);
        fused->recording = shoal_recording_create();
        fused->recorded_addend = addend;
        fused->is_recording = true;
        const int status = square_spectrum(fused, RECORDED_SQUARINGS, addend);
        fused->is_recording = false;
        if (status) return status;
    }
    return shoal_recording_replay(fused->recording, times) ? fail_library() : 0;
}

/* How many of a strip's four words a carry must pass through, to leave the next one hardly larger than a balanced
   word; or 0 if three are too few. A sum's root mean square is about k * sqrt(length) * 4^width / 6. */
static int carry_depth(const weighting *of) {
    const double width = (double)of->bits / (double)of->length, narrow = floor(width);
    const double sum_bits = log2((double)of->k * sqrt((double)of->length) / 6) + 2 * width;
    if (of->k_bits > 2 * narrow) return 0;
    for (int depth = 1; depth <= 3; depth++)
        if (sum_bits - (depth + 1) * narrow <= narrow - 5) return depth;
    return 0;
}

static shoal_array *zeros(shoal_type type, int64_t count) {
    void *nothing = allocated(calloc((size_t)count, sizeof(int64_t)));
    shoal_array *made = shoal_create(type, 1, &count, nothing);
    free(nothing);
    return made;
}

/* Its last band may be only partly used. */
static shoal_array *make_spectrum(const fused *fused) {
    return shoal_empty(SHOAL_COMPLEX128, 4 * strips(fused) * (fused->recipe.couples + fused->recipe.plan.band - 1));
}

static int prepare(fused *fused, bool may_carry) {
    const weighting *weighting = &fused->weighting;
    recipe *recipe = &fused->recipe;
    card card;
    if (shoal_kernel_limits(NULL, NULL, &card.largest_group) || shoal_kernel_local_memory(NULL, &card.local_bytes))
        return fail_library();
    if (!plan_choose(weighting->length, &card, &recipe->plan))
        return fail("this device's groups are too small for a transform of %lld words: use --path plain",
                    (long long)weighting->length);
    recipe->couples = couples_of(weighting, &recipe->plan);
    recipe->is_negacyclic = weighting->c > 0;
    recipe->depth = may_carry ? carry_depth(weighting) : 0;
    kernels_make(recipe, fused->kernels);
    TRY(tables_create(weighting, &recipe->plan, &fused->tables));
    fused->spectrum = make_spectrum(fused);
    fused->boxes = zeros(SHOAL_INT64, (strips(fused) + 1) * plan_height(&recipe->plan));
    fused->turns = zeros(SHOAL_INT32, 1);
    fused->worst = zeros(SHOAL_INT32, 1);
    return fused->spectrum && fused->boxes && fused->turns && fused->worst ? 0 : fail_library();
}

int fused_create(const weighting *weighting, bool may_carry, fused **made) {
    *made = allocated(calloc(1, sizeof **made));
    (*made)->weighting = *weighting;
    const int status = prepare(*made, may_carry);
    if (status) {
        fused_free(*made);
        *made = NULL;
    }
    return status;
}

void fused_free(fused *fused) {
    if (!fused) return;
    shoal_recording_free(fused->recording);
    for (int name = 0; name < KERNELS; name++) shoal_kernel_free(fused->kernels[name]);
    tables_free(&fused->tables);
    shoal_free(fused->spectrum);
    shoal_free(fused->other_spectrum);
    shoal_free(fused->boxes);
    shoal_free(fused->turns);
    shoal_free(fused->worst);
    free(fused);
}

int fused_multiply(fused *fused, const shoal_array *a, const shoal_array *b, shoal_array *sums) {
    if (a == b) return fused_square(fused, a, 1, 0, sums);
    if (!fused->other_spectrum) fused->other_spectrum = make_spectrum(fused);
    TRY(enter(fused, b, fused->other_spectrum));
    TRY(enter(fused, a, fused->spectrum));
    TRY(multiply_rows(fused, fused->other_spectrum));
    return leave(fused, sums);
}

bool fused_can_carry(const fused *fused) { return fused->recipe.depth > 0; }

int fused_square(fused *fused, const shoal_array *words, int64_t count, int addend, shoal_array *sums) {
    const int64_t replays = (count - 1) / RECORDED_SQUARINGS;
    TRY(enter(fused, words, fused->spectrum));
    if (replays) TRY(replay_squarings(fused, replays, addend));
    TRY(square_spectrum(fused, count - 1 - replays * RECORDED_SQUARINGS, addend));
    TRY(multiply_rows(fused, NULL));
    return leave(fused, sums);
}

int fused_round_off(fused *fused, double *worst) {
    const int32_t zero = 0;
    int32_t high_half;
    if (shoal_read(fused->worst, &high_half, 1) || shoal_write(fused->worst, &zero, 1)) return fail_library();
    const uint64_t bits = (uint64_t)high_half << 32;
    memcpy(worst, &bits, sizeof bits);
    if (!(*worst <= 0.5)) *worst = 0.5;
    return 0;
}
