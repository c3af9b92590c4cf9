/* What a foreign caller gets back: statuses that stand for messages, and text in buffers of its own. */
#ifndef FLAT_STATUS_H
#define FLAT_STATUS_H

#include <shoal/flat.h>

#include "base/error.h"

/* The public header can have no macros, so each definition exports itself. A 32-bit host aligns its stack to only 4
   bytes, where the compiler counts on 16. */
#ifdef __i386__
#define FLAT_API SHOAL_API __attribute__((force_align_arg_pointer))
#else
#define FLAT_API SHOAL_API
#endif

/* Turns 0, or the code of this thread's latest failure, into a status whose message any thread can fetch. */
int status_publish(int code);

/* Fails if `pointer` is NULL. `name` is the parameter's, here and below. */
int check_pointer(const void *pointer, const char *name);

/* Fails if the count is negative, or the memory is NULL and the count is not 0. */
int check_memory(const void *memory, long long count, const char *name);

/* Copy a string to the caller. If it does not fit, the first fails and the second cuts it short. */
int give_name(const char *string, char *to, long long size, const char *name);
int give_message(const char *string, char *to, long long size, const char *name);

#endif
