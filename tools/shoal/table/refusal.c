#include "refusal.h"

#include <string.h>

#include "message.h"

static bool is_last_row(reader *reader) { return !rows_next_filled(&reader->rows); }

static bool has_gap(const rows *rows) {
    for (size_t k = 0; k < rows->filled; k++)
        if (!*rows_cell(rows, k)) return true;
    return false;
}

static const char *cure_for_ragged(reader *reader, size_t cells) {
    const char delimiter = reader->rows.delimiter;
    const bool is_short = cells < reader->width, is_guessed = !reader->options.delimiter;
    if (is_guessed && delimiter == ',' && (cells == 1 || reader->width == 1) &&
        is_number(reader, rows_cell(&reader->rows, 0)))
        return "correct the row or, if each line is one number, give --decimal comma or --thousands comma";
    if (is_guessed && delimiter == '\t' && reader->rows.count > reader->width && has_gap(&reader->rows))
        return "correct the row or, if runs of tabs only align the columns, give --delimiter space";
    if (delimiter == ',' && !is_short) return "correct the row, and put any cell that has a comma in quotes";
    if (is_last_row(reader)) return "correct the row or, if it is no part of the table, give --skip-footer 1";
    return "correct the row or, if the table starts further down, give --skip-rows";
}

int refuse_ragged(reader *reader) {
    const rows *rows = &reader->rows;
    const long long line = rows->place.line;
    const bool is_short = rows->count < reader->width;
    const size_t cells = is_short ? rows->count : rows->filled;
    const char *cure = cure_for_ragged(reader, cells);
    return fail("%s, %s: the row is ragged: it has %zu cell%s, and line %lld has %zu: %s", reader->path,
                locate(reader, line, is_short ? cells : reader->width).string, cells, plural((long long)cells),
                reader->model.line, reader->width, cure);
}

/* The current row's first column of numbers, counted from 1; or 0. */
static size_t first_number(const reader *reader) {
    for (size_t k = 0; k < reader->rows.filled; k++)
        if (is_number(reader, rows_cell(&reader->rows, k))) return k + 1;
    return 0;
}

static bool column_has_numbers(reader *reader, size_t column) {
    rows *rows = &reader->rows;
    const char *end = sample_end(reader, rows->next);
    while (next_before(rows, end))
        if (is_number(reader, rows_cell(rows, column))) return true;
    return false;
}

static bool is_formatted(const char *text) {
    static const char *const signs[] = {"$", "%", "(", "\xE2\x82\xAC", "\xC2\xA3", "\xC2\xA5"};
    for (size_t k = 0; k < sizeof signs / sizeof *signs; k++)
        if (strstr(text, signs[k]) && strpbrk(text, "0123456789")) return true;
    return false;
}

static phrase cure_for_word(reader *reader, size_t column, int64_t rows_before) {
    const char *text = rows_cell(&reader->rows, column),
               *cure = "correct it, or name it with --missing to read it as NaN";
    const size_t numeric = first_number(reader);
    phrase result;
    if (is_number(reader, text)) {
        cure = reader->decimal == ',' ? "the table is read with decimal commas: correct it, or give --decimal point"
                                      : "the table is read with decimal points: correct it, or give --decimal comma";
    } else if (is_formatted(text) && !starts_with_error_value(text)) {
        cure = "save the column as plain numbers, without currency signs, per cent signs or brackets";
    } else if (numeric && !rows_before && !column_has_numbers(reader, column)) {
        snprintf(result.string, sizeof result.string,
                 "choose the columns of numbers, by adding :%zu or :NAME,NAME to the file's name", numeric);
        return result;
    } else if (!numeric && !rows_before && reader->header.text) {
        cure = "correct it, name it with --missing to read it as NaN, or give --header 2 if the row has the units";
    } else if (!numeric && !cell_looks_damaged(text)) {
        cure = is_last_row(reader) ? "correct it, name it with --missing to read it as NaN, or give --skip-footer 1"
                                   : "correct it, name it with --missing to read it as NaN, or give --skip-rows if "
                                     "the table starts later";
    }
    snprintf(result.string, sizeof result.string, "%s", cure);
    return result;
}

int refuse_word(reader *reader, size_t column, int64_t rows_before) {
    const long long line = reader->rows.place.line;
    const phrase text = shortened(rows_cell(&reader->rows, column)), cure = cure_for_word(reader, column, rows_before);
    return fail("%s, %s: '%s' is not a number: %s", reader->path, locate(reader, line, column).string, text.string,
                cure.string);
}

int refuse_value(reader *reader, size_t column) {
    const shoal_type type = reader->options.type;
    const phrase text = shortened(rows_cell(&reader->rows, column));
    const phrase where = locate(reader, reader->rows.place.line, column);
    return fail("%s, %s: %s cannot hold %s%s%s: correct it%s", reader->path, where.string,
                shoal_type_name(type ? type : SHOAL_FLOAT64), *text.string ? "'" : "an empty cell", text.string,
                *text.string ? "'" : "", type ? ", or give another --dtype" : "");
}
