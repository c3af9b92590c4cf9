#include "jacobi.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "report.h"

struct jacobi {
    mpz_t value, modulus;
    bool takes_both;
    _Atomic(jacobi_answer) answer;
    atomic_int owners; /* the thread and the caller */
};

static const double shortest_nap = 20e-6, longest_nap = 0.01;

/* GMP 6.2 on one core of a 2020s Xeon took 0.005, 0.10 and 2.4 seconds at 1e5, 1e6 and 1e7 bits. */
double jacobi_seconds(const mpz_t modulus) { return 0.1 * pow((double)mpz_sizeinbase(modulus, 2) / 1e6, 1.35); }

void jacobi_free(jacobi *check) {
    if (!check || --check->owners) return;
    mpz_clears(check->value, check->modulus, NULL);
    free(check);
}

static void *run(void *context) {
    jacobi *check = context;
    mpz_t near;
    mpz_init(near);
    mpz_sub_ui(near, check->value, 2);
    bool is_sound = mpz_jacobi(near, check->modulus) != 1;
    if (is_sound && check->takes_both && check->owners > 1) {
        mpz_add_ui(near, check->value, 2);
        is_sound = mpz_jacobi(near, check->modulus) != -1;
    }
    mpz_clear(near);
    check->answer = is_sound ? JACOBI_PASSED : JACOBI_FAILED;
    jacobi_free(check);
    return NULL;
}

int jacobi_start(const mpz_t value, const mpz_t modulus, bool takes_both, jacobi **started) {
    jacobi *check = *started = allocated(calloc(1, sizeof *check));
    mpz_init_set(check->value, value);
    mpz_init_set(check->modulus, modulus);
    check->takes_both = takes_both;
    check->owners = 2;
    pthread_t thread;
    const int error = pthread_create(&thread, NULL, run, check);
    if (!error) return pthread_detach(thread);
    check->owners = 1;
    return fail_thread(error);
}

jacobi_answer jacobi_wait(jacobi *check, double most_seconds) {
    const double deadline = clock_seconds() + most_seconds;
    double nap = shortest_nap;
    while (check->answer == JACOBI_PENDING && clock_seconds() < deadline) {
        clock_sleep(nap);
        nap = fmin(1.5 * nap, longest_nap);
    }
    return check->answer;
}

mpz_srcptr jacobi_value(const jacobi *check) { return check->value; }
