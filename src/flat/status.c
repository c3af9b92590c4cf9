#include "flat/status.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"

/* A status is CODES times a serial number, plus its code. */
enum { CODES = 100, KEPT_MESSAGES = 1024 };

typedef struct record {
    int status;
    uint64_t latest_use;
    char *message;
} record;

static mutex lock = MUTEX_INITIAL;
static record records[KEPT_MESSAGES];

/* A failure that repeats keeps its status, so that a caller who fails in a loop does not push out others' messages. */
static record *record_failure(int code, const char *message) {
    static int serial;
    record *oldest = records;
    for (record *own = records; own < records + KEPT_MESSAGES; own++) {
        if (own->status % CODES == code && strcmp(own->message, message) == 0) return own;
        if (own->latest_use < oldest->latest_use) oldest = own;
    }
    char *copy = strdup(message);
    if (!copy) return NULL;
    free(oldest->message);
    serial = serial % (INT_MAX / CODES - 1) + 1;
    *oldest = (record){.status = serial * CODES + code, .message = copy};
    return oldest;
}

int status_publish(int code) {
    static uint64_t uses;
    if (!code) return 0;
    mutex_lock(&lock);
    record *own = record_failure(code, shoal_error());
    if (own) own->latest_use = ++uses;
    const int status = own ? own->status : code;
    mutex_unlock(&lock);
    return status;
}

int check_pointer(const void *pointer, const char *name) {
    return pointer ? 0 : fail(SHOAL_ERROR_ARGUMENT, "`%s` is NULL: pass it as a pointer", name);
}

int check_memory(const void *memory, long long count, const char *name) {
    if (count < 0) return fail(SHOAL_ERROR_ARGUMENT, "the count of `%s` is %lld: it cannot be negative", name, count);
    return count ? check_pointer(memory, name) : 0;
}

int give_message(const char *string, char *to, long long size, const char *name) {
    if (size < 1) return fail(SHOAL_ERROR_ARGUMENT, "the size of `%s` is %lld: pass its size in bytes", name, size);
    TRY(check_pointer(to, name));
    size_t length = strlen(string);
    if ((long long)length >= size) length = (size_t)size - 1;
    while (length && (string[length] & 0xC0) == 0x80) length--; /* never half of a UTF-8 character */
    memcpy(to, string, length);
    to[length] = 0;
    return 0;
}

int give_name(const char *string, char *to, long long size, const char *name) {
    const long long needed = (long long)strlen(string) + 1;
    TRY(give_message(needed <= size ? string : "", to, size, name));
    return needed <= size ? 0
                          : fail(SHOAL_ERROR_ARGUMENT, "`%s` has %lld bytes, and \"%s\" needs %lld: make it larger",
                                 name, size, string, needed);
}

FLAT_API int shoal_flat_error(int status, char *text, long long text_size) {
    char unknown[128];
    snprintf(unknown, sizeof unknown, "%d is no status of shoal's, or over %d later failures have replaced its message",
             status, KEPT_MESSAGES - 1);
    const char *message = status ? unknown : "";
    mutex_lock(&lock);
    for (const record *own = records; status && own < records + KEPT_MESSAGES; own++)
        if (own->status == status) message = own->message;
    const int code = give_message(message, text, text_size, "text");
    mutex_unlock(&lock);
    return status_publish(code);
}
