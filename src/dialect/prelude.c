#include "dialect/prelude.h"

#include "base/integer.h"

EMBEDDED(prelude);
EMBEDDED(prelude_cuda);
EMBEDDED(prelude_opencl);
EMBEDDED(prelude_cpu);
EMBEDDED(divisor);

void prelude_write(const device *device, text *source) {
    const char *const spellings[] = {
        [DIALECT_CUDA] = prelude_cuda_code, [DIALECT_OPENCL] = prelude_opencl_code, [DIALECT_CPU] = prelude_cpu_code};
    text_print(source, "#define HAS_DOUBLES %d\n#define HAS_WARPS %d\n%s%s%s", device->has_doubles, device->has_warps,
               spellings[device->dialect], prelude_code, divisor_code);
}

int fail_without_doubles(const device *device, const char *work) {
    return fail(SHOAL_ERROR_COMPILE, "%s (%s) has no double precision, which %s needs: use another device",
                device->name, device->model, work);
}

divisor divisor_of(int64_t value) {
    const int shift = log2_up(value);
    uint64_t remainder = ((uint64_t)1 << shift) - (uint64_t)value, magic = 0;
    if (shift <= 32) { /* long division, 32 bits at a time while the remainder leaves room */
        magic = (remainder << 32) / (uint64_t)value << 32;
        magic |= ((remainder << 32) % (uint64_t)value << 32) / (uint64_t)value;
    } else {
        for (int bit = 0; bit < 64; bit++) {
            remainder *= 2;
            magic = 2 * magic + (remainder >= (uint64_t)value);
            if (magic & 1) remainder -= (uint64_t)value;
        }
    }
    return (divisor){value, (int64_t)magic, shift};
}
