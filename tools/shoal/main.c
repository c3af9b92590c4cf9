/* The shoal command evaluates a formula over files. docs/command.md is its manual. */
#include <stdlib.h>
#include <string.h>

#include "help.h"
#include "options.h"
#include "output.h"
#include "report.h"
#include "system.h"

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

static int evaluate(const options *options, shoal_array **results, int *count) {
    const bool may_move = starts_on_cpu(options);
    if (!may_move && options->device && shoal_use(options->device)) return fail_library();
    for (int k = 0; k < options->input_count; k++) TRY(input_load(&options->inputs[k]));
    shoal_binding *bindings = calloc((size_t)options->input_count + 1, sizeof *bindings);
    if (!bindings) return fail_memory();
    for (int k = 0; k < options->input_count; k++) bindings[k] = options->inputs[k].binding;
    if (may_move && shoal_gpu_pays(options->formula, options->input_count, bindings))
        move_to_gpu(bindings, options->input_count);
    const int error =
        shoal_eval_many(results, SHOAL_MAX_RESULTS, count, options->formula, options->input_count, bindings);
    free(bindings);
    return error ? fail_library() : 0;
}

static int deliver(const options *options, shoal_array *const *results, int count) {
    const int files = options->output_count;
    if (!files) return output_print(results, count);
    if (files == count) return output_save(options->formula, results, options->outputs, count);
    return fail_usage("the formula has %d result%s, and -o names %d file%s: give one -o for each result, or none to "
                      "print them",
                      count, count == 1 ? "" : "s", files, files == 1 ? "" : "s");
}

static int run_job(const options *options) {
    shoal_array *results[SHOAL_MAX_RESULTS];
    int count = 0, status = evaluate(options, results, &count);
    if (!status) status = deliver(options, results, count);
    for (int k = 0; k < count; k++) shoal_free(results[k]);
    return status;
}

static int act(const options *options) {
    if (options->explains) report_explain();
    if (options->shows_source) shoal_log_source(1);
    switch (options->action) {
    case EVALUATE: return run_job(options);
    case SHOW_DEVICES: help_show_devices(); break;
    case SHOW_HELP: help_show(); break;
    case SHOW_VERSION: printf("shoal %s\n", shoal_version()); break;
    }
    return output_flush();
}

int main(int count, char **arguments) {
    system_start();
    options options;
    int status = options_parse(count - 1, arguments + 1, &options);
    if (!status) status = act(&options);
    options_free(&options);
    return status;
}
