#include "dialect/library.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

EMBEDDED(libc);
EMBEDDED(libc_maths);
EMBEDDED(libc_bits);
EMBEDDED(libc_text);
EMBEDDED(body_atomic);
EMBEDDED(body_random);

static const struct {
    const char *names;
    int arity;
    bool is_exact;
} MATHS[] = {{"sqrt logb fabs floor ceil trunc round rint", 1, true},
             {"fmod remainder fmin fmax fdim copysign nextafter", 2, true},
             {"fma", 3, true},
             {"cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan", 1, false},
             {"sinh cosh tanh asinh acosh atanh erf erfc tgamma lgamma", 1, false},
             {"pow hypot atan2", 2, false}};

const char *library_code(library_part part) {
    static const char *const code[] = {
        [PART_CORE] = libc_code,      [PART_MATHS] = libc_maths_code,   [PART_BITS] = libc_bits_code,
        [PART_TEXT] = libc_text_code, [PART_ATOMIC] = body_atomic_code, [PART_RANDOM] = body_random_code};
    return code[part];
}

library_part library_part_of(const token *name) {
    char wanted[64];
    snprintf(wanted, sizeof wanted, " c_%.*s(", name->length, name->start);
    library_part part = name->length < 40 ? PART_CORE : PARTS;
    while (part < PARTS && !strstr(library_code(part), wanted)) part++;
    return part;
}

maths library_maths(token name) {
    for (int is_float = 0; is_float < 2; is_float++, name.length--) {
        for (int k = 0; k < COUNT_OF(MATHS); k++)
            if (token_is_any(&name, MATHS[k].names)) return (maths){name, MATHS[k].arity, is_float, MATHS[k].is_exact};
        if (name.start[name.length - 1] != 'f') break;
    }
    return (maths){.arity = 0};
}

bool library_is_called(const token *own) {
    return own->kind == TOKEN_NAME && own->symbol == NONE && own->role == ROLE_ORDINARY && token_is(own + 1, "(");
}

token library_name(const token *own) {
    token name = *own;
    const int prefix = (int)strlen("__builtin_");
    if (name.length > prefix && strncmp(name.start, "__builtin_", (size_t)prefix) == 0)
        name.start += prefix, name.length -= prefix;
    return name;
}
