/* How wide the table is, and which of its columns to read. */
#include <string.h>

#include "message.h"

enum { MOST_LISTED = 12, MOST_COMMAS_IN_NAME = 8 };

/* Columns at either edge that have neither a name nor a value are only a spreadsheet's margins. Returns the first
   column within them. The rows are read no further than it takes to see that there are none. */
static size_t measure(reader *reader) {
    rows *rows = &reader->rows;
    rows->next = reader->header.text ? reader->header : reader->data;
    if (!rows_next_filled(rows)) return 0;
    reader->model = rows->place;
    const size_t count = rows->count;
    reader->width = rows->filled;

    /* LabVIEW keeps the heading of a column of times that it was told to leave empty. */
    size_t first = strcmp(rows_cell(rows, 0), "X_Value") == 0 && rows->filled > 1;
    if (reader->header.text || rows->delimiter == '\t')
        while (!*rows_cell(rows, first)) first++;
    for (rows->next = reader->data; (first || reader->width < count) && rows_next_filled(rows);) {
        if (rows->filled > reader->width) reader->width = rows->filled < count ? rows->filled : count;
        for (size_t k = 0; k < first; k++)
            if (*rows_cell(rows, k)) first = k;
    }
    return first;
}

/* A piece of the user's choice. */
typedef struct name {
    const char *text;
    size_t length;
} name;

static name trimmed(const char *start, const char *end) {
    while (start < end && *start == ' ') start++;
    while (start < end && end[-1] == ' ') end--;
    return (name){start, (size_t)(end - start)};
}

static char folded(char character) {
    return (char)(character == '\n' ? ' ' : character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

static bool matches(const char *cell, name name, bool is_exact) {
    for (size_t k = 0; k < name.length; k++)
        if (is_exact ? cell[k] != name.text[k] : folded(cell[k]) != folded(name.text[k])) return false;
    return name.length && !cell[name.length];
}

/* Reads 3 or 3-5, or returns false. */
static bool read_range(name name, size_t *low, size_t *high) {
    char *end;
    if (!name.length || !is_digit(*name.text)) return false;
    const unsigned long long first = strtoull(name.text, &end, 10);
    const unsigned long long last = *end == '-' && is_digit(end[1]) ? strtoull(end + 1, &end, 10) : first;
    *low = first < SIZE_MAX ? (size_t)first : SIZE_MAX;
    *high = last < SIZE_MAX ? (size_t)last : SIZE_MAX;
    return end == name.text + name.length;
}

bool columns_are_named_here(const reader *reader) {
    const rows *rows = &reader->rows;
    const char *choice = reader->options.columns;
    if (!choice) return false;
    const name whole = trimmed(choice, strchr(choice, 0)), first = trimmed(choice, choice + strcspn(choice, ","));
    size_t low, high;
    if (read_range(first, &low, &high) && (high < 1800 || high <= rows->count)) return false; /* but a year is a name */
    for (size_t k = 0; k < rows->filled; k++)
        if (matches(rows_cell(rows, k), whole, false) || matches(rows_cell(rows, k), first, false)) return true;
    return false;
}

static void read_heading(reader *reader, place heading) {
    reader->rows.next = heading;
    if (line_is_comment(heading.text))
        rows_split_line(&reader->rows, heading);
    else
        rows_next(&reader->rows);
}

/* Returns how many columns have the name, up to two, and puts them in `found`. The case of letters only breaks ties. */
static int find_name(reader *reader, name name, size_t found[2]) {
    int count = 0;
    for (int is_exact = 1; is_exact >= 0 && !count; is_exact--)
        for (int heading = 0; heading < reader->heading_count; heading++) {
            read_heading(reader, reader->headings[heading]);
            for (size_t k = 0; k < reader->width && count < 2; k++)
                if (matches(rows_cell(&reader->rows, k), name, is_exact) && !(count && found[0] == k))
                    found[count++] = k;
        }
    return count;
}

static int add_columns(reader *reader, size_t first, size_t end) {
    const size_t count = reader->chosen_count + (end - first);
    size_t *larger = count < SIZE_MAX / sizeof *larger ? realloc(reader->chosen, count * sizeof *larger) : NULL;
    if (!larger) return fail_memory();
    reader->chosen = larger;
    while (first < end) larger[reader->chosen_count++] = first++;
    return 0;
}

static int fail_unknown(reader *reader, name name) {
    const int length = (int)name.length;
    if (!reader->heading_count)
        return fail("%s has no column '%.*s', since no header names its %zu column%s: choose by number, from 1, or "
                    "give --header 1 if the first row is one",
                    reader->path, length, name.text, reader->width, plural((long long)reader->width));
    char list[MOST_LISTED * (LONGEST_SHOWN + 8)] = "";
    read_heading(reader, reader->headings[0]);
    for (size_t k = 0, used = 0; k < reader->width && k < MOST_LISTED; k++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s'%.*s'", k ? ", " : "", LONGEST_SHOWN + 3,
                                 shortened(rows_cell(&reader->rows, k)).string);
    return fail("%s has no column '%.*s': choose from %s%s, or by number from 1 to %zu", reader->path, length,
                name.text, list, reader->width > MOST_LISTED ? ", ..." : "", reader->width);
}

static int add_numbered(reader *reader, name name) {
    size_t low, high;
    if (!read_range(name, &low, &high)) return fail_unknown(reader, name);
    if (low >= 1 && low <= high && high <= reader->width) return add_columns(reader, low - 1, high);
    return fail("%s has no column %.*s: its columns are numbered from 1 to %zu", reader->path, (int)name.length,
                name.text, reader->width);
}

/* Takes the next name or number. A name may have commas of its own, so the longest that the header has is taken. */
static int add_choice(reader *reader, const char **choice) {
    const char *start = *choice, *nearest = start + strcspn(start, ","), *farthest = nearest;
    for (int k = 0; k < MOST_COMMAS_IN_NAME && *farthest; k++) farthest += 1 + strcspn(farthest + 1, ",");
    for (const char *end = farthest; end >= nearest; end--) {
        if (*end && *end != ',') continue;
        size_t found[2];
        const name name = trimmed(start, end);
        const int count = find_name(reader, name, found);
        *choice = end;
        if (count == 1) return add_columns(reader, found[0], found[0] + 1);
        if (count > 1)
            return fail("%s is ambiguous: columns %zu and %zu are both named '%.*s': choose one by its number",
                        reader->path, found[0] + 1, found[1] + 1, (int)name.length, name.text);
    }
    return add_numbered(reader, trimmed(start, nearest));
}

int columns_choose(reader *reader) {
    const size_t first = measure(reader);
    TRY(reader->rows.status);
    if (!reader->width) return fail("%s has no rows of numbers: check the step that wrote it", reader->path);
    const char *choice = reader->options.columns;
    if (!choice) return add_columns(reader, first, reader->width);
    do TRY(add_choice(reader, &choice));
    while (*choice++);
    return 0;
}
