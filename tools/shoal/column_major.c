#include "column_major.h"

#include <string.h>

/* A "row" here is all that shares an index on the first axis. Neighbouring rows share cache lines in the source,
   so a band of them is copied together. */
enum { BAND_ROWS = 16 };

/* Constant sizes let the compiler replace each memcpy with a move. */
static void spread(char *to, int64_t step, const char *from, int64_t size, int64_t count) {
    for (; count > 0; count--, to += step, from += size) switch (size) {
        case 1: *to = *from; break;
        case 2: memcpy(to, from, 2); break;
        case 4: memcpy(to, from, 4); break;
        case 8: memcpy(to, from, 8); break;
        default: memcpy(to, from, 16);
        }
}

/* Copies `span` elements of each of `rows` rows, from the row-major position `start`. */
static void gather_band(const layout *layout, const char *from, int64_t start, int64_t rows, int64_t span, char *to) {
    const int64_t size = (int64_t)shoal_type_size(layout->type), *shape = layout->shape;
    int64_t index[SHOAL_MAX_RANK] = {0}, strides[SHOAL_MAX_RANK] = {size}, offset = 0;
    for (int axis = 1; axis < layout->rank; axis++) strides[axis] = strides[axis - 1] * shape[axis - 1];
    for (int axis = layout->rank - 1; axis >= 0; start /= shape[axis--]) {
        index[axis] = start % shape[axis];
        offset += index[axis] * strides[axis];
    }
    for (int64_t k = 0; k < span; k++) {
        spread(to + k * size, span * size, from + offset, size, rows);
        for (int axis = layout->rank - 1; axis > 0; axis--) {
            offset += strides[axis];
            if (++index[axis] < shape[axis]) break;
            offset -= strides[axis] * shape[axis];
            index[axis] = 0;
        }
    }
}

void column_major_gather(const layout *layout, const char *from, int64_t start, int64_t count, char *to) {
    const int64_t size = (int64_t)shoal_type_size(layout->type);
    const int64_t row_length = layout_bytes(layout) / size / layout->shape[0];
    for (int64_t done = 0; done < count;) {
        const int64_t left = count - done, left_in_row = row_length - (start + done) % row_length;
        const int64_t span = left < left_in_row ? left : left_in_row;
        int64_t rows = span == row_length ? left / row_length : 1;
        if (rows > BAND_ROWS) rows = BAND_ROWS;
        gather_band(layout, from, start + done, rows, span, to + done * size);
        done += rows * span;
    }
}
