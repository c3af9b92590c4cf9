#include "layout.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

char type_letter(shoal_type type) { return shoal_type_name(type)[0]; }

shoal_type type_named(const char *name) {
    for (shoal_type type = SHOAL_BOOL; shoal_type_name(type); type++)
        if (strcmp(name, shoal_type_name(type)) == 0) return type;
    return SHOAL_NO_TYPE;
}

const char *layout_add_extent(layout *layout, const char **text) {
    if (!isdigit((unsigned char)**text)) return "an extent is not a whole number of 0 or more";
    if (layout->rank == SHOAL_MAX_RANK) return "the shape has more than 8 axes";
    char *end;
    errno = 0;
    layout->shape[layout->rank++] = strtoll(*text, &end, 10);
    *text = end;
    return errno ? "an extent is too large for any file" : NULL;
}

int64_t layout_bytes(const layout *layout) {
    int64_t bytes = (int64_t)shoal_type_size(layout->type);
    bool is_empty = false;
    for (int k = 0; k < layout->rank; k++) {
        is_empty |= !layout->shape[k];
        if (layout->shape[k] && __builtin_mul_overflow(bytes, layout->shape[k], &bytes)) return -1;
    }
    return is_empty ? 0 : bytes;
}
