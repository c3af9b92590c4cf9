#include "elements.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "report.h"

/* Large enough for the library to spread a transfer over its threads. */
enum { PIECE_BYTES = 16 << 20 };

/* Room for `*capacity` elements, of `count` in all. */
static char *allocate_piece(shoal_type type, int64_t count, int64_t *capacity) {
    const size_t size = shoal_type_size(type);
    *capacity = smaller(count, PIECE_BYTES / (int64_t)size);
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

static int fail_size(const elements *own, int64_t found) {
    const layout *layout = &own->layout;
    const int64_t needed = layout_bytes(layout);
    return fail("%s is %s: it has %lld bytes of data, and %s takes %lld: %s", own->from.path,
                found < needed ? "cut short" : "too long", (long long)found,
                describe_array(layout->type, layout->rank, layout->shape).string, (long long)needed, own->cure);
}

int elements_find(open_file from, const layout *layout, const char *cure, elements *found) {
    *found = (elements){from, *layout, cure, IN_PIPE};
    if (layout_bytes(layout) < 0)
        return fail("%s: %s is too large for any file: %s", from.path,
                    describe_array(layout->type, layout->rank, layout->shape).string, cure);

    /* A pipe has no size, so it is checked as it is read. Nor can it be streamed, so a transpose could need twice any
       amount of memory. */
    struct stat facts;
    if (fstat(fileno(from.stream), &facts)) return fail_file("read", from.path);
    if (!S_ISREG(facts.st_mode) && layout->is_column_major)
        return fail("%s is in Fortran order, which cannot be read from a pipe: save it as a file", from.path);
    if (!S_ISREG(facts.st_mode)) return 0;
    found->offset = ftello(from.stream);
    const int64_t size = facts.st_size - found->offset;
    return size == layout_bytes(layout) ? 0 : fail_size(found, size);
}

/* Reads the elements that come next, which are those from `start`. */
static int read_next(const elements *own, int64_t start, char *to, int64_t count) {
    const size_t size = shoal_type_size(own->layout.type), bytes = (size_t)count * size;
    const size_t found = fread(to, 1, bytes, own->from.stream);
    if (ferror(own->from.stream)) return fail_file("read", own->from.path);
    if (found < bytes) return fail_size(own, start * (int64_t)size + (int64_t)found);
    make_native(&own->layout, to, bytes);
    return 0;
}

int elements_read_at(int64_t start, void *to, int64_t count, void *context) {
    const elements *own = context;
    if (fseeko(own->from.stream, own->offset + start * (int64_t)shoal_type_size(own->layout.type), SEEK_SET))
        return fail_file("read", own->from.path);
    return read_next(own, start, to, count);
}

static int fail_to_load(const elements *own) { return fail("%s: %s", own->from.path, shoal_error()); }

static int load_pieces(const elements *own, shoal_array *array) {
    const shoal_type type = own->layout.type;
    int64_t capacity;
    char *piece = allocate_piece(type, shoal_count(array), &capacity);
    if (!piece) return fail_memory();
    int status = 0;
    for (int64_t start = 0, total = shoal_count(array); start < total && !status; start += capacity) {
        const int64_t count = smaller(capacity, total - start);
        status = read_next(own, start, piece, count);
        if (!status && shoal_write_as(array, start, type, piece, count)) status = fail_to_load(own);
    }
    free(piece);
    return status;
}

static int transpose(const elements *own, shoal_array **array) {
    shoal_array *stored = *array;
    *array = shoal_eval("stored.T", stored);
    shoal_free(stored);
    return *array ? 0 : fail_to_load(own);
}

/* A column-major array lies as its row-major transpose does. */
int elements_load(const elements *own, shoal_array **array) {
    const layout *layout = &own->layout;
    const bool is_turned = layout->is_column_major && layout->rank > 1;
    int64_t shape[SHOAL_MAX_RANK];
    for (int axis = 0; axis < layout->rank; axis++)
        shape[axis] = layout->shape[is_turned ? layout->rank - 1 - axis : axis];
    *array = shoal_create(layout->type, layout->rank, shape, NULL);
    if (!*array) return fail_to_load(own);
    TRY(load_pieces(own, *array));
    if (fgetc(own->from.stream) == EOF) return is_turned ? transpose(own, array) : 0;
    return fail("%s is too long: it has more than the %lld bytes of data that %s takes: %s", own->from.path,
                (long long)layout_bytes(layout), describe_array(layout->type, layout->rank, layout->shape).string,
                own->cure);
}

int elements_write(open_file to, const result *array, piece_writer *write) {
    int64_t capacity;
    char *piece = allocate_piece(array->type, array->count, &capacity);
    if (!piece) return fail_memory();
    int status = 0;
    for (int64_t start = 0, total = array->count; start < total && !status; start += capacity) {
        const int64_t count = smaller(capacity, total - start);
        status = result_read(array, start, array->type, piece, count);
        if (!status) status = write(to, array, piece, start, count);
    }
    free(piece);
    return status;
}
