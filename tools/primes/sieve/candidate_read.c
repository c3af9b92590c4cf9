#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "candidate_header.h"
#include "file.h"
#include "report.h"

enum { LONGEST_LINE = 1000 };

typedef struct reader {
    candidate_file *file;
    uint64_t capacity;
    header header; /* the latest, whose values follow ABCD's differences */
    bool has_header;
} reader;

/* Copies a line in lower case, with plain blanks for the spaces that editors and web pages leave. Files that were
   joined end to end have their byte-order marks, and DOS's end marks, in the middle. */
static void tidy(const char *from, size_t length, char *to) {
    for (const char *end = from + length; from < end; from++) {
        const int odd_blank = !strncmp(from, "\xEF\xBB\xBF", 3) ? 3 : !strncmp(from, "\xC2\xA0", 2) ? 2 : *from == 0x1A;
        *to++ = (char)(odd_blank ? ' ' : tolower((unsigned char)*from));
        if (odd_blank) from += odd_blank - 1;
    }
    *to = 0;
}

/* Ends the line where its comment starts, and returns that. `#` after a digit is a primorial. */
static const char *cut_comment(char *line) {
    for (char *at = line; *at; at++) {
        if (!(at[0] == '/' && at[1] == '/') && !(*at == '#' && (at == line || isblank((unsigned char)at[-1]))))
            continue;
        *at = 0;
        return at + 1;
    }
    return "";
}

static const char *add_candidate(reader *reader, const line_value *values) {
    candidate_file *const file = reader->file;
    if (file->count == MOST_LISTED) return "a file may list 2^28 candidates at most: split it";
    if (file->count == reader->capacity) {
        reader->capacity = reader->capacity ? 2 * reader->capacity : 1024;
        file->candidates = allocated(realloc(file->candidates, reader->capacity * sizeof *file->candidates));
    }
    return pattern_fill(&reader->header.pattern, values, &file->candidates[file->count++]);
}

/* Often only the first of several headers says how far the file was sieved. Where they differ, the least holds. */
static const char *add_header(reader *reader, const char *line, const char *comment) {
    header *const header = &reader->header;
    candidate_file *const file = reader->file;
    const char *const wrong = header_read(line, comment, header);
    if (wrong) return wrong;
    if (!reader->has_header) file->format = header->format;
    if (header->sieved_to && (!file->sieved_to || header->sieved_to < file->sieved_to))
        file->sieved_to = header->sieved_to;
    file->form = pattern_form(&header->pattern);
    reader->has_header = true;
    return header->format == FORMAT_ABCD ? add_candidate(reader, header->values) : NULL;
}

static const char *add_line(reader *reader, char *line) {
    const char *const comment = cut_comment(line);
    line += strspn(line, " \t,;");
    if (!*line) return NULL;
    if (is_header(line)) return add_header(reader, line, comment);
    if (!reader->has_header)
        return "the file must start with a header, such as ABC $a*2^$b+1, ABCD 3*2^$a-1 [1000] or 1000000:P:1:2:1";
    header *const header = &reader->header;
    line_value values[MOST_VARIABLES] = {0};
    const char *const wrong = pattern_read_values(&header->pattern, line, values);
    if (wrong) return wrong;
    for (int at = 0; header->format == FORMAT_ABCD && at < MOST_VARIABLES; at++)
        values[at] = header->values[at] += values[at];
    return add_candidate(reader, values);
}

static int read_lines(const char *path, const char *text, candidate_file *file) {
    reader reader = {.file = file};
    for (uint64_t number = 1; *text; number++) {
        const size_t length = strcspn(text, "\r\n");
        char line[LONGEST_LINE + 1];
        if (length > LONGEST_LINE)
            return fail("%s:%" PRIu64 ": the line has over %d characters: give each candidate a line of its own", path,
                        number, LONGEST_LINE);
        tidy(text, length, line);
        const char *const wrong = add_line(&reader, line);
        if (wrong) return fail("%s:%" PRIu64 ": cannot read '%.*s': %s", path, number, (int)length, text, wrong);
        text += length;
        text += *text == '\r';
        text += *text == '\n';
    }
    return reader.has_header ? 0 : fail("%s is empty: it needs an ABC, ABCD or NewPGen header, then candidates", path);
}

int candidates_read(const char *path, candidate_file *file) {
    *file = (candidate_file){0};
    char *text;
    size_t size;
    TRY(file_read(path, &text, &size));
    const int status = strlen(text) == size
                           ? read_lines(path, text, file)
                           : fail("%s is not plain text: unpack it, or if it is UTF-16, save it as UTF-8", path);
    free(text);
    return status;
}
