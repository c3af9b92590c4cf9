/* Compares shoal-primes' ring with GMP, on the device that SHOAL_DEVICE names.

   ring_check lengths PATH K C
       Lists each length with the least and the greatest n for which it is the first.
   ring_check plans THREADS LOCAL_BYTES
       Lists each length with its tuned plan on a card whose groups have so much.
   ring_check squares|products|edges|measure PATH SQUARINGS CASE...
       `squares` runs a random value through that many squarings, which is all that GMP has to do. `products` goes on
       to multiply, and `edges` to other addends and to values such as 0, 1, -1 and all ones. `measure` times the
       squarings, and compares nothing. A case is K,N,C or K,N,C,LENGTH.

   PATH is best, plain or tuned. Each case prints a line of names and values. Its verdict is `agrees`, `differs`, or
   `inexact` if the ring gave too much round-off for its answer to count. Any that differs makes the status 1. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fused/plan.h"
#include "report.h"
#include "ring/layout.h"
#include "ring/ring.h"

enum { X, Y, REGISTERS };

typedef enum mode { LENGTHS, SQUARES, PRODUCTS, EDGES, MEASURE } mode;

typedef struct trial {
    form form;
    ring *ring;
    mpz_t modulus, x, y, spare;
    double round_off;
    int differing, inexact;
} trial;

/* A long division would take most of the time, so the bits above n are divided by k alone. */
static void reduce(trial *trial, mpz_t x) {
    const form form = trial->form;
    mpz_t high;
    mpz_init(high);
    mpz_fdiv_q_2exp(high, x, (mp_bitcnt_t)form.n);
    mpz_fdiv_r_2exp(x, x, (mp_bitcnt_t)form.n);
    mpz_fdiv_qr_ui(high, trial->spare, high, form.k);
    mpz_mul_2exp(trial->spare, trial->spare, (mp_bitcnt_t)form.n);
    mpz_add(x, x, trial->spare);
    (form.c > 0 ? mpz_sub : mpz_add)(x, x, high);
    mpz_mod(x, x, trial->modulus);
    mpz_clear(high);
}

static void expect_product(trial *trial, const mpz_t by, int addend) {
    mpz_mul(trial->x, trial->x, by);
    mpz_set_si(trial->spare, addend);
    mpz_add(trial->x, trial->x, trial->spare);
    reduce(trial, trial->x);
}

static int square(trial *trial, int64_t count, int addend) {
    for (int64_t i = 0; i < count; i++) expect_product(trial, trial->x, addend);
    return ring_square(trial->ring, X, count, addend);
}

/* After too much round-off, the ring starts again from the right value. */
static int compare(trial *trial) {
    double round_off;
    TRY(ring_round_off(trial->ring, &round_off));
    TRY(ring_get(trial->ring, X, trial->spare));
    trial->round_off = fmax(trial->round_off, round_off);
    if (round_off < ROUND_OFF_LIMIT) return trial->differing += mpz_cmp(trial->spare, trial->x) != 0, 0;
    trial->inexact++;
    return ring_set(trial->ring, X, trial->x);
}

static int check_squares(trial *trial, int64_t squarings) {
    TRY(ring_set(trial->ring, X, trial->x));
    TRY(square(trial, squarings, -2));
    return compare(trial);
}

static int check_value(trial *trial, int64_t squarings) {
    TRY(ring_set(trial->ring, X, trial->x));
    TRY(ring_copy(trial->ring, Y, X));
    mpz_set(trial->y, trial->x);
    TRY(square(trial, squarings, -2));
    TRY(ring_multiply(trial->ring, X, Y, 5));
    expect_product(trial, trial->y, 5);
    return compare(trial);
}

static int check_addends(trial *trial) {
    static const int addends[] = {0, 1, -1000003, 1000003};
    for (int i = 0; i < (int)(sizeof addends / sizeof *addends); i++) {
        TRY(square(trial, i + 1, addends[i]));
        TRY(ring_multiply(trial->ring, X, X, addends[i]));
        expect_product(trial, trial->x, addends[i]);
        TRY(compare(trial));
    }
    return 0;
}

/* Sets x to 2^bit + offset, times k if `is_scaled`: the words hold x/k, so that puts the pattern in them. */
static int check_edge(trial *trial, int64_t bit, int offset, bool is_scaled) {
    mpz_ui_pow_ui(trial->x, 2, (unsigned long)bit);
    mpz_set_si(trial->spare, offset);
    mpz_add(trial->x, trial->x, trial->spare);
    if (is_scaled) mpz_mul_ui(trial->x, trial->x, trial->form.k);
    mpz_mod(trial->x, trial->x, trial->modulus);
    TRY(ring_set(trial->ring, X, trial->x));
    TRY(compare(trial));
    TRY(square(trial, 1, 0));
    TRY(compare(trial));
    return check_value(trial, 3);
}

static int check_edges(trial *trial, gmp_randstate_t random) {
    const int64_t n = trial->form.n;
    TRY(check_addends(trial));
    for (int offset = -2; offset <= 2; offset++) TRY(check_edge(trial, 0, offset, false));
    for (int is_scaled = 0; is_scaled <= (trial->form.k > 1); is_scaled++) {
        TRY(check_edge(trial, n, -1, is_scaled));
        TRY(check_edge(trial, n - 1, -1, is_scaled));
        TRY(check_edge(trial, (n + 1) / 2, 0, is_scaled));
    }
    mpz_rrandomb(trial->x, random, (mp_bitcnt_t)n);
    mpz_mul_ui(trial->x, trial->x, trial->form.k);
    mpz_mod(trial->x, trial->x, trial->modulus);
    return check_value(trial, 2);
}

/* The first squarings compile the kernels. */
static int measure(trial *trial, int64_t squarings) {
    double start = clock_seconds();
    TRY(ring_set(trial->ring, X, trial->x));
    printf(" set_ms=%.1f", 1e3 * (clock_seconds() - start));
    TRY(ring_square(trial->ring, X, 3, -2));
    TRY(ring_round_off(trial->ring, &trial->round_off));
    start = clock_seconds();
    TRY(ring_square(trial->ring, X, squarings, -2));
    TRY(ring_round_off(trial->ring, &trial->round_off));
    printf(" microseconds=%.1f", 1e6 * (clock_seconds() - start) / (double)squarings);
    start = clock_seconds();
    TRY(ring_get(trial->ring, X, trial->x));
    printf(" get_ms=%.1f round_off=%.4f\n", 1e3 * (clock_seconds() - start), trial->round_off);
    return 0;
}

static int check(trial *trial, mode mode, int64_t squarings, gmp_randstate_t random) {
    TRY(mode == SQUARES ? check_squares(trial, squarings) : check_value(trial, squarings));
    const bool is_inexact = trial->inexact > 0;
    printf(" round_off=%.4f", trial->round_off);
    if (mode == EDGES) {
        TRY(check_edges(trial, random));
        printf(" inexact_edges=%d", trial->inexact - is_inexact);
    }
    printf(" verdict=%s\n", trial->differing ? "differs" : is_inexact ? "inexact" : "agrees");
    return trial->differing ? JOB_FAILED : 0;
}

static int read_case(const char *text, form *form, int64_t *length) {
    char *end;
    form->k = strtoull(text, &end, 10);
    form->n = *end == ',' ? strtoll(end + 1, &end, 10) : 0;
    form->c = *end == ',' ? (int)strtol(end + 1, &end, 10) : 0;
    *length = *end == ',' ? strtoll(end + 1, &end, 10) : 0;
    if (!*end && form->k % 2 && form->n > 0 && abs(form->c) == 1) return 0;
    return fail_usage("`%s` is not K,N,C or K,N,C,LENGTH", text);
}

static int run_case(mode mode, ring_path path, int64_t squarings, const char *text) {
    trial trial = {0};
    int64_t length;
    TRY(read_case(text, &trial.form, &length));
    const form form = trial.form;
    if (!length) length = ring_first_length(form, path);
    TRY(ring_create(form, length, path, REGISTERS, &trial.ring));
    printf("k=%" PRIu64 " n=%" PRId64 " c=%d length=%" PRId64 " path=%s", form.k, form.n, form.c, length,
           ring_path_name(trial.ring));

    mpz_inits(trial.modulus, trial.x, trial.y, trial.spare, NULL);
    modulus_set(trial.modulus, form);
    gmp_randstate_t random;
    gmp_randinit_mt(random);
    gmp_randseed_ui(random, (unsigned long)form.n);
    mpz_urandomm(trial.x, random, trial.modulus);
    const int status = mode == MEASURE ? measure(&trial, squarings) : check(&trial, mode, squarings, random);
    fflush(stdout);
    gmp_randclear(random);
    mpz_clears(trial.modulus, trial.x, trial.y, trial.spare, NULL);
    ring_free(trial.ring);
    return status;
}

/* The greatest n whose first length is at most `length`, given one that is. */
static int64_t last_exponent(form form, ring_path path, int64_t length) {
    for (int64_t step = INT64_C(1) << 32; step; step /= 2) {
        const int64_t needed = ring_first_length((struct form){form.k, form.n + step, form.c}, path);
        if (needed && needed <= length) form.n += step;
    }
    return form.n;
}

static void list_lengths(form form, ring_path path) {
    for (int64_t length; (length = ring_first_length(form, path));) {
        const int64_t last = last_exponent(form, path, length);
        printf("length=%" PRId64 " least=%" PRId64 " greatest=%" PRId64 "\n", length, form.n, last);
        form.n = last + 1;
    }
}

static int list_plans(card card) {
    for (int64_t length = SHORTEST_LENGTH; length; length = length_after(length)) {
        plan plan;
        if (!plan_choose(length, &card, &plan)) return fail("%" PRId64 " words have no plan", length);
        printf("length=%" PRId64 " height=%d width=%d middle=%d column_radix=%d column_threads=%d\n", length,
               plan_height(&plan), plan_width(&plan), plan.middle, plan.columns.radices[0], plan.columns.threads);
    }
    return 0;
}

static int find_name(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0) return i;
    return -1;
}

int main(int count, char **arguments) {
    static const char *const modes[] = {"lengths", "squares", "products", "edges", "measure", NULL};
    static const char *const paths[] = {[PATH_BEST] = "best", [PATH_PLAIN] = "plain", [PATH_TUNED] = "tuned", NULL};
    if (count == 4 && strcmp(arguments[1], "plans") == 0)
        return list_plans((card){(int)strtol(arguments[2], NULL, 10), strtoll(arguments[3], NULL, 10)});
    const int chosen = count < 5 ? -1 : find_name(modes, arguments[1]);
    const int path = count < 5 ? -1 : find_name(paths, arguments[2]);
    if (chosen < 0 || path < 0) return fail_usage("the top of ring_check.c says how to use it");
    const uint64_t number = strtoull(arguments[3], NULL, 10);
    if (chosen == LENGTHS) list_lengths((form){number, 1000, (int)strtol(arguments[4], NULL, 10)}, (ring_path)path);
    int status = 0;
    for (int i = 4; i < count && chosen != LENGTHS; i++) {
        const int own = run_case((mode)chosen, (ring_path)path, (int64_t)number, arguments[i]);
        if (own) status = own;
    }
    return status;
}
