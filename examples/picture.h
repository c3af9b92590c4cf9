/* Pictures for lessons 6 and 7. A function that fails says why and ends the program. */
#ifndef PICTURE_H
#define PICTURE_H

#include <stdint.h>

enum { RED, GREEN, BLUE, ALPHA, CHANNELS };

/* Rows from the top down, with a byte for each channel of a pixel. The caller frees `pixels`. */
typedef struct picture {
    int64_t height, width;
    uint8_t (*pixels)[CHANNELS];
} picture;

/* Reads any kind of PNG, of up to 100 million pixels. It refuses the files `before` and `after`, under any name, since
   the program is going to write those. */
picture read_picture(const char *path, const char *before, const char *after);

/* Replaces the file only once the new one is complete. */
void write_picture(const char *path, picture image);

/* The lessons' own input, from scenes.c: an underexposed landscape, and a face with red pupils of this radius. */
enum { PUPIL_RADIUS = 6 };
picture paint_landscape(void);
picture paint_face(void);

#endif
