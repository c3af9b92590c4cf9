/* The ranks other than the leader. They write no file: they run the jobs that it sends, until it dismisses them. */
#ifndef PRIMES_FOLLOW_H
#define PRIMES_FOLLOW_H

#include "run.h"

/* For a follower. `own` is its command line, whose options serve for a job that its user named. */
void follow(const arguments *own, const settings *settings);

/* For the leader. After sending a job, it opens the desk. */
int followers_send(run *run, const arguments *given, bool must_test);
void followers_dismiss(void);

#endif
