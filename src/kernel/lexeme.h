/* C text as a person wrote it, with comments and directives still in it, read a piece at a time. */
#ifndef KERNEL_LEXEME_H
#define KERNEL_LEXEME_H

#include <stdbool.h>

typedef enum lexeme_kind { LEXEME_END, LEXEME_NAME, LEXEME_NUMBER, LEXEME_QUOTED, LEXEME_MARK } lexeme_kind;

/* A mark is one character. A quotation or a comment that is never closed gives a mark of its first character. */
typedef struct lexeme {
    lexeme_kind kind;
    const char *start;
    int length, line;
    bool follows_space, starts_line; /* a comment is a space; a line that ends in a backslash goes on */
} lexeme;

/* The longest text that may be read. */
enum { LEXEME_TEXT_BYTES = 4 << 20 };

/* Fails if the text is NULL or too long. `what` names it. */
int lexeme_check_text(const char *string, const char *what);

lexeme lexeme_first(const char *string);
lexeme lexeme_after(lexeme before);

static inline const char *lexeme_end(lexeme of) { return of.start + of.length; }
static inline bool lexeme_starts_directive(lexeme of) { return of.starts_line && *of.start == '#'; }
bool lexeme_is(lexeme of, const char *spelling);
bool lexemes_equal(lexeme a, lexeme b);

/* Moves past the lexeme at `*at`, if it has that spelling. */
bool lexeme_take(lexeme *at, const char *spelling);

#endif
