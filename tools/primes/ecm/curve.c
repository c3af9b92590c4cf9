#include "curve.h"

#include <inttypes.h>
#include <primesieve.h>

#include "report.h"

typedef struct point {
    mpz_t x, z;
} point;

typedef struct curve {
    mpz_srcptr n;
    mpz_t d;    /* (A + 2) / 4 */
    mpz_t a, b; /* scratch */
    point base, low, high;
} curve;

void curve_singular_part(mpz_t part, const mpz_t n, uint32_t sigma) {
    /* The discriminant is a unit times a power of d (1 - d). */
    mpz_gcd_ui(part, n, sigma * ((UINT64_C(1) << 32) - sigma));
}

static void double_point(curve *curve, point *p) {
    mpz_add(curve->a, p->x, p->z);
    mpz_sub(curve->b, p->x, p->z);
    multiply_mod(curve->a, curve->a, curve->a, curve->n);
    multiply_mod(curve->b, curve->b, curve->b, curve->n);
    multiply_mod(p->x, curve->a, curve->b, curve->n);
    mpz_sub(curve->a, curve->a, curve->b);
    mpz_addmul(curve->b, curve->a, curve->d);
    multiply_mod(p->z, curve->a, curve->b, curve->n);
}

/* Adds q to p, where they differ by the base. */
static void add_point(curve *curve, point *p, const point *q) {
    mpz_mul(curve->a, p->x, q->x);
    mpz_submul(curve->a, p->z, q->z);
    mpz_mul(curve->b, p->x, q->z);
    mpz_submul(curve->b, p->z, q->x);
    multiply_mod(curve->a, curve->a, curve->a, curve->n);
    multiply_mod(curve->b, curve->b, curve->b, curve->n);
    multiply_mod(p->x, curve->a, curve->base.z, curve->n);
    multiply_mod(p->z, curve->b, curve->base.x, curve->n);
}

static void multiply_base(curve *curve, uint64_t prime) {
    mpz_set(curve->low.x, curve->base.x);
    mpz_set(curve->low.z, curve->base.z);
    mpz_set(curve->high.x, curve->base.x);
    mpz_set(curve->high.z, curve->base.z);
    double_point(curve, &curve->high);
    for (int bit = 62 - __builtin_clzll(prime); bit >= 0; bit--) {
        point *doubled = prime >> bit & 1 ? &curve->high : &curve->low;
        add_point(curve, prime >> bit & 1 ? &curve->low : &curve->high, doubled);
        double_point(curve, doubled);
    }
    mpz_swap(curve->base.x, curve->low.x);
    mpz_swap(curve->base.z, curve->low.z);
}

static void walk_primes(curve *curve, mpz_t divisor, uint64_t b1, double deadline) {
    primesieve_iterator primes;
    primesieve_init(&primes);
    mpz_set_ui(divisor, 1);
    while (mpz_cmp_ui(divisor, 1) == 0 && clock_seconds() < deadline) {
        const uint64_t prime = primesieve_next_prime(&primes);
        if (prime > b1) break;
        for (uint64_t left = b1; left >= prime && mpz_cmp_ui(divisor, 1) == 0; left /= prime) {
            multiply_base(curve, prime);
            mpz_gcd(divisor, curve->base.z, curve->n);
        }
    }
    primesieve_free_iterator(&primes);
}

void curve_back_off(mpz_t divisor, const mpz_t n, uint32_t sigma, uint64_t b1, double deadline) {
    curve curve = {.n = n};
    point *const points[] = {&curve.base, &curve.low, &curve.high};
    for (int k = 0; k < 3; k++) mpz_init_set_ui(points[k]->x, 2), mpz_init_set_ui(points[k]->z, 1);
    mpz_inits(curve.d, curve.a, curve.b, NULL);
    mpz_setbit(curve.d, 32);
    mpz_invert(curve.d, curve.d, n);
    mpz_mul_ui(curve.d, curve.d, sigma);

    walk_primes(&curve, divisor, b1, deadline);

    for (int k = 0; k < 3; k++) mpz_clears(points[k]->x, points[k]->z, NULL);
    mpz_clears(curve.d, curve.a, curve.b, NULL);
}

char *curve_save_line(const mpz_t n, uint32_t sigma, uint64_t b1, const mpz_t x) {
    enum { PARAMETRIZATION = 3 };
    const uint64_t prime = 4294967291;
    const uint64_t terms[] = {b1 % prime, sigma, mpz_fdiv_ui(n, prime), mpz_fdiv_ui(x, prime)};
    uint64_t checksum = PARAMETRIZATION + 1;
    for (size_t k = 0; k < sizeof terms / sizeof *terms; k++) checksum = checksum * terms[k] % prime;
    return text_format("METHOD=ECM; PARAM=%d; SIGMA=%" PRIu32 "; B1=%" PRIu64 "; N=%Zd; X=0x%Zx; CHECKSUM=%" PRIu64
                       "; PROGRAM=" PROGRAM_NAME " " SHOAL_VERSION ";",
                       PARAMETRIZATION, sigma, b1, n, x, checksum);
}
