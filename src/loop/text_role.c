#include "loop/text_role.h"

#include "kernel/lexeme.h"

/* The role of a name that stands after `commas` commas in a clause. */
static role role_at(lexeme clause, int commas, bool is_const) {
    if (lexeme_is(clause, "array")) return (role){.is_written = commas == 1 && !is_const};
    if (lexeme_is(clause, "range") || lexeme_is(clause, "in")) return (role){.needs_host = commas > 0};
    if (lexeme_is(clause, "out") || lexeme_is(clause, "inout")) return (role){commas == 0, commas > 0};
    if (lexeme_is(clause, "sum")) return (role){commas == 0, true};
    if (lexeme_is(clause, "collect")) return (role){commas != 1, true};
    return (role){!lexeme_is(clause, "val"), true};
}

role role_in_clauses(const char *clauses, const char *name) {
    role whole = {false, false};
    lexeme clause = lexeme_first(clauses);
    int depth = 0, commas = 0;
    bool is_const = false;
    for (lexeme at = clause; at.kind != LEXEME_END; at = lexeme_after(at)) {
        depth += lexeme_is(at, "(") - lexeme_is(at, ")");
        if (depth == 0) {
            clause = at;
            commas = 0;
            is_const = false;
            continue;
        }
        commas += lexeme_is(at, ",");
        is_const |= lexeme_is(at, "const");
        if (!lexeme_is(at, name)) continue;
        const role own = role_at(clause, commas, is_const);
        whole.is_written |= own.is_written;
        whole.needs_host |= own.needs_host;
    }
    return whole;
}
