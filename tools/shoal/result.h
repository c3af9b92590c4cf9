/* A formula's result, as the writers see it: an array, or one that a stream works out as it is read. */
#ifndef COMMAND_RESULT_H
#define COMMAND_RESULT_H

#include <shoal.h>
#include <shoal/stream.h>

typedef struct result {
    shoal_type type;
    int rank;
    const int64_t *shape;
    int64_t count;
    const shoal_array *array;
    shoal_stream *stream; /* if there is no array */
    int index;
} result;

result result_of_array(const shoal_array *array);
result result_of_stream(shoal_stream *stream, int index);

/* As shoal_read_as, with its failure reported. */
int result_read(const result *array, int64_t start, shoal_type type, void *to, int64_t count);

/* For the last of the pieces that elements are moved in. */
static inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

#endif
