/* Names that the user did not declare: the C library's, and the forms that compilers expand them to. */
#include <stdio.h>
#include <string.h>

#include "dialect/translate.h"

EMBEDDED(libc);

/* The functions of math.h that take and give one floating type, by their number of arguments. The rest of the library
   is whatever libc.cl defines as c_NAME. */
static const char *const MATHS[] = {[1] = "sqrt cbrt exp exp2 expm1 log log2 log10 log1p logb sin cos tan asin acos "
                                          "atan sinh cosh tanh asinh acosh atanh "
                                          "erf erfc tgamma lgamma fabs floor ceil trunc round rint",
                                    [2] = "pow hypot atan2 fmod remainder fmin fmax fdim copysign nextafter",
                                    [3] = "fma"};

static bool write_maths(translator *t, token name) {
    for (int is_float = 0; is_float < 2; is_float++, name.length--) {
        for (int arity = 1; arity < COUNT_OF(MATHS); arity++) {
            if (!token_is_any(&name, MATHS[arity])) continue;
            if (!is_float) translate_need_doubles(t);
            text_print(t->out, "%s%d(%.*s, ", is_float ? "FLOAT" : "DOUBLE", arity, name.length, name.start);
            return true;
        }
        if (name.start[name.length - 1] != 'f') break;
    }
    return false;
}

static bool write_function(translator *t, const token *name) {
    char wanted[64];
    snprintf(wanted, sizeof wanted, " c_%.*s(", name->length > 40 ? 40 : name->length, name->start);
    if (!strstr(libc_code, wanted)) return false;
    text_add(t->out, wanted);
    return true;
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
    token name = *own;
    const int prefix = (int)strlen("__builtin_");
    if (name.length > prefix && strncmp(name.start, "__builtin_", (size_t)prefix) == 0)
        name.start += prefix, name.length -= prefix;
    const bool is_called = token_is(own + 1, "(");
    if (is_called && (write_maths(t, name) || write_function(t, &name))) return at + 2;

    if (is_called || own[1].kind == TOKEN_NAME)
        translate_refuse(
            t, "a device cannot see the %s `%.*s`: define it in a SHOAL_SHARED block, and list that with uses()",
            is_called ? "function" : "type", own->length, own->start);
    else
        translate_refuse(t,
                         token_is(own + 1, "[") ? "`%.*s` is not listed: add in(%.*s, count), or out() or inout()"
                                                : "`%.*s` is not listed: add val(%.*s)",
                         own->length, own->start, own->length, own->start);
    return at + 1;
}
