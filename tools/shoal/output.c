#include "output.h"

#include "format.h"
#include "print.h"
#include "replace.h"
#include "report.h"

#define STANDARD_OUTPUT "standard output"

int output_flush(void) { return fflush(stdout) || ferror(stdout) ? fail_file("write", STANDARD_OUTPUT) : 0; }

int output_print(shoal_array *const *results, int count) {
    const open_file to = {stdout, STANDARD_OUTPUT};
    for (int k = 0; k < count; k++) {
        const double start = report_clock();
        if (k && (shoal_rank(results[k - 1]) || shoal_rank(results[k]))) TRY(write_bytes(to, "\n", 1));
        TRY(print_array(to, results[k]));
        TRY(output_flush());
        report_time("wrote", to.path, results[k], start);
    }
    return 0;
}

static int save(const shoal_array *result, const char *path) {
    const double start = report_clock();
    open_file to = {NULL, path};
    TRY(replace_open(path, &to.stream));
    const int status = format_find(path, WRITING)->write(to, result);
    if (fclose(to.stream) && !status) return fail_file("write", path);
    if (!status) report_time("wrote", path, result, start);
    return status;
}

int output_save(shoal_array *const *results, const char *const *paths, int count) {
    int status = 0;
    for (int k = 0; k < count && !status; k++) status = save(results[k], paths[k]);
    return replace_finish(status);
}
