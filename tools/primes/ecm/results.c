#include "results.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "count.h"
#include "curve.h"
#include "number.h"

/* A batch's curves whose gcd is N may take this long, in all, to run again on the host. */
static const double BACK_OFF_SECONDS = 0.3;

typedef enum finding_kind { FACTOR, RESIDUE, WHOLE, SINGULAR, CURVES } finding_kind;

/* The limbs are a factor's; or a residue's, and then its modulus's if that is not N. */
typedef struct finding {
    uint32_t kind, sigma; /* for CURVES, `sigma` is how many have ended */
    uint32_t sizes[2];
    mp_limb_t limbs[2 * MOST_BITS / GMP_LIMB_BITS];
} finding;

static void send_finding(finder *finder, finding_kind kind, uint32_t sigma, mpz_srcptr first, mpz_srcptr second) {
    finding found = {.kind = kind, .sigma = sigma};
    const mpz_srcptr numbers[] = {first, second};
    size_t used = 0;
    for (int k = 0; k < 2 && numbers[k]; used += found.sizes[k++]) {
        found.sizes[k] = (uint32_t)mpz_size(numbers[k]);
        memcpy(found.limbs + used, mpz_limbs_read(numbers[k]), found.sizes[k] * sizeof(mp_limb_t));
    }
    job_found(finder->job, &finder->span, &found, offsetof(finding, limbs) + used * sizeof(mp_limb_t));
}

static bool is_proper(const mpz_t divisor, const mpz_t n) {
    return mpz_cmp_ui(divisor, 1) > 0 && mpz_cmp(divisor, n) < 0;
}

static void send_factor(finder *finder, uint32_t sigma, const mpz_t divisor) {
    if (is_proper(divisor, finder->problem->n) && factors_add(&finder->seen, divisor))
        send_finding(finder, FACTOR, sigma, divisor, NULL);
}

static void back_off(finder *finder, uint32_t sigma) {
    if (finder->back_off_seconds <= 0 || factors_are_complete(&finder->seen)) return;
    const double deadline = clock_seconds() + finder->back_off_seconds;
    mpz_t divisor;
    mpz_init(divisor);
    curve_back_off(divisor, finder->problem->n, sigma, finder->problem->b1, deadline);
    send_factor(finder, sigma, divisor);
    mpz_clear(divisor);
    finder->back_off_seconds = deadline - clock_seconds();
}

static void send_ending(finder *finder, const outcome *outcome, const mpz_t singular) {
    const mpz_srcptr n = finder->problem->n;
    if (mpz_cmp(singular, n) == 0) {
        send_finding(finder, SINGULAR, outcome->sigma, NULL, NULL);
    } else if (mpz_cmp(outcome->common, n) == 0) {
        send_finding(finder, WHOLE, outcome->sigma, NULL, NULL);
        back_off(finder, outcome->sigma);
    } else if (finder->job->append_to && !mpz_divisible_p(singular, outcome->rest)) { /* as GMP-ECM demands */
        send_finding(finder, RESIDUE, outcome->sigma, outcome->x, mpz_cmp(outcome->rest, n) ? outcome->rest : NULL);
    }
}

static void take_outcome(const outcome *outcome, void *context) {
    finder *finder = context;
    const uint32_t sigma = outcome->sigma;
    mpz_t singular;
    mpz_init(singular);
    curve_singular_part(singular, finder->problem->n, sigma);
    send_factor(finder, sigma, outcome->common);
    send_factor(finder, sigma, singular);
    if (finder->is_last_segment) send_ending(finder, outcome, singular);
    mpz_clear(singular);
}

void finder_settle(finder *finder, batch *batch, uint64_t high) {
    finder->is_last_segment = high == finder->problem->b1;
    finder->back_off_seconds = BACK_OFF_SECONDS;
    batch_settle(batch, high, take_outcome, finder);
    if (finder->is_last_segment) send_finding(finder, CURVES, (uint32_t)batch->count, NULL, NULL);
}

static void print_factor(results *results, job *job, const mpz_t factor, const char *where, const char *how) {
    const size_t digits = number_digits(factor);
    job_print(job, "Factor found %s: %Zd (%zu digit%s, %s, %s)", where, factor, digits, plural(digits),
              factors_have_prime(&results->known, factor) ? "probable prime" : "composite", how);
    results->tally.factors++;
}

/* The factors that need no curve. A curve cannot find them: it needs an odd N, and what it finds of a prime it finds of
   its square too. */
static void introduce(results *results, job *job) {
    if (results->tally.is_introduced) return;
    results->tally.is_introduced = true;
    const problem *problem = results->problem;
    for (int k = 0; k < results->known.count; k++) {
        const mpz_srcptr part = results->known.parts[k].value;
        const bool is_two = mpz_cmp_ui(part, 2) == 0;
        if (!is_proper(part, is_two ? problem->number : problem->n)) continue;
        print_factor(results, job, part, "before step 1", is_two ? "N is even" : "a root of N's odd part");
        results->known.parts[k].was_given = true;
    }
}

static void accept_factor(results *results, job *job, uint32_t sigma, const mpz_t factor) {
    const mpz_srcptr n = results->problem->n;
    if (!is_proper(factor, n) || !mpz_divisible_p(n, factor) || !factors_add(&results->known, factor)) return;
    char how[32];
    snprintf(how, sizeof how, "sigma=3:%" PRIu32, sigma);
    print_factor(results, job, factor, "in step 1", how);
    if (factors_are_complete(&results->known)) job_end(job);
}

static void accept_residue(results *results, job *job, uint32_t sigma, const mpz_t x, const mpz_t cofactor) {
    if (factors_have_prime(&results->known, cofactor)) return;
    char *line = curve_save_line(mpz_sgn(cofactor) ? cofactor : results->problem->n, sigma, results->problem->b1, x);
    job_append(job, "%s", line);
    free(line);
    results->tally.saved++;
}

void results_accept(results *results, job *job, const void *bytes) {
    const finding *found = bytes;
    mpz_t first, second;
    mpz_roinit_n(first, found->limbs, found->sizes[0]);
    mpz_roinit_n(second, found->limbs + found->sizes[0], found->sizes[1]);
    introduce(results, job);
    switch ((finding_kind)found->kind) {
    case FACTOR: accept_factor(results, job, found->sigma, first); break;
    case RESIDUE: accept_residue(results, job, found->sigma, first, second); break;
    case WHOLE: results->tally.whole++; break;
    case SINGULAR: results->tally.singular++; break;
    case CURVES: results->tally.curves += found->sigma; break;
    }
}

static void print_curves(const results *results, job *job) {
    const tally *tally = &results->tally;
    const problem *problem = results->problem;
    job_print(job, "Ran %" PRIu64 " curve%s with B1=%" PRIu64 ", sigma=3:%" PRIu32 " to 3:%" PRIu64 ": %s",
              tally->curves, plural(tally->curves), problem->b1, problem->first_sigma,
              problem->first_sigma + tally->curves - 1,
              !tally->factors                         ? "no factor"
              : factors_are_complete(&results->known) ? "N is fully factored"
                                                      : "N is partly factored");
    if (tally->whole && !factors_are_complete(&results->known))
        job_print(job, "%" PRIu64 " of them found all of N at once: try a smaller B1, or more curves", tally->whole);
    if (tally->singular)
        job_print(job, "%" PRIu64 " of them had a sigma that makes the curve singular modulo N", tally->singular);
}

void results_finish(results *results, job *job) {
    introduce(results, job);
    const tally *tally = &results->tally;
    if (tally->curves) print_curves(results, job);
    if (job->append_to)
        job_print(job, "Added %" PRIu64 " residue%s to %s", tally->saved, plural(tally->saved), job->append_to);
    if (tally->factors) {
        char *product = factors_describe(&results->known, results->problem->number);
        job_print(job, "N = %s", product);
        free(product);
    } else if (factors_are_complete(&results->known)) {
        job_print(job, "N is a probable prime");
    }
}
