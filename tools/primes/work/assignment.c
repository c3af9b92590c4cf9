#include "assignment.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "count.h"
#include "number.h"
#include "report.h"

enum { IDENTIFIER_DIGITS = 32, LONGEST_NUMBER = 20, MOST_FIELDS = 9, MOST_BITS = 999 };
enum { MOST_RESIDUE_TYPE = 5 };
static const double most_merged_k = 0x1p20;

typedef struct keyword {
    const char *name;
    line_kind kind;
    const char *form;
} keyword;

static const keyword keywords[] = {
    {"Factor", FACTOR_LINE, "Factor=EXPONENT,LOW,HIGH, or Factor=AID,EXPONENT,LOW,HIGH"},
    {"Test", LL_LINE, "Test=EXPONENT, or Test=AID,EXPONENT,BITS,1"},
    {"DoubleCheck", LL_LINE, "DoubleCheck=EXPONENT, or DoubleCheck=AID,EXPONENT,BITS,1"},
    {"PRP", PRP_LINE, "PRP=EXPONENT, or PRP=AID,1,2,EXPONENT,-1,BITS,0"},
    {"PRPDC", PRP_LINE, "PRPDC=EXPONENT, or PRPDC=AID,1,2,EXPONENT,-1,BITS,0"},
};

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

/* NULL for another program's. */
static const keyword *keyword_of(piece text) {
    if (starts_with(text, "\"")) text.start++; /* a spreadsheet's doing, which is then reported */
    piece word = {text.start, text.start};
    while (word.end < text.end && isalpha((unsigned char)*word.end)) word.end++;
    for (size_t k = 0; k < sizeof keywords / sizeof *keywords; k++)
        if (is_word(word, keywords[k].name)) return &keywords[k];
    return NULL;
}

line_kind line_kind_of(const bytes *file, const line *line) {
    const piece text = without_comment(file, line);
    if (!length_of(text) || *text.start == '[' || *text.start == ';') return BLANK_LINE;
    return keyword_of(text) ? keyword_of(text)->kind : FOREIGN_LINE;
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

static bool is_identifier(piece field) {
    int digits = 0;
    while (field.start + digits < field.end && isxdigit((unsigned char)field.start[digits])) digits++;
    return digits == IDENTIFIER_DIGITS && length_of(field) == IDENTIFIER_DIGITS;
}

/* Gives whether the field is an AID, or stands for the lack of one. */
static bool take_identifier(piece field, assignment *read) {
    if (!is_identifier(field)) return !length_of(field) || is_word(field, "N/A") || is_word(field, "0");
    for (int k = 0; k < IDENTIFIER_DIGITS; k++) read->identifier[k] = (char)toupper((unsigned char)field.start[k]);
    return true;
}

static int read_exponent(piece field, assignment *read) {
    char *text = allocated(strndup(field.start, length_of(field)));
    const int status = number_read_exponent("the exponent", text, UINT32_MAX, &read->exponent);
    free(text);
    return status;
}

static int read_number(const char *what, piece field, uint64_t most, uint64_t *value) {
    char *text = allocated(strndup(field.start, length_of(field)));
    const int status = number_read_u64(what, text, 0, most, value);
    free(text);
    return status;
}

static int refuse_count(int count, const keyword *keyword) {
    return fail_usage("it has %d value%s between commas: write %s", count, plural(count), keyword->form);
}

static int read_factor(const bytes *file, const piece *fields, int count, const keyword *keyword, assignment *read) {
    if (count < 3 || count > 4) return refuse_count(count, keyword);
    if (count == 4 && !take_identifier(*fields++, read))
        return fail_usage("the first of four values must be an AID of 32 hexadecimal digits, or N/A: write %s",
                          keyword->form);
    read->low_start = (size_t)(fields[1].start - file->data);
    read->low_end = (size_t)(fields[1].end - file->data);
    uint64_t low, high;
    TRY(read_exponent(fields[0], read));
    TRY(read_number("the low bit level", fields[1], MOST_BITS, &low));
    TRY(read_number("the high bit level", fields[2], MOST_BITS, &high));
    read->low = (int)low;
    read->high = (int)high;
    if (low < high) return 0;
    return fail_usage("the low bit level, %d, must be below the high one, %d", read->low, read->high);
}

/* The two values that say what factoring a number has had. They are checked only so that a line whose commas are
   wrong, as in Test=7,000,003, is not taken for another. */
static int check_factoring(const piece *fields, int count, const keyword *keyword) {
    for (int k = 0; k < count && k < 2; k++) {
        char *text = allocated(strndup(fields[k].start, length_of(fields[k]))), *end;
        const double value = strtod(text, &end);
        const bool is_sound = *text && !*end && value >= 0 && strspn(text, "0123456789") < 3;
        free(text);
        if (!is_sound)
            return fail_usage("\"%.*s\" is not %s: write %s", (int)length_of(fields[k]), fields[k].start,
                              k ? "a count of tests" : "a bit level", keyword->form);
    }
    return 0;
}

static int read_ll(const piece *fields, int count, const keyword *keyword, assignment *read) {
    if (count < 1 || count > 3) return refuse_count(count, keyword);
    TRY(read_exponent(fields[0], read));
    return check_factoring(fields + 1, count - 1, keyword);
}

#define leave_to_others(...) (report(__VA_ARGS__), OTHERS_WORK)

/* With no known factors, a residue of type 5 is one of type 1. A base or a type of 0 asks for the usual one. */
static int read_prp(const piece *fields, int count, const keyword *keyword, assignment *read) {
    if (count == 1) return read_exponent(fields[0], read);
    if (count < 4 || count > 8) return refuse_count(count, keyword);
    if (!is_word(fields[0], "1") || !is_word(fields[1], "2") || !is_word(fields[3], "-1"))
        return leave_to_others("only Mersenne numbers, 1,2,EXPONENT,-1, are done here: for k*2^n+1 or k*2^n-1 run llr");
    TRY(read_exponent(fields[2], read));
    TRY(check_factoring(fields + 4, count - 4, keyword));
    uint64_t base = 0, type = 0;
    if (count > 6) TRY(read_number("the base", fields[6], UINT32_MAX, &base));
    if (count > 7) TRY(read_number("the residue type", fields[7], MOST_RESIDUE_TYPE, &type));
    if (base != 0 && base != 3) return leave_to_others("its base is not 3, so it needs a program such as Prime95");
    if (type > 1 && type != 5)
        return leave_to_others("its residue type is not 1, so it needs a program such as Prime95");
    return 0;
}

int assignment_read(const bytes *file, const line *line, assignment *read) {
    const piece text = without_comment(file, line);
    const keyword *keyword = keyword_of(text);
    *read = (assignment){.kind = keyword->kind};
    const piece rest = trimmed((piece){text.start + strlen(keyword->name), text.end});
    if (*text.start == '"') return fail_usage("it is in quotes: remove them");
    if (memchr(text.start, 0, length_of(text))) return fail_usage("it has a zero byte: type it again");
    if (!starts_with(rest, "=")) return fail_usage("it lacks its `=`: write %s", keyword->form);
    if (read->kind == PRP_LINE && memchr(rest.start, '"', length_of(rest)))
        return leave_to_others("it lists known factors, and the test of a cofactor needs a program such as Prime95");

    piece fields[MOST_FIELDS];
    const int count = split((piece){rest.start + 1, rest.end}, fields);
    if (read->kind == FACTOR_LINE) return read_factor(file, fields, count, keyword, read);
    const int skipped = count > 1 && take_identifier(fields[0], read);
    if (count > 1 && !skipped && length_of(fields[0]) > LONGEST_NUMBER)
        return fail_usage("an AID must have 32 hexadecimal digits, or be N/A: write %s", keyword->form);
    return (read->kind == LL_LINE ? read_ll : read_prp)(fields + skipped, count - skipped, keyword, read);
}

int assignment_stage_end(const assignment *assignment) {
    int end = assignment->low + 1;
    while (end < assignment->high && ldexp(1, end + 1) / (2.0 * assignment->exponent) <= most_merged_k) end++;
    return end;
}
