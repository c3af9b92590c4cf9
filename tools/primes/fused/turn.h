/* Roots of unity, with bits to spare so that they round to the nearest doubles. */
#ifndef PRIMES_FUSED_TURN_H
#define PRIMES_FUSED_TURN_H

#include <math.h>
#include <stdint.h>

typedef struct root {
    long double re, im;
} root;

/* exp(-2 pi i * steps / whole), for steps >= 0. The angle is first brought within an eighth of a turn. */
static inline root turn_by(int64_t steps, int64_t whole) {
    const int64_t quarters = (8 * steps + whole) / (2 * whole);
    const long double angle = 1.57079632679489661923132169163975144L * (4 * steps - quarters * whole) / whole;
    root made = {cosl(angle), -sinl(angle)};
    for (int k = 0; k < quarters % 4; k++) made = (root){made.im, -made.re};
    return made;
}

#endif
