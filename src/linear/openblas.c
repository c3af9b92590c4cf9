/* BLAS on cpu and serial. */
#include <string.h>

#include "base/integer.h"
#include "base/workers.h"
#include "linear/blas.h"
#include "linear/openblas_api.h"

static struct { OPENBLAS_FUNCTIONS(VENDOR_POINTER) } api;

/* The multiplications in a task of small products. Past ALONE, a product keeps OpenBLAS's own threads busy. */
enum { TASK_PRODUCTS = 1 << 17, ALONE_PRODUCTS = 1 << 24 };

/* OpenBLAS has one thread count for the process, whose host may use the same copy. So the count is changed only while
   calls are under way. Those that want the same count run together, if this build of OpenBLAS allows it. */
static struct {
    mutex lock;
    condition vacant;
    int callers, threads, threads_before;
    bool is_reentrant;
} turn = {.lock = MUTEX_INITIAL, .vacant = CONDITION_INITIAL};

static void take_turn(int threads) {
    mutex_lock(&turn.lock);
    while (turn.callers && (turn.threads != threads || !turn.is_reentrant)) condition_wait(&turn.vacant, &turn.lock);
    if (!turn.callers++) {
        turn.threads = threads;
        turn.threads_before = api.openblas_get_num_threads();
        if (threads != turn.threads_before) api.openblas_set_num_threads(threads);
    }
    mutex_unlock(&turn.lock);
}

static void end_turn(void) {
    mutex_lock(&turn.lock);
    if (!--turn.callers) {
        if (turn.threads != turn.threads_before) api.openblas_set_num_threads(turn.threads_before);
        condition_wake_all(&turn.vacant);
    }
    mutex_unlock(&turn.lock);
}

/* OpenBLAS stops its threads before a fork, even in the middle of a product, which then never ends. */
static void stop_turns(void) {
    mutex_lock(&turn.lock);
    while (turn.callers) condition_wait(&turn.vacant, &turn.lock);
}

static void resume_turns(void) { mutex_unlock(&turn.lock); }
static void forget_waiters(void) { condition_reset(&turn.vacant); }

static const char *load(void) {
    void *library = library_open_any(OPENBLAS_FILES);
    if (!library) return library_error();
    const char *missing = NULL;
    OPENBLAS_FUNCTIONS(VENDOR_LOAD)
    if (missing) return specialist_lacks(missing);
    if (strstr(api.openblas_get_config(), "USE64BITINT")) return "this build of it takes 64-bit integers";
    turn.is_reentrant = api.openblas_get_parallel() != 0;
    system_around_fork(stop_turns, resume_turns); /* the latest to ask is called first, so before OpenBLAS */
    system_on_fork(forget_waiters);
    return NULL;
}

/* Real scalars go by value and complex ones by address, which is how the members of a scalar decay. */
static void call(const blas_job *job, int64_t place) {
    const int m = (int)job->m, n = (int)job->n, k = (int)job->k;
#define MATRIX(name) matrix_address(job, &job->name, place), (int)job->name.pitch
#define PRODUCT(A, B) job->alpha.A, MATRIX(a), MATRIX(b), job->beta.B, MATRIX(c)
#define SQUARE(A) job->alpha.A, MATRIX(a), job->beta.A, MATRIX(c)
#define SIDED CblasColMajor, job->side, job->triangle
#define UPDATE CblasColMajor, job->triangle, job->a_form, n, k
#define TRIANGULAR(A) SIDED, job->a_form, job->diagonal, m, n, job->alpha.A, MATRIX(a), MATRIX(c)
#define CALL_GEMM(P, p, R) api.cblas_##p##gemm(CblasColMajor, job->a_form, job->b_form, m, n, k, PRODUCT(P, P))
#define CALL_SYMM(P, p, R) api.cblas_##p##symm(SIDED, m, n, PRODUCT(P, P))
#define CALL_HEMM(P, p, R) api.cblas_##p##hemm(SIDED, m, n, PRODUCT(P, P))
#define CALL_SYRK(P, p, R) api.cblas_##p##syrk(UPDATE, SQUARE(P))
#define CALL_HERK(P, p, R) api.cblas_##p##herk(UPDATE, SQUARE(R))
#define CALL_SYR2K(P, p, R) api.cblas_##p##syr2k(UPDATE, PRODUCT(P, P))
#define CALL_HER2K(P, p, R) api.cblas_##p##her2k(UPDATE, PRODUCT(P, R))
#define CALL_TRMM(P, p, R) api.cblas_##p##trmm(TRIANGULAR(P))
#define CALL_TRSM(P, p, R) api.cblas_##p##trsm(TRIANGULAR(P))
    FOR_ROUTINE(void);
}

static double products_in(const blas_job *job) { return (double)job->m * (double)job->n * (double)job->k; }
static int64_t task_length(const blas_job *job) { return 1 + (int64_t)(TASK_PRODUCTS / products_in(job)); }

static void run_task(void *context, int64_t task) {
    const blas_job *job = context;
    const int64_t length = task_length(job), end = smaller((task + 1) * length, job->batch);
    for (int64_t place = task * length; place < end; place++) call(job, place);
}

static int run(const native *native, void *context) {
    (void)native;
    const blas_job *job = context;
    const int threads = job->device->processors;
    const bool shares_batch = turn.is_reentrant && threads > 1 && job->batch > 1 && products_in(job) < ALONE_PRODUCTS;
    take_turn(shares_batch ? 1 : threads);
    if (shares_batch)
        workers_run(divide_up(job->batch, task_length(job)), run_task, context);
    else
        for (int64_t place = 0; place < job->batch; place++) call(job, place);
    end_turn();
    return 0;
}

blas_library openblas_library = {{.name = "OpenBLAS", .cure = OPENBLAS_CURE, .load = load}, run};
