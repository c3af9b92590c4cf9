/* What the suites of loops share. Their oracle is the plain C loop. */
#ifndef TESTS_LOOPS_H
#define TESTS_LOOPS_H

#include <math.h>

#include "suite.h"

/* Under the mock CUDA driver every kernel must compile, but none runs. */
static inline bool kernels_run(void) { return !getenv("TEST_COMPILES_ONLY"); }

#define assert_computed(condition) assert_true(!kernels_run() || (condition))

static inline uint64_t next_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return *seed ^ *seed >> 32;
}

/* A case in which the statements, given `i` and the listed `data`, must leave in `r` what the host leaves. */
enum { CASE_COUNT = 70 };
#define SAME_AS_HOST(name, blocks, ...)                                                                     \
    static double name##_on_host(const int64_t i, const float *data) {                                      \
        double r = 0;                                                                                       \
        (void)i, (void)data;                                                                                \
        { __VA_ARGS__ }                                                                                     \
        return r;                                                                                           \
    }                                                                                                       \
    TEST(name) {                                                                                            \
        float data[CASE_COUNT + 8];                                                                         \
        double got[CASE_COUNT] = {0};                                                                       \
        for (int k = 0; k < CASE_COUNT + 8; k++) data[k] = (float)(k * 37 % 101) / 7 - 3;                   \
        shoal_for((range(i, 0, CASE_COUNT), in(data, CASE_COUNT + 8), out(got, CASE_COUNT), uses blocks), { \
            double r = 0;                                                                                   \
            {__VA_ARGS__} got[i] = r;                                                                       \
        });                                                                                                 \
        for (int k = 0; k < CASE_COUNT && kernels_run(); k++)                                               \
            if (got[k] != name##_on_host(k, data))                                                          \
                fail_msg("at %d, %.17g is not %.17g", k, got[k], name##_on_host(k, data));                  \
    }

#endif
