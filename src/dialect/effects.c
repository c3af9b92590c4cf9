#include "dialect/effects.h"

#include "dialect/library.h"

static unsigned effects_of_call(const token *call) {
    const token name = library_name(call);
    if (token_is_any(&name, ASSERTIONS)) return EFFECT_ASSERTS;
    if (token_is_any(&name, PRINTERS)) return EFFECT_PRINTS;
    if (library_part_of(&name) == PART_ATOMIC) return EFFECT_ATOMIC;
    const maths function = library_maths(name);
    return function.arity && !function.is_exact ? EFFECT_INEXACT : 0;
}

/* The translator refuses recursion and deeper calls, so it does not matter that they are not followed. */
static unsigned follow(unit *unit, int first, int end, int depth) {
    unsigned effects = 0;
    for (const token *own = &unit->tokens[first]; own < &unit->tokens[end]; own++) {
        if (library_is_called(own)) effects |= effects_of_call(own);
        if (own->symbol == NONE || unit->symbols[own->symbol].kind != SYMBOL_FUNCTION) continue;
        symbol *callee = &unit->symbols[own->symbol];
        if (!callee->is_reached && depth < C_NESTING) {
            const declarator *definition = &unit->declarators[callee->declarator];
            callee->is_reached = true;
            callee->effects = follow(unit, definition->end, definition->stop, depth + 1);
        }
        effects |= callee->effects;
    }
    return effects;
}

void effects_find(unit *unit) { unit->effects = follow(unit, unit->block, unit->token_count, 0); }

unsigned unit_effects(const unit *unit) { return unit->effects; }

/* assert.h hands the condition over as a string. In a loop from text, `assert` itself arrives. */
void unit_describe_assertion(const unit *unit, int at, text *description) {
    const token *name = &unit->tokens[at], *open = name + 1, *quoted = name + 2;
    if (token_is(name, "assert")) {
        text_add_bytes(description, open->start + 1, (size_t)(unit->tokens[open->match].start - open->start - 1));
        return;
    }
    for (int k = 1; quoted->kind == TOKEN_STRING && k < quoted->length - 1; k++) {
        k += quoted->start[k] == '\\';
        text_add_bytes(description, &quoted->start[k], 1);
    }
}
