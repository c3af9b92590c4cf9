#include "dialect/token.h"

#include <stdlib.h>
#include <string.h>

#include "base/c_text.h"

static const char *const KEYWORDS[] = {
    [TOKEN_TYPE] = "void char short int long float double signed unsigned _Bool _Complex __int128",
    [TOKEN_QUALIFIER] = "const volatile restrict _Atomic",
    [TOKEN_STORAGE] = "typedef static extern auto register inline _Noreturn _Thread_local __extension__",
    [TOKEN_TAG] = "struct union enum",
    [TOKEN_TYPEOF] = "__typeof__",
    [TOKEN_ATTRIBUTE] = "__attribute__ _Alignas",
    [TOKEN_SIZEOF] = "sizeof _Alignof",
    [TOKEN_CONTROL] = "if else for while do switch case default break continue return goto",
    [TOKEN_OTHER] = "_Static_assert _Generic __asm__"};

static const struct {
    const char *spellings, *standard;
    bool is_cplusplus;
} SYNONYMS[] = {{"__restrict __restrict__", "restrict", false},
                {"__inline __inline__", "inline", false},
                {"__signed__", "signed", false},
                {"__const", "const", false},
                {"__volatile__", "volatile", false},
                {"typeof __typeof", "__typeof__", false},
                {"__alignof__", "_Alignof", false},
                {"asm __asm", "__asm__", false},
                {"__thread", "_Thread_local", false},
                {"bool", "_Bool", true},
                {"constexpr", "const", true},
                {"static_assert", "_Static_assert", true},
                {"alignas", "_Alignas", true},
                {"alignof", "_Alignof", true},
                {"thread_local", "_Thread_local", true}};

bool token_is(const token *token, const char *spelling) {
    return is_spelling_of(token->start, token->length, spelling);
}

bool token_is_any(const token *token, const char *spellings) {
    for (const char *at = spellings; *at;) {
        const size_t length = strcspn(at, " ");
        if (length == (size_t)token->length && memcmp(at, token->start, length) == 0) return true;
        at += length + (at[length] != 0);
    }
    return false;
}

bool tokens_equal(const token *a, const token *b) {
    return a->length == b->length && memcmp(a->start, b->start, (size_t)a->length) == 0;
}

int tokens_find(const token *tokens, int first, int end, const char *spellings) {
    for (int at = first; at < end; at = (tokens[at].match > at ? tokens[at].match : at) + 1)
        if (token_is_any(&tokens[at], spellings)) return at;
    return end;
}

/* A quotation or a comment that is never closed takes the rest of the text. */
static const char *skip_quoted(const char *c) {
    const char *end = end_of_quoted(c);
    return end ? end : strchr(c, 0);
}

static const char *skip_blanks(const char *c) {
    for (const char *end; (end = end_of_space(c)) != c;) c = end;
    return strncmp(c, "/*", 2) == 0 ? strchr(c, 0) : c;
}

static const char *skip_mark(const char *c) {
    if (!strncmp(c, "<<=", 3) || !strncmp(c, ">>=", 3) || !strncmp(c, "...", 3)) return c + 3;
    const bool is_pair =
        (c[1] == '=' && strchr("+-*/%&|^<>=!", *c)) || (c[1] == *c && strchr("+-&|<>:", *c)) || !strncmp(c, "->", 2);
    return c + 1 + is_pair;
}

static void classify_word(token *word, bool is_cplusplus) {
    for (int k = 0; k < COUNT_OF(SYNONYMS); k++)
        if ((is_cplusplus || !SYNONYMS[k].is_cplusplus) && token_is_any(word, SYNONYMS[k].spellings)) {
            word->start = SYNONYMS[k].standard;
            word->length = (int)strlen(word->start);
        }
    for (token_kind kind = TOKEN_TYPE; kind <= TOKEN_OTHER; kind++)
        if (token_is_any(word, KEYWORDS[kind])) word->kind = kind;
}

const char *token_read(const char *c, bool is_cplusplus, token *read) {
    c = skip_blanks(c);
    *read = (token){.kind = TOKEN_MARK,
                    .start = c,
                    .symbol = NONE,
                    .statement = NONE,
                    .record = NONE,
                    .declarator = NONE,
                    .resume = NONE};
    const char *end = c;
    if (!*c) {
        read->kind = TOKEN_END;
    } else if (starts_number(c)) {
        read->kind = TOKEN_NUMBER;
        do end = end_of_number(end);
        while (*end == '\'' && is_name_part(end[1]));
    } else if (is_name_start(*c) || *c == '"' || *c == '\'') {
        while (is_name_part(*end)) end++;
        read->length = (int)(end - c);
        const bool is_quoted = (*end == '"' || *end == '\'') && (end == c || token_is_any(read, "L u U u8 R"));
        read->kind = !is_quoted ? TOKEN_NAME : *end == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        if (is_quoted && end > c) read->refusal = "a wide or raw literal";
        if (is_quoted) end = skip_quoted(end);
    } else {
        end = skip_mark(c);
    }
    read->length = (int)(end - c);
    if (read->kind == TOKEN_NAME) classify_word(read, is_cplusplus);
    return end;
}

int tokens_match_brackets(token *tokens, int count) {
    int open[C_NESTING], depth = 0;
    for (int at = 0; at < count; at++) {
        tokens[at].match = at;
        if (token_is_any(&tokens[at], "( [ {")) {
            if (depth == C_NESTING)
                return fail(SHOAL_ERROR_LIMIT, "brackets nest more than %d deep: move some into a function", C_NESTING);
            open[depth++] = at;
        } else if (token_is_any(&tokens[at], ") ] }")) {
            const int opener = *tokens[at].start == ')' ? '(' : *tokens[at].start == ']' ? '[' : '{';
            if (!depth || *tokens[open[depth - 1]].start != opener)
                return fail(SHOAL_ERROR_SYNTAX, "a `%c` has no match", *tokens[at].start);
            tokens[at].match = open[--depth];
            tokens[open[depth]].match = at;
        }
    }
    return depth ? fail(SHOAL_ERROR_SYNTAX, "a `%c` has no match", *tokens[open[depth - 1]].start) : 0;
}

int tokens_read(const char *source, bool is_cplusplus, token **tokens, int *count) {
    *tokens = NULL;
    if (strnlen(source, C_LENGTH + 1) > C_LENGTH)
        return fail(SHOAL_ERROR_LIMIT, "the body and its shared blocks exceed %d MiB: list large tables with in()",
                    C_LENGTH >> 20);
    token one = {.kind = TOKEN_MARK};
    *count = 0;
    for (const char *c = source; one.kind != TOKEN_END; ++*count) c = token_read(c, is_cplusplus, &one);

    *tokens = malloc(sizeof one * (size_t)(*count + SPARE_TOKENS));
    if (!*tokens) return fail_host_memory();
    for (int at = 0; at < *count + SPARE_TOKENS; at++) source = token_read(source, is_cplusplus, &(*tokens)[at]);
    return tokens_match_brackets(*tokens, *count + SPARE_TOKENS);
}
