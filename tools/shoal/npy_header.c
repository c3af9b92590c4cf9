#include "npy_header.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "report.h"

enum { STRING_CAPACITY = 32 };

typedef struct parser {
    const char *path, *next;
    layout *layout;
} parser;

static int fail_header(const parser *parser, const char *cause) {
    return fail("%s has a bad header: %s: save it again with numpy.save", parser->path, cause);
}

static void skip_spaces(parser *parser) {
    while (isspace((unsigned char)*parser->next)) parser->next++;
}

/* Steps past `word` and the spaces after it, if it comes next. */
static bool take(parser *parser, const char *word) {
    if (strncmp(parser->next, word, strlen(word)) != 0) return false;
    parser->next += strlen(word);
    skip_spaces(parser);
    return true;
}

static bool take_string(parser *parser, char string[STRING_CAPACITY]) {
    const char quote = *parser->next;
    if (quote != '\'' && quote != '"') return false;
    size_t length = 0;
    for (parser->next++; *parser->next != quote; parser->next++) {
        if (!isprint((unsigned char)*parser->next) || length == STRING_CAPACITY - 1) return false;
        string[length++] = *parser->next;
    }
    string[length] = 0;
    parser->next++;
    skip_spaces(parser);
    return true;
}

static const char *describe_unsupported(const char *code) {
    switch (code[0]) {
    case 'f': return strcmp(code, "f2") == 0 ? "float16" : "extended-precision numbers";
    case 'c': return "extended-precision numbers";
    case 'O': return "Python objects";
    case 'S':
    case 'U': return "strings";
    case 'M':
    case 'm': return "dates or times";
    default: return "an unknown type";
    }
}

static int parse_type(parser *parser) {
    char text[STRING_CAPACITY] = "";
    if (take(parser, "["))
        return fail("%s holds a structured type, which shoal lacks: save each field as its own file", parser->path);
    if (!take_string(parser, text)) return fail_header(parser, "'descr' is not the name of a type");
    const char *code = text + (text[0] && strchr("<>|=", text[0]));
    parser->layout->is_swapped = text[0] == (HOST_IS_BIG_ENDIAN ? '<' : '>');
    for (shoal_type type = SHOAL_BOOL; shoal_type_name(type); type++) {
        char known[STRING_CAPACITY];
        snprintf(known, sizeof known, "%c%zu", type_letter(type), shoal_type_size(type));
        if (strcmp(code, known) != 0) continue;
        parser->layout->type = type;
        return 0;
    }
    return fail("%s holds %s ('%s'), which shoal lacks: convert it with astype to bool, an integer type, float32, "
                "float64, complex64 or complex128",
                parser->path, describe_unsupported(code), text);
}

static int parse_order(parser *parser) {
    parser->layout->is_column_major = take(parser, "True");
    if (parser->layout->is_column_major || take(parser, "False")) return 0;
    return fail_header(parser, "'fortran_order' is neither True nor False");
}

static int parse_shape(parser *parser) {
    if (!take(parser, "(")) return fail_header(parser, "'shape' is not a tuple");
    while (!take(parser, ")")) {
        if (parser->layout->rank == SHOAL_MAX_RANK && isdigit((unsigned char)*parser->next))
            return fail("%s has more than %d axes, which is shoal's limit: reshape it", parser->path, SHOAL_MAX_RANK);
        const char *problem = layout_add_extent(parser->layout, &parser->next);
        if (problem) return fail_header(parser, problem);
        parser->next += *parser->next == 'L'; /* Python 2 marked long integers */
        skip_spaces(parser);
        if (!take(parser, ",") && *parser->next != ')') return fail_header(parser, "'shape' is not a tuple");
    }
    return 0;
}

static const struct {
    const char *key;
    int (*parse)(parser *);
} entries[] = {{"descr", parse_type}, {"fortran_order", parse_order}, {"shape", parse_shape}};
enum { ENTRY_COUNT = sizeof entries / sizeof *entries };
#define NOT_A_DICTIONARY "it is not a dictionary of 'descr', 'fortran_order' and 'shape', once each"

static int parse_entry(parser *parser, unsigned *seen) {
    char key[STRING_CAPACITY];
    if (take_string(parser, key) && take(parser, ":"))
        for (int k = 0; k < ENTRY_COUNT; k++) {
            if (strcmp(key, entries[k].key) != 0 || *seen & 1U << k) continue;
            *seen |= 1U << k;
            return entries[k].parse(parser);
        }
    return fail_header(parser, NOT_A_DICTIONARY);
}

int npy_header_parse(const char *path, const char *text, size_t length, layout *layout) {
    parser parser = {path, text, layout};
    *layout = (struct layout){0};
    unsigned seen = 0;
    skip_spaces(&parser);
    if (!take(&parser, "{")) return fail_header(&parser, NOT_A_DICTIONARY);
    while (!take(&parser, "}")) {
        TRY(parse_entry(&parser, &seen));
        if (!take(&parser, ",") && *parser.next != '}') return fail_header(&parser, NOT_A_DICTIONARY);
    }
    const bool is_whole = seen == (1U << ENTRY_COUNT) - 1 && parser.next == text + length;
    return is_whole ? 0 : fail_header(&parser, NOT_A_DICTIONARY);
}
