/* What the user says about a table. Whatever is left out is worked out from the file. */
#ifndef COMMAND_TABLE_OPTIONS_H
#define COMMAND_TABLE_OPTIONS_H

#include <shoal.h>
#include <stdbool.h>

enum { MOST_MISSING_WORDS = 16 };

typedef struct stated_count {
    bool is_stated;
    long long count;
} stated_count;

typedef enum blank_rows { BLANKS_UNSTATED, BLANKS_SKIPPED, BLANKS_ARE_NAN } blank_rows;

/* All zeros states nothing. */
typedef struct table_options {
    const char *columns; /* what follows the file's name and a colon */
    char delimiter;      /* a space stands for any run of spaces and tabs */
    char decimal;
    bool has_commas_in_numbers; /* so a bare comma parts no cells, unless it is the stated delimiter */
    stated_count skipped_lines, header_rows, footer_rows;
    blank_rows blank_rows;
    const char *missing_words[MOST_MISSING_WORDS];
    int missing_count;
    shoal_type type;
} table_options;

typedef struct table_option {
    const char *name, *expects;
    bool (*set)(table_options *options, const char *value); /* false for a value that it does not expect */
} table_option;

/* The option that an argument names, alone or before `=`; or NULL. */
const table_option *table_option_find(const char *argument);

#endif
