#include "algorithm/operation.h"

#include <string.h>

EMBEDDED(integer);
EMBEDDED(real);
EMBEDDED(complex);

#define FACTS(code, name, arity, rule, ...) {name, arity, rule, {__VA_ARGS__}},
const operation_facts operations[OPERATION_COUNT] = {OPERATIONS(FACTS)};

static void write_cast(text *source, shoal_type from, shoal_type to) {
    const bool was_complex = types[from].kind == KIND_COMPLEX;
    const char *part = types[type_of_parts(to)].spelling;
    if (types[to].kind == KIND_COMPLEX)
        text_print(source, "const %s z = {(%s)%s, (%s)%s}; return z;", types[to].spelling, part,
                   was_complex ? "a.re" : "a", part, was_complex ? "a.im" : "0");
    else
        text_print(source, "return (%s)a;", part);
}

void operation_write(text *source, const char *name, operation operation, shoal_type type, shoal_type result,
                     unsigned *helped) {
    const kind kind = types[type].kind;
    const char *code = operation == OP_CAST ? NULL : operations[operation].code[kind];
    if (code) {
        text_print(source,
                   "#undef T\n#undef OF\n#undef WRAP\n#undef PART\n#define T %s\n#define OF(name) name##_%s\n"
                   "#define WRAP(x) ((%s)(x))\n#define PART %s\n",
                   types[type].spelling, types[type].spelling, types[type].size == 8 ? "u64" : "u32",
                   types[type_of_parts(type)].spelling);
        if (strstr(code, "OF(") && !(*helped >> type & 1)) {
            text_add(source, kind == KIND_COMPLEX ? complex_code : kind == KIND_REAL ? real_code : integer_code);
            *helped |= 1u << type;
        }
    }
    text_print(source, "INLINE %s %s(%s a", types[result].spelling, name, types[type].spelling);
    if (code && operations[operation].arity == 2) text_print(source, ", %s b", types[type].spelling);
    text_add(source, ") { ");
    if (code)
        text_print(source, "return %s;", code);
    else
        write_cast(source, type, result);
    text_add(source, " }\n");
}
