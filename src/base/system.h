/* The operating system: threads, time, the environment and shared libraries. posix/ and windows/ implement it. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#include "base/windows/platform.h"
#else
#include "base/posix/platform.h"
#endif

void mutex_reset(mutex *lock);
void mutex_lock(mutex *lock);
bool mutex_try(mutex *lock);
void mutex_unlock(mutex *lock);
void condition_reset(condition *event);
void condition_wait(condition *event, mutex *lock);
void condition_wake_all(condition *event);

/* Starts a thread that receives no asynchronous signals and is never joined. */
bool system_start_thread(void *(*run)(void *), void *context);

/* Has `reset` called in the child after every fork. */
void system_on_fork(void (*reset)(void));

/* Has `before` called before every fork, and `after` in both processes after it. */
void system_around_fork(void (*before)(void), void (*after)(void));

/* The cores that this process may use, and the machine's memory in bytes. */
int system_cores(void);
uint64_t system_memory(void);

/* Memory aligned for any vector. */
void *system_allocate(size_t bytes);
void system_release(void *memory);

/* Seconds on a clock that never steps back. */
double system_time(void);

/* For less than a second. */
void system_sleep(double seconds);

/* One step of a wait that began at `start`: nothing at first, then sleeps of a fiftieth of the time so far. */
void system_doze(double start);

/* An environment variable, or NULL if it is unset or empty. */
const char *system_setting(const char *name);

/* Whether it is set to anything but 0. `*known` starts at 0, and keeps the answer for later calls. */
bool system_switch(const char *name, _Atomic int *known);

/* strtod with a decimal point, whatever the locale. */
double system_read_double(const char *string, char **end);

/* Between these two, the calling thread prints numbers with a decimal point. The first gives what the second takes. */
void *locale_use_plain(void);
void locale_restore(void *before);

/* NULL on failure, which library_error() explains. Libraries stay loaded. */
void *library_open(const char *name);
const char *library_error(void);

/* Stores a function's address in the function pointer at `pointer`. */
bool library_function(void *library, const char *name, void *pointer);

/* The first of several names that opens. */
void *library_open_first(const char *const *names);
#define library_open_any(...) library_open_first((const char *const[]){__VA_ARGS__, NULL})

/* The file of that name in the folder that the function in the pointer at `pointer` came from; and in shoal's own. */
void *library_open_beside(const void *pointer, const char *name);
void *library_open_own(const char *name);

#endif
