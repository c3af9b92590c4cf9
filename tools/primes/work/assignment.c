#include "assignment.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "number.h"
#include "report.h"

#define FORM "write Factor=EXPONENT,LOW,HIGH, or Factor=AID,EXPONENT,LOW,HIGH"

enum { IDENTIFIER_DIGITS = 32, MOST_FIELDS = 4, MOST_BITS = 999 };
static const double most_merged_k = 0x1p20;

static const char keyword[] = "Factor";

/* Text pasted from a web page has no-break spaces, and files that were joined have byte-order marks inside. */
static const char *const blanks[] = {" ", "\t", "\f", "\v", "\x1a", "\xc2\xa0", "\xe2\x80\x8b", "\xef\xbb\xbf", NULL};
static const char *const comment_marks[] = {"//", "\\\\", "#", NULL};

typedef struct piece {
    const char *start, *end;
} piece;

static size_t length_of(piece text) { return (size_t)(text.end - text.start); }

static bool starts_with(piece text, const char *word) {
    return length_of(text) >= strlen(word) && !strncasecmp(text.start, word, strlen(word));
}

static bool is_word(piece text, const char *word) { return length_of(text) == strlen(word) && starts_with(text, word); }

/* The length of the first of the words that the text starts with, or 0. */
static size_t match(piece text, const char *const *words) {
    while (*words && !starts_with(text, *words)) words++;
    return *words ? strlen(*words) : 0;
}

static piece trimmed(piece text) {
    for (size_t blank; (blank = match(text, blanks));) text.start += blank;
    const char *end = text.start;
    for (piece rest = text; length_of(rest);) {
        const size_t blank = match(rest, blanks);
        rest.start += blank ? blank : 1;
        if (!blank) end = rest.start;
    }
    return (piece){text.start, end};
}

static piece without_comment(const bytes *file, const line *line) {
    piece rest = {file->data + line->start, file->data + line->end};
    while (length_of(rest) && !match(rest, comment_marks)) rest.start++;
    return trimmed((piece){file->data + line->start, rest.start});
}

bool line_advance(const bytes *file, line *line) {
    const bool has_mark = !line->number && file->size >= 3 && !memcmp(file->data, "\xef\xbb\xbf", 3);
    size_t at = line->start = has_mark ? 3 : line->next;
    while (at < file->size && file->data[at] != '\n' && file->data[at] != '\r') at++;
    line->end = at;
    while (at < file->size && file->data[at] == '\r') at++;
    if (at < file->size && file->data[at] == '\n')
        at++;
    else if (at > line->end)
        at = line->end + 1;
    line->next = at;
    line->number++;
    return line->start < file->size;
}

line_kind line_kind_of(const bytes *file, const line *line) {
    piece text = without_comment(file, line);
    if (!length_of(text) || *text.start == '[' || *text.start == ';') return BLANK_LINE;
    if (*text.start == '"') text.start++; /* a spreadsheet's doing, which is then reported */
    if (!starts_with(text, keyword)) return FOREIGN_LINE;
    text.start += strlen(keyword);
    return length_of(text) && isalpha((unsigned char)*text.start) ? FOREIGN_LINE : FACTOR_LINE;
}

/* Gives how many there are, which may be more than were kept. Empty ones at the end do not count. */
static int split(piece text, piece fields[MOST_FIELDS]) {
    int count = 0;
    for (int k = 0;; k++) {
        const char *comma = memchr(text.start, ',', length_of(text));
        const piece field = trimmed((piece){text.start, comma ? comma : text.end});
        if (k < MOST_FIELDS) fields[k] = field;
        if (length_of(field)) count = k + 1;
        if (!comma) return count;
        text.start = comma + 1;
    }
}

static int read_identifier(piece field, assignment *read) {
    if (!length_of(field) || is_word(field, "N/A") || is_word(field, "0")) return 0;
    int digits = 0;
    while (field.start + digits < field.end && isxdigit((unsigned char)field.start[digits])) digits++;
    if (digits != IDENTIFIER_DIGITS || length_of(field) != IDENTIFIER_DIGITS)
        return fail_usage("the first of four values must be an AID of 32 hexadecimal digits, or N/A: " FORM);
    for (int k = 0; k < digits; k++) read->identifier[k] = (char)toupper((unsigned char)field.start[k]);
    return 0;
}

static int read_numbers(const piece fields[3], assignment *read) {
    char *texts[3];
    for (int k = 0; k < 3; k++) texts[k] = allocated(strndup(fields[k].start, length_of(fields[k])));
    uint64_t low = 0, high = 0;
    int status = number_read_exponent("the exponent", texts[0], &read->exponent);
    if (!status) status = number_read_u64("the low bit level", texts[1], 0, MOST_BITS, &low);
    if (!status) status = number_read_u64("the high bit level", texts[2], 0, MOST_BITS, &high);
    for (int k = 0; k < 3; k++) free(texts[k]);
    read->low = (int)low;
    read->high = (int)high;
    if (status || low < high) return status;
    return fail_usage("the low bit level, %d, must be below the high one, %d", read->low, read->high);
}

int assignment_read(const bytes *file, const line *line, assignment *read) {
    *read = (assignment){0};
    const piece text = without_comment(file, line);
    const piece rest = trimmed((piece){text.start + strlen(keyword), text.end});
    if (*text.start == '"') return fail_usage("it is in quotes: remove them");
    if (memchr(text.start, 0, length_of(text))) return fail_usage("it has a zero byte: type it again");
    if (!starts_with(rest, "=")) return fail_usage("it lacks its `=`: " FORM);

    piece fields[MOST_FIELDS];
    const int count = split((piece){rest.start + 1, rest.end}, fields);
    if (count < 3 || count > MOST_FIELDS)
        return fail_usage("it has %d value%s between commas: " FORM, count, count == 1 ? "" : "s");
    if (count == MOST_FIELDS) TRY(read_identifier(fields[0], read));
    read->low_start = (size_t)(fields[count - 2].start - file->data);
    read->low_end = (size_t)(fields[count - 2].end - file->data);
    return read_numbers(fields + count - 3, read);
}

int assignment_stage_end(const assignment *assignment) {
    int end = assignment->low + 1;
    while (end < assignment->high && ldexp(1, end + 1) / (2.0 * assignment->exponent) <= most_merged_k) end++;
    return end;
}
