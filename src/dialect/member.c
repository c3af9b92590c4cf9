#include "dialect/member.h"

#include <string.h>

static bool is_expression(const char *name) { return strpbrk(name, ".-+*&([ ") != NULL; }

static bool is_member(const char *name, bool is_cplusplus) {
    token part;
    for (int count = 0; name = token_read(name, is_cplusplus, &part), part.kind != TOKEN_END; count++)
        if (count % 2 ? !token_is_any(&part, ". ->") : !is_name_start(*part.start)) return false;
    return true;
}

static int count_matching(const token *own, const char *name, bool is_cplusplus) {
    token part;
    int count = 0;
    for (; name = token_read(name, is_cplusplus, &part), part.kind != TOKEN_END; count++)
        if (!tokens_equal(own + count, &part)) return 0;
    return count;
}

/* Gives the token the longest name that starts at it, and returns how many tokens that takes. */
static int join_at(token *own, const char *names, int count, bool is_cplusplus) {
    const char *longest = NULL;
    int most = 1;
    for (int k = 0; k < count; k++, names += strlen(names) + 1) {
        const int matching = count_matching(own, names, is_cplusplus);
        if (matching > most) most = matching, longest = names;
    }
    if (longest) own->kind = TOKEN_NAME, own->refusal = NULL, own->start = longest, own->length = (int)strlen(longest);
    return most;
}

int members_join(unit *unit, const char *names, int count) {
    bool has_members = false;
    const char *name = names;
    for (int k = 0; k < count; k++, name += strlen(name) + 1) {
        if (!is_expression(name)) continue;
        if (!is_member(name, unit->is_cplusplus))
            return fail(SHOAL_ERROR_LOOP, "`%s` is not a name or a member: copy it to a variable, and list that", name);
        for (const char *earlier = names; earlier < name; earlier += strlen(earlier) + 1)
            if (strcmp(earlier, name) == 0) return fail(SHOAL_ERROR_LOOP, "`%s` is listed twice: list it once", name);
        has_members = true;
    }
    if (!has_members) return 0;

    token *tokens = unit->tokens;
    int to = tokens[unit->token_count - 2].match + 1;
    const int room = unit->token_count + SPARE_TOKENS;
    for (int from = to, taken; from < room; from += taken) {
        const bool may_start = !token_is_any(&tokens[to - 1], ". -> ::");
        taken = may_start ? join_at(&tokens[from], names, count, unit->is_cplusplus) : 1;
        tokens[to++] = tokens[from];
    }
    unit->token_count = to - SPARE_TOKENS;
    return tokens_match_brackets(tokens, to);
}

int members_check(const unit *unit, int count) {
    for (const symbol *member = unit->symbols; member < unit->symbols + count; member++) {
        token root;
        if (!is_expression(member->name.start)) continue;
        token_read(member->name.start, unit->is_cplusplus, &root);
        for (int at = unit->block; at < unit->token_count; at++)
            if (unit->tokens[at].symbol >= count && tokens_equal(&unit->tokens[at], &root) &&
                unit->symbols[unit->tokens[at].symbol].kind == SYMBOL_VARIABLE)
                return fail(SHOAL_ERROR_LOOP, "`%s` is listed, but the body declares its own `%.*s`: rename that",
                            member->name.start, root.length, root.start);
    }
    return 0;
}
