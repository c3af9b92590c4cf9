#include "loop/text_expand.h"

#include <float.h>
#include <limits.h>
#include <math.h>

#include "kernel/lexeme.h"

enum { MOST_MACROS = 256 };

/* These expand here as they do in a body that the host compiles. */
#define SPELL(...) #__VA_ARGS__
#define EXPANDED(...) SPELL(__VA_ARGS__)
#define MACRO(name) \
    { #name, EXPANDED(name) }
#define LIMITS(stem) MACRO(stem##_MIN), MACRO(stem##_MAX), MACRO(U##stem##_MAX)
#define REAL_LIMITS(stem)                                                                                        \
    MACRO(stem##_MIN), MACRO(stem##_MAX), MACRO(stem##_EPSILON), MACRO(stem##_TRUE_MIN), MACRO(stem##_MANT_DIG), \
        MACRO(stem##_DIG), MACRO(stem##_MIN_EXP), MACRO(stem##_MAX_EXP)

/* clang-format off */
static const struct {
    const char *name, *value;
} STANDARD[] = {
    {"NULL", "((void *)0)"}, {"bool", "_Bool"}, {"true", "1"}, {"false", "0"},
    {"static_assert", "_Static_assert"}, {"alignof", "_Alignof"},
    MACRO(INFINITY), MACRO(NAN), MACRO(HUGE_VAL), MACRO(HUGE_VALF), REAL_LIMITS(FLT), REAL_LIMITS(DBL),
    MACRO(M_E), MACRO(M_LOG2E), MACRO(M_LOG10E), MACRO(M_LN2), MACRO(M_LN10), MACRO(M_SQRT2), MACRO(M_SQRT1_2),
    MACRO(M_PI), MACRO(M_PI_2), MACRO(M_PI_4), MACRO(M_1_PI), MACRO(M_2_PI), MACRO(M_2_SQRTPI),
    LIMITS(CHAR), LIMITS(SHRT), LIMITS(INT), LIMITS(LONG), LIMITS(LLONG), MACRO(SCHAR_MIN), MACRO(SCHAR_MAX),
    LIMITS(INT8), LIMITS(INT16), LIMITS(INT32), LIMITS(INT64), MACRO(CHAR_BIT), MACRO(SIZE_MAX)},
  LITERAL_SUFFIXES[] = {{"INT32_C", ""}, {"UINT32_C", "U"}, {"INT64_C", "LL"}, {"UINT64_C", "ULL"}};
/* clang-format on */

typedef struct macro {
    lexeme name; /* its value is the rest of that line */
    bool is_expanding;
} macro;

typedef struct expander {
    const char *what; /* the text that is being read, for messages */
    text *out;
    macro macros[MOST_MACROS];
    int macro_count, steps, open_braces;
    lexeme list;      /* that of the shoal_emit whose value is being written */
    int open_in_emit; /* its parentheses, or 0 outside one */
} expander;

static macro *find_macro(expander *e, lexeme name) {
    for (macro *own = e->macros; own < e->macros + e->macro_count; own++)
        if (lexemes_equal(own->name, name)) return own;
    return NULL;
}

/* Leaves `*at` on the last lexeme that it has used. */
static bool write_standard(text *out, lexeme *at) {
    for (int k = 0; k < COUNT_OF(STANDARD); k++) {
        if (!lexeme_is(*at, STANDARD[k].name)) continue;
        text_print(out, " %s ", STANDARD[k].value);
        return true;
    }
    for (int k = 0; k < COUNT_OF(LITERAL_SUFFIXES); k++) {
        lexeme number = *at;
        if (!lexeme_take(&number, LITERAL_SUFFIXES[k].name) || !lexeme_take(&number, "(") ||
            number.kind != LEXEME_NUMBER || !lexeme_is(lexeme_after(number), ")"))
            continue;
        text_print(out, " %.*s%s ", number.length, number.start, LITERAL_SUFFIXES[k].value);
        *at = lexeme_after(number);
        return true;
    }
    return false;
}

/* shoal_emit(list, value) is written as shoal/loop.h expands it, in two parts around the value. */
static int start_emit(expander *e, lexeme *at) {
    lexeme list = lexeme_after(*at);
    if (e->open_in_emit || !lexeme_take(&list, "(") || list.kind != LEXEME_NAME || !lexeme_is(lexeme_after(list), ","))
        return fail(SHOAL_ERROR_SYNTAX, "line %d of %s: write `shoal_emit(list, value)`, and not inside another",
                    at->line, e->what);
    text_print(e->out, "(shoal_emitted_%.*s = (", list.length, list.start);
    e->list = list;
    e->open_in_emit = 1;
    *at = lexeme_after(list);
    return 0;
}

static void continue_emit(expander *e, lexeme written) {
    e->open_in_emit += lexeme_is(written, "(") - lexeme_is(written, ")");
    if (!e->open_in_emit)
        text_print(e->out, ", shoal_append_(&shoal_item_%.*s, &shoal_emitted_%.*s))", e->list.length, e->list.start,
                   e->list.length, e->list.start);
}

static int check_lexeme(expander *e, const lexeme *at) {
    if (++e->steps > LEXEME_TEXT_BYTES || e->out->length > LEXEME_TEXT_BYTES)
        return fail(SHOAL_ERROR_LIMIT, "%s exceeds %d MiB once its macros are expanded", e->what,
                    LEXEME_TEXT_BYTES >> 20);
    if (lexeme_is(*at, "\"") || lexeme_is(*at, "'") || (lexeme_is(*at, "/") && at->start[1] == '*'))
        return fail(SHOAL_ERROR_SYNTAX, "line %d of %s opens a %s that is not closed", at->line, e->what,
                    *at->start == '/' ? "comment" : "quotation");
    if (lexeme_is(*at, "#") || lexeme_is(*at, "\\"))
        return fail(SHOAL_ERROR_SYNTAX, "line %d of %s has a stray `%c`", at->line, e->what, *at->start);
    e->open_braces += lexeme_is(*at, "{") - lexeme_is(*at, "}");
    if (e->open_braces < 0) /* it would close the block that the body is put in */
        return fail(SHOAL_ERROR_SYNTAX, "line %d of %s has a `}` with no match", at->line, e->what);
    return 0;
}

static int write_lexeme(expander *e, lexeme *at) {
    TRY(check_lexeme(e, at));
    if (at->follows_space) text_add(e->out, " ");
    if (lexeme_is(*at, "shoal_emit")) return start_emit(e, at);
    macro *own = at->kind == LEXEME_NAME ? find_macro(e, *at) : NULL;
    if (own && !own->is_expanding) {
        own->is_expanding = true;
        text_add(e->out, " ");
        for (lexeme part = lexeme_after(own->name); !part.starts_line; part = lexeme_after(part))
            TRY(write_lexeme(e, &part));
        text_add(e->out, " ");
        own->is_expanding = false;
    } else if (own || at->kind != LEXEME_NAME || !write_standard(e->out, at)) {
        text_add_bytes(e->out, at->start, (size_t)at->length);
        if (e->open_in_emit) continue_emit(e, *at);
    }
    return 0;
}

static int define(expander *e, lexeme name) {
    if (*lexeme_end(name) == '(')
        return fail(SHOAL_ERROR_SYNTAX, "line %d of %s: the macro `%.*s` has parameters: write it as a shared function",
                    name.line, e->what, name.length, name.start);
    macro *own = find_macro(e, name);
    if (!own && e->macro_count == MOST_MACROS)
        return fail(SHOAL_ERROR_LIMIT, "a loop defines %d macros at most: use an enum", MOST_MACROS);
    *(own ? own : &e->macros[e->macro_count++]) = (macro){.name = name};
    return 0;
}

/* A standard header is passed over, since a body has the C library's part without it. */
static int read_directive(expander *e, lexeme hash) {
    const lexeme word = lexeme_after(hash), name = lexeme_after(word);
    const bool is_whole = !word.starts_line && !name.starts_line;
    if (is_whole && lexeme_is(word, "define") && name.kind == LEXEME_NAME) return define(e, name);
    if (is_whole && lexeme_is(word, "include") && lexeme_is(name, "<")) return 0;
    return fail(SHOAL_ERROR_SYNTAX,
                "line %d of %s: text has no preprocessor but `#define NAME value`: write out what this `#%.*s` means",
                hash.line, e->what, word.starts_line ? 0 : word.length, word.start);
}

static int expand(expander *e, const char *what, const char *source, text *out) {
    e->what = what;
    e->out = out;
    bool is_in_directive = false;
    int line = 1;
    for (lexeme at = lexeme_first(source); at.kind != LEXEME_END; at = lexeme_after(at)) {
        for (; line < at.line; line++) text_add(out, "\n");
        if (at.starts_line) is_in_directive = lexeme_starts_directive(at);
        if (lexeme_starts_directive(at)) TRY(read_directive(e, at));
        if (!is_in_directive) TRY(write_lexeme(e, &at));
    }
    if (e->open_braces) return fail(SHOAL_ERROR_SYNTAX, "%s has a `{` with no match", what);
    return out->failed ? fail_host_memory() : 0;
}

int text_expand(const char *shared, const char *body, text *shared_out, text *body_out) {
    expander e = {0};
    TRY(expand(&e, "the shared source", shared, shared_out));
    return expand(&e, "the body", body, body_out);
}
