#include "loop/job.h"

#include "base/integer.h"

static int read_integer(const shoal_clause *clause, int k, const char *role, int64_t *value) {
    const shoal_value given = clause->extents[k];
    if (given.kind != SHOAL_VALUE_ARRAY && value_store(given, SHOAL_INT64, value)) return 0;
    return fail(SHOAL_ERROR_LOOP, "%s `%s` is %s, which is not a whole number that int64_t can hold%s", role,
                clause->name, describe_value(given).string,
                given.kind == SHOAL_VALUE_UNSIGNED ? ": did an unsigned subtraction wrap?" : "");
}

static int read_range(job *job, shoal_clause *range) {
    if (job->range_count == LOOP_RANGES)
        return fail(SHOAL_ERROR_LIMIT, "a loop has %d ranges at most: write the others as loops in its body",
                    LOOP_RANGES);
    job->ranges[job->range_count++] = range;
    for (int k = 0; k < 2; k++) TRY(read_integer(range, k, "a bound of", &range->shape[k]));
    int64_t length;
    if (range->shape[1] > range->shape[0] && __builtin_sub_overflow(range->shape[1], range->shape[0], &length))
        return fail(SHOAL_ERROR_LOOP, "the range of `%s` has more than INT64_MAX iterations: split it", range->name);
    return 0;
}

static int count_iterations(job *job) {
    if (!job->range_count) return fail(SHOAL_ERROR_LOOP, "the loop has no range: add range(i, 0, n)");
    bool overflows = false, is_empty = false;
    job->iterations = 1;
    for (int k = 0; k < job->range_count; k++) {
        is_empty |= !range_length(job->ranges[k]);
        overflows |= __builtin_mul_overflow(job->iterations, range_length(job->ranges[k]), &job->iterations);
    }
    return overflows && !is_empty
               ? fail(SHOAL_ERROR_LOOP, "the ranges make more than INT64_MAX iterations: split the loop")
               : 0;
}

static int read_memory(shoal_clause *memory, size_t *bytes) {
    int64_t size = (int64_t)element_size(memory);
    for (int k = memory->rank - 1; k >= 0; k--) {
        TRY(read_integer(memory, k, "an extent of", &memory->shape[k]));
        if (memory->shape[k] < 0)
            return fail(SHOAL_ERROR_LOOP, "an extent of `%s` is negative: %lld", memory->name,
                        (long long)memory->shape[k]);
        if (k && memory->sizes[k] && memory->sizes[k - 1] / memory->sizes[k] != (uint64_t)memory->shape[k])
            return fail(SHOAL_ERROR_LOOP,
                        "`%s` is listed with an inner extent of %lld, but its C type has %zu: list the type's, and "
                        "narrow the range instead",
                        memory->name, (long long)memory->shape[k], memory->sizes[k - 1] / memory->sizes[k]);
        if (__builtin_mul_overflow(size, memory->shape[k], &size) || size > PTRDIFF_MAX)
            return fail(SHOAL_ERROR_LOOP, "the extents of `%s` describe more memory than can exist", memory->name);
    }
    *bytes = (size_t)size;
    return memory->data || !size ? 0 : fail(SHOAL_ERROR_ARGUMENT, "`%s` is NULL", memory->name);
}

/* An array's last axis holds one struct, so the axes before it are those that the body sees. */
static int find_listed_shape(const shoal_clause *clause, const shoal_array *array, shape *listed) {
    *listed = array->shape;
    if (!is_struct(clause))
        return array->type == clause->type
                   ? 0
                   : fail(SHOAL_ERROR_TYPE, "`%s` holds %s, but is listed as %s: change the type in array()",
                          clause->name, types[array->type].name, types[clause->type].name);
    const size_t size = element_size(clause), part = (size_t)types[array->type].size;
    if (array->type == SHOAL_BOOL)
        return fail(SHOAL_ERROR_TYPE, "`%s` holds bool, which cannot keep a struct's bytes: use uint8", clause->name);
    if (listed->rank && size % part == 0 && listed->extents[--listed->rank] == (int64_t)(size / part)) return 0;
    return fail(SHOAL_ERROR_SHAPE, "`%s` holds %s in the shape %s, but its last axis must hold one %s, of %zu bytes",
                clause->name, types[array->type].name, describe_shape(&array->shape).string, clause->text, size);
}

static int read_array(job *job, shoal_clause *clause, size_t *bytes) {
    const shoal_array *array = clause->data;
    if (!array) return error_for_null_array();
    shape listed;
    TRY(find_listed_shape(clause, array, &listed));
    if (clause->rank > 1 && clause->rank != listed.rank)
        return fail(SHOAL_ERROR_SHAPE,
                    "`%s` has the shape %s, but is listed with rank %d: give its own rank, or none to index it flat",
                    clause->name, describe_shape(&listed).string, clause->rank);
    if (!job->array) job->array = clause;
    if (array_device(job->array->data) != array_device(array))
        return fail_across_devices(job->array->name, array_device(job->array->data), clause->name, array_device(array));
    for (int k = 0; k < clause->rank; k++)
        clause->shape[k] = clause->rank == 1 ? shape_count(&listed) : listed.extents[k];
    *bytes = array_bytes(array);
    return 0;
}

static uintptr_t start_of(const shoal_clause *clause) {
    return (uintptr_t)(is_array(clause) ? ((const shoal_array *)clause->data)->memory->handle : clause->data);
}

/* An array on the CPU may be wrapped around host memory that the loop lists too. */
static bool overlap(const job *job, int k, int j) {
    const shoal_clause *own = job->clauses[k], *other = job->clauses[j];
    if (is_array(own) && is_array(other)) return arrays_overlap(own->data, other->data);
    if ((is_array(own) || is_array(other)) && !device_is_host(array_device(job->array->data))) return false;
    return start_of(own) < start_of(other) + job->bytes[j] && start_of(other) < start_of(own) + job->bytes[k];
}

/* A device has its own copy of each span, so it cannot show one's changes in another, unless they share the copy. */
static int check_overlaps(job *job) {
    for (int k = 0; k < job->clause_count; k++) {
        const shoal_clause *own = job->clauses[k];
        job->twin[k] = (uint8_t)k;
        for (int j = k - 1; j >= 0 && job->bytes[k]; j--) {
            const shoal_clause *other = job->clauses[j];
            if (!job->bytes[j] || !overlap(job, k, j)) continue;
            const bool is_changed = is_written(own) || is_written(other) || is_result(own) || is_result(other);
            if (start_of(own) == start_of(other) && job->bytes[k] == job->bytes[j] && is_memory(own) &&
                is_memory(other) && is_array(own) == is_array(other)) {
                job->twin[k] = (uint8_t)j;
                job->has_twins |= is_changed;
            } else if (is_changed) {
                return fail(SHOAL_ERROR_LOOP,
                            "`%s` and `%s` overlap, and the loop writes one: list the whole once, or copy one first "
                            "(extents count elements, not bytes)",
                            other->name, own->name);
            }
        }
    }
    return 0;
}

/* A device has a copy of a member in val(), where the serial copy reads the member itself. */
static int check_member_is_constant(const job *job, const shoal_clause *member) {
    const uintptr_t start = (uintptr_t)member->extents[0].as.integer;
    for (int k = 0; k < job->clause_count; k++) {
        const shoal_clause *other = job->clauses[k];
        if (!job->bytes[k] || !(is_written(other) || is_result(other)) ||
            (is_array(other) && !device_is_host(array_device(other->data))))
            continue;
        if (start < start_of(other) + job->bytes[k] && start_of(other) < start + member->sizes[1])
            return fail(SHOAL_ERROR_LOOP,
                        "`%s` overlaps `%s`, which the loop writes: copy it to a variable, and list that", member->name,
                        other->name);
    }
    return 0;
}

static int bit_length(int64_t value) { return value ? log2_down((value < 0 ? ~value : value) | 1) + 1 : 0; }

static int read_clause(job *job, shoal_clause *clause, size_t *bytes) {
    *bytes = is_number(clause) ? element_size(clause) : 0;
    if (clause->kind == SHOAL_CLAUSE_RANGE) return read_range(job, clause);
    if (is_array(clause))
        TRY(read_array(job, clause, bytes));
    else if (clause->rank)
        TRY(read_memory(clause, bytes));
    if (*bytes) job->magnitude += bit_length((int64_t)*bytes);
    if (clause->kind == SHOAL_CLAUSE_VAL && type_is_integer(clause->type))
        job->magnitude += bit_length(value_load(clause->type, clause->data).as.integer);
    if (clause->kind == SHOAL_CLAUSE_ON) job->device_name = clause->text;
    if (clause->kind == SHOAL_CLAUSE_PROGRESS && ((const shoal_progress *)clause->data)->function)
        job->progress = clause->data;
    job->first_count += clause->kind == SHOAL_CLAUSE_FIRST;
    job->has_numbers |= is_number(clause);
    job->has_bins |= is_bins(clause);
    job->has_lists |= is_list(clause);
    job->changes_memory |= is_written(clause) || is_bins(clause);
    return 0;
}

int job_read(job *job, const shoal_site *site, shoal_clause *const *clauses) {
    *job = (struct job){.site = site, .clauses = clauses};
    for (shoal_clause *const *clause = clauses; *clause; clause++) /* first, since the team must hear of any failure */
        if ((*clause)->kind == SHOAL_CLAUSE_ACROSS) job->team = (*clause)->data;
    for (; clauses[job->clause_count]; job->clause_count++) {
        if (job->clause_count == LOOP_CLAUSES)
            return fail(SHOAL_ERROR_LIMIT, "a loop lists %d names at most", LOOP_CLAUSES);
        TRY(read_clause(job, clauses[job->clause_count], &job->bytes[job->clause_count]));
    }
    TRY(count_iterations(job));
    for (int k = 0; k < job->clause_count; k++)
        if (clauses[k]->kind == SHOAL_CLAUSE_VAL && clauses[k]->sizes[1])
            TRY(check_member_is_constant(job, clauses[k]));
    return check_overlaps(job);
}

void job_narrow(job *job, int range, int64_t low, int64_t high) {
    job->ranges[range]->shape[0] = low;
    job->ranges[range]->shape[1] = high;
    count_iterations(job);
}

void job_locate(const job *job, int64_t iteration, int64_t *indices) {
    for (int k = job->range_count - 1; k >= 0; k--) {
        const int64_t length = larger(range_length(job->ranges[k]), 1);
        indices[k] = job->ranges[k]->shape[0] + iteration % length;
        iteration /= length;
    }
}

void job_duplicate(const job *original, job_copy *copy) {
    copy->job = *original;
    copy->job.clauses = copy->pointers;
    for (int k = 0, range = 0; k < original->clause_count; k++) {
        copy->clauses[k] = *original->clauses[k];
        copy->pointers[k] = &copy->clauses[k];
        if (copy->clauses[k].kind == SHOAL_CLAUSE_RANGE) copy->job.ranges[range++] = &copy->clauses[k];
    }
    copy->pointers[original->clause_count] = NULL;
}
