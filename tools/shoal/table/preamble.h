/* Tells the rows above a table from its data, where the user has not said how many there are. */
#ifndef COMMAND_TABLE_PREAMBLE_H
#define COMMAND_TABLE_PREAMBLE_H

#include "profile.h"

/* Sets the reader's `header`, `headings`, `title` and `data`. */
int preamble_find(reader *reader, const profile *profile);

void preamble_add_heading(reader *reader, place row);

#endif
