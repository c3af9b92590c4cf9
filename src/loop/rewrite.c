/* Writes the body's uses of the names that clauses list, and checks its subscripts. */
#include "loop/generate.h"
#include "loop/results.h"
#include "loop/rules.h"

/* Writes the subscript that opens at `open`, for the axis of the clause named at `name`. Returns the next token.
   A failed subscript becomes 0. After an empty axis all must fail, since only that one element is there. */
static int write_subscript(translator *t, int name, int axis, int open, bool is_checked) {
    const int close = t->unit->tokens[open].match;
    text_add(t->out, is_checked ? "checked(own_fault, (i64)(" : "((i64)(");
    translate_range(t, open + 1, close);
    const int clause = t->unit->tokens[name].symbol;
    text_add(t->out, is_checked ? "), " : "))");
    for (int outer = 0; is_checked && outer < axis; outer++) text_print(t->out, "!extent%d_%d ? 0 : ", clause, outer);
    if (is_checked) text_print(t->out, "extent%d_%d, %d)", clause, axis, open);
    return close + 1;
}

/* p[r][c] becomes p[r * extent + c], and p[r] becomes (p + r * extent). An address may be one past the end. */
static int write_flattened(translator *t, const shoal_clause *clause, int name) {
    const request *request = t->context;
    const token *own = &t->unit->tokens[name];
    const bool is_row = unit_subscripts(t->unit, name) < clause->rank;
    const bool is_checked = request->form->checks && !own->is_unevaluated;
    const bool is_address = unit_is_addressed(t->unit, name) && !(request->form->body->effects & EFFECT_ATOMIC);
    int at = name + 1;
    text_add(t->out, "(");
    translate_name(t->out, own);
    text_print(t->out, "%s%.*s", is_row ? "+ " : "[", clause->rank - 1, "((");
    for (int k = 0; k < clause->rank; k++) {
        const bool is_last = k == clause->rank - 1;
        if (k) text_print(t->out, ") * EXTENT(extent%d_%d, %d) + ", own->symbol, k, is_last);
        if (!(is_row && is_last)) at = write_subscript(t, name, k, at, is_checked && !(is_last && is_address));
    }
    text_add(t->out, is_row ? "0) " : "]) ");
    return at;
}

static int write_memory(translator *t, const shoal_clause *clause, int at) {
    const request *request = t->context;
    const token *name = &t->unit->tokens[at];
    if (clause->rank == 1 && !token_is(name + 1, "[")) {
        translate_name(t->out, name);
        return at + 1;
    }
    if (body_can_flatten(request->form->body, clause, at)) return write_flattened(t, clause, at);
    text_print(t->out, "((PLAIN(%s", is_written(clause) ? "" : "const ");
    write_element_type(t->out, request->job, name->symbol);
    text_add(t->out, ") (*)");
    for (int k = 1; k < clause->rank; k++) text_print(t->out, "[%lld]", (long long)clause->shape[k]);
    text_add(t->out, ")");
    translate_name(t->out, name);
    text_add(t->out, ") ");
    return at + 1;
}

/* Writes what the statement [first, end) adds, whose operator is at `mark`. */
static void write_addend(translator *t, const shoal_clause *sum, int mark, int end) {
    const token *own = &t->unit->tokens[mark];
    text_print(t->out, "%c(%s)", *own->start, types[device_type(sum)].spelling);
    if (token_is_any(own, "++ --")) {
        text_add(t->out, "1");
        return;
    }
    text_add(t->out, type_is_integer(sum->type) ? "WHOLE((" : "((");
    translate_range(t, mark + 1, end);
    text_add(t->out, ")) ");
}

/* Bins are always checked: it costs little beside the addition, and they lie next to shoal's own memory. In `++h[k]`
   the operator is written already, and gets a spare variable to work on. */
static int write_sum(translator *t, const shoal_clause *sum, int at) {
    const token *name = &t->unit->tokens[at];
    int first, end;
    rules_find_part(t->unit, at, &first, &end);
    if (!sum->rank) {
        translate_name(t->out, name);
        if (!token_is_any(name + 1, "+= -=")) return at + 1;
        text_add(t->out, "+= ");
        write_addend(t, sum, at + 1, end);
        return end;
    }
    text_print(t->out, "%sADD_TO_%s(%d, ", first < at ? "spare, " : "", types[device_type(sum)].spelling, name->symbol);
    text_print(t->out, "%.*s", sum->rank - 1, "((");
    int after = at + 1;
    for (int axis = 0; axis < sum->rank; axis++) {
        if (axis) text_print(t->out, ") * extent%d_%d + ", name->symbol, axis);
        after = write_subscript(t, at, axis, after, true);
    }
    text_add(t->out, ", ");
    write_addend(t, sum, first < at ? first : after, end);
    text_add(t->out, ") ");
    return end;
}

/* shoal_emit(list, value) reads `(emitted = (value), shoal_append_(...))`. */
static int write_emit(translator *t, const shoal_clause *list, int at) {
    const token *name = &t->unit->tokens[at];
    if (!token_is(name - 1, "(") || !token_is(name + 1, "=") || !token_is(name + 2, "(")) {
        translate_refuse(t, "`%s` can only be filled by shoal_emit(%s, value)", list->name, list->name);
        return at + 1;
    }
    text_print(t->out, "EMIT_%s(%d, ", types[list->type].kind == KIND_REAL ? "REAL" : "WHOLE", name->symbol);
    write_element_type(t->out, ((const request *)t->context)->job, name->symbol);
    text_add(t->out, ", ");
    translate_range(t, at + 2, name[2].match + 1);
    text_add(t->out, ") ");
    return name[-1].match;
}

static void write_size(translator *t, const token *name, int subscripts) {
    text_add(t->out, "sizeof(");
    translate_name(t->out, name);
    while (subscripts--) text_add(t->out, "[0]");
    text_add(t->out, ")");
}

int rewrite_declared_subscripts(translator *t, int at) {
    const unit *unit = t->unit;
    const token *name = &unit->tokens[at];
    const int dimensions = unit->declarators[unit->symbols[name->symbol].declarator].dimensions,
              given = unit_subscripts(unit, at) - unit_is_addressed(unit, at);
    int open = at + 1;
    for (int axis = 0; axis < dimensions && axis < given; axis++, open = unit->tokens[open].match + 1) {
        text_add(t->out, "[checked(own_fault, (i64)(");
        translate_range(t, open + 1, unit->tokens[open].match);
        text_add(t->out, "), ");
        write_size(t, name, axis);
        text_add(t->out, " / ");
        write_size(t, name, axis + 1);
        text_print(t->out, ", %d)] ", open);
    }
    return open;
}

int rewrite_given(translator *t, int at) {
    const request *request = t->context;
    const token *name = &t->unit->tokens[at];
    const shoal_clause *clause = request->job->clauses[name->symbol];
    if (rules_exposes_member(t->unit, clause, at))
        translate_refuse(t, "`%s` is listed as read-only, but goes to a pointer that is not to const: add const%s",
                         clause->name, clause->rank ? ", or list it with out() or inout()" : ", or pass a copy");
    if (is_memory(clause)) return write_memory(t, clause, at);
    if (clause->kind == SHOAL_CLAUSE_SUM) return write_sum(t, clause, at);
    if (is_list(clause)) return write_emit(t, clause, at);
    if (is_extreme(clause) && is_follower(request->job->clauses[name->symbol + 1]) && token_is(name + 1, "="))
        text_print(t->out, "running->given%d_rank[lane] = %sposition_of(index, plan), ", name->symbol,
                   request->form->body->uses[name->symbol].latest_wins ? "UNCLAIMED - 1 - " : "");
    translate_name(t->out, name);
    return at + 1;
}
