#include "dialect/unit.h"

#include <stdlib.h>
#include <string.h>

#include "dialect/effects.h"
#include "dialect/idiom.h"
#include "dialect/member.h"
#include "dialect/skim.h"

int unit_read(unit *unit, const char *file_scope, const char *block, const char *const *given, int given_count,
              bool is_cplusplus) {
    *unit = (struct unit){.is_cplusplus = is_cplusplus};
    big_find_needs(file_scope, &unit->big);
    big_find_needs(block, &unit->big);
    const int big_types = big_write_types(&unit->big, &unit->source);
    text_print(&unit->source, "%s\n; ", file_scope);
    const size_t block_at = unit->source.length;
    text_print(&unit->source, "{ %s\n; }%c", block, 0);
    const size_t names_at = unit->source.length;
    for (int k = 0; k < given_count; k++) text_print(&unit->source, "%s%c", given[k], 0);
    if (unit->source.failed) return fail_host_memory();
    TRY(tokens_read(unit->source.bytes, is_cplusplus, &unit->tokens, &unit->token_count));
    const int last = unit->token_count - 2;
    if (last < 0 || unit->tokens[last].start != unit->source.bytes + names_at - 2)
        return fail(SHOAL_ERROR_SYNTAX, "a quotation mark or a comment has no end");
    if (unit->tokens[unit->tokens[last].match].start != unit->source.bytes + block_at)
        return fail(SHOAL_ERROR_SYNTAX, "a `}` has no match");
    TRY(idioms_rewrite(&unit->tokens, &unit->token_count, is_cplusplus));
    TRY(members_join(unit, unit->source.bytes + names_at, given_count));
    unit->block = unit->tokens[unit->token_count - 2].match;
    for (int k = 0; k < big_types; k++)
        unit->users_first = tokens_find(unit->tokens, unit->users_first, unit->block, ";") + 1;

    const size_t room = (size_t)unit->token_count + (size_t)given_count;
    unit->symbols = calloc(room, sizeof(symbol));
    unit->declarators = calloc(room, sizeof(declarator));
    unit->records = calloc(room, sizeof(record));
    unit->statements = calloc(room, sizeof(statement));
    if (!unit->symbols || !unit->declarators || !unit->records || !unit->statements) return fail_host_memory();
    for (const char *name = unit->source.bytes + names_at; unit->symbol_count < given_count; name += strlen(name) + 1)
        unit->symbols[unit->symbol_count++] =
            (symbol){SYMBOL_GIVEN, {.start = name, .length = (int)strlen(name)}, .declarator = NONE};
    TRY(skim(unit));
    effects_find(unit);
    return members_check(unit, given_count);
}

void unit_free(unit *unit) {
    text_free(&unit->source);
    free(unit->tokens);
    free(unit->symbols);
    free(unit->declarators);
    free(unit->records);
    free(unit->statements);
}

bool unit_constant(const unit *unit, int first, int end, int64_t *value) {
    const token *only = &unit->tokens[first];
    if (token_is(only, "(") && only->match == end - 1) return unit_constant(unit, first + 1, end - 1, value);
    if (end != first + 1) return false;
    if (only->kind == TOKEN_NUMBER) {
        char *suffix;
        *value = strtoll(only->start, &suffix, 0);
        return suffix + strspn(suffix, "uUlL") == only->start + only->length;
    }
    if (only->kind == TOKEN_CHARACTER && only->length == 3) {
        *value = (unsigned char)only->start[1];
        return true;
    }
    if (only->symbol == NONE) return false;
    *value = unit->symbols[only->symbol].value;
    return unit->symbols[only->symbol].has_value;
}

int unit_subscripts(const unit *unit, int at) {
    int count = 0;
    for (at++; token_is(&unit->tokens[at], "["); at = unit->tokens[at].match + 1) count++;
    return count;
}

int unit_after_subscripts(const unit *unit, int at) {
    for (at++; token_is(&unit->tokens[at], "[");) at = unit->tokens[at].match + 1;
    return at;
}

void unit_skip_parentheses(const unit *unit, int *before, int *after) {
    while (token_is(&unit->tokens[*before], "(") && token_is(&unit->tokens[*after], ")")) --*before, ++*after;
}

bool unit_is_addressed(const unit *unit, int at) {
    while (at > 0 && token_is(&unit->tokens[at - 1], "(")) at--;
    if (at < 2 || !token_is(&unit->tokens[at - 1], "&")) return false;
    const token *before = &unit->tokens[at - 2];
    if (token_is(before, ")")) return unit->tokens[before->match].declarator != NONE; /* after a cast */
    return before->kind != TOKEN_NAME && before->kind != TOKEN_NUMBER && before->kind != TOKEN_CHARACTER &&
           !token_is(before, "]");
}

#define SIGNED(type) (sizeof(type) == 8 ? "i64" : sizeof(type) == 4 ? "i32" : sizeof(type) == 2 ? "i16" : "c_int8")
#define UNSIGNED(type) (sizeof(type) == 8 ? "u64" : sizeof(type) == 4 ? "u32" : sizeof(type) == 2 ? "u16" : "u8")
#define BOTH(stem) \
    {"int" #stem, SIGNED(int##stem)}, { "uint" #stem, UNSIGNED(uint##stem) }
#define WIDTH(bits) BOTH(bits##_t), BOTH(_least##bits##_t), BOTH(_fast##bits##_t)

const char *standard_type(const token *name) {
    static const struct {
        const char *name, *spelling;
    } known[] = {WIDTH(8),
                 WIDTH(16),
                 WIDTH(32),
                 WIDTH(64),
                 BOTH(ptr_t),
                 BOTH(max_t),
                 {"size_t", UNSIGNED(size_t)},
                 {"ptrdiff_t", SIGNED(ptrdiff_t)},
                 {"ssize_t", SIGNED(ptrdiff_t)}};
    for (int k = 0; k < COUNT_OF(known); k++)
        if (token_is(name, known[k].name)) return known[k].spelling;
    return NULL;
}
