/* The C library, atomics and random numbers in a body. test_translator.py builds this with other compilers and
   options too, C++ among them, since headers expand the same call in many ways. */
#undef NDEBUG
#include <assert.h>
#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <stddef.h>

#include "loops.h"

/* clang-format off */
SHOAL_SHARED(records, struct record { char mark; struct { short pair[2]; double wide; } inner; };);

SHOAL_SHARED(checked,
    static inline int halve(int n);
    static inline int one(void) { assert(sizeof(int) == 4); return 1; }
    static inline int quarter(int n) { return halve(halve(n)) * one(); }
    static inline int halve(int n) { assert(n % 2 == 0 && "it is \"even\""); return n / 2; }
);

SAME_AS_HOST(numbers_come_apart_exactly, (records),
    int exponent, quotient, other;
    double whole;
    float part;
    const float x = data[i] * 9;
    r = frexp((double)x, &exponent) + frexpf(x, &other) + modf((double)x, &whole) + modff(x, &part);
    r += exponent + other + whole + part + ilogb((double)x) + ilogbf(x) + (ilogb(x * 0.0) == FP_ILOGB0) + logb(x + 0.1);
    r += scalbn(x, 3) + scalbnf(x, -2) + scalbln(x, 4) + scalblnf(x, -5000000000) + nearbyint(x) + (double)llrintf(x);
    r += remquo((double)i, 5.0, &quotient) + remquof((float)-i, 16, &other) + remainder((double)i, 3.0);
    r += quotient % 8 + other % 8 + fdim(x, 1) + nextafterf(x, 0) + (double)imaxabs(30 - i) + (DBL_MIN > 0);
)

SAME_AS_HOST(numbers_are_classified, (records),
    const float odd[] = {0, -0.0f, FLT_MIN / 4, FLT_MIN, -1, INFINITY, NAN}, x = odd[i % 7], y = odd[i / 10];
    r = fpclassify(x) + 5 * fpclassify((double)x) + 25 * fpclassify(x * 1e-275) + 128 * !!isnormal(x);
    r += 256 * (isgreater(x, y) + 2 * isgreaterequal(x, y) + 4 * isless(x, y) + 8 * islessequal(x, y));
    r += 4096 * (islessgreater(x, y) + 2 * isunordered(x, y)) + 16384.0 * (ilogbf(x) == FP_ILOGBNAN);
)

SAME_AS_HOST(bits_are_counted, (records),
    const uint64_t wide = (uint64_t)i * 0x9E3779B97F4A7C15u << i % 40;
    const uint32_t word = (uint32_t)(wide >> 20);
    r = __builtin_ffs((int)word) + 64 * __builtin_ffsll((long long)wide) + __builtin_ffsl((long)i) + __builtin_parity(word);
    r += 2 * __builtin_parityll(wide) + 4096 * __builtin_clrsb((int)i - 35) + 7 * __builtin_clrsbll((long long)wide);
    r += __builtin_bswap16((uint16_t)word) + (double)__builtin_bswap32(word) + (double)(__builtin_bswap64(wide) % 1000003);
    enum { WIDE_AT = offsetof(struct record, inner.wide) };
    r += WIDE_AT + 3.0 * offsetof(struct record, inner.pair[1]);
)

SAME_AS_HOST(strings_and_memory, (records),
    char word[16] = "abcdefghij", copy[16];
    memmove(word + i % 3, word + i % 5, 6);
    word[4 + i % 7] = 0;
    strcpy(copy, word); /* NOLINT(clang-analyzer-security.insecureAPI.strcpy) */
    const char *found = strchr(copy, 'e'), *early = (const char *)memchr(word, 'c', 3);
    r = (double)strlen(word) + 16 * (strcmp(word, "abcde") < 0) + 32 * (strcmp(copy, word) == 0) + 64 * (strncmp(word, "abd", 2) == 0);
    r += 128 * (found ? (int)(found - copy) : -1) + 4096 * (early != NULL) + 8192 * word[3];
)

#define CLASSES(c)                                                                                                   \
    ((isupper(c) != 0) | !!islower(c) << 1 | !!isalpha(c) << 2 | !!isdigit(c) << 3 | !!isxdigit(c) << 4 | !!isspace(c) << 5 | \
     !!isprint(c) << 6 | !!isgraph(c) << 7 | !!isblank(c) << 8 | !!iscntrl(c) << 9 | !!ispunct(c) << 10 |             \
     !!isalnum(c) << 11 | (tolower(c) & 255) << 12 | (toupper(tolower(c)) & 255) << 20)

TEST(every_character_has_its_classes) {
    int got[257];
    shoal_for((range(i, 0, 257), out(got, 257)), { const int c = (int)i - 1; got[i] = CLASSES(c); });
    for (int c = -1; c < 256; c++) assert_computed(got[c + 1] == CLASSES(c));
}

TEST(true_assertions_pass) {
    int got[8] = {0};
    shoal_for((range(i, 0, 8), out(got, 8), uses(checked)), { assert(i < 8); got[i] = quarter(4 * (int)i); });
    assert_computed(got[7] == 7);
}

TEST(false_assertions_fail_the_loop) {
    if (device_is("serial") || !kernels_run()) return; /* the serial copy aborts, as C does */
    int got[8], rc;
    shoal_for((range(i, 0, 8), out(got, 8), uses(checked), status(rc)), { got[i] = quarter(i == 5 ? 6 : 8); });
    assert_int_not_equal(rc, 0);
    assert_non_null(strstr(shoal_error(), "n % 2 == 0 && \"it is \\\"even\\\"\""));
}

enum { UPDATES = 3000 };

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are plain names. */
/* Each result depends on no order. */
#define UPDATE_NUMBERS(T, cells, i)                       \
    shoal_atomic_add(&cells[0], (T)(i % 7));              \
    shoal_atomic_sub(cells + 1, 2);                       \
    shoal_atomic_min(&cells[2], (T)(i * 37 % 1001 - 500)); \
    shoal_atomic_max(&cells[3], (T)(i * 37 % 1001 - 500)); \
    shoal_atomic_add(&cells[4], shoal_atomic_exchange(&cells[5], (T)(i % 9)))
#define UPDATE_BITS(T, cells, i)                                                        \
    shoal_atomic_and(&cells[6], (T) ~(UINT64_C(1) << i % 29 * 2));                      \
    shoal_atomic_or(&cells[7], (T)(UINT64_C(1) << i % 21 * 3));                         \
    shoal_atomic_xor(&cells[8], (T)((uint64_t)i * 0x9E3779B97F4A7C15u));                \
    for (T seen = 0, expected = 1; seen != expected;)                                   \
        expected = seen, seen = shoal_atomic_compare_exchange(&cells[9], expected, expected + 3)
#define UPDATE_ALL(i)                                                                  \
    UPDATE_NUMBERS(int32_t, a, i); UPDATE_BITS(int32_t, a, i);                         \
    UPDATE_NUMBERS(uint32_t, b, i); UPDATE_BITS(uint32_t, b, i);                       \
    UPDATE_NUMBERS(int64_t, c, i); UPDATE_BITS(int64_t, c, i);                         \
    UPDATE_NUMBERS(unsigned long long, d, i); UPDATE_BITS(unsigned long long, d, i);   \
    UPDATE_NUMBERS(float, e, i); UPDATE_NUMBERS(double, f, i)
#define START(T, cells) T cells[10] = {1, 9000, 77, 77, 0, 0, (T)-1, 0, 5, 0}
#define FINISH(cells, into) cells[4] += cells[5], cells[5] = 0, memcpy(into, cells, sizeof cells)
/* NOLINTEND(bugprone-macro-parentheses) */

static void update_cells(bool on_device, char results[6][80]) {
    START(int32_t, a); START(uint32_t, b); START(int64_t, c); START(unsigned long long, d); START(float, e); START(double, f);
    if (on_device)
        shoal_for((range(i, 0, UPDATES), inout(a, 10), inout(b, 10), inout(c, 10), inout(d, 10), inout(e, 10), inout(f, 10)),
                  { UPDATE_ALL(i); });
    else
        for (int64_t i = 0; i < UPDATES; i++) { UPDATE_ALL(i); }
    assert_computed(a[1] == 9000 - 2 * UPDATES && c[2] == -500 && f[3] == 500 && b[3] == UINT32_MAX && d[9] == 3ull * UPDATES);
    FINISH(a, results[0]); FINISH(b, results[1]); FINISH(c, results[2]);
    FINISH(d, results[3]); FINISH(e, results[4]); FINISH(f, results[5]);
}

TEST(atomics_lose_no_update) {
    char got[6][80] = {{0}}, wanted[6][80] = {{0}};
    update_cells(true, got);
    update_cells(false, wanted);
    assert_computed(memcmp(got, wanted, sizeof got) == 0);
}

TEST(atomics_hand_out_tickets_and_keep_odd_floats) {
    enum { COUNT = 200000 };
    static int taken[COUNT];
    int next[1] = {0};
    float odd[4] = {NAN, 0, -0.0f, 0};
    shoal_for((range(i, 0, COUNT), inout(next, 1), inout(taken, COUNT), inout(odd, 4)), {
        taken[shoal_atomic_add(next, 1)]++;
        shoal_atomic_min(&odd[0], i % 2 ? NAN : 5);
        shoal_atomic_min(&odd[1], i == 9 ? -0.0f : 0);
        shoal_atomic_max(&odd[2], i == 9 ? 0 : -0.0f);
        if (i < 8) shoal_atomic_add(&odd[3], FLT_MIN / 64);
    });
    for (int k = 0; k < COUNT; k++) assert_computed(taken[k] == 1);
    assert_computed(odd[0] == 5 && signbit(odd[1]) && !signbit(odd[2]) && odd[3] == FLT_MIN / 8);
}

TEST(random_numbers_are_philox_everywhere) {
    enum { COUNT = 1 << 16 };
    static uint64_t bits[COUNT];
    static double wide[COUNT];
    static float narrow[COUNT];
    const uint64_t seed = 0x0123456789ABCDEF;
    assert_true(shoal_random(0, 0) == 0xE169C58D6627E8D5);
    assert_true(shoal_random(seed, 0xFEDCBA9876543210) == 0xD8A290FC2C03A599); /* as cuRAND's Philox gives */
    shoal_for((range(i, 0, COUNT), out(bits, COUNT), out(wide, COUNT), out(narrow, COUNT), val(seed)), {
        bits[i] = shoal_random(seed, (uint64_t)i << 20);
        wide[i] = shoal_random_double(seed, (uint64_t)i);
        narrow[i] = shoal_random_float((uint64_t)i, 0);
    });
    if (!kernels_run()) return;
    int ones[64] = {0};
    double sum = 0, squares = 0, neighbours = 0, across_seeds = 0;
    for (uint64_t k = 0; k < COUNT; k++) {
        assert_true(bits[k] == shoal_random(seed, k << 20) && wide[k] == shoal_random_double(seed, k));
        assert_true(narrow[k] == shoal_random_float(k, 0) && narrow[k] >= 0 && narrow[k] < 1 && wide[k] >= 0 && wide[k] < 1);
        for (int bit = 0; bit < 64; bit++) ones[bit] += (int)(bits[k] >> bit & 1);
        sum += wide[k], squares += wide[k] * wide[k], across_seeds += narrow[k];
        neighbours += (wide[k] - 0.5) * (wide[(k + 1) % COUNT] - 0.5);
    }
    /* Each bound is about four standard errors. */
    for (int bit = 0; bit < 64; bit++) assert_true(abs(ones[bit] - COUNT / 2) < 512);
    assert_true(fabs(sum / COUNT - 0.5) < 0.0045 && fabs(across_seeds / COUNT - 0.5) < 0.0045);
    assert_true(fabs(squares / COUNT - 1.0 / 3) < 0.0047 && fabs(neighbours / COUNT) < 0.0013);
}
/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_come_apart_exactly),
        cmocka_unit_test(numbers_are_classified),
        cmocka_unit_test(bits_are_counted),
        cmocka_unit_test(strings_and_memory),
        cmocka_unit_test(every_character_has_its_classes),
        cmocka_unit_test(true_assertions_pass),
        cmocka_unit_test(false_assertions_fail_the_loop),
        cmocka_unit_test(atomics_lose_no_update),
        cmocka_unit_test(atomics_hand_out_tickets_and_keep_odd_floats),
        cmocka_unit_test(random_numbers_are_philox_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
