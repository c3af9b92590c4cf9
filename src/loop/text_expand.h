/* What the preprocessor would have done to a loop that comes as text. */
#ifndef LOOP_TEXT_EXPAND_H
#define LOOP_TEXT_EXPAND_H

#include "base/text.h"

/* Removes comments and directives, and expands the standard macros and those that the texts define without
   parameters. The body sees the shared source's. Every line keeps its number. */
int text_expand(const char *shared, const char *body, text *shared_out, text *body_out);

#endif
