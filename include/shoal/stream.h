/* Formulas over data that are larger than memory, such as files. docs/streams.md says which formulas stream.

   shoal.h does not include this file. One thread at a time may use a stream; its callbacks run on that thread. */
#ifndef SHOAL_STREAM_H
#define SHOAL_STREAM_H

#include "../shoal.h"

/* An array that stays where it is. `read` is asked for runs of `count` elements from the position `start`, in any order
   and perhaps several times. It gives them in this machine's byte order, with every bool 0 or 1, and returns 0; or else
   it returns any other number, and the stream's call fails with SHOAL_ERROR_STOPPED. */
typedef struct shoal_input {
    const char *name;
    shoal_type type;
    int rank;
    const int64_t *shape;
    int is_column_major; /* positions count with the first axis varying fastest, as in Fortran */
    int (*read)(int64_t start, void *to, int64_t count, void *context);
    void *context;
} shoal_input;

/* `memory` is roughly the most bytes to hold, or 0 for 256 MiB. `progress` may be NULL. It is called after each piece
   of each pass over the inputs, and with 0 for `done` as a pass starts. */
typedef struct shoal_stream_options {
    int64_t memory;
    shoal_progress_function *progress;
    void *context;
} shoal_stream_options;

typedef struct shoal_stream shoal_stream;

/* Starts a formula over bound values and inputs, and makes the passes that its reductions need. It runs on the device
   of the bound arrays, or without any on the current one; under `auto` that is the CPU unless a GPU repays the copying.
   The arrays and what the inputs read must stay unchanged until the stream is closed. `options` may be NULL. The caller
   closes the stream. */
SHOAL_API shoal_stream *shoal_stream_open(const char *formula, int binding_count, const shoal_binding *bindings,
                                          int input_count, const shoal_input *inputs,
                                          const shoal_stream_options *options);

/* The number of results, or -1 for NULL; and what one of them is. Any pointer may be NULL. The shape lives as long as
   the stream. */
SHOAL_API int shoal_stream_count(const shoal_stream *stream);
SHOAL_API int shoal_stream_describe(const shoal_stream *stream, int result, shoal_type *type, int *rank,
                                    const int64_t **shape);

/* Works out `count` elements of a result from the row-major position `start`, and converts them as
   shoal_read_as does, though a failure may leave some written. The values do not depend on how they are asked for, but
   asking in order takes the least time. */
SHOAL_API int shoal_stream_read(shoal_stream *stream, int result, int64_t start, shoal_type type, void *to,
                                int64_t count);

/* Frees a stream. NULL is ignored. */
SHOAL_API void shoal_stream_close(shoal_stream *stream);

#endif
