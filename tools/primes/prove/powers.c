/* x <- x^2, under Gerbicz's check.

   The way from the checked value s to the next check is a stretch: a head of r squarings, and then whole blocks of B.
   With d the product of the values at which the blocks start, and x the last value,

       d * x = d^(2^B) * s^(2^r),

   since B squarings move each factor of d on to the next. The right side takes B squarings, with s multiplied in when r
   of them remain (Li's way), so a stretch may have any length and its very last squaring is covered. */
#include <math.h>

#include "report.h"
#include "sequence.h"

/* A check of S squarings costs 2 * sqrt(block_cost * S) more, which is 0.4% of the longest stretch. A block's cost is a
   product and the end of a run, in squarings. */
enum { LONGEST_STRETCH = 1000000, SHORTEST_STRETCH = 1000, BLOCK_COST = 4 };

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t head_of(const chain *chain) { return (chain->stretch_end - chain->checked.position) % chain->block; }

static bool has_product(const chain *chain, int64_t position) {
    return position > chain->checked.position + head_of(chain);
}

static int seed(chain *chain) {
    TRY(chain_set(chain, START, chain->course.base));
    TRY(ring_copy(chain->ring, VALUE, START));
    for (int bit = second_bit(chain->form.k); bit >= 0; bit--) {
        TRY(ring_square(chain->ring, VALUE, 1, 0));
        if (chain->form.k >> bit & 1) TRY(ring_multiply(chain->ring, VALUE, START, 0));
    }
    return 0;
}

/* Stretches shrink after a failure, so that a card that often errs still gets on; and grow back after that. */
static void plan(chain *chain, bool has_failed) {
    int64_t longest = chain->longest_stretch ? least(2 * chain->longest_stretch, LONGEST_STRETCH) : LONGEST_STRETCH;
    if (has_failed) longest = SHORTEST_STRETCH + (chain->stretch_end - chain->checked.position) / 4;
    const int64_t left = chain->course.squarings - chain->checked.position;
    const int64_t stretch = left / (left / (longest + 1) + 1);
    chain->longest_stretch = longest;
    chain->stretch_end = chain->checked.position + stretch;
    chain->block = stretch ? least(stretch, (int64_t)sqrt(BLOCK_COST * (double)stretch)) : 1;
    chain->checking = 0;
}

/* START is never a mere copy of an unchecked VALUE, or an error in both would pass. */
static int load(chain *chain, const snapshot *from) {
    TRY(ring_set(chain->ring, START, chain->checked.value));
    return has_product(chain, from->position) ? ring_set(chain->ring, PRODUCT, from->product) : 0;
}

static int read_product(chain *chain, snapshot *into) {
    mpz_set_ui(into->product, 0);
    return has_product(chain, into->position) ? ring_get(chain->ring, PRODUCT, into->product) : 0;
}

static int queue_stretch(chain *chain, int64_t most, int64_t *products) {
    const int64_t into_next = (chain->stretch_end - chain->position) % chain->block;
    if (!into_next && has_product(chain, chain->position)) {
        TRY(ring_multiply(chain->ring, PRODUCT, VALUE, 0));
        ++*products;
    } else if (!into_next) {
        TRY(ring_copy(chain->ring, PRODUCT, VALUE));
    }
    const int64_t count = least(most, into_next ? into_next : chain->block);
    chain->position += count;
    *products += count;
    return ring_square(chain->ring, VALUE, count, 0);
}

/* The right side, in SCRATCH. */
static int queue_check(chain *chain, int64_t most, int64_t *products) {
    const int64_t joining = chain->block - head_of(chain);
    const int64_t count = least(most, (chain->checking < joining ? joining : chain->block) - chain->checking);
    if (!chain->checking) TRY(ring_copy(chain->ring, SCRATCH, PRODUCT));
    TRY(ring_square(chain->ring, SCRATCH, count, 0));
    chain->checking += count;
    *products += count;
    return chain->checking == joining ? ring_multiply(chain->ring, SCRATCH, START, 0) : 0;
}

static int queue(chain *chain, int64_t most, int64_t *products) {
    while (*products < most && chain->checking < chain->block)
        TRY((chain->position < chain->stretch_end ? queue_stretch : queue_check)(chain, most - *products, products));
    return 0;
}

/* The value goes to the host and back first, so that the check covers the copy that is kept, and the next START. Zeros
   would satisfy the equation. */
static int compare(chain *chain, mpz_t value, mpz_t left, mpz_t right, bool *has_failed) {
    TRY(ring_get(chain->ring, VALUE, value));
    TRY(ring_set(chain->ring, VALUE, value));
    TRY(ring_copy(chain->ring, START, VALUE));
    TRY(ring_multiply(chain->ring, PRODUCT, VALUE, 0));
    TRY(ring_get(chain->ring, PRODUCT, left));
    TRY(ring_get(chain->ring, SCRATCH, right));
    *has_failed = mpz_cmp(left, right) != 0 || (!mpz_sgn(left) && mpz_sgn(chain->checked.value));
    if (!*has_failed) chain_pass(chain, chain->position, value);
    return 0;
}

static int inspect(chain *chain, bool *has_failed) {
    if (chain->checking < chain->block) return 0;
    mpz_t right;
    mpz_init(right);
    chain->recent.position = UNSEEDED; /* either way it is of no more use, and its memory is */
    const int status = compare(chain, chain->recent.value, chain->recent.product, right, has_failed);
    mpz_clear(right);
    return status;
}

const sequence powers_sequence = {"Gerbicz", seed, plan, load, read_product, queue, inspect};
