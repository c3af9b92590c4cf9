/* Shows test_primes_tf_parts.py what shoal-primes keeps to itself. Each line of input gets one of output:

       integers P BITS, doubles P BITS    the plan for that arithmetic
       survivors P FIRST_K COUNT          the offsets that the sieve lets through, on the device that is argv[1] */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"
#include "tf/searcher.h"

static powering plan_nothing(uint32_t exponent, int bits) {
    (void)exponent, (void)bits;
    return (powering){0};
}

static const arithmetic CREDULOUS = {
    "credulous",
    "typedef int word; typedef int residue; typedef int modulus;\n"
    "SHOAL_FUNCTION modulus modulus_of(candidate q, int shift) { return 0; }\n"
    "SHOAL_FUNCTION residue first_residue(int power, modulus q, int shift) { return 0; }\n"
    "SHOAL_FUNCTION residue squared(residue x, modulus q, bool doubles, int shift) { return 0; }\n"
    "SHOAL_FUNCTION bool is_one(residue x, modulus q, int shift) { return true; }\n",
    plan_nothing};

static int print_survivors(searcher *searcher, uint32_t exponent, const mpz_t first_k) {
    search search = {.arithmetic = &CREDULOUS, .exponent = exponent, .first_k = get_wide(first_k)};
    hits hits;
    if (gmp_scanf("%" SCNu64, &search.count) != 1) return fail_usage("a count is missing");
    if (searcher_run(searcher, &search, &hits)) return fail_library();
    for (size_t k = 0; k < hits.count; k++) printf("%" PRIu64 " ", hits.offsets[k]);
    putchar('\n');
    return 0;
}

static void print_plan(powering plan) {
    printf("%d %d %u %d %d\n", plan.start, plan.steps, plan.doublings, plan.shift, plan.most_bits);
}

int main(int count, char **words) {
    searcher *searcher = NULL;
    int status = 0;
    if (count > 1 && (shoal_use(words[1]) || searcher_create(words[1], strcmp(words[1], "cpu") != 0, &searcher)))
        status = fail_library();
    char name[16];
    uint32_t exponent;
    mpz_t number;
    mpz_init(number);
    while (!status && gmp_scanf("%15s %u %Zd", name, &exponent, number) == 3) {
        const arithmetic *arithmetic = strcmp(name, IN_DOUBLES.name) == 0 ? &IN_DOUBLES : &IN_INTEGERS;
        if (searcher)
            status = print_survivors(searcher, exponent, number);
        else
            print_plan(arithmetic->plan(exponent, (int)mpz_get_si(number)));
    }
    mpz_clear(number);
    searcher_free(searcher);
    return status;
}
