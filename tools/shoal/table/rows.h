/* Splits text into rows of cells, through libcsv, and steps over comments. Every line of the text ends in \n. */
#ifndef COMMAND_TABLE_ROWS_H
#define COMMAND_TABLE_ROWS_H

#include <csv.h>
#include <stdbool.h>

/* Delimiters that are not one character. */
enum { SPACES = ' ', WHOLE_LINES = '\n' };

/* The start of a line. */
typedef struct place {
    const char *text;
    long long line;
} place;

typedef struct rows {
    const char *path, *end;
    char delimiter;
    size_t most_cells; /* any further ones are ignored */
    place next;
    int status; /* of a failure, which has been reported and ends the rows for good */

    /* The current row. */
    place place;
    size_t count;
    size_t filled; /* as far as the last cell that is not empty */

    struct csv_parser parser;
    char *cells;
    size_t *starts, length, cells_room, starts_room;
    bool is_whole;
} rows;

void rows_open(rows *rows, const char *path, const char *end);
void rows_close(rows *rows);
void rows_use(rows *rows, char delimiter);

/* Each returns whether there was such a row. A blank line has no cells. */
bool rows_next(rows *rows);
bool rows_next_filled(rows *rows);

/* Makes one line the current row, less its mark if it is a comment. A quote that it leaves open is no failure. */
void rows_split_line(rows *rows, place line);

/* Without its quotes and the spaces around it. Cells past the row's end are empty. */
static inline const char *rows_cell(const rows *rows, size_t k) {
    return k < rows->count ? rows->cells + rows->starts[k] : "";
}

place line_after(place line);
bool line_has(const char *line, char character);

/* What follows the # or // that starts a line, or NULL if the line is no comment. */
const char *line_comment(const char *line);
static inline bool line_is_comment(const char *line) { return line_comment(line) != NULL; }

#endif
