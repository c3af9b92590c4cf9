#include "loop/generate.h"

#include <stdio.h>

#include "dialect/translate.h"
#include "loop/rules.h"

EMBEDDED(loop_plan);
EMBEDDED(group);
EMBEDDED(loop);
EMBEDDED(loop_gpu);
EMBEDDED(loop_cpu);

typedef struct request {
    const job *job;
    const form *form;
} request;

shoal_type result_type(const shoal_clause *clause) {
    if (clause->kind != SHOAL_CLAUSE_SUM) return clause->type;
    return types[clause->type].kind == KIND_REAL ? SHOAL_FLOAT64
           : types[clause->type].size == 8       ? SHOAL_UINT64
                                                 : SHOAL_UINT32;
}

/* As the body sees it; parameters have the dialect's own types. */
static const char *spell(shoal_type type) {
    return type == SHOAL_BOOL ? "c_bool" : type == SHOAL_INT8 ? "c_int8" : types[type].spelling;
}

/* p[r][c] becomes p[r * extent + c], and p[r] becomes (p + r * extent). */
static int write_flattened(translator *t, const shoal_clause *clause, int at) {
    const token *tokens = t->unit->tokens;
    const bool is_row = unit_subscripts(t->unit, at) < clause->rank;
    const int index = tokens[at].symbol;
    text_add(t->out, "(");
    translate_name(t->out, &tokens[at++]);
    text_print(t->out, "%s%.*s", is_row ? "+ " : "[", clause->rank - 1, "((");
    for (int k = 0; k < clause->rank; k++) {
        if (k) text_print(t->out, ") * EXTENT(extent%d_%d, %d) + ", index, k, k == clause->rank - 1);
        if (is_row && k == clause->rank - 1) break;
        text_add(t->out, "(i64)(");
        translate_range(t, at + 1, tokens[at].match);
        text_add(t->out, ")");
        at = tokens[at].match + 1;
    }
    text_add(t->out, is_row ? "0) " : "]) ");
    return at;
}

static int write_given(translator *t, int at) {
    const request *request = t->context;
    const token *name = &t->unit->tokens[at];
    const shoal_clause *clause = request->job->clauses[name->symbol];
    if (is_memory(clause) && clause->rank > 1) {
        if (body_can_flatten(request->form->body, clause, at)) return write_flattened(t, clause, at);
        text_print(t->out, "((PLAIN(%s%s) (*)", is_written(clause) ? "" : "const ", spell(clause->type));
        for (int k = 1; k < clause->rank; k++) text_print(t->out, "[%lld]", (long long)clause->shape[k]);
        text_add(t->out, ")");
        translate_name(t->out, name);
        text_add(t->out, ") ");
        return at + 1;
    }
    translate_name(t->out, name);
    int first, end;
    if (clause->kind != SHOAL_CLAUSE_SUM || !type_is_integer(clause->type) || !token_is_any(name + 1, "+= -=") ||
        !rules_find_part(t->unit, at, &first, &end))
        return at + 1;
    text_print(t->out, "%c= WHOLE((", *name[1].start);
    translate_range(t, at + 2, end);
    text_add(t->out, ")) ");
    return end;
}

static void write_lists(const job *job, text *out) {
    text_add(out, "#define OPERANDS(X)");
    for (int k = 0; k < job->clause_count; k++) {
        const shoal_clause *clause = job->clauses[k];
        if (clause->kind == SHOAL_CLAUSE_VAL || is_result(clause))
            text_print(out, " X(%s, given%d)", types[result_type(clause)].spelling, k);
        if (!is_memory(clause)) continue;
        text_print(out, " X(GLOBAL %s%s *%s ALIGNED_PARAMETER, given%d)", is_written(clause) ? "" : "const ",
                   types[clause->type].spelling, job->has_twins ? "" : "RESTRICT", k);
        for (int axis = 1; axis < clause->rank; axis++) text_print(out, " X(i64, extent%d_%d)", k, axis);
    }
    text_add(out, "\n#define RESULTS(X)");
    for (int k = 0, slot = 0; k < job->clause_count; k++) {
        const shoal_clause *clause = job->clauses[k];
        const char *combine = clause->kind == SHOAL_CLAUSE_SUM       ? "SUM"
                              : clause->kind == SHOAL_CLAUSE_MINIMUM ? "MINIMUM"
                                                                     : "MAXIMUM";
        if (is_result(clause))
            text_print(out, " X(%s, given%d, %s, %d)", types[result_type(clause)].spelling, k, combine, slot++);
    }
    text_add(out, "\n");
}

/* The innermost `for` tells `break` from `continue`, as in the serial copy. */
static void write_iteration(translator *t, const job *job) {
    text *out = t->out;
    text_add(out, "INLINE int iterate(const i64 *index, results *running, int lane OPERANDS(DECLARE)) {\n");
    for (int k = 0, range = 0; k < job->clause_count; k++) {
        const shoal_clause *clause = job->clauses[k];
        if (!is_named(clause)) continue;
        const char *constant = is_written(clause) || is_result(clause) ? "" : "const ",
                   *type = spell(result_type(clause));
        if (type_is_double(result_type(clause))) translate_need_doubles(t);
        text_print(out, is_memory(clause) ? "PLAIN(%s%s) *const " : "%s%s ", constant, type);
        translate_name(out, &t->unit->symbols[k].name);
        if (is_memory(clause))
            text_print(out, "= TO_PLAIN(%s%s, ALIGNED(given%d));\n", constant, type, k);
        else if (clause->kind == SHOAL_CLAUSE_RANGE)
            text_print(out, "= index[%d];\n", range++);
        else
            text_print(out, is_result(clause) ? "= running->given%d[lane];\n" : "= given%d;\n", k);
    }
    text_add(out, "int broke;\nfor (broke = 1; broke; broke = 0) ");
    translate_range(t, t->unit->block, t->unit->token_count - 1);
    for (int k = 0; k < job->clause_count; k++) {
        if (!is_result(job->clauses[k])) continue;
        text_print(out, "running->given%d[lane] = ", k);
        translate_name(out, &t->unit->symbols[k].name);
        text_add(out, ";\n");
    }
    text_add(out, "return broke;\n}\n");
}

static int write_kernel(const device *device, const void *context, text *out) {
    const request *request = context;
    const job *job = request->job;
    const form *form = request->form;
    prelude_write(device, out);
    text_print(out, "#define GROUP %d\n#define WIDTH %d\n#define PIECES %d\n#define LANES %d\n#define IS_ONE_TEAM %d\n",
               form->group, form->width, form->pieces, form->lanes, form->is_one_team);
    text_print(out, "#define RANGES %d\n#define RESULT_COUNT %d\n#define IS_SEARCH %d\n", job->range_count,
               job->result_count, job->first_count > 0);
    text_print(out, "#define position %s\n", form->is_narrow ? "i32" : "i64");
    text_print(out, "#define DEPTH %d\n", form->depth);
    write_lists(job, out);
    text_print(out, "%s%s", loop_plan_code, loop_code);
    translator t = {&form->body->unit, device, out, write_given, request, 0};
    translate_file_scope(&t);
    write_iteration(&t, job);
    if (device_is_host(device))
        text_add(out, loop_cpu_code);
    else
        text_print(out, "%s%s", group_code, loop_gpu_code);
    return t.status;
}

int loop_kernel(device *device, const job *job, const form *form, kernel **found) {
    struct {
        struct form form;
        int64_t extents[2 * LOOP_CLAUSES];
    } key;
    key.form = *form;
    size_t count = 0;
    for (int k = 0; k < job->clause_count; k++)
        for (int axis = 1; form->body->needs_type >> k & 1 && axis < job->clauses[k]->rank; axis++)
            key.extents[count++] = job->clauses[k]->shape[axis];
    const int status = kernel_find(device, &key, sizeof *form + count * sizeof *key.extents, write_kernel,
                                   &(request){job, form}, found);
    if (status != SHOAL_ERROR_COMPILE) return status;
    char message[ERROR_LENGTH];
    snprintf(message, sizeof message, "%s", shoal_error());
    translate_back(message);
    return fail(SHOAL_ERROR_COMPILE, "%s", message);
}
