/* Group kernels, against plain C. */
#include <pthread.h>
#include <shoal/kernel.h>
#include <stdio.h>

#include "loops.h"

#define SOURCE(...) #__VA_ARGS__
#define ARRAY shoal_value_array
#define NUMBER shoal_value_signed
#define launch(kernel, groups, ...)                                                     \
    shoal_kernel_launch(kernel, groups, COUNT_OF(((const shoal_value[]){__VA_ARGS__})), \
                        (const shoal_value[]){__VA_ARGS__})
#define record(recording, kernel, groups, ...)                                                     \
    shoal_recording_add(recording, kernel, groups, COUNT_OF(((const shoal_value[]){__VA_ARGS__})), \
                        (const shoal_value[]){__VA_ARGS__})

static void need_groups(void) {
    if (shoal_kernel_limits(NULL, NULL, NULL)) skip_because("group kernels need CUDA or OpenCL");
}

static shoal_kernel *make(const char *source, const char *name, const char *defines, int group_size) {
    shoal_kernel *kernel = shoal_kernel_create(source, name, defines, group_size, NULL);
    if (!kernel) fail_msg("%s", shoal_error());
    return kernel;
}

/* Runs `test`, whose one parameter is an array that starts as `values` and ends there. */
static void run_over(const char *source, const char *defines, int groups, int group_size, shoal_type type, void *values,
                     int64_t count) {
    shoal_kernel *kernel = make(source, "test", defines, group_size);
    shoal_array *array = shoal_create(type, 1, &count, values);
    assert_ok(launch(kernel, groups, ARRAY(array)));
    shoal_kernel_free(kernel);
    assert_ok(shoal_read_as(array, SHOAL_WHOLE, type, values, count));
    shoal_free(array);
}

TEST(a_cpu_has_no_groups) {
    const char *const source = "SHOAL_KERNEL void test(int n) {}";
    assert_not_made(shoal_kernel_create(source, "test", NULL, 32, "cpu"), SHOAL_ERROR_DEVICE, "needs CUDA or OpenCL");
    assert_refused(shoal_kernel_limits("serial", NULL, NULL), SHOAL_ERROR_DEVICE, "cannot run on serial");
    assert_refused(launch(NULL, 1, NUMBER(1)), SHOAL_ERROR_DEVICE, "cannot run on serial");
    assert_not_made(shoal_kernel_create(NULL, "test", NULL, 32, NULL), SHOAL_ERROR_ARGUMENT, "source is NULL");
    assert_not_made(shoal_kernel_create(source, NULL, NULL, 32, NULL), SHOAL_ERROR_ARGUMENT, "name is NULL");
    shoal_kernel_free(NULL);
}

/* clang-format off */
static const char COLLECTIVES[] = SOURCE(
    SHOAL_KERNEL void test(const T *x, T *results) {
        const T own = x[shoal_global_index()];
        SHOAL_GLOBAL T *to = results + 5 * shoal_global_index();
        to[0] = shoal_group_sum(own);
        to[1] = shoal_group_minimum(own);
        to[2] = shoal_group_maximum(own);
        to[3] = shoal_group_exclusive_scan(own);
        to[4] = shoal_group_inclusive_scan(own);
    });
/* clang-format on */

static void check_group(const double *x, double (*got)[5], int size) {
    double sum = 0, least = x[0], most = x[0], before = 0;
    for (int k = 0; k < size; k++) sum += x[k], least = fmin(least, x[k]), most = fmax(most, x[k]);
    for (int k = 0; k < size; before += x[k++]) {
        const double wanted[5] = {sum, least, most, before, before + x[k]};
        for (int j = 0; j < 5; j++)
            if (got[k][j] != wanted[j]) fail_msg("result %d of thread %d is %g, not %g", j, k, got[k][j], wanted[j]);
    }
}

/* The values are whole multiples of `unit`, so every order of adding gives the same sum. */
static void check_collectives(const char *defines, shoal_type type, int size, double unit, int lowest) {
    enum { GROUPS = 3 };
    static double x[GROUPS * 1024], got[GROUPS * 1024][5];
    const int64_t count = (int64_t)GROUPS * size;
    uint64_t seed = (uint64_t)size;
    for (int k = 0; k < count; k++) x[k] = unit * (lowest + (int)(next_random(&seed) % 2000));
    shoal_kernel *kernel = make(COLLECTIVES, "test", defines, size);
    shoal_array *input = shoal_empty(type, count), *results = shoal_empty(type, count, 5);
    assert_ok(shoal_write(input, x, count));
    assert_ok(launch(kernel, GROUPS, ARRAY(input), ARRAY(results)));
    assert_ok(shoal_read(results, &got[0][0], 5 * count));
    for (int first = 0; first < count && kernels_run(); first += size) check_group(x + first, got + first, size);
    shoal_free(input), shoal_free(results), shoal_kernel_free(kernel);
}

TEST(collectives_of_every_type_reach_every_thread) {
    need_groups();
    int processors = 0, largest = 0;
    assert_ok(shoal_kernel_limits(NULL, &processors, &largest));
    assert_true(processors > 0);
    check_collectives("T=int", SHOAL_INT32, 32, 1, -1000);
    check_collectives("T=unsigned", SHOAL_UINT32, 96, 1e4, 1);
    check_collectives("T=long long", SHOAL_INT64, 64, 0x1p33, -1000);
    check_collectives("T=uint64_t", SHOAL_UINT64, 160, 0x1p33, 1);
    check_collectives("T=float", SHOAL_FLOAT32, largest, 0.25, -1000);
    check_collectives("T=double", SHOAL_FLOAT64, 256, 1 + 0x1p-30, -3000);
}

static float tree_sum(const float *x, int count) {
    return count == 1 ? *x : tree_sum(x, count / 2) + tree_sum(x + count / 2, count / 2);
}

TEST(real_collectives_keep_their_order_and_pass_nan_on) {
    need_groups();
    enum { SIZE = 96 };
    float x[2][SIZE], got[2][SIZE][5];
    uint64_t seed = 5;
    for (int k = 0; k < SIZE; k++) x[0][k] = x[1][k] = ldexpf((float)(next_random(&seed) % 99991) - 5e4f, k % 19);
    x[1][77] = NAN;
    shoal_kernel *kernel = make(COLLECTIVES, "test", "T=float", SIZE);
    shoal_array *input = shoal_from(&x[0][0], 2, SIZE), *results = shoal_empty(SHOAL_FLOAT32, 2, SIZE, 5);
    assert_ok(launch(kernel, 2, ARRAY(input), ARRAY(results)));
    assert_ok(shoal_read(results, &got[0][0][0], shoal_count(results)));
    for (int k = 0; k < SIZE; k++) {
        assert_computed(got[0][k][0] == tree_sum(x[0], 32) + tree_sum(x[0] + 32, 32) + tree_sum(x[0] + 64, 32));
        assert_computed(isnan(got[1][k][1]) && isnan(got[1][k][2]) && !isnan(got[1][k][3]) == (k <= 77));
    }
    shoal_free(input), shoal_free(results), shoal_kernel_free(kernel);
}

TEST(threads_share_local_memory_across_a_barrier) {
    need_groups();
    /* clang-format off */
    const char *const source = SOURCE(
        SHOAL_TABLE int64_t weights[2] = {1000, 1000000};
        SHOAL_FUNCTION int64_t opposite(SHOAL_LOCAL const int64_t *tile) {
            return tile[SHOAL_GROUP_SIZE - 1 - shoal_thread_index()] + weights[0] * shoal_group_index();
        }
        SHOAL_KERNEL void test(int64_t *restrict x) {
            SHOAL_GROUP_MEMORY int64_t tile[SHOAL_GROUP_SIZE];
            tile[shoal_thread_index()] = x[shoal_global_index()];
            shoal_barrier();
            x[shoal_global_index()] = opposite(tile) + weights[1] * (shoal_global_count() + shoal_group_count());
        });
    /* clang-format on */
    int64_t x[3 * 64];
    for (int k = 0; k < COUNT_OF(x); k++) x[k] = k;
    run_over(source, NULL, 3, 64, SHOAL_INT64, x, COUNT_OF(x));
    for (int k = 0; k < COUNT_OF(x); k++) assert_computed(x[k] == (k ^ 63) + k / 64 * 1000 + 195000000);
}

TEST(a_team_shares_local_memory_across_its_own_barrier) {
    need_groups();
    /* clang-format off */
    const char *const source = SOURCE(
        SHOAL_KERNEL void test(int *x) {
            SHOAL_GROUP_MEMORY int tile[SHOAL_GROUP_SIZE];
            tile[shoal_thread_index()] = x[shoal_global_index()];
            shoal_team_barrier();
            x[shoal_global_index()] = tile[shoal_thread_index() ^ 31];
        });
    /* clang-format on */
    int x[3 * 128];
    for (int k = 0; k < COUNT_OF(x); k++) x[k] = 7 * k;
    run_over(source, "SHOAL_RESIDENT_GROUPS=4", 3, 128, SHOAL_INT32, x, COUNT_OF(x));
    for (int k = 0; k < COUNT_OF(x); k++) assert_computed(x[k] == 7 * (k ^ 31));
}

/* Each thread adds to what its twin in the group before has posted. There are more groups than a card holds at once. */
TEST(a_group_may_wait_for_one_that_started_before_it) {
    need_groups();
    /* clang-format off */
    const char *const source = SOURCE(
        SHOAL_KERNEL void test(int64_t *x) {
            SHOAL_GROUP_MEMORY int64_t turn;
            if (shoal_thread_index() == 0) turn = shoal_atomic_add(x, 1);
            shoal_barrier();
            SHOAL_GLOBAL int64_t *box = x + 1 + turn * SHOAL_GROUP_SIZE + shoal_thread_index();
            int64_t before;
            do before = shoal_atomic_load(box);
            while (shoal_group_minimum(before) == 0);
            shoal_atomic_store(box + SHOAL_GROUP_SIZE, before + ((int64_t)1 << 32));
        });
    /* clang-format on */
    enum { GROUPS = 5000, SIZE = 64 };
    static int64_t x[1 + (GROUPS + 1) * SIZE];
    memset(x, 0, sizeof x);
    for (int k = 1; k <= SIZE; k++) x[k] = k;
    run_over(source, NULL, GROUPS, SIZE, SHOAL_INT64, x, COUNT_OF(x));
    for (int64_t k = 0; k + 1 < COUNT_OF(x); k++) assert_computed(x[k + 1] == (k / SIZE << 32) + k % SIZE + 1);
}

/* clang-format off */
static const char ATOMICS[] = SOURCE(
    SHOAL_KERNEL void test(T *x) {
        SHOAL_GROUP_MEMORY T tally;
        const T own = (T)(shoal_global_index() - 100) * ((T)1 << SHIFT);
        if (shoal_thread_index() == 0) tally = 0;
        shoal_barrier();
        shoal_atomic_add(x, own);
        shoal_atomic_min(x + 1, own);
        shoal_atomic_max(x + 2, own);
        shoal_atomic_and(x + 3, own | 5);
        shoal_atomic_or(x + 4, own & 0x7f0f);
        shoal_atomic_xor(x + 5, own * 3);
        shoal_atomic_add(x + 6, shoal_atomic_exchange(x + 7, 9));
        if (shoal_atomic_compare_exchange(x + 8, 0, 4) == 0) x[9] += 1;
        shoal_atomic_add(&tally, 5);
        shoal_atomic_sub(&tally, 3);
        shoal_barrier();
        if (shoal_thread_index() == 0) shoal_atomic_add(x + 10, tally);
    });
/* clang-format on */

#define CHECK_ATOMICS(T, shift)                                                                    \
    do {                                                                                           \
        T x[11] = {0, 7, 7, (T)-1}, wanted[11] = {0, 7, 7, (T)-1, 0, 0, (T)9 * 319, 9, 4, 1, 640}; \
        for (int k = 0; k < 320; k++) {                                                            \
            const T own = (T)(k - 100) * ((T)1 << (shift));                                        \
            wanted[0] += own;                                                                      \
            if (own < wanted[1]) wanted[1] = own;                                                  \
            if (own > wanted[2]) wanted[2] = own;                                                  \
            wanted[3] &= own | 5, wanted[4] |= own & 0x7f0f, wanted[5] ^= own * 3;                 \
        }                                                                                          \
        run_over(ATOMICS, "T=" #T "; SHIFT=" #shift, 5, 64, SHOAL_TYPE_OF(*x), x, 11);             \
        assert_computed(memcmp(x, wanted, sizeof x) == 0);                                         \
    } while (0)

TEST(a_group_may_declare_all_the_local_memory_that_is_reported) {
    need_groups();
    /* clang-format off */
    const char *const source = SOURCE(
        SHOAL_KERNEL void test(int *x) {
            SHOAL_GROUP_MEMORY int tile[COUNT];
            for (int k = shoal_thread_index(); k < COUNT; k += SHOAL_GROUP_SIZE) tile[k] = k;
            shoal_barrier();
            x[shoal_thread_index()] = tile[COUNT - 1 - x[shoal_thread_index()]];
        });
    /* clang-format on */
    int64_t bytes = 0;
    assert_ok(shoal_kernel_local_memory(NULL, &bytes));
    assert_true(bytes >= 16 << 10);
    int x[32], count = (int)(bytes / 4);
    char defines[32];
    snprintf(defines, sizeof defines, "COUNT=%d", count);
    for (int k = 0; k < 32; k++) x[k] = k * (count / 32);
    run_over(source, defines, 1, 32, SHOAL_INT32, x, 32);
    for (int k = 0; k < 32; k++) assert_computed(x[k] == count - 1 - k * (count / 32));
}

TEST(atomics_lose_no_update) {
    need_groups();
    CHECK_ATOMICS(int32_t, 1);
    CHECK_ATOMICS(uint32_t, 2);
    CHECK_ATOMICS(int64_t, 35);
    CHECK_ATOMICS(uint64_t, 36);
    const char *const source = "SHOAL_KERNEL void test(T *x) { shoal_atomic_add(&x[shoal_thread_index() % 2], 0.5f); }";
    float singles[2] = {1, NAN};
    double doubles[2] = {0x1p40, 0};
    run_over(source, "T=float", 50, 64, SHOAL_FLOAT32, singles, 2);
    run_over(source, "T=double", 50, 64, SHOAL_FLOAT64, doubles, 2);
    assert_computed(singles[0] == 801 && isnan(singles[1]) && doubles[0] == 0x1p40 + 800 && doubles[1] == 800);
}

TEST(vectors_move_sixteen_bytes) {
    need_groups();
    /* clang-format off */
    const char *const source = SOURCE(
        SHOAL_FUNCTION int16_t lane(shoal_int16x8 of, int k) { return of.lane[k]; }
        SHOAL_KERNEL void test(int16_t *x) {
            const shoal_int16x8 read = shoal_load_vector(x + 8 * shoal_global_index());
            shoal_int16x8 reversed;
            SHOAL_UNROLL
            for (int k = 0; k < 8; k++) reversed.lane[k] = lane(read, 7 - k);
            shoal_store_vector(x + 8 * shoal_global_index(), reversed);
        });
    /* clang-format on */
    int16_t x[8 * 32];
    for (int k = 0; k < COUNT_OF(x); k++) x[k] = (int16_t)k;
    run_over(source, NULL, 1, 32, SHOAL_INT16, x, COUNT_OF(x));
    for (int k = 0; k < COUNT_OF(x); k++) assert_computed(x[k] == (k ^ 7));
}

TEST(one_text_means_the_same_on_each_device) {
    need_groups();
    const char *const source =
        "// SHOAL_KERNEL void test(float *x)\n"
        "#define CALL(n) rotate##n\n"
        "#if defined(GROUP) || defined(LOCAL) || !FAST || defined(SHOAL_CUDA) == defined(SHOAL_OPENCL)\n"
        "#error a name has leaked, or is missing\n"
        "#endif\n"
        "SHOAL_FUNCTION int rotate4(int a) { return a; }\n"
        "typedef struct { unsigned long long half; } u64;\n"
        "SHOAL_KERNEL void other(int n) { if (n) { UNDEFINED;\n#define LATE 7\n} }\n"
        "SHOAL_FUNCTION int rotate(int local) { return local + 1; }\n"
        "SHOAL_FUNCTION int CALL(2)(int new) { int smaller = rotate(new); return 2 * smaller; }\n"
        "SHOAL_KERNEL void test(/* in, out */ SHOAL_GLOBAL uint64_t *const class) {\n"
        "    if (shoal_thread_index()) return;\n"
        "    class[0] = (class[0] * 0x9E3779B97F4A7C15ULL) >> 60;\n"
        "    class[1] = sizeof(u64) + rotate2(CALL(4)(LATE)) + 100 * SUM;\n"
        "    class[2] = shoal_multiply_high(class[2], UINT64_MAX);\n"
        "}";
    uint64_t x[3] = {10, 0, 12345};
    run_over(source, " FAST\n SUM = (1 + 2);", 1, 32, SHOAL_UINT64, x, 3);
    assert_computed(x[0] == 2 && x[1] == 324 && x[2] == 12344);
}

TEST(arguments_are_converted_or_refused) {
    need_groups();
    shoal_kernel *kernel = make("SHOAL_KERNEL void scale(shoal_complex64 *z, uint8_t n, shoal_complex64 c, float f) {"
                                "  if (shoal_thread_index() < n) z[shoal_thread_index()].im = c.re * f + c.im; }",
                                "scale", NULL, 32);
    float parts[4] = {1, 2, 3, 4};
    shoal_array *z = shoal_create(SHOAL_COMPLEX64, 1, (const int64_t[]){2}, parts), *reals = shoal_from(&parts[0], 4);
    const shoal_value c = shoal_value_complex(5, 0.5), one = NUMBER(1);
    assert_ok(launch(kernel, 1, ARRAY(z), one, c, NUMBER(3)));
    assert_ok(launch(kernel, 0, ARRAY(z), NUMBER(2), c, one));
    assert_refused(launch(kernel, 1, ARRAY(z), one), SHOAL_ERROR_ARGUMENT, "`scale` takes 4 arguments, not 2");
    assert_refused(shoal_kernel_launch(kernel, 1, 4, NULL), SHOAL_ERROR_ARGUMENT, "not 0");
    assert_refused(launch(kernel, -1, ARRAY(z), one, c, one), SHOAL_ERROR_ARGUMENT, "-1 groups");
    assert_refused(launch(kernel, INT64_MAX, ARRAY(z), one, c, one), SHOAL_ERROR_LIMIT, "33554432 groups at most");
    assert_refused(launch(kernel, 1, one, one, c, one), SHOAL_ERROR_TYPE, "`z`, and must be an array");
    assert_refused(launch(kernel, 1, ARRAY(z), ARRAY(z), c, one), SHOAL_ERROR_TYPE, "`n`, and must be a number");
    assert_refused(launch(kernel, 1, ARRAY(reals), one, c, one), SHOAL_ERROR_TYPE, "complex64, but its array holds");
    assert_refused(launch(kernel, 1, ARRAY(z), NUMBER(256), c, one), SHOAL_ERROR_VALUE, "cannot hold 256");
    assert_refused(launch(kernel, 1, ARRAY(NULL), one, c, one), SHOAL_ERROR_VALUE, "cannot hold 256");
    assert_ok(shoal_move(z, "cpu"));
    assert_refused(launch(kernel, 1, ARRAY(z), one, c, one), SHOAL_ERROR_DEVICE, "`z` is on cpu");
    assert_ok(shoal_read_as(z, SHOAL_WHOLE, SHOAL_COMPLEX64, parts, 2));
    assert_computed(parts[0] == 1 && parts[1] == 15.5f && parts[3] == 4);
    shoal_free(z), shoal_free(reals), shoal_kernel_free(kernel);
}

TEST(bad_source_is_refused_with_its_line) {
    need_groups();
    static const struct {
        const char *source, *defines;
        int code;
        const char *words;
    } cases[] = {
        {"", NULL, SHOAL_ERROR_ARGUMENT, "no `SHOAL_KERNEL void f(...)`"},
        {"\nSHOAL_KERNEL int f(int n) {}", NULL, SHOAL_ERROR_SYNTAX, "source:2: a kernel starts"},
        {"SHOAL_KERNEL void f(int n,\nlong m) {}", NULL, SHOAL_ERROR_SYNTAX, "source:2: parameter 2 of `f`"},
        {"SHOAL_KERNEL void f(float **p) {}", NULL, SHOAL_ERROR_SYNTAX, "parameter 1"},
        {"SHOAL_KERNEL void f(T *p) {}", "T=struct s", SHOAL_ERROR_SYNTAX, "parameter 1"},
        {"SHOAL_KERNEL void f(int", NULL, SHOAL_ERROR_SYNTAX, "parameter 1"},
        {"SHOAL_KERNEL void f(int n);", NULL, SHOAL_ERROR_SYNTAX, "the body of `f`"},
        {"SHOAL_KERNEL void f(int n) {} SHOAL_KERNEL void f(int n) {}", NULL, SHOAL_ERROR_SYNTAX, "a second kernel"},
        {"SHOAL_KERNEL void f(int n) {}", "A=1; B 2", SHOAL_ERROR_SYNTAX, "cannot be read at `B 2`"},
        {"SHOAL_FUNCTION int g(int a) { return a; } SHOAL_KERNEL void f(int n) { g = n; }", NULL, SHOAL_ERROR_COMPILE,
         "cannot compile"},
        {"SHOAL_KERNEL void g(int n) {\n}\nSHOAL_KERNEL\nvoid f(int *p,\n int n) {\n*p = absent; }", "A=1; B=2",
         SHOAL_ERROR_COMPILE, "absent"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++)
        assert_not_made(shoal_kernel_create(cases[k].source, "f", cases[k].defines, 32, NULL), cases[k].code,
                        cases[k].words);
    if (!strstr(shoal_error(), "source(6)") && !strstr(shoal_error(), "source:6:")) fail_msg("%s", shoal_error());

    const int sizes[] = {0, -32, 48, 2048};
    for (int k = 0; k < COUNT_OF(sizes); k++)
        assert_not_made(shoal_kernel_create("SHOAL_KERNEL void f(int n) {}", "f", NULL, sizes[k], NULL),
                        SHOAL_ERROR_ARGUMENT, "a multiple of 32");
}

/* Each thread reads what another group wrote in the launch before, and no two steps commute. */
enum { STIR_GROUPS = 5, STIR_COUNT = 32 * STIR_GROUPS };
/* clang-format off */
static const char STIR[] = SOURCE(
    SHOAL_KERNEL void stir(const uint32_t *restrict from, uint8_t factor, uint32_t *restrict to, int64_t term) {
        const int64_t i = shoal_global_index();
        to[i] = from[(i + 33) % shoal_global_count()] * factor + (uint32_t)(term + i);
    });
/* clang-format on */

static void stir_on_host(uint32_t *x, uint32_t factor, int term) {
    uint32_t from[STIR_COUNT];
    memcpy(from, x, sizeof from);
    for (int i = 0; i < STIR_COUNT; i++) x[i] = from[(i + 33) % STIR_COUNT] * factor + (uint32_t)(term + i);
}

static void assert_stirred(const shoal_array *array, const uint32_t *wanted) {
    uint32_t got[STIR_COUNT];
    assert_ok(shoal_read(array, got, STIR_COUNT));
    assert_computed(!memcmp(got, wanted, sizeof got));
}

/* Adds a step from `x` to `y`, and one back. */
static void record_round(shoal_recording *recording, shoal_array *x, shoal_array *y, int term) {
    shoal_kernel *kernel = make(STIR, "stir", NULL, 32);
    assert_ok(record(recording, kernel, STIR_GROUPS, ARRAY(x), NUMBER(3), ARRAY(y), NUMBER(term)));
    assert_ok(record(recording, kernel, 0, ARRAY(x), NUMBER(0), ARRAY(y), NUMBER(0)));
    assert_ok(record(recording, kernel, STIR_GROUPS, ARRAY(y), NUMBER(255), ARRAY(x), NUMBER(-term)));
    shoal_kernel_free(kernel);
}

static void rounds_on_host(uint32_t *x, int rounds, int times) {
    for (int k = 0; k < rounds * times; k++) stir_on_host(x, 3, 1 + k % rounds), stir_on_host(x, 255, -1 - k % rounds);
}

TEST(a_recording_replays_its_launches_in_order) {
    need_groups();
    uint32_t wanted[STIR_COUNT] = {7};
    shoal_array *x = shoal_from(wanted, STIR_COUNT), *y = shoal_empty(SHOAL_UINT32, STIR_COUNT);
    shoal_recording *recording = shoal_recording_create();
    assert_ok(shoal_recording_replay(recording, INT64_MAX));
    const int times[] = {0, 1, 64, 131};
    for (int rounds = 1; rounds <= 2; rounds++) {
        record_round(recording, x, y, rounds);
        for (int k = 0; k < COUNT_OF(times); k++) {
            assert_ok(shoal_recording_replay(recording, times[k]));
            rounds_on_host(wanted, rounds, times[k]);
            assert_stirred(x, wanted);
        }
    }
    assert_ok(shoal_eval_into(x, "x[::-1]", x)); /* which would give any other array a new buffer */
    assert_ok(shoal_write(x, wanted, STIR_COUNT));
    assert_ok(shoal_recording_replay(recording, 100));
    shoal_free(y), shoal_recording_free(recording);
    rounds_on_host(wanted, 2, 100);
    assert_stirred(x, wanted);
    assert_ok(shoal_move(x, "cpu"));
    shoal_free(x);
}

enum { REPLAYERS = 4, CALLS = 10, REPLAYS = 67 };

/* Returns NULL if every call succeeded. */
static void *replay_repeatedly(void *recording) {
    for (int k = 0; k < CALLS; k++)
        if (shoal_recording_replay(recording, REPLAYS)) return recording;
    return NULL;
}

TEST(threads_replay_one_recording_in_turn) {
    need_groups();
    uint32_t wanted[STIR_COUNT] = {7};
    shoal_array *x = shoal_from(wanted, STIR_COUNT), *y = shoal_empty(SHOAL_UINT32, STIR_COUNT);
    shoal_recording *recording = shoal_recording_create();
    record_round(recording, x, y, 1);
    pthread_t threads[REPLAYERS];
    void *failures[REPLAYERS];
    for (int k = 0; k < REPLAYERS; k++)
        assert_int_equal(pthread_create(&threads[k], NULL, replay_repeatedly, recording), 0);
    for (int k = 0; k < REPLAYERS; k++) pthread_join(threads[k], &failures[k]);
    for (int k = 0; k < REPLAYERS; k++) assert_null(failures[k]);
    rounds_on_host(wanted, 1, REPLAYERS * CALLS * REPLAYS);
    assert_stirred(x, wanted);
    shoal_recording_free(recording), shoal_free(x), shoal_free(y);
}

TEST(a_recording_refuses_what_would_fault) {
    need_groups();
    uint32_t wanted[STIR_COUNT] = {7};
    shoal_array *x = shoal_from(wanted, STIR_COUNT), *y = shoal_empty(SHOAL_UINT32, STIR_COUNT);
    shoal_kernel *kernel = make(STIR, "stir", NULL, 32);
    shoal_recording *recording = shoal_recording_create();
    record_round(recording, x, y, 1);
    assert_refused(record(recording, kernel, 1, ARRAY(x)), SHOAL_ERROR_ARGUMENT, "takes 4 arguments");
    assert_refused(record(recording, kernel, 1, ARRAY(y), NUMBER(256), ARRAY(x), NUMBER(0)), SHOAL_ERROR_VALUE, "256");
    assert_refused(record(NULL, kernel, 1, ARRAY(x)), SHOAL_ERROR_VALUE, "256");
    assert_refused(shoal_recording_replay(NULL, 1), SHOAL_ERROR_VALUE, "256");
    assert_refused(shoal_recording_replay(recording, -1), SHOAL_ERROR_ARGUMENT, "-1 times");
    assert_refused(shoal_move(y, "cpu"), SHOAL_ERROR_ARGUMENT, "a recording uses it");
    int launches = 3;
    while (!record(recording, kernel, 0, ARRAY(x), NUMBER(0), ARRAY(y), NUMBER(0))) launches++;
    assert_refused(shoal_error_code(), SHOAL_ERROR_LIMIT, "65536 launches");
    assert_int_equal(launches, 65536);
    assert_ok(shoal_recording_replay(recording, 1));
    shoal_free(y);
    assert_refused(shoal_recording_replay(recording, 1), SHOAL_ERROR_ARGUMENT, "argument 3 of a recording's launch 1");
    rounds_on_host(wanted, 1, 1);
    assert_stirred(x, wanted);
    shoal_free(x), shoal_kernel_free(kernel), shoal_recording_free(recording), shoal_recording_free(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cpu_has_no_groups),
        cmocka_unit_test(collectives_of_every_type_reach_every_thread),
        cmocka_unit_test(real_collectives_keep_their_order_and_pass_nan_on),
        cmocka_unit_test(threads_share_local_memory_across_a_barrier),
        cmocka_unit_test(a_team_shares_local_memory_across_its_own_barrier),
        cmocka_unit_test(a_group_may_wait_for_one_that_started_before_it),
        cmocka_unit_test(a_group_may_declare_all_the_local_memory_that_is_reported),
        cmocka_unit_test(atomics_lose_no_update),
        cmocka_unit_test(vectors_move_sixteen_bytes),
        cmocka_unit_test(one_text_means_the_same_on_each_device),
        cmocka_unit_test(arguments_are_converted_or_refused),
        cmocka_unit_test(bad_source_is_refused_with_its_line),
        cmocka_unit_test(a_recording_replays_its_launches_in_order),
        cmocka_unit_test(threads_replay_one_recording_in_turn),
        cmocka_unit_test(a_recording_refuses_what_would_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
