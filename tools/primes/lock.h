/* A file that one process holds at a time. The system lets go of it however the process ends. */
#ifndef PRIMES_LOCK_H
#define PRIMES_LOCK_H

/* Opens or makes the file, to read and to append, and gives its descriptor. Otherwise it gives -1 and sets errno, to
   EWOULDBLOCK if another process has held it all the while. The holder may remove the file before closing it. */
int lock_open(const char *path, double patience_seconds);

/* A killed process holds on while the driver takes its card back, and ranks outlive their mpirun for a moment. */
enum { LOCK_USUAL_PATIENCE = 2 };

#endif
