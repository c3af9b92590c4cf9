/* Bytes that grow, and the encoding of checkpoints and of messages between ranks: little-endian 64-bit numbers, and
   blocks that follow their sizes. */
#ifndef PRIMES_BYTES_H
#define PRIMES_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* All zeros is empty. */
typedef struct bytes {
    char *data;
    size_t size, capacity;
} bytes;

/* Makes `size` more bytes, and gives their place. */
char *bytes_extend(bytes *to, size_t size);
void bytes_add(bytes *to, const void *data, size_t size);
void bytes_add_number(bytes *to, uint64_t number);
void bytes_add_block(bytes *to, const void *data, size_t size);
void bytes_add_text(bytes *to, const char *text);
void bytes_free(bytes *bytes);

/* A stream that appends. */
FILE *bytes_open(bytes *to);
void bytes_write_number(FILE *to, uint64_t number);

/* Reading past the end gives zeros and empty blocks, and sets `has_failed`. */
typedef struct reader {
    const char *at;
    size_t left;
    bool has_failed;
} reader;

reader reader_of(const bytes *bytes);
uint64_t reader_number(reader *from);
reader reader_block(reader *from);
const char *reader_text(reader *from);

#endif
