/* The arguments that bind a name: NAME=NUMBER, NAME=FILE and NAME=FILE:TYPE:SHAPE. */
#ifndef COMMAND_INPUT_H
#define COMMAND_INPUT_H

#include "format.h"
#include "layout.h"

typedef struct input {
    shoal_binding binding;
    const char *path;     /* NULL for a number */
    const format *format; /* NULL for a raw file, which has `layout` */
    layout layout;
    shoal_array *array; /* the input's owner frees it */
} input;

/* Whether an argument starts with a name and a single `=`. */
bool input_is_named(const char *argument);

/* Understands such an argument, and touches no file. It cuts the argument into strings that the input points to. */
int input_parse(char *argument, input *input);

/* Completes the binding, by reading the file, if there is one, onto the current device. */
int input_load(input *input);

#endif
