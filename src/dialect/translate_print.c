/* printf and its kin. Devices know other lengths than C's, so each conversion is spelled afresh, and its argument is
   cast to suit. */
#include <string.h>

#include "dialect/library.h"
#include "dialect/translate.h"

/* CUDA's limit. */
enum { MOST_ARGUMENTS = 32 };

/* Stands between two literals of a format, which cannot simply be run together: "\x1" "2" is two characters. */
#define SEAM "\001"

typedef struct printing {
    translator *t;
    text *call, arguments;
    int at, close; /* the comma before the next argument, and the end of the last */
    int count;
} printing;

static void take_argument(printing *p, const char *cast) {
    translator *t = p->t;
    if (p->at >= p->close) {
        translate_refuse(t, "this printf has too few arguments for its format");
        return;
    }
    const token *first = &t->unit->tokens[p->at + 1];
    const int end = tokens_find(t->unit->tokens, p->at + 1, p->close, ",");
    t->out = &p->arguments;
    if (first->kind == TOKEN_STRING && end == p->at + 2 && !first->refusal) {
        text_print(t->out, ", %.*s", first->length, first->start);
    } else {
        text_print(t->out, ", %s((", cast);
        translate_range(t, p->at + 1, end);
        text_add(t->out, "))");
    }
    t->out = p->call;
    p->at = end;
    if (++p->count > MOST_ARGUMENTS && t->device->dialect != DIALECT_CPU)
        translate_refuse(t, "a device cannot print more than %d values at once: split the printf", MOST_ARGUMENTS);
}

static void write_integer(printing *p, const char *length, char conversion) {
    const bool is_long = strcmp(length, "l") == 0, is_signed = conversion == 'd' || conversion == 'i';
    const bool is_size = *length == 'z' || *length == 't';
    if (!*length || (is_long && sizeof(long) == 4) || (is_size && sizeof(size_t) == 4)) {
        take_argument(p, is_signed ? "(i32)" : "(u32)");
    } else if (*length == 'h') {
        take_argument(p, length[1] ? (is_signed ? "(i32)(i8)" : "(u32)(u8)") : is_signed ? "(i32)(i16)" : "(u32)(u16)");
    } else {
        text_add(p->call, p->t->device->dialect == DIALECT_OPENCL ? "l" : "ll");
        take_argument(p, is_signed ? "(i64)" : "(u64)");
    }
}

/* Writes what follows a `%`, and returns where that ends. */
static const char *write_conversion(printing *p, const char *c) {
    for (; *c && strchr("-+ #.*0123456789" SEAM, *c); c++) {
        if (*c != *SEAM) text_add_bytes(p->call, c, 1);
        if (*c != '*') continue;
        if (p->t->device->dialect == DIALECT_OPENCL)
            translate_refuse(p->t, "OpenCL cannot print with a `*` width or precision: write the number in the format");
        take_argument(p, "(i32)");
    }
    char length[3] = "";
    for (int k = 0; *c && strchr("hlzjt" SEAM, *c) && (k < 2 || *c == *SEAM); c++)
        if (*c != *SEAM) length[k++] = *c;
    if (!*c || !strchr(*length ? "diuoxXfFeEgGaA" : "diuoxXfFeEgGaAcsp%", *c)) {
        translate_refuse(p->t, "a device cannot print with the conversion `%%%s%.1s`", length, c);
        return c;
    }
    if (strchr("diuoxX", *c))
        write_integer(p, length, *c);
    else if (*c != '%')
        take_argument(p, *c == 'c' ? "(i32)" : *c == 's' ? "PRINTED_STRING" : *c == 'p' ? "(u64)" : "(widest_real)");
    if (*c == 'p')
        text_add(p->call, p->t->device->dialect == DIALECT_OPENCL ? "#lx" : "#llx");
    else
        text_add_bytes(p->call, c, 1);
    return c + 1;
}

static void write_format(printing *p, const char *format) {
    text_add(p->call, "\"");
    for (const char *c = format; *c;) {
        if (*c == *SEAM)
            text_add(p->call, "\" \"");
        else
            text_add_bytes(p->call, c, 1);
        c = *c == '%' ? write_conversion(p, c + 1) : c + 1;
    }
    text_add(p->call, "\"");
}

/* Joins the literals that are printf's first argument. */
static void read_format(printing *p, text *format) {
    const token *tokens = p->t->unit->tokens;
    for (p->at++; tokens[p->at].kind == TOKEN_STRING && !tokens[p->at].refusal; p->at++)
        text_print(format, "%.*s" SEAM, tokens[p->at].length - 2, tokens[p->at].start + 1);
    if (!format->length || !token_is_any(&tokens[p->at], ", )"))
        translate_refuse(p->t, "a device cannot print with a format that is not a plain string literal");
}

int translate_print(translator *t, int at) {
    const token *own = &t->unit->tokens[at], name = library_name(own);
    printing p = {t, t->out, .at = at + 1, .close = own[1].match};
    if (!token_is_any(&t->unit->tokens[p.close + 1], "; , : )") ||
        (at > 0 && !token_is_any(own - 1, "; , : ? ( ) { } else do")))
        translate_refuse(t, "a device cannot use the result of `%.*s`: call it as a statement", name.length,
                         name.start);
    text format = {0};
    if (token_is(&name, "printf"))
        read_format(&p, &format);
    else
        text_add(&format, token_is(&name, "puts") ? "%s\\n" : "%c");
    text_add(t->out, "((void)PRINT(");
    write_format(&p, text_string(&format));
    text_print(t->out, "%s ", text_string(&p.arguments));
    if (p.at < p.close) { /* C evaluates spare arguments too */
        text_add(t->out, "), (void)(0 ");
        translate_range(t, p.at, p.close);
    }
    text_add(t->out, ")) ");
    t->out->failed |= format.failed || p.arguments.failed;
    text_free(&format);
    text_free(&p.arguments);
    return p.close + 1;
}
