/* Twice loads the library, uses it from a thread that has a tiny stack, traps and downward rounding, and unloads it. */
#include <dlfcn.h>
#include <fenv.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <shoal/flat.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW | FE_INEXACT };

typedef struct visit {
    __typeof__(shoal_flat_eval_float64) *evaluate;
    __typeof__(shoal_flat_error) *explain;
    double quotients[4];
    char message[2048];
} visit;

static void *divide(void *context) {
    visit *own = context;
    const double a[] = {1, 0, 1, 1}, b[] = {0, 0, 3, 10};
    long long count;
    fesetround(FE_DOWNWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(TRAPS);
    const int traps = fegetexcept();
    const int status = own->evaluate("a / b", a, 4, 0, b, 4, 0, "", NULL, 0, own->quotients, 4, &count);
    own->explain(status, own->message, sizeof own->message);
    if (fegetexcept() != traps || fegetround() != FE_DOWNWARD || fetestexcept(FE_ALL_EXCEPT)) abort();
    return NULL;
}

static void find(void *library, const char *name, void *pointer) {
    void *address = library ? dlsym(library, name) : NULL;
    if (!address) abort();
    memcpy(pointer, &address, sizeof address);
}

int main(int count, char **arguments) {
    for (int round = 0; round < 2 && count == 2; round++) {
        void *library = dlopen(arguments[1], RTLD_NOW);
        visit own;
        find(library, "shoal_flat_eval_float64", &own.evaluate);
        find(library, "shoal_flat_error", &own.explain);
        pthread_attr_t tiny;
        pthread_t thread;
        if (pthread_attr_init(&tiny) || pthread_attr_setstacksize(&tiny, (size_t)PTHREAD_STACK_MIN) ||
            pthread_create(&thread, &tiny, divide, &own) || pthread_join(thread, NULL) || dlclose(library))
            return 1;
        printf("%s%g %d %.17g\n", own.message, own.quotients[0], isnan(own.quotients[1]) != 0, own.quotients[3]);
    }
    return 0;
}
