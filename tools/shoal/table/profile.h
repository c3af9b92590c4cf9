/* What a table's rows are like, by its sample, and how a row at the top compares with them. */
#ifndef COMMAND_TABLE_PROFILE_H
#define COMMAND_TABLE_PROFILE_H

#include "reader.h"

typedef enum content { NOTHING, NUMBERS, DATES, LABELS, CONTENT_COUNT } content;

typedef struct profile {
    const char *sample_end;
    size_t count;         /* of the cells in a row that has numbers; 0 if none has */
    size_t used;          /* as far as the last column that is ever filled */
    size_t numeric_count; /* of the columns of numbers */
    content *columns;
} profile;

typedef struct likeness {
    size_t numbers, words, damaged; /* in the columns of numbers; the damaged are among the words */
    size_t dates, undated;          /* in the columns of dates */
    size_t labels;
    bool fits;         /* it is as wide as the table */
    bool starts_alike; /* with a number or a date, as the table's rows do */
    bool has_units;    /* in brackets; or it underlines the header */
} likeness;

/* The caller frees `columns`, even after a failure. */
int profile_make(reader *reader, profile *profile);

content content_of(const reader *reader, const char *text);

/* Of the current row. */
bool has_number(const reader *reader);
likeness profile_compare(const reader *reader, const profile *profile);

#endif
