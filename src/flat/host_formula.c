/* Formulas over host memory, in one call. */
#include "device/transfer.h"
#include "flat/deputy.h"
#include "flat/names.h"

enum { OPERANDS = 2 };
static const char *const OPERAND_NAMES[OPERANDS] = {"a", "b"};

typedef struct operand {
    const void *data;
    long long count, columns;
} operand;

typedef struct host_evaluation {
    const char *formula;
    shoal_type type;
    operand operands[OPERANDS];
    given_lists given;
    void *result;
    long long result_size, *result_count;
} host_evaluation;

static int find_shape(const operand *own, const char *name, shape *found) {
    TRY(check_memory(own->data, own->count, name));
    if (own->columns < 0 || (own->columns && own->count % own->columns))
        return fail(SHOAL_ERROR_SHAPE,
                    "`%s` has %lld element%s, which cannot fill rows of %lld: pass its columns, or 0 for a vector",
                    name, own->count, own->count == 1 ? "" : "s", own->columns);
    *found = own->columns ? (shape){2, {own->count / own->columns, own->columns}} : (shape){1, {own->count}};
    return shape_check_size(found);
}

/* Under auto, a GPU is used only where it repays starting it and copying. The estimate reads no elements, so arrays
   that have none stand in for the operands. */
static int choose_device(const host_evaluation *own, names *names, const shape *shapes, device **chosen) {
    *chosen = device_is_automatic(NULL) ? device_of_host(false) : NULL;
    if (!*chosen) return device_open(NULL, chosen, NULL);
    buffer nothing = {.device = *chosen};
    shoal_array outlines[OPERANDS];
    for (int k = 0; k < OPERANDS; k++) {
        outlines[k] = (shoal_array){.memory = &nothing, .type = own->type, .shape = shapes[k]};
        names->arrays[k].array = &outlines[k];
    }
    shoal_binding bindings[OPERANDS + MOST_NAMES];
    const bool pays = shoal_gpu_pays(own->formula, names_bind(names, bindings), bindings);
    for (int k = 0; k < OPERANDS; k++) names->arrays[k].array = NULL;
    return pays ? device_open(NULL, chosen, NULL) : 0;
}

static int give_result(const host_evaluation *own, const shoal_array *result) {
    if (types[result->type].kind == KIND_COMPLEX)
        return fail(
            SHOAL_ERROR_TYPE,
            "the result is complex, and this call gives real numbers: take abs() or real(), or use shoal_flat_eval");
    const long long count = *own->result_count = shoal_count(result);
    if (count <= own->result_size) return shoal_read_as(result, SHOAL_WHOLE, own->type, own->result, count);
    return fail(SHOAL_ERROR_SHAPE,
                "the result has %lld element%s, in the shape %s, but `result_size` is %lld: make room", count,
                count == 1 ? "" : "s", describe_shape(&result->shape).string, own->result_size);
}

/* The caller frees the operands' arrays. */
static int send_and_evaluate(const host_evaluation *own, names *names, const shape *shapes) {
    device *device;
    TRY(choose_device(own, names, shapes, &device));
    for (int k = 0; k < OPERANDS; k++) {
        shoal_array **array = &names->arrays[k].array;
        TRY(array_make(device, own->type, &shapes[k], array));
        TRY(buffer_upload((*array)->memory, 0, own->operands[k].data, array_bytes(*array)));
    }
    shoal_binding bindings[OPERANDS + MOST_NAMES];
    shoal_array *results[SHOAL_MAX_RESULTS];
    int count;
    TRY(shoal_eval_on(device->name, results, SHOAL_MAX_RESULTS, &count, own->formula, names_bind(names, bindings),
                      bindings));
    const int status = count == 1
                           ? give_result(own, results[0])
                           : fail(SHOAL_ERROR_ARGUMENT,
                                  "the formula has %d results, and this call takes one: use shoal_flat_eval", count);
    for (int k = 0; k < count; k++) shoal_free(results[k]);
    return status;
}

static int evaluate(void *request) {
    const host_evaluation *own = request;
    TRY(check_pointer(own->result_count, "result_count"));
    *own->result_count = 0;
    TRY(check_memory(own->result, own->result_size, "result"));
    names names;
    TRY(names_read(&names, &own->given));
    names.array_count = OPERANDS;
    shape shapes[OPERANDS];
    for (int k = 0; k < OPERANDS; k++) {
        names.arrays[k] = (use){.name = OPERAND_NAMES[k]};
        TRY(find_shape(&own->operands[k], OPERAND_NAMES[k], &shapes[k]));
    }
    const int status = send_and_evaluate(own, &names, shapes);
    for (int k = 0; k < OPERANDS; k++) shoal_free(names.arrays[k].array);
    return status;
}

static int add(shoal_type type, operand a, operand b, void *sum, long long count) {
    int code = check_memory(sum, count, "sum");
    if (!code && (count != (a.count == 1 ? b.count : a.count) || (b.count != 1 && b.count != count)))
        code = fail(SHOAL_ERROR_SHAPE, "`a` has %lld element%s, `b` %lld and `sum` %lld: give all three the same count",
                    a.count, a.count == 1 ? "" : "s", b.count, count);
    if (code) return status_publish(code);
    long long written;
    return deputy_run(evaluate, &(host_evaluation){"a + b", type, {a, b}, {0}, sum, count, &written});
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type */
#define FORMS(name, code, real)                                                                                       \
    FLAT_API int shoal_flat_add_##name(const real *a, long long a_count, const real *b, long long b_count, real *sum, \
                                       long long sum_count) {                                                         \
        return add(code, (operand){a, a_count, 0}, (operand){b, b_count, 0}, sum, sum_count);                         \
    }                                                                                                                 \
    FLAT_API int shoal_flat_eval_##name(const char *formula, const real *a, long long a_count, long long a_columns,   \
                                        const real *b, long long b_count, long long b_columns,                        \
                                        const char *number_names, const double *numbers, long long number_count,      \
                                        real *result, long long result_size, long long *result_count) {               \
        const operand first = {a, a_count, a_columns}, second = {b, b_count, b_columns};                              \
        const given_lists given = {.number_names = number_names, numbers, number_count};                              \
        return deputy_run(                                                                                            \
            evaluate, &(host_evaluation){formula, code, {first, second}, given, result, result_size, result_count});  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

FORMS(float32, SHOAL_FLOAT32, float)
FORMS(float64, SHOAL_FLOAT64, double)
