#include "message.h"

#include <string.h>

static bool continues_character(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

phrase shortened(const char *text) {
    phrase result = {""};
    const size_t whole = strcspn(text, "\n");
    size_t length = whole < LONGEST_SHOWN ? whole : LONGEST_SHOWN;
    while (length && continues_character(text[length])) length--;
    for (size_t k = 0; k < length; k++) {
        const unsigned char byte = (unsigned char)text[k];
        result.string[k] = (char)(byte == '\t' ? ' ' : byte < ' ' || byte == 0x7F ? '?' : byte);
    }
    if (length < whole) memcpy(result.string + length, "...", 3);
    return result;
}

phrase locate(reader *reader, long long line, size_t column) {
    phrase result, name = {""};
    if (reader->header.text) {
        reader->rows.next = reader->header;
        if (rows_next(&reader->rows)) name = shortened(rows_cell(&reader->rows, column));
    }
    snprintf(result.string, sizeof result.string, "line %lld, column %zu%s%.*s%s", line, column + 1,
             *name.string ? " (" : "", LONGEST_SHOWN + 3, name.string, *name.string ? ")" : "");
    return result;
}
