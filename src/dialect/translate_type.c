/* Keywords and types. */
#include "dialect/translate.h"

static bool is_enum(const unit *unit, const record *record) { return token_is(&unit->tokens[record->keyword], "enum"); }

/* C++ scopes a tag inside its enclosing struct, and makes an enum a type apart: both are defined ahead instead. */
bool translate_is_hoisted(const unit *unit, const record *record) {
    return record->body != NONE && (is_enum(unit, record) || (record->is_nested && record->tag != NONE));
}

static void write_record_name(translator *t, int index) {
    const record *own = &t->unit->records[index];
    const token *keyword = &t->unit->tokens[own->keyword];
    if (is_enum(t->unit, own)) {
        text_print(t->out, "enum%d ", index);
        return;
    }
    text_print(t->out, "%.*s ", keyword->length, keyword->start);
    if (own->tag == NONE) return;
    text_print(t->out, "tag%d_", index);
    translate_name(t->out, &t->unit->tokens[own->tag]);
}

/* gcc and clang make an enum unsigned unless it has a negative constant. */
static void write_enum(translator *t, int index) {
    const token *tokens = t->unit->tokens;
    const int open = t->unit->records[index].body, close = tokens[open].match;
    text_add(t->out, "ENUM ");
    translate_range(t, open, close + 1);
    text_add(t->out, "; typedef ENUM_TYPE(HOST_CPLUSPLUS ");
    for (int at = open + 1; at < close; at = tokens_find(tokens, at, close, ",") + 1) {
        text_add(t->out, "|| 0 > ");
        translate_name(t->out, &tokens[at]);
    }
    text_print(t->out, ") enum%d;\n", index);
}

/* Definitions go in the order in which they end, so inner ones come first. */
void translate_hoisted(translator *t, int start) {
    const unit *unit = t->unit;
    for (int done = start;;) {
        int next = NONE, next_end = unit->token_count;
        for (int k = 0; k < unit->record_count; k++) {
            const record *own = &unit->records[k];
            if (own->hoist_to != start || !translate_is_hoisted(unit, own)) continue;
            const int end = unit->tokens[own->body].match;
            if (end > done && end < next_end) next = k, next_end = end;
        }
        if (next == NONE) return;
        if (is_enum(unit, &unit->records[next])) {
            write_enum(t, next);
        } else {
            write_record_name(t, next);
            translate_range(t, unit->records[next].body, next_end + 1);
            text_add(t->out, ";\n");
        }
        done = next_end;
    }
}

static int write_record(translator *t, int at) {
    const token *keyword = &t->unit->tokens[at];
    const int after = keyword->kind == TOKEN_TAG && keyword[1].kind == TOKEN_NAME ? at + 2 : at + 1;
    if (keyword->record == NONE ||
        (t->unit->records[keyword->record].body == NONE && !token_is_any(&t->unit->tokens[after], "* ;"))) {
        translate_refuse(t,
                         "`%.*s %.*s` is not defined where a device can see it: put it in a SHOAL_SHARED block, and "
                         "list that with uses()",
                         keyword->length, keyword->start, keyword[1].length, keyword[1].start);
        return after;
    }
    const record *own = &t->unit->records[keyword->record];
    write_record_name(t, keyword->record);
    if (own->body != after) return after;
    const int end = t->unit->tokens[after].match + 1;
    if (!translate_is_hoisted(t->unit, own)) translate_range(t, after, end);
    return end;
}

/* Writes the arithmetic type that the keywords from `at` on spell, at the host's width, and the qualifiers among them.
 */
static int write_arithmetic_type(translator *t, int at) {
    const token *tokens = t->unit->tokens;
    int end = at, longs = 0;
    for (; tokens[end].kind >= TOKEN_TYPE && tokens[end].kind <= TOKEN_STORAGE; end++) {
        longs += token_is(&tokens[end], "long");
        if (tokens[end].kind != TOKEN_TYPE) translate_keyword(t, end);
    }
#define HAS(word) (tokens_find(tokens, at, end, word) < end)
    const bool is_unsigned = HAS("unsigned");
    if (HAS("_Complex __int128"))
        translate_refuse(t, "a device cannot use %s", HAS("_Complex") ? "a complex number" : "__int128");
    if (HAS("double") && longs) translate_refuse(t, "a device cannot use long double: use double");
    if (HAS("double")) translate_need_doubles(t);
    const char *spelling = HAS("void")     ? "void"
                           : HAS("_Bool")  ? "c_bool"
                           : HAS("float")  ? "f32"
                           : HAS("double") ? "f64"
                                           : NULL;
    if (HAS("char")) spelling = is_unsigned ? "u8" : HAS("signed") ? "c_int8" : "c_char";
    if (spelling)
        text_print(t->out, "%s ", spelling);
    else
        text_print(t->out, "%c%d ", is_unsigned ? 'u' : 'i',
                   HAS("short") ? 16
                   : longs == 2 ? 64
                   : longs      ? 8 * (int)sizeof(long)
                                : 32);
#undef HAS
    return end;
}

static int write_attribute(translator *t, int at) {
    const token *tokens = t->unit->tokens;
    const int close = tokens[at + 1].match;
    if (!token_is(&tokens[at + 1], "(")) {
        translate_refuse(t, "`%.*s` needs a `(` after it", tokens[at].length, tokens[at].start);
        return at + 1;
    }
    if (token_is(&tokens[at], "_Alignas")) {
        text_add(t->out,
                 tokens[at + 1].declarator == NONE ? "__attribute__((aligned(" : "__attribute__((aligned(_Alignof ");
        translate_range(t, at + 1, close + 1);
        text_add(t->out, "))) ");
        return close + 1;
    }
    for (int k = at + 2; k < close; k++)
        if (tokens[k].kind != TOKEN_MARK &&
            !token_is_any(&tokens[k], "unused __unused__ fallthrough always_inline noinline const pure hot cold"))
            translate_refuse(t, "a device cannot use the attribute `%.*s`", tokens[k].length, tokens[k].start);
    return close + 1;
}

/* A comparison is an int in C and a bool in C++, and only sizeof and typeof can tell. */
static void check_operand_type(translator *t, int at) {
    const token *tokens = t->unit->tokens;
    while (token_is(&tokens[at + 1], "(") && tokens[at + 1].match == tokens[at].match - 1) at++;
    const int end = tokens[at].match > at ? tokens[at].match : at + 1;
    const bool languages_differ = t->unit->is_cplusplus != (t->device->dialect == DIALECT_CUDA);
    if (languages_differ && tokens_find(tokens, at + (end > at + 1), end, "< > <= >= == != && || ! ? ,") < end)
        translate_refuse(t, "a device cannot use the size or type of a comparison or a choice: name the type");
}

int translate_keyword(translator *t, int at) {
    const token *own = &t->unit->tokens[at];
    if (own->kind == TOKEN_TAG || own->kind == TOKEN_NAME) return write_record(t, at);
    if (own->kind == TOKEN_TYPE) return write_arithmetic_type(t, at);
    if (own->kind == TOKEN_ATTRIBUTE) return write_attribute(t, at);
    if (own->kind == TOKEN_SIZEOF || own->kind == TOKEN_TYPEOF) check_operand_type(t, at + 1);
    if (token_is_any(own, "_Generic __asm__ _Atomic _Thread_local") || (t->unit->is_cplusplus && token_is(own, "auto")))
        translate_refuse(t, "a device cannot use `%.*s`", own->length, own->start);

    /* The host has checked assertions. Storage classes are written with their declarations. */
    if (token_is(own, "_Static_assert") && own[1].match > at)
        return own[1].match + 1 + token_is(&t->unit->tokens[own[1].match + 1], ";");
    if (own->kind == TOKEN_STORAGE || token_is(own, "restrict")) return at + 1;
    if (own->kind == TOKEN_SIZEOF && sizeof(size_t) == 4) text_add(t->out, "(c_size)"); /* a card's may be wider */
    if (own->kind == TOKEN_TYPEOF)
        text_add(t->out, own[1].declarator == NONE ? "TYPE_OF" : "SAME_TYPE");
    else
        text_print(t->out, "%.*s ", own->length, own->start);
    return at + 1;
}
