/* Writes a unit in a device's dialect with the meaning that the host's compiler gives it, or refuses it by name.
   Every user's name gets a prefix, so that none meets a keyword or a built-in of C++ or OpenCL C. */
#ifndef DIALECT_TRANSLATE_H
#define DIALECT_TRANSLATE_H

#include "device/device.h"
#include "dialect/unit.h"

typedef struct translator {
    const unit *unit;
    const device *device;
    text *out;

    /* Writes a use of a given name, and returns the next token. */
    int (*write_given)(struct translator *translator, int at);
    /* Writes some of the subscripts that follow the block's use of a variable or a table, likewise. May be NULL. */
    int (*write_subscripts)(struct translator *translator, int at);
    const void *context;
    bool writes_integers; /* a given name is memory of an integer type, which the block may assign */

    int status; /* the first refusal's code; writing goes on, to no effect */
} translator;

/* Writes what translated code relies on, then the file-scope declarations that the block needs. If the unit asserts,
   the caller has defined `fault` and raise_fault(fault *, int token, i64 value), and gives the block `own_fault`. */
void translate_file_scope(translator *t);

/* Writes tokens [first, end). */
void translate_range(translator *t, int first, int end);

/* Writes a user's name as the device's compiler sees it. */
void translate_name(text *out, const token *name);

/* Takes the prefixes out of a compiler's message. */
void translate_back(char *message);

void translate_refuse(translator *t, const char *format, ...) PRINTF_LIKE(2);

/* The rest is shared by the translator's own files. Each writes what starts at `at`, and returns the next token. */
int translate_token(translator *t, int at);
int translate_declaration(translator *t, int at);
int translate_keyword(translator *t, int at);
int translate_library_name(translator *t, int at);
int translate_table(translator *t, int at);
int translate_compound_literal(translator *t, int at);
int translate_initialiser(translator *t, int at, int declarator);
int translate_statement_expression(translator *t, int at);
int translate_print(translator *t, int at);
void translate_refuse_unknown(translator *t, int at);
void translate_before_statement(translator *t, int statement);
void translate_library(translator *t);
void translate_hoisted(translator *t, int start);
bool translate_is_hoisted(const unit *unit, const record *record);
bool translate_is_array(const translator *t, int declarator);
void translate_type_name(translator *t, int declarator);
void translate_need_doubles(translator *t);

#endif
