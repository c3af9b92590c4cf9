/* x <- x^2 - 2, under the Jacobi check.

   A register that a fault has zeroed goes on to -2 and then stays at 2, which the symbols do not notice, so those three
   values fail by themselves. Since 0 is also what a prime gives, the last 2 is taken off on the host: a prime is then
   known by a 2 in the register, where a fault would leave 0 or 4. */
#include <math.h>

#include "report.h"
#include "sequence.h"

/* Checks keep a core busy for a tenth of the time at most. */
static const double least_seconds_between = 2, symbols_between = 20;

/* Only a whole test waits for its last check, unless that is this brief, or this small a share of the run. */
static const double brief_seconds = 0.02, waited_share = 0.01;
static const double waiting_slice_seconds = 0.1;

/* VALUE and SCRATCH are V_j and V_(j+1), where j is k's bits so far. */
static int seed(chain *chain) {
    const int base = chain->course.base;
    TRY(chain_set(chain, VALUE, base));
    TRY(chain_set(chain, SCRATCH, (long)base * base - 2));
    for (int bit = second_bit(chain->form.k); bit >= 0; bit--) {
        const bool is_set = chain->form.k >> bit & 1;
        const int doubled = is_set ? SCRATCH : VALUE, added = is_set ? VALUE : SCRATCH;
        TRY(ring_multiply(chain->ring, added, doubled, -base));
        TRY(ring_square(chain->ring, doubled, 1, -2));
    }
    return 0;
}

static void plan(chain *chain, bool has_failed) {
    (void)has_failed;
    chain->last_check = clock_seconds();
}

static int queue(chain *chain, int64_t most, int64_t *products) {
    const int64_t left = chain->course.squarings - chain->position;
    if (!left) return 0;
    *products = left == 1 ? 1 : left - 1 < most ? left - 1 : most;
    chain->position += *products;
    return ring_square(chain->ring, VALUE, *products, left == 1 ? 0 : -2);
}

/* Beyond the end of a whole test, a prime's own values are stuck. */
static bool is_stuck(const chain *chain, const mpz_t value) {
    if (chain->position > chain->course.zero_at) return false;
    if (!mpz_sgn(value)) return chain->position < chain->course.zero_at;
    mpz_t negated;
    mpz_init(negated);
    mpz_sub(negated, chain->modulus, value);
    const bool is_two = mpz_cmp_ui(value, 2) == 0 || mpz_cmp_ui(negated, 2) == 0;
    mpz_clear(negated);
    return is_two;
}

static bool is_last_check_worth_waiting_for(const chain *chain) {
    const double patience = fmax(brief_seconds, waited_share * (clock_seconds() - chain->began));
    return chain->course.squarings >= chain->course.zero_at || jacobi_seconds(chain->modulus) <= patience;
}

static int start_check(chain *chain, bool is_last, bool *has_failed) {
    const mpz_ptr value = chain->recent.value;
    const bool is_read = chain->recent.position == chain->position;
    TRY(chain_read(chain));
    if (is_last && !is_read) {
        mpz_sub_ui(value, value, 2);
        if (mpz_sgn(value) < 0) mpz_add(value, value, chain->modulus);
    }
    *has_failed = is_stuck(chain, value);
    if (*has_failed) return 0;
    chain_drop_jacobi(chain); /* the last check covers all that an earlier one would */
    chain->jacobi_position = chain->position;
    chain->is_unchecked = is_last && !is_last_check_worth_waiting_for(chain);
    if (!chain->is_unchecked) return jacobi_start(value, chain->modulus, !is_last, &chain->jacobi);
    chain_pass(chain, chain->position, value);
    return 0;
}

static bool is_check_due(const chain *chain) {
    const double between = fmax(least_seconds_between, symbols_between * jacobi_seconds(chain->modulus));
    return clock_seconds() - chain->last_check >= between;
}

static int inspect(chain *chain, bool *has_failed) {
    const bool is_last = chain->position == chain->course.squarings;
    if (is_last ? !chain->jacobi || chain->jacobi_position < chain->position : !chain->jacobi && is_check_due(chain))
        TRY(start_check(chain, is_last, has_failed));
    if (*has_failed || !chain->jacobi) return 0;

    const jacobi_answer answer = jacobi_wait(chain->jacobi, is_last ? waiting_slice_seconds : 0);
    if (answer == JACOBI_PENDING) return 0;
    *has_failed = answer == JACOBI_FAILED;
    if (!*has_failed) chain_pass(chain, chain->jacobi_position, jacobi_value(chain->jacobi));
    chain_drop_jacobi(chain);
    return 0;
}

const sequence lucas_sequence = {"Jacobi", seed, plan, NULL, NULL, queue, inspect};
