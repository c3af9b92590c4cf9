/* Reads the chosen cells of every row into an array, once the layout is known. */
#include <math.h>

#include "../layout.h"
#include "message.h"
#include "refusal.h"

/* A complex value takes two. */
typedef union slot {
    double real;
    uint64_t integer; /* in two's complement */
} slot;

/* Something that is warned of once, by its first place. */
typedef struct occurrences {
    long long count, line;
    size_t column;
} occurrences;

typedef struct values {
    reader *reader;
    notation notation;
    bool are_integers, are_complex, are_all_truths;
    slot *slots;
    size_t used, room;
    int64_t row_count;
    occurrences empty, rounded, blank, commented;
} values;

static void note(occurrences *occurrences, long long line, size_t column) {
    if (!occurrences->count++) *occurrences = (struct occurrences){1, line, column};
}

static int make_room(values *values, size_t more) {
    if (values->used + more <= values->room) return 0;
    const size_t room = values->used + more + values->used / 2;
    slot *larger = room < SIZE_MAX / 4 / sizeof *larger ? realloc(values->slots, room * sizeof *larger) : NULL;
    if (!larger) return fail("%s does not fit in memory: choose fewer columns", values->reader->path);
    values->slots = larger;
    values->room = room;
    return 0;
}

static int turn_complex(values *values) {
    TRY(make_room(values, values->used + 2));
    for (size_t k = values->used; k-- > 0;) {
        values->slots[2 * k + 1].real = 0;
        values->slots[2 * k] = values->slots[k];
    }
    values->used *= 2;
    values->are_complex = true;
    return 0;
}

/* numpy.savetxt writes integers as 1.000e+00, so those count too, as far as a double is exact. */
static bool to_integer(cell cell, shoal_type type, uint64_t *integer) {
    if (cell.kind == CELL_COMPLEX) return false;
    if (cell.kind == CELL_REAL) {
        if (!(fabs(cell.real) < 0x1p53) || cell.real != floor(cell.real)) return false;
        cell.magnitude = (uint64_t)fabs(cell.real);
    }
    const bool is_negative = cell.real < 0, is_signed = type_letter(type) == 'i';
    const uint64_t largest = type == SHOAL_BOOL ? 1 : UINT64_MAX >> (64 - 8 * shoal_type_size(type) + is_signed);
    *integer = is_negative ? -cell.magnitude : cell.magnitude;
    return is_negative ? is_signed && cell.magnitude - 1 <= largest : cell.magnitude <= largest;
}

static bool fits_float(double number) { return !isfinite(number) || fabs(number) < 0x1.ffffffp127; }

static int add_value(values *values, cell cell, size_t column) {
    reader *reader = values->reader;
    const shoal_type type = reader->options.type;
    if (cell.kind == CELL_COMPLEX && !values->are_complex && !type) TRY(turn_complex(values));
    TRY(make_room(values, 2));
    slot *slot = &values->slots[values->used];
    values->used += 1 + values->are_complex;
    values->are_all_truths &= cell.kind == CELL_TRUTH;
    if (values->are_integers) return to_integer(cell, type, &slot->integer) ? 0 : refuse_value(reader, column);

    slot[0].real = cell.real;
    slot[1].real = cell.imaginary;
    if (cell.is_rounded && !type) note(&values->rounded, reader->rows.place.line, column);
    const bool is_single = type == SHOAL_FLOAT32 || type == SHOAL_COMPLEX64;
    const bool fits = !cell.is_too_large && (values->are_complex || cell.kind != CELL_COMPLEX) &&
                      (!is_single || (fits_float(cell.real) && fits_float(cell.imaginary)));
    return fits ? 0 : refuse_value(reader, column);
}

/* "" alone on a line is the empty cell of a single column. */
static bool is_blank(const reader *reader) {
    return !reader->rows.filled && !(reader->rows.count == 1 && reader->width == 1);
}

static int add_row(values *values) {
    reader *reader = values->reader;
    for (size_t k = 0; k < reader->chosen_count; k++) {
        const size_t column = reader->chosen[k];
        const char *text = rows_cell(&reader->rows, column);
        const bool is_absent = !*text || (reader->options.missing_count && is_missing(reader, text));
        const cell cell = is_absent ? (struct cell){CELL_REAL, .real = NAN} : cell_read(text, values->notation);
        if (cell.kind == CELL_WORD) return refuse_word(reader, column, values->row_count);
        if (!*text && !is_blank(reader)) note(&values->empty, reader->rows.place.line, column);
        TRY(add_value(values, cell, column));
    }
    values->row_count++;
    return 0;
}

/* A row whose label starts with # passes for a comment. */
static void note_commented_rows(values *values, place line, place row) {
    rows *rows = &values->reader->rows;
    const place next = rows->next;
    for (; line.text < row.text; line = line_after(line)) {
        if (!line_is_comment(line.text) || *line_comment(line.text) == ' ') continue;
        rows_split_line(rows, line);
        if (rows->count >= values->reader->width && is_number(values->reader, rows_cell(rows, *values->reader->chosen)))
            note(&values->commented, line.line, 0);
    }
    rows->next = next;
}

/* Deals with the blank rows from `first` on, now that another row is known to follow them. */
static int add_blank_rows(values *values, place first) {
    reader *reader = values->reader;
    rows *rows = &reader->rows;
    const blank_rows stated = reader->options.blank_rows;
    for (rows->next = first; rows_next(rows) && is_blank(reader);) {
        if (stated == BLANKS_ARE_NAN) TRY(add_row(values));
        if (!stated && reader->width == 1 && (values->row_count || reader->header.text))
            note(&values->blank, rows->place.line, 0);
    }
    return 0;
}

static int add_rows(values *values) {
    reader *reader = values->reader;
    rows *rows = &reader->rows;
    place after_last = rows->next = reader->data;
    while (rows_next(rows)) {
        if (is_blank(reader)) continue;
        if (rows->place.text != after_last.text) {
            if (reader->starts_with_labels) note_commented_rows(values, after_last, rows->place);
            TRY(add_blank_rows(values, after_last));
        }
        if (rows->count < reader->width || rows->filled > reader->width) return refuse_ragged(reader);
        after_last = rows->next;
        TRY(add_row(values));
    }
    if (reader->starts_with_labels) note_commented_rows(values, after_last, (place){rows->end, 0});
    TRY(rows->status);
    return values->row_count ? 0 : fail("%s has no rows of numbers: check the step that wrote it", reader->path);
}

static phrase and_more(occurrences occurrences) {
    phrase more = {""};
    if (occurrences.count > 1) snprintf(more.string, sizeof more.string, " (and %lld more)", occurrences.count - 1);
    return more;
}

static void give_warnings(const values *values) {
    reader *reader = values->reader;
    const occurrences empty = values->empty, rounded = values->rounded;
    if (empty.count)
        warn("%s, %s: an empty cell%s is read as NaN", reader->path, locate(reader, empty.line, empty.column).string,
             and_more(empty).string);
    if (rounded.count)
        warn("%s, %s: an integer%s is rounded, since float64 cannot hold it: give --dtype int64 or --dtype uint64 to "
             "read integers of up to 64 bits exactly",
             reader->path, locate(reader, rounded.line, rounded.column).string, and_more(rounded).string);
    if (values->blank.count)
        warn("%s, line %lld: a blank line%s is skipped, but in a single column it may be an empty cell: give "
             "--blank-rows nan or --blank-rows skip",
             reader->path, values->blank.line, and_more(values->blank).string);
    if (values->commented.count)
        warn("%s, line %lld: a row%s is skipped as a comment: if it is data, put its first cell in quotes",
             reader->path, values->commented.line, and_more(values->commented).string);
}

/* As numpy.loadtxt does, it leaves out an axis of length 1. */
static int make_array(const values *values, shoal_array **array) {
    const reader *reader = values->reader;
    shoal_type type = reader->options.type;
    if (!type) type = values->are_complex ? SHOAL_COMPLEX128 : values->are_all_truths ? SHOAL_BOOL : SHOAL_FLOAT64;
    const shoal_type integers = type_letter(type) == 'i' ? SHOAL_INT64 : SHOAL_UINT64;
    const shoal_type held = values->are_integers ? integers : values->are_complex ? SHOAL_COMPLEX128 : SHOAL_FLOAT64;

    int64_t shape[2] = {0};
    int rank = 0;
    if (values->row_count > 1) shape[rank++] = values->row_count;
    if (reader->chosen_count > 1) shape[rank++] = (int64_t)reader->chosen_count;
    *array = shoal_create(type, rank, shape, NULL);
    if (*array && !shoal_write_as(*array, SHOAL_WHOLE, held, values->slots, shoal_count(*array))) return 0;
    return fail("%s: %s", reader->path, shoal_error());
}

int values_read(reader *reader, shoal_array **array) {
    const char letter = (char)(reader->options.type ? type_letter(reader->options.type) : 'f');
    values values = {.reader = reader,
                     .notation = {reader->decimal, groups_with_spaces(reader)},
                     .are_integers = letter != 'f' && letter != 'c',
                     .are_complex = letter == 'c',
                     .are_all_truths = true};
    int status = add_rows(&values);
    if (!status) give_warnings(&values);
    free(reader->text); /* before the array takes its share of memory */
    reader->text = NULL;
    if (!status) status = make_array(&values, array);
    free(values.slots);
    return status;
}
