/* Each says what is wrong with the current row, or with a cell of it, and returns the exit status. */
#ifndef COMMAND_TABLE_REFUSAL_H
#define COMMAND_TABLE_REFUSAL_H

#include "reader.h"

int refuse_ragged(reader *reader);
int refuse_word(reader *reader, size_t column, int64_t rows_before);
int refuse_value(reader *reader, size_t column); /* one that the array's type cannot hold */

#endif
