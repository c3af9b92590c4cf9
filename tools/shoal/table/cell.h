/* What the text of one cell holds. */
#ifndef COMMAND_TABLE_CELL_H
#define COMMAND_TABLE_CELL_H

#include <stdbool.h>
#include <stdint.h>

/* The kinds from CELL_TRUTH on are numbers. */
typedef enum cell_kind { CELL_WORD, CELL_TRUTH, CELL_INTEGER, CELL_REAL, CELL_COMPLEX } cell_kind;

typedef struct cell {
    cell_kind kind;
    double real, imaginary;
    uint64_t magnitude; /* of a truth value or an integer, exactly; a longer integer counts as real */
    bool is_rounded;    /* it is written as a whole number, which `real` only comes near */
    bool is_too_large;  /* it is written as a finite number, and came out infinite */
} cell;

/* The mark that is not the decimal one may group thousands, as may an apostrophe or a no-break space. */
typedef struct notation {
    char decimal;
    bool groups_with_spaces;
} notation;

cell cell_read(const char *text, notation notation);

/* Whether it is a number with either decimal mark. */
bool cell_is_number(const char *text, bool groups_with_spaces);

/* Whether a word starts as 2024-01-31, 31.01.24, 31 Jan or 12:30 do. */
bool cell_is_date(const char *text);

/* Whether a word looks less like a name than like a number gone wrong or missing: 1.2.3, $5, about 1.5, n/a. */
bool cell_looks_damaged(const char *text);

/* Whether text starts with one of a spreadsheet's error values, whose # begins no comment. */
bool starts_with_error_value(const char *text);

/* The length of `word` if the text starts with it, in either case of ASCII's letters; else 0. */
int starts_with_word(const char *text, const char *word);
bool is_one_of(const char *text, const char *const *words); /* likewise, but whole; the list ends in NULL */

static inline bool is_digit(char character) { return character >= '0' && character <= '9'; }

#endif
