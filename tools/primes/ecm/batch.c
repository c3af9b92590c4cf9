#include "batch.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "curve.h"
#include "report.h"

/* This many curves share one inversion, unless one of them has found a factor. */
enum { BLOCK = 64 };

/* The card waits while its curves are checked, which takes one thread 0.16 s for an H100's batch of 1024 bits. */
enum { CHECKING_THREADS = 8, LEAST_SHARED = 1024 };

int words_of(const mpz_t n) { return (int)(mpz_sizeinbase(n, 2) + 31) / 32; }

size_t batch_bytes(const batch *batch) {
    return (size_t)batch->count * KEPT_NUMBERS * batch->limbs * sizeof(mp_limb_t);
}

static mp_limb_t *limbs_at(const batch *batch, int64_t curve, int number) {
    return batch->numbers + (size_t)(curve * KEPT_NUMBERS + number) * batch->limbs;
}

/* A read-only view, in `holder`, which needs neither mpz_init nor mpz_clear. */
static mpz_srcptr view(mpz_t holder, const batch *batch, int64_t curve, int number) {
    return mpz_roinit_n(holder, limbs_at(batch, curve, number), (mp_size_t)batch->limbs);
}

static void put(batch *batch, int64_t curve, int number, const mpz_t value) {
    memcpy(limbs_at(batch, curve, number), mpz_limbs_read(value), mpz_size(value) * sizeof(mp_limb_t));
}

/* The ladder starts from the point at infinity, (1 : 0), and the base, (x : 1). */
static void put_start(batch *batch, int64_t curve, const mpz_t x) {
    memset(limbs_at(batch, curve, 0), 0, KEPT_NUMBERS * batch->limbs * sizeof(mp_limb_t));
    *limbs_at(batch, curve, LOW_X) = *limbs_at(batch, curve, HIGH_Z) = 1;
    put(batch, curve, HIGH_X, x);
    put(batch, curve, BASE_X, x);
}

void batch_create(batch *batch, const mpz_t n, uint32_t first_sigma, int64_t count) {
    *batch = (struct batch){.n = n, .first_sigma = first_sigma, .count = count, .limbs = mpz_size(n)};
    batch->numbers = allocated(malloc(batch_bytes(batch)));
    mpz_t two;
    mpz_init_set_ui(two, 2);
    for (int64_t curve = 0; curve < count; curve++) put_start(batch, curve, two);
    mpz_clear(two);
}

void batch_free(batch *batch) {
    free(batch->numbers);
    batch->numbers = NULL;
}

/* Points (X1 : Z1) and (X2 : Z2) have a sum or difference at x if and only if, with a = X1 X2, b = Z1 Z2, c = X1 Z2 and
   e = Z1 X2, ((c - e) x)^2 + (a - b)^2 = 2 x ((a + b)(c + e) + 2 A a b). Here 2^29 (2 A) = sigma - 2^31. */
static bool is_sound(const batch *batch, int64_t curve, mpz_t *scratch) {
    mpz_t holders[KEPT_NUMBERS];
    mpz_srcptr v[KEPT_NUMBERS];
    for (int k = 0; k < KEPT_NUMBERS; k++) v[k] = view(holders[k], batch, curve, k);
    mpz_ptr a = scratch[0], b = scratch[1], c = scratch[2], e = scratch[3], total = scratch[4], term = scratch[5];
    mpz_mul(a, v[LOW_X], v[HIGH_X]);
    mpz_mul(b, v[LOW_Z], v[HIGH_Z]);
    mpz_mul(c, v[LOW_X], v[HIGH_Z]);
    mpz_mul(e, v[LOW_Z], v[HIGH_X]);

    mpz_sub(term, c, e);
    mpz_mul(term, term, v[BASE_X]);
    mpz_mul(total, term, term);
    mpz_sub(term, a, b);
    mpz_addmul(total, term, term);
    mpz_mul_2exp(total, total, 28);

    mpz_add(c, c, e);
    mpz_add(e, a, b);
    mpz_mul(term, c, e);
    mpz_mul_2exp(term, term, 29);
    mpz_mul_si(a, a, batch->first_sigma + curve - (INT64_C(1) << 31));
    mpz_addmul(term, a, b);
    mpz_submul(total, term, v[BASE_X]);
    return mpz_divisible_p(total, batch->n);
}

/* Some of a batch's curves, for one thread. It moves `first` on to the first faulty one, or else to `end`. */
typedef struct share {
    const batch *batch;
    int64_t first, end;
    pthread_t thread;
    bool has_thread;
} share;

static void *check_share(void *context) {
    enum { SCRATCH = 6 };
    share *share = context;
    mpz_t scratch[SCRATCH];
    for (int k = 0; k < SCRATCH; k++) mpz_init(scratch[k]);
    while (share->first < share->end && is_sound(share->batch, share->first, scratch)) share->first++;
    for (int k = 0; k < SCRATCH; k++) mpz_clear(scratch[k]);
    return NULL;
}

int64_t batch_find_fault(const batch *batch) {
    share shares[CHECKING_THREADS];
    const int count = batch->count < LEAST_SHARED ? 1 : CHECKING_THREADS;
    for (int k = 0; k < count; k++) {
        shares[k] = (share){.batch = batch, .first = batch->count * k / count, .end = batch->count * (k + 1) / count};
        shares[k].has_thread = k && !pthread_create(&shares[k].thread, NULL, check_share, &shares[k]);
    }
    int64_t fault = -1;
    for (int k = 0; k < count; k++) {
        if (shares[k].has_thread)
            pthread_join(shares[k].thread, NULL);
        else
            check_share(&shares[k]);
        if (fault < 0 && shares[k].first < shares[k].end) fault = shares[k].first;
    }
    return fault;
}

/* Montgomery's trick: inverts the Z of several curves with one inversion, or returns false. */
static bool invert_block(const batch *batch, int64_t first, int count, mpz_t *inverses) {
    mpz_t running, z;
    mpz_init_set_ui(running, 1);
    for (int k = 0; k < count; k++) {
        mpz_set(inverses[k], running);
        multiply_mod(running, running, view(z, batch, first + k, LOW_Z), batch->n);
    }
    const bool is_unit = mpz_invert(running, running, batch->n);
    for (int k = count - 1; is_unit && k >= 0; k--) {
        multiply_mod(inverses[k], inverses[k], running, batch->n);
        multiply_mod(running, running, view(z, batch, first + k, LOW_Z), batch->n);
    }
    mpz_clear(running);
    return is_unit;
}

/* For a Z that may share primes with N: `inverse` is 1 / Z modulo the rest, and 0 modulo the others. A base of x = 0
   keeps Z at 0 modulo those, so that what one segment has found the later ones find again. */
static void invert_partly(outcome *outcome, mpz_t inverse, const mpz_t z, const mpz_t n) {
    mpz_t found;
    mpz_init(found);
    mpz_gcd(outcome->common, z, n);
    for (mpz_set(found, outcome->common); mpz_cmp_ui(found, 1) > 0; mpz_gcd(found, found, outcome->rest))
        mpz_divexact(outcome->rest, outcome->rest, found);
    mpz_divexact(found, n, outcome->rest);
    mpz_mul(inverse, z, found);
    if (!mpz_invert(inverse, inverse, outcome->rest)) mpz_set_ui(inverse, 0);
    mpz_mul(inverse, inverse, found);
    mpz_clear(found);
}

void batch_settle(batch *batch, uint64_t high, void (*take)(const outcome *outcome, void *context), void *context) {
    outcome outcome;
    mpz_t inverses[BLOCK], holder;
    mpz_inits(outcome.common, outcome.rest, outcome.x, NULL);
    for (int k = 0; k < BLOCK; k++) mpz_init(inverses[k]);
    bool are_units = false;
    for (int64_t curve = 0; curve < batch->count; curve++) {
        const int64_t left = batch->count - curve;
        mpz_ptr inverse = inverses[curve % BLOCK];
        if (curve % BLOCK == 0) are_units = invert_block(batch, curve, left < BLOCK ? (int)left : BLOCK, inverses);
        outcome.sigma = batch->first_sigma + (uint32_t)curve;
        mpz_set_ui(outcome.common, 1);
        mpz_set(outcome.rest, batch->n);
        if (!are_units) invert_partly(&outcome, inverse, view(holder, batch, curve, LOW_Z), batch->n);
        multiply_mod(outcome.x, inverse, view(holder, batch, curve, LOW_X), batch->n);
        put_start(batch, curve, outcome.x);
        mpz_mod(outcome.x, outcome.x, outcome.rest);
        take(&outcome, context);
    }
    batch->low = high;
    batch->steps = 0;
    for (int k = 0; k < BLOCK; k++) mpz_clear(inverses[k]);
    mpz_clears(outcome.common, outcome.rest, outcome.x, NULL);
}

void batch_save(const batch *batch, FILE *to) {
    const uint64_t position[] = {batch->low, batch->steps};
    fwrite(position, sizeof position, 1, to);
    fwrite(batch->numbers, batch_bytes(batch), 1, to);
}

bool batch_restore(batch *batch, const void *saved, size_t size) {
    uint64_t position[2];
    if (size != sizeof position + batch_bytes(batch)) return false;
    memcpy(position, saved, sizeof position);
    memcpy(batch->numbers, (const char *)saved + sizeof position, batch_bytes(batch));
    batch->low = position[0];
    batch->steps = position[1];
    return true;
}
