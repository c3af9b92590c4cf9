/* A piece of a user's C, skimmed: file-scope declarations, then one block. The skimmer finds declarations, statements
   and what each name means. It does not parse expressions, and checks nothing: the user's compiler has. What it cannot
   follow, it marks as a refusal. */
#ifndef DIALECT_UNIT_H
#define DIALECT_UNIT_H

#include "base/text.h"
#include "dialect/big.h"
#include "dialect/token.h"

typedef enum symbol_kind {
    SYMBOL_GIVEN, /* declared by the caller, around the block */
    SYMBOL_VARIABLE,
    SYMBOL_TABLE, /* a variable at file scope */
    SYMBOL_FUNCTION,
    SYMBOL_TYPE,
    SYMBOL_CONSTANT /* of an enum */
} symbol_kind;

typedef struct symbol {
    symbol_kind kind;
    token name;
    int declarator; /* for a function, its definition if it has one */
    bool has_value; /* for an enum constant or a const variable whose value is plain to see */
    int64_t value;
    bool is_reached;  /* for a function that the block calls, perhaps through others */
    unsigned effects; /* of such a function, with those that it calls: see effects.h */
} symbol;

typedef enum place { AT_FILE_SCOPE, IN_BLOCK, IN_PARAMETERS, IN_RECORD, IN_TYPE_NAME } place;

/* Ranges of tokens are [first, end). */
typedef struct specifiers {
    int first, end;
    int record, type_symbol; /* the struct, union, enum or typedef that they name */
    bool is_typedef, is_static, is_const, is_void, is_typeof;
} specifiers;

typedef struct declarator {
    specifiers specifiers;
    place place;
    int owner; /* the record of a member; the function that holds anything else, or NONE */
    int first, name, end;
    int stop;       /* the end of its initialiser or body, which starts at `end`; equal to `end` if it has neither */
    int next;       /* in the same declaration */
    int dimensions; /* the `[...]` right after the name */
    bool is_pointer, is_function;
    bool is_const; /* the object itself */
} declarator;

/* A struct, union or enum. */
typedef struct record {
    int keyword, tag, body; /* the `{` of its definition, or NONE */
    int hoist_to;           /* the start of the outermost declaration that holds its definition */
    bool is_nested;
} record;

typedef enum statement_kind {
    STATEMENT_BLOCK,
    STATEMENT_EXPRESSION,
    STATEMENT_IF,
    STATEMENT_LOOP,
    STATEMENT_SWITCH,
    STATEMENT_OTHER
} statement_kind;

typedef struct statement {
    statement_kind kind;
    int first, end, parent;
    bool has_else;
    bool gives_value; /* it ends a statement expression */
} statement;

typedef struct unit {
    bool is_cplusplus;
    text source;
    token *tokens;
    symbol *symbols; /* the given names come first, in order */
    declarator *declarators;
    record *records;
    statement *statements;
    int token_count, symbol_count, declarator_count, record_count, statement_count;
    int block; /* the block's `{`; it runs to the last token */
    unsigned effects;
    big_needs big;
    int users_first; /* the tokens before it declare the types of shoal/big.h */
} unit;

/* A given name may be a member, such as "a->b.c". The unit keeps its own copy of all the text. Free it even after a
 * failure. */
int unit_read(unit *unit, const char *file_scope, const char *block, const char *const *given, int given_count,
              bool is_cplusplus);
void unit_free(unit *unit);

/* The value of [first, end), if that is an integer literal or an enum constant of known value. */
bool unit_constant(const unit *unit, int first, int end, int64_t *value);

/* How many subscripts follow the token at `at`. */
int unit_subscripts(const unit *unit, int at);

/* The token after those subscripts. */
int unit_after_subscripts(const unit *unit, int at);

/* Moves the tokens on either side of an operand out past the parentheses that hold nothing else. */
void unit_skip_parentheses(const unit *unit, int *before, int *after);

/* Whether the token at `at` may have its address taken: a unary `&` comes before it, perhaps behind parentheses. */
bool unit_is_addressed(const unit *unit, int at);

/* The dialect's type for a name from stdint.h or stddef.h, or NULL. */
const char *standard_type(const token *name);

#endif
