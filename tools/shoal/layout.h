/* How an array's elements lie in a file. */
#ifndef COMMAND_LAYOUT_H
#define COMMAND_LAYOUT_H

#include <shoal.h>
#include <stdbool.h>

typedef struct layout {
    shoal_type type;
    int rank;
    int64_t shape[SHOAL_MAX_RANK];
    bool is_swapped; /* the byte order is not this machine's */
    bool is_column_major;
} layout;

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* NumPy's letter for a type's kind: b, i, u, f or c. */
char type_letter(shoal_type type);

/* Or SHOAL_NO_TYPE. */
shoal_type type_named(const char *name);

/* Appends the extent whose digits start at `*text`, and steps past them. Returns NULL, or what is wrong. */
const char *layout_add_extent(layout *layout, const char **text);

/* The size of the elements, or -1 if the extents other than 0 make it overflow. */
int64_t layout_bytes(const layout *layout);

#endif
