#include "kinds.h"

#pragma weak tf_job
#pragma weak sieve_job
#pragma weak ecm_job

const job_kind *kind_at(int index) {
    static const job_kind *const kinds[] = {&tf_job, &sieve_job, &ecm_job};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++)
        if (kinds[k] && !index--) return kinds[k];
    return NULL;
}
