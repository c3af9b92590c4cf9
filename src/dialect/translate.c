/* Expressions and statements, a token at a time. */
#include "dialect/translate.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dialect/effects.h"
#include "dialect/prelude.h"

#define PREFIX "user_"

enum { LONGEST_TRANSLATION = 8 * C_LENGTH };

void translate_refuse(translator *t, const char *format, ...) {
    if (t->status) return;
    char message[ERROR_LENGTH];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    t->status = fail(SHOAL_ERROR_COMPILE, "%s", message);
}

void translate_need_doubles(translator *t) {
    if (!t->device->has_doubles && !t->status) t->status = fail_without_doubles(t->device, "this loop");
}

void translate_name(text *out, const token *name) {
    text_add(out, PREFIX);
    for (const char *c = name->start; c < name->start + name->length; c++)
        text_print(out, *c & 128 || strchr(".-> ", *c) ? "_x%02x" : "%c", *c & 255);
    text_add(out, " ");
}

/* The length of the prefix that a name starts with: a tag has its record's number in front too. */
static size_t prefix_length(const char *name) {
    const size_t digits = strncmp(name, "tag", 3) == 0 ? strspn(name + 3, "0123456789") : 0;
    const size_t numbered = digits && name[3 + digits] == '_' ? 4 + digits : 0;
    return strncmp(name + numbered, PREFIX, strlen(PREFIX)) == 0 ? numbered + strlen(PREFIX) : 0;
}

void translate_back(char *message) {
    char *to = message;
    for (const char *from = message; *from;) {
        if (to == message || !is_name_part(to[-1])) from += prefix_length(from);
        if (*from) *to++ = *from++;
    }
    *to = 0;
}

/* OpenCL's `long long` has 128 bits, and a host's `long` may have 32, so suffixes are spelled afresh. */
static void write_number(translator *t, int at) {
    const token *number = &t->unit->tokens[at];
    const bool is_hex = number->length > 1 && (number->start[1] | 32) == 'x';
    bool is_real = false;
    for (int k = 0; k < number->length; k++) is_real |= strchr(is_hex ? ".pP" : ".eE", number->start[k]) != NULL;
    int length = number->length, longs = 0, unsigneds = 0;
    for (; strchr("uUlL", number->start[length - 1]); length--)
        ++*((number->start[length - 1] | 32) == 'l' ? &longs : &unsigneds);
    for (int k = 0; k < length; k++)
        if (number->start[k] != '\'') text_add_bytes(t->out, number->start + k, 1);

    const char last = (char)(number->start[length - 1] | 32);
    if (last == 'i' || last == 'j') translate_refuse(t, "a device cannot use a complex number");
    if (is_real && last != 'f') translate_need_doubles(t);
    /* gcc spells DBL_MAX and its kin as casts of long double literals. */
    if (is_real && longs && !(at > 1 && token_is(number - 1, ")") && token_is(number - 2, "double")))
        translate_refuse(t, "a device cannot use long double, as in `%.*s`: use double", number->length, number->start);
    const bool is_wide = !is_real && (longs == 2 || (longs == 1 && sizeof(long) == 8));
    text_print(t->out, "%s%s ", unsigneds ? "U" : "",
               !is_wide                               ? ""
               : t->device->dialect == DIALECT_OPENCL ? "L"
                                                      : "LL");
}

/* Whether the token is in the declaration of a static, whose initialiser must stay a constant. */
static bool is_in_static(const unit *unit, const token *own) {
    if (own->statement == NONE) return false;
    const int declarator = unit->tokens[unit->statements[own->statement].first].declarator;
    return declarator != NONE && unit->declarators[declarator].specifiers.is_static;
}

static int write_variable(translator *t, int at, const symbol *meaning) {
    const token *name = &t->unit->tokens[at];
    if (meaning->kind == SYMBOL_TABLE)
        translate_table(t, at);
    else
        translate_name(t->out, name);
    if (!t->write_subscripts || is_in_static(t->unit, name)) return at + 1;
    const bool is_use = at > t->unit->block && !name->is_unevaluated && meaning->declarator != NONE &&
                        t->unit->declarators[meaning->declarator].name != at;
    return is_use ? t->write_subscripts(t, at) : at + 1;
}

static int write_name(translator *t, int at) {
    const token *name = &t->unit->tokens[at];
    if (name->record != NONE) return translate_keyword(t, at);
    if (name->symbol == NONE && name->role == ROLE_ORDINARY) return translate_library_name(t, at);
    if (name->symbol != NONE) {
        const symbol *meaning = &t->unit->symbols[name->symbol];
        if (meaning->kind == SYMBOL_GIVEN) return t->write_given(t, at);
        if (name->role == ROLE_EXTENT) { /* a const variable is a constant only in C++ */
            text_print(t->out, "%lld ", (long long)meaning->value);
            return at + 1;
        }
        if (meaning->kind == SYMBOL_TABLE || meaning->kind == SYMBOL_VARIABLE) return write_variable(t, at, meaning);
        if (meaning->kind == SYMBOL_FUNCTION && !token_is(name + 1, "("))
            translate_refuse(t, "a device cannot use a function pointer: call `%.*s` directly", name->length,
                             name->start);
        if (meaning->effects & EFFECT_ASSERTS) {
            translate_name(t->out, name);
            text_add(t->out, token_is(name + 2, ")") ? "(own_fault " : "(own_fault, ");
            return at + 2;
        }
    }
    translate_name(t->out, name);
    return at + 1;
}

static int write_strings(translator *t, int at) {
    text_add(t->out, "STRING(");
    for (; t->unit->tokens[at].kind == TOKEN_STRING; at++)
        text_print(t->out, "%.*s ", t->unit->tokens[at].length, t->unit->tokens[at].start);
    text_add(t->out, ") ");
    return at;
}

static int write_parenthesis(translator *t, int at) {
    const token *open = &t->unit->tokens[at];
    if (token_is(&t->unit->tokens[open->match + 1], "{")) return translate_compound_literal(t, at);
    const bool is_null =
        open->match == at + 3 && token_is(open + 1, "void") && token_is(open + 2, "*") && token_is(open + 4, "0");
    if (is_null) {
        text_add(t->out, "NULL_POINTER ");
        return at + 5;
    }
    text_add(t->out, "( ");
    translate_type_name(t, open->declarator);
    text_add(t->out, ") ");
    return open->match + 1;
}

int translate_token(translator *t, int at) {
    const token *own = &t->unit->tokens[at];
    if (own->refusal) translate_refuse(t, "a device cannot use %s", own->refusal);
    if (own->resume != NONE) return own->resume;
    switch (own->kind) {
    case TOKEN_NAME: return write_name(t, at);
    case TOKEN_STRING:
        return own->declarator == NONE ? write_strings(t, at) : translate_initialiser(t, at, own->declarator);
    case TOKEN_NUMBER: write_number(t, at); return at + 1;
    case TOKEN_CHARACTER: text_print(t->out, "CHARACTER(%.*s) ", own->length, own->start); return at + 1;
    case TOKEN_MARK:
        if (token_is(own, "(") && token_is(own + 1, "{")) return translate_statement_expression(t, at);
        if (own->declarator != NONE)
            return token_is(own, "(") ? write_parenthesis(t, at) : translate_initialiser(t, at, own->declarator);
        if (token_is_any(own, ":: # \\ $ @ `"))
            translate_refuse(t, "a device cannot use `%.*s`: write the body in plain C", own->length, own->start);
        text_print(t->out, token_is_any(own, "; { }") ? "%.*s\n" : "%.*s ", own->length, own->start);
        return at + 1;
    default: return translate_keyword(t, at);
    }
}

void translate_range(translator *t, int first, int end) {
    if (t->out->failed && !t->status) t->status = fail_host_memory();
    /* Some types are written twice, so nesting them can double the text again and again. */
    if (t->out->length > LONGEST_TRANSLATION)
        translate_refuse(t, "this body makes more than %d MiB of device code: list large tables with in()",
                         LONGEST_TRANSLATION >> 20);
    while (first < end && !t->status) {
        const token *own = &t->unit->tokens[first];
        if (own->statement != NONE && t->unit->statements[own->statement].first == first)
            translate_before_statement(t, own->statement);
        const bool is_declaration =
            own->declarator != NONE && t->unit->declarators[own->declarator].specifiers.first == first;
        first = is_declaration ? translate_declaration(t, first) : translate_token(t, first);
    }
}

enum { UNSEEN, OPEN, NEEDED };

/* Marks the functions that tokens [first, end) reach. */
static void visit_calls(translator *t, int first, int end, char *marks, int depth) {
    const unit *unit = t->unit;
    for (int at = first; at < end && !t->status; at++) {
        const int index = unit->tokens[at].symbol;
        if (index == NONE || unit->symbols[index].kind != SYMBOL_FUNCTION || marks[index] == NEEDED) continue;
        const token *name = &unit->symbols[index].name;
        const declarator *function = &unit->declarators[unit->symbols[index].declarator];
        if (marks[index] == OPEN)
            translate_refuse(t, "a device cannot use recursion: rewrite `%.*s` as a loop", name->length, name->start);
        if (function->stop == function->end)
            translate_refuse(t,
                             "`%.*s` has no definition that a device can see: put it, as a prototype-style function, "
                             "in a SHOAL_SHARED block",
                             name->length, name->start);
        if (depth == C_NESTING) translate_refuse(t, "calls nest more than %d deep", C_NESTING);
        marks[index] = OPEN;
        visit_calls(t, function->end, function->stop, marks, depth + 1);
        marks[index] = NEEDED;
    }
}

/* A function that the block never reaches is left out, so it may use whatever the host can. */
void translate_file_scope(translator *t) {
    const unit *unit = t->unit;
    translate_library(t);
    char *marks = calloc((size_t)unit->symbol_count + 1, 1);
    if (!marks) {
        t->status = fail_host_memory();
        return;
    }
    visit_calls(t, unit->block, unit->token_count, marks, 0);
    translate_range(t, 0, unit->users_first);
    if (unit->big.any) text_add(t->out, "typedef u32 uint32_t;\ntypedef u64 uint64_t;\n");
    big_write_functions(t->device, &unit->big, PREFIX, t->out);
    for (int at = unit->users_first; at < unit->block && !t->status;) {
        const declarator *own =
            unit->tokens[at].declarator == NONE ? NULL : &unit->declarators[unit->tokens[at].declarator];
        const bool is_declaration = own && own->specifiers.first == at;
        if (is_declaration && own->is_function && own->next == NONE && marks[unit->tokens[own->name].symbol] != NEEDED)
            at = own->stop + (own->stop == own->end);
        else
            at = is_declaration ? translate_declaration(t, at) : translate_token(t, at);
    }
    free(marks);
}
