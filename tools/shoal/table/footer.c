/* Rows at the end that are no data. A total among the values would double their sum. */
#include "message.h"

/* The start of the last line before `end` that is neither blank nor a comment, or NULL. */
static const char *last_row(reader *reader, const char *end) {
    while (end > reader->data.text) {
        const char *start = end - 1;
        while (start > reader->data.text && start[-1] != '\n') start--;
        rows_split_line(&reader->rows, (place){start, 0});
        if (reader->rows.filled && !line_is_comment(start)) return start;
        end = start;
    }
    return NULL;
}

static long long line_number(const reader *reader, const char *text) {
    place line = reader->data;
    while (line.text < text) line = line_after(line);
    return line.line;
}

static bool has_summary_label(const rows *rows) {
    static const char *const labels[] = {"total", "totals",  "total:", "grand total", "sum",    "sum:",
                                         "mean",  "average", "summe",  "gesamt",      "totale", NULL};
    for (size_t k = 0; k < rows->filled; k++)
        if (is_one_of(rows_cell(rows, k), labels)) return true;
    return false;
}

int footer_find(reader *reader) {
    rows *rows = &reader->rows;
    const stated_count stated = reader->options.footer_rows;
    for (long long left = stated.count; left && rows->end > reader->data.text; left--) {
        const char *last = last_row(reader, rows->end);
        rows->end = last ? last : reader->data.text;
    }
    const char *last = stated.is_stated ? NULL : last_row(reader, rows->end);
    if (!last || !has_summary_label(rows) || !last_row(reader, last) || has_summary_label(rows)) return 0;
    return fail("%s is ambiguous: line %lld ('%s') may sum up the rows above it: give --skip-footer 1 to leave it out, "
                "or --skip-footer 0 to read it",
                reader->path, line_number(reader, last), shortened(last).string);
}
