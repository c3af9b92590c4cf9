/* A table while it is read. read.c takes the steps below in order, and each fills in its part. */
#ifndef COMMAND_TABLE_READER_H
#define COMMAND_TABLE_READER_H

#include "../report.h"
#include "../table.h"
#include "cell.h"
#include "rows.h"

/* The layout is judged from a sample: the first lines, or fewer if they are long. */
enum { SAMPLE_LINES = 1000, SAMPLE_BYTES = 1 << 20, FEWEST_SAMPLE_LINES = 64, MOST_HEADINGS = 8 };

typedef struct reader {
    const char *path;
    table_options options;
    char *text;
    rows rows;
    place top; /* the first line that is not ignored outright */

    place header;                  /* the row that heads the columns; its text is NULL if there is none */
    place headings[MOST_HEADINGS]; /* the rows and comments in which to look for a column's name */
    int heading_count;
    place title; /* the line just above the data, if it is no header and has one cell */
    place data;  /* the line after all those */
    bool starts_with_labels;

    size_t width;
    place model;    /* the row that the width comes from */
    size_t *chosen; /* the columns to read, counted from 0 */
    size_t chosen_count;

    char decimal;
} reader;

int text_load(reader *reader, open_file from);
int labview_prepare(reader *reader);
int delimiter_find(reader *reader);
int header_find(reader *reader);
int footer_find(reader *reader);
int commas_check(reader *reader);
int columns_choose(reader *reader);
int decimal_find(reader *reader);
int values_read(reader *reader, shoal_array **array);

/* Whether the current row has a cell that the user's choice of columns starts with. */
bool columns_are_named_here(const reader *reader);

/* The end of the sample that starts at a line. Comments and blank lines do not count towards it. */
const char *sample_end(const reader *reader, place start);

/* Reads the next row that is not blank, if it starts before `end`. */
static inline bool next_before(rows *rows, const char *end) { return rows_next_filled(rows) && rows->place.text < end; }

/* 1 234 is one number only between semicolons, the delimiter of the countries that write so. */
static inline bool groups_with_spaces(const reader *reader) { return reader->rows.delimiter == ';'; }

static inline bool is_number(const reader *reader, const char *text) {
    return cell_is_number(text, groups_with_spaces(reader));
}

/* Whether a cell is empty, or holds a word that the user says is as good. */
bool is_missing(const reader *reader, const char *text);

#endif
