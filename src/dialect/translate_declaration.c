/* Declarations. */
#include <stdio.h>

#include "dialect/effects.h"
#include "dialect/translate.h"

/* C++ converts no `void *` by itself, so on CUDA it becomes a class that does. */
static bool is_any_pointer(const translator *t, const declarator *own) {
    return t->device->dialect == DIALECT_CUDA && own->specifiers.is_void && token_is(&t->unit->tokens[own->first], "*");
}

static void write_specifiers(translator *t, const declarator *own) {
    if (is_any_pointer(t, own)) {
        text_add(t->out, "any_pointer ");
        return;
    }
    for (int at = own->specifiers.first; at < own->specifiers.end && !t->status;) at = translate_token(t, at);
}

void translate_type_name(translator *t, int index) {
    const declarator *own = &t->unit->declarators[index];
    write_specifiers(t, own);
    translate_range(t, own->first + is_any_pointer(t, own), own->stop);
}

/* A literal's plain address may be no constant, so each string that a table may point to becomes a table too. */
static void write_strings_of_tables(translator *t, int first) {
    const token *tokens = t->unit->tokens;
    for (int index = first; index != NONE; index = t->unit->declarators[index].next)
        for (int at = t->unit->declarators[index].end; at < t->unit->declarators[index].stop; at++) {
            if (tokens[at].kind != TOKEN_STRING) continue;
            if (tokens[at - 1].kind != TOKEN_STRING) text_print(t->out, "TABLE(c_char) string%d[] = ", at);
            text_print(t->out, "%.*s%s", tokens[at].length, tokens[at].start,
                       tokens[at + 1].kind == TOKEN_STRING ? " " : ";\n");
        }
}

/* OpenCL keeps a table in an address space that no plain pointer reaches. Its type gets a name, so that
   translate_table can cast. */
static void write_opencl_tables(translator *t, int first) {
    write_strings_of_tables(t, first);
    text_add(t->out, "typedef ");
    write_specifiers(t, &t->unit->declarators[first]);
    text_print(t->out, "base%d;\n", first);
    for (int index = first; index != NONE; index = t->unit->declarators[index].next) {
        const declarator *own = &t->unit->declarators[index];
        if (own->name == NONE) continue;
        const token *name = &t->unit->tokens[own->name];
        if (name->refusal) translate_refuse(t, "a device cannot use %s", name->refusal);
        text_print(t->out, "typedef base%d ", first);
        translate_range(t, own->first, own->name);
        text_print(t->out, "table%d ", index);
        translate_range(t, own->name + 1, own->end);
        text_print(t->out, "; TABLE(table%d) ", index);
        translate_name(t->out, name);
        translate_range(t, own->end, own->stop);
        text_add(t->out, own->stop == own->end ? "= {0};\n" : ";\n");
    }
}

int translate_table(translator *t, int at) {
    const unit *unit = t->unit;
    const int index = unit->symbols[unit->tokens[at].symbol].declarator;
    const declarator *own = &unit->declarators[index];
    const bool is_number =
        own->specifiers.record == NONE && own->specifiers.type_symbol == NONE && !own->specifiers.is_typeof;
    const bool is_only_read = unit_subscripts(unit, at) >= own->dimensions && is_number && !unit_is_addressed(unit, at);
    const bool needs_cast = t->device->dialect == DIALECT_OPENCL && !is_only_read && !unit->tokens[at].is_unevaluated;
    if (needs_cast) text_print(t->out, "PLAIN_TABLE(table%d, ", index);
    translate_name(t->out, &unit->tokens[at]);
    if (needs_cast) text_add(t->out, ") ");
    return at + 1;
}

static void write_storage(translator *t, const declarator *own) {
    const bool is_opencl = t->device->dialect == DIALECT_OPENCL;
    if (own->specifiers.is_typedef)
        text_add(t->out, "typedef ");
    else if (own->is_function)
        text_add(t->out, "static inline ");
    else if (own->name != NONE && (own->place == AT_FILE_SCOPE || (own->specifiers.is_static && !is_opencl)))
        text_add(t->out, "static ");
    else if (own->specifiers.is_static && own->owner != NONE && t->unit->declarators[own->owner].is_pointer)
        translate_refuse(
            t,
            "OpenCL cannot keep a static table in a function that returns a pointer: move it to the top of the block");
    if (tokens_find(t->unit->tokens, own->specifiers.first, own->specifiers.end, "extern") < own->specifiers.end &&
        !own->is_function)
        translate_refuse(t, "a device cannot use an extern variable: list it with val() or in()");
}

/* Writes an array's declarator without its first extent: as one for the name `element` or, without that, as a pointer.
 */
static void write_element_declarator(translator *t, const declarator *own, const char *element) {
    const int first = own->first + is_any_pointer(t, own);
    const int open = own->name == NONE ? tokens_find(t->unit->tokens, first, own->end, "[") : own->name + 1;
    const int name = own->name == NONE ? open : own->name;
    translate_range(t, first, name);
    if (element) {
        text_add(t->out, element);
    } else {
        text_add(t->out, "(*");
        translate_range(t, name, open);
        text_add(t->out, ") ");
    }
    translate_range(t, t->unit->tokens[open].match + 1, own->stop);
}

/* A function that asserts is handed the place to report to. */
static void write_asserting_function(translator *t, const declarator *own) {
    const token *name = &t->unit->tokens[own->name];
    const int close = name[1].match;
    const bool has_parameters = close > own->name + 2 + token_is(name + 2, "void");
    translate_range(t, own->first + is_any_pointer(t, own), own->name);
    if (name->refusal) translate_refuse(t, "a device cannot use %s", name->refusal);
    translate_name(t->out, name);
    text_add(t->out, has_parameters ? "(fault *own_fault, " : "(fault *own_fault ");
    translate_range(t, has_parameters ? own->name + 2 : close, own->stop);
}

/* An array parameter is written as the pointer that it is: its first extent may be one that only C allows, and to
   NVIDIA's OpenCL only a `*` makes a plain pointer. For the same reason an array's typedef names its element too. */
static void write_declarator(translator *t, const declarator *own) {
    const unit *unit = t->unit;
    const bool is_cuda = t->device->dialect == DIALECT_CUDA;
    if (own->is_function && unit->symbols[unit->tokens[own->name].symbol].effects & EFFECT_ASSERTS)
        write_asserting_function(t, own);
    else if (own->place == IN_PARAMETERS && own->dimensions)
        write_element_declarator(t, own, NULL);
    else
        translate_range(t, own->first + is_any_pointer(t, own), own->stop);
    if (own->name == NONE || own->is_function) return;
    if (own->specifiers.is_typedef && own->dimensions && t->device->dialect == DIALECT_OPENCL) {
        char element[32];
        snprintf(element, sizeof element, "element%d ", own->name);
        text_add(t->out, ", ");
        write_element_declarator(t, own, element);
    }
    if (is_cuda && own->is_const && own->place <= IN_BLOCK && !own->specifiers.is_typedef && own->stop == own->end)
        text_add(t->out, "= {} ");
    if (is_cuda && own->place == IN_RECORD && own->dimensions && token_is(&unit->tokens[own->name + 2], "]"))
        translate_refuse(t, "CUDA cannot use a flexible array member: give it a size");
}

/* False unless the parameter is an array by way of a typedef. */
static bool write_named_array_parameter(translator *t, const declarator *own) {
    const declarator *array = own;
    while (!array->dimensions && !array->is_pointer && array->specifiers.type_symbol != NONE)
        array = &t->unit->declarators[t->unit->symbols[array->specifiers.type_symbol].declarator];
    if (array == own || !array->dimensions) return false;
    text_print(t->out, "%selement%d *", own->is_const ? "const " : "", array->name);
    translate_range(t, own->first, own->stop);
    return true;
}

int translate_declaration(translator *t, int at) {
    const unit *unit = t->unit;
    const int first = unit->tokens[at].declarator;
    const declarator *own = &unit->declarators[first], *last = own;
    while (last->next != NONE) last = &unit->declarators[last->next];
    translate_hoisted(t, at);
    const bool only_defines = own->first == own->stop && own->place != IN_PARAMETERS && own->specifiers.record != NONE;
    if (only_defines && translate_is_hoisted(unit, &unit->records[own->specifiers.record])) return last->stop + 1;
    if (own->place == AT_FILE_SCOPE && t->device->dialect == DIALECT_OPENCL && own->name != NONE && !own->is_function &&
        !own->specifiers.is_typedef) {
        write_opencl_tables(t, first);
        return last->stop + 1;
    }
    if (own->place == IN_PARAMETERS && t->device->dialect == DIALECT_OPENCL && write_named_array_parameter(t, own))
        return own->stop;
    write_storage(t, own);
    write_specifiers(t, own);
    for (const declarator *each = own; each; each = each == last ? NULL : &unit->declarators[each->next]) {
        if (each != own) text_add(t->out, ", ");
        write_declarator(t, each);
    }
    return last->stop;
}
