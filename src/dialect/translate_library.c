/* Names that the user did not declare: the C library's, and the forms that compilers expand them to. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "dialect/library.h"
#include "dialect/translate.h"

EMBEDDED(plain_c);

/* Whether the unit names an integer that a floating-point value could be converted to. A loop's counter that starts
   from a constant is taken to be none. */
static bool may_truncate(const unit *unit) {
    for (int at = 0; at < unit->token_count; at++) {
        const token *own = &unit->tokens[at], name = library_name(own);
        const bool is_counter = at >= 2 && token_is(own - 2, "for") && token_is(own + 2, "=") &&
                                own[3].kind == TOKEN_NUMBER && token_is(own + 4, ";");
        if (!is_counter &&
            (token_is_any(own, "char short int long signed unsigned enum __typeof__") || standard_type(own)))
            return true;
        if (token_is_any(&name, "lround llround lrint llrint lroundf llroundf lrintf llrintf abs labs llabs imaxabs"))
            return true;
    }
    return false;
}

void translate_library(translator *t) {
    text_print(t->out, "#define MAY_TRUNCATE %d\n",
               t->device->dialect == DIALECT_CPU && (t->writes_integers || may_truncate(t->unit)));
    text_print(t->out,
               "#define HOST_CPLUSPLUS %d\n#define HOST_CHAR_IS_SIGNED %d\ntypedef %s c_long;\ntypedef %s "
               "c_unsigned_long;\n%s",
               t->unit->is_cplusplus, (char)-1 < 0, sizeof(long) == 8 ? "i64" : "i32",
               sizeof(long) == 8 ? "u64" : "u32", plain_c_code);
    text_print(t->out, "typedef u%d c_size;\n", 8 * (int)sizeof(size_t));
    bool is_needed[PARTS + 1] = {[PART_CORE] = true};
    for (const token *own = t->unit->tokens; own->kind != TOKEN_END; own++) {
        if (!library_is_called(own)) continue;
        const token name = library_name(own);
        is_needed[library_part_of(&name)] = true;
    }
    if (is_needed[PART_MATHS])
        text_print(
            t->out,
            "#define HOST_ILOGB_ZERO %d\n#define HOST_ILOGB_NAN %d\n#define HOST_FLOAT_CLASSES %d, %d, %d, %d, %d\n",
            FP_ILOGB0, FP_ILOGBNAN, FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO);
    for (library_part part = PART_CORE; part < PARTS; part++)
        if (is_needed[part]) text_add(t->out, library_code(part));
}

/* Whether the function has a twin for floats, as ldexp has ldexpf and shoal_random_double has shoal_random_float. */
static bool takes_doubles(const token *name) {
    char twin[64];
    const int length = snprintf(twin, sizeof twin, "%.*sf", name->length, name->start);
    return token_is(name, "shoal_random_double") || library_part_of(&(token){.start = twin, .length = length}) != PARTS;
}

static int write_assertion(translator *t, int at) {
    const int close = t->unit->tokens[at + 1].match;
    if (token_is(&t->unit->tokens[at], "assert")) {
        text_add(t->out, "(");
        translate_range(t, at + 1, close + 1);
        text_add(t->out, "? (void)0 : ");
    } else {
        text_add(t->out, "(");
    }
    text_print(t->out, "(void)raise_fault(own_fault, %d, 0)) ", at);
    return close + 1;
}

/* NONE if the library has no such function. */
static int write_call(translator *t, int at) {
    const token name = library_name(&t->unit->tokens[at]);
    if (token_is_any(&name, ASSERTIONS)) return write_assertion(t, at);
    if (token_is_any(&name, PRINTERS)) return translate_print(t, at);
    const maths function = library_maths(name);
    if (function.arity) {
        if (!function.is_float) translate_need_doubles(t);
        text_print(t->out, "%s%d(%.*s, ", function.is_float ? "FLOAT" : "DOUBLE", function.arity, function.name.length,
                   function.name.start);
        return at + 2;
    }
    const big_function big = big_function_of(&name);
    if (big != BIG_NONE) {
        text_print(t->out, big == BIG_OVERLOADED ? "BIG_CALL(%.*s, " : "%.*s(", name.length, name.start);
        return at + 2;
    }
    if (library_part_of(&name) == PARTS) return NONE;
    if (takes_doubles(&name)) translate_need_doubles(t);
    text_print(t->out, " c_%.*s(", name.length, name.start);
    return at + 2;
}

static const char *cplusplus_constant(const token *name) {
    if (token_is_any(name, "nullptr __null")) return "NULL_POINTER";
    return token_is(name, "true") ? "((c_bool)1)" : token_is(name, "false") ? "((c_bool)0)" : NULL;
}

int translate_library_name(translator *t, int at) {
    const token *own = &t->unit->tokens[at];
    const char *spelling = standard_type(own);
    if (!spelling && t->unit->is_cplusplus) spelling = cplusplus_constant(own);
    if (spelling) {
        text_print(t->out, "%s ", spelling);
        return at + 1;
    }
    if (token_is_any(own, "_ISupper _ISlower _ISalpha _ISdigit _ISxdigit _ISspace _ISprint _ISgraph _ISblank _IScntrl "
                          "_ISpunct _ISalnum")) {
        text_print(t->out, "CLASS%.*s ", own->length, own->start);
        return at + 1;
    }
    const int after = token_is(own + 1, "(") ? write_call(t, at) : NONE;
    if (after != NONE) return after;
    translate_refuse_unknown(t, at);
    return at + 1;
}
