#include "image.h"

#include <errno.h>

#include "../layout.h"
#include "../report.h"

enum { BAND_BYTES = 1 << 20 };

image image_of_array(const result *array) {
    const int rank = array->rank;
    const int64_t *shape = array->shape;
    const bool has_channels = rank == 4 || (rank == 3 && shape[2] <= MOST_COLOUR_CHANNELS);
    const bool has_pages = rank - has_channels == 3;
    return (image){array->type, has_pages ? shape[0] : 1, shape[has_pages], shape[has_pages + 1],
                   has_channels ? shape[rank - 1] : 1};
}

int64_t image_row_bytes(const image *image) {
    return image->columns * image->channels * (int64_t)shoal_type_size(image->type);
}

int image_create_array(const char *path, const image *image, shoal_array **array) {
    layout whole = {.type = image->type};
    if (image->pages > 1) whole.shape[whole.rank++] = image->pages;
    whole.shape[whole.rank++] = image->rows;
    whole.shape[whole.rank++] = image->columns;
    if (image->channels > 1) whole.shape[whole.rank++] = image->channels;
    *array = shoal_create(whole.type, whole.rank, whole.shape, NULL);
    if (*array) return 0;
    return fail("%s holds %s: %s", path, describe_array(whole.type, whole.rank, whole.shape).string, shoal_error());
}

int image_put_rows(const image *image, shoal_array *array, int64_t first, int64_t count, const void *from) {
    const int64_t length = image->columns * image->channels;
    return shoal_write_as(array, first * length, image->type, from, count * length) ? fail_library() : 0;
}

int image_get_rows(const image *image, const result *array, int64_t first, int64_t count, void *to) {
    const int64_t length = image->columns * image->channels;
    return result_read(array, first * length, image->type, to, count * length);
}

int64_t image_band_rows(const image *image) {
    const int64_t rows = BAND_BYTES / image_row_bytes(image);
    return rows < 1 ? 1 : rows > image->rows ? image->rows : rows;
}

int image_file_size(open_file from, int64_t *size) {
    if (fseeko(from.stream, 0, SEEK_END) || (*size = ftello(from.stream)) < 0 || fseeko(from.stream, 0, SEEK_SET))
        return errno == ESPIPE ? fail("%s is a pipe: send the image to standard input, and name it -", from.path)
                               : fail_file("read", from.path);
    return *size ? 0 : fail("%s is empty: " IMAGE_CURE, from.path);
}

/* Returns NULL, or what is wrong and its cure. */
static const char *find_problem(const result *array) {
    const int rank = array->rank;
    if (rank == 0) return "it is a single number: print it, or write a .npy or .csv file";
    if (rank == 1) return "an image has rows and columns: write a .svg file to plot it, or reshape it";
    if (rank > 4) return "it has more axes than pages, rows, columns and channels: reshape it, or write a .npy file";
    if (!array->count) return "it has no elements: write a .npy file";
    for (int k = 0; k < rank; k++)
        if (array->shape[k] > INT32_MAX) return "an extent is over 2^31 - 1: reshape it, or write a .npy file";
    return NULL;
}

int image_check(const char *path, const char *format_name, const result *array) {
    const char *problem = find_problem(array);
    return problem ? fail_to_hold(path, format_name, array, problem) : 0;
}

void image_report_palette(const char *path) {
    report("%s has a palette, and its values are the stored indices: for the colours, save it as RGB or grey", path);
}
