/* Ctrl-C, SIGTERM and a hang-up. They ask the program to stop; if it is still busy most of a second later, with a
   compiler perhaps, it is abandoned, which is as safe as a kill. */
#ifndef PRIMES_STOP_H
#define PRIMES_STOP_H

#include <stdbool.h>

/* Passed up like an exit status, by a function that gave way to a signal. */
enum { STOPPED = -1 };

/* Call it before any other thread starts. */
int stop_watch(void);
bool stop_is_asked(void);

/* Stops as if that signal had come. Returns STOPPED. */
int stop_for(int signal);

/* The program is not abandoned between these two, which may nest. */
void stop_defer(void);
void stop_allow(void);

/* Lists or unlists, by its address, the name of a file to be removed if the program is abandoned. */
void stop_would_remove(const char *path, bool would);

/* Ends the process by the signal that came, so that a shell's loop stops too. */
_Noreturn void stop_now(void);

#endif
