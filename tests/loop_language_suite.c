/* C that C++ or OpenCL C rejects, or reads differently, keeps the host's meaning. */
#include <float.h>
#include <limits.h>
#include <stdio.h>

#include "loops.h"

/* clang-format off */
SHOAL_SHARED(types,
    typedef struct { float x, y, z; } float3;
    typedef unsigned uint;
    enum colour { RED, GREEN, BLUE = 5 };
    typedef enum { BELOW = -1, LEVEL } side;
    struct outer { char mark; struct inner { long long wide; short pair[2]; } inner; enum { OFF, ON } power; };
    union bits { float real; uint32_t whole; };
    struct link { struct link *next; int value; };
);

SHOAL_SHARED(tables,
    static const int primes[] = {2, 3, 5, 7, 11, 13}, grid[2][3] = {{1, 2, 3}, [1] = {[2] = 6}};
    static const float3 axes[2] = {{1, 0, 0}, {.z = 4, .y = 2}};
    static const double scale = 0.1;
    static const char motto[] = "a \"b\"\n";
);

SHOAL_SHARED(helpers,
    static inline float dot(float3 this, const float3 *other) { return this.x * other->x + this.y * other->y + this.z * other->z; }
    static inline int min(int count, const int private[restrict static 1]) {
        register int best = private[0];
        while (--count) if (private[count] < best) best = private[count];
        return best;
    }
    static inline float second(const float *values);
    static inline float twice_second(const void *values) { return 2 * second(values); }
    static inline float second(const float *values) { return values ? values[1] : -1; }
    static inline int length(const char *text) { int n = 0; while (text[n]) n++; return n; }
    __attribute__((unused)) static inline void only_for_the_host(long double value) { printf("%Lf\n", value); }
);

SAME_AS_HOST(names_that_are_keywords_elsewhere, (types),
    int new = 1, class = 2, template = 3, kernel = 4, local = 5, half = 6, global = 7, xor = 8, threadIdx = 9, i64 = 10;
    uint broke = 11, lane = 12, GROUP = 13, index = 14;
    r = new + class * template - kernel + local * half + global * xor + threadIdx * i64 + broke + lane * GROUP + index + (double)i;
)

SAME_AS_HOST(integers_have_the_hosts_widths, (types),
    r = (double)(((uint64_t)i * 0x9E3779B97F4A7C15ULL) >> 60) + (double)((10 * 0x9E3779B97F4A7C15ull) >> 60);
    long long int unsigned most = ULLONG_MAX;
    r += (double)(most + (unsigned long)i) + sizeof 'a' + sizeof(long) * sizeof(1LL) + sizeof(struct outer) + _Alignof(double);
    r += (abs((int)i - 10) - 20 < 0) + (char)(i * 9) + (signed char)200 + (double)llabs(-i * 5000000000LL) + (INT_MIN < 0);
)

SAME_AS_HOST(floats_round_as_on_the_host, (types),
    const float a = 1 + 0x1p-12f * (float)i, c = a * a;
    r = (a * a - c) * 1e9 + (sqrt(a) != sqrtf(a)) + sqrt(i) + data[i] / a + fmax(data[i], 0.25) + fmaf(a, a, -c) * 1e9;
    r += (FLT_MIN * data[i] / 64) * 1e38 + (DBL_MAX > FLT_MAX) + DBL_EPSILON * 1e15 + floor(data[i]) + fmod(i, 7) + (double)lround(data[i]);
    r += fabsf(data[i]) + copysign(2, data[i]) + ldexp(a, 3) + round(i * 0.5) + rint(i * 0.5);
)

SAME_AS_HOST(an_integer_has_no_negative_zero, (types),
    const int whole = (int)(data[i] / 4);
    r = copysign(1, (float)whole) + copysign(2, (double)(int64_t)(data[i] / 4.0)) + copysign(4, (double)lround(data[i] / 8.0));
)

SAME_AS_HOST(maths_functions_are_close, (types),
    const double x = 0.1 + (double)i / 100;
    r = (fabs(sin(x) * sin(x) + cos(x) * cos(x) - 1) < 1e-14) + (fabs(log(exp(x)) - x) < 1e-14) + (fabs(pow(x, 2) - x * x) < 1e-14);
    r += (fabsf(atan2f(tanf((float)x), 1) - (float)x) < 1e-5f) + (fabs(cbrt(x * x * x) - x) < 1e-14) + (fabs(erf(x) + erfc(x) - 1) < 1e-14);
)

SAME_AS_HOST(infinities_and_nans, (types),
    const float odd = i % 4 == 0 ? NAN : i % 4 == 1 ? INFINITY : i % 4 == 2 ? -HUGE_VALF : -0.0f;
    r = !!isnan(odd) + 2 * !!isinf(odd) + 4 * !!isfinite(odd) + 8 * (!isnan(odd) && signbit(odd)) + 16 * (fminf(odd, 1) == 1) + (HUGE_VAL > odd);
)

SAME_AS_HOST(enums_and_bools, (types),
    enum colour shade = (int)i % 3;
    side way = LEVEL;
    shade++, way--;
    bool seen = 256;
    enum { ONE = 1, TWO } small = TWO;
    switch (shade) { case GREEN: r = 1; break; case BLUE: r = 2; break; default: r = 3; }
    r += (shade - 9 > 0) * 10 + (way - 9 > 0) * 20 + seen + small + ONE + (RED - 1 < 0);
)

SAME_AS_HOST(initialisers_in_any_order, (types, helpers),
    struct outer o = {.inner.pair[1] = 7, .power = ON, .mark = 'm', .inner.wide = i};
    struct inner copy = o.inner, partly = {.wide = 1, {2, 3}};
    float3 v = {.z = data[i], .x = 2}, from_ints = {(int)i, 1, 0.5};
    union bits b = {.whole = 0x40400000};
    int sparse[9] = {[7] = 1, [BLUE] = 4, 5, [0] = 2}, zeros[3] = {0};
    r = o.mark + o.power + (double)copy.wide + copy.pair[0] + copy.pair[1] + partly.pair[1] + b.real + sparse[i % 9] + zeros[2];
    r += dot((float3){.y = 3, .z = 1}, &v) + dot(v, &from_ints);
)

SAME_AS_HOST(one_function_takes_every_kind_of_pointer, (types, tables, helpers),
    const float *row = data + i, own[2] = {1, (float)i};
    int three[] = {40, 50 - (int)i, 30};
    r = second(data) + second(row) + second(&data[3]) + second(own) + second(NULL) + twice_second(row) + twice_second(own);
    r += min(3, three) + min(2, primes + i % 4) + min(3, grid[i % 2]) + dot(axes[i % 2], &axes[1]);
)

SAME_AS_HOST(tables_and_strings, (types, tables, helpers),
    static const short squares[] = {0, 1, 4, 9};
    const char *word = i % 2 ? "one" : "three";
    char letters[8] = "ab" "c";
    r = primes[i % (int)(sizeof primes / sizeof *primes)] * scale + grid[1][i % 3] + axes[1].z + squares[i % 4];
    r += length(word) + length(motto) + length(letters) + "xyz"[i % 3] + motto[2] + sizeof motto + sizeof "abc";
)

SAME_AS_HOST(jumps_pointers_and_memory, (types),
    struct link tail = {NULL, 2}, head = {&tail, (int)i};
    for (const struct link *at = &head; at != NULL; at = at->next) r += at->value;
    uint32_t word;
    void *any = &word;
    memcpy(any, &data[i], sizeof word);
    const uint32_t *back = any;
    unsigned char bytes[4];
    memset(bytes, (int)i, sizeof bytes);
    if (i % 2) goto done;
    __typeof__(word) later = *back >> 3;
    do r += later % 1000; while (0);
done:
    r += bytes[3] + (memcmp(bytes, &word, 4) < 0) + __builtin_popcount(word) + __builtin_clzll(word | 1) + __builtin_ctz(word | 1024);
)
/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_that_are_keywords_elsewhere),
        cmocka_unit_test(integers_have_the_hosts_widths),
        cmocka_unit_test(floats_round_as_on_the_host),
        cmocka_unit_test(an_integer_has_no_negative_zero),
        cmocka_unit_test(maths_functions_are_close),
        cmocka_unit_test(infinities_and_nans),
        cmocka_unit_test(enums_and_bools),
        cmocka_unit_test(initialisers_in_any_order),
        cmocka_unit_test(one_function_takes_every_kind_of_pointer),
        cmocka_unit_test(tables_and_strings),
        cmocka_unit_test(jumps_pointers_and_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
