/* Pieces of the messages about a table. */
#ifndef COMMAND_TABLE_MESSAGE_H
#define COMMAND_TABLE_MESSAGE_H

#include "reader.h"

enum { LONGEST_SHOWN = 48 };

typedef struct phrase {
    char string[4 * LONGEST_SHOWN];
} phrase;

/* Text as far as its line's end, shortened, and with nothing that a terminal would obey. */
phrase shortened(const char *text);

/* Such as "line 3, column 5 (Close)", for a column counted from 0. Finding the name changes the current row. */
phrase locate(reader *reader, long long line, size_t column);

static inline const char *plural(long long count) { return count == 1 ? "" : "s"; }

#define warn(...) report("warning: " __VA_ARGS__)

#endif
