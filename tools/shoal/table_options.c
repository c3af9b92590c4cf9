#include "table_options.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "layout.h"

static bool is(const char *text, const char *word) { return strcmp(text, word) == 0; }

/* A character given as itself or by its name, or 0. */
static char character(const char *value) {
    static const struct {
        const char *name;
        char character;
    } names[] = {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}, {"point", '.'}};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++)
        if (is(value, names[k].name)) return names[k].character;
    return (char)(strlen(value) == 1 ? *value : 0);
}

static bool set_delimiter(table_options *options, const char *value) {
    const char delimiter = options->delimiter = character(value);
    return delimiter == ' ' || delimiter == '\t' || (ispunct((unsigned char)delimiter) && !strchr("\"#.+-", delimiter));
}

static bool set_decimal(table_options *options, const char *value) {
    options->decimal = character(value);
    options->has_commas_in_numbers = options->decimal == ',';
    return options->decimal == '.' || options->decimal == ',';
}

static bool set_thousands(table_options *options, const char *value) {
    const char mark = character(value);
    options->decimal = mark == ',' ? '.' : ',';
    options->has_commas_in_numbers = true;
    return mark == '.' || mark == ',';
}

static bool set_count(stated_count *stated, const char *value) {
    char *end;
    errno = 0;
    *stated = (stated_count){true, strtoll(value, &end, 10)};
    return isdigit((unsigned char)*value) && !*end && !errno;
}

static bool set_skipped(table_options *options, const char *value) { return set_count(&options->skipped_lines, value); }
static bool set_header(table_options *options, const char *value) { return set_count(&options->header_rows, value); }
static bool set_footer(table_options *options, const char *value) { return set_count(&options->footer_rows, value); }

static bool set_blank_rows(table_options *options, const char *value) {
    options->blank_rows = is(value, "nan") ? BLANKS_ARE_NAN : is(value, "skip") ? BLANKS_SKIPPED : BLANKS_UNSTATED;
    return options->blank_rows != BLANKS_UNSTATED;
}

static bool add_missing_word(table_options *options, const char *value) {
    if (options->missing_count == MOST_MISSING_WORDS) return false;
    options->missing_words[options->missing_count++] = value;
    return true;
}

static bool set_type(table_options *options, const char *value) {
    options->type = type_named(value);
    return options->type != SHOAL_NO_TYPE;
}

static const table_option known[] = {
    {"--delimiter", "comma, semicolon, tab, space or a character such as |", set_delimiter},
    {"--decimal", "point or comma", set_decimal},
    {"--thousands", "comma or point", set_thousands},
    {"--skip-rows", "the number of lines to ignore at the top", set_skipped},
    {"--header", "the number of rows that name the columns, such as 1, or 0 for none", set_header},
    {"--skip-footer", "the number of rows to ignore at the end", set_footer},
    {"--blank-rows", "skip or nan", set_blank_rows},
    {"--missing", "a word that stands for NaN, and takes 16 at most", add_missing_word},
    {"--dtype", "bool, int8 to int64, uint8 to uint64, float32, float64, complex64 or complex128", set_type},
};

const table_option *table_option_find(const char *argument) {
    const size_t length = strcspn(argument, "=");
    for (size_t k = 0; k < sizeof known / sizeof *known; k++)
        if (strlen(known[k].name) == length && memcmp(argument, known[k].name, length) == 0) return &known[k];
    return NULL;
}
