/* libtiff on an open stream, with its messages kept rather than printed. */
#ifndef COMMAND_TIFF_FILE_H
#define COMMAND_TIFF_FILE_H

#include <stdbool.h>
#include <tiffio.h>

#include "../format.h"

typedef struct tiff_file {
    open_file file;
    int64_t size; /* of a file that is being read */
    TIFF *tiff;
    int stream_error;  /* errno of the first transfer that failed */
    char message[200]; /* libtiff's first complaint since this was last emptied */
} tiff_file;

/* Sets `tiff`, or leaves the cause for tiff_fail_read or tiff_fail_write. The mode is as for TIFFOpen. */
bool tiff_open(tiff_file *file, const char *mode);

/* Leaves the stream open. */
void tiff_close(tiff_file *file);

/* Report why libtiff's last call failed. Pages count from 1; 0 stands for the file as a whole. */
int tiff_fail_read(const tiff_file *file, int64_t page);
int tiff_fail_write(const tiff_file *file);

#endif
