/* The shortest decimal that reads back as a given binary floating-point number. */
#ifndef COMMAND_DECIMAL_H
#define COMMAND_DECIMAL_H

#include <stdint.h>

/* digits * 10^exponent. The digits do not end in 0. */
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

/* The number must be finite and not 0; its sign is ignored. Of equally short decimals, the nearest is chosen. */
decimal decimal_of_float(float number);
decimal decimal_of_double(double number);

#endif
