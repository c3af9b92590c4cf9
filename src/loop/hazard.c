#include "loop/hazard.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/integer.h"

/* A number that each range moves in even strides from its value in the first iteration. Keeping each part of it under
   LARGEST rules out overflow in sums. */
typedef struct affine {
    int64_t start, strides[LOOP_RANGES];
    int64_t least, most;
} affine;

static const int64_t LARGEST = (int64_t)1 << 56;

static bool is_small(int64_t number) { return number > -LARGEST && number < LARGEST; }

/* Sets the least and the most. False if the number is too large to follow. */
static bool settle(affine *a, const job *job) {
    if (!is_small(a->start)) return false;
    a->least = a->most = a->start;
    for (int k = 0; k < job->range_count; k++) {
        int64_t reach;
        if (__builtin_mul_overflow(a->strides[k], range_length(job->ranges[k]) - 1, &reach) || !is_small(reach))
            return false;
        *(reach < 0 ? &a->least : &a->most) += reach;
    }
    return true;
}

static bool combine(affine *a, const affine *b, access_step_kind kind, int ranges) {
    if (kind != STEP_MULTIPLY) {
        const int sign = kind == STEP_ADD ? 1 : -1;
        a->start += sign * b->start;
        for (int k = 0; k < ranges; k++) a->strides[k] += sign * b->strides[k];
        return true;
    }
    const bool is_first_fixed = a->least == a->most;
    const int64_t factor = is_first_fixed ? a->start : b->start;
    const affine *other = is_first_fixed ? b : a;
    bool fails = (!is_first_fixed && b->least != b->most) || __builtin_mul_overflow(other->start, factor, &a->start);
    for (int k = 0; k < ranges; k++) fails |= __builtin_mul_overflow(other->strides[k], factor, &a->strides[k]);
    return !fails;
}

static bool load(affine *a, const shoal_clause *clause, int64_t element) {
    if (element < 0 || element >= element_count(clause)) return false;
    const shoal_value value =
        value_load(clause->type, (const char *)clause->data + (size_t)element * element_size(clause));
    *a = (affine){.start = value.as.integer};
    if (clause->type == SHOAL_UINT32) return a->start <= INT32_MAX; /* a larger one may be meant to wrap */
    return value.kind != SHOAL_VALUE_UNSIGNED || a->start >= 0;
}

/* Leaves the subscripts, if it has them, at the start of `stack`. False if this run may not make the access. */
static bool evaluate(const memory_access *access, const job *job, affine *stack) {
    affine *next = stack;
    for (const access_step *own = access->steps; own < access->steps + access->step_count; own++) {
        bool is_known = true;
        switch (own->kind) {
        case STEP_NUMBER: *next++ = (affine){.start = own->operand}; break;
        case STEP_INDEX:
            *next = (affine){.start = job->ranges[own->operand]->shape[0]};
            next++->strides[own->operand] = range_length(job->ranges[own->operand]) > 1;
            break;
        case STEP_VALUE: is_known = load(next++, job->clauses[own->operand], 0); break;
        case STEP_ELEMENT:
            is_known = next[-1].least == next[-1].most && load(next - 1, job->clauses[own->operand], next[-1].start);
            break;
        case STEP_NARROW: is_known = next[-1].least >= INT32_MIN && next[-1].most <= INT32_MAX; break;
        case STEP_REQUIRE:
            if ((--next)->least <= 0) return false;
            continue;
        default: next--, is_known = combine(next - 1, next, own->kind, job->range_count);
        }
        if (!is_known || !settle(next - 1, job)) return false;
    }
    return true;
}

/* Turns subscripts into one position. False if that leaves the listed memory: running on into the next row is let be.
 */
static bool flatten(const affine *subscripts, const shoal_clause *clause, const job *job, affine *position) {
    *position = subscripts[0];
    for (int axis = 1; axis < clause->rank; axis++)
        if (!combine(position, &(affine){.start = clause->shape[axis]}, STEP_MULTIPLY, job->range_count) ||
            !settle(position, job) || !combine(position, &subscripts[axis], STEP_ADD, job->range_count) ||
            !settle(position, job))
            return false;
    return position->least >= 0 && position->most < element_count(clause);
}

/* Whether two iterations are `distance` apart, trying the longest strides first. */
static bool can_move(const affine *position, const job *job, int64_t distance) {
    unsigned used = 0;
    for (int turn = 0; turn < job->range_count; turn++) {
        int longest = NONE;
        for (int k = 0; k < job->range_count; k++)
            if (!(used >> k & 1) &&
                (longest == NONE || llabs(position->strides[k]) > llabs(position->strides[longest])))
                longest = k;
        used |= 1u << longest;
        const int64_t stride = llabs(position->strides[longest]), rest = llabs(distance);
        if (stride)
            distance = rest - stride * smaller((rest + stride / 2) / stride, range_length(job->ranges[longest]) - 1);
    }
    return !distance;
}

static bool is_same_part(const unit *unit, const job *job, const memory_access *a, const memory_access *b) {
    const shoal_clause *own = job->clauses[a->clause], *other = job->clauses[b->clause];
    if (job->twin[a->clause] != job->twin[b->clause] || a->end - a->members != b->end - b->members ||
        (own != other && (own->type != other->type || is_struct(own))))
        return false;
    for (int k = 0; k < a->end - a->members; k++)
        if (!tokens_equal(&unit->tokens[a->members + k], &unit->tokens[b->members + k])) return false;
    return true;
}

/* Accesses with different strides are let through: Floyd and Warshall's loop rewrites, unchanged, the row that all its
   iterations read. So is reading an element after assigning it, which all may do with one value. */
static dependence compare(const unit *unit, const job *job, const memory_access *write, const affine *written,
                          const memory_access *read, const affine *seen) {
    bool repeats = false;
    for (int k = 0; k < job->range_count; k++) {
        if (written->strides[k] != seen->strides[k]) return NO_DEPENDENCE;
        repeats |= !written->strides[k] && range_length(job->ranges[k]) > 1;
    }
    const int64_t distance = written->start - seen->start;
    if (distance)
        return !write->may_be_masked && can_move(written, job, distance) ? READS_ANOTHERS_WRITE : NO_DEPENDENCE;
    const int end =
        tokens_find(unit->tokens, write->at, unit->statements[unit->tokens[write->at].statement].end, ", ;");
    return repeats && read->at < end ? UPDATES_ONE_ELEMENT : NO_DEPENDENCE;
}

/* This holds even for a subscript that may be skipped, as in `i < n ? x[i] : 0`. */
static bool bare_index_overruns(const body *body, const job *job) {
    for (int k = 0; k < job->clause_count; k++)
        for (int axis = 0; axis < 3; axis++)
            for (unsigned ranges = body->uses[k].bare_ranges[axis]; ranges; ranges &= ranges - 1) {
                const shoal_clause *range = job->ranges[__builtin_ctz(ranges)];
                if (range->shape[0] < 0 || range->shape[1] > job->clauses[k]->shape[axis]) return true;
            }
    return false;
}

static void note(hazards *found, dependence dependence, const job *job, const memory_access *write,
                 const memory_access *read) {
    if (!dependence || found->dependence) return;
    found->dependence = dependence;
    found->written = job->clauses[write->clause]->name;
    found->read = job->clauses[read->clause]->name;
}

hazards hazards_find(const body *body, const job *job) {
    hazards found = {.may_overrun = bare_index_overruns(body, job)};
    const memory_access *list = body->accesses.list;
    const int count = body->accesses.count;
    if (!count || !job->iterations) return found;
    static _Thread_local affine stack[MOST_STEPS]; /* clearing it each time would add a tenth to a short loop */
    affine positions[MOST_ACCESSES];
    bool has_position[MOST_ACCESSES];
    for (int k = 0; k < count; k++) {
        const shoal_clause *clause = job->clauses[list[k].clause];
        has_position[k] = false;
        if (!evaluate(&list[k], job, stack)) continue;
        if (list[k].is_placed) {
            has_position[k] = flatten(stack, clause, job, &positions[k]);
            found.may_overrun |= !has_position[k];
        } else if (job->iterations > element_count(clause) && element_count(clause)) { /* so some two must meet */
            note(&found, UPDATES_ONE_ELEMENT, job, &list[k], &list[k]);
        }
    }
    for (int k = 0; k < count; k++)
        for (int j = 0; j < count && has_position[k] && list[k].writes; j++)
            if (has_position[j] && list[j].reads && is_same_part(&body->unit, job, &list[k], &list[j]))
                note(&found, compare(&body->unit, job, &list[k], &positions[k], &list[j], &positions[j]), job, &list[k],
                     &list[j]);
    return found;
}

void hazards_describe(const hazards *hazards, char *message, size_t size) {
    if (hazards->dependence == UPDATES_ONE_ELEMENT)
        snprintf(message, size,
                 "iterations depend on each other, since several update the same element of `%s`: list it with sum(), "
                 "or use shoal_atomic_add and its kin",
                 hazards->written);
    else
        snprintf(message, size,
                 "iterations depend on each other, since one reads from `%s` an element that another writes to `%s`: "
                 "write to separate memory, or keep that range in an ordinary loop",
                 hazards->read, hazards->written);
}
