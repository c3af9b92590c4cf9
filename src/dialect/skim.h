/* The skimmer, which fills in a unit: skim.c follows statements and expressions, skim_declaration.c declarations. */
#ifndef DIALECT_SKIM_H
#define DIALECT_SKIM_H

#include "dialect/unit.h"

int skim(unit *unit);

typedef struct skimmer {
    unit *unit;
    token *tokens;
    int *visible, visible_count; /* the symbols in scope, innermost last */
    int *tags, tag_count;        /* likewise the records */
    int statement, function;     /* those being read, or NONE */
    int outermost;               /* the start of the outermost declaration being read, or NONE */
    int record;                  /* the one being defined, or NONE */
    int depth;
    bool is_too_deep;
} skimmer;

typedef struct scope {
    int visible_count, tag_count;
} scope;

static inline scope scope_open(const skimmer *s) { return (scope){s->visible_count, s->tag_count}; }
static inline void scope_close(skimmer *s, scope opened) {
    s->visible_count = opened.visible_count;
    s->tag_count = opened.tag_count;
}

/* Counts a level of nesting; false if there are too many. The caller ends it with `s->depth--`. */
bool skim_deeper(skimmer *s);

int skim_find_symbol(const skimmer *s, const token *name);
int skim_find_tag(const skimmer *s, const token *name);

/* Each reads from `at`, stays before `limit`, and returns where it stopped. */
int skim_statement(skimmer *s, int at, int limit);
int skim_declaration(skimmer *s, int at, int limit, place place);
void skim_expression(skimmer *s, int first, int end);

bool skim_sees_declaration(const skimmer *s, int at);

#endif
