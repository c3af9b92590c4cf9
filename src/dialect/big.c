#include "dialect/big.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

EMBEDDED(big);
EMBEDDED(big_add);
EMBEDDED(big_bits);
EMBEDDED(big_calls);
EMBEDDED(big_chain);
EMBEDDED(big_dd);
EMBEDDED(big_digit);
EMBEDDED(big_divide);
EMBEDDED(big_gcd);
EMBEDDED(big_power);
EMBEDDED(big_product);
EMBEDDED(big_u64);

/* Loops over more limbs than this stay loops: the numbers would not fit in a GPU's registers. NVRTC must be
   told so: left to itself it unrolls 128 limbs, takes 7 s over a division, and overflows its stack on an inverse. */
enum { MOST_UNROLLED = 32 };

static bool starts_with(const char *string, const char *start) { return strncmp(string, start, strlen(start)) == 0; }

void big_find_needs(const char *source, big_needs *needs) {
    for (const char *name = source; (name = strstr(name, "shoal_")); name++) {
        if (name > source && is_name_part(name[-1])) continue;
        if (starts_with(name, "shoal_u64_")) needs->any = needs->u64 = true;
        if (starts_with(name, "shoal_dd") && (name[8] == '_' || !is_name_part(name[8]))) needs->any = needs->dd = true;
        if (!starts_with(name, "shoal_big") || !is_digit(name[9])) continue;
        char *end;
        const long bits = strtol(name + 9, &end, 10);
        if (bits && bits % 32 == 0 && bits / 32 <= BIG_MOST_LIMBS && !is_name_part(*end))
            needs->any = needs->limbs[bits / 32] = true;
    }
}

int big_write_types(const big_needs *needs, text *out) {
    int count = 0;
    for (int limbs = 1; limbs <= BIG_MOST_LIMBS; limbs++) {
        if (!needs->limbs[limbs]) continue;
        text_print(out, "typedef struct { uint32_t limb[%d]; } shoal_big%d;\n", limbs, 32 * limbs);
        count++;
    }
    if (needs->dd) text_add(out, "typedef struct { double hi, lo; } shoal_dd;\n");
    return count + needs->dd;
}

static void write_width(const device *device, int limbs, bool has_type, text *out) {
    text_print(out, "#define n %d\n#define BITS %d\n#define SHOAL_UNROLL_ %s\n", limbs, 32 * limbs,
               !device->is_gpu ? "" : limbs <= MOST_UNROLLED ? "UNROLL" : "ROLLED");
    text_print(out, "%s%s%s%s", big_bits_code, big_chain_code, big_add_code, big_product_code);
    text_print(out, "%s%s%s", big_divide_code, big_power_code, big_gcd_code);
    text_print(out, "%s\n#undef n\n#undef BITS\n#undef SHOAL_UNROLL_\n", has_type ? "SHOAL_BIG_WRAPPERS_" : "");
}

void big_write_functions(const device *device, const big_needs *needs, const char *prefix, text *out) {
    if (!needs->any) return;
    static const char *const renamed[] = {"limb", "hi", "lo", "shoal_dd"};
    for (int k = 0; k < COUNT_OF(renamed); k++) text_print(out, "#define %s %s%s\n", renamed[k], prefix, renamed[k]);
    text_print(out, "#define SHOAL_LIMB_ %slimb\n#define BIG_TYPE(bits) JOIN(%sshoal_big, bits)\n", prefix, prefix);
    text_add(out, "#define BIG_WIDTHS(X, name)");
    for (int limbs = 1; limbs <= BIG_MOST_LIMBS; limbs++)
        if (needs->limbs[limbs]) text_print(out, " X(name, %d)", 32 * limbs);
    text_print(out, "\n%s%s%s", big_code, big_digit_code, big_calls_code);
    for (int limbs = 1; limbs <= BIG_MOST_LIMBS; limbs++)
        if (needs->limbs[limbs] || (limbs == 2 && needs->u64)) write_width(device, limbs, needs->limbs[limbs], out);
    text_print(out, "%s%s", needs->u64 ? big_u64_code : "", needs->dd ? big_dd_code : "");
    for (int k = 0; k < COUNT_OF(renamed); k++) text_print(out, "#undef %s\n", renamed[k]);
    if (device_is_host(device)) text_add(out, "#undef fma\n#undef fabs\n#undef sqrt\n");
}

big_function big_function_of(const token *name) {
    const int stem = (int)strlen("shoal_big_");
    char wanted[64];
    if (name->length <= stem - 1 || name->length > 48 || !starts_with(name->start, "shoal_")) return BIG_NONE;
    snprintf(wanted, sizeof wanted, " %.*s(", name->length, name->start);
    if (strstr(big_code, wanted) || strstr(big_u64_code, wanted) || strstr(big_dd_code, wanted)) return BIG_PLAIN;
    snprintf(wanted, sizeof wanted, ", %.*s,", name->length - stem, name->start + stem);
    return starts_with(name->start, "shoal_big_") && strstr(big_calls_code, wanted) ? BIG_OVERLOADED : BIG_NONE;
}
