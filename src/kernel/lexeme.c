#include "kernel/lexeme.h"

#include <string.h>

#include "base/c_text.h"

int lexeme_check_text(const char *string, const char *what) {
    if (!string) return fail(SHOAL_ERROR_ARGUMENT, "%s is NULL", what);
    if (strnlen(string, LEXEME_TEXT_BYTES + 1) <= LEXEME_TEXT_BYTES) return 0;
    return fail(SHOAL_ERROR_LIMIT, "%s exceeds %d MiB: pass large tables as arguments", what, LEXEME_TEXT_BYTES >> 20);
}

static lexeme read_from(const char *c, int line, bool starts_line) {
    lexeme read = {.kind = LEXEME_MARK, .line = line, .starts_line = starts_line};
    for (const char *end; (end = end_of_space(c)) != c;) {
        read.follows_space = true;
        read.starts_line |= *c == '\n';
        while (c < end) read.line += *c++ == '\n';
    }
    const char *end = c + 1, *closed = *c == '"' || *c == '\'' ? end_of_quoted(c) : NULL;
    if (!*c) {
        read.kind = LEXEME_END;
        read.starts_line = true;
        end = c;
    } else if (closed) {
        read.kind = LEXEME_QUOTED;
        end = closed;
    } else if (starts_number(c)) {
        read.kind = LEXEME_NUMBER;
        end = end_of_number(c);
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

bool lexeme_is(lexeme of, const char *spelling) { return is_spelling_of(of.start, of.length, spelling); }

bool lexemes_equal(lexeme a, lexeme b) {
    return a.length == b.length && memcmp(a.start, b.start, (size_t)a.length) == 0;
}

bool lexeme_take(lexeme *at, const char *spelling) {
    if (!lexeme_is(*at, spelling)) return false;
    *at = lexeme_after(*at);
    return true;
}
