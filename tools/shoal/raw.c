#include "raw.h"

#include <string.h>

#include "report.h"

bool raw_is_named(const char *text) { return strchr(text, ':') != strrchr(text, ':'); }

bool raw_has_type(const char *text) {
    if (!raw_is_named(text)) return false;
    const char *end = strrchr(text, ':'), *start = end;
    while (start[-1] != ':') start--;
    char name[16] = "";
    if ((size_t)(end - start) < sizeof name) memcpy(name, start, (size_t)(end - start));
    return type_named(name) != SHOAL_NO_TYPE;
}

/* Returns NULL, or what is wrong. */
static const char *parse_shape(const char *text, layout *layout) {
    for (;; text++) {
        const char *problem = layout_add_extent(layout, &text);
        if (problem || !*text) return problem;
        if (*text != 'x') return "extents are not joined by x";
    }
}

/* Takes the last field, since the file's own name may have colons. */
static const char *cut_field(char *text) {
    char *colon = strrchr(text, ':');
    *colon = 0;
    return colon + 1;
}

int raw_parse(char *text, layout *layout) {
    const char *shape = cut_field(text), *type = cut_field(text);
    *layout = (struct layout){.type = type_named(type), .is_swapped = HOST_IS_BIG_ENDIAN};
    if (!layout->type)
        return fail_usage("%s: '%s' is not a type: write FILE:TYPE:SHAPE with bool, int8 to int64, uint8 to uint64, "
                          "float32, float64, complex64 or complex128",
                          text, type);
    const char *problem = parse_shape(shape, layout);
    return problem ? fail_usage("%s: in '%s', %s: write a shape such as 2048x2048", text, shape, problem) : 0;
}

int raw_find(open_file from, const layout *layout, elements *found) {
    return elements_find(from, layout, "check the type and the shape", found);
}
