/* Files of bare elements, row-major and little-endian, named as FILE:TYPE:SHAPE. */
#ifndef COMMAND_RAW_H
#define COMMAND_RAW_H

#include "elements.h"

/* Whether the text has the two colons of a type and a shape. */
bool raw_is_named(const char *text);

/* Whether it also has the name of a type between them. */
bool raw_has_type(const char *text);

/* Reads the type and the shape, and cuts them off the text, which leaves the file's name. */
int raw_parse(char *text, layout *layout);

int raw_find(open_file from, const layout *layout, elements *found);

#endif
