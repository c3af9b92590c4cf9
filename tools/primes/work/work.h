/* The command that takes assignments from worktodo.txt, and appends their results to results.json.txt. */
#ifndef PRIMES_WORK_H
#define PRIMES_WORK_H

#include "settings.h"

extern const command work_command;

int work(const arguments *given, const settings *settings);

#endif
