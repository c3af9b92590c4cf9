#include "formula/scanner.h"

#include <string.h>

#include "base/system.h"
#include "base/text.h"

enum { FORMULA_LENGTH = 65536, SHOWN = 60 };

static bool continues_character(char c) { return (c & 0xC0) == 0x80; }

int point_in_formula(const char *formula, const char *at, int status) {
    if (!status) return 0;
    const char *start = at, *end = at;
    while (start > formula && start[-1] != '\n' && (at - start < SHOWN || continues_character(*start))) start--;
    while (*end && *end != '\n' && *end != '\r' && (end - at < SHOWN || continues_character(*end))) end++;
    text margin = {0};
    for (const char *c = start; c < at; c++)
        if (!continues_character(*c)) text_add(&margin, *c == '\t' ? "\t" : " ");
    error_record((shoal_status)status, "%s\n  %.*s\n  %s^", shoal_error(), (int)(end - start), start,
                 text_string(&margin));
    text_free(&margin);
    return status;
}

bool scanner_sees_assignment(const scanner *scanner, bool or_several) {
    const char *next = scanner->word.start + scanner->word.length;
    while (*next == ' ' || *next == '\t' || (or_several && (*next == ',' || is_name_part(*next)))) next++;
    return scanner->word.kind == WORD_NAME && next[0] == '=' && next[1] != '=';
}

static int digit_value(char c) {
    return is_digit(c) ? c - '0' : (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10 : 99;
}

static int read_integer(const char *digits, int base, shoal_value *number) {
    uint64_t value = 0;
    if (!*digits) return fail(SHOAL_ERROR_SYNTAX, "this number has no digits");
    for (const char *c = digits; *c; c++) {
        if (digit_value(*c) >= base) return fail(SHOAL_ERROR_SYNTAX, "this is not a number: to multiply, write *");
        if (__builtin_mul_overflow(value, (uint64_t)base, &value) ||
            __builtin_add_overflow(value, (uint64_t)digit_value(*c), &value))
            return fail(SHOAL_ERROR_VALUE, "this integer needs more than 64 bits: write it with a decimal point");
    }
    if (base == 10 && *digits == '0' && value)
        return fail(SHOAL_ERROR_SYNTAX, "an integer cannot start with 0: octal is written 0o17");
    *number = value > INT64_MAX ? shoal_value_unsigned(value) : shoal_value_signed((int64_t)value);
    return 0;
}

static int read_number(word *word) {
    const char *c = word->start, *const prefixes = "xob",
               *prefix = c[0] == '0' && c[1] ? strchr(prefixes, c[1] | 32) : NULL;
    char digits[128] = "";
    size_t length = 0;
    for (; is_name_part(*c) || *c == '.' || (!prefix && (*c == '+' || *c == '-') && (c[-1] | 32) == 'e'); c++) {
        if (length == sizeof digits - 1)
            return fail(SHOAL_ERROR_LIMIT, "a number may have %zu characters at most", length);
        if (*c != '_' || digit_value(c[1]) > 15) digits[length++] = *c;
    }
    word->length = (int)(c - word->start);
    if (prefix) return read_integer(digits + 2, *prefix == 'x' ? 16 : *prefix == 'o' ? 8 : 2, &word->number);
    if (!strpbrk(digits, ".eEjJ")) return read_integer(digits, 10, &word->number);
    char *end;
    const double real = system_read_double(digits, &end);
    const bool is_imaginary = (*end | 32) == 'j';
    if (end[is_imaginary]) return fail(SHOAL_ERROR_SYNTAX, "this is not a number: to multiply, write *");
    word->number = is_imaginary ? shoal_value_complex(0, real) : shoal_value_real(real);
    return 0;
}

static int read_text(word *word) {
    const char *end = strpbrk(word->start + 1, *word->start == '"' ? "\"\n" : "'\n");
    if (!end || *end == '\n') return fail(SHOAL_ERROR_SYNTAX, "this string has no closing quotation mark");
    word->length = (int)(end + 1 - word->start);
    return 0;
}

static int symbol_length(const char *c) {
    if (strncmp(c, "...", 3) == 0) return 3;
    const bool is_doubled = c[0] == c[1] && strchr("*/<>&|", c[0]);
    return is_doubled || (c[1] == '=' && strchr("<>=!", c[0])) ? 2 : 1;
}

int scanner_next(scanner *scanner) {
    const char *c = scanner->word.start + scanner->word.length;
    while (*c == ' ' || *c == '\t' || *c == '\r' || *c == '#' || (*c == '\n' && scanner->nesting))
        c += *c == '#' ? strcspn(c, "\n") : 1;
    word *word = &scanner->word;
    word->start = c;
    word->length = *c != 0;
    if (!*c || *c == '\n') {
        word->kind = *c ? WORD_NEW_LINE : WORD_END;
    } else if (is_name_start(*c)) {
        word->kind = WORD_NAME;
        while (is_name_part(c[word->length])) word->length++;
    } else if (starts_number(c)) {
        word->kind = WORD_NUMBER;
        return point_in_formula(scanner->formula, c, read_number(word));
    } else if (*c == '"' || *c == '\'') {
        word->kind = WORD_TEXT;
        return point_in_formula(scanner->formula, c, read_text(word));
    } else {
        word->kind = WORD_SYMBOL;
        word->length = symbol_length(c);
        scanner->nesting += (*c == '(' || *c == '[') - ((*c == ')' || *c == ']') && scanner->nesting);
    }
    return 0;
}

int scanner_start(scanner *scanner, const char *formula) {
    if (!formula) return fail(SHOAL_ERROR_ARGUMENT, "the formula is NULL");
    if (strnlen(formula, FORMULA_LENGTH + 1) > FORMULA_LENGTH)
        return fail(SHOAL_ERROR_LIMIT, "the formula is longer than %d bytes: split it into several calls",
                    FORMULA_LENGTH);
    *scanner = (struct scanner){.formula = formula, .word = {.start = formula}};
    return scanner_next(scanner);
}
