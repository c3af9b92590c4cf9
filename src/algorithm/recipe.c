#include "algorithm/recipe.h"

#include <stdio.h>

#include "base/integer.h"

EMBEDDED(source);
EMBEDDED(source_gpu);
EMBEDDED(warp);
EMBEDDED(source_cpu);

/* In the order in which fuse.c adds the arguments. */
static void write_parameters(const fusion *job, text *out) {
    text_add(out, "#define SOURCE_OPERANDS(X)");
    for (int k = 0; k < job->source->operand_count; k++) {
        const operand *operand = &job->source->operands[k];
        const usage *use = &job->recipe->operands[k];
        if (operand->role != OP_POSITION)
            text_print(out, operand->memory ? " X(GLOBAL const %s *RESTRICT, in%d)" : " X(%s, in%d)",
                       types[operand->type].spelling, k);
        if (operand->role == OP_GATHER) text_print(out, " X(i64, count%d)", k);
        if (use->has_offset) text_print(out, " X(i64, offset%d)", k);
        for (int axis = 0; use->strides_of == k && axis < job->recipe->rank; axis++)
            if (use->axes >> axis & 1) text_print(out, " X(i64, stride%d_%d)", k, axis);
    }
    text_add(out, "\n#if SOURCE_RANK\ntypedef struct { i64 count; divisor extents[SOURCE_RANK]; } source_space;\n"
                  "#define SOURCE(X) X(source_space, space) SOURCE_OPERANDS(X)\n#else\n"
                  "#define SOURCE SOURCE_OPERANDS\n#endif\n");
}

/* Writes ` + offset + position`. `at` and the coordinates `c` are those of the first of the elements taken at once, and
   `k` and LANE count on from them. */
static void write_position(const recipe *recipe, int k, text *out) {
    const usage *use = &recipe->operands[k];
    if (use->has_offset && use->access < ADJACENT) text_print(out, " + offset%d", k);
    if (use->access == FLAT) text_add(out, use->is_vector ? " + at" : " + FLAT_LANE");
    if (use->access < ADJACENT) return;
    const int last = recipe->rank - 1;
    text_print(out, use->access == SCATTERED ? " + (0" : use->is_vector ? " + (c[%d]" : " + (c[%d] + LANE", last);
    for (int axis = 0; axis <= last; axis++)
        if (use->axes >> axis & 1)
            text_print(out, " + (c[%d]%s) * (position)stride%d_%d", axis, axis == last ? " + LANE" : "",
                       use->strides_of, axis);
    text_print(out, use->has_offset ? " + (position)offset%d)" : ")", k);
}

static void write_operand(const fusion *job, const step *step, text *out) {
    const int k = step->arguments[0];
    if (step->operation == OP_NUMBER) {
        text_print(out, "in%d", k);
        return;
    }
    if (job->recipe->operands[k].is_vector) {
        text_print(out, "FETCHED(in%d)", k);
    } else {
        if (step->operation == OP_GATHER)
            text_print(out, "GATHER(%s, in%d, count%d, (u64)v%d", types[step->type].spelling, k, k, step->arguments[1]);
        else
            text_print(out, step->operation == OP_ARRAY ? "*(in%d" : "((i64)0", k);
        write_position(job->recipe, k, out);
        text_add(out, ")");
    }
    if (step->type == SHOAL_BOOL) text_add(out, " != 0"); /* a file may hold any byte for true */
}

static bool is_operand(const step *step) {
    return step->operation == OP_ARRAY || step->operation == OP_GATHER || step->operation == OP_POSITION ||
           step->operation == OP_NUMBER;
}

static void write_call(const step *step, int index, text *out) {
    text_print(out, step->operation == OP_SELECT ? "SELECT(" : "step%d(", index);
    for (int k = 0; k < operation_arity(step->operation); k++)
        text_print(out, "%sv%d", k ? ", " : "", step->arguments[k]);
    text_add(out, ")");
}

static void write_element(const fusion *job, text *out) {
    const source *source = job->source;
    text_add(out, "#define SOURCE_COMPUTE(out)");
    for (int k = 0; k < source->step_count; k++) {
        text_print(out, " \\\n    const %s v%d = ", types[source->steps[k].type].spelling, k);
        if (is_operand(&source->steps[k]))
            write_operand(job, &source->steps[k], out);
        else if (source->steps[k].operation == OP_ALONG_ROW)
            text_print(out, "total%d", k);
        else
            write_call(&source->steps[k], k, out);
        text_add(out, ";");
    }
    const int first = source->step_count - source->value_count;
    if (source->value_count == 1) text_print(out, " out = v%d;", first);
    for (int k = 0; source->value_count > 1 && k < source->value_count; k++)
        text_print(out, " out.field%d = v%d;", k, first + k);
    text_add(out, "\n");
    const usage *use = &job->recipe->operands[0];
    if (source->step_count == 1 && use->access == FLAT && use->is_vector && !use->has_offset &&
        source_type(source) != SHOAL_BOOL)
        text_add(out, "#define SOURCE_IS_STORED 1\n");
}

/* For row_gpu.cl. Each sweep finds the totals that depend only on those of earlier sweeps. */
static void write_sweeps(const source *source, text *out) {
    uint16_t sweep_of[SOURCE_STEPS] = {0}; /* after which each step is known */
    int sweeps = 0;
    text_add(out, "#define SOURCE_SWEEPS");
    for (int k = 0; k < source->step_count; k++) {
        const step *step = &source->steps[k];
        const bool is_total = step->operation == OP_ALONG_ROW;
        for (int j = is_operand(step); j < operation_arity(step->operation) - is_total; j++)
            sweep_of[k] = (uint16_t)larger(sweep_of[k], sweep_of[step->arguments[j]]);
        if (!is_total) continue;
        sweeps = (int)larger(sweeps, ++sweep_of[k]);
        text_print(out, " %s total%d = in%d;", types[step->type].spelling, k,
                   source->steps[step->arguments[1]].arguments[0]);
    }
    for (int sweep = 1; sweep <= sweeps; sweep++) text_print(out, " FIND_TOTALS(TOTALS%d)", sweep);
    for (int sweep = 1; sweep <= sweeps; sweep++) {
        text_print(out, "\n#define TOTALS%d(X)", sweep);
        for (int k = 0; k < source->step_count; k++) {
            const step *step = &source->steps[k];
            if (step->operation == OP_ALONG_ROW && sweep_of[k] == sweep)
                text_print(out, " X(%s, total%d, v%d, step%d)", types[step->type].spelling, k, step->arguments[0], k);
        }
    }
    text_add(out, "\n");
}

static void write_fetches(const fusion *job, text *out) {
    text_add(out, "#define SOURCE_FETCH");
    for (int k = 0; k < job->source->operand_count; k++) {
        if (!job->recipe->operands[k].is_vector) continue;
        const type_facts *type = &types[job->source->operands[k].type];
        text_print(out, " FETCH(%s, %d, in%d, (i64)0", type->spelling, type->size * job->recipe->width, k);
        write_position(job->recipe, k, out);
        text_add(out, ")");
    }
    text_add(out, "\n");
}

static void write_types(const fusion *job, text *out) {
    const source *source = job->source;
    const variant *variant = job->variant;
    if (source->value_count > 1) {
        const step *first = &source->steps[source->step_count - source->value_count];
        text_add(out, "#define VALUE_FIELDS(X)");
        for (int k = 0; k < source->value_count; k++)
            text_print(out, " X(%s, field%d)", types[first[k].type].spelling, k);
        text_add(out,
                 "\n#define VALUE_FIELD(type, name) type name;\ntypedef struct { VALUE_FIELDS(VALUE_FIELD) } value;\n");
    } else {
        text_print(out, "typedef %s value;\n", types[source_type(source)].spelling);
    }
    text_print(out, "typedef %s result;\n", types[variant->result].spelling);
    if (variant->accumulator)
        text_print(out, "typedef %s partial;\ntypedef %s accumulator;\n", types[variant->partial].spelling,
                   types[variant->accumulator].spelling);
}

static void write_functions(const fusion *job, text *out) {
    unsigned helped = 0;
    for (int k = 0; k < job->source->step_count; k++) {
        const step *step = &job->source->steps[k];
        if (is_operand(step) || step->operation == OP_SELECT) continue;
        char name[16];
        snprintf(name, sizeof name, "step%d", k);
        operation_write(out, name, step->operation == OP_ALONG_ROW ? step->arguments[2] : step->operation,
                        job->source->steps[step->arguments[0]].type, step->type, &helped);
    }
    for (int k = 0; k < VARIANT_HELPERS; k++) {
        const helper *helper = &job->variant->helpers[k];
        if (!helper->name) continue;

        operation_write(out, helper->name, helper->operation, helper->type, helper->result, &helped);
    }
    if (job->variant->detail.write) job->variant->detail.write(job->variant->detail.bytes, out, &helped);
}

static bool needs_doubles(const fusion *job) {
    const variant *variant = job->variant;
    bool needs =
        variant->detail.needs_doubles || type_is_double(variant->accumulator) || type_is_double(variant->result);
    for (int k = 0; k < job->source->step_count; k++) needs |= type_is_double(job->source->steps[k].type);
    return needs;
}

int recipe_write(const device *device, const void *context, text *out) {
    const fusion *job = context;
    const variant *variant = job->variant;
    if (!device->has_doubles && needs_doubles(job)) return fail_without_doubles(device, "this formula, or its sum,");
    prelude_write(device, out);
    text_print(
        out, "#define GROUP %d\n#define WIDTH %d\n#define PIECES %d\n#define BATCH %d\n#define RESULT_BYTES %d\n",
        variant->group, variant->width, variant->pieces, variant->batch, variant->width * types[variant->result].size);
    text_print(out, "#define SOURCE_RANK %d\n#define SOURCE_IS_EVEN %d\n#define position %s\n", job->recipe->rank,
               job->recipe->is_even, job->recipe->is_narrow ? "i32" : "i64");
    for (int k = 0; k < VARIANT_DEFINES && variant->defines[k].name; k++)
        text_print(out, "#define %s %d\n", variant->defines[k].name, variant->defines[k].value);
    write_types(job, out);
    write_functions(job, out);
    write_parameters(job, out);
    write_fetches(job, out);
    if (source_has(job->source, OP_ALONG_ROW)) write_sweeps(job->source, out);
    write_element(job, out);
    text_add(out, source_code);
    text_add(out, device_is_host(device) ? source_cpu_code : source_gpu_code);
    if (device->has_warps) text_add(out, warp_code);
    for (int k = 0; k < VARIANT_FILES; k++)
        if (variant->code[k]) text_add(out, variant->code[k]);
    return 0;
}
