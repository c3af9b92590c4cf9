/* Linked round shoal-primes' ring, this makes build/tests/faulty-primes, whose device errs when it is told to:

       FAULTS='flip@5000 stop@7000' faulty-primes prp 86243

   The number counts all the squarings that the process has done, with those of checks and the self-test. `flip/300` is
   a fault every 300 of them.

   flip       a bit of the register that is being squared changes
   zero       that register becomes 0
   misread    a bit changes in the next value that goes to the host
   miswrite   or that comes from it
   round-off  the next report of round-off is 0.5
   pause      the host sleeps until a Jacobi check is due
   stop       SIGTERM comes */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report.h"
#include "ring/ring.h"
#include "stop.h"

/* The linker's --wrap gives these names. */
int real_square(ring *ring, int x, int64_t count, int addend) __asm__("__real_ring_square");
int real_set(ring *ring, int to, const mpz_t value) __asm__("__real_ring_set");
int real_get(ring *ring, int from, mpz_t value) __asm__("__real_ring_get");
int real_round_off(ring *ring, double *worst) __asm__("__real_ring_round_off");
int faulty_square(ring *ring, int x, int64_t count, int addend) __asm__("__wrap_ring_square");
int faulty_set(ring *ring, int to, const mpz_t value) __asm__("__wrap_ring_set");
int faulty_get(ring *ring, int from, mpz_t value) __asm__("__wrap_ring_get");
int faulty_round_off(ring *ring, double *worst) __asm__("__wrap_ring_round_off");

enum { FLIPPED_BIT = 5 };

static long squarings;
static bool will_misread, will_miswrite, will_round_off;

typedef struct fault {
    char kind[16];
    long after; /* how many more squarings */
} fault;

static fault next_fault(long most) {
    fault next = {"", most + 1};
    for (const char *text = getenv("FAULTS"); text && *(text += strspn(text, " "));) {
        const int length = (int)strcspn(text, "@/");
        char *end;
        const long number = strtol(text + length + 1, &end, 10);
        const long after = text[length] == '/' ? number - squarings % number : number - squarings;
        if (after > 0 && after < next.after) {
            snprintf(next.kind, sizeof next.kind, "%.*s", length, text);
            next.after = after;
        }
        text = end;
    }
    return next;
}

static int strike(ring *ring, int x, const char *kind) {
    will_misread |= !strcmp(kind, "misread");
    will_miswrite |= !strcmp(kind, "miswrite");
    will_round_off |= !strcmp(kind, "round-off");
    if (!strcmp(kind, "pause")) clock_sleep(2);
    if (!strcmp(kind, "stop")) {
        kill(getpid(), SIGTERM);
        while (!stop_is_asked()) clock_sleep(0.001);
    }
    if (strcmp(kind, "flip") != 0 && strcmp(kind, "zero") != 0) return 0;
    mpz_t value;
    mpz_init(value);
    int status = 0;
    if (!strcmp(kind, "flip")) {
        status = real_get(ring, x, value);
        mpz_combit(value, FLIPPED_BIT);
    }
    if (!status) status = real_set(ring, x, value);
    mpz_clear(value);
    return status;
}

int faulty_square(ring *ring, int x, int64_t count, int addend) {
    while (count) {
        const fault next = next_fault(count);
        const long run = *next.kind ? next.after : count;
        TRY(real_square(ring, x, run, addend));
        squarings += run;
        count -= run;
        TRY(strike(ring, x, next.kind));
    }
    return 0;
}

int faulty_set(ring *ring, int to, const mpz_t value) {
    TRY(real_set(ring, to, value));
    if (!will_miswrite) return 0;
    will_miswrite = false;
    return strike(ring, to, "flip");
}

int faulty_get(ring *ring, int from, mpz_t value) {
    TRY(real_get(ring, from, value));
    if (will_misread) mpz_combit(value, FLIPPED_BIT);
    will_misread = false;
    return 0;
}

int faulty_round_off(ring *ring, double *worst) {
    TRY(real_round_off(ring, worst));
    if (will_round_off) *worst = 0.5;
    will_round_off = false;
    return 0;
}
