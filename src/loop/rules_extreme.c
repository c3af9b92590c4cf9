/* Threads each keep their own minimum or maximum, and the most extreme wins. That is the serial answer only if the
   body really takes an extreme, in the listed direction, and learns nothing else from the variable. The forms are:

       if (v < low) low = v;       low = v < low ? v : low;       low = fmin(low, v);

   with either order of operands, <= for <, further conditions joined by &&, or a user's function of the second form.
   Variables that travel with an extreme are assigned beside it, in the first form only. */
#include "loop/rules.h"

typedef struct span {
    int first, end;
} span;

typedef struct matcher {
    const unit *unit;
    const token *tokens;
    int symbol;
    bool is_minimum;
    int followers; /* the symbols after its own */
} matcher;

static span bare(const matcher *m, span s) {
    while (s.first < s.end && token_is(&m->tokens[s.first], "(") && m->tokens[s.first].match == s.end - 1)
        s = (span){s.first + 1, s.end - 1};
    return s;
}

static span without_cast(const matcher *m, span s) {
    s = bare(m, s);
    const token *first = &m->tokens[s.first];
    return token_is(first, "(") && first->declarator != NONE ? bare(m, (span){first->match + 1, s.end}) : s;
}

static int find(const matcher *m, span s, const char *marks) { return tokens_find(m->tokens, s.first, s.end, marks); }

static int mentions(const matcher *m, span s) {
    int count = 0;
    for (int at = s.first; at < s.end; at++)
        count += m->tokens[at].symbol >= m->symbol && m->tokens[at].symbol <= m->symbol + m->followers;
    return count;
}

static bool is_variable(const matcher *m, span s) {
    s = bare(m, s);
    return s.end == s.first + 1 && m->tokens[s.first].symbol == m->symbol;
}

static bool is_same_value(const matcher *m, span a, span b) {
    a = without_cast(m, a);
    b = without_cast(m, b);
    if (a.end - a.first != b.end - b.first || find(m, a, "++ -- =") < a.end) return false;
    for (int k = 0; k < a.end - a.first; k++)
        if (!tokens_equal(&m->tokens[a.first + k], &m->tokens[b.first + k])) return false;
    return true;
}

/* Matches a comparison of the variable with a candidate. `*replaces` says whether truth means the candidate is better.
 */
static bool match_comparison(const matcher *m, span s, span *candidate, bool *replaces) {
    s = bare(m, s);
    const int mark = find(m, s, "< <= > >=");
    const span left = {s.first, mark}, right = {mark + 1, s.end};
    if (mark == s.end || find(m, right, "< <= > >=") < s.end || find(m, s, "== != & | ^ && || ? = ,") < s.end ||
        mentions(m, s) != 1)
        return false;
    *candidate = is_variable(m, left) ? right : left;
    *replaces = ((*m->tokens[mark].start == '<') == is_variable(m, right)) == m->is_minimum;
    return is_variable(m, left) || is_variable(m, right);
}

static bool match_choice(const matcher *m, span s, span *candidate) {
    s = bare(m, s);
    const int question = find(m, s, "?"), colon = find(m, s, ":");
    bool replaces;
    if (colon == s.end || question > colon || !match_comparison(m, (span){s.first, question}, candidate, &replaces))
        return false;
    const span yes = {question + 1, colon}, no = {colon + 1, s.end};
    return is_same_value(m, *candidate, replaces ? yes : no) && is_variable(m, replaces ? no : yes);
}

/* Whether a function is `return a < b ? a : b;` of its two parameters, in the wanted direction. */
static bool is_extreme_function(const matcher *m, const token *name) {
    if (name->symbol == NONE) return token_is_any(name, m->is_minimum ? "fmin fminf min" : "fmax fmaxf max");
    const symbol *callee = &m->unit->symbols[name->symbol];
    if (callee->kind != SYMBOL_FUNCTION) return false;
    const declarator *function = &m->unit->declarators[callee->declarator];
    const int close = m->tokens[function->name + 1].match, comma = find(m, (span){function->name + 2, close}, ",");
    const span value = {function->end + 2, function->stop - 2};
    if (comma == close || value.first >= value.end || !token_is(&m->tokens[function->end + 1], "return")) return false;
    const matcher first = {m->unit, m->tokens, m->tokens[comma - 1].symbol, m->is_minimum, 0};
    const matcher second = {m->unit, m->tokens, m->tokens[close - 1].symbol, m->is_minimum, 0};
    span candidate;
    return match_choice(&first, value, &candidate) && is_variable(&second, candidate);
}

/* Matches the variable, or the extreme of such a value and another. */
static bool match_extreme(const matcher *m, span s) {
    s = without_cast(m, s);
    span candidate;
    if (is_variable(m, s) || match_choice(m, s, &candidate)) return true;
    if (m->tokens[s.first].resume != NONE) s.first = m->tokens[s.first].resume;
    if (!token_is(&m->tokens[s.first + 1], "(") || m->tokens[s.first + 1].match != s.end - 1 ||
        !is_extreme_function(m, &m->tokens[s.first]))
        return false;
    const int comma = find(m, (span){s.first + 2, s.end - 1}, ",");
    const span left = {s.first + 2, comma}, right = {comma + 1, s.end - 1};
    return mentions(m, left) ? !mentions(m, right) && match_extreme(m, left) : match_extreme(m, right);
}

/* Matches a condition whose last term compares the variable with a better candidate. Later terms would run or not
   according to the variable, so they may have no effects. */
static bool match_guard(const matcher *m, span s, span *candidate) {
    s = bare(m, s);
    if (mentions(m, s) != 1 || find(m, s, "|| ? , =") < s.end) return false;
    span term = {s.first, find(m, s, "&&")};
    while (!mentions(m, term)) term = (span){term.end + 1, find(m, (span){term.end + 1, s.end}, "&&")};
    for (int at = term.end; at < s.end; at++)
        if (token_is_any(&m->tokens[at], "= ++ -- += -=")) return false;
    bool replaces;
    return match_comparison(m, term, candidate, &replaces) && replaces;
}

/* The action assigns the candidate to the variable, a value to each follower, and nothing else. */
static bool match_action(const matcher *m, span action, span candidate) {
    uint64_t assigned = 0;
    for (int at = action.first, end; at < action.end; at = end + 1) {
        end = find(m, (span){at, action.end}, ", ;");
        const int place = m->tokens[at].symbol - m->symbol;
        const span value = {at + 2, end};
        if (place < 0 || place > m->followers || !token_is(&m->tokens[at + 1], "=") || mentions(m, value)) return false;
        if (place ? find(m, value, "= ++ -- += -=") < end : !is_same_value(m, candidate, value)) return false;
        assigned |= (uint64_t)1 << place;
    }
    return assigned == UINT64_MAX >> (63 - m->followers);
}

static bool match_if(const matcher *m, const statement *own) {
    if (own->kind != STATEMENT_IF || own->has_else) return false;
    const int close = m->tokens[own->first + 1].match;
    span action = {close + 1, own->end}, candidate;
    if (token_is(&m->tokens[action.first], "{")) action = (span){action.first + 1, action.end - 1};
    return match_guard(m, (span){own->first + 2, close}, &candidate) && match_action(m, action, candidate);
}

bool rules_replaces_ties(const unit *unit, int at) {
    int before = at - 1, after = at + 1;
    unit_skip_parentheses(unit, &before, &after);
    return token_is_any(&unit->tokens[before], "<= >=") || token_is_any(&unit->tokens[after], "<= >=");
}

/* With followers, a tie matters, and so every comparison must settle it the same way. */
static bool settles_ties_alike(const matcher *m) {
    int kinds = 0;
    for (int at = m->unit->block; at < m->unit->token_count; at++)
        if (m->tokens[at].symbol == m->symbol && !token_is(&m->tokens[at + 1], "="))
            kinds |= 1 << rules_replaces_ties(m->unit, at);
    return !m->followers || kinds != 3;
}

int rules_check_extreme(const unit *unit, const job *job, int at) {
    matcher m = {unit, unit->tokens, unit->tokens[at].symbol, false, 0};
    while (is_follower(job->clauses[m.symbol])) m.symbol--;
    while (is_follower(job->clauses[m.symbol + m.followers + 1])) m.followers++;
    m.is_minimum = job->clauses[m.symbol]->kind == SHOAL_CLAUSE_MINIMUM;
    span part;
    if (!m.followers && rules_find_part(unit, at, &part.first, &part.end) && m.tokens[part.first].symbol == m.symbol &&
        token_is(&m.tokens[part.first + 1], "=") && match_extreme(&m, (span){part.first + 2, part.end}))
        return 0;
    for (int k = unit->tokens[at].statement, steps = 0; k != NONE && steps < 3; k = unit->statements[k].parent, steps++)
        if (match_if(&m, &unit->statements[k]) && settles_ties_alike(&m)) return 0;

    const char *name = job->clauses[m.symbol]->name, *kind = m.is_minimum ? "minimum" : "maximum";
    const char sign = m.is_minimum ? '<' : '>';
    const token *use = &m.tokens[at];
    if (!m.followers && token_is_any(use + 1, "= |= &=") && token_is_any(use + 2, "0 1 true false") &&
        token_is(use + 3, ";"))
        return fail(SHOAL_ERROR_LOOP,
                    "`%s` is a %s, but is set as a flag: count instead, with an int in sum(%s) and `%s++;`", name, kind,
                    name, name);
    if (m.followers)
        return fail(SHOAL_ERROR_LOOP,
                    "`%s` is a %s, which has no value until the loop ends: use it and all that travel with it only as "
                    "`if (v %c %s) { %s = v; %s = ...; }`, with no else",
                    name, kind, sign, name, name, job->clauses[m.symbol + 1]->name);
    return fail(SHOAL_ERROR_LOOP,
                "`%s` is a %s, which has no value until the loop ends: use it only as `if (v %c %s) %s = v;`, with no "
                "else, or as `%s = %s(%s, v);`",
                name, kind, sign, name, name, name, m.is_minimum ? "fmin" : "fmax", name);
}
