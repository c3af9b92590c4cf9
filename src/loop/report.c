/* Reads what a launch left: faults, a search's hit, lists, and each group's numbers. */
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "device/transfer.h"
#include "loop/results.h"
#include "loop/run.h"

enum { MOST_RECORDS = 1 << 24 };

static void describe_fault(const run *run, const fault_record *fault, text *message) {
    const unit *unit = &run->course->body->unit;
    int name = (int)fault->token, axis = 0;
    if (!token_is(&unit->tokens[name], "[")) {
        text_add(message, "the assertion `");
        unit_describe_assertion(unit, name, message);
        text_add(message, "` fails");
        return;
    }
    for (name--; token_is(&unit->tokens[name], "]"); axis++) name = unit->tokens[name].match - 1;
    const token *array = &unit->tokens[name];
    if (unit->symbols[array->symbol].kind != SYMBOL_GIVEN) {
        text_add_bytes(message, array->start, (size_t)array->length);
        while (axis--) text_add(message, "[...]");
        text_print(message, "[%lld] is outside %.*s", (long long)fault->value, array->length, array->start);
        return;
    }
    const shoal_clause *clause = run->job->clauses[array->symbol];
    text_add(message, clause->name);
    for (int k = 0; k < clause->rank; k++) text_print(message, k == axis ? "[%lld]" : "[...]", (long long)fault->value);
    text_print(message, " is outside %s (", clause->name);
    for (int k = 0; k < clause->rank; k++) text_print(message, "%s%lld", k ? " x " : "", (long long)clause->shape[k]);
    text_add(message, " elements)");
}

static bool is_earlier(const job *job, const int64_t *a, const int64_t *b) {
    for (int k = 0; k < job->range_count; k++)
        if (a[k] != b[k]) return a[k] < b[k];
    return false;
}

/* A search may run iterations past its hit, which the serial loop would not: their faults do not count. */
static int read_faults(const run *run) {
    const job *job = run->job;
    uint32_t count;
    TRY(buffer_download(run->faults, 0, &count, sizeof count));
    if (!count) return 0;
    fault_record faults[FAULT_RECORDS], *earliest = faults;
    const size_t kept = (size_t)smaller(count, FAULT_RECORDS);
    TRY(buffer_download(run->faults, sizeof *faults, faults, kept * sizeof *faults));
    for (size_t k = 1; k < kept; k++)
        if (is_earlier(job, faults[k].index, earliest->index)) earliest = &faults[k];
    if (job->is_found && is_earlier(job, job->found, earliest->index)) return 0;
    text message = {0};
    describe_fault(run, earliest, &message);
    for (int k = 0; k < job->range_count; k++)
        text_print(&message, "%s %s = %lld", k ? "," : " at", job->ranges[k]->name, (long long)earliest->index[k]);
    error_record(SHOAL_ERROR_CHECK, "%s", text_string(&message));
    text_free(&message);
    return SHOAL_ERROR_CHECK;
}

static int read_hit(const run *run) {
    uint32_t earliest;
    TRY(buffer_download(run->report, 0, &earliest, sizeof earliest));
    run->job->is_found = earliest != UINT32_MAX;
    if (run->job->is_found) job_locate(run->job, run->tiling.plan.window + earliest, run->job->found);
    return 0;
}

typedef struct list_record {
    uint64_t iteration, bits;
} list_record;

/* A stable radix sort, since one iteration's records arrived in order. Returns whichever half holds the result. */
static const list_record *sort_records(list_record *from, list_record *to, int64_t count) {
    uint64_t differing = 0;
    for (int64_t k = 0; k < count; k++) differing |= from[k].iteration ^ from[0].iteration;
    for (int shift = 0; shift < 64 && differing >> shift; shift += 8) {
        int64_t starts[257] = {0};
        for (int64_t k = 0; k < count; k++) starts[(from[k].iteration >> shift & 255) + 1]++;
        for (int digit = 0; digit < 256; digit++) starts[digit + 1] += starts[digit];
        for (int64_t k = 0; k < count; k++) to[starts[from[k].iteration >> shift & 255]++] = from[k];
        list_record *const sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

static int append_records(shoal_clause *list, buffer *records, int64_t count) {
    const int64_t wanted = smaller(count, list->shape[0] - list->shape[1]);
    if (wanted > 0) {
        list_record *room = calloc(2 * (size_t)count, sizeof *room);
        if (!room) return fail_host_memory();
        const int status = buffer_download(records, LIST_RECORD, room, (size_t)count * sizeof *room);
        const list_record *sorted = sort_records(room, room + count, count);
        const size_t size = element_size(list);
        for (int64_t k = 0; k < wanted && !status; k++)
            memcpy((char *)list->view + (size_t)(list->shape[1] + k) * size, &sorted[k].bits, size);
        free(room);
        TRY(status);
    }
    list->shape[1] += count;
    return 0;
}

/* Makes room for a launch that overflowed a list: a larger buffer, or a smaller launch. */
static int make_room(run *run, int k, int64_t count) {
    const job *job = run->job;
    if (job->changes_memory)
        return fail(SHOAL_ERROR_LIMIT,
                    "a loop that emits inside an inner loop, and writes memory too, may emit %lld values at a time: "
                    "give `%s` room for all, or collect in a loop of its own",
                    (long long)run->outputs[k].size, job->clauses[k]->name);
    const bool can_shrink = run->launch.groups > tiling_band(&run->tiling);
    const int64_t most = clamp((int64_t)run->course->device->memory / 8 / LIST_RECORD, 1, MOST_RECORDS);
    if (count <= most || !can_shrink) return run_reserve_records(run, k, count);
    run->most_groups = larger(run->launch.groups / (count / most + 1), 1);
    return 0;
}

static int read_lists(run *run, bool *must_repeat) {
    const job *job = run->job;
    int64_t counts[LOOP_CLAUSES] = {0};
    for (int k = 0; k < job->clause_count; k++) {
        const shoal_clause *list = job->clauses[k];
        if (!is_list(list)) continue;
        TRY(buffer_download(run->outputs[k].records, 0, &counts[k], sizeof *counts));
        if (counts[k]) TRY(buffer_upload(run->outputs[k].records, 0, &(uint64_t){0}, sizeof(uint64_t)));
        if (counts[k] <= run->outputs[k].size || list->shape[1] >= list->shape[0]) continue;
        TRY(make_room(run, k, counts[k]));
        *must_repeat = true;
    }
    for (int k = 0; k < job->clause_count && !*must_repeat; k++)
        if (counts[k]) TRY(append_records(job->clauses[k], run->outputs[k].records, counts[k]));
    return 0;
}

/* A group that claims a tie with the run's starting value has passed the body's own test against it. */
static void keep_extreme(run *run, int k, const int64_t *slot) {
    shoal_clause *const *clause = &run->job->clauses[k];
    const int order = extreme_order(*clause, slot, (*clause)->view);
    if (is_follower(clause[1])) {
        if (slot[-1] == INT64_MAX || order < 0 || (order == 0 && slot[-1] > run->outputs[k].rank)) return;
        run->outputs[k].rank = slot[-1];
    } else if (order <= 0) {
        return;
    }
    do memcpy((*clause)->view, slot++, element_size(*clause));
    while (is_follower(*++clause));
}

static int read_numbers(run *run) {
    const job *job = run->job;
    const int64_t groups = run->launch.groups, stride = report_slot(job, job->clause_count);
    int64_t *slots = malloc((size_t)(groups * stride) * sizeof *slots);
    if (!slots) return fail_host_memory();
    const int status = buffer_download(run->report, 0, slots, (size_t)(groups * stride) * sizeof *slots);
    for (int k = 0; k < job->clause_count && !status; k++) {
        const shoal_clause *clause = job->clauses[k];
        if (!is_number(clause) || is_follower(clause)) continue;
        const int64_t *own = slots + report_slot(job, k);
        if (!is_extreme(clause)) view_add(clause, own, groups, (size_t)stride * sizeof *slots);
        for (int64_t group = 0; is_extreme(clause) && group < groups; group++)
            keep_extreme(run, k, own + group * stride);
    }
    free(slots);
    return status;
}

int report_read(run *run, bool *must_repeat) {
    if (run->job->first_count) TRY(read_hit(run));
    if (run->can_fault) TRY(read_faults(run));
    if (run->job->has_lists) TRY(read_lists(run, must_repeat));
    return run->job->has_numbers && !*must_repeat ? read_numbers(run) : 0;
}
