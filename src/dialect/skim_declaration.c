#include "dialect/skim.h"

static bool names_type(const skimmer *s, const token *name) {
    if (name->kind != TOKEN_NAME) return false;
    const int found = skim_find_symbol(s, name);
    if (found != NONE) return s->unit->symbols[found].kind == SYMBOL_TYPE;
    return standard_type(name) || (s->unit->is_cplusplus && skim_find_tag(s, name) != NONE);
}

bool skim_sees_declaration(const skimmer *s, int at) {
    const token *first = &s->tokens[at];
    while (token_is(first, "__extension__")) first++;
    if (s->unit->is_cplusplus && token_is(first, "std") && token_is(first + 1, "::")) first += 2;
    return (first->kind >= TOKEN_TYPE && first->kind <= TOKEN_ATTRIBUTE) || names_type(s, first);
}

static symbol *declare(skimmer *s, symbol_kind kind, int name, int declarator) {
    int index = kind == SYMBOL_FUNCTION ? skim_find_symbol(s, &s->tokens[name]) : NONE;
    if (index == NONE || s->unit->symbols[index].kind != SYMBOL_FUNCTION) {
        index = s->visible[s->visible_count++] = s->unit->symbol_count++;
        s->unit->symbols[index] = (symbol){kind, s->tokens[name], .declarator = declarator};
    }
    s->tokens[name].symbol = index;
    return &s->unit->symbols[index];
}

static void skim_enumerators(skimmer *s, int open) {
    bool is_known = true;
    int64_t value = 0;
    for (int at = open + 1, close = s->tokens[open].match; at < close; value++) {
        const int stop = tokens_find(s->tokens, at, close, ",");
        skim_expression(s, at + 1, stop);
        if (stop > at + 1) is_known = unit_constant(s->unit, at + 2, stop, &value) && value <= INT32_MAX;
        if (!is_known) value = 0;
        symbol *constant = declare(s, SYMBOL_CONSTANT, at, NONE);
        constant->has_value = is_known;
        constant->value = value;
        at = stop + 1;
    }
}

static void skim_members(skimmer *s, int index, int open) {
    const int outer = s->record, close = s->tokens[open].match;
    if (close == open + 1) s->tokens[open].refusal = "an empty struct";
    s->record = index;
    for (int at = open + 1; at < close;) {
        if (skim_sees_declaration(s, at)) {
            at = skim_declaration(s, at, close, IN_RECORD);
        } else {
            const int stop = tokens_find(s->tokens, at, close, ";");
            skim_expression(s, at, stop);
            at = stop + 1;
        }
    }
    s->record = outer;
}

static int skim_record(skimmer *s, int keyword, specifiers *read) {
    token *tokens = s->tokens;
    const int tag = tokens[keyword + 1].kind == TOKEN_NAME ? keyword + 1 : NONE, body = keyword + 1 + (tag != NONE);
    const bool is_defined = token_is(&tokens[body], "{");
    int index = tag == NONE ? NONE : skim_find_tag(s, &tokens[tag]);
    if (index == NONE || (is_defined && s->unit->records[index].body != NONE)) {
        index = s->unit->record_count++;
        s->unit->records[index] = (record){keyword, tag, NONE, NONE, false};
        if (tag != NONE) s->tags[s->tag_count++] = index;
    }
    read->record = tokens[keyword].record = index;
    if (tag == NONE && !is_defined) tokens[keyword].refusal = "an attribute on a struct, union or enum";
    if (!is_defined) return body;
    s->unit->records[index] = (record){keyword, tag, body, s->outermost, s->record != NONE};
    if (token_is(&tokens[keyword], "enum"))
        skim_enumerators(s, body);
    else
        skim_members(s, index, body);
    return tokens[body].match + 1;
}

/* Reads `keyword(...)`. */
static int skim_bracketed(skimmer *s, int at) {
    const int end = s->tokens[at + 1].match > at ? s->tokens[at + 1].match + 1 : at + 1;
    if (!token_is(&s->tokens[at], "__attribute__")) skim_expression(s, at, end);
    return end;
}

static int skim_specifiers(skimmer *s, int at, int limit, specifiers *read) {
    *read = (specifiers){.first = at, .record = NONE, .type_symbol = NONE};
    for (bool has_type = false; at < limit;) {
        token *own = &s->tokens[at];
        if (s->unit->is_cplusplus && token_is(own, "std") && token_is(own + 1, "::")) {
            at = own->resume = at + 2;
            continue;
        }
        const bool is_named = !has_type && names_type(s, own);
        if (!is_named && !has_type && own->kind == TOKEN_NAME &&
            (own[1].kind == TOKEN_NAME || token_is(own + 1, "*"))) {
            has_type = true; /* one that no block defines, which the translator refuses by its name */
            at++;
            continue;
        }
        if (!is_named && (own->kind < TOKEN_TYPE || own->kind > TOKEN_ATTRIBUTE)) break;
        if (is_named) {
            read->type_symbol = own->symbol = skim_find_symbol(s, own);
            if (own->symbol != NONE)
                read->is_const |= s->unit->declarators[s->unit->symbols[own->symbol].declarator].is_const;
            if (own->symbol == NONE && !standard_type(own)) read->record = own->record = skim_find_tag(s, own);
        }
        has_type |= is_named || own->kind == TOKEN_TYPE || own->kind == TOKEN_TAG || own->kind == TOKEN_TYPEOF;
        read->is_typedef |= token_is(own, "typedef");
        read->is_static |= token_is(own, "static");
        read->is_const |= token_is(own, "const");
        read->is_void |= token_is(own, "void");
        read->is_typeof |= own->kind == TOKEN_TYPEOF;
        at = own->kind == TOKEN_TAG      ? skim_record(s, at, read)
             : own->kind >= TOKEN_TYPEOF ? skim_bracketed(s, at)
                                         : at + 1;
    }
    return read->end = at < limit ? at : limit;
}

/* A parameter's first extent means nothing in C. Others must be constant. */
static void skim_extent(skimmer *s, int open, bool is_dropped) {
    token *tokens = s->tokens;
    const int close = tokens[open].match;
    skim_expression(s, open + 1, close);

    for (int at = open + 1; at < close && !is_dropped; at++) {
        if (tokens[at].symbol == NONE || tokens[at].is_unevaluated) continue;
        const symbol *used = &s->unit->symbols[tokens[at].symbol];
        if (used->has_value) tokens[at].role = ROLE_EXTENT;
        if (used->kind == SYMBOL_GIVEN ||
            (used->kind == SYMBOL_VARIABLE && !s->unit->declarators[used->declarator].is_const))
            tokens[open].refusal =
                "a variable-length array (give it a constant size: a macro, or an enum in a SHOAL_SHARED block)";
    }
}

static void skim_parameters(skimmer *s, int open) {
    for (int at = open + 1, close = s->tokens[open].match; at < close;) {
        if (token_is(&s->tokens[at], "...")) s->tokens[at].refusal = "a function with a variable number of arguments";
        const int stop = tokens_find(s->tokens, at, close, ",");
        if (skim_sees_declaration(s, at)) skim_declaration(s, at, stop, IN_PARAMETERS);
        at = stop + 1;
    }
}

/* Reads a declarator up to its parameters, if it has any. */
static int skim_declarator(skimmer *s, int at, int limit, declarator *read) {
    token *tokens = s->tokens;
    for (; at < limit && (token_is(&tokens[at], "*") || tokens[at].kind == TOKEN_QUALIFIER); at++) {
        read->is_pointer |= token_is(&tokens[at], "*");
        read->is_const = token_is(&tokens[at], "const") || (read->is_const && !token_is(&tokens[at], "*"));
    }
    const bool is_nested = at < limit && token_is(&tokens[at], "(") && token_is(&tokens[at + 1], "*");
    if (is_nested) {
        skim_declarator(s, at + 1, tokens[at].match, read);
        at = tokens[at].match + 1;
        if (token_is(&tokens[at], "(")) tokens[at].refusal = "a function pointer";
    } else if (at < limit && tokens[at].kind == TOKEN_NAME && read->place != IN_TYPE_NAME) {
        read->name = at++;
    }
    for (; at < limit && token_is(&tokens[at], "["); at = tokens[at].match + 1) {
        skim_extent(s, at, read->place == IN_PARAMETERS && !is_nested && !read->dimensions);
        read->dimensions += !is_nested;
    }
    return at;
}

static int skim_function(skimmer *s, int index, int open, int limit) {
    declarator *own = &s->unit->declarators[index];
    symbol *function = declare(s, SYMBOL_FUNCTION, own->name, index);
    if (own->place != AT_FILE_SCOPE || own->specifiers.is_typedef)
        s->tokens[open].refusal = "a function that is not at the top of a SHOAL_SHARED block";
    const scope outside = scope_open(s);
    const int outer = s->function;
    s->function = index;
    skim_parameters(s, open);
    own->is_function = true;
    own->stop = own->end = s->tokens[open].match + 1;
    while (own->end < limit && token_is(&s->tokens[own->end], "__attribute__"))
        own->stop = own->end = skim_bracketed(s, own->end);
    if (own->place == AT_FILE_SCOPE && own->end < limit && !token_is_any(&s->tokens[own->end], "{ , ;")) {
        s->tokens[own->name].refusal = "an old-style function definition";
        own->stop = own->end = tokens_find(s->tokens, own->end, limit, "{");
    }
    if (own->end < limit && token_is(&s->tokens[own->end], "{")) {
        function->declarator = index;
        own->stop = skim_statement(s, own->end, limit);
    }
    s->function = outer;
    scope_close(s, outside);
    return own->stop;
}

static int skim_object(skimmer *s, int index, int at, int limit) {
    declarator *own = &s->unit->declarators[index];
    token *tokens = s->tokens;
    while (at < limit && token_is(&tokens[at], "__attribute__")) at = skim_bracketed(s, at);
    own->end = at;
    if (own->name != NONE && own->place == AT_FILE_SCOPE && !own->specifiers.is_typedef &&
        skim_find_symbol(s, &tokens[own->name]) != NONE)
        tokens[own->name].refusal = "a table that is declared twice";
    if (own->name != NONE && own->place == IN_RECORD)
        tokens[own->name].role = ROLE_MEMBER;
    else if (own->name != NONE)
        declare(s,
                own->specifiers.is_typedef    ? SYMBOL_TYPE
                : own->place == AT_FILE_SCOPE ? SYMBOL_TABLE
                                              : SYMBOL_VARIABLE,
                own->name, index);

    own->stop = tokens_find(tokens, at, limit, ", ;");
    if (own->stop > at && !tokens[at].refusal &&
        (!token_is(&tokens[at], "=") || own->place == IN_RECORD || own->place == IN_PARAMETERS))
        tokens[at].refusal = token_is(&tokens[at], ":") ? "a bit-field" : "this form of declaration";
    skim_expression(s, at, own->stop);
    if (own->stop > at + 1 && (token_is(&tokens[at + 1], "{") ||
                               (tokens[at + 1].kind == TOKEN_STRING && tokens[own->stop - 1].kind == TOKEN_STRING)))
        tokens[at + 1].declarator = index;
    if (own->is_const && !own->is_pointer && own->stop > at && own->name != NONE && own->place <= IN_BLOCK) {
        symbol *constant = &s->unit->symbols[tokens[own->name].symbol];
        constant->has_value =
            unit_constant(s->unit, at + 1, own->stop, &constant->value) && constant->value <= INT32_MAX;
    }
    if (own->place == IN_BLOCK && own->specifiers.is_static && !own->is_const && own->name != NONE)
        tokens[own->name].refusal = "a static variable that is not const";
    return own->stop;
}

int skim_declaration(skimmer *s, int at, int limit, place place) {
    if (!skim_deeper(s)) return limit;
    const int outermost = s->outermost, first = at;
    if (outermost == NONE) s->outermost = at;
    specifiers specifiers;
    at = skim_specifiers(s, at, limit, &specifiers);
    for (int *link = &s->tokens[first].declarator;;) {
        const int index = *link = s->unit->declarator_count++;
        declarator *own = &s->unit->declarators[index];
        *own = (declarator){specifiers,
                            place,
                            place == IN_RECORD ? s->record : s->function,
                            .first = at,
                            .name = NONE,
                            .next = NONE,
                            .is_const = specifiers.is_const};
        link = &own->next;
        at = skim_declarator(s, at, limit, own);
        const bool is_function = at < limit && own->name == at - 1 && token_is(&s->tokens[at], "(");
        at = is_function ? skim_function(s, index, at, limit) : skim_object(s, index, at, limit);
        if (at >= limit || (is_function && own->stop > own->end)) break;
        if (!token_is_any(&s->tokens[at], ", ;")) {
            s->tokens[at].refusal = "this form of declaration";
            break;
        }
        if (token_is(&s->tokens[at++], ";")) break;
    }
    s->outermost = outermost;
    s->depth--;
    return at < limit ? at : limit;
}
