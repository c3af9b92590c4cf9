/* What takes the place of png_*.c or tiff_*.c in a build without their library. */
#include "formats.h"

#include "../report.h"

#define DEFINE_ABSENT(name)                                                                                     \
    int name##_check(const char *path, const result *array) {                                                   \
        (void)array;                                                                                            \
        return fail("%s needs lib" #name ", and this shoal was built without it: install lib" #name             \
                    "-dev and build it again, or use a .npy file",                                              \
                    path);                                                                                      \
    }                                                                                                           \
    int name##_read(open_file from, shoal_array **array) { return (void)array, name##_check(from.path, NULL); } \
    int name##_write(open_file to, const result *array) { return name##_check(to.path, array); }

#if !HAVE_LIBPNG
DEFINE_ABSENT(png)
#endif
#if !HAVE_LIBTIFF
DEFINE_ABSENT(tiff)
#endif
