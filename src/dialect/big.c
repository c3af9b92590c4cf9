#include "dialect/big.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dialect/big_ptx.h"

EMBEDDED(big);
EMBEDDED(big_add);
EMBEDDED(big_bits);
EMBEDDED(big_calls);
EMBEDDED(big_chain);
EMBEDDED(big_dd);
EMBEDDED(big_digit);
EMBEDDED(big_divide);
EMBEDDED(big_gcd);
EMBEDDED(big_nvidia);
EMBEDDED(big_power);
EMBEDDED(big_product);
EMBEDDED(big_u64);

/* Wider numbers are cut into tiles of up to this many limbs. Montgomery products of 2048 bits a second on an H100,
   with 8, 16, 22 and 32: 5.4e8, 6.4e8, 6.1e8 and 5.6e8. */
enum { LARGEST_TILE = 16 };

/* Up to here a long division is unrolled and every function is inlined, so that all stays in registers. */
enum { FEW_LIMBS = 8 };

typedef struct writer {
    const device *device;
    text *out;
    ptx_chains chains;
    bool has_tile[PTX_MOST_LIMBS + 1];
} writer;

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

/* As few tiles as will do, and so of a size that leaves little padding. */
static int tile_for(int limbs) {
    const int count = limbs <= PTX_MOST_LIMBS ? 1 : (limbs + LARGEST_TILE - 1) / LARGEST_TILE;
    return (limbs + count - 1) / count;
}

static void write_nvidia_products(writer *w, int limbs) {
    const int tile = tile_for(limbs);
    if (limbs <= PTX_MOST_LIMBS)
        ptx_write_chains(&w->chains, limbs, w->out);
    else
        text_add(w->out, big_chain_code);
    if (!w->has_tile[tile]) ptx_write_tiles(&w->chains, tile, tile < limbs, w->out);
    w->has_tile[tile] = true;
    text_print(w->out, "#define TILE %d\n%s%s#undef TILE\n", tile, big_add_code, big_nvidia_code);
}

/* Loops over numbers that do not fit in registers are unrolled only so far that several loads are in flight, which
   makes ECM on 4096 bits half as fast again on an H100. Left to itself NVRTC unrolls 128 limbs, takes 7 s over a
   division, and overflows its stack on an inverse. */
static const char IN_PART[] = "_Pragma(\"unroll 8\")";

static const char *unrolling(const device *device, bool is_wanted, const char *otherwise) {
    return !device->is_gpu ? "" : is_wanted ? "UNROLL" : otherwise;
}

/* Which OpenCL is NVIDIA's shows only to the preprocessor. */
static void write_width(writer *w, int limbs, bool has_type) {
    text *out = w->out;
    text_print(out, "#define n %d\n#define BITS %d\n#define SHOAL_UNROLL_ %s\n#define SHOAL_UNROLL_FEW_ %s\n%s", limbs,
               32 * limbs, unrolling(w->device, limbs <= PTX_MOST_LIMBS, IN_PART),
               unrolling(w->device, limbs <= FEW_LIMBS, "ROLLED"), big_bits_code);
    text_print(out, "#define SHOAL_LINKAGE_ SHOAL_%s_\n", limbs <= FEW_LIMBS ? "INLINED" : "CALLED");
    text_add(out, "#ifdef SHOAL_BIG_PTX_\n");
    if (w->device->is_gpu) write_nvidia_products(w, limbs);
    text_print(out, "#else\n%s%s%s#endif\n", big_chain_code, big_add_code, big_product_code);
    text_print(out, "%s%s%s", big_divide_code, big_power_code, big_gcd_code);
    text_print(out,
               "%s\n#undef n\n#undef BITS\n#undef SHOAL_UNROLL_\n#undef SHOAL_UNROLL_FEW_\n#undef SHOAL_LINKAGE_\n",
               has_type ? "SHOAL_BIG_WRAPPERS_" : "");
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
    writer w = {.device = device, .out = out};
    for (int limbs = 1; limbs <= BIG_MOST_LIMBS; limbs++)
        if (needs->limbs[limbs] || (limbs == 2 && needs->u64)) write_width(&w, limbs, needs->limbs[limbs]);
    text_print(out, "%s%s", needs->u64 ? big_u64_code : "", needs->dd ? big_dd_code : "");
    for (int k = 0; k < COUNT_OF(renamed); k++) text_print(out, "#undef %s\n", renamed[k]);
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
