/* What is known of a number: parts that are coprime and not perfect powers. The number is a product of their powers. */
#ifndef ECM_FACTORS_H
#define ECM_FACTORS_H

#include <stdbool.h>
#include <stdio.h>

#include <gmp.h>

/* The product of the first 512 primes has more than 4096 bits. */
enum { MOST_PARTS = 512 };

typedef struct part {
    mpz_t value;
    bool is_prime;  /* probably */
    bool was_given; /* to factors_add, by itself */
} part;

typedef struct factors {
    int count;
    part parts[MOST_PARTS]; /* ascending */
} factors;

/* Starts from what needs no search: the number's factors of 2, and the root of the rest. */
void factors_start(factors *known, const mpz_t number);

/* Takes in a divisor. Returns whether it is news: it splits a part, or is a part that
   was known only as a cofactor. So no divisor is news twice, and nor is a product of known parts. */
bool factors_add(factors *known, const mpz_t divisor);
void factors_clear(factors *known);

/* Whether every part is prime; and whether a number is one of the prime parts. */
bool factors_are_complete(const factors *known);
bool factors_have_prime(const factors *known, const mpz_t number);

/* Such as "3^2 * 1019 * 1234567 (composite, 7 digits)", from malloc. */
char *factors_describe(const factors *known, const mpz_t number);

void factors_save(const factors *known, FILE *to);
bool factors_restore(factors *known, FILE *from);

#endif
