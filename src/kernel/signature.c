#include "kernel/signature.h"

#include <stdio.h>

#include "base/error.h"

lexeme outside_directives(lexeme at) {
    while (lexeme_starts_directive(at)) {
        do at = lexeme_after(at);
        while (!at.starts_line);
    }
    return at;
}

static bool take_spelled(lexeme *at, const char *prefix, shoal_type type, const char *suffix) {
    char spelling[32];
    snprintf(spelling, sizeof spelling, "%s%s%s", prefix, types[type].name, suffix);
    return lexeme_take(at, spelling);
}

/* A lone `long` is left out, since its width differs between platforms. */
shoal_type read_real_type(lexeme *at) {
    if (lexeme_take(at, "float")) return SHOAL_FLOAT32;
    if (lexeme_take(at, "double")) return SHOAL_FLOAT64;
    for (shoal_type type = SHOAL_INT8; type <= SHOAL_UINT64; type++)
        if (*at->start == *types[type].name && take_spelled(at, "", type, "_t")) return type;
    const bool is_unsigned = lexeme_take(at, "unsigned"), has_sign = is_unsigned || lexeme_take(at, "signed");
    const kind kind = is_unsigned ? KIND_UNSIGNED : KIND_SIGNED;
    if (has_sign && lexeme_take(at, "char")) return type_with(kind, 1);
    const bool is_short = lexeme_take(at, "short"), is_long = !is_short && lexeme_take(at, "long");
    if (is_long && !lexeme_take(at, "long")) return SHOAL_NO_TYPE;
    if (!lexeme_take(at, "int") && !has_sign && !is_short && !is_long) return SHOAL_NO_TYPE;
    return type_with(kind, is_short ? 2 : is_long ? 8 : 4);
}

/* Also reads the dialect's complex types and, for a pointer, its vectors, which give the type of their lanes. */
static shoal_type read_type(lexeme *at, bool *is_vector) {
    for (shoal_type type = SHOAL_INT8; type <= SHOAL_COMPLEX128; type++) {
        char lanes[16] = "";
        if (types[type].kind != KIND_COMPLEX) snprintf(lanes, sizeof lanes, "x%d", 16 / types[type].size);
        if (!take_spelled(at, "shoal_", type, lanes)) continue;
        *is_vector = *lanes;
        return type;
    }
    return read_real_type(at);
}

static shoal_type read_defined_type(lexeme *at, const char *defines, bool *is_vector) {
    for (lexeme own = lexeme_first(defines); own.kind != LEXEME_END; own = lexeme_after(own)) {
        if (!lexeme_starts_directive(own)) continue;
        const lexeme name = lexeme_after(lexeme_after(own));
        if (!lexemes_equal(name, *at)) continue;
        lexeme value = lexeme_after(name);
        const shoal_type type = read_type(&value, is_vector);
        *at = lexeme_after(*at);
        return value.starts_line ? type : SHOAL_NO_TYPE;
    }
    return read_type(at, is_vector);
}

static void skip_qualifiers(lexeme *at, parameter *parameter) {
    for (;;) {
        if (lexeme_take(at, "SHOAL_GLOBAL"))
            parameter->says_global = true;
        else if (!lexeme_take(at, "const") && !lexeme_take(at, "volatile") && !lexeme_take(at, "restrict"))
            return;
    }
}

static bool read_parameter(lexeme *at, const char *defines, parameter *read) {
    bool is_vector = false;
    *read = (parameter){.first = *at};
    skip_qualifiers(at, read);
    read->type = read_defined_type(at, defines, &is_vector);
    skip_qualifiers(at, read);
    read->is_array = lexeme_take(at, "*");
    skip_qualifiers(at, read);
    read->name = *at;
    *at = lexeme_after(*at);
    return read->type && read->name.kind == LEXEME_NAME && (read->is_array || !is_vector) &&
           (lexeme_is(*at, ",") || lexeme_is(*at, ")"));
}

static int find_kernel(signature *signature, const char *source, const char *name) {
    int found = 0;
    for (lexeme at = outside_directives(lexeme_first(source)); at.kind != LEXEME_END;
         at = outside_directives(lexeme_after(at))) {
        if (!lexeme_is(at, "SHOAL_KERNEL")) continue;
        lexeme own = lexeme_after(at);
        if (!lexeme_take(&own, "void") || own.kind != LEXEME_NAME || !lexeme_is(lexeme_after(own), "("))
            return fail(SHOAL_ERROR_SYNTAX, "source:%d: a kernel starts `SHOAL_KERNEL void name(`", at.line);
        if (!lexeme_is(own, name)) continue;
        if (found++)
            return fail(SHOAL_ERROR_SYNTAX,
                        "source:%d: a second kernel is named `%s`: rename it, or put #if in one body", at.line, name);
        signature->keyword = at;
        signature->name = own;
    }
    return found ? 0 : fail(SHOAL_ERROR_ARGUMENT, "the source has no `SHOAL_KERNEL void %s(...)`", name);
}

int signature_read(signature *signature, const char *source, const char *name, const char *defines) {
    TRY(find_kernel(signature, source, name));
    lexeme at = lexeme_after(lexeme_after(signature->name));
    signature->count = 0;
    do {
        if (signature->count == KERNEL_PARAMETERS)
            return fail(SHOAL_ERROR_LIMIT, "a kernel has %d parameters at most: put some in an array",
                        KERNEL_PARAMETERS);
        parameter *own = &signature->parameters[signature->count++];
        if (!read_parameter(&at, defines, own))
            return fail(SHOAL_ERROR_SYNTAX,
                        "source:%d: parameter %d of `%s` must be a number or a pointer, such as `int64_t n` or `const "
                        "float *x`, of a type that the dialect or the defines name",
                        own->first.line, signature->count, name);
    } while (lexeme_take(&at, ","));
    signature->body = lexeme_after(at);
    if (lexeme_is(signature->body, "{")) return 0;
    return fail(SHOAL_ERROR_SYNTAX, "source:%d: the body of `%s` must follow its parameters", at.line, name);
}
