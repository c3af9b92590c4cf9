/* The user's compiler sees that a listed variable is const, but a member reaches the serial copy as it is. These look
   for the changes that it would have reported, which a device would make only to its own copy. */
#include <string.h>

#include "loop/rules.h"

static bool is_read_only_member(const shoal_clause *clause) {
    return (clause->kind == SHOAL_CLAUSE_IN || clause->kind == SHOAL_CLAUSE_VAL) && strpbrk(clause->name, ".>");
}

bool rules_assigns_member(const unit *unit, const shoal_clause *clause, int at) {
    const token *tokens = unit->tokens;
    if (!is_read_only_member(clause) || unit_subscripts(unit, at) != clause->rank || token_is(&tokens[at - 1], "*"))
        return false;
    int after = unit_after_subscripts(unit, at);
    while (token_is(&tokens[after], ".")) after += 2;
    return token_is_any(&tokens[after], ASSIGNMENTS) ||
           (token_is_any(&tokens[at - 1], "++ --") && !token_is_any(&tokens[after], "[ ->"));
}

static bool can_write_through(const declarator *own) {
    return (own->is_pointer || own->dimensions) && !own->specifiers.is_const;
}

static bool is_written_argument(const unit *unit, const token *callee, int position) {
    if (callee->symbol == NONE) return !position && token_is_any(callee, "memset memcpy memmove strcpy strncpy");
    const symbol *function = &unit->symbols[callee->symbol];
    if (function->kind != SYMBOL_FUNCTION) return false;
    const int open = unit->declarators[function->declarator].name + 1;
    for (const declarator *own = unit->declarators; own < unit->declarators + unit->declarator_count; own++)
        if (own->place == IN_PARAMETERS && own->first > open && own->first <= unit->tokens[open].match && !position--)
            return can_write_through(own);
    return false;
}

bool rules_exposes_member(const unit *unit, const shoal_clause *clause, int at) {
    if (!is_read_only_member(clause) || unit->tokens[at].is_unevaluated ||
        (unit_subscripts(unit, at) >= clause->rank && !unit_is_addressed(unit, at)))
        return false;

    /* Walks back to the variable or the call that takes the pointer. */
    int commas = 0;
    for (const token *own = &unit->tokens[at - 1]; !token_is_any(own, "; { } ["); own--) {
        if (token_is_any(own, ") ]")) {
            own = &unit->tokens[own->match];
        } else if (token_is(own, "*") && !commas && own[-1].kind == TOKEN_MARK && !token_is_any(own - 1, ") ]")) {
            return false;
        } else if (token_is(own, "=") && !commas) {
            const symbol *target = own[-1].symbol == NONE ? NULL : &unit->symbols[own[-1].symbol];
            return target && target->kind == SYMBOL_VARIABLE &&
                   can_write_through(&unit->declarators[target->declarator]);
        } else if (token_is(own, "(") && own[-1].kind == TOKEN_NAME) {
            return is_written_argument(unit, own - 1, commas);
        } else {
            commas = token_is(own, "(") ? 0 : commas + token_is(own, ",");
        }
    }
    return false;
}
