/* CSV and other tables of text, which docs/tables.md describes. The reader itself is in table/. */
#ifndef COMMAND_TABLE_H
#define COMMAND_TABLE_H

#include "format.h"
#include "table_options.h"

/* Reads the rest of a stream, which need not be able to seek. The caller frees `*array`, even after a failure. */
int table_read(open_file from, const table_options *options, shoal_array **array);

#endif
