/* Numbers as shades to look at: the least finite value is 0, which is black, and the greatest is 255. */
#ifndef COMMAND_SHADES_H
#define COMMAND_SHADES_H

#include "../reals.h"

/* Replaces `count` doubles by as many bytes, which start where they did. */
void shades_replace(const census *census, void *values, int64_t count);

/* Says on standard error how a file's values were scaled. */
void shades_report(const char *path, shoal_type type, const census *census);

#endif
