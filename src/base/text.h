/* A growing string of bytes. Start one as `text t = {0}`. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct text {
    char *bytes; /* NULL while empty; otherwise a 0 follows the last byte */
    size_t length, capacity;
    bool failed; /* memory ran out, and later additions are dropped: check once, at the end */
} text;

void text_add_bytes(text *to, const void *bytes, size_t length);
void text_add(text *to, const char *string);
void text_print(text *to, const char *format, ...) PRINTF_LIKE(2);

/* Appends `length` bytes for the caller to fill. NULL if memory runs out. */
char *text_extend(text *to, size_t length);

/* The content as a C string, never NULL. */
const char *text_string(const text *of);
void text_free(text *of);

/* For tables and for noticing damage; it does not resist an adversary. */
uint64_t hash_bytes(const void *bytes, size_t length);

/* A size for people, such as "1.5 GiB". The result lives to the end of the statement. */
typedef struct size_text {
    char string[24];
} size_text;
size_text describe_size(uint64_t bytes);

/* The characters of C's and Python's names, whatever the locale. */
static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_name_start(char c) { return c == '_' || ((c | 32) >= 'a' && (c | 32) <= 'z') || (c & 128); }
static inline bool is_name_part(char c) { return is_name_start(c) || is_digit(c); }
static inline bool starts_number(const char *c) { return is_digit(*c) || (*c == '.' && is_digit(c[1])); }

/* Whether `length` characters, none of them 0, are the whole of a string. */
static inline bool is_spelling_of(const char *start, int length, const char *string) {
    int same = 0;
    while (same < length && start[same] == string[same]) same++;
    return same == length && !string[same];
}

/* Declares the text of a device-code file, which the build embeds under its base name. */
#define EMBEDDED(name) extern const char name##_code[]

#endif
