#include "algorithm/zeros.h"

#include "algorithm/map.h"

int array_clear(shoal_array *array) {
    source source;
    int index;
    source_start(&source, array_device(array), &array->shape);
    TRY(source_add_number(&source, array->type, &(element){{0}}, &index));
    return map_run(&source, array);
}

int buffer_clear(buffer *memory, int64_t words) {
    return array_clear(&(shoal_array){.memory = memory, .type = SHOAL_INT64, .shape = {1, {words}}});
}

int buffer_of_zeros(device *device, int64_t words, buffer **made) {
    buffer *memory;
    TRY(buffer_acquire(device, (uint64_t)words * sizeof(int64_t), &memory));
    const int status = buffer_clear(memory, words);
    if (status)
        buffer_release(memory);
    else
        *made = memory;
    return status;
}
