/* The count of recordings that use an array. */
#include <stdlib.h>

#include "array/array.h"

shoal_array *array_hold(const shoal_array *array) {
    shoal_array *held = (shoal_array *)array; /* the count is no part of its value */
    held->holds++;
    return held;
}

/* The owner's is the one hold that is not counted. */
void array_drop(shoal_array *array) {
    if (array->holds-- == 0) free(array);
}
