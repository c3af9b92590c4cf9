/* Initialisers. C++ wants designators in order, one level at a time, and none for arrays. */
#include <stdlib.h>

#include "dialect/translate.h"

enum { LARGEST_GAP = 1 << 16, LONGEST_TIGHT_STRING = 512 };

/* A declarator's type after `subscripts` subscripts. */
typedef struct type {
    int declarator, subscripts;
} type;

typedef enum form { SCALAR, ARRAY, RECORD, UNKNOWN } form;

/* Follows typedefs. `*record` is set for a struct or union. */
static form resolve(const unit *unit, type *of, int *record) {
    while (of->declarator != NONE) {
        const declarator *own = &unit->declarators[of->declarator];
        if (of->subscripts < own->dimensions) return ARRAY;
        if (own->is_pointer) return SCALAR;
        *record = own->specifiers.record;
        if (*record != NONE) return token_is(&unit->tokens[unit->records[*record].keyword], "enum") ? SCALAR : RECORD;
        if (own->specifiers.type_symbol == NONE) return own->specifiers.is_typeof ? UNKNOWN : SCALAR;
        *of = (type){unit->symbols[own->specifiers.type_symbol].declarator, 0};
    }
    return UNKNOWN;
}

static form form_of(const unit *unit, type of) {
    int record;
    return resolve(unit, &of, &record);
}

bool translate_is_array(const translator *t, int declarator) {
    return form_of(t->unit, (type){declarator, 0}) == ARRAY;
}

/* The record's first member after declarator `after`: with a name, the one of that name. */
static int find_member(const unit *unit, int record, int after, const token *name) {
    for (int k = after + 1; k < unit->declarator_count; k++) {
        const declarator *member = &unit->declarators[k];
        if (member->place != IN_RECORD || member->owner != record) continue;
        if (!name || (member->name != NONE && tokens_equal(&unit->tokens[member->name], name))) return k;
    }
    return NONE;
}

/* One item of a list, with the designators that are still to be read. */
typedef struct entry {
    int first, end;
    int64_t slot;           /* an index, or a member's declarator */
    int order, designators; /* how many have been read */
} entry;

typedef struct list {
    type type;
    form form;
    int record;
    entry *entries;
    int count;
} list;

static void write_list(translator *t, type of, entry *entries, int count);

static bool is_designated(const unit *unit, const entry *entry) {
    return token_is_any(&unit->tokens[entry->first], ". [");
}

static type type_at(const list *list, int64_t slot) {
    if (list->form == ARRAY) return (type){list->type.declarator, list->type.subscripts + 1};
    return (type){list->form == RECORD ? (int)slot : NONE, 0};
}

static void write_braces(translator *t, int open, type of) {
    const token *tokens = t->unit->tokens;
    const int close = tokens[open].match;
    entry *entries = malloc(sizeof *entries * (size_t)(close - open));
    if (!entries) {
        t->status = fail_host_memory();
        return;
    }
    int count = 0;
    for (int at = open + 1; at < close; at = entries[count++].end + 1)
        entries[count] = (entry){at, tokens_find(tokens, at, close, ","), 0, count, 0};
    write_list(t, of, entries, count);
    free(entries);
}

static void write_literals(translator *t, int first, int end) {
    for (const token *own = &t->unit->tokens[first]; own < &t->unit->tokens[end]; own++) {
        if (own->refusal) translate_refuse(t, "a device cannot use %s", own->refusal);
        text_print(t->out, "%.*s ", own->length, own->start);
    }
}

/* An array's extent, if the literals may leave no room in it for their final 0; otherwise 0. */
static int64_t tight_extent(const unit *unit, int first, int end, type of) {
    int record;
    if (resolve(unit, &of, &record) != ARRAY || form_of(unit, (type){of.declarator, of.subscripts + 1}) != SCALAR)
        return 0;
    const declarator *own = &unit->declarators[of.declarator];
    int open = own->name == NONE ? tokens_find(unit->tokens, own->first, own->end, "[") : own->name + 1;
    for (int k = 0; k < of.subscripts; k++) open = unit->tokens[open].match + 1;
    int64_t extent, length = 0;
    for (int at = first; at < end; at++) length += unit->tokens[at].length - 2;
    if (!unit_constant(unit, open + 1, unit->tokens[open].match, &extent)) return 0;
    return extent <= length && length <= LONGEST_TIGHT_STRING ? extent : 0;
}

/* A string stays bare unless it is known to initialise a pointer. C++ wants room for a final 0, so where there may be
   none it gets a list of characters. */
static void write_string(translator *t, int first, int end, type of) {
    const unit *unit = t->unit;
    int record;
    type resolved = of;
    const bool is_pointer =
        resolve(unit, &resolved, &record) == SCALAR && unit->declarators[resolved.declarator].is_pointer;
    const int64_t extent = t->device->dialect == DIALECT_CUDA ? tight_extent(unit, first, end, of) : 0;
    if (is_pointer && t->device->dialect == DIALECT_OPENCL && unit->tokens[first].statement == NONE) {
        text_print(t->out, "STRING_IN_TABLE(string%d) ", first);
        return;
    }
    text_add(t->out, extent > 0 ? "{ CHARACTER_AT(" : is_pointer ? "STRING(" : "");
    for (int k = 0; k == 0 || k < extent; k++) {
        if (k) text_add(t->out, ", CHARACTER_AT(");
        write_literals(t, first, end);
        if (extent > 0) text_print(t->out, ", %d)", k);
    }
    text_add(t->out, extent > 0 ? "} " : is_pointer ? ") " : "");
}

static void write_value(translator *t, int first, int end, type of) {
    const token *tokens = t->unit->tokens;
    int after = first;
    while (after < end && tokens[after].kind == TOKEN_STRING) after++;
    if (token_is(&tokens[first], "{")) {
        write_braces(t, first, of);
        first = end;
    } else if (after == end && first < end) {
        write_string(t, first, end, of);
        first = end;
    }
    translate_range(t, first, end);
}

/* Whether a value may be the start of an inner aggregate whose braces are left out. */
static bool may_spill(const unit *unit, const entry *entry, type of) {
    const token *value = &unit->tokens[entry->first];
    const form form = form_of(unit, of);
    return form != SCALAR && !token_is(value, "{") && !(form == ARRAY && value->kind == TOKEN_STRING);
}

static void write_in_order(translator *t, const list *list) {
    int64_t slot = NONE;
    bool is_lost = false;
    for (int k = 0; k < list->count && !t->status; k++) {
        if (list->form == RECORD && !is_lost) slot = find_member(t->unit, list->record, (int)slot, NULL);
        const type of = is_lost ? (type){NONE, 0} : type_at(list, slot);
        is_lost |= may_spill(t->unit, &list->entries[k], of);
        write_value(t, list->entries[k].first, list->entries[k].end, of);
        text_add(t->out, ", ");
    }
}

/* Gives each entry its slot, and takes its first designator off. False if a slot is not certain. */
static bool assign_slots(const unit *unit, list *list) {
    int64_t slot = NONE;
    bool may_continue = true;
    for (entry *own = list->entries; own < list->entries + list->count; own++) {
        const token *first = &unit->tokens[own->first];
        if (!is_designated(unit, own)) {
            if (!may_continue) return false;
            slot = list->form == ARRAY ? slot + 1 : find_member(unit, list->record, (int)slot, NULL);
        } else if (list->form == ARRAY) {
            if (!unit_constant(unit, own->first + 1, first->match, &slot) || slot > LARGEST_GAP) return false;
            own->first = first->match + 1;
        } else {
            slot = find_member(unit, list->record, NONE, first + 1);
            own->first += 2;
        }
        if (slot < 0 || (list->form == RECORD && unit->declarators[slot].name == NONE)) return false;
        own->first += token_is(&unit->tokens[own->first], "=");
        if (own->first > own->end || ++own->designators > C_NESTING) return false;
        own->slot = slot;
        own->order = (int)(own - list->entries);
        may_continue = !is_designated(unit, own) && !may_spill(unit, own, type_at(list, slot));
    }
    return true;
}

static int compare_entries(const void *a, const void *b) {
    const entry *x = a, *y = b;
    return x->slot != y->slot ? (x->slot > y->slot) - (x->slot < y->slot) : x->order - y->order;
}

static void write_sorted(translator *t, list *list) {
    const unit *unit = t->unit;
    qsort(list->entries, (size_t)list->count, sizeof(entry), compare_entries);
    int64_t position = 0;
    for (entry *own = list->entries, *end = own + list->count, *next; own < end && !t->status; own = next, position++) {
        for (next = own + 1; next < end && next->slot == own->slot; next++)
            if (!is_designated(unit, own) || !is_designated(unit, next))
                translate_refuse(t, "a device cannot initialise one element twice");
        if (list->form == RECORD) {
            text_add(t->out, ".");
            translate_name(t->out, &unit->tokens[unit->declarators[own->slot].name]);
            text_add(t->out, "= ");
        }
        if (list->form == ARRAY && t->device->dialect != DIALECT_CUDA)
            text_print(t->out, "[%lld] = ", (long long)own->slot);
        for (; list->form == ARRAY && t->device->dialect == DIALECT_CUDA && position < own->slot; position++)
            text_add(t->out, "{}, ");
        const type of = type_at(list, own->slot);
        if (is_designated(unit, own)) {
            write_list(t, of, own, (int)(next - own));
        } else if (may_spill(unit, own, of) && t->device->dialect == DIALECT_CUDA) {
            text_add(t->out, "{ ");
            write_value(t, own->first, own->end, of);
            text_add(t->out, "} ");
        } else {
            write_value(t, own->first, own->end, of);
        }
        text_add(t->out, ", ");
    }
}

static void write_list(translator *t, type of, entry *entries, int count) {
    list list = {.type = of, .entries = entries, .count = count};
    list.form = resolve(t->unit, &list.type, &list.record);
    bool has_designators = false;
    for (int k = 0; k < count; k++) has_designators |= is_designated(t->unit, &entries[k]);
    text_add(t->out, "{ ");
    if (!has_designators || t->device->dialect == DIALECT_CPU)
        write_in_order(t, &list);
    else if ((list.form == ARRAY || list.form == RECORD) && assign_slots(t->unit, &list))
        write_sorted(t, &list);
    else
        translate_refuse(t, "a device cannot follow this initialiser: give each inner struct or array its own braces, "
                            "and each index as a number or an enum constant");
    text_add(t->out, "} ");
}

int translate_initialiser(translator *t, int at, int declarator) {
    const token *tokens = t->unit->tokens;
    int end = tokens[at].match + 1;
    while (tokens[at].kind == TOKEN_STRING && tokens[end].kind == TOKEN_STRING) end++;
    write_value(t, at, end, (type){declarator, 0});
    return end;
}
