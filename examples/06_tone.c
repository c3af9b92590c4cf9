/* Lesson 6: spreads a picture's tones over the whole range, by a histogram and a scan. */
#include "lesson.h"
#include "picture.h"

#define BEFORE "tone-before.png"
#define AFTER "tone-after.png"

/* clang-format off */
SHOAL_SHARED(tones,
    static int brightness(const uint8_t *pixel) {
        const int most = pixel[0] > pixel[1] ? pixel[0] : pixel[1];
        return most > pixel[2] ? most : pixel[2];
    }
);
/* clang-format on */

static void equalise(picture image) {
    const int64_t n = image.height * image.width;
    shoal_array *pixels = shoal_from(&image.pixels[0][0], n, CHANNELS);
    check(!pixels);

    int64_t bins[256] = {0};
    shoal_for((range(i, 0, n), array(const uint8_t, pixels, 2), uses(tones), sum(bins, 256)), {
        const int tone = brightness(pixels[i]);
        bins[tone]++;
    });

    shoal_array *counts = shoal_from(bins, 256);
    shoal_array *curve = shoal_eval("cumsum(counts) * 255 // n", counts, n);
    check(!curve);

    shoal_for((range(i, 0, n), array(uint8_t, pixels, 2), array(const int64_t, curve), uses(tones)), {
        const int before = brightness(pixels[i]), after = (int)curve[before];
        if (before == 0) continue;
        for (int k = 0; k < 3; k++) pixels[i][k] = (uint8_t)(pixels[i][k] * after / before);
    });

    check(shoal_read(pixels, &image.pixels[0][0], n * CHANNELS));
    shoal_free(curve);
    shoal_free(counts);
    shoal_free(pixels);
}

/* Writes a picture, and says what share of its pixels lies in each quarter of the range. */
static void report(const char *path, picture image) {
    write_picture(path, image);
    const int64_t n = image.height * image.width;
    double quarters[4] = {0};
    for (int64_t i = 0; i < n; i++) quarters[brightness(image.pixels[i]) / 64]++;
    printf("%-16s dark to light:", path);
    for (int k = 0; k < 4; k++) printf(" %3.0f%%", 100 * quarters[k] / (double)n);
    putchar('\n');
}

int main(int argc, char **argv) {
    if (argc > 2) fail("usage: %s [PICTURE.png]", argv[0]);
    const picture image = argc > 1 ? read_picture(argv[1], BEFORE, AFTER) : paint_landscape();
    report(BEFORE, image);
    equalise(image);
    report(AFTER, image);
    free(image.pixels);
    return 0;
}
