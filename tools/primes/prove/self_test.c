/* The fraction 1/b, modulo the number, looks random in every word. But whatever is made of it by squaring and adding is
   a fraction a/b^e of small numbers too, and so the result times b^e must be a. */
#include "self_test.h"

#include "modulus.h"
#include "sequence.h"

enum { SQUARINGS = 3, ADDEND = -2 };

/* A prime modulo which 2 has a vast order, so that the fraction's digits do not repeat. */
static const unsigned long denominator = 18446744073709551557UL;

/* x <- x^2 + ADDEND, and then the product with the first x. */
static int run(chain *chain, mpz_t value, double *worst) {
    ring *ring = chain->ring;
    mpz_set_ui(value, 1);
    modulus_divide(value, denominator, chain->modulus);
    TRY(ring_set(ring, VALUE, value));
    TRY(ring_copy(ring, START, VALUE));
    TRY(ring_square(ring, VALUE, SQUARINGS, ADDEND));
    TRY(ring_multiply(ring, VALUE, START, 0));
    TRY(ring_get(ring, VALUE, value));
    return ring_round_off(ring, worst);
}

static bool is_right(mpz_t value, const mpz_t modulus) {
    mpz_t above, below;
    mpz_init_set_ui(above, 1);
    mpz_init_set_ui(below, denominator);
    for (int k = 0; k < SQUARINGS; k++) {
        mpz_mul(above, above, above);
        mpz_mul(below, below, below);
        mpz_submul_ui(above, below, -ADDEND);
    }
    mpz_mul_ui(below, below, denominator);
    mpz_mul(value, value, below);
    mpz_sub(value, value, above);
    const bool is_multiple = mpz_divisible_p(value, modulus);
    mpz_clears(above, below, NULL);
    return is_multiple;
}

int self_test_chain(const job *job, chain *chain) {
    if (mpz_divisible_ui_p(chain->modulus, denominator)) return 0;
    mpz_t value;
    mpz_init(value);
    double worst = 0;
    int status = run(chain, value, &worst);
    /* High round-off is left to the chain, which has a cure for it. */
    if (!status && worst < ROUND_OFF_LIMIT && !is_right(value, chain->modulus))
        status = fail_self_test(job, "it squared wrongly modulo %s", chain->name);
    mpz_clear(value);
    return status;
}
