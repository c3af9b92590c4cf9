/* Numbers on the command line. */
#ifndef COMMAND_NUMBER_H
#define COMMAND_NUMBER_H

#include <shoal.h>

typedef enum number_outcome { NUMBER_READ, NOT_A_NUMBER, NUMBER_TOO_LARGE } number_outcome;

/* Reads whatever the command prints (-3, 1e-05, nan, True, 1+2j), and also 2j and 0x1F. */
number_outcome number_parse(const char *text, shoal_value *number);

#endif
