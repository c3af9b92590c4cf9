/* Making, reading, writing and moving arrays. No kernel runs here. */
#include <complex.h>
#include <math.h>

#include "suite.h"

#define ROUND_TRIP(T, code, value)                    \
    do {                                              \
        const T from[3] = {0, 1, value};              \
        T to[3] = {0};                                \
        shoal_array *array = shoal_from(from, 3);     \
        assert_ok(shoal_read(array, to, 3));          \
        assert_int_equal(shoal_type_of(array), code); \
        assert_memory_equal(to, from, sizeof to);     \
        shoal_free(array);                            \
    } while (0)

TEST(the_type_comes_from_the_pointer) {
    ROUND_TRIP(bool, SHOAL_BOOL, true);
    ROUND_TRIP(int8_t, SHOAL_INT8, INT8_MIN);
    ROUND_TRIP(int16_t, SHOAL_INT16, INT16_MIN);
    ROUND_TRIP(int32_t, SHOAL_INT32, INT32_MIN);
    ROUND_TRIP(int64_t, SHOAL_INT64, INT64_MIN);
    ROUND_TRIP(long long, SHOAL_INT64, INT64_MAX);
    ROUND_TRIP(uint8_t, SHOAL_UINT8, UINT8_MAX);
    ROUND_TRIP(uint16_t, SHOAL_UINT16, UINT16_MAX);
    ROUND_TRIP(uint32_t, SHOAL_UINT32, UINT32_MAX);
    ROUND_TRIP(uint64_t, SHOAL_UINT64, UINT64_MAX);
    ROUND_TRIP(float, SHOAL_FLOAT32, NAN);
    ROUND_TRIP(double, SHOAL_FLOAT64, -0.0);
    ROUND_TRIP(float complex, SHOAL_COMPLEX64, 1 - 2 * I);
    ROUND_TRIP(double complex, SHOAL_COMPLEX128, 1e300 * I);
}

TEST(types_have_names_and_sizes) {
    assert_string_equal(shoal_type_name(SHOAL_UINT16), "uint16");
    assert_int_equal(shoal_type_size(SHOAL_COMPLEX128), 16);
    assert_null(shoal_type_name(SHOAL_NO_TYPE));
    assert_int_equal(shoal_type_size((shoal_type)14), 0);
    assert_string_equal(shoal_version(), SHOAL_VERSION);
}

TEST(an_array_describes_itself) {
    const int64_t extents[] = {1, 2, 3, 1, 2, 3, 1, 2};
    shoal_array *deep = shoal_empty(SHOAL_INT16, 1, 2, 3, 1, 2, 3, 1, 2), *single = shoal_empty(SHOAL_BOOL),
                *none = shoal_from((float *)NULL, 0, 5);
    assert_int_equal(shoal_rank(deep), 8);
    assert_memory_equal(shoal_shape(deep), extents, sizeof extents);
    assert_int_equal(shoal_count(deep), 72);
    assert_int_equal(shoal_rank(single), 0);
    assert_int_equal(shoal_count(single), 1);
    assert_int_equal(shoal_count(none), 0);
    assert_ok(shoal_read(none, (double *)NULL, 0));
    assert_int_equal(strncmp(shoal_device_of(deep), "cuda", 4) == 0, device_is("cuda"));
    assert_int_equal(strncmp(shoal_device_of(deep), "opencl", 6) == 0, device_is("opencl"));
    shoal_free(deep);
    shoal_free(single);
    shoal_free(none);
}

TEST(bad_shapes_and_types_are_refused) {
    assert_not_made(shoal_empty(SHOAL_NO_TYPE, 1), SHOAL_ERROR_ARGUMENT, "not a type");
    assert_not_made(shoal_empty(SHOAL_INT8, 2, -1), SHOAL_ERROR_ARGUMENT, "axis 1 has the negative extent -1");
    assert_not_made(shoal_empty(SHOAL_INT8, 1, 1, 1, 1, 1, 1, 1, 1, 1), SHOAL_ERROR_LIMIT, "0 to 8 axes");
    assert_not_made(shoal_create(SHOAL_INT8, -1, NULL, NULL), SHOAL_ERROR_LIMIT, "0 to 8 axes");
    assert_not_made(shoal_create(SHOAL_INT8, 2, NULL, NULL), SHOAL_ERROR_ARGUMENT, "shape is NULL");
    assert_not_made(shoal_from((float *)NULL, 3), SHOAL_ERROR_ARGUMENT, "shoal_empty");
    assert_not_made(shoal_empty(SHOAL_INT8, 1LL << 32, 1LL << 32), SHOAL_ERROR_LIMIT, "too large");
    assert_not_made(shoal_empty(SHOAL_INT8, 0, INT64_MAX), SHOAL_ERROR_LIMIT, "too large");
    assert_not_made(shoal_empty(SHOAL_COMPLEX128, 1LL << 58), SHOAL_ERROR_MEMORY, "out of memory");
}

TEST(every_type_converts_to_every_other) {
    const double from[] = {1, 0, 1};
    for (shoal_type own = SHOAL_BOOL; own <= SHOAL_COMPLEX128; own++)
        for (shoal_type other = SHOAL_BOOL; other <= SHOAL_COMPLEX128; other++) {
            shoal_array *first = shoal_empty(own, 3), *second = shoal_empty(own, 3);
            double between[6], to[3];
            assert_ok(shoal_write(first, from, 3));
            assert_ok(shoal_read_as(first, SHOAL_WHOLE, other, between, 3));
            assert_ok(shoal_write_as(second, SHOAL_WHOLE, other, between, 3));
            assert_ok(shoal_read(second, to, 3));
            assert_memory_equal(to, from, sizeof to);
            shoal_free(first);
            shoal_free(second);
        }
}

TEST(a_value_converts_only_if_it_fits) {
    static const struct {
        shoal_type type;
        double lowest, highest, below, above;
    } limits[] = {{SHOAL_BOOL, 0, 1, -1, 2},
                  {SHOAL_INT8, -128, 127, -129, 128},
                  {SHOAL_INT16, -32768, 32767, -32769, 32768},
                  {SHOAL_INT32, -0x1p31, 0x1p31 - 1, -0x1p31 - 1, 0x1p31},
                  {SHOAL_INT64, -0x1p63, 0x1p63 - 1024, -0x1p63 - 2048, 0x1p63},
                  {SHOAL_UINT8, 0, 255, -1, 256},
                  {SHOAL_UINT16, 0, 65535, -1, 65536},
                  {SHOAL_UINT32, 0, 0x1p32 - 1, -1, 0x1p32},
                  {SHOAL_UINT64, 0, 0x1p64 - 2048, -1, 0x1p64}};
    for (int k = 0; k < COUNT_OF(limits); k++) {
        const double good[] = {limits[k].lowest, limits[k].highest},
                     bad[] = {limits[k].below, limits[k].above, 0.5, NAN, INFINITY};
        double kept[2];
        shoal_array *array = shoal_empty(limits[k].type, 2);
        assert_ok(shoal_write(array, good, 2));
        for (int j = 0; j < COUNT_OF(bad); j++) {
            const double pair[] = {1, bad[j]};
            assert_refused(shoal_write(array, pair, 2), SHOAL_ERROR_VALUE, "element 1 is");
        }
        assert_ok(shoal_read(array, kept, 2));
        assert_memory_equal(kept, good, sizeof kept);
        shoal_free(array);
    }
}

TEST(a_refused_read_names_the_first_misfit_and_writes_nothing) {
    enum { LENGTH = 100001 };
    static uint64_t from[LENGTH];
    static int64_t to[LENGTH];
    from[0] = 1;
    from[70000] = from[99999] = UINT64_MAX;
    const float complex turned[] = {2, I};
    float real[2] = {0};
    shoal_array *wide = shoal_from(from, LENGTH), *pair = shoal_from(turned, 2);
    assert_refused(shoal_read(wide, to, LENGTH), SHOAL_ERROR_VALUE, "element 70000 is 18446744073709551615");
    assert_refused(shoal_read(pair, real, 2), SHOAL_ERROR_VALUE, "element 1 is 0+1j");
    assert_true(to[0] == 0 && real[0] == 0);
    assert_ok(shoal_read_part(pair, 0, real, 1));
    assert_true(real[0] == 2);
    shoal_free(wide);
    shoal_free(pair);
}

TEST(parts_are_read_and_written) {
    const int from[] = {0, 1, 2, 3, 4, 5}, wanted[] = {0, 1, -7, -8, 4, 5};
    const double patch[] = {-7, -8};
    int to[6];
    shoal_array *array = shoal_from(from, 2, 3);
    assert_ok(shoal_write_part(array, 2, patch, 2));
    assert_ok(shoal_read_part(array, 3, to, 3));
    assert_memory_equal(to, wanted + 3, 3 * sizeof *to);
    assert_ok(shoal_read_part(array, 6, to, 0));
    assert_refused(shoal_read(array, to, 5), SHOAL_ERROR_SHAPE, "6 elements, in the shape (2, 3)");
    assert_refused(shoal_write(array, from, 7), SHOAL_ERROR_SHAPE, "the count is 7");
    const int64_t outside[][2] = {{-1, 1}, {0, -1}, {5, 2}, {7, 0}, {INT64_MAX, 2}, {1, INT64_MAX}};
    for (int k = 0; k < COUNT_OF(outside); k++) {
        assert_refused(shoal_read_part(array, outside[k][0], to, outside[k][1]), SHOAL_ERROR_SHAPE, "outside");
        assert_refused(shoal_write_part(array, outside[k][0], from, outside[k][1]), SHOAL_ERROR_SHAPE, "outside");
    }
    assert_refused(shoal_read(array, (int *)NULL, 6), SHOAL_ERROR_ARGUMENT, "NULL");
    assert_refused(shoal_read_as(array, 0, SHOAL_NO_TYPE, to, 1), SHOAL_ERROR_ARGUMENT, "not a type");
    assert_ok(shoal_read(array, to, 6));
    assert_memory_equal(to, wanted, sizeof to);
    shoal_free(array);
}

/* From 8 MiB on, a copy goes through pinned stages in pieces of 2 MiB. */
TEST(large_copies_keep_every_byte_at_odd_sizes_and_offsets) {
    enum { MIB = 1 << 20, LENGTH = 19 * MIB + 13 };
    static uint8_t model[LENGTH], seen[LENGTH + 1];
    for (uint32_t k = 0; k < LENGTH; k++) model[k] = (uint8_t)(k * 2654435761u >> 23);
    shoal_array *array = shoal_from(model, LENGTH);
    const int spans[][2] = {{1, 8 * MIB - 1}, {3, 8 * MIB}, {MIB + 5, 8 * MIB + 1}, {7, LENGTH - 7}};
    for (int k = 0; k < COUNT_OF(spans); k++) {
        const int start = spans[k][0], count = spans[k][1];
        seen[count] = 99;
        assert_ok(shoal_read_part(array, start, seen, count));
        assert_true(memcmp(seen, model + start, (size_t)count) == 0 && seen[count] == 99);
        memmove(model + start, model + start - 1, (size_t)count);
        assert_ok(shoal_write_part(array, start, model + start, count));
        assert_ok(shoal_read(array, seen, LENGTH));
        assert_true(memcmp(seen, model, LENGTH) == 0);
    }
    shoal_free(array);
}

TEST(an_array_moves_between_devices) {
    const float from[] = {1.5f, -2, 3};
    shoal_array *array = shoal_from(from, 3), *none = shoal_empty(SHOAL_INT8, 0);
    const char *const route[] = {"cpu", "serial", shoal_device_of(array), shoal_device_of(array)};
    for (int k = 0; k < COUNT_OF(route); k++) {
        float to[3] = {0};
        assert_ok(shoal_move(array, route[k]));
        assert_ok(shoal_move(none, route[k]));
        assert_refused(shoal_move(array, "abacus"), SHOAL_ERROR_DEVICE, "unknown device 'abacus'");
        assert_string_equal(shoal_device_of(array), route[k]);
        assert_ok(shoal_read(array, to, 3));
        assert_memory_equal(to, from, sizeof to);
    }
    assert_refused(shoal_move(array, NULL), SHOAL_ERROR_ARGUMENT, "NULL");
    shoal_free(array);
    shoal_free(none);
}

TEST(a_chain_from_a_null_array_keeps_the_first_message) {
    double number = 0;
    shoal_array *a = shoal_empty(SHOAL_INT8, -5);
    const char *const cause = "negative extent -5";
    assert_not_made(shoal_mean(shoal_sum(a, 0), SHOAL_ALL), SHOAL_ERROR_ARGUMENT, cause);
    assert_not_made(shoal_eval("a +* 1", a), SHOAL_ERROR_ARGUMENT, cause);
    assert_refused(shoal_eval_into(a, "1"), SHOAL_ERROR_ARGUMENT, cause);
    assert_refused(shoal_eval_read(&number, 1, "a", a), SHOAL_ERROR_ARGUMENT, cause);
    assert_refused(shoal_read(a, &number, 1), SHOAL_ERROR_ARGUMENT, cause);
    assert_refused(shoal_write(a, &number, 1), SHOAL_ERROR_ARGUMENT, cause);
    assert_refused(shoal_move(a, "cpu"), SHOAL_ERROR_ARGUMENT, cause);
    assert_true(shoal_type_of(a) == SHOAL_NO_TYPE && shoal_rank(a) == -1 && shoal_count(a) == -1);
    assert_true(!shoal_shape(a) && !shoal_device_of(a));
    shoal_free(a);
    shoal_free(shoal_from(&number));
    assert_non_null(strstr(shoal_error(), cause));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_type_comes_from_the_pointer),
        cmocka_unit_test(types_have_names_and_sizes),
        cmocka_unit_test(an_array_describes_itself),
        cmocka_unit_test(bad_shapes_and_types_are_refused),
        cmocka_unit_test(every_type_converts_to_every_other),
        cmocka_unit_test(a_value_converts_only_if_it_fits),
        cmocka_unit_test(a_refused_read_names_the_first_misfit_and_writes_nothing),
        cmocka_unit_test(parts_are_read_and_written),
        cmocka_unit_test(large_copies_keep_every_byte_at_odd_sizes_and_offsets),
        cmocka_unit_test(an_array_moves_between_devices),
        cmocka_unit_test(a_chain_from_a_null_array_keeps_the_first_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
