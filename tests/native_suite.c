/* Wrapped and exported memory. An exported array stands in for another library's allocation, on any device. */
#include <complex.h>
#include <dlfcn.h>

#include "suite.h"

static bool is_host(void) { return device_is("cpu") || device_is("serial"); }

static void *memory_of(const shoal_array *array) {
    void *memory = NULL;
    assert_ok(shoal_export(array, &memory));
    return memory;
}

static shoal_array *wrap(shoal_type type, int64_t length, void *memory) {
    return shoal_wrap(NULL, type, 1, &length, memory, NULL, NULL);
}

static void count_call(void *calls) { ++*(int *)calls; }

TEST(writes_reach_the_shared_memory_and_stop_at_the_last_element) {
    const int16_t start[] = {1, 2, 3, 4, 5, 6, 7, 8};
    shoal_array *whole = shoal_from(start, 8), *a = wrap(SHOAL_INT16, 3, memory_of(whole));
    assert_ok(shoal_eval_into(a, "a[::-1] * 10", a));
    assert_holds_as(whole, int16_t, 30, 20, 10, 4, 5, 6, 7, 8);
    shoal_for((range(i, 0, 3), array(int16_t, a)), { a[i] += 1; });
    assert_holds_as(whole, int16_t, 31, 21, 11, 4, 5, 6, 7, 8);
    assert_ok(shoal_write(whole, start, 8));
    assert_holds_as(a, int16_t, 1, 2, 3);
    shoal_free(a);
    shoal_free(whole);
}

TEST(an_exported_array_keeps_its_memory) {
    shoal_array *a = shoal_from(((const int16_t[]){1, 2, 3}), 3);
    void *before = memory_of(a);
    assert_ok(shoal_eval_into(a, "a[::-1] * 10", a));
    assert_ptr_equal(memory_of(a), before);
    assert_ok(shoal_move(a, shoal_device_of(a)));
    assert_refused(shoal_move(a, device_is("cpu") ? "serial" : "cpu"), SHOAL_ERROR_ARGUMENT, "shoal_copy");
    shoal_array *here = shoal_copy(a, NULL), *there = shoal_copy(a, "serial");
    assert_ok(shoal_write(a, ((const int16_t[]){0, 0, 0}), 3));
    shoal_free(a);
    assert_string_equal(shoal_device_of(there), "serial");
    assert_holds_as(here, int16_t, 30, 20, 10);
    assert_holds_as(there, int16_t, 30, 20, 10);
    assert_ok(shoal_move(here, "cpu"));
    shoal_free(here);
    shoal_free(there);
}

TEST(release_is_called_once_and_only_for_an_array) {
    shoal_array *whole = shoal_empty(SHOAL_INT8, 16);
    int calls = 0;
    for (int64_t length = 0; length < 2; length++) {
        shoal_array *a = shoal_wrap(NULL, SHOAL_INT8, 1, &length, length ? memory_of(whole) : NULL, count_call, &calls);
        assert_int_equal(calls, length);
        shoal_free(a);
        shoal_free(shoal_empty(SHOAL_INT8, 1));
        assert_int_equal(calls, length + 1);
    }
    assert_not_made(shoal_wrap(NULL, SHOAL_INT8, 0, NULL, NULL, count_call, &calls), SHOAL_ERROR_ARGUMENT, "is NULL");
    assert_int_equal(calls, 2);
    shoal_free(whole);
}

TEST(unsafe_memory_is_refused) {
    shoal_array *whole = shoal_empty(SHOAL_INT32, 128);
    char *memory = memory_of(whole);
    assert_not_made(wrap(SHOAL_INT32, -1, memory), SHOAL_ERROR_ARGUMENT, "negative");
    if (is_host()) assert_not_made(wrap(SHOAL_INT32, 2, memory + 2), SHOAL_ERROR_ARGUMENT, "multiple of 4 bytes");
    if (!is_host()) assert_not_made(wrap(SHOAL_INT32, 1 << 24, memory), SHOAL_ERROR_SHAPE, "needs 67108864");
    if (device_is("cuda")) {
        static _Alignas(16) int32_t host[4];
        assert_not_made(wrap(SHOAL_INT32, 2, memory + 4), SHOAL_ERROR_ARGUMENT, "multiple of 16 bytes");
        assert_not_made(wrap(SHOAL_INT32, 4, host), SHOAL_ERROR_ARGUMENT, "CUDA did not allocate it");
    }
    shoal_free(whole);
}

TEST(loops_see_that_arrays_overlap) {
    shoal_array *a = shoal_from(((const int32_t[]){1, 2, 3, 4}), 4);
    shoal_array *same = wrap(SHOAL_INT32, 4, memory_of(a)), *part = wrap(SHOAL_INT32, 3, memory_of(a));
    shoal_for((range(i, 0, 4), array(int32_t, a), array(const int32_t, same)), {
        a[i] = same[i] + 1;
        a[i] *= same[i];
    });
    assert_holds_as(a, int32_t, 4, 9, 16, 25);
    int code;
    shoal_for((range(i, 0, 3), array(int32_t, a), array(const int32_t, part), status(code)), { a[i + 1] = part[i]; });
    assert_refused(code, SHOAL_ERROR_LOOP, "`a` and `part` overlap");
    if (is_host()) {
        const int32_t *host = memory_of(a);
        shoal_for((range(i, 0, 3), array(int32_t, a), in(host, 4), status(code)), { a[i + 1] = host[i]; });
        assert_refused(code, SHOAL_ERROR_LOOP, "`a` and `host` overlap");
    }
    shoal_free(part);
    shoal_free(same);
    shoal_free(a);
}

TEST(blas_copies_inputs_that_overlap_its_output) {
    if (device_is("opencl")) skip_because("a cl_mem is a handle, to which no offset can be added");
    shoal_array *whole = shoal_from(((const double[]){1, 2, 3, 4, 5, 6}), 6);
    double *memory = memory_of(whole);
    const int64_t square[] = {2, 2};
    shoal_array *a = shoal_wrap(NULL, SHOAL_FLOAT64, 2, square, memory, NULL, NULL);
    shoal_array *b = shoal_wrap(NULL, SHOAL_FLOAT64, 2, square, memory + 2, NULL, NULL);
    shoal_array *c = shoal_wrap(NULL, SHOAL_FLOAT64, 2, square, memory + 2, NULL, NULL);
    assert_ok(shoal_gemm(SHOAL_AS_IS, SHOAL_AS_IS, 1, a, b, 0, c));
    assert_holds_as(whole, double, 1, 2, 13, 16, 29, 36);
    shoal_free(c);
    shoal_free(b);
    shoal_free(a);
    shoal_free(whole);
}

/* The memory ends where its allocation does, so that a sanitizer sees any copy that goes further. */
TEST(host_memory_needs_only_its_own_alignment) {
    if (!is_host()) skip_because("a GPU needs more");
    enum { LENGTH = 64 };
    float *block = calloc(1 + 2 * LENGTH, sizeof *block);
    block[1] = 3;
    shoal_array *a = wrap(SHOAL_COMPLEX64, LENGTH, block + 1);
    float complex total;
    assert_ok(shoal_eval_read(&total, 1, "sum(fft.fft(a))", a));
    assert_true(total == 3 * LENGTH);
    shoal_free(a);
    free(block);
}

/* Calls a function of the OpenCL loader, which shoal has loaded. */
#define OPENCL(result, name, parameters) \
    (__extension__(result(*) parameters) dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name)) /* NOLINT(bugprone-*) */

typedef struct stranger {
    void *context, *queue, *gate;
} stranger;

/* A second queue, which holds back its work until the gate opens. */
static stranger start_stranger(void) {
    enum { CONTEXT_DEVICES = 0x1081 };
    stranger other;
    void *card;
    assert_ok(shoal_queue_of(NULL, &other.context, NULL));
    OPENCL(int, clGetContextInfo, (void *, int, size_t, void *, size_t *))
    (other.context, CONTEXT_DEVICES, sizeof card, &card, NULL);
    other.queue = OPENCL(void *, clCreateCommandQueue, (void *, void *, uint64_t, int *))(other.context, card, 0, NULL);
    other.gate = OPENCL(void *, clCreateUserEvent, (void *, int *))(other.context, NULL);
    OPENCL(int, clEnqueueBarrierWithWaitList, (void *, int, void **, void **))(other.queue, 1, &other.gate, NULL);
    return other;
}

static void queue_copy(const stranger *other, const char *function, void *memory, int32_t *host) {
    typedef int copy(void *, void *, int, size_t, size_t, void *, int, void **, void **);
    copy *call = __extension__(copy *) dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), function);
    assert_int_equal(call(other->queue, memory, false, 0, sizeof *host, host, 0, NULL, NULL), 0);
}

static void finish_stranger(const stranger *other) {
    OPENCL(int, clSetUserEventStatus, (void *, int))(other->gate, 0);
    OPENCL(int, clFinish, (void *))(other->queue);
    OPENCL(int, clReleaseEvent, (void *))(other->gate);
    OPENCL(int, clReleaseCommandQueue, (void *))(other->queue);
}

TEST(queues_take_turns) {
    if (!device_is("opencl")) skip_because("test_python_exchange.py has CUDA's streams");
    int32_t sent = 7, seen = 0;
    shoal_array *a = shoal_from(&seen, 1);
    const stranger other = start_stranger();
    queue_copy(&other, "clEnqueueWriteBuffer", memory_of(a), &sent);
    assert_ok(shoal_queue_after(NULL, other.queue));
    shoal_array *b = shoal_copy(a, NULL);
    assert_ok(shoal_queue_before(NULL, other.queue));
    queue_copy(&other, "clEnqueueReadBuffer", memory_of(b), &seen);
    finish_stranger(&other);
    assert_int_equal(seen, 7);
    assert_refused(shoal_queue_after(NULL, NULL), SHOAL_ERROR_ARGUMENT, "pass a queue");
    shoal_free(b);
    shoal_free(a);
}

TEST(exported_memory_is_not_reused_under_another_queue) {
    if (!device_is("opencl")) skip_because("test_python_exchange.py has CUDA's streams");
    int32_t seen = 0;
    shoal_array *a = shoal_from((const int32_t[]){7}, 1);
    const stranger other = start_stranger();
    queue_copy(&other, "clEnqueueReadBuffer", memory_of(a), &seen);
    shoal_free(a);
    a = shoal_from((const int32_t[]){8}, 1);
    finish_stranger(&other);
    assert_int_equal(seen, 7);
    shoal_free(a);
}

TEST(a_buffer_must_hold_whole_vectors_and_allow_writing) {
    if (!device_is("opencl")) skip_because("it is about cl_mem");
    enum { READ_WRITE = 1, READ_ONLY = 4 };
    void *context;
    assert_ok(shoal_queue_of(NULL, &context, NULL));
    for (uint64_t flags = READ_WRITE; flags <= READ_ONLY; flags *= READ_ONLY) {
        void *memory =
            OPENCL(void *, clCreateBuffer, (void *, uint64_t, size_t, void *, int *))(context, flags, 20, NULL, NULL);
        assert_not_made(wrap(SHOAL_INT32, 5, memory), flags == READ_ONLY ? SHOAL_ERROR_ARGUMENT : SHOAL_ERROR_SHAPE,
                        flags == READ_ONLY ? "CL_MEM_READ_WRITE" : "needs 32");
        OPENCL(int, clReleaseMemObject, (void *))(memory);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_reach_the_shared_memory_and_stop_at_the_last_element),
        cmocka_unit_test(an_exported_array_keeps_its_memory),
        cmocka_unit_test(release_is_called_once_and_only_for_an_array),
        cmocka_unit_test(unsafe_memory_is_refused),
        cmocka_unit_test(loops_see_that_arrays_overlap),
        cmocka_unit_test(blas_copies_inputs_that_overlap_its_output),
        cmocka_unit_test(host_memory_needs_only_its_own_alignment),
        cmocka_unit_test(queues_take_turns),
        cmocka_unit_test(exported_memory_is_not_reused_under_another_queue),
        cmocka_unit_test(a_buffer_must_hold_whole_vectors_and_allow_writing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
