/* A worker times jobs for run.py. It prints "ready" and a description, then answers each line of its input:

       kind operands filling height width axis budget position... [:formula]

   The answer is "skip", or the median seconds, the number of calls and the output's value at each position: for
   COUNT, how many elements it has; of a complex number, the real part; of several outputs, the last.
   A worker that fails gives the cause on standard error and exits. */
#ifndef BENCH_WORKER_H
#define BENCH_WORKER_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { COUNT = -1 };

/* What operands hold: arithmetic.h has the values. A complex operand's parts are SIGNED, with its seed and the next. */
typedef enum filling { REAL, SHORT, SIGNED, BYTE, KEY, COMPLEX } filling;

typedef struct job {
    const char *kind, *formula;
    int operands; /* `a` has seed 1 and `b` seed 2 */
    enum filling filling;
    int64_t height, width, count;
    int axis;            /* -1 for all */
    double budget;       /* how many seconds to repeat for */
    float *host;         /* for transfers: malloc memory, with seed 2 */
    double numbers[256]; /* for results that return to the host */
} job;

/* The kind "formula" takes any job that has one. */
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
