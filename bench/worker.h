/* A worker times jobs for run.py. It prints "ready" and a description, then answers each line of its input:

       kind operands is_short height width axis budget position...

   The answer is "skip", or the median seconds, the number of calls and the output's value at each position.
   A worker that fails gives the cause on standard error and exits. */
#ifndef BENCH_WORKER_H
#define BENCH_WORKER_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct job {
    const char *kind;
    int operands, is_short; /* `a` has seed 1 and `b` seed 2; they hold float unless is_short */
    int64_t height, width, count;
    int axis;          /* -1 for all */
    double budget;     /* how many seconds to repeat for */
    float *host;       /* for transfers: malloc memory, with seed 2 */
    double numbers[3]; /* for results that return to the host */
} job;

typedef struct method {
    const char *kind;
    void (*call)(void);
    double (*read)(int64_t position);
} method;

typedef struct worker {
    const method *methods; /* ends with a NULL kind */
    void (*prepare)(void);
    void (*discard)(void); /* frees the previous result, off the clock; may be NULL */
    void (*wait)(void);    /* may be NULL */
    void (*release)(void);
} worker;

extern job current;

double read_host(int64_t position);
double read_number(int64_t position);
float *seeded_reals(int64_t count, int seed);
__attribute__((noreturn)) void fail(const char *cause);
int serve(const worker *self, const char *description);

#ifdef __cplusplus
}
#endif
#endif
