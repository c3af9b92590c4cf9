#include "dialect/effects.h"

unsigned unit_effects(const unit *unit) {
    unsigned effects = 0;
    for (const token *own = unit->tokens; own->kind != TOKEN_END; own++) {
        const bool is_library_call = own->kind == TOKEN_NAME && own->symbol == NONE && token_is(own + 1, "(");
        if (is_library_call && !token_is_any(own, "sqrt sqrtf fabs fabsf fmin fminf fmax fmaxf"))
            effects |= EFFECT_INEXACT;
    }
    return effects;
}

void unit_describe_assertion(const unit *unit, int at, text *description) {
    text_add_bytes(description, unit->tokens[at].start, (size_t)unit->tokens[at].length);
}
