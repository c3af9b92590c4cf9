#include "input.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "number.h"
#include "raw.h"
#include "report.h"

bool input_is_named(const char *argument) {
    const char *end = argument;
    while (isalnum((unsigned char)*end) || *end == '_') end++;
    return end > argument && !isdigit((unsigned char)*argument) && end[0] == '=' && end[1] != '=';
}

static bool is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

int input_parse(char *argument, input *input) {
    char *text = strchr(argument, '=');
    *text++ = 0;
    *input = (struct input){.binding.name = argument};
    if (!*text) return fail_usage("nothing follows %s=: give a number or a file, with no space before it", argument);

    const number_outcome outcome = number_parse(text, &input->binding.value);
    if (outcome == NUMBER_READ) return 0;
    if (outcome == NUMBER_TOO_LARGE)
        return fail_usage("%s=%s needs more than 64 bits: write it with a decimal point", argument, text);

    input->path = text;
    input->format = format_find(text, READING);
    if (input->format) return 0;
    if (raw_is_named(text)) return raw_parse(text, &input->layout);
    return fail_usage("%s=%s is neither a number nor a file of a known format (%s): for bare elements add the type "
                      "and the shape, as in frame.raw:int16:2048x2048",
                      argument, text, format_list(READING));
}

int input_load(input *input) {
    if (!input->path) return 0;
    const double start = report_clock();
    if (is_folder(input->path)) {
        errno = EISDIR;
        return fail_file("read", input->path);
    }
    const open_file from = {fopen(input->path, "rb"), input->path};
    if (!from.stream) return fail_file("read", input->path);
    const int status =
        input->format ? input->format->read(from, &input->array) : raw_read(from, &input->layout, &input->array);
    fclose(from.stream);
    if (status) return status;
    input->binding.value = shoal_value_array(input->array);
    report_time("read", input->path, input->array, start);
    return 0;
}
