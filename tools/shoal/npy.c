/* A file is the magic string, two bytes of version, the header's length, the header and the elements. */
#include "npy.h"

#include <stdlib.h>
#include <string.h>

#include "npy_header.h"
#include "report.h"

#define MAGIC "\x93NUMPY"
#define CURE "copy or save the file again"
enum { MAGIC_LENGTH = sizeof MAGIC - 1, LONGEST_HEADER = 1 << 20, ALIGNMENT = 64 };

static int read_header_bytes(open_file from, void *bytes, size_t count) {
    if (fread(bytes, 1, count, from.stream) == count) return 0;
    if (ferror(from.stream)) return fail_file("read", from.path);
    return fail("%s is cut short: it ends within its header: " CURE, from.path);
}

static int read_magic(open_file from) {
    char magic[MAGIC_LENGTH] = "";
    const size_t found = fread(magic, 1, sizeof magic, from.stream);
    if (ferror(from.stream)) return fail_file("read", from.path);
    if (!found) return fail("%s is empty: " CURE, from.path);
    if (memcmp(magic, MAGIC, found) == 0) return 0;
    if (memcmp(magic, "PK", 2) == 0)
        return fail("%s is a zip archive, as numpy.savez writes: unzip it, and name one of its files", from.path);
    return fail("%s is not a .npy file, since it does not start with \\x93NUMPY: save it with numpy.save or, if it "
                "is bare elements, write %s:TYPE:SHAPE",
                from.path, from.path);
}

static int read_header_length(open_file from, size_t *length) {
    unsigned char version[2], bytes[4] = {0};
    TRY(read_header_bytes(from, version, sizeof version));
    if (version[0] < 1 || version[0] > 3 || version[1])
        return fail("%s has version %d.%d of the .npy format: save it as version 1.0, 2.0 or 3.0", from.path,
                    version[0], version[1]);
    TRY(read_header_bytes(from, bytes, version[0] == 1 ? 2 : 4));
    *length = bytes[0] | (size_t)bytes[1] << 8 | (size_t)bytes[2] << 16 | (size_t)bytes[3] << 24;
    if (*length <= LONGEST_HEADER) return 0;
    return fail("%s has a bad header: it claims %zu bytes, and the limit is %d: " CURE, from.path, *length,
                LONGEST_HEADER);
}

int npy_find(open_file from, elements *found) {
    size_t length;
    TRY(read_magic(from));
    TRY(read_header_length(from, &length));
    char *header = calloc(length + 1, 1);
    if (!header) return fail_memory();
    layout layout;
    int status = read_header_bytes(from, header, length);
    if (!status) status = npy_header_parse(from.path, header, length, &layout);
    free(header);
    return status ? status : elements_find(from, &layout, CURE, found);
}

int npy_read(open_file from, shoal_array **array) {
    elements found;
    TRY(npy_find(from, &found));
    return elements_load(&found, array);
}

static int write_piece(open_file to, const result *array, const char *piece, int64_t start, int64_t count) {
    (void)start;
    return write_bytes(to, piece, (size_t)count * shoal_type_size(array->type));
}

int npy_write(open_file to, const result *array) {
    const shoal_type type = array->type;
    const size_t size = shoal_type_size(type), preamble = MAGIC_LENGTH + 4;
    const char order = (char)(size == 1 ? '|' : HOST_IS_BIG_ENDIAN ? '>' : '<');
    char header[2 * ALIGNMENT + 24 * SHOAL_MAX_RANK] = MAGIC "\1";
    char *end = header + preamble;
    end += sprintf(end, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (", order, type_letter(type), size);
    for (int k = 0; k < array->rank; k++) end += sprintf(end, "%s%lld", k ? ", " : "", (long long)array->shape[k]);
    end += sprintf(end, "%s), }", array->rank == 1 ? "," : "");
    while ((end + 1 - header) % ALIGNMENT) *end++ = ' ';
    *end++ = '\n';

    const size_t length = (size_t)(end - header) - preamble;
    header[preamble - 2] = (char)(length & 0xFF);
    header[preamble - 1] = (char)(length >> 8);
    TRY(write_bytes(to, header, preamble + length));
    return elements_write(to, array, write_piece);
}
