/* The calling thread's latest failure. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <shoal/core.h>

/* To MinGW's gcc, plain `printf` means Microsoft's formats, where shoal is linked with C99's. */
#ifdef __clang__
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#endif
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Returns from the calling function if `call` gives an error code. */
#define TRY(call)                          \
    do {                                   \
        const int try_status = (call);     \
        if (try_status) return try_status; \
    } while (0)

enum { ERROR_LENGTH = 2048 };

/* Records a failure. The arguments may include shoal_error(), to add context to the message. */
void error_record(shoal_status code, const char *format, ...) PRINTF_LIKE(2);

/* Records a failure and gives its code. A macro, so that analysers see that the result is not 0. */
#define fail(code, ...) (error_record(code, __VA_ARGS__), (int)(code))
#define fail_host_memory() fail(SHOAL_ERROR_MEMORY, "the host is out of memory: free some, or use smaller arrays")

/* The code for a NULL in place of a `thing`: that of the failure that gave the NULL, whose message stays. */
static inline int error_for_null(const char *thing, const char *maker) {
    const int earlier = shoal_error_code();
    return earlier ? earlier : fail(SHOAL_ERROR_ARGUMENT, "%s is NULL: make it with %s", thing, maker);
}
int error_for_null_array(void);

/* A copy of the latest message that lasts for good. It is never NULL. */
char *error_keep(void);

/* Work that recovers from a failure puts back the caller's last message, since success must not change it. */
typedef struct saved_error {
    shoal_status code;
    char message[ERROR_LENGTH];
} saved_error;

void error_save(saved_error *saved);
void error_restore(const saved_error *saved);

#endif
