/* A libFuzzer target: no file may crash or hang the .npy reader. See command_reader.h. */
#include "../../tools/shoal/npy.h"
#include "command_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    shoal_array *array = NULL;
    const int status = npy_read(file_of(data, size), &array);
    if (!status && (uint64_t)shoal_count(array) * shoal_type_size(shoal_type_of(array)) > size) abort();
    shoal_free(array);
    return 0;
}
