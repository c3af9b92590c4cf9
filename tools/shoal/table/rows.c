#include "rows.h"

#include <stdint.h>
#include <string.h>

#include "../report.h"
#include "cell.h"

/* libcsv's buffer grows by a fixed step, so a long cell needs a large one. */
enum { CELL_STEP = 1 << 16, LONGEST_BEFORE_COMMENT = 64 };

static int is_blank(unsigned char character) { return character == ' ' || character == '\t'; }
static int ends_word(unsigned char character) { return is_blank(character) || character == '\n'; }
static int is_never(unsigned char character) { return !character; /* the text has no NUL */ }

place line_after(place line) { return (place){strchr(line.text, '\n') + 1, line.line + 1}; }

bool line_has(const char *line, char character) { return line[strcspn(line, (char[]){character, '\n', 0})] != '\n'; }

const char *line_comment(const char *line) {
    while (is_blank((unsigned char)*line)) line++;
    if (*line == '#') return starts_with_error_value(line) ? NULL : line + 1;
    return line[0] == '/' && line[1] == '/' ? line + 2 : NULL;
}

void rows_open(rows *rows, const char *path, const char *end) {
    *rows = (struct rows){.path = path, .end = end, .most_cells = SIZE_MAX};
    csv_init(&rows->parser, 0);
    csv_set_blk_size(&rows->parser, CELL_STEP);
}

void rows_close(rows *rows) {
    csv_free(&rows->parser);
    free(rows->cells);
    free(rows->starts);
}

/* libcsv knows no runs of spaces, but reads them as a series of one-cell records, with the empty ones left out. */
void rows_use(rows *rows, char delimiter) {
    rows->delimiter = delimiter;
    csv_set_delim(&rows->parser, delimiter == SPACES || delimiter == WHOLE_LINES ? 0 : (unsigned char)delimiter);
    csv_set_term_func(&rows->parser, delimiter == SPACES ? ends_word : NULL);
    csv_set_space_func(&rows->parser, delimiter == SPACES ? is_never : NULL);
}

/* Returns the block with room for `count` items, or as it was after a failure. */
static void *with_room(rows *rows, void *block, size_t *room, size_t count, size_t size) {
    if (count <= *room) return block;
    void *larger = count < SIZE_MAX / 2 / size ? realloc(block, 2 * count * size) : NULL;
    if (larger) *room = 2 * count;
    if (!larger && !rows->status) rows->status = fail_memory();
    return larger ? larger : block;
}

static void add_cell(void *bytes, size_t length, void *context) {
    rows *rows = context;
    const char *text = bytes;
    if (rows->count == rows->most_cells) return;
    for (; length && is_blank((unsigned char)*text); length--) text++;
    while (length && is_blank((unsigned char)text[length - 1])) length--;
    rows->starts = with_room(rows, rows->starts, &rows->starts_room, rows->count + 1, sizeof *rows->starts);
    rows->cells = with_room(rows, rows->cells, &rows->cells_room, rows->length + length + 1, 1);
    if (rows->status) return;
    rows->starts[rows->count++] = rows->length;
    memcpy(rows->cells + rows->length, text, length);
    rows->length += length;
    rows->cells[rows->length++] = 0;
    if (length) rows->filled = rows->count;
}

static void end_record(int terminator, void *rows) { ((struct rows *)rows)->is_whole = terminator == '\n'; }

static bool feed(rows *rows, const char *start, const char *end) {
    const size_t length = (size_t)(end - start);
    if (csv_parse(&rows->parser, start, length, add_cell, end_record, rows) == length) return true;
    if (csv_error(&rows->parser) != CSV_EPARSE && !rows->status) rows->status = fail_memory();
    return false;
}

static bool ends_in_number(const rows *rows, const char *line, const char *end) {
    const char *start = end;
    while (start > line && start[-1] != rows->delimiter && !is_blank((unsigned char)start[-1])) start--;
    char last[LONGEST_BEFORE_COMMENT] = "";
    if (end - start < LONGEST_BEFORE_COMMENT) memcpy(last, start, (size_t)(end - start));
    return cell_is_number(last, false);
}

/* Where a comment starts that follows a line's numbers, or NULL. The # of "Part #2", "5,#ff0000" or "1.#INF" is text.
 */
static const char *find_comment(const rows *rows, const char *line, const char *end) {
    const char *mark = memchr(line, '#', (size_t)(end - line)), *before = mark;
    if (!mark || memchr(line, '"', (size_t)(mark - line)) || starts_with_error_value(mark)) return NULL;
    while (before > line && (is_blank((unsigned char)before[-1]) || before[-1] == rows->delimiter)) before--;
    const bool starts_cell = rows->delimiter != SPACES && memchr(before, rows->delimiter, (size_t)(mark - before));
    const bool is_text = starts_cell || (mark > line && mark[-1] == '.');
    return (!is_text || mark[1] == ' ') && ends_in_number(rows, line, before) ? mark : NULL;
}

static void start_row(rows *rows, place line, const char *text, const char *end) {
    rows->place = line;
    rows->count = rows->filled = rows->length = 0;
    rows->is_whole = false;
    csv_set_opts(&rows->parser, CSV_REPALL_NL);
    const char *comment = find_comment(rows, text, end);
    if (comment) feed(rows, text, comment);
    feed(rows, comment ? end - 1 : text, end);
}

void rows_split_line(rows *rows, place line) {
    const char *comment = line_comment(line.text);
    start_row(rows, line, comment ? comment : line.text, line_after(line).text);
    if (!rows->is_whole) csv_fini(&rows->parser, add_cell, end_record, rows);
}

/* A quoted cell may go on for lines. They are read strictly, so that a stray quote cannot swallow rows. */
static void finish_row(rows *rows) {
    csv_set_opts(&rows->parser, CSV_REPALL_NL | CSV_STRICT);
    while (!rows->is_whole && !rows->status) {
        const char *text = rows->next.text;
        if (text < rows->end) rows->next = line_after(rows->next);
        if ((text < rows->end && feed(rows, text, rows->next.text)) || rows->status) continue;
        rows->status = fail("%s, line %lld, column %zu: a quote is not closed: close it or, if it is part of the text, "
                            "double it and put the cell in quotes",
                            rows->path, rows->place.line, rows->count + 1);
    }
}

bool rows_next(rows *rows) {
    while (rows->next.text < rows->end && line_is_comment(rows->next.text)) rows->next = line_after(rows->next);
    if (rows->next.text >= rows->end || rows->status) return false;
    const place line = rows->next;
    rows->next = line_after(line);
    start_row(rows, line, line.text, rows->next.text);
    if (!rows->is_whole) finish_row(rows);
    return !rows->status;
}

bool rows_next_filled(rows *rows) {
    while (rows_next(rows))
        if (rows->filled) return true;
    return false;
}
