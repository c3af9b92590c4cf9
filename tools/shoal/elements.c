#include "elements.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "column_major.h"
#include "report.h"
#include "system.h"

/* Large enough for the library to spread a transfer over its threads. */
enum { PIECE_BYTES = 16 << 20 };

static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

/* Room for `*capacity` elements of the array. */
static char *allocate_piece(const shoal_array *array, int64_t *capacity) {
    const size_t size = shoal_type_size(shoal_type_of(array));
    *capacity = smaller(shoal_count(array), PIECE_BYTES / (int64_t)size);
    return malloc((size_t)*capacity * size + 1);
}

#define SWAP_EACH(bits, piece, bytes)                  \
    for (size_t k = 0; k < (bytes); k += (bits) / 8) { \
        uint##bits##_t word;                           \
        memcpy(&word, (piece) + k, sizeof word);       \
        word = __builtin_bswap##bits(word);            \
        memcpy((piece) + k, &word, sizeof word);       \
    }

/* Gives elements this machine's byte order, and makes every true bool 1, as kernels assume. */
static void make_native(const layout *layout, char *piece, size_t bytes) {
    if (layout->type == SHOAL_BOOL)
        for (size_t k = 0; k < bytes; k++) piece[k] = (char)(piece[k] != 0);
    if (!layout->is_swapped) return;
    switch (shoal_type_size(layout->type) / (type_letter(layout->type) == 'c' ? 2 : 1)) {
    case 2: SWAP_EACH(16, piece, bytes) break;
    case 4: SWAP_EACH(32, piece, bytes) break;
    case 8: SWAP_EACH(64, piece, bytes) break;
    default: break;
    }
}

typedef struct reader {
    open_file from;
    const layout *layout;
    const char *cure;
    const char *mapped; /* the elements, if they are column-major */
} reader;

static int fail_size(const reader *reader, int64_t found) {
    const layout *layout = reader->layout;
    const int64_t needed = layout_bytes(layout);
    return fail("%s is %s: it has %lld bytes of data, and %s takes %lld: %s", reader->from.path,
                found < needed ? "cut short" : "too long", (long long)found,
                describe_array(layout->type, layout->rank, layout->shape).string, (long long)needed, reader->cure);
}

static int read_piece(const reader *reader, shoal_array *array, char *piece, int64_t start, int64_t count) {
    const layout *layout = reader->layout;
    const size_t size = shoal_type_size(layout->type), bytes = (size_t)count * size;
    if (reader->mapped) {
        column_major_gather(layout, reader->mapped, start, count, piece);
    } else {
        const size_t found = fread(piece, 1, bytes, reader->from.stream);
        if (ferror(reader->from.stream)) return fail_file("read", reader->from.path);
        if (found < bytes) return fail_size(reader, (int64_t)((size_t)start * size + found));
    }
    make_native(layout, piece, bytes);
    if (shoal_write_as(array, start, layout->type, piece, count))
        return fail("%s: %s", reader->from.path, shoal_error());
    return 0;
}

static int read_pieces(const reader *reader, shoal_array *array) {
    int64_t capacity;
    char *piece = allocate_piece(array, &capacity);
    if (!piece) return fail_memory();
    int status = 0;
    for (int64_t start = 0, count = shoal_count(array); start < count && !status; start += capacity)
        status = read_piece(reader, array, piece, start, smaller(capacity, count - start));
    free(piece);
    return status;
}

/* A row's elements lie all over a column-major file, so it is mapped rather than read in order. */
static int read_mapped(reader *reader, size_t file_size, shoal_array *array) {
    const char *whole = system_map(reader->from.stream, file_size);
    if (!whole) return fail_file("read", reader->from.path);
    reader->mapped = whole + file_size - layout_bytes(reader->layout);
    const int status = read_pieces(reader, array);
    system_unmap(whole, file_size);
    return status;
}

int elements_read(open_file from, const layout *layout, const char *cure, shoal_array **array) {
    reader reader = {from, layout, cure, NULL};
    const int64_t needed = layout_bytes(layout);
    const description what = describe_array(layout->type, layout->rank, layout->shape);
    if (needed < 0) return fail("%s: %s is too large for any file: %s", from.path, what.string, cure);

    /* A pipe has no size, so it is checked as it is read. */
    struct stat facts;
    if (fstat(fileno(from.stream), &facts)) return fail_file("read", from.path);
    if (S_ISREG(facts.st_mode)) {
        const int64_t found = facts.st_size - ftello(from.stream);
        if (found != needed) return fail_size(&reader, found);
    } else if (layout->is_column_major) {
        return fail("%s is in Fortran order, which cannot be read from a pipe: save it as a file", from.path);
    }

    *array = shoal_create(layout->type, layout->rank, layout->shape, NULL);
    if (!*array) return fail("%s: %s", from.path, shoal_error());
    if (layout->is_column_major && layout->rank > 1) return read_mapped(&reader, (size_t)facts.st_size, *array);
    TRY(read_pieces(&reader, *array));
    if (fgetc(from.stream) == EOF) return 0;
    return fail("%s is too long: it has more than the %lld bytes of data that %s takes: %s", from.path,
                (long long)needed, what.string, cure);
}

int elements_write(open_file to, const shoal_array *array, piece_writer *write) {
    int64_t capacity;
    char *piece = allocate_piece(array, &capacity);
    if (!piece) return fail_memory();
    int status = 0;
    for (int64_t start = 0, total = shoal_count(array); start < total && !status; start += capacity) {
        const int64_t count = smaller(capacity, total - start);
        status = shoal_read_as(array, start, shoal_type_of(array), piece, count)
                     ? fail_library()
                     : write(to, array, piece, start, count);
    }
    free(piece);
    return status;
}
