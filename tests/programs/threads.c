/* Run under ThreadSanitizer: many threads use arrays, formulas, one loop's call site and handles at once. */
#include <pthread.h>
#include <shoal.h>
#include <shoal/flat.h>
#include <stdio.h>

enum { THREADS = 8, COUNT = 100000 };

/* The one handle is written by every thread, and freed by any. A call may find it stale, but never half-written. */
static int share_a_handle(int64_t round) {
    static _Atomic long long shared;
    long long array = shared;
    double pair[2] = {0};
    char message[2048];
    int status = shoal_flat_eval_into("a + 1", "a", &array, 1, "", NULL, 0, array);
    if (!status) status = shoal_flat_read_float64(array, -1, pair, 2);
    if (round % 7 == 0) shoal_flat_free_all();
    if (!status) return pair[0] != pair[1];
    if (status % 100 != SHOAL_ERROR_ARGUMENT || shoal_flat_error(status, message, sizeof message)) return 1;
    status = shoal_flat_create("float64", &(long long){2}, 1, &array);
    shared = array;
    return status;
}

static void *work(void *wrong) {
    static const float ones[COUNT] = {1};
    for (int64_t k = 1; k <= 20; k++) {
        int64_t total = 0, bins[3] = {0}, found = 0;
        double sum = 0;
        shoal_for((range(i, 0, k * 5000), sum(total), sum(bins, 3)), { total++, bins[i % 3]++; });
        shoal_for((range(i, 0, COUNT), val(k), first(found)), {
            if (i == k * 999) break;
        });
        shoal_array *a = shoal_from(ones, COUNT);
        *(int *)wrong |= shoal_eval_read(&sum, 1, "sum(a + k)", a, k) || sum != (double)(1 + k * COUNT);
        *(int *)wrong |= total != k * 5000 || bins[0] + bins[1] + bins[2] != total || found != k * 999;
        shoal_free(a);
        *(int *)wrong |= share_a_handle(k);
    }
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    int wrong[THREADS] = {0}, failures = 0;
    for (int k = 0; k < THREADS; k++) pthread_create(&threads[k], NULL, work, &wrong[k]);
    for (int k = 0; k < THREADS; k++) failures += pthread_join(threads[k], NULL) || wrong[k];
    printf("%d failures\n", failures);
    return failures;
}
