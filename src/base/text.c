#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *text_extend(text *to, size_t length) {
    if (to->failed) return NULL;
    if (!to->bytes || to->length + length >= to->capacity) {
        const size_t capacity = 2 * to->capacity + length + 64;
        char *grown = realloc(to->bytes, capacity);
        if (!grown) {
            to->failed = true;
            return NULL;
        }
        to->bytes = grown;
        to->capacity = capacity;
    }
    to->length += length;
    to->bytes[to->length] = 0;
    return to->bytes + to->length - length;
}

void text_add_bytes(text *to, const void *bytes, size_t length) {
    char *room = text_extend(to, length);
    if (room && length) memcpy(room, bytes, length);
}

void text_add(text *to, const char *string) { text_add_bytes(to, string, strlen(string)); }

void text_print(text *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *room = text_extend(to, length);
    if (!room) return;
    va_start(arguments, format);
    vsnprintf(room, length + 1, format, arguments);
    va_end(arguments);
}

const char *text_string(const text *of) { return of->bytes ? of->bytes : ""; }

void text_free(text *of) {
    free(of->bytes);
    *of = (text){0};
}

uint64_t hash_bytes(const void *bytes, size_t length) {
    uint64_t hash = length;
    for (size_t at = 0; at < length; at += 8) {
        uint64_t word = 0;
        if (length - at >= 8)
            memcpy(&word, (const char *)bytes + at, 8);
        else
            memcpy(&word, (const char *)bytes + at, length - at);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
        hash ^= hash >> 29;
    }
    return hash;
}

size_text describe_size(uint64_t bytes) {
    size_text result;
    int unit = 0;
    while (unit < 6 && bytes >> 10 * (unit + 1)) unit++;
    if (unit == 0) {
        snprintf(result.string, sizeof result.string, "%d bytes", (int)bytes);
    } else {
        const int tenths = (int)((bytes >> 10 * (unit - 1)) * 10 / 1024);
        snprintf(result.string, sizeof result.string, "%d.%d %ciB", tenths / 10, tenths % 10, " KMGTPE"[unit]);
    }
    return result;
}
