#include "test.h"

#include "modulus.h"
#include "small.h"

static course course_of(const test *test) {
    const chain *chain = &test->chain;
    const int64_t n = chain->form.n;
    switch (test->stage) {
    case LUCAS_LEHMER: return (course){&lucas_sequence, 4, n - 2, n - 2};
    case FERMAT: return (course){&powers_sequence, 3, n, 0};
    case PROTH: return (course){&powers_sequence, modulus_proth_base(chain->modulus), n - 1, 0};
    default: return (course){&lucas_sequence, modulus_riesel_base(chain->modulus, chain->form), n - 2, n - 2};
    }
}

static void enter(test *test, stage stage) {
    test->stage = stage;
    course course = course_of(test);
    if (test->iterations != WHOLE_TEST) course.squarings = test->iterations;
    chain_begin(&test->chain, course);
}

static void conclude(test *test, verdict verdict, residue_kind kind) {
    const chain *chain = &test->chain;
    outcome *outcome = &test->outcome;
    outcome_set(outcome, verdict, kind, chain->checked.value, chain->modulus);
    outcome->squarings = chain->course.squarings;
    outcome->errors = chain->errors;
    outcome->length = chain->length;
    snprintf(outcome->path, sizeof outcome->path, "%s", chain->ring ? ring_path_name(chain->ring) : "gmp");
    test->is_done = true;
}

void test_begin(test *test, form form) {
    chain *chain = &test->chain;
    chain_aim(chain, form);
    test->is_done = test->method == BY_LLR && small_applies(form, chain->modulus);
    if (test->is_done) {
        small_decide(chain->modulus, &test->outcome);
    } else if (form.n == 2 && test->iterations == WHOLE_TEST) { /* M2 is 3, which neither test applies to */
        mpz_set_ui(chain->checked.value, test->method == BY_PRP);
        conclude(test, test->method == BY_LL ? PRIME : PROBABLY_PRIME,
                 test->method == BY_LL ? LL_RESIDUE : PRP_RESIDUE);
    } else {
        enter(test, test->method == BY_LL ? LUCAS_LEHMER : form.c < 0 ? FERMAT : PROTH);
    }
}

/* The chain gave 3^(N+1). */
static void end_fermat(test *test) {
    chain *chain = &test->chain;
    modulus_divide_power_by_nine(chain->checked.value, chain->modulus);
    const bool passes = mpz_cmp_ui(chain->checked.value, 1) == 0;
    if (test->method == BY_PRP)
        conclude(test, passes ? PROBABLY_PRIME : COMPOSITE, PRP_RESIDUE);
    else if (passes)
        enter(test, RIESEL);
    else
        conclude(test, COMPOSITE, FERMAT_RESIDUE);
}

static void end_proth(test *test) {
    const mpz_ptr residue = test->chain.checked.value;
    mpz_add_ui(residue, residue, 1);
    const bool is_prime = mpz_cmp(residue, test->chain.modulus) == 0;
    conclude(test, is_prime ? PRIME : COMPOSITE, PROTH_RESIDUE);
}

/* A probable prime that fails the proof is likelier to have met an error that the Jacobi check missed than to be
   composite, so that verdict takes two runs that agree. */
static void end_riesel(test *test) {
    const bool is_prime = !mpz_sgn(test->chain.checked.value);
    const uint64_t residue = mpz_getlimbn(test->chain.checked.value, 0);
    const bool agrees = test->stage == RIESEL_AGAIN && residue == test->earlier_residue;
    if (test->stage == RIESEL_AGAIN && !agrees) test->chain.errors.checks++;
    test->earlier_residue = residue;
    if (is_prime || agrees)
        conclude(test, is_prime ? PRIME : COMPOSITE, LLR_RESIDUE);
    else
        enter(test, RIESEL_AGAIN);
}

int test_advance(test *test) {
    if (!chain_is_done(&test->chain)) TRY(chain_advance(&test->chain));
    if (!chain_is_done(&test->chain)) return 0;
    if (test->iterations != WHOLE_TEST)
        conclude(test, UNFINISHED, test->method == BY_LL ? LL_RESIDUE : PRP_RESIDUE);
    else if (test->stage == LUCAS_LEHMER)
        conclude(test, mpz_sgn(test->chain.checked.value) ? COMPOSITE : PRIME, LL_RESIDUE);
    else
        (test->stage == FERMAT ? end_fermat : test->stage == PROTH ? end_proth : end_riesel)(test);
    return 0;
}

int test_save(test *test, FILE *to) {
    bytes_write_number(to, test->stage);
    bytes_write_number(to, test->earlier_residue);
    return chain_save(&test->chain, to);
}

bool test_restore(test *test, reader from) {
    const uint64_t stage = reader_number(&from);
    if (stage > RIESEL_AGAIN) return false;
    if (stage != test->stage) enter(test, (enum stage)stage);
    test->earlier_residue = reader_number(&from);
    chain_restore(&test->chain, &from);
    return !from.has_failed && !from.left;
}
