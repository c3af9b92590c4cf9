#include "evaluation.h"

#include <stdlib.h>
#include <string.h>

#include "progress.h"
#include "report.h"

/* .npy and raw files are read whole until they come to this size. Any further ones are streamed. */
enum { LOADED_BYTES = 64 << 20 };

/* Under auto, files are read into the CPU's memory, since most formulas end there before a GPU could start. */
static bool starts_on_cpu(const options *options) {
    const char *name = options->device ? options->device : getenv("SHOAL_DEVICE");
    return (!name || !*name || strcmp(name, "auto") == 0) && !shoal_use("cpu");
}

/* If any array cannot move, for want of a GPU or of its memory, all stay. */
static void move_to_gpu(const shoal_binding *bindings, int count) {
    if (shoal_use("gpu")) return; /* a formula without arrays runs on the current device */
    bool failed = false;
    for (int back = 0; back <= failed; back++)
        for (int k = 0; k < count && (back || !failed); k++)
            if (bindings[k].value.kind == SHOAL_VALUE_ARRAY)
                failed |= shoal_move((shoal_array *)bindings[k].value.as.array, back ? "cpu" : "gpu") != 0;
    if (failed) shoal_use("cpu");
}

static int evaluate_at_once(const options *options, bool may_move, shoal_binding *bindings, evaluation *made) {
    const int count = options->input_count;
    for (int k = 0; k < count; k++) bindings[k] = options->inputs[k].binding;
    if (may_move && shoal_gpu_pays(options->formula, count, bindings)) move_to_gpu(bindings, count);
    if (shoal_eval_many(made->arrays, SHOAL_MAX_RESULTS, &made->count, options->formula, count, bindings))
        return fail_library();
    for (int k = 0; k < made->count; k++) made->results[k] = result_of_array(made->arrays[k]);
    return 0;
}

static int read_loaded(int64_t start, void *to, int64_t count, void *array) {
    return shoal_read_as(array, start, shoal_type_of(array), to, count) ? fail_library() : 0;
}

static shoal_input as_stream_input(input *own) {
    const layout *layout = &own->elements.layout;
    if (own->array)
        return (shoal_input){own->binding.name,       shoal_type_of(own->array), shoal_rank(own->array),
                             shoal_shape(own->array), .read = read_loaded,       .context = own->array};
    return (shoal_input){own->binding.name,       layout->type,     layout->rank,  layout->shape,
                         layout->is_column_major, elements_read_at, &own->elements};
}

/* Under auto the library chooses the device, so the arrays that were loaded are inputs too. */
static int evaluate_as_stream(const options *options, bool may_move, shoal_binding *bindings, evaluation *made) {
    if (may_move && shoal_use("auto")) return fail_library();
    shoal_input *inputs = calloc((size_t)options->input_count, sizeof *inputs);
    if (!inputs) return fail_memory();
    int binding_count = 0, input_count = 0;
    for (input *own = options->inputs; own < options->inputs + options->input_count; own++) {
        if (own->is_left_open || (own->array && may_move))
            inputs[input_count++] = as_stream_input(own);
        else
            bindings[binding_count++] = own->binding;
    }
    const shoal_stream_options settings = {.progress = options->explains ? NULL : progress_show};
    made->stream = shoal_stream_open(options->formula, binding_count, bindings, input_count, inputs, &settings);
    free(inputs);
    if (!made->stream) return fail_stream();
    made->count = shoal_stream_count(made->stream);
    for (int k = 0; k < made->count; k++) made->results[k] = result_of_stream(made->stream, k);
    return 0;
}

int evaluation_start(const options *options, evaluation *made) {
    *made = (evaluation){.count = 0};
    const bool may_move = starts_on_cpu(options);
    if (!may_move && options->device && shoal_use(options->device)) return fail_library();
    int64_t room = LOADED_BYTES;
    bool streams = false;
    for (input *own = options->inputs; own < options->inputs + options->input_count; own++) {
        TRY(input_load(own, &room));
        streams |= own->is_left_open;
    }
    shoal_binding *bindings = calloc((size_t)options->input_count + 1, sizeof *bindings);
    if (!bindings) return fail_memory();
    const int status = (streams ? evaluate_as_stream : evaluate_at_once)(options, may_move, bindings, made);
    free(bindings);
    return status;
}

void evaluation_finish(evaluation *own) {
    progress_clear();
    for (int k = 0; k < own->count; k++) shoal_free(own->arrays[k]);
    shoal_stream_close(own->stream);
}
