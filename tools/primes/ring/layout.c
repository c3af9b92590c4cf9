#include "layout.h"

#include <math.h>

#include "count.h"
#include "tuning.h"

/* Short transforms cost little, so they come in fewer lengths, which leaves fewer kernels to compile. */
enum { FINE_LENGTHS_FROM = 1 << 14 };

/* The carry multiplies a remainder modulo k by 2^k_bits, in 64 bits. */
enum { MOST_WEIGHTED_K_BITS = 30 };

/* A folded number has above its low words a sum of up to 64 products of a word and a remainder modulo K, and an addend.
   Two more bits keep the words above it, and those above a product, at zero. */
enum { FOLD_SPARE_BITS = 8, ADDEND_BITS = 32 };

static int64_t length_step(int64_t length) {
    const int64_t octave = INT64_C(1) << (bit_length((uint64_t)length) - 1);
    return octave / (length < FINE_LENGTHS_FROM ? 4 : 8);
}

bool length_exists(int64_t length) {
    return length >= SHORTEST_LENGTH && length <= LONGEST_LENGTH && length % length_step(length) == 0;
}

int64_t length_after(int64_t length) {
    if (length < SHORTEST_LENGTH) return SHORTEST_LENGTH;
    return length < LONGEST_LENGTH ? (length / length_step(length) + 1) * length_step(length) : 0;
}

static layout weighted_layout(form form, int64_t length) {
    const int k_bits = bit_length(form.k) - 1;
    return (layout){.form = form, .weighting = {form.k, k_bits, form.c, form.n + k_bits, length}};
}

static layout padded_layout(form form, int64_t length) {
    const int k_bits = bit_length(form.k);
    for (int64_t width = 2 * form.n / length + 1;; width++) {
        const int64_t fold_bits = k_bits + form.n % width + width;
        const int64_t top_bits = (fold_bits > ADDEND_BITS ? fold_bits : ADDEND_BITS) + FOLD_SPARE_BITS;
        const int64_t low_words = form.n / width, used_words = low_words + (top_bits + width - 1) / width;
        if (2 * used_words <= length)
            return (layout){form, {1, 0, -1, width * length, length}, true, low_words, used_words};
    }
}

double layout_spare_bits(const layout *layout, double precision) {
    const weighting *of = &layout->weighting;
    const double most = precision - BITS_LOST_AN_OCTAVE * (log2((double)of->length) - 20) +
                        (layout->is_padded ? PADDING_GAIN : -log2((double)of->k) / 2);
    return most - (double)of->bits / (double)of->length;
}

layout layout_choose(form form, int64_t length, double precision) {
    const layout weighted = weighted_layout(form, length), padded = padded_layout(form, length);
    if (weighted.weighting.k_bits > MOST_WEIGHTED_K_BITS) return padded;
    return layout_spare_bits(&weighted, precision) >= fmin(0, layout_spare_bits(&padded, precision)) ? weighted
                                                                                                     : padded;
}

void layout_scale(const layout *layout, mpz_t scale) {
    const int64_t n = layout->form.n;
    const int64_t shift = layout->is_padded ? n - word_start(&layout->weighting, layout->low_words) : 0;
    mpz_set_ui(scale, layout->form.k);
    mpz_mul_2exp(scale, scale, (mp_bitcnt_t)shift);
}
