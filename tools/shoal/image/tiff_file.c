#include "tiff_file.h"

#include <errno.h>
#include <string.h>

#include "../report.h"
#include "image.h"

static void keep_error(thandle_t handle, const char *module, const char *format, va_list arguments) {
    (void)module;
    tiff_file *file = handle;
    if (!file || *file->message) return;
    vsnprintf(file->message, sizeof file->message, format, arguments);
    file->message[strcspn(file->message, "\r\n")] = 0;
}

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

/* Most warnings are about private tags. But some decoders only warn of bad data, and then make up pixels. */
static void keep_warning(thandle_t handle, const char *module, const char *format, va_list arguments) {
    static const char *const signs[] = {"JPEGLib",    "LibJpeg",    "Improper JPEG strip",
                                        "Fax3Decode", "Fax4Decode", "PackBitsDecode"};
    for (size_t k = 0; k < sizeof signs / sizeof *signs; k++)
        if ((module && starts_with(module, signs[k])) || starts_with(format, signs[k]))
            keep_error(handle, module, format, arguments);
}

static tmsize_t note_transfer(tiff_file *file, size_t done) {
    if (ferror(file->file.stream) && !file->stream_error) file->stream_error = errno;
    return (tmsize_t)done;
}

static tmsize_t read_stream(thandle_t handle, void *bytes, tmsize_t count) {
    tiff_file *file = handle;
    return note_transfer(file, fread(bytes, 1, (size_t)count, file->file.stream));
}

static tmsize_t write_stream(thandle_t handle, void *bytes, tmsize_t count) {
    tiff_file *file = handle;
    return note_transfer(file, fwrite(bytes, 1, (size_t)count, file->file.stream));
}

static toff_t seek_stream(thandle_t handle, toff_t offset, int origin) {
    tiff_file *file = handle;
    if (!fseeko(file->file.stream, (int64_t)offset, origin)) return (toff_t)ftello(file->file.stream);
    note_transfer(file, 0); /* a seek writes what is buffered */
    return (toff_t)-1;
}

static int keep_stream(thandle_t handle) {
    (void)handle;
    return 0;
}

static toff_t stream_size(thandle_t handle) { return (toff_t)((const tiff_file *)handle)->size; }

bool tiff_open(tiff_file *file, const char *mode) {
    TIFFSetErrorHandler(NULL);
    TIFFSetWarningHandler(NULL);
    TIFFSetErrorHandlerExt(keep_error);
    TIFFSetWarningHandlerExt(keep_warning);
    file->tiff = TIFFClientOpen(file->file.path, mode, file, read_stream, write_stream, seek_stream, keep_stream,
                                stream_size, NULL, NULL);
    return file->tiff != NULL;
}

void tiff_close(tiff_file *file) {
    if (file->tiff) TIFFClose(file->tiff);
    file->tiff = NULL;
}

int tiff_fail_read(const tiff_file *file, int64_t page) {
    errno = file->stream_error;
    if (errno) return fail_file("read", file->file.path);
    char place[40] = "";
    if (page) snprintf(place, sizeof place, " at page %lld", (long long)page);
    return fail("%s is %s%s (%s): " IMAGE_CURE, file->file.path, feof(file->file.stream) ? "cut short" : "damaged",
                place, *file->message ? file->message : "its list of pages is broken");
}

int tiff_fail_write(const tiff_file *file) {
    errno = file->stream_error;
    if (errno) return fail_file("write", file->file.path);
    return fail("cannot write %s (%s): write a .npy file", file->file.path, file->message);
}
