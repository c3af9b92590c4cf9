#include "kernel/lexeme.h"

#include <string.h>

#include "base/text.h"

int lexeme_check_text(const char *string, const char *what) {
    if (!string) return fail(SHOAL_ERROR_ARGUMENT, "%s is NULL", what);
    if (strnlen(string, LEXEME_TEXT_BYTES + 1) <= LEXEME_TEXT_BYTES) return 0;
    return fail(SHOAL_ERROR_LIMIT, "%s exceeds %d MiB: pass large tables as arguments", what, LEXEME_TEXT_BYTES >> 20);
}

/* The length of a backslash and the end of line after it, or 0. */
static int splice_length(const char *c) {
    if (*c != '\\') return 0;
    return c[1] == '\n' ? 2 : c[1] == '\r' && c[2] == '\n' ? 3 : 0;
}

/* Where the space or comment at `c` ends: at `c`, if there is none. */
static const char *skip_space(const char *c) {
    if (*c && strchr(" \t\r\n\f\v", *c)) return c + 1;
    if (c[0] == '/' && c[1] == '*') {
        const char *close = strstr(c + 2, "*/");
        return close ? close + 2 : c;
    }
    if (c[0] != '/' || c[1] != '/') return c + splice_length(c);
    while (*c && *c != '\n') c += splice_length(c) ? splice_length(c) : 1;
    return c;
}

/* NULL if the line ends first. */
static const char *skip_quoted(const char *c) {
    const char quote = *c++;
    while (*c && *c != quote && *c != '\n') c += *c == '\\' && c[1] && c[1] != '\n' ? 2 : 1;
    return *c == quote ? c + 1 : NULL;
}

static lexeme read_from(const char *c, int line, bool starts_line) {
    lexeme read = {.kind = LEXEME_MARK, .line = line, .starts_line = starts_line};
    for (const char *end; (end = skip_space(c)) != c;) {
        read.follows_space = true;
        read.starts_line |= *c == '\n';
        while (c < end) read.line += *c++ == '\n';
    }
    const char *end = c + 1, *closed = *c == '"' || *c == '\'' ? skip_quoted(c) : NULL;
    if (!*c) {
        read.kind = LEXEME_END;
        read.starts_line = true;
        end = c;
    } else if (closed) {
        read.kind = LEXEME_QUOTED;
        end = closed;
    } else if (is_digit(*c) || (*c == '.' && is_digit(c[1]))) {
        read.kind = LEXEME_NUMBER;
        while (is_name_part(*end) || *end == '.' || ((*end == '+' || *end == '-') && strchr("eEpP", end[-1]))) end++;
    } else if (is_name_start(*c)) {
        read.kind = LEXEME_NAME;
        while (is_name_part(*end)) end++;
    }
    read.start = c;
    read.length = (int)(end - c);
    return read;
}

lexeme lexeme_first(const char *string) { return read_from(string, 1, true); }
lexeme lexeme_after(lexeme before) { return read_from(lexeme_end(before), before.line, false); }

bool lexeme_is(lexeme of, const char *spelling) {
    return *of.start == *spelling && strncmp(of.start, spelling, (size_t)of.length) == 0 && !spelling[of.length];
}

bool lexemes_equal(lexeme a, lexeme b) {
    return a.length == b.length && memcmp(a.start, b.start, (size_t)a.length) == 0;
}

bool lexeme_take(lexeme *at, const char *spelling) {
    if (!lexeme_is(*at, spelling)) return false;
    *at = lexeme_after(*at);
    return true;
}
