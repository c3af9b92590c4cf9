/* What --help prints. */
#ifndef PRIMES_HELP_H
#define PRIMES_HELP_H

#include "arguments.h"

void help_show(void);
void help_show_command(const command *command);

#endif
