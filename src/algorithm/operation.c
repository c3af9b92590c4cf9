#include "algorithm/operation.h"

#include <inttypes.h>
#include <string.h>

#include "algorithm/operation_helper.h"

EMBEDDED(operation);
EMBEDDED(body_random);

#define FACTS(code, names, operands, ...) {names, .arity = operands, FURTHER_FACTS(__VA_ARGS__)},
#define FURTHER_FACTS(rule, effort, ...) \
    rule, effort, { __VA_ARGS__ }
const operation_facts operations[OPERATION_COUNT] = {OPERATIONS(FACTS)};

static bool spells(const char *known, const char *name, int length) {
    return known && is_spelling_of(name, length, known);
}

int operation_named(const char *name, int length) {
    for (int k = 0; k < OPERATION_COUNT; k++)
        if (!operations[k].is_internal &&
            (spells(operations[k].name, name, length) || spells(operations[k].alias, name, length)))
            return k;
    return -1;
}

double operation_seconds(operation operation, shoal_type type) {
    static const double for_float32[] = {
        [SLIGHT] = 0.1e-9, [DIVIDES] = 0.3e-9, [SERIES] = 0.8e-9, [LENGTHY] = 1.5e-9, [SCALAR] = 8e-9};
    const effort effort = operation < OPERATION_COUNT ? operations[operation].effort : SLIGHT;
    const double seconds = for_float32[effort] * (types[type_of_parts(type)].size == 8 ? 2 : 1);
    if (types[type].kind == KIND_COMPLEX) return seconds * (effort == SLIGHT ? 4 : 15);
    return seconds;
}

/* C leaves a conversion undefined outside the integer's range, and processors differ there. The bounds are powers of
   two, which any real type holds exactly. */
static void write_saturation(text *source, const char *value, shoal_type to) {
    const bool is_signed = types[to].kind == KIND_SIGNED;
    const int bits = 8 * types[to].size - is_signed;
    const char *spelling = types[to].spelling;
    text_print(source, "const %s highest = 0x%" PRIx64 "; ", spelling, UINT64_MAX >> (64 - bits));
    text_print(source, "const int is_high = %s >= 0x1p%df, is_low = %s <= ", value, bits, value);
    if (is_signed)
        text_print(source, "-0x1p%df; ", bits);
    else
        text_add(source, "0; ");
    text_print(source, "const %s inside = (%s)(is_high | is_low | %s != %s ? 0 : %s); ", spelling, spelling, value,
               value, value);
    text_print(source, "return inside | (is_high ? highest : 0)%s;", is_signed ? " | (is_low ? ~highest : 0)" : "");
}

static void write_conversion(text *source, shoal_type from, shoal_type to) {
    const bool was_complex = types[from].kind == KIND_COMPLEX;
    const char *part = types[type_of_parts(to)].spelling, *real = was_complex ? "a.re" : "a";
    const char *guard = type_is_double(from) && type_of_parts(to) == SHOAL_FLOAT32 ? "NARROWED" : "";
    if (to == SHOAL_BOOL)
        text_add(source, was_complex ? "return a.re != 0 | a.im != 0;" : "return a != 0;");
    else if (types[to].kind == KIND_COMPLEX)
        text_print(source, "const %s z = {%s((%s)%s), %s((%s)%s)}; return z;", types[to].spelling, guard, part, real,
                   guard, part, was_complex ? "a.im" : "0");
    else if (type_is_integer(to) && types[from].kind >= KIND_REAL)
        write_saturation(source, real, to);
    else
        text_print(source, "return %s((%s)%s);", guard, part, real);
}

/* The vector code for a cast that would otherwise keep its loop scalar, or NULL. */
static const char *vector_cast(shoal_type from, shoal_type to) {
    if (!type_is_integer(from) || types[from].size < 8) return NULL;
    return to == SHOAL_FLOAT64 ? "OF(to_f64)(a)" : to == SHOAL_FLOAT32 ? "OF(to_f32)(a)" : NULL;
}

static void write_cast(text *source, const char *name, shoal_type from, shoal_type to) {
    const char *code = vector_cast(from, to);
    if (code) helpers_begin(source, code, from);
    text_print(source, "INLINE %s %s(%s a) { ", types[to].spelling, name, types[from].spelling);
    if (from == SHOAL_BOOL) text_add(source, "AS_INTEGER(a) ");
    if (code) text_print(source, "\n#if VECTOR_CASTS\nreturn %s;\n#endif\n", code);
    write_conversion(source, from, to);
    text_add(source, " }\n");
    if (code) helpers_end(source);
}

static void write_function(text *source, const char *name, const operation_facts *facts, shoal_type type,
                           shoal_type result) {
    const char *code = facts->code[types[type].kind];
    const bool doubts = strstr(code, "DOUBTING");
    helpers_begin(source, code, type);
    const bool is_long = facts->effort >= (types[type].kind == KIND_COMPLEX ? SERIES : LENGTHY);
    text_print(source, "%s %s %s(T a%s%s) { %sreturn %s; }\n", is_long ? "OUTLINED_ON_GPUS" : "INLINE",
               types[result].spelling, name, facts->arity == 2 ? ", T b" : "", doubts ? " DOUBTS" : "",
               type == SHOAL_BOOL && facts->arity == 2 ? "AS_INTEGER(a) AS_INTEGER(b) " : "", code);
    if (doubts)
        text_print(source, "#define %s(...) %s(__VA_ARGS__ DOUBTING)\n#define SOURCE_DOUBTS VECTOR_MATHS\n", name,
                   name);
    helpers_end(source);
}

void operation_write(text *source, const char *name, operation operation, shoal_type type, shoal_type result,
                     unsigned *helped) {
    enum { HAS_MACROS = 1, HAS_GENERATOR = 2 };
    const unsigned missing = (HAS_MACROS | (operation == OP_RANDOM_BITS ? HAS_GENERATOR : 0)) & ~*helped;
    if (missing & HAS_MACROS) text_add(source, operation_code);
    if (missing & HAS_GENERATOR) text_add(source, body_random_code);
    *helped |= missing;
    if (operation == OP_CAST)
        write_cast(source, name, type, result);
    else
        write_function(source, name, &operations[operation], type, result);
}
