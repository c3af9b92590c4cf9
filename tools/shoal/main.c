/* The shoal command evaluates a formula over files. docs/command.md is its manual. */
#include "evaluation.h"
#include "help.h"
#include "options.h"
#include "output.h"
#include "replace.h"
#include "report.h"
#include "system.h"

static int deliver(const options *options, const result *results, int count) {
    const int files = options->output_count;
    if (!files) return output_print(results, count);
    if (files == count) return output_save(options->formula, results, options->outputs, count);
    return fail_usage("the formula has %d result%s, and -o names %d file%s: give one -o for each result, or none to "
                      "print them",
                      count, count == 1 ? "" : "s", files, files == 1 ? "" : "s");
}

static int run_job(const options *options) {
    evaluation made;
    int status = evaluation_start(options, &made);
    if (!status) status = deliver(options, made.results, made.count);
    evaluation_finish(&made);

    /* Windows replaces no file that is open, and a result may go to a file that was streamed. */
    for (int k = 0; k < options->input_count; k++) input_free(&options->inputs[k]);
    return replace_finish(status);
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
