/* Choosing a device, settings in the environment, and the life of a process. */
#include "isolation.h"

enum { MIB = 1 << 20 };

ISOLATED_TEST(a_new_process_has_no_error_and_no_job) {
    assert_ok(shoal_sync());
    assert_string_equal(shoal_last_device(), "");
    assert_ok(shoal_use("auto"));
    shoal_free(shoal_empty(SHOAL_INT8, 1));
    assert_string_equal(shoal_error(), "");
    assert_int_equal(shoal_error_code(), 0);
}

ISOLATED_TEST(an_unknown_device_leaves_the_choice_standing) {
    assert_usable();
    const char *const before = shoal_last_device(), *const names[] = {"",      "CPU",     "cpu:0",
                                                                      "cuda:", "cuda:-1", "opencl:0x"};
    for (int k = 0; k < COUNT_OF(names); k++)
        assert_refused(shoal_use(names[k]), SHOAL_ERROR_DEVICE, "use auto, gpu, cuda[:N], opencl[:N], cpu or serial");
    assert_refused(shoal_use("opencl:99999999999999999999"), SHOAL_ERROR_DEVICE, "opencl");
    assert_refused(shoal_use(NULL), SHOAL_ERROR_ARGUMENT, "NULL");
    assert_usable();
    assert_string_equal(shoal_last_device(), before);
}

ISOLATED_TEST(an_unknown_device_in_the_environment_is_named) {
    setenv("SHOAL_DEVICE", "abacus", 1);
    assert_not_made(shoal_eval("1"), SHOAL_ERROR_DEVICE, "SHOAL_DEVICE: unknown device 'abacus'");
    assert_ok(shoal_use("cpu"));
    assert_usable();
}

ISOLATED_TEST(the_list_says_which_devices_can_be_used) {
    int count = 0, usable = 0;
    const char *description = NULL;
    for (const char *name; (name = shoal_list_device(count, &usable, &description)); count++) {
        assert_true(*description);
        assert_int_equal(shoal_use(name) == 0, usable);
        assert_int_equal(shoal_device_size(name, NULL, NULL) == 0, usable);
    }
    int is_gpu = -1, processors = -1;
    assert_ok(shoal_device_size("serial", &is_gpu, &processors));
    assert_int_equal(is_gpu, 0);
    assert_int_equal(processors, 1);
    assert_string_equal(shoal_list_device(count - 1, NULL, NULL), "serial");
    assert_null(shoal_list_device(-1, NULL, NULL));
}

ISOLATED_TEST(finding_a_device_leaves_the_choice_standing) {
    const char *model = NULL;
    assert_ok(shoal_use("serial"));
    assert_string_equal(shoal_find_device("cpu", 3, NULL), "cpu");
    assert_string_equal(shoal_find_device(NULL, 0, &model), "serial");
    assert_string_equal(model, "the host on 1 thread");
    assert_not_made(shoal_find_device("abacus", 0, NULL), SHOAL_ERROR_DEVICE, "unknown device 'abacus'");
    assert_not_made(shoal_find_device("cpu", -1, NULL), SHOAL_ERROR_ARGUMENT, "count turns from 0");
}

ISOLATED_TEST(a_missing_compiler_is_named) {
    setenv("SHOAL_CC", "no-such-compiler", 1);
    assert_refused(shoal_use("cpu"), SHOAL_ERROR_DEVICE, "'no-such-compiler' cannot be run");
    assert_ok(shoal_use("serial"));
    assert_not_made(shoal_eval("1"), SHOAL_ERROR_DEVICE, "set SHOAL_CC");
}

ISOLATED_TEST(a_program_that_is_no_compiler_is_named) {
    setenv("SHOAL_CC", "true", 1);
    assert_refused(shoal_use("cpu"), SHOAL_ERROR_DEVICE, "'true' does not work as one");
}

ISOLATED_TEST(the_memory_limit_holds_and_the_library_recovers) {
    setenv("SHOAL_MEMORY_LIMIT", "16M", 1);
    shoal_free(shoal_empty(SHOAL_INT8, 3 * MIB)); /* the pool keeps this, and must give it up */
    shoal_array *a = shoal_empty(SHOAL_INT8, 15 * MIB);
    assert_non_null(a);
    assert_not_made(shoal_empty(SHOAL_INT8, 2 * MIB), SHOAL_ERROR_MEMORY, "out of memory");
    assert_not_made(shoal_eval("a + 1", a), SHOAL_ERROR_MEMORY, "free arrays");
    shoal_free(a);
    assert_usable();
}

ISOLATED_TEST(a_bad_memory_limit_is_refused) {
    setenv("SHOAL_MEMORY_LIMIT", "16 elephants", 1);
    assert_not_made(shoal_empty(SHOAL_INT8, 1), SHOAL_ERROR_DEVICE, "write a size such as 512M");
}

/* Stored, the squares would take 128 MiB. The limit leaves 16 MiB beside the operands. */
ISOLATED_TEST(a_fused_reduction_needs_little_scratch) {
    setenv("SHOAL_MEMORY_LIMIT", "16500K", 1);
    enum { SIDE = 4096 };
    static double threes[SIDE], ones[SIDE], totals[SIDE];
    for (int k = 0; k < SIDE; k++) threes[k] = 3 * (ones[k] = 1);
    shoal_array *a = shoal_from(threes, SIDE, 1), *b = shoal_from(ones, SIDE);
    assert_ok(shoal_eval_read(totals, SIDE, "sum((a - b)**2, axis=0)", a, b));
    assert_true(totals[0] == 4 * SIDE && totals[SIDE - 1] == 4 * SIDE);
    assert_ok(shoal_eval_read(totals, 1, "sum((a - b)**2)", a, b));
    assert_true(totals[0] == 4 * SIDE * SIDE);
    shoal_free(a);
    shoal_free(b);
}

/* Large enough to need the worker threads, which a child does not inherit. */
static void fill_a_large_array(void) {
    shoal_array *a = shoal_empty(SHOAL_INT32, MIB);
    int last = 0;
    assert_ok(shoal_eval_into(a, "7"));
    assert_ok(shoal_read_part(a, MIB - 1, &last, 1));
    assert_int_equal(last, 7);
    shoal_free(a);
}

static void work_after_fork(void) {
    if (device_is("cuda") || device_is("opencl")) {
        assert_not_made(shoal_eval("1"), SHOAL_ERROR_LOST, "a forked child");
        assert_ok(shoal_use("cpu"));
    }
    fill_a_large_array();
}

ISOLATED_TEST(a_forked_child_gets_the_cpu_or_an_error) {
    fill_a_large_array();
    assert_int_equal(status_of_child(work_after_fork, _exit), 0);
    fill_a_large_array();
}

ISOLATED_TEST(a_process_may_exit_with_work_queued) {
    static shoal_array *a;
    a = shoal_empty(SHOAL_INT32, 4 * MIB);
    for (int k = 0; k < 20; k++) assert_ok(shoal_eval_into(a, "k", k));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_process_has_no_error_and_no_job),
        cmocka_unit_test(an_unknown_device_leaves_the_choice_standing),
        cmocka_unit_test(an_unknown_device_in_the_environment_is_named),
        cmocka_unit_test(the_list_says_which_devices_can_be_used),
        cmocka_unit_test(finding_a_device_leaves_the_choice_standing),
        cmocka_unit_test(a_missing_compiler_is_named),
        cmocka_unit_test(a_program_that_is_no_compiler_is_named),
        cmocka_unit_test(the_memory_limit_holds_and_the_library_recovers),
        cmocka_unit_test(a_bad_memory_limit_is_refused),
        cmocka_unit_test(a_fused_reduction_needs_little_scratch),
        cmocka_unit_test(a_forked_child_gets_the_cpu_or_an_error),
        cmocka_unit_test(a_process_may_exit_with_work_queued),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
