#include "bytes.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"

char *bytes_extend(bytes *to, size_t size) {
    if (!to->data || size > to->capacity - to->size) {
        to->capacity = (to->size + size) / 2 * 3 + 64;
        to->data = allocated(realloc(to->data, to->capacity));
    }
    to->size += size;
    return to->data + to->size - size;
}

void bytes_add(bytes *to, const void *data, size_t size) {
    if (size) memcpy(bytes_extend(to, size), data, size);
}

void bytes_add_number(bytes *to, uint64_t number) {
    number = htole64(number);
    bytes_add(to, &number, sizeof number);
}

void bytes_add_block(bytes *to, const void *data, size_t size) {
    bytes_add_number(to, size);
    bytes_add(to, data, size);
}

void bytes_add_text(bytes *to, const char *text) { bytes_add_block(to, text, strlen(text) + 1); }

void bytes_free(bytes *bytes) {
    free(bytes->data);
    *bytes = (struct bytes){0};
}

static ssize_t append(void *to, const char *data, size_t size) {
    bytes_add(to, data, size);
    return (ssize_t)size;
}

FILE *bytes_open(bytes *to) { return allocated(fopencookie(to, "w", (cookie_io_functions_t){.write = append})); }

void bytes_write_number(FILE *to, uint64_t number) {
    number = htole64(number);
    fwrite(&number, sizeof number, 1, to);
}

reader reader_of(const bytes *bytes) { return (reader){bytes->data, bytes->size, false}; }

static reader take(reader *from, uint64_t size) {
    if (size > from->left) *from = (reader){.has_failed = true};
    if (from->has_failed || !size) return (reader){"", 0, from->has_failed};
    from->at += size;
    from->left -= size;
    return (reader){from->at - size, size, false};
}

uint64_t reader_number(reader *from) {
    uint64_t number = 0;
    const reader taken = take(from, sizeof number);
    memcpy(&number, taken.at, taken.left);
    return le64toh(number);
}

reader reader_block(reader *from) { return take(from, reader_number(from)); }

const char *reader_text(reader *from) {
    const reader block = reader_block(from);
    if (block.left && !block.at[block.left - 1]) return block.at;
    from->has_failed = true;
    return "";
}
