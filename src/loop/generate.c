#include "loop/generate.h"

#include <stdio.h>
#include <string.h>

#include "loop/bins.h"
#include "loop/results.h"

EMBEDDED(loop_plan);
EMBEDDED(group);
EMBEDDED(loop);
EMBEDDED(loop_outputs);
EMBEDDED(loop_gpu);
EMBEDDED(loop_cpu);

static bool leads(const job *job, int k) { return is_extreme(job->clauses[k]) && is_follower(job->clauses[k + 1]); }

int report_slot(const job *job, int clause) {
    int slot = clause < job->clause_count && leads(job, clause);
    for (int k = 0; k < clause; k++) slot += is_number(job->clauses[k]) + leads(job, k);
    return slot;
}

void write_element_type(text *out, const job *job, int clause) {
    const shoal_type type = device_type(job->clauses[clause]);
    char room[32];
    const token name = body_listed_type(clause, room, sizeof room);
    if (type)
        text_print(out, "%s ", type == SHOAL_BOOL ? "c_bool" : type == SHOAL_INT8 ? "c_int8" : types[type].spelling);
    else
        translate_name(out, &name);
}

/* Parameters have the dialect's own types. A struct travels as bytes, since OpenCL restricts its members. */
static void write_operands(const job *job, const form *form, text *out) {
    for (int k = 0; k < job->clause_count; k++)
        if (is_struct(job->clauses[k]))
            text_print(out, "typedef struct { u8 bytes[%zu]; } bytes_of%d;\n", element_size(job->clauses[k]), k);
    text_add(out, "#define OPERANDS(X)");
    for (int k = 0; k < job->clause_count; k++) {
        const shoal_clause *clause = job->clauses[k];
        const char *type = clause->type ? types[device_type(clause)].spelling : "u8";
        if (is_memory(clause)) {
            text_print(out, " X(GLOBAL %s%s *%s ALIGNED_PARAMETER, given%d)", is_written(clause) ? "" : "const ", type,
                       job->has_twins ? "" : "RESTRICT", k);
            for (int axis = 0; axis < clause->rank; axis++) text_print(out, " X(i64, extent%d_%d)", k, axis);
            if (form->has_windows) text_print(out, " X(i64, origin%d)", k);
        } else if (is_bins(clause)) {
            text_print(out, " X(GLOBAL %s *RESTRICT, given%d)", type, k);
            for (int axis = 0; axis < clause->rank; axis++) text_print(out, " X(i64, extent%d_%d)", k, axis);
            text_print(out, " X(i64, place%d)", k);
        } else if (is_list(clause)) {
            text_print(out, " X(GLOBAL u64 *, given%d) X(i64, capacity%d)", k, k);
        } else if (is_struct(clause)) {
            text_print(out, " X(bytes_of%d, given%d)", k, k);
        } else if (clause->kind == SHOAL_CLAUSE_VAL || is_number(clause)) {
            text_print(out, " X(%s, given%d)", type, k);
        }
    }
}

static void write_results(const job *job, text *out) {
    static const char *const lists[] = {"TOTALS", "LEADERS", "FOLLOWERS", "INTEGER_BINS", "REAL_BINS"};
    for (int list = 0; list < COUNT_OF(lists); list++) {
        text_print(out, "\n#define %s(X)", lists[list]);
        for (int k = 0, leader = 0; k < job->clause_count; k++) {
            const shoal_clause *clause = job->clauses[k];
            const char *type = types[device_type(clause)].spelling;
            const char *combine = clause->kind == SHOAL_CLAUSE_SUM       ? "SUM"
                                  : clause->kind == SHOAL_CLAUSE_MINIMUM ? "MINIMUM"
                                                                         : "MAXIMUM";
            const bool travels = leads(job, k) || is_follower(clause);
            if (leads(job, k)) leader = k;
            if (list == 0 ? is_number(clause) && !travels : list == 1 && leads(job, k))
                text_print(out, " X(%s, given%d, %s, %d)", type, k, combine, report_slot(job, k));
            if (list == 2 && travels)
                text_print(out, " X(%s, given%d, given%d, %d)", type, k, leader, report_slot(job, k));
            if (is_bins(clause) && list == 3 + is_real_bins(clause)) text_print(out, " X(%s, %d)", type, k);
        }
    }
}

/* A group's words hold the integer bins, and then a cache for each sum with floating-point ones. */
static void write_bins(const job *job, const form *form, text *out) {
    int words = form->integer_words;
    for (int k = 0; k < job->clause_count; k++) {
        if (!is_bins(job->clauses[k])) continue;
        text_print(out, "\n#define BIN_COUNT%d (extent%d_0", k, k);
        for (int axis = 1; axis < job->clauses[k]->rank; axis++) text_print(out, " * extent%d_%d", k, axis);
        text_add(out, ")");
        if (!is_real_bins(job->clauses[k])) continue;
        text_print(out, "\n#define CACHE%d %d", k, words);
        words += form->cache_slots * (CACHE_DIGITS + 1);
    }
    text_print(out, "\n#define CACHE_SLOTS %d\n#define CACHE_DIGITS %d\n", form->cache_slots, CACHE_DIGITS);
    text_print(out, "#define INTEGER_WORDS %d\n#define SHARED_WORDS %d\n", form->integer_words, words);
}

static void check_struct(translator *t, const job *job, const form *form, int k) {
    const shoal_clause *clause = job->clauses[k];
    if (form->body->with_pointers >> k & 1 && !device_is_host(t->device))
        translate_refuse(t,
                         "`%s` holds a pointer, which means nothing on a GPU: list the members that the body uses, as "
                         "in in((s.p), count), or use an index into a listed array",
                         clause->name);
    text_add(t->out, "STATIC_ASSERT(sizeof(");
    write_element_type(t->out, job, k);
    text_print(t->out, ") == %zu, \"the type of `%s` has another size on this device than on the host\");\n",
               element_size(clause), clause->name);
}

/* Declares a clause's name as the body knows it. */
static void write_declaration(translator *t, const job *job, const form *form, int k, int *range) {
    const shoal_clause *clause = job->clauses[k];
    text *out = t->out;
    text type = {0};
    text_add(&type, is_written(clause) || is_number(clause) ? "" : "const ");
    write_element_type(&type, job, k);
    if (is_struct(clause)) check_struct(t, job, form, k);
    if (is_struct(clause) && !is_memory(clause))
        text_print(out, "union { bytes_of%d bytes; %s value; } both%d = {given%d};\n", k,
                   text_string(&type) + strlen("const"), k, k);
    text_print(out, is_memory(clause) ? "PLAIN(%s) *const " : "%s", text_string(&type));
    translate_name(out, &t->unit->symbols[k].name);
    if (is_memory(clause)) {
        text_print(out, "= TO_PLAIN(%s, ALIGNED(given%d))", text_string(&type), k);
        text_print(out, form->has_windows ? " - (origin%d & -(i64)WIDTH);\n" : ";\n", k);
    } else if (clause->kind == SHOAL_CLAUSE_RANGE) {
        text_print(out, "= index[%d];\n", (*range)++);
    } else {
        text_print(out,
                   is_number(clause)   ? "= running->given%d[lane];\n"
                   : is_struct(clause) ? "= both%d.value;\n"
                                       : "= given%d;\n",
                   k);
    }
    out->failed |= type.failed;
    text_free(&type);
}

/* The innermost `for` tells `break` from `continue`, as in the serial copy. */
static void write_iteration(translator *t, const job *job, const form *form) {
    text *out = t->out;
    text_add(out,
             "INLINE int iterate(const i64 *index, results *running, int lane CONTEXT(DECLARE)) {\nBEGIN_ITERATION\n");
    for (int k = 0, range = 0; k < job->clause_count; k++) {
        const shoal_clause *clause = job->clauses[k];
        if (clause->kind <= SHOAL_CLAUSE_VAL || is_number(clause)) write_declaration(t, job, form, k, &range);
    }
    text_add(out, "for (broke = 1; broke; broke = 0) ");
    translate_range(t, t->unit->block, t->unit->token_count - 1);
    for (int k = 0; k < job->clause_count; k++) {
        if (!is_number(job->clauses[k])) continue;
        text_print(out, "running->given%d[lane] = ", k);
        translate_name(out, &t->unit->symbols[k].name);
        text_add(out, ";\n");
    }
    text_add(out, "END_ITERATION\n}\n");
}

static int write_kernel(const device *device, const void *context, text *out) {
    const request *request = context;
    const job *job = request->job;
    const form *form = request->form;
    for (int k = 0; k < job->clause_count && !device->has_doubles; k++)
        if (type_is_double(device_type(job->clauses[k]))) return fail_without_doubles(device, "this loop, or its sum,");
    prelude_write(device, out);
    text_print(out, "#define GROUP %d\n#define WIDTH %d\n#define PIECES %d\n#define DEPTH %d\n#define LANES %d\n",
               form->group, form->width, form->pieces, form->depth, form->lanes);
    text_print(out, "#define IS_ONE_TEAM %d\n#define position %s\n", form->is_one_team,
               form->is_narrow ? "i32" : "i64");
    text_print(out, "#define RANGES %d\n#define SLOTS %d\n#define IS_SEARCH %d\n", job->range_count,
               report_slot(job, job->clause_count), job->first_count > 0);
    write_operands(job, form, out);
    write_results(job, out);
    write_bins(job, form, out);
    text_print(out, "%s%s%s", loop_plan_code, loop_code, loop_outputs_code);
    if (form->cache_slots) bins_write_exact(out);
    translator t = {
        .unit = &form->body->unit, .device = device, .out = out, .write_given = rewrite_given, .context = request};
    if (form->checks) t.write_subscripts = rewrite_declared_subscripts;
    for (int k = 0; k < job->clause_count; k++)
        t.writes_integers |= is_written(job->clauses[k]) && type_is_integer(job->clauses[k]->type);
    translate_file_scope(&t);
    write_iteration(&t, job, form);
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
        for (int axis = 1; form->body->uses[k].needs_type && axis < job->clauses[k]->rank; axis++)
            key.extents[count++] = job->clauses[k]->shape[axis];
    const int status = kernel_find(device, &key, sizeof *form + count * sizeof *key.extents, write_kernel,
                                   &(request){job, form}, found);
    if (status != SHOAL_ERROR_COMPILE) return status;
    char message[ERROR_LENGTH];
    snprintf(message, sizeof message, "%s", shoal_error());
    translate_back(message);
    return fail(SHOAL_ERROR_COMPILE, "%s", message);
}
