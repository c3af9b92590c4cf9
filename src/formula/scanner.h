/* A formula's tokens, and messages that point at them. */
#ifndef FORMULA_SCANNER_H
#define FORMULA_SCANNER_H

#include <shoal/types.h>
#include <stdbool.h>

#include "base/text.h"

typedef enum word_kind { WORD_END, WORD_NAME, WORD_NUMBER, WORD_TEXT, WORD_SYMBOL, WORD_NEW_LINE } word_kind;

typedef struct word {
    word_kind kind;
    const char *start;
    int length;
    shoal_value number;
} word;

typedef struct scanner {
    const char *formula;
    word word;   /* the next to be used */
    int nesting; /* line ends inside brackets are spaces */
} scanner;

/* Reads the first word; then the one after the current. */
int scanner_start(scanner *scanner, const char *formula);
int scanner_next(scanner *scanner);

static inline bool word_is(const word *word, const char *spelling) {
    return is_spelling_of(word->start, word->length, spelling);
}

/* Whether the current word is a name that `=` follows; with `or_several`, after more names and commas too. */
bool scanner_sees_assignment(const scanner *scanner, bool or_several);

/* If `status` is an error, adds the formula's line to its message, with a caret under `at`. Returns `status`. */
int point_in_formula(const char *formula, const char *at, int status);

#endif
