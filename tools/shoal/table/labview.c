/* LabVIEW's measurement files (.lvm). The file and each segment of it start with a block of tagged lines, and a
   segment's rows with the channels' names. Blanking all that but the first names leaves an ordinary table. */
#include <ctype.h>
#include <string.h>

#include "message.h"

static size_t length_of(place line) { return strcspn(line.text, "\n"); }

static void blank_out(reader *reader, place first, place end) {
    for (char *next = reader->text + (first.text - reader->text); next < end.text; next++)
        if (*next != '\n') *next = ' ';
}

/* The line after the block that starts here, or this line if none does. No row of numbers is ever inside a header. */
static place skip_block(const reader *reader, place first) {
    bool is_special = false, is_header = false;
    for (place line = first; line.text < reader->rows.end; line = line_after(line)) {
        is_special |= starts_with_word(line.text, "***Start_Special***") > 0;
        if (is_special) {
            is_special = !starts_with_word(line.text, "***End_Special***");
            if (!is_special && !is_header) return line_after(line);
        } else if (starts_with_word(line.text, "***End_of_Header***")) {
            return line_after(line);
        } else if (isalpha((unsigned char)*line.text) && !starts_with_word(line.text, "NaN") &&
                   !starts_with_word(line.text, "Inf") && !starts_with_word(line.text, "X_Value")) {
            is_header = true;
        } else if (!is_header || line.text[strspn(line.text, " \t,")] != '\n') {
            break;
        }
    }
    return is_special || is_header ? (place){NULL, first.line} : first;
}

static void take_settings(table_options *options, place line, place end) {
    for (; line.text < end.text; line = line_after(line)) {
        const int separator = starts_with_word(line.text, "Separator");
        const int decimal = starts_with_word(line.text, "Decimal_Separator");
        if (separator && !options->delimiter) options->delimiter = line.text[separator] == ',' ? ',' : '\t';
        if (decimal && !options->decimal && line.text[decimal] != '\n')
            options->decimal = line.text[decimal + 1] == ',' ? ',' : '.';
    }
    if (!options->delimiter) options->delimiter = '\t';
    if (!options->blank_rows) options->blank_rows = BLANKS_SKIPPED;
}

/* The last column is for remarks, and most rows stop short of it. */
static void take_names(reader *reader, place names) {
    rows *rows = &reader->rows;
    rows_use(rows, reader->options.delimiter);
    rows_split_line(rows, names);
    if (rows->filled > 1 && strcmp(rows_cell(rows, rows->filled - 1), "Comment") == 0)
        rows->most_cells = rows->filled - 1;
}

int labview_prepare(reader *reader) {
    if (!starts_with_word(reader->top.text, "LabVIEW Measurement")) return 0;
    place end = skip_block(reader, reader->top), names = {NULL, 0};
    if (!end.text) return 0; /* only a title */
    take_settings(&reader->options, reader->top, end);

    for (place line = reader->top; line.text < reader->rows.end; line = end) {
        end = skip_block(reader, line);
        if (!end.text)
            return fail("%s, line %lld: '%s' starts a header that does not end: if the file was cut short, delete "
                        "this segment",
                        reader->path, line.line, shortened(line.text).string);
        blank_out(reader, line, end);
        if (end.text != line.text) continue;
        end = line_after(line);
        if (!starts_with_word(line.text, "X_Value")) continue;
        if (!names.text) {
            take_names(reader, names = line);
        } else if (length_of(line) == length_of(names) && memcmp(line.text, names.text, length_of(names)) == 0) {
            blank_out(reader, line, end);
        } else {
            return fail("%s, line %lld: this segment's channels are not those of line %lld: save them as two files",
                        reader->path, line.line, names.line);
        }
    }
    if (!reader->options.header_rows.is_stated) reader->options.header_rows = (stated_count){true, names.text != NULL};
    return 0;
}
