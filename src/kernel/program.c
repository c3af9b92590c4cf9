#include "kernel/program.h"

#include <string.h>

#include "dialect/big.h"
#include "dialect/prelude.h"

EMBEDDED(kernel_dialect);
EMBEDDED(kernel_atomics);
EMBEDDED(kernel_collectives);

/* The types and functions that the preludes declare, which get other names here so that a user may have these. */
static const char PRELUDE_NAMES[] =
    "i8 i16 i32 i64 u8 b8 u16 u32 u64 f32 f64 c64 c128 smaller shuffled divisor divide_i32 divide_i64";

/* Good names in C that a device's own language has taken. */
static const char *const TAKEN_NAMES[] = {
    [DIALECT_CUDA] = "class new delete this template typename namespace using operator private protected public friend "
                     "virtual try catch throw export explicit mutable concept requires",
    [DIALECT_OPENCL] = "kernel global local constant private generic half pipe read_only write_only read_write"};

/* It follows the defines, which may ask that so many groups fit a multiprocessor at once. */
static const char BOUNDS[] = "#ifdef SHOAL_RESIDENT_GROUPS\n"
                             "#define SHOAL_BOUNDS_ SHOAL_GROUP_SIZE, SHOAL_RESIDENT_GROUPS\n"
                             "#else\n"
                             "#define SHOAL_BOUNDS_ SHOAL_GROUP_SIZE\n"
                             "#endif\n";

int program_write_defines(const char *list, text *lines) {
    for (lexeme at = lexeme_first(list); at.kind != LEXEME_END;) {
        if (lexeme_take(&at, ";")) continue;
        const lexeme name = at;
        at = lexeme_after(at);
        const bool has_value = lexeme_take(&at, "=");
        if (name.kind != LEXEME_NAME || (!has_value && !at.starts_line && !lexeme_is(at, ";")))
            return fail(SHOAL_ERROR_SYNTAX, "the defines cannot be read at `%.40s`: write them as \"T=float; N=1024\"",
                        name.start);
        text_print(lines, "#define %.*s %s", name.length, name.start, has_value ? "" : "1");
        for (; !at.starts_line && !lexeme_is(at, ";"); at = lexeme_after(at))
            text_print(lines, "%s%.*s", at.follows_space ? " " : "", at.length, at.start);
        text_add(lines, "\n");
    }
    return lines->failed ? fail_host_memory() : 0;
}

static void rename_one(text *out, lexeme name) {
    text_print(out, "#undef %.*s\n#define %.*s %.*s" RENAMED "\n", name.length, name.start, name.length, name.start,
               name.length, name.start);
}

static void rename_all(text *out, const char *names) {
    for (lexeme at = lexeme_first(names); at.kind != LEXEME_END; at = lexeme_after(at)) rename_one(out, at);
}

static void forget_macros(text *out, const char *code) {
    for (lexeme at = lexeme_first(code); at.kind != LEXEME_END; at = lexeme_after(at)) {
        if (!lexeme_starts_directive(at)) continue;
        lexeme name = lexeme_after(at);
        if (lexeme_take(&name, "define")) text_print(out, "#undef %.*s\n", name.length, name.start);
    }
}

/* Of shoal/big.h's macros, only those with the reserved prefixes remain. */
static void write_big(const device *device, const program *program, text *out) {
    big_needs needs = {0};
    big_find_needs(program->source, &needs);
    big_find_needs(program->defines, &needs);
    big_write_types(&needs, out);
    big_write_functions(device, &needs, "", out);
    if (needs.any) text_add(out, "#undef BIG_TYPE\n#undef BIG_WIDTHS\n#undef BIG_CALL\n");
}

/* The dialect is built on the prelude, none of whose names remain after it. */
static void write_dialect(const device *device, const program *program, text *out) {
    text prelude = {0};
    rename_all(&prelude, PRELUDE_NAMES);
    prelude_write(device, &prelude);
    text_print(out, "#define SHOAL_GROUP_SIZE %d\n%s%s%s%s", program->group_size, text_string(&prelude),
               kernel_dialect_code, kernel_atomics_code, kernel_collectives_code);
    write_big(device, program, out);
    forget_macros(out, text_string(&prelude));
    out->failed |= prelude.failed;
    text_free(&prelude);
}

/* So that a user's `rotate` or `norm` does not meet the device's. The members of the dialect's structs must keep their
   names. */
static void rename_functions(text *out, const char *source) {
    for (lexeme at = outside_directives(lexeme_first(source)); at.kind != LEXEME_END;
         at = outside_directives(lexeme_after(at))) {
        if (!lexeme_is(at, "SHOAL_FUNCTION")) continue;
        lexeme next = lexeme_after(at);
        for (; next.kind == LEXEME_NAME || lexeme_is(next, "*"); next = lexeme_after(next)) at = next;
        const bool is_member = lexeme_is(at, "lane") || lexeme_is(at, "re") || lexeme_is(at, "im");
        if (at.kind == LEXEME_NAME && lexeme_is(next, "(") && !is_member) rename_one(out, at);
    }
}

/* OpenCL's `long long` has 128 bits, and so have its literals that end in LL. */
static void write_for_opencl(text *out, lexeme at) {
    if (lexeme_is(at, "long") && lexeme_is(lexeme_after(at), "long")) return;
    for (const char *c = at.start; c < lexeme_end(at); c++)
        if (at.kind != LEXEME_NUMBER || (*c | 32) != 'l' || c[1] != *c) text_add_bytes(out, c, 1);
}

/* Copies text that does not end inside a lexeme. Every line keeps its number. */
static void write_span(const device *device, text *out, const char *from, const char *to) {
    for (lexeme at = lexeme_first(from); device->dialect == DIALECT_OPENCL && at.start < to; at = lexeme_after(at)) {
        text_add_bytes(out, from, (size_t)(at.start - from));
        write_for_opencl(out, at);
        from = lexeme_end(at);
    }
    text_add_bytes(out, from, (size_t)(to - from));
}

static void write_line_ends(text *out, const char *from, const char *to) {
    for (; from < to; from++)
        if (*from == '\n') text_add(out, "\n");
}

/* Copies the text up to the end of the chosen kernel's `{`, from its SHOAL_KERNEL. */
static void write_entry(const device *device, const signature *signature, text *out) {
    const char *from = lexeme_end(lexeme_after(signature->name));
    text_add(out, "SHOAL_ENTRY_ void entry(const int64_t shoal_first_group_, ");
    write_line_ends(out, signature->keyword.start, from);
    for (const parameter *own = signature->parameters; own < signature->parameters + signature->count; own++) {
        write_span(device, out, from, own->first.start);
        if (own->is_array && !own->says_global) text_add(out, "SHOAL_GLOBAL ");
        from = own->first.start;
    }
    write_span(device, out, from, lexeme_end(signature->body));
    text_add(out, " SHOAL_SCRATCH_; ");
}

/* Leaves out another kernel, which may not suit these defines or this size of group. Its directives stay, as they
   may matter to what follows. Returns where it ends. */
static lexeme skip_kernel(const device *device, lexeme at, text *out) {
    for (int depth = 0; at.kind != LEXEME_END;) {
        depth += lexeme_is(at, "{");
        if (lexeme_is(at, "}") && --depth <= 0) break;
        const lexeme next = lexeme_after(at), after = outside_directives(next);
        write_line_ends(out, at.start, next.start);
        write_span(device, out, next.start, after.start);
        at = after;
    }
    return at;
}

int program_write(const device *device, const void *context, text *out) {
    const program *program = context;
    write_dialect(device, program, out);
    rename_all(out, TAKEN_NAMES[device->dialect]);
    rename_functions(out, program->source);
    write_span(device, out, program->defines, strchr(program->defines, 0));
    text_add(out, BOUNDS);
    text_add(out, "#line 1 \"source\"\n");

    const char *from = program->source;
    for (lexeme at = outside_directives(lexeme_first(from)); at.kind != LEXEME_END;
         at = outside_directives(lexeme_after(at))) {
        if (!lexeme_is(at, "SHOAL_KERNEL")) continue;
        write_span(device, out, from, at.start);
        if (at.start == program->signature->keyword.start) {
            write_entry(device, program->signature, out);
            at = program->signature->body;
        } else {
            at = skip_kernel(device, at, out);
        }
        from = lexeme_end(at);
    }
    write_span(device, out, from, strchr(from, 0));
    text_add(out, "\n");
    return 0;
}
