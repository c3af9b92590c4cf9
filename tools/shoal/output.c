#include "output.h"

#include "excerpt.h"
#include "format.h"
#include "print.h"
#include "progress.h"
#include "replace.h"
#include "report.h"
#include "system.h"

#define STANDARD_OUTPUT "standard output"

int output_flush(void) { return fflush(stdout) || ferror(stdout) ? fail_file("write", STANDARD_OUTPUT) : 0; }

int output_print(const result *results, int count) {
    const open_file to = {stdout, STANDARD_OUTPUT};
    const bool is_terminal = system_is_terminal(stdout);
    if (is_terminal) progress_stop();
    for (int k = 0; k < count; k++) {
        const double start = report_clock();
        if (k && (results[k - 1].rank || results[k].rank)) TRY(write_bytes(to, "\n", 1));
        TRY(is_terminal && excerpt_is_better(&results[k]) ? excerpt_print(stdout, &results[k])
                                                          : print_array(to, &results[k]));
        TRY(output_flush());
        report_time("wrote", to.path, &results[k], start);
    }
    return 0;
}

static int save(const result *array, const char *path, const caption *caption) {
    const double start = report_clock();
    open_file to = {NULL, path};
    TRY(replace_open(path, &to.stream));
    const format *format = format_find(path, WRITING);
    const int status = format->draw ? format->draw(to, array, caption) : format->write(to, array);
    if (fclose(to.stream) && !status) return fail_file("write", path);
    if (!status) report_time("wrote", path, array, start);
    return status;
}

int output_save(const char *formula, const result *results, const char *const *paths, int count) {
    for (int k = 0; k < count; k++) {
        const format *format = format_find(paths[k], WRITING);
        if (format->check) TRY(format->check(paths[k], &results[k]));
    }
    for (int k = 0; k < count; k++) TRY(save(&results[k], paths[k], &(caption){formula, k, count}));
    return 0;
}
