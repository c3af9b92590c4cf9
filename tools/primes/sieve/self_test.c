#include "self_test.h"

#include <inttypes.h>
#include <stdlib.h>

#include "factors.h"

typedef struct known {
    uint64_t p;
    candidate multiple;
    form signs; /* those to search */
    cover_kind cover;
} known;

/* Between them they take each path of the device's code. The first two are from ppsieve's test ranges. */
static const known KNOWN[] = {
    {42070000070587, {9475, 197534, FORM_PLUS}, FORM_PLUS, COVER_BOUNDS},
    {80000026165523, {1241, 1153575, FORM_PLUS}, FORM_TWIN, COVER_EACH_K},
    {4611686018426394419, {4264738947029, 23839, FORM_MINUS}, FORM_MINUS, COVER_BOUNDS},
    {10000000061, {9447, 28670, FORM_MINUS}, FORM_TWIN, COVER_BOUNDS},
    {1000003, {100323, 4001, FORM_MINUS}, FORM_TWIN, COVER_BOUNDS},
};

static int search_around(const known *known, scanner *scanner, bool *is_found) {
    const candidate wanted = known->multiple;
    const set set = set_of_box((region){wanted.k - 20, wanted.k + 20, wanted.n - 3000, wanted.n + 3000}, known->signs);
    const batch batch = {.p = known->p, .n_first = set.bounds.n_first, .n_last = set.bounds.n_last};
    cover covers[COVER_KINDS] = {0};
    hits hits = {0};
    factors factors = {0};
    int status = covers_make(&set, covers);
    if (!status) status = scan(scanner, &covers[known->cover], set.signs, batch, &hits);
    if (!status) status = factors_from_hits(&set, (slice){0, set.count}, false, &hits, &factors);
    for (uint64_t at = 0; at < factors.count; at++) {
        const candidate found = set_at(&set, factor_index(factors.list[at]));
        *is_found |= found.k == wanted.k && found.n == wanted.n && factor_sign(factors.list[at]) == wanted.form;
    }
    covers_free(covers);
    free(hits.list);
    free(factors.list);
    return status;
}

int sieve_self_test(job *job) {
    scanner scanner = {0};
    int status = 0;
    for (const known *known = KNOWN; !status && known < KNOWN + sizeof KNOWN / sizeof *KNOWN; known++) {
        bool is_found = false;
        status = search_around(known, &scanner, &is_found);
        if (!status && !is_found)
            status = fail_self_test(job, "missed the factor %" PRIu64 " of %" PRIu64 "*2^%" PRIu32 "%s", known->p,
                                    known->multiple.k, known->multiple.n, form_name(known->multiple.form));
    }
    scanner_free(&scanner);
    return status;
}
