/* C text, already preprocessed, as tokens with matched brackets. */
#ifndef DIALECT_TOKEN_H
#define DIALECT_TOKEN_H

#include <stdbool.h>

enum { NONE = -1, C_NESTING = 256, C_LENGTH = 4 << 20 };

/* More ends follow the first, so that a reader may look a few tokens ahead without counting. */
enum { SPARE_TOKENS = 8 };

typedef enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_MARK,

    /* Keywords. */
    TOKEN_TYPE,      /* int, unsigned, ... */
    TOKEN_QUALIFIER, /* const, restrict, ... */
    TOKEN_STORAGE,   /* static, typedef, inline, ... */
    TOKEN_TAG,       /* struct, union, enum */
    TOKEN_TYPEOF,
    TOKEN_ATTRIBUTE, /* __attribute__, _Alignas */
    TOKEN_SIZEOF,    /* sizeof, _Alignof */
    TOKEN_CONTROL,   /* if, for, break, ... */
    TOKEN_OTHER
} token_kind;

typedef enum name_role { ROLE_ORDINARY, ROLE_MEMBER, ROLE_LABEL, ROLE_EXTENT } name_role;

typedef struct token {
    token_kind kind;
    const char *start; /* a keyword has its standard spelling */
    int length;
    int match; /* the other bracket of a pair; otherwise the token itself */

    /* The skimmer's notes. Indices are NONE where they do not apply. */
    name_role role;
    int symbol;     /* what a name means */
    int statement;  /* the innermost that holds the token */
    int record;     /* what a tag keyword, or a C++ type name, refers to */
    int declarator; /* the first of a declaration that starts here, or the one that a cast or `{` or string is for */
    int resume;     /* tokens from this one up to `resume` are left out */
    bool is_unevaluated; /* inside sizeof or typeof */
    const char *refusal; /* what this is, if no device can keep its meaning */
} token;

/* The tokens point into `source`, and end with a TOKEN_END. The caller frees them. */
int tokens_read(const char *source, bool is_cplusplus, token **tokens, int *count);

/* Reads the token at or after `c`, and returns where it ends. */
const char *token_read(const char *c, bool is_cplusplus, token *read);

int tokens_match_brackets(token *tokens, int count);

bool token_is(const token *token, const char *spelling);

/* Whether it is one of the spellings in a list that spaces separate. */
bool token_is_any(const token *token, const char *spellings);

bool tokens_equal(const token *a, const token *b);

/* The first token in [first, end) that is one of `spellings` and is in no inner brackets; else `end`. */
int tokens_find(const token *tokens, int first, int end, const char *spellings);

#endif
