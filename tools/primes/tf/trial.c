#include "trial.h"

#include <math.h>

/* Long enough to fill a card, and for launching to cost little. */
#define TRIAL_SECONDS 0.01

enum { SHORTEST_TRIAL = 1 << 16, TRIAL_GROWTH = 4 };

/* From PrimeNet and Operation Billion Digits: 64, 76, 77, 77, 78 and 95 bits, so two for each form of kernel. */
static const struct {
    uint32_t exponent;
    uint64_t k;
} KNOWN_FACTORS[] = {{57004543, 116536379273},    {3321929827, 11095452686288}, {100207, 499740582916255325},
                     {86689679, 605724840000805}, {53059429, 1446495975456587}, {3321928619, 5842180456452690237}};

/* The first run is not timed, since it compiles. */
static int measure(searcher *searcher, search trial, double *speed) {
    const uint64_t available = trial.count;
    hits hits;
    trial.count = 1;
    TRY(searcher_run(searcher, &trial, &hits));
    for (uint64_t count = SHORTEST_TRIAL;; count *= TRIAL_GROWTH) {
        trial.count = count < available ? count : available;
        const double before = clock_seconds();
        TRY(searcher_run(searcher, &trial, &hits));
        const double seconds = clock_seconds() - before;
        *speed = (double)trial.count / seconds;
        if (seconds >= TRIAL_SECONDS || trial.count == available) return 0;
    }
}

int trial_guess(searcher *searcher, const search *sample, choice *choice) {
    if (choice->arithmetic) return 0;
    search trial = *sample;
    trial.arithmetic = &IN_DOUBLES, trial.count = 1;
    hits hits;
    const int status = searcher_run(searcher, &trial, &hits);
    choice->arithmetic = status ? &IN_INTEGERS : &IN_DOUBLES;
    return status && status != SHOAL_ERROR_COMPILE ? fail_library() : 0;
}

int trial_choose(searcher *searcher, const search *sample, choice *choice) {
    search trial = *sample;
    trial.arithmetic = choice->arithmetic ? choice->arithmetic : &IN_INTEGERS;
    if (measure(searcher, trial, &choice->speed)) return fail_library();
    if (choice->arithmetic) return 0;

    /* A card may lack doubles, or have them at a 64th of its speed. */
    double speed = 0;
    trial.arithmetic = &IN_DOUBLES;
    const int status = measure(searcher, trial, &speed);
    if (status && status != SHOAL_ERROR_COMPILE) return fail_library();
    choice->arithmetic = speed > choice->speed ? &IN_DOUBLES : &IN_INTEGERS;
    choice->speed = fmax(speed, choice->speed);
    return 0;
}

/* The factor is the last candidate of a search as long as a trial, so that the sieve is as deep as in real work. */
static int find_known(const job *job, searcher *searcher, search search, double speed) {
    const uint128 level = ((uint128)1 << search_bits(&search)) / 2;
    const uint128 in_level = search.first_k - level / search.exponent / 2;
    search.count = (uint64_t)fmin(fmin(speed * TRIAL_SECONDS + 1, LONGEST_SEARCH), (double)in_level);
    search.first_k -= search.count - 1;
    hits hits;
    if (searcher_run(searcher, &search, &hits)) return fail_library();
    if (hits.count == 1 && hits.offsets[0] == search.count - 1) return 0;
    return fail_self_test(job, "%s of M%u", hits.count > 1 ? "found false factors" : "missed a factor",
                          search.exponent);
}

int trial_known_factors(const job *job, searcher *searcher, const search *sample, double speed) {
    for (size_t row = 0; row < sizeof KNOWN_FACTORS / sizeof *KNOWN_FACTORS; row++) {
        search known = *sample;
        known.exponent = KNOWN_FACTORS[row].exponent, known.first_k = KNOWN_FACTORS[row].k;
        if (search_form(&known) == search_form(sample)) TRY(find_known(job, searcher, known, speed));
    }
    return 0;
}
