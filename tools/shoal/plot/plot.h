/* A result of one axis as an SVG picture: its values against their indices. */
#ifndef COMMAND_PLOT_H
#define COMMAND_PLOT_H

#include "../format.h"

int plot_check(const char *path, const result *array);
int plot_draw(open_file to, const result *array, const caption *caption);

#endif
