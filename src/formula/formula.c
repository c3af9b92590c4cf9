/* The public calls that evaluate formulas. */
#include "formula/call.h"
#include "formula/interpret.h"
#include "formula/run.h"

static int interpret_at_most(graph *graph, int capacity, const char *formula, int binding_count,
                             const shoal_binding *bindings) {
    TRY(interpret_formula(graph, formula, binding_count, bindings));
    if (graph->result_count <= capacity) return 0;
    return fail(SHOAL_ERROR_ARGUMENT,
                "the formula has %d results, and this call takes %d: use shoal_eval_many with room for all",
                graph->result_count, capacity);
}

int shoal_eval_on(const char *device, shoal_array **results, int capacity, int *count, const char *formula,
                  int binding_count, const shoal_binding *bindings) {
    if (count) *count = 0;
    if (!results || !count) return fail(SHOAL_ERROR_ARGUMENT, "the place for a formula's results is NULL");
    graph graph;
    graph_start(&graph);
    graph.device_giver = "the formula";
    int status = device ? device_open(device, &graph.device, NULL) : 0;
    if (!status) status = interpret_at_most(&graph, capacity, formula, binding_count, bindings);
    if (!status) status = run_graph(&graph, results);
    if (!status) *count = graph.result_count;
    graph_finish(&graph);
    return status;
}

int shoal_eval_many(shoal_array **results, int capacity, int *count, const char *formula, int binding_count,
                    const shoal_binding *bindings) {
    return shoal_eval_on(NULL, results, capacity, count, formula, binding_count, bindings);
}

shoal_array *shoal_eval_bound(const char *formula, int binding_count, const shoal_binding *bindings) {
    shoal_array *result = NULL;
    int count;
    return shoal_eval_many(&result, 1, &count, formula, binding_count, bindings) ? NULL : result;
}

int shoal_eval_read_bound(shoal_type type, void *to, int64_t count, const char *formula, int binding_count,
                          const shoal_binding *bindings) {
    shoal_array *result = shoal_eval_bound(formula, binding_count, bindings);
    const int status = shoal_read_as(result, SHOAL_WHOLE, type, to, count);
    shoal_free(result);
    return status;
}

/* Makes the graph's result one of the target's type and shape, on its device. */
static int fit_result(graph *graph, const shoal_array *target) {
    int *root = &graph->results[0], unused;
    TRY(graph_add_value(graph, "the array that takes the result", shoal_value_array(target), &unused));
    const node found = graph->nodes[*root];
    if (!shape_broadcasts_to(&found.shape, &target->shape))
        return fail(SHOAL_ERROR_SHAPE, "a result of shape %s does not fit an array of shape %s",
                    describe_shape(&found.shape).string, describe_shape(&target->shape).string);
    const bool is_whole_number = found.is_weak && type_is_integer(found.type) && type_is_integer(target->type);
    if (types[found.type].kind > types[target->type].kind && !is_whole_number)
        return fail(SHOAL_ERROR_TYPE, "a result of type %s would lose values in an array of %s: make the array %s",
                    types[found.type].name, types[target->type].name, types[found.type].name);
    TRY(graph_cast(graph, *root, target->type, root));
    *root = build_broadcast(graph, *root, &target->shape);
    TRY_NODE(*root);
    return 0;
}

/* The result is made apart, so an operand is never overwritten, nor the target on failure. */
int shoal_eval_into_bound(shoal_array *array, const char *formula, int binding_count, const shoal_binding *bindings) {
    if (!array) return error_for_null_array();
    graph graph;
    graph_start(&graph);
    graph.likely_device = array_device(array); /* for the parts that run before the target joins the graph */
    shoal_array *result = NULL;
    int status = interpret_at_most(&graph, 1, formula, binding_count, bindings);
    if (!status) status = fit_result(&graph, array);
    if (!status) status = run_graph(&graph, &result);
    if (!status) status = array_take_elements(array, result);
    graph_finish(&graph);
    return status;
}

static int reduce_by_graph(reduction reduction, const shoal_array *array, unsigned axes, shoal_array **result) {
    graph graph;
    graph_start(&graph);
    int of, status = graph_add_value(&graph, "array", shoal_value_array(array), &of);
    if (!status) graph.results[graph.result_count++] = build_reduce(&graph, reduction, of, axes, false);
    if (!status) status = graph.results[0] == FAILED ? build_error() : run_graph(&graph, result);
    graph_finish(&graph);
    return status;
}

/* The kernel is the formula's. Only an empty array needs a graph, which would add a twentieth to a small one's time. */
static shoal_array *reduce_array(reduction reduction, const shoal_array *array, int axis) {
    if (!array) {
        error_for_null_array();
        return NULL;
    }
    int only = 0;
    if (axis != SHOAL_ALL && check_axis(&array->shape, axis, &only)) return NULL;
    const unsigned axes = axis == SHOAL_ALL ? all_axes(&array->shape) : 1u << only;
    shoal_array *result = NULL;
    if (!shape_count(&array->shape)) return reduce_by_graph(reduction, array, axes, &result) ? NULL : result;
    const shape kept = shape_reduced(&array->shape, axes, false);
    if (array_make(array_device(array), reduction_type(reduction, array->type), &kept, &result)) return NULL;
    source source;
    source_of_array(&source, array);
    device_note_job(source.device);
    if (!reduce_run(&source, axes, &(fold){reduction, .out = result})) return result;
    shoal_free(result);
    return NULL;
}

shoal_array *shoal_sum(const shoal_array *array, int axis) { return reduce_array(REDUCE_SUM, array, axis); }
shoal_array *shoal_mean(const shoal_array *array, int axis) { return reduce_array(REDUCE_MEAN, array, axis); }
shoal_array *shoal_min(const shoal_array *array, int axis) { return reduce_array(REDUCE_MIN, array, axis); }
shoal_array *shoal_max(const shoal_array *array, int axis) { return reduce_array(REDUCE_MAX, array, axis); }
