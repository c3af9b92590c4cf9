/* Finds the columns' names, and where the data start. */
#include <string.h>

#include "message.h"
#include "preamble.h"

/* Whether the current row's numbers count up by one, as years do and the names that pandas gives by default. */
static bool counts_up(const reader *reader, double *first) {
    size_t count = 0;
    for (size_t k = 0; k < reader->rows.filled; k++) {
        const cell cell = cell_read(rows_cell(&reader->rows, k), (notation){'.', false});
        if (cell.kind == CELL_WORD && !count) continue;
        if (!count) *first = cell.real;
        if (cell.kind != CELL_INTEGER || cell.real != *first + (double)count++) return false;
    }
    return count > 1;
}

/* pandas heads a single column 0, and gives every float a point, so that a zero among them would be 0.0. */
static void warn_of_zero_header(reader *reader) {
    enum { JUDGED_ROWS = 1000 };
    rows *rows = &reader->rows;
    rows->next = reader->data;
    if (!rows_next_filled(rows) || rows->filled != 1 || strcmp(rows_cell(rows, 0), "0") != 0) return;
    const long long line = rows->place.line;
    int count = 0;
    for (; count < JUDGED_ROWS && rows_next_filled(rows); count++)
        if (!strchr(rows_cell(rows, 0), '.')) return;
    if (count > 1)
        warn("%s, line %lld is read as data, though pandas heads a column with such a 0: give --header 1 if it is a "
             "header, or --header 0 if not",
             reader->path, line);
}

static void warn_of_numbered_header(reader *reader) {
    rows *rows = &reader->rows;
    double first, second;
    rows->next = reader->data;
    if (!rows_next_filled(rows) || !counts_up(reader, &first)) return;
    const long long line = rows->place.line;
    const bool has_corner = !*rows_cell(rows, 0);
    if (!rows_next_filled(rows) || counts_up(reader, &second)) return;
    bool has_only_fractions = true;
    for (size_t k = 0; k < rows->filled; k++) has_only_fractions &= strchr(rows_cell(rows, k), '.') != NULL;
    if ((first >= 1800 && first <= 2200) || (first == 0 && (has_corner || has_only_fractions)))
        warn("%s, line %lld is read as data, though it counts up as a header might: give --header 1 if it is one, or "
             "--header 0 if not",
             reader->path, line);
}

/* numpy.savetxt writes its header as a comment. */
static void find_names_in_comments(reader *reader, const profile *profile) {
    rows *rows = &reader->rows;
    rows->next = reader->data;
    if (!rows_next_filled(rows)) return;
    const char *end = rows->place.text;
    for (place line = reader->data; line.text < end; line = line_after(line)) {
        if (!line_is_comment(line.text)) continue;
        rows_split_line(rows, line);
        const likeness row = profile_compare(reader, profile);
        if (!row.fits || row.numbers || (reader->heading_count && !columns_are_named_here(reader))) continue;
        reader->heading_count = 0;
        preamble_add_heading(reader, line);
    }
}

/* Of the rows that the user counts, the first that is as wide as the data heads the columns. Failing that the last
   does, and the rows will be found ragged, unless spaces part the words of its names too. */
static void take_stated_header(reader *reader, const profile *profile) {
    rows *rows = &reader->rows;
    reader->data = rows->next = reader->top;
    for (long long left = reader->options.header_rows.count; left && rows_next_filled(rows); left--) {
        reader->data = rows->next;
        reader->title = rows->count == 1 ? rows->place : (place){NULL, 0};
        const bool is_last_chance = left == 1 && !reader->header.text && rows->delimiter != SPACES;
        if (!(profile_compare(reader, profile).fits || is_last_chance) || (rows->filled < 2 && profile->used > 1))
            continue;
        if (!reader->header.text) reader->header = rows->place;
        preamble_add_heading(reader, rows->place);
    }
}

/* The second row is likelier than the first to be what the user meant as numbers. */
static int fail_no_numbers(reader *reader, const char *end) {
    rows *rows = &reader->rows;
    rows->next = reader->top;
    if (!rows_next_filled(rows)) return fail("%s has no rows of numbers: check the step that wrote it", reader->path);
    if (!rows_next_filled(rows) && !rows->status)
        return fail("%s has no rows of numbers, only one of words: check the step that wrote it", reader->path);
    TRY(rows->status);
    return fail("%s has no numbers%s: line %lld is '%s': save them without units or currency signs, give --delimiter "
                "if cells are parted by something unusual, or --skip-rows if the table starts later",
                reader->path, end < rows->end ? " in its first lines" : "", rows->place.line,
                shortened(rows->place.text).string);
}

static int find_with(reader *reader, const profile *profile) {
    const bool is_stated = reader->options.header_rows.is_stated;
    if (!profile->count && !is_stated) return fail_no_numbers(reader, profile->sample_end);
    if (is_stated) take_stated_header(reader, profile);
    if (!is_stated) TRY(preamble_find(reader, profile));
    if (!reader->heading_count) find_names_in_comments(reader, profile);
    if (!reader->heading_count && !is_stated) {
        warn_of_zero_header(reader);
        warn_of_numbered_header(reader);
    }
    reader->starts_with_labels = profile->count && profile->columns[0] == LABELS;
    return 0;
}

int header_find(reader *reader) {
    profile profile;
    int status = profile_make(reader, &profile);
    if (!status) status = find_with(reader, &profile);
    free(profile.columns);
    return status;
}
