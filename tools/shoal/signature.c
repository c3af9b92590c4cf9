#include "signature.h"

#include <string.h>
#include <sys/stat.h>

#include "report.h"
#include "system.h"

enum { SIGNATURE_BYTES = 4, COPIED_BYTES = 1 << 16 };

/* TIFF has two byte orders, and BigTIFF both again. */
static const struct {
    unsigned char bytes[SIGNATURE_BYTES + 1];
    const char *extension;
} signatures[] = {{"\x93NUM", ".npy"}, {"\x89PNG", ".png"}, {"II*\0", ".tif"},
                  {"MM\0*", ".tif"},   {"II+\0", ".tif"},   {"MM\0+", ".tif"}};

static const format *find_format(const unsigned char *start, size_t length) {
    for (size_t k = 0; k < sizeof signatures / sizeof *signatures; k++)
        if (memcmp(start, signatures[k].bytes, length) == 0) return format_find(signatures[k].extension, READING);
    return NULL;
}

static bool is_whole_file(FILE *stream) {
    struct stat facts;
    return fstat(fileno(stream), &facts) == 0 && S_ISREG(facts.st_mode) && ftell(stream) == 0;
}

static int replace_with_copy(open_file *from) {
    FILE *copy = system_scratch_file();
    bool is_written = copy != NULL;
    char piece[COPIED_BYTES];
    for (size_t count; is_written && (count = fread(piece, 1, sizeof piece, from->stream));)
        is_written = fwrite(piece, 1, count, copy) == count;
    int status = ferror(from->stream) ? fail_file("read", from->path) : 0;
    if (!status && (!is_written || fseek(copy, 0, SEEK_SET)))
        status = fail_file("make a temporary copy of", from->path);
    if (!copy) return status;
    fclose(from->stream);
    from->stream = copy;
    return status;
}

/* A pipe takes back only one byte. That is enough for most tables, and for .npy files, which may be huge. */
int signature_recognise(open_file *from, const format **format) {
    unsigned char start[SIGNATURE_BYTES];
    if (!is_whole_file(from->stream)) {
        const int first = ungetc(getc(from->stream), from->stream);
        *start = (unsigned char)first;
        *format = find_format(start, 1);
        if (!*format || *format == format_find(".npy", READING)) return 0;
        TRY(replace_with_copy(from));
    }
    *format = fread(start, 1, sizeof start, from->stream) == sizeof start ? find_format(start, sizeof start) : NULL;
    return ferror(from->stream) || fseek(from->stream, 0, SEEK_SET) ? fail_file("read", from->path) : 0;
}
