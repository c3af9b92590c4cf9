#include "loop/operands.h"

#include "device/transfer.h"

/* Outputs travel out too, since elements that the loop does not write keep their values. */
static int send(const shoal_clause *clause, size_t bytes, device *device, void **handle, buffer **copy) {
    if (is_array(clause)) {
        const buffer *own = ((const shoal_array *)clause->data)->memory;
        *handle = own->handle;
        if (own->device == device || (device_is_host(own->device) && device_is_host(device))) return 0;
        TRY(buffer_clone(own, bytes, device, copy));
    } else {
        *handle = (void *)clause->data;
        if (device_is_host(device)) return 0;
        TRY(buffer_acquire(device, bytes, copy));
        TRY(buffer_upload(*copy, 0, clause->data, bytes));
    }
    *handle = (*copy)->handle;
    return 0;
}

int operands_send(operands *operands, const job *job, device *device) {
    for (int k = 0; k < job->clause_count; k++) operands->copies[k] = NULL;
    for (int k = 0; k < job->clause_count; k++) {
        if (!is_memory(job->clauses[k])) continue;
        if (job->twin[k] == k)
            TRY(send(job->clauses[k], job->bytes[k], device, &operands->handles[k], &operands->copies[k]));
        else
            operands->handles[k] = operands->handles[job->twin[k]];
    }
    return 0;
}

int operands_fetch(const operands *operands, const job *job) {
    uint64_t fetched = 0;
    for (int k = 0; k < job->clause_count; k++) {
        const shoal_clause *clause = job->clauses[k];
        const buffer *copy = operands->copies[job->twin[k]];
        if (!is_written(clause) || !copy || fetched >> job->twin[k] & 1) continue;
        fetched |= (uint64_t)1 << job->twin[k];
        TRY(is_array(clause) ? buffer_copy(copy, ((const shoal_array *)clause->data)->memory, job->bytes[k])
                             : buffer_download(copy, 0, (void *)clause->data, job->bytes[k]));
    }
    return 0;
}

void operands_release(operands *operands, const job *job) {
    for (int k = 0; k < job->clause_count; k++) buffer_release(operands->copies[k]);
}
