/* Refuses a name that nothing declares, with the cure that its use suggests. */
#include <string.h>

#include "dialect/translate.h"

#define NAME(own) (own)->length, (own)->start

static const struct {
    const char *names, *cure;
} HOST_FUNCTIONS[] = {{"rand rand_r srand random srandom drand48 erand48 lrand48",
                       "use shoal_random_double(seed, counter) or shoal_random, with a counter for each draw"},
                      {"malloc calloc realloc free alloca __builtin_alloca",
                       "use a local array of a constant size, or list room for every iteration with out()"},
                      {"exit abort", "use assert, or count the failures with sum()"},
                      {"qsort bsearch", "write it as a loop, since a device has no function pointers"},
                      {"fprintf fputs fputc fwrite", "use printf"}};

static void refuse_function(translator *t, const token *own) {
    for (int k = 0; k < COUNT_OF(HOST_FUNCTIONS); k++)
        if (token_is_any(own, HOST_FUNCTIONS[k].names))
            translate_refuse(t, "a device has no `%.*s`: %s", NAME(own), HOST_FUNCTIONS[k].cure);
    translate_refuse(
        t, "a device cannot see the function `%.*s`: define it in a SHOAL_SHARED block, and list that with uses()",
        NAME(own));
}

static bool looks_like_type(const unit *unit, int at) {
    const token *own = &unit->tokens[at];
    if (own[1].kind == TOKEN_NAME) return true;
    if (token_is(own + 1, ")"))
        return at > 1 && token_is(own - 1, "(") && token_is(own + 2, "{") && own[-2].kind == TOKEN_MARK;
    return token_is(own + 1, "*") &&
           (!at || token_is_any(own - 1, "; { } const static inline typedef") || token_is(own + 2, ")"));
}

/* Whether the block has one of the operators after the unknown name and its subscripts. */
static bool is_changed_by(const unit *unit, const token *name, const char *operators) {
    for (const token *own = &unit->tokens[unit->block]; own->kind != TOKEN_END; own++) {
        if (own->symbol != NONE || own->role != ROLE_ORDINARY || !tokens_equal(own, name)) continue;
        const token *after = &unit->tokens[unit_after_subscripts(unit, (int)(own - unit->tokens))];
        if (token_is_any(after, operators) || (token_is_any(own - 1, "++ --") && token_is_any(own - 1, operators)))
            return true;
    }
    return false;
}

static void refuse_struct(translator *t, const token *own) {
    translate_refuse(t, "`%.*s` is not listed: list each member that the body uses, as in %s((%.*s%.*s%.*s)%s)%s",
                     NAME(own), token_is(own + 3, "[") ? "in" : "val", NAME(own), NAME(own + 1), NAME(own + 2),
                     token_is(own + 3, "[") ? ", count" : "",
                     token_is(own + 1, ".") ? ", or the whole struct with val_as()" : "");
}

static void refuse_variable(translator *t, int at) {
    const token *own = &t->unit->tokens[at];
    const int subscripts = unit_subscripts(t->unit, at);
    const bool is_assigned = is_changed_by(t->unit, own, "="), is_added = is_changed_by(t->unit, own, "+= -= ++ --");
    const char *extents = subscripts > 2 ? "planes, rows, columns" : subscripts == 2 ? "rows, columns" : "count";
    if (subscripts && (is_assigned || is_added))
        translate_refuse(t, "`%.*s` is not listed: add %s(%.*s, %s), or %s", NAME(own), is_assigned ? "out" : "inout",
                         NAME(own), extents,
                         is_assigned ? "declare it in the body if each iteration needs its own"
                                     : "sum() if iterations add to the same elements");
    else if (subscripts)
        translate_refuse(t, "`%.*s` is not listed: add in(%.*s, %s), or out() or inout()", NAME(own), NAME(own),
                         extents);
    else if (is_assigned)
        translate_refuse(
            t,
            "`%.*s` is not listed, and the body assigns it: declare it in the body, so that each iteration "
            "has its own. A result needs minimum(), maximum() or sum(), which can count for a flag",
            NAME(own));
    else
        translate_refuse(t, "`%.*s` is not listed: add %s(%.*s)", NAME(own), is_added ? "sum" : "val", NAME(own));
}

void translate_refuse_unknown(translator *t, int at) {
    const token *own = &t->unit->tokens[at];
    if (own->length > 9 && strncmp(own->start, "shoal_big", 9) == 0)
        translate_refuse(t,
                         "a device has no `%.*s`: docs/big.md lists the functions, and widths are the multiples of 32 "
                         "up to 4096",
                         NAME(own));
    else if (token_is(own + 1, "("))
        refuse_function(t, own);
    else if (looks_like_type(t->unit, at))
        translate_refuse(
            t, "a device cannot see the type `%.*s`: define it in a SHOAL_SHARED block, and list that with uses()",
            NAME(own));
    else if (at < t->unit->block)
        translate_refuse(t,
                         "a SHOAL_SHARED block uses `%.*s`, which no block before it in uses() defines: make it a "
                         "parameter, or a constant in such a block",
                         NAME(own));
    else if (token_is_any(own + 1, ". ->"))
        refuse_struct(t, own);
    else
        refuse_variable(t, at);
}
