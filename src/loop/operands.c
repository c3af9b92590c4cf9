#include "loop/operands.h"

#include "base/integer.h"
#include "device/transfer.h"

/* A window starts on a multiple of this many elements, so that aligned positions stay aligned. */
enum { WINDOW_GRAIN = 128 };

/* Outputs usually travel out too, since elements that the loop does not write keep their values. */
static bool is_overwritten(const job *job, const body *body, int k, int first_axis) {
    if (!body->uses[k].is_overwritten || job->has_twins) return false;
    for (int axis = first_axis; axis < job->range_count; axis++)
        if (job->ranges[axis]->shape[0] != 0 || job->ranges[axis]->shape[1] != job->clauses[k]->shape[axis])
            return false;
    return true;
}

static int send(operands *operands, const job *job, const body *body, int k, device *device, bool is_trial) {
    const shoal_clause *clause = job->clauses[k];
    buffer **copy = &operands->copies[k];
    const bool may_share = !(is_trial && (is_written(clause) || job->has_twins));
    if (is_array(clause)) {
        const buffer *own = ((const shoal_array *)clause->data)->memory;
        operands->handles[k] = own->handle;
        if (may_share && (own->device == device || (device_is_host(own->device) && device_is_host(device)))) return 0;
        TRY(buffer_clone(own, job->bytes[k], device, copy));
    } else {
        operands->handles[k] = (void *)clause->data;
        if (may_share && device_is_host(device) && job->bytes[k]) return 0;

        /* A subscript that fails its check is replaced by 0, so there must be an element there. */
        TRY(buffer_acquire(device, job->bytes[k] ? job->bytes[k] : clause->sizes[0], copy));
        const bool is_unseen = is_trial && !body->uses[k].is_read && !job->has_twins;
        if (!is_unseen && !is_overwritten(job, body, k, 0)) TRY(buffer_upload(*copy, 0, clause->data, job->bytes[k]));
    }
    operands->handles[k] = (*copy)->handle;
    return 0;
}

int operands_send(operands *operands, const job *job, const body *body, device *device, uint64_t windows,
                  bool is_trial) {
    for (int k = 0; k < job->clause_count; k++) {
        operands->copies[k] = NULL;
        operands->origins[k] = 0;
    }
    for (int k = 0; k < job->clause_count; k++) {
        if (!is_memory(job->clauses[k]) || windows >> k & 1) continue;
        if (job->twin[k] == k)
            TRY(send(operands, job, body, k, device, is_trial));
        else
            operands->handles[k] = operands->handles[job->twin[k]];
    }
    return 0;
}

int operands_fetch(const operands *operands, const job *job, uint64_t windows) {
    uint64_t fetched = windows;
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

uint64_t operands_windows(const job *job, const body *body) {
    uint64_t windows = 0, twinned = 0;
    for (int k = 0; k < job->clause_count; k++) {
        if (is_memory(job->clauses[k]) && !is_array(job->clauses[k]) && body->uses[k].has_window && job->bytes[k])
            windows |= (uint64_t)1 << k;
        if (job->twin[k] != k) twinned |= (uint64_t)1 << k | (uint64_t)1 << job->twin[k];
    }
    return windows & ~twinned;
}

static size_t row_bytes(const job *job, int k) { return job->bytes[k] / (size_t)job->clauses[k]->shape[0]; }

static uint64_t window_bytes(const job *job, const body *body, int k, int64_t rows) {
    const int64_t held = smaller(rows + body->uses[k].high - body->uses[k].low, job->clauses[k]->shape[0]);
    return (uint64_t)held * row_bytes(job, k) + WINDOW_GRAIN * element_size(job->clauses[k]);
}

uint64_t operands_window_bytes(const job *job, const body *body, uint64_t windows, int64_t rows) {
    uint64_t bytes = 0;
    for (int k = 0; k < job->clause_count; k++)
        if (windows >> k & 1) bytes += window_bytes(job, body, k, rows);
    return bytes;
}

/* The byte at which row `bound + shift` starts, kept inside the array. */
static size_t row_start(const job *slice, int k, int bound, int shift) {
    const int64_t rows = slice->clauses[k]->shape[0];
    return (size_t)clamp(clamp(slice->ranges[0]->shape[bound], INT32_MIN, rows + INT32_MAX) + shift, 0, rows) *
           row_bytes(slice, k);
}

int operands_list_sends(operands *operands, const job *slice, const body *body, device *device, uint64_t windows,
                        transfers *copies) {
    for (int k = 0; k < slice->clause_count; k++) {
        if (!(windows >> k & 1)) continue;
        const shoal_clause *clause = slice->clauses[k];
        const size_t start = row_start(slice, k, 0, body->uses[k].low),
                     end = row_start(slice, k, 1, body->uses[k].high);
        const size_t size = element_size(clause), origin = start / size / WINDOW_GRAIN * WINDOW_GRAIN * size;
        if (!operands->copies[k])
            TRY(buffer_acquire(device, window_bytes(slice, body, k, range_length(slice->ranges[0])),
                               &operands->copies[k]));
        operands->origins[k] = (int64_t)(origin / size);
        operands->handles[k] = device_is_host(device) ? (void *)((uintptr_t)operands->copies[k]->handle - origin)
                                                      : operands->copies[k]->handle;
        if (!is_overwritten(slice, body, k, 1))
            copies->list[copies->count++] =
                (transfer){operands->copies[k], start - origin, (char *)clause->data + start, end - start, false};
    }
    return 0;
}

void operands_list_fetches(const operands *operands, const job *slice, uint64_t windows, transfers *copies) {
    for (int k = 0; k < slice->clause_count; k++) {
        const shoal_clause *clause = slice->clauses[k];
        if (!(windows >> k & 1) || !is_written(clause)) continue;
        const size_t start = row_start(slice, k, 0, 0), origin = (size_t)operands->origins[k] * element_size(clause);
        copies->list[copies->count++] = (transfer){operands->copies[k], start - origin, (char *)clause->data + start,
                                                   row_start(slice, k, 1, 0) - start, true};
    }
}
