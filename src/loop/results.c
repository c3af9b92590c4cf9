#include "loop/results.h"

#include <stdlib.h>
#include <string.h>

shoal_type view_type(const shoal_clause *clause) {
    return clause->kind == SHOAL_CLAUSE_SUM && clause->type == SHOAL_FLOAT32 ? SHOAL_FLOAT64 : clause->type;
}

shoal_type device_type(const shoal_clause *clause) {
    if (clause->kind != SHOAL_CLAUSE_SUM || !type_is_integer(clause->type)) return view_type(clause);
    return types[clause->type].size == 8 ? SHOAL_UINT64 : SHOAL_UINT32;
}

int views_open(views *views, const job *job) {
    views->owned = 0;
    for (int k = 0; k < job->clause_count; k++) {
        shoal_clause *clause = job->clauses[k];
        if (is_list(clause)) {
            clause->view = (void *)clause->data;
            clause->shape[1] = 0;
        }
        if (!is_result(clause) || is_list(clause)) continue;
        if (!clause->view) {
            clause->view = malloc((size_t)element_count(clause) * sizeof(double) + 1);
            if (!clause->view) return fail_host_memory();
            views->owned |= (uint64_t)1 << k;
        }
        if (view_type(clause) != clause->type)
            for (int64_t j = 0; j < element_count(clause); j++)
                ((double *)clause->view)[j] = ((const float *)clause->data)[j];
        else if (job->bytes[k])
            memcpy(clause->view, clause->data, job->bytes[k]);
    }
    return 0;
}

void views_close(const views *views, const job *job) {
    for (int k = 0; k < job->clause_count; k++)
        if (views->owned >> k & 1) {
            free(job->clauses[k]->view);
            job->clauses[k]->view = NULL;
        }
}

/* Integers add in their low bytes, which come first on every supported host. */
void view_add(const shoal_clause *sum, const void *parts, int64_t count, size_t stride) {
    const size_t size = (size_t)types[view_type(sum)].size;
    for (int64_t k = 0; k < count; k++) {
        char *total = (char *)sum->view + (sum->rank ? (size_t)k * size : 0);
        const char *part = (const char *)parts + (size_t)k * stride;
        if (type_is_integer(sum->type)) {
            uint64_t a = 0, b = 0;
            memcpy(&a, total, size);
            memcpy(&b, part, size);
            a += b;
            memcpy(total, &a, size);
        } else {
            double b;
            memcpy(&b, part, sizeof b);
            *(double *)(void *)total += b;
        }
    }
}

int extreme_order(const shoal_clause *extreme, const void *a, const void *b) {
    const shoal_value x = value_load(extreme->type, a), y = value_load(extreme->type, b);
    int order;
    if (x.kind != SHOAL_VALUE_REAL) {
        order = x.kind != y.kind ? (x.kind > y.kind) - (x.kind < y.kind)
                                 : (x.as.integer > y.as.integer) - (x.as.integer < y.as.integer);
    } else {
        const double p = x.as.parts[0], q = y.as.parts[0];
        if (p != p || q != q) return p != p ? -1 : 1;
        order = (p > q) - (p < q);
    }
    return extreme->kind == SHOAL_CLAUSE_MAXIMUM ? order : -order;
}

int results_store(const job *job) {
    for (int k = 0, range = 0; k < job->clause_count; k++) {
        const shoal_clause *clause = job->clauses[k];
        void *own = (void *)clause->data;
        if (clause->kind == SHOAL_CLAUSE_FIRST) {
            memcpy(own, job->is_found ? &job->found[range] : &job->ranges[range]->shape[1], sizeof(int64_t));
            range++;
        } else if (clause->kind == SHOAL_CLAUSE_COUNT) {
            const int64_t count = job->clauses[k - 1]->shape[1];
            if (!value_store(shoal_value_signed(count), clause->type, own))
                return fail(SHOAL_ERROR_VALUE, "%lld values were emitted, which `%s` cannot count: make it an int64_t",
                            (long long)count, clause->name);
        } else if (view_type(clause) != clause->type) {
            for (int64_t j = 0; j < element_count(clause); j++)
                ((float *)own)[j] = (float)((const double *)clause->view)[j];
        } else if ((is_number(clause) || is_bins(clause)) && job->bytes[k]) {
            memcpy(own, clause->view, job->bytes[k]);
        }
    }
    return 0;
}
