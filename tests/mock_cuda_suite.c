/* The cuda back end's answers to the faults that mock_cuda.c injects. */
#include <dlfcn.h>
#include <shoal/kernel.h>
#include <stdatomic.h>

#include "isolation.h"

enum { MIB = 1 << 20 };

static void assert_auto_finds_the_cpu(void) {
    assert_ok(shoal_use("auto"));
    assert_usable();
    assert_string_equal(shoal_last_device(), "cpu");
}

ISOLATED_TEST(no_card_is_named) {
    setenv("MOCK_CUDA_CARDS", "0", 1);
    assert_refused(shoal_use("cuda"), SHOAL_ERROR_DEVICE, "no CUDA-capable device");
    assert_refused(shoal_use("gpu"), SHOAL_ERROR_DEVICE, "no GPU can be used");
    assert_auto_finds_the_cpu();
}

ISOLATED_TEST(missing_nvrtc_is_named) {
    setenv("SHOAL_NVRTC", "no-such-nvrtc.so", 1);
    assert_refused(shoal_use("cuda"), SHOAL_ERROR_DEVICE, "set SHOAL_NVRTC");
    assert_auto_finds_the_cpu();
}

ISOLATED_TEST(a_library_that_is_not_nvrtc_is_named) {
    setenv("SHOAL_NVRTC", "libm.so.6", 1);
    assert_refused(shoal_use("cuda"), SHOAL_ERROR_DEVICE, "this NVRTC lacks");
}

ISOLATED_TEST(an_array_moves_between_cards) {
    setenv("MOCK_CUDA_CARDS", "2", 1);
    enum { LENGTH = 65 * MIB + 3 }; /* more than the host buffer between two cards */
    const int8_t ends[] = {-5, 9};
    int8_t seen[2];
    shoal_array *a = shoal_empty(SHOAL_INT8, LENGTH);
    assert_ok(shoal_write_part(a, 0, ends, 1));
    assert_ok(shoal_write_part(a, LENGTH - 1, ends + 1, 1));
    assert_refused(shoal_move(a, "cuda:2"), SHOAL_ERROR_DEVICE, "the last is cuda:1");
    assert_ok(shoal_move(a, "cuda:1"));
    assert_string_equal(shoal_device_of(a), "cuda:1");
    assert_ok(shoal_read_part(a, 0, seen, 1));
    assert_ok(shoal_read_part(a, LENGTH - 1, seen + 1, 1));
    assert_memory_equal(seen, ends, sizeof seen);
    shoal_free(a);
}

static void count_call(void *calls) { ++*(int *)calls; }

ISOLATED_TEST(wrapped_memory_is_checked_and_outlasts_a_fault) {
    setenv("MOCK_CUDA_CARDS", "2", 1);
    setenv("MOCK_CUDA_FAULT", "1", 1);
    shoal_array *whole = shoal_empty(SHOAL_INT8, 512);
    void *memory, *context = NULL, *queue = NULL;
    int calls = 0;
    assert_ok(shoal_export(whole, &memory));
    assert_ok(shoal_queue_of(NULL, &context, &queue));
    assert_true(context && queue);
    assert_ok(shoal_queue_after(NULL, NULL));
    assert_ok(shoal_queue_before(NULL, queue));
#define WRAP(device, at, length) shoal_wrap(device, SHOAL_INT8, 1, (int64_t[]){length}, at, count_call, &calls)
    assert_not_made(WRAP("cuda:1", memory, 1), SHOAL_ERROR_ARGUMENT, "another card");
    assert_not_made(WRAP(NULL, &calls, 1), SHOAL_ERROR_ARGUMENT, "CUDA did not allocate it");
    assert_not_made(WRAP(NULL, (char *)memory + 8, 1), SHOAL_ERROR_ARGUMENT, "multiple of 16 bytes");
    assert_not_made(WRAP(NULL, (char *)memory + 16, 497), SHOAL_ERROR_SHAPE, "has 496 bytes");
    shoal_array *a = WRAP(NULL, (char *)memory + 16, 496);
    assert_refused(shoal_eval_into(a, "a + 1", a), SHOAL_ERROR_LOST, "is lost");
    shoal_free(a);
    assert_int_equal(calls, 1);
    shoal_free(whole);
}

ISOLATED_TEST(large_copies_work_without_pinned_memory) {
    setenv("MOCK_CUDA_NO_PINNING", "1", 1);
    enum { LENGTH = 9 * MIB + 1 };
    static uint8_t from[LENGTH], to[LENGTH];
    from[0] = from[LENGTH - 1] = 42;
    shoal_array *a = shoal_from(from, LENGTH);
    assert_ok(shoal_read(a, to, LENGTH));
    assert_true(memcmp(to, from, LENGTH) == 0);
    shoal_free(a);
}

ISOLATED_TEST(the_pool_keeps_in_step_with_the_arrays_in_use) {
    setenv("MOCK_CUDA_TOTAL", "83886080", 1);
    shoal_array *input = shoal_empty(SHOAL_INT8, 11 * MIB), *made[2] = {NULL};
    for (int turn = 0; turn < 2; turn++) {
        for (int k = 0; k < 2; k++) assert_non_null(made[k] = shoal_empty(SHOAL_INT8, 11 * MIB));
        for (int k = 0; k < 2; k++) shoal_free(made[k]);
        setenv("MOCK_CUDA_FREE", "0", 1); /* so the second turn must reuse the first's */
    }
    shoal_free(input);
    assert_non_null(made[0] = shoal_empty(SHOAL_INT8, 11 * MIB));
    assert_not_made(shoal_empty(SHOAL_INT8, 11 * MIB), SHOAL_ERROR_MEMORY, "out of memory");
    shoal_free(made[0]);
}

ISOLATED_TEST(the_pool_is_released_before_an_allocation_fails) {
    setenv("MOCK_CUDA_FREE", "10485760", 1);
    shoal_free(shoal_empty(SHOAL_INT8, 6 * MIB));
    shoal_array *a = shoal_empty(SHOAL_INT8, 8 * MIB);
    assert_non_null(a);
    assert_string_equal(shoal_error(), "");
    assert_not_made(shoal_empty(SHOAL_INT8, 4 * MIB), SHOAL_ERROR_MEMORY, "cuda:0 is out of memory");
    assert_not_made(shoal_eval("a + 1", a), SHOAL_ERROR_MEMORY, "free arrays");
    shoal_free(a);
    a = shoal_empty(SHOAL_INT8, 4 * MIB);
    assert_ok(shoal_eval_into(a, "a + 1", a));
    assert_ok(shoal_sync());
    shoal_free(a);
}

ISOLATED_TEST(a_fault_loses_the_card_and_nothing_else) {
    setenv("MOCK_CUDA_FAULT", "1", 1);
    int8_t value = 0;
    shoal_array *a = shoal_from(&value, 1), *b = shoal_eval("a + 1", a);
    assert_non_null(b);
    assert_refused(shoal_sync(), SHOAL_ERROR_LOST, "cuda:0 is lost: an illegal memory access");
    assert_refused(shoal_read(b, &value, 1), SHOAL_ERROR_LOST, "is lost");
    assert_refused(shoal_write(a, &value, 1), SHOAL_ERROR_LOST, "is lost");
    assert_refused(shoal_move(a, "cpu"), SHOAL_ERROR_LOST, "is lost");
    assert_refused(shoal_use("cuda"), SHOAL_ERROR_LOST, "is lost");
    assert_not_made(shoal_sum(a, 0), SHOAL_ERROR_LOST, "is lost");
    assert_not_made(shoal_empty(SHOAL_INT8, 1), SHOAL_ERROR_LOST, "is lost");
    shoal_free(a);
    shoal_free(b);
    assert_auto_finds_the_cpu();
    assert_ok(shoal_sync());
}

ISOLATED_TEST(a_fault_shows_in_a_staged_copy) {
    setenv("MOCK_CUDA_FAULT", "1", 1);
    static int8_t to[16 * MIB];
    shoal_array *a = shoal_empty(SHOAL_INT8, sizeof to);
    assert_refused(shoal_eval_read(to, sizeof to, "a + 1", a), SHOAL_ERROR_LOST, "cuda:0 is lost");
    shoal_free(a);
}

static void *in_mock(const char *name) { return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name); }

static int record_groups(shoal_recording *recording, const char *device, int groups) {
    shoal_kernel *kernel = shoal_kernel_create("SHOAL_KERNEL void f(int n) {}", "f", NULL, 32, device);
    const int status = shoal_recording_add(recording, kernel, groups, 1, (shoal_value[]){shoal_value_signed(0)});
    shoal_kernel_free(kernel);
    return status;
}

ISOLATED_TEST(graphs_hold_every_launch_in_order_and_are_freed) {
    _Atomic uint64_t *trace = in_mock("mock_cuda_trace");
    atomic_int *graphs = in_mock("mock_cuda_graphs");
    shoal_recording *recording = shoal_recording_create();
    uint64_t wanted = 0;
    for (int count = 1; count < 140; count++) {
        assert_ok(record_groups(recording, NULL, count));
        assert_int_equal(*graphs, 0);
        for (int times = 1; times < 300; times = 4 * times + count % 4) {
            assert_ok(shoal_recording_replay(recording, times));
            for (int k = 0; k < times * count; k++) wanted = 31 * wanted + 32 * (uint64_t)(1 + k % count);
            assert_int_equal(*trace, wanted);
            assert_in_range(*graphs, 1, 2);
        }
    }
    shoal_recording_free(recording);
    assert_int_equal(*graphs, 0);
}

ISOLATED_TEST(an_older_card_keeps_the_plain_target_and_its_local_memory) {
    setenv("MOCK_CUDA_MAJOR", "8", 1);
    shoal_kernel *kernel = shoal_kernel_create("SHOAL_KERNEL void f(int n) {}", "f", NULL, 32, NULL);
    assert_non_null(kernel);
    shoal_kernel_free(kernel);
    int64_t bytes = 0;
    assert_ok(shoal_kernel_local_memory(NULL, &bytes));
    assert_int_equal(bytes, 48 << 10);
}

ISOLATED_TEST(a_recording_keeps_to_one_card_and_reports_its_fault) {
    setenv("MOCK_CUDA_CARDS", "2", 1);
    setenv("MOCK_CUDA_FAULT", "1", 1);
    shoal_recording *recording = shoal_recording_create();
    assert_ok(record_groups(recording, "cuda:1", 1));
    assert_refused(record_groups(recording, "cuda:0", 1), SHOAL_ERROR_DEVICE, "this recording is on cuda:1");
    assert_refused(shoal_recording_replay(recording, 2), SHOAL_ERROR_LOST, "cuda:1 is lost");
    assert_refused(shoal_recording_replay(recording, 1), SHOAL_ERROR_LOST, "cuda:1 is lost");
    shoal_recording_free(recording);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_card_is_named),
        cmocka_unit_test(missing_nvrtc_is_named),
        cmocka_unit_test(a_library_that_is_not_nvrtc_is_named),
        cmocka_unit_test(an_array_moves_between_cards),
        cmocka_unit_test(wrapped_memory_is_checked_and_outlasts_a_fault),
        cmocka_unit_test(large_copies_work_without_pinned_memory),
        cmocka_unit_test(the_pool_keeps_in_step_with_the_arrays_in_use),
        cmocka_unit_test(the_pool_is_released_before_an_allocation_fails),
        cmocka_unit_test(a_fault_loses_the_card_and_nothing_else),
        cmocka_unit_test(a_fault_shows_in_a_staged_copy),
        cmocka_unit_test(graphs_hold_every_launch_in_order_and_are_freed),
        cmocka_unit_test(an_older_card_keeps_the_plain_target_and_its_local_memory),
        cmocka_unit_test(a_recording_keeps_to_one_card_and_reports_its_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
