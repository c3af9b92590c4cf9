/* With R = 2^(width * low_words), the modulus is K*R + c. A product is low + middle * R + top * R^2, so

       K * product = K * low - c * middle - c * top * R,

   which needs no long division. `top` has only a few words. The unit of each is quotient * K + remainder, from a table,
   and so gives quotient - c * remainder * R. */
#include "fold.h"

#include <shoal.h>
#include <stdlib.h>

#include "carry.h"
#include "report.h"
#include "words.h"

static weighting first_words(const layout *layout, int64_t count) {
    return (weighting){1, 0, -1, word_start(&layout->weighting, count), count};
}

static int make_tables(fold *fold, const mpz_t scale) {
    const int64_t size = fold->top_words;
    const weighting row = first_words(&fold->layout, size);
    int32_t *quotients = allocated(calloc((size_t)(2 * size * size), sizeof *quotients));
    int32_t *remainders = quotients + size * size;
    mpz_t quotient, remainder;
    mpz_inits(quotient, remainder, NULL);
    for (int64_t i = 0; i < size; i++) {
        mpz_ui_pow_ui(remainder, 2, (unsigned long)word_start(&row, i));
        mpz_fdiv_qr(quotient, remainder, remainder, scale);
        words_from_number(&row, quotient, quotients + i * size);
        words_from_number(&row, remainder, remainders + i * size);
    }
    mpz_clears(quotient, remainder, NULL);
    fold->quotients = shoal_from(quotients, size, size);
    fold->remainders = shoal_from(remainders, size, size);

    const weighting of_scale = first_words(&fold->layout, fold->scale_words);
    words_from_number(&of_scale, scale, quotients);
    fold->scale = shoal_from(quotients, fold->scale_words);
    free(quotients);
    return fold->quotients && fold->remainders && fold->scale ? 0 : fail_library();
}

int fold_create(const layout *layout, fold *made) {
    mpz_t scale;
    mpz_init(scale);
    layout_scale(layout, scale);
    const int64_t width = word_start(&layout->weighting, 1);
    *made = (fold){.layout = *layout,
                   .scale_words = (int32_t)(((int64_t)mpz_sizeinbase(scale, 2) + width - 1) / width),
                   .top_words = (int32_t)(2 * (layout->used_words - layout->low_words))};
    const int status = make_tables(made, scale);
    mpz_clear(scale);
    TRY(status);
    made->product = shoal_empty(SHOAL_INT32, layout->weighting.length);
    return made->product ? 0 : fail_library();
}

void fold_free(fold *fold) {
    shoal_free(fold->product);
    shoal_free(fold->scale);
    shoal_free(fold->quotients);
    shoal_free(fold->remainders);
}

static int fold_product(const fold *fold, int addend, shoal_array *sums) {
    const shoal_array *words = fold->product;
    const shoal_array *scale = fold->scale, *quotients = fold->quotients, *remainders = fold->remainders;
    const int64_t low = fold->layout.low_words, c = fold->layout.form.c;
    const int64_t scale_words = fold->scale_words, top_words = fold->top_words;
    int failed;
    shoal_for((range(j, 0, fold->layout.weighting.length / 2), array(const int32_t, words), array(const int32_t, scale),
               array(const int32_t, quotients, 2), array(const int32_t, remainders, 2), array(int64_t, sums),
               val(low, c, scale_words, top_words, addend), status(failed)),
              {
                  int64_t total = j < low ? -c * words[low + j] : j == low ? -c * addend : 0;
                  for (int64_t i = j < low ? 0 : j - low + 1; i < scale_words && i <= j; i++)
                      total += (int64_t)scale[i] * words[j - i];
                  if (j < top_words)
                      for (int64_t i = 0; i < top_words; i++) total += (int64_t)words[2 * low + i] * quotients[i][j];
                  if (j >= low && j < low + top_words)
                      for (int64_t i = 0; i < top_words; i++) total -= c * words[2 * low + i] * remainders[i][j - low];
                  sums[j] = total;
              });
    return failed ? fail_library() : 0;
}

int fold_sums(const fold *fold, shoal_array *sums, int addend, shoal_array *words) {
    const weighting *of = &fold->layout.weighting;
    const weighting lower_half = first_words(&fold->layout, of->length / 2);
    TRY(carry_sums(of, sums, 0, fold->product));
    TRY(fold_product(fold, addend, sums));
    return carry_sums(&lower_half, sums, 0, words);
}
