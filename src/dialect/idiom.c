#include "dialect/idiom.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define BY_TYPE(for_double)                                                                                          \
    "__builtin_choose_expr ( __builtin_types_compatible_p ( __typeof__ ( $0 ) , double ) , " for_double " ( $1 ) , " \
    "$2 )"

#define BIG_CALL(count, arguments) \
    "__extension__ ( { ( void ) shoal_big_of_" count "_ ; struct $0 ; " arguments "$5 } )"
#define BIG_ARGUMENT(capture) "__auto_type $5 = " capture " ; "

/* Spaces separate tokens. `$n` stands for those up to the pattern's next token, and takes in whole brackets. */
static const struct {
    const char *pattern, *plain;
} IDIOMS[] = {
    /* shoal/body.h */
    {"_Generic ( $0 , shoal_atomic_int_ * : $1 , $2 )", "$1"},
    /* shoal/big.h */
    {BIG_CALL("1", BIG_ARGUMENT("$1")), "$0 ( $1 )"},
    {BIG_CALL("2", BIG_ARGUMENT("$1") BIG_ARGUMENT("$2")), "$0 ( $1 , $2 )"},
    {BIG_CALL("3", BIG_ARGUMENT("$1") BIG_ARGUMENT("$2") BIG_ARGUMENT("$3")), "$0 ( $1 , $2 , $3 )"},
    {BIG_CALL("4", BIG_ARGUMENT("$1") BIG_ARGUMENT("$2") BIG_ARGUMENT("$3") BIG_ARGUMENT("$4")),
     "$0 ( $1 , $2 , $3 , $4 )"},
    /* glibc */
    {"( ( void ) sizeof ( $0 ) , __extension__ ( { if ( $1 ) ; else __assert_fail ( $2 ) ; } ) )",
     "( ( $1 ) ? ( void ) 0 : __assert_fail ( $2 ) )"},
    {"( * __ctype_b_loc ( ) ) [ $0 ]", "__character_classes ( $0 )"},
    {"( __extension__ ( { int __res ; if ( sizeof ( $0 ) > 1 ) { $1 } else __res = ( * __ctype_tolower_loc $2 ) $3 } ) "
     ")",
     "tolower ( $0 )"},
    {"( __extension__ ( { int __res ; if ( sizeof ( $0 ) > 1 ) { $1 } else __res = ( * __ctype_toupper_loc $2 ) $3 } ) "
     ")",
     "toupper ( $0 )"},
    {"__printf_chk ( $0 , $1 )", "printf ( $1 )"},
    /* MinGW-w64 */
    {"_assert ( $0 )", "__assert_fail ( $0 )"},
    {"_wassert ( $0 )", "__assert_fail ( $0 )"},
    {BY_TYPE("__isnan"), "isnan ( $0 )"},
    {BY_TYPE("__signbit"), "signbit ( $0 )"},
    {BY_TYPE("__fpclassify"), "fpclassify ( $0 )"},
    /* The compilers */
    {"__builtin_offsetof ( $0 , $1 )", "__offset_of ( ( ( $0 * ) 0 ) -> $1 )"},
    {"offsetof ( $0 , $1 )", "__offset_of ( ( ( $0 * ) 0 ) -> $1 )"},
    {"static_cast < $0 > ( $1 )", "( ( $0 ) ( $1 ) )"}};

enum { CAPTURES = 6, LONGEST_CAPTURE = 4096 };

typedef struct span {
    int first, end;
} span;

typedef struct rewriter {
    const token *tokens;
    bool is_cplusplus;
    text out; /* of tokens */
} rewriter;

static const char *next_word(const char *c) {
    c += strcspn(c, " ");
    return c + (*c != 0);
}

static bool is_word(const token *own, const char *word) {
    return *own->start == *word && strcspn(word, " ") == (size_t)own->length &&
           memcmp(own->start, word, (size_t)own->length) == 0;
}

/* Where the pattern ends if it starts at `at`, or NONE. */
static int match(const token *tokens, int at, int end, const char *pattern, span *captures) {
    for (const char *word = pattern; *word; word = next_word(word)) {
        if (*word != '$') {
            if (at >= end || !is_word(&tokens[at++], word)) return NONE;
            continue;
        }
        const int first = at;
        for (int k = 0;
             k < LONGEST_CAPTURE && at < end && tokens[at].match >= at && !is_word(&tokens[at], next_word(word)); k++)
            at = tokens[at].match + 1;
        captures[word[1] - '0'] = (span){first, at};
    }
    return at;
}

static void rewrite(rewriter *r, span from, int depth);

static void write_plain(rewriter *r, const char *plain, const span *captures, int depth) {
    for (const char *word = plain; *word; word = next_word(word)) {
        token made;
        if (*word == '$') {
            rewrite(r, captures[word[1] - '0'], depth + 1);
        } else {
            token_read(word, false, &made);
            text_add_bytes(&r->out, &made, sizeof made);
        }
    }
}

/* C++'s `double(x)`, as against the declaration `double (*x)[2]`. */
static bool is_functional_cast(const rewriter *r, int at, int end) {
    const token *type = &r->tokens[at];
    return r->is_cplusplus && type->kind == TOKEN_TYPE && token_is(type + 1, "(") && type[1].match < end &&
           !(token_is(type + 2, "*") && token_is_any(&r->tokens[type[1].match + 1], "[ ("));
}

/* Writes the idiom at `at` and returns where it ends, or returns NONE. */
static int rewrite_idiom(rewriter *r, int at, int end, int depth) {
    span captures[CAPTURES] = {{0}};
    if (is_functional_cast(r, at, end)) {
        const int close = r->tokens[at + 1].match;
        captures[0] = (span){at, at + 1};
        captures[1] = (span){at + 2, close};
        write_plain(r, close == at + 3 ? "( ( $0 ) $1 )" : "( ( $0 ) ( $1 ) )", captures, depth);
        return close + 1;
    }
    for (int k = 0; k < COUNT_OF(IDIOMS); k++) {
        const int after = match(r->tokens, at, end, IDIOMS[k].pattern, captures);
        if (after == NONE) continue;
        write_plain(r, IDIOMS[k].plain, captures, depth);
        return after;
    }
    return NONE;
}

static void rewrite(rewriter *r, span from, int depth) {
    for (int at = from.first; at < from.end;) {
        const int after = depth < C_NESTING ? rewrite_idiom(r, at, from.end, depth) : NONE;
        if (after == NONE) text_add_bytes(&r->out, &r->tokens[at], sizeof(token));
        at = after == NONE ? at + 1 : after;
    }
}

int idioms_rewrite(token **tokens, int *count, bool is_cplusplus) {
    rewriter r = {*tokens, is_cplusplus, {0}};
    rewrite(&r, (span){0, *count - 1}, 0);
    text_add_bytes(&r.out, *tokens + *count - 1, sizeof(token) * (1 + SPARE_TOKENS));
    free(*tokens);
    *tokens = (token *)(void *)r.out.bytes;
    if (r.out.failed) return fail_host_memory();
    *count = (int)(r.out.length / sizeof(token)) - SPARE_TOKENS;
    return tokens_match_brackets(*tokens, *count + SPARE_TOKENS);
}
