/* The arguments that bind a name: NAME=NUMBER, NAME=FILE, NAME=FILE:COLUMNS and NAME=FILE:TYPE:SHAPE. */
#ifndef COMMAND_INPUT_H
#define COMMAND_INPUT_H

#include "elements.h"
#include "table_options.h"

/* A file is raw if `layout` has a type; else it has a `format`, or is a table. */
typedef struct input {
    shoal_binding binding;
    const char *path; /* NULL for a number */
    bool is_standard_input;
    bool needs_recognising; /* its name does not tell its format, so that is found when it is opened */
    const format *format;
    layout layout;
    table_options table;
    shoal_array *array;
    bool is_left_open; /* it has `elements` to be streamed, and no array */
    elements elements;
} input;

/* Whether an argument starts with a name and a single `=`. */
bool input_is_named(const char *argument);

/* Understands such an argument, and opens no file. It cuts the argument into strings that the input points to. */
int input_parse(char *argument, input *input);

/* Completes the binding, by reading the file, if there is one, onto the current device. A .npy or raw file takes its
 * size from `*room`, or is left open if it is larger. */
int input_load(input *input, int64_t *room);

/* Frees what input_load made, whether or not it was called or succeeded. */
void input_free(input *input);

#endif
