#include "ring.h"

#include <inttypes.h>
#include <shoal.h>
#include <stdlib.h>

#include "carry.h"
#include "count.h"
#include "fold.h"
#include "fused/fused.h"
#include "host.h"
#include "plain.h"
#include "report.h"
#include "tuning.h"
#include "words.h"

enum { FEWEST_DEVICE_BITS = 1000 };

/* Past this no length could do, and the arithmetic of layouts could overflow. */
static const int64_t MOST_BITS = (int64_t)WIDEST_WORD * LONGEST_LENGTH;

struct ring {
    mpz_t modulus;
    int register_count;
    mpz_t *numbers; /* the registers of a small ring, which has none of the rest */

    layout layout;
    mpz_t scale;
    shoal_array **words, *sums;
    plain *plain; /* one of these two */
    fused *fused;
    fold fold;
};

void modulus_set(mpz_t modulus, form form) {
    mpz_set_ui(modulus, form.k);
    mpz_mul_2exp(modulus, modulus, (mp_bitcnt_t)form.n);
    (form.c > 0 ? mpz_add_ui : mpz_sub_ui)(modulus, modulus, 1);
}

static bool is_small(form form) {
    const int k_bits = form.k == 1 && form.c < 0 ? 0 : bit_length(form.k);
    return form.n < FEWEST_DEVICE_BITS - k_bits;
}

static bool is_tuned(ring_path path) {
    int is_gpu;
    return path == PATH_TUNED || (path == PATH_BEST && !shoal_device_size(NULL, &is_gpu, NULL) && is_gpu);
}

/* ---- Lengths ---- */

static double precision_of(ring_path path) {
    return is_tuned(path) ? TUNED_PRECISION : is_on_host() ? FFTW_PRECISION : CARD_FFT_PRECISION;
}

int64_t ring_first_length(form form, ring_path path) {
    if (is_small(form)) return SHORTEST_LENGTH;
    if (form.n > MOST_BITS) return 0;
    const double precision = precision_of(path);
    for (int64_t length = SHORTEST_LENGTH; length; length = length_after(length)) {
        const layout layout = layout_choose(form, length, precision);
        if (layout_spare_bits(&layout, precision) >= 0) return length;
    }
    return 0;
}

int64_t ring_next_length(form form, int64_t length) {
    const int64_t next = length_after(length);
    return is_small(form) || form.n >= NARROWEST_WORD * next ? next : 0;
}

static int choose_layout(form form, int64_t length, ring_path path, layout *chosen) {
    const int64_t safe = ring_first_length(form, path);
    if (!safe)
        return fail_usage("%" PRIu64 "*2^%" PRId64 "%+d is too large for the longest transform, of %d words", form.k,
                          form.n, form.c, LONGEST_LENGTH);
    const char *fault = "does not exist";
    if (length_exists(length)) {
        *chosen = layout_choose(form, length, precision_of(path));
        const int64_t bits = chosen->weighting.bits;
        if (bits >= NARROWEST_WORD * length && bits <= WIDEST_WORD * length) return 0;
        fault = bits > WIDEST_WORD * length ? "is far too short" : "is far too long";
    }
    return fail_usage("a transform of %" PRId64 " words %s: %" PRIu64 "*2^%" PRId64 "%+d takes %" PRId64, length, fault,
                      form.k, form.n, form.c, safe);
}

/* ---- Making and freeing ---- */

/* Only some cards that OpenCL reaches lack doubles. Their compilers would not say so plainly. */
static int check_device(bool tuned) {
    int is_gpu;
    if (shoal_device_size(NULL, &is_gpu, NULL)) return fail_library();
    if (tuned && is_on_host())
        return fail_usage("the tuned path needs CUDA or OpenCL: choose such a device, or the plain path");
    double sum;
    if (!is_gpu || !shoal_eval_read(&sum, 1, "sum(arange(2.0))")) return 0;
    return fail("this test needs double precision, which --device cpu always has: %s", shoal_error());
}

static int start_on_device(ring *ring, bool tuned) {
    TRY(check_device(tuned));
    const weighting *weighting = &ring->layout.weighting;
    layout_scale(&ring->layout, ring->scale);
    ring->words = allocated(calloc((size_t)ring->register_count, sizeof(shoal_array *)));
    ring->sums = shoal_empty(SHOAL_INT64, weighting->length);
    int32_t *zeros = allocated(calloc((size_t)weighting->length, sizeof *zeros));
    bool has_room = ring->sums != NULL;
    for (int i = 0; i < ring->register_count && has_room; i++) {
        ring->words[i] = shoal_from(zeros, weighting->length);
        has_room = ring->words[i] != NULL;
    }
    free(zeros);
    if (!has_room) return fail_library();
    if (ring->layout.is_padded) TRY(fold_create(&ring->layout, &ring->fold));
    return tuned ? fused_create(weighting, !ring->layout.is_padded, &ring->fused)
                 : plain_create(weighting, &ring->plain);
}

static void start_on_host(ring *ring) {
    ring->numbers = allocated(calloc((size_t)ring->register_count, sizeof *ring->numbers));
    for (int i = 0; i < ring->register_count; i++) mpz_init(ring->numbers[i]);
}

int ring_create(form form, int64_t length, ring_path path, int registers, ring **made) {
    *made = NULL;
    const bool tuned = !is_small(form) && is_tuned(path);
    layout layout = {.form = form};
    if (!is_small(form)) TRY(choose_layout(form, length, path, &layout));
    ring *ring = allocated(calloc(1, sizeof *ring));
    ring->layout = layout;
    ring->register_count = registers;
    mpz_inits(ring->modulus, ring->scale, NULL);
    modulus_set(ring->modulus, form);
    if (is_small(form)) start_on_host(ring);
    const int status = is_small(form) ? 0 : start_on_device(ring, tuned);
    if (status)
        ring_free(ring);
    else
        *made = ring;
    return status;
}

void ring_free(ring *ring) {
    if (!ring) return;
    for (int i = 0; i < ring->register_count; i++) {
        if (ring->numbers) mpz_clear(ring->numbers[i]);
        if (ring->words) shoal_free(ring->words[i]);
    }
    free(ring->numbers);
    free((void *)ring->words);
    shoal_free(ring->sums);
    plain_free(ring->plain);
    fused_free(ring->fused);
    fold_free(&ring->fold);
    mpz_clears(ring->modulus, ring->scale, NULL);
    free(ring);
}

const char *ring_path_name(const ring *ring) { return ring->numbers ? "gmp" : ring->fused ? "tuned" : "plain"; }

/* ---- Values ---- */

/* The modulus is c modulo the scale, so adding -c * value times it makes a multiple of the scale. The result is taken
   about zero, so that small numbers of either sign have few words that are not zero. */
static void divide_by_scale(const ring *ring, const mpz_t value, mpz_t held) {
    mpz_t times;
    mpz_init(times);
    mpz_mod(times, value, ring->scale);
    mpz_mul_si(times, times, -ring->layout.form.c);
    mpz_set(held, value);
    mpz_addmul(held, times, ring->modulus);
    mpz_divexact(held, held, ring->scale);
    mpz_mod(held, held, ring->modulus);
    mpz_sub(times, held, ring->modulus);
    if (mpz_cmpabs(times, held) < 0) mpz_swap(times, held);
    mpz_clear(times);
}

int ring_set(ring *ring, int to, const mpz_t value) {
    if (ring->numbers) return mpz_mod(ring->numbers[to], value, ring->modulus), 0;
    const weighting *of = &ring->layout.weighting;
    int32_t *words = allocated(malloc((size_t)of->length * sizeof *words));
    mpz_t held;
    mpz_init(held);
    divide_by_scale(ring, value, held);
    words_from_number(of, held, words);
    mpz_clear(held);
    const int failed = shoal_write(ring->words[to], words, of->length);
    free(words);
    return failed ? fail_library() : 0;
}

int ring_get(ring *ring, int from, mpz_t value) {
    if (ring->numbers) return mpz_set(value, ring->numbers[from]), 0;
    const weighting *of = &ring->layout.weighting;
    int32_t *words = allocated(malloc((size_t)of->length * sizeof *words));
    const int failed = shoal_read(ring->words[from], words, of->length);
    if (!failed) words_to_number(of, words, value);
    free(words);
    if (failed) return fail_library();
    mpz_mul(value, value, ring->scale);
    mpz_mod(value, value, ring->modulus);
    return 0;
}

int ring_copy(ring *ring, int to, int from) {
    if (ring->numbers) return mpz_set(ring->numbers[to], ring->numbers[from]), 0;
    shoal_array *copy = shoal_copy(ring->words[from], NULL);
    if (!copy) return fail_library();
    shoal_free(ring->words[to]);
    ring->words[to] = copy;
    return 0;
}

/* ---- Arithmetic ---- */

static void multiply_on_host(mpz_t x, const mpz_t by, int64_t addend, const mpz_t modulus) {
    mpz_mul(x, x, by);
    (addend < 0 ? mpz_sub_ui : mpz_add_ui)(x, x, (unsigned long)imaxabs(addend));
    mpz_mod(x, x, modulus);
}

int ring_multiply(ring *ring, int x, int by, int addend) {
    if (ring->numbers) return multiply_on_host(ring->numbers[x], ring->numbers[by], addend, ring->modulus), 0;
    shoal_array *words = ring->words[x];
    TRY(ring->fused ? fused_multiply(ring->fused, words, ring->words[by], ring->sums)
                    : plain_multiply(ring->plain, words, ring->words[by], ring->sums));
    if (ring->layout.is_padded) return fold_sums(&ring->fold, ring->sums, addend, words);
    return carry_sums(&ring->layout.weighting, ring->sums, addend, words);
}

int ring_square(ring *ring, int x, int64_t count, int addend) {
    if (count > 1 && ring->fused && fused_can_carry(ring->fused)) {
        TRY(fused_square(ring->fused, ring->words[x], count, addend, ring->sums));
        return carry_sums(&ring->layout.weighting, ring->sums, addend, ring->words[x]);
    }
    for (int64_t i = 0; i < count; i++) TRY(ring_multiply(ring, x, x, addend));
    return 0;
}

int ring_round_off(ring *ring, double *worst) {
    *worst = 0;
    if (ring->numbers) return 0;
    return ring->fused ? fused_round_off(ring->fused, worst) : plain_round_off(ring->plain, worst);
}
