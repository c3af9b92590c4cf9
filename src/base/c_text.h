/* Where the pieces of C text end, for the translator's tokens and for lexemes alike. */
#ifndef BASE_C_TEXT_H
#define BASE_C_TEXT_H

#include <string.h>

#include "base/text.h"

/* The length of a backslash and the end of line after it, or 0. */
static inline int splice_length(const char *c) {
    if (*c != '\\') return 0;
    return c[1] == '\n' ? 2 : c[1] == '\r' && c[2] == '\n' ? 3 : 0;
}

/* One space or comment. It ends at `c` if there is none, or if the comment is never closed. */
static inline const char *end_of_space(const char *c) {
    if (*c && strchr(" \t\r\n\f\v", *c)) return c + 1;
    if (c[0] == '/' && c[1] == '*') {
        const char *close = strstr(c + 2, "*/");
        return close ? close + 2 : c;
    }
    if (c[0] != '/' || c[1] != '/') return c + splice_length(c);
    while (*c && *c != '\n') c += splice_length(c) ? splice_length(c) : 1;
    return c;
}

/* A string or a character. NULL if the line ends first. */
static inline const char *end_of_quoted(const char *c) {
    const char quote = *c++;
    while (*c && *c != quote && *c != '\n') c += *c == '\\' && c[1] && c[1] != '\n' ? 2 : 1;
    return *c == quote ? c + 1 : NULL;
}

/* What the preprocessor takes for a number, from its first character or from a digit separator. */
static inline const char *end_of_number(const char *c) {
    do c++;
    while (is_name_part(*c) || *c == '.' || ((*c == '+' || *c == '-') && strchr("eEpP", c[-1])));
    return c;
}

#endif
