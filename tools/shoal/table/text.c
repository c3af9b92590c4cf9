/* Brings a file into memory as lines that each end in \n. Names apart, only ASCII matters, so any encoding that
   extends it is read as it is. */
#include <string.h>

#include "../system.h"
#include "reader.h"

/* The text has room for a last \n and a NUL. */
enum { FIRST_ROOM = 1 << 16, SPARE = 2 };

static bool starts_with(const char *text, size_t length, const char *start) {
    return length >= strlen(start) && memcmp(text, start, strlen(start)) == 0;
}

static bool is_utf16(const char *text, size_t length) {
    return starts_with(text, length, "\xFF\xFE") || starts_with(text, length, "\xFE\xFF");
}

static int fail_binary(const reader *reader, size_t length) {
    if (starts_with(reader->text, length, "PK") || starts_with(reader->text, length, "\xD0\xCF\x11\xE0"))
        return fail("%s is a workbook or a zip archive, not text: save the sheet as CSV, or unzip it", reader->path);
    if (starts_with(reader->text, length, "\x1F\x8B"))
        return fail("%s is compressed: pipe it through `gunzip -c`, and bind NAME=-", reader->path);
    return fail("%s is not text, since it has NUL bytes: save a table as UTF-8 or, for bare elements, add the type and "
                "the shape, as in frame.raw:int16:2048x2048",
                reader->path);
}

/* It stops at the first piece that is not text, which may be the start of something endless. */
static int read_all(reader *reader, open_file from, size_t *length) {
    for (size_t room = FIRST_ROOM;; room *= 2) {
        char *larger = room <= SIZE_MAX / 4 ? realloc(reader->text, room + SPARE) : NULL;
        if (!larger) return fail("%s does not fit in memory: convert it to .npy in parts", from.path);
        reader->text = larger;
        char *piece = larger + *length;
        const size_t found = fread(piece, 1, room - *length, from.stream);
        *length += found;
        if (ferror(from.stream)) return fail_file("read", from.path);
        if (!is_utf16(larger, *length) && memchr(piece, 0, found)) return fail_binary(reader, *length);
        if (*length < room) return 0;
    }
}

/* Excel's "Unicode Text" and PowerShell's > write UTF-16. */
static int decode_utf16(reader *reader, size_t *length) {
    const size_t room = *length / 2 * 3;
    char *decoded = malloc(room + SPARE);
    if (!decoded) return fail_memory();
    *length = system_decode_utf16(reader->text, *length, decoded, room);
    free(reader->text);
    reader->text = decoded;
    if (*length && !memchr(decoded, 0, *length)) return 0;
    return fail("%s starts as UTF-16 text does, but is cut short or something else: save it as UTF-8", reader->path);
}

/* \r\r\n is one line end too: Python's csv module writes it on Windows to a file opened without newline="". */
static char *unify_line_ends(char *text, char *end) {
    char *to = memchr(text, '\r', (size_t)(end - text));
    if (!to) return end;
    for (const char *from = to; from < end; from++) {
        const bool is_surplus = *from == '\r' && (from[1] == '\n' || (from[1] == '\r' && from[2] == '\n'));
        if (!is_surplus) *to++ = (char)(*from == '\r' ? '\n' : *from);
    }
    return to;
}

int text_load(reader *reader, open_file from) {
    size_t length = 0;
    TRY(read_all(reader, from, &length));
    if (is_utf16(reader->text, length)) TRY(decode_utf16(reader, &length));
    char *start = reader->text + (starts_with(reader->text, length, "\xEF\xBB\xBF") ? 3 : 0);
    char *end = reader->text + length;
    if (end > start && end[-1] == '\x1A') end--; /* DOS's end of file, which `copy a+b` still adds */
    *end = 0;
    end = unify_line_ends(start, end);
    if (end == start) return fail("%s is empty: check the step that wrote it", reader->path);
    if (end[-1] != '\n') *end++ = '\n';
    *end = 0;

    rows_open(&reader->rows, reader->path, end);
    reader->top = (place){start, 1};
    while (reader->top.line <= reader->options.skipped_lines.count && reader->top.text < end)
        reader->top = line_after(reader->top);
    return 0;
}
