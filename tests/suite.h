/* What every cmocka suite includes. A suite runs on the device that SHOAL_DEVICE names. */
#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <shoal.h>

/* After shoal.h, since cmocka's `fail` and `skip` macros would break C++'s streams. */
#ifdef __cplusplus
extern "C" {
#endif
#include <cmocka.h>
#ifdef __cplusplus
}
#endif

#define COUNT_OF(list) ((int)(sizeof(list) / sizeof(__typeof__(*(list)))))

/* Defines a case, for cmocka_unit_test(name). */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* test_suites.py reports the reason. */
#define skip_because(reason) (print_message("skipping: %s\n", reason), skip())

#define assert_ok(call) check_ok(call, __FILE__, __LINE__)
#define assert_refused(call, code, words) check_refused(call, code, words, __FILE__, __LINE__)
#define assert_not_made(call, code, words) \
    check_refused((call) ? 0 : shoal_error_code(), code, words, __FILE__, __LINE__)

static inline void check_ok(int status, const char *file, int line) {
    if (!status) return;
    print_error("failed with %d: %s\n", status, shoal_error());
    _fail(file, line);
}

static inline void check_refused(int status, int code, const char *words, const char *file, int line) {
    if (status == code && shoal_error_code() == code && strstr(shoal_error(), words)) return;
    print_error("wanted %d and \"%s\", but got %d and \"%s\"\n", code, words, status, shoal_error());
    _fail(file, line);
}

static inline bool device_is(const char *family) {
    const char *name = getenv("SHOAL_DEVICE");
    return name && strncmp(name, family, strlen(family)) == 0;
}

/* The array has exactly these elements, when read as T or as doubles. */
#define assert_holds_as(array, T, ...)                        \
    do {                                                      \
        const T wanted[] = {__VA_ARGS__};                     \
        T seen[COUNT_OF(wanted)];                             \
        assert_ok(shoal_read(array, seen, COUNT_OF(wanted))); \
        assert_memory_equal(seen, wanted, sizeof seen);       \
    } while (0)
#define assert_holds(array, ...) assert_holds_as(array, double, __VA_ARGS__)

#endif
