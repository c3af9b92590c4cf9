#include <string.h>

#include "reader.h"

bool is_missing(const reader *reader, const char *text) {
    for (int k = 0; k < reader->options.missing_count; k++)
        if (strcmp(text, reader->options.missing_words[k]) == 0) return true;
    return !*text;
}

const char *sample_end(const reader *reader, place start) {
    place line = start;
    size_t bytes = 0;
    for (int count = 0; line.text < reader->rows.end && count < SAMPLE_LINES;) {
        if (bytes > SAMPLE_BYTES && count >= FEWEST_SAMPLE_LINES) break;
        const char *text = line.text;
        line = line_after(line);
        if (line_is_comment(text) || text[strspn(text, " \t,;")] == '\n') continue;
        bytes += (size_t)(line.text - text);
        count++;
    }
    return line.text;
}

/* A failure to split a row ends the rows early, so what a step made of those before it does not count. */
static int work_out_layout(reader *reader) {
    int (*const steps[])(struct reader *) = {labview_prepare, delimiter_find, header_find, footer_find,
                                             commas_check,    columns_choose, decimal_find};
    for (size_t k = 0; k < sizeof steps / sizeof *steps; k++) {
        TRY(steps[k](reader));
        TRY(reader->rows.status);
    }
    return 0;
}

int table_read(open_file from, const table_options *options, shoal_array **array) {
    reader reader = {.path = from.path, .options = *options};
    int status = text_load(&reader, from);
    if (!status) status = work_out_layout(&reader);
    if (!status) status = values_read(&reader, array);
    rows_close(&reader.rows);
    free(reader.chosen);
    free(reader.text);
    return status;
}
