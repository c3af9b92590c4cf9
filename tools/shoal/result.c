#include "result.h"

#include "report.h"

result result_of_array(const shoal_array *array) {
    return (result){shoal_type_of(array), shoal_rank(array), shoal_shape(array), shoal_count(array), .array = array};
}

result result_of_stream(shoal_stream *stream, int index) {
    result made = {.count = 1, .stream = stream, .index = index};
    shoal_stream_describe(stream, index, &made.type, &made.rank, &made.shape);
    for (int axis = 0; axis < made.rank; axis++) made.count *= made.shape[axis];
    return made;
}

int result_read(const result *array, int64_t start, shoal_type type, void *to, int64_t count) {
    if (array->array) return shoal_read_as(array->array, start, type, to, count) ? fail_library() : 0;
    return shoal_stream_read(array->stream, array->index, start, type, to, count) ? fail_stream() : 0;
}
