#include "loop/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "device/transfer.h"

static int copy_clause(shadow *shadow, const job *job, int k) {
    shoal_clause *clause = &shadow->copy.clauses[k];
    const bool is_view = is_number(clause) || is_bins(clause);
    const size_t bytes =
        is_view ? (size_t)element_count(clause) * (size_t)types[view_type(clause)].size : job->bytes[k];
    void *copy = shadow->owned[job->twin[k]];
    if (!copy) {
        copy = shadow->owned[k] = malloc(bytes + 1);
        if (!copy) return fail_host_memory();
        if (is_array(clause))
            TRY(buffer_download(((const shoal_array *)clause->data)->memory, 0, copy, bytes));
        else if (bytes)
            memcpy(copy, is_view ? clause->view : clause->data, bytes);
    }
    if (is_array(clause)) clause->kind = is_written(clause) ? SHOAL_CLAUSE_INOUT : SHOAL_CLAUSE_IN;
    clause->data = clause->view = copy;
    return 0;
}

int shadow_make(const job *job, shadow **made) {
    shadow *shadow = *made = calloc(1, sizeof *shadow);
    if (!shadow) return fail_host_memory();
    job_duplicate(job, &shadow->copy);
    shadow->copy.job.array = NULL;
    for (int k = 0; k < job->clause_count; k++)
        if (is_memory(job->clauses[k]) || is_result(job->clauses[k])) TRY(copy_clause(shadow, job, k));
    return 0;
}

void shadow_free(shadow *shadow) {
    for (int k = 0; shadow && k < LOOP_CLAUSES; k++) free(shadow->owned[k]);
    free(shadow);
}

typedef struct pair {
    shoal_type type;
    const char *device, *serial;
    int64_t count;
} pair;

/* Where rounding may differ, a value may be off by a small part of the largest. Returns the first that is not, or -1.
 */
static int64_t find_difference(pair pair, double tolerance) {
    const int size = types[pair.type].size;
    double largest = 0;
    for (int64_t k = 0; tolerance && k < pair.count; k++) {
        const double value = fabs(value_real(value_load(pair.type, pair.serial + k * size)));
        if (value > largest && isfinite(value)) largest = value;
    }
    for (int64_t k = 0; k < pair.count; k++) {
        if (memcmp(pair.device + k * size, pair.serial + k * size, (size_t)size) == 0) continue;
        const double a = value_real(value_load(pair.type, pair.device + k * size)),
                     b = value_real(value_load(pair.type, pair.serial + k * size));
        if (types[pair.type].kind != KIND_REAL || !(fabs(a - b) <= tolerance * largest || (isnan(a) && isnan(b))))
            return k;
    }
    return -1;
}

static int fail_to_match(const char *name, int64_t at, shoal_value own, shoal_value serial, const body *body,
                         const char *device) {
    text place = {0};
    if (at >= 0) text_print(&place, "element %lld of ", (long long)at);
    text_print(&place, "`%s`", name);
    error_record(SHOAL_ERROR_CHECK,
                 "%s is %s on %s, but %s in the serial loop: iterations must not depend on each other, or write the "
                 "same element%s",
                 text_string(&place), describe_value(own).string, device, describe_value(serial).string,
                 body->effects & EFFECT_INEXACT ? " (or a maths function's last bits have tipped a result)" : "");
    text_free(&place);
    return SHOAL_ERROR_CHECK;
}

/* Structs are left out, since their padding may differ. So is a single float sum, which may have cancelled to nearly
 * nothing. */
int shadow_compare(const shadow *shadow, const job *job, const body *body, const char *device) {
    const struct job *other = &shadow->copy.job;
    for (int k = 0; k < job->range_count && job->first_count; k++) {
        const int64_t high = job->ranges[k]->shape[1], own = other->is_found ? other->found[k] : high,
                      serial = job->is_found ? job->found[k] : high;
        if (own != serial)
            return fail_to_match(job->ranges[k]->name, -1, shoal_value_signed(own), shoal_value_signed(serial), body,
                                 device);
    }
    for (int k = 0; k < job->clause_count; k++) {
        const shoal_clause *serial = job->clauses[k], *own = other->clauses[k];
        const bool is_real_sum = serial->kind == SHOAL_CLAUSE_SUM && !type_is_integer(serial->type);
        if (!(is_written(serial) || is_result(serial)) || is_struct(serial) || (is_real_sum && !serial->rank)) continue;
        if (is_list(serial) && own->shape[1] != serial->shape[1])
            return fail_to_match(job->clauses[k + 1]->name, -1, shoal_value_signed(own->shape[1]),
                                 shoal_value_signed(serial->shape[1]), body, device);
        const pair pair = {view_type(serial), own->view, serial->view,
                           is_list(serial) ? smaller(serial->shape[0], serial->shape[1])
                                           : (int64_t)(job->bytes[k] / element_size(serial))};
        const bool is_exact = !is_real_sum && !(body->effects & (EFFECT_INEXACT | EFFECT_ATOMIC));
        const int64_t at =
            find_difference(pair, is_exact                                                          ? 0
                                  : serial->type == SHOAL_FLOAT32 || body->effects & EFFECT_INEXACT ? 1e-4
                                                                                                    : 1e-9);
        const int64_t offset = at * types[pair.type].size;
        if (at >= 0)
            return fail_to_match(serial->name, is_number(serial) ? -1 : at, value_load(pair.type, pair.device + offset),
                                 value_load(pair.type, pair.serial + offset), body, device);
    }
    return 0;
}
