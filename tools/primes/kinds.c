#include "kinds.h"

const job_kind *kind_at(int index) {
    static const job_kind *const kinds[] = {&tf_job, &sieve_job, &ecm_job, &ll_job, &prp_job, &llr_job, NULL};
    return kinds[index];
}
