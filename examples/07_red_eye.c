/* Lesson 7: scores every pixel as the centre of a red pupil, sorts the scores, and repaints the best places. */
#include "lesson.h"
#include "picture.h"

#define BEFORE "red-eye-before.png"
#define AFTER "red-eye-after.png"
enum { MOST_EYES = 100 };

/* clang-format off */
SHOAL_SHARED(red,
    /* A pupil in a flash has over twice as much red as green or blue. Skin and hair, being browns, seldom do. */
    static int redness(const uint8_t *pixel) {
        const int excess = pixel[0] - 2 * (pixel[1] > pixel[2] ? pixel[1] : pixel[2]);
        return excess > 0 ? excess : 0;
    }
);

/* Samples a 9 x 9 grid round each pixel. Red within the radius counts for it, and red well outside counts against. */
static shoal_array *score(const shoal_array *pixels, int64_t height, int64_t width, int64_t radius) {
    shoal_array *scores = shoal_empty(SHOAL_INT32, height, width);
    check(!scores);
    shoal_for((range(y, 0, height), range(x, 0, width), val(height, width, radius), uses(red),
               array(const uint8_t, pixels, 3), array(int32_t, scores, 2)), {
        int total = 0;
        for (int j = -4; j <= 4; j++)
            for (int i = -4; i <= 4; i++) {
                const int64_t row = y + j * radius / 2, column = x + i * radius / 2;
                if (row < 0 || row >= height || column < 0 || column >= width) continue;
                const int weight = i * i + j * j <= 4 ? 1 : i * i + j * j <= 8 ? 0 : -2;
                total += weight * redness(pixels[row][column]);
            }
        scores[y][x] = total;
    });
    return scores;
}
/* clang-format on */

/* The positions of the pixels that scored above 0, best first. The caller frees the list. */
static int64_t *rank(const shoal_array *scores, int64_t *count) {
    shoal_array *order = shoal_eval("argsort(-ravel(scores))[:sum(scores > 0)]", scores);
    check(!order);
    *count = shoal_count(order);
    int64_t *places = allocate(*count, sizeof *places);
    check(shoal_read(order, places, *count));
    shoal_free(order);
    return places;
}

/* A few hundred pixels are not worth a kernel. */
static void repaint(picture image, int64_t y, int64_t x, int64_t reach) {
    for (int64_t row = y - reach; row <= y + reach; row++)
        for (int64_t column = x - reach; column <= x + reach; column++) {
            if (row < 0 || row >= image.height || column < 0 || column >= image.width) continue;
            uint8_t *pixel = image.pixels[row * image.width + column];
            if (redness(pixel)) pixel[RED] = pixel[GREEN];
        }
}

static void remove_red_eye(picture image, int64_t radius, int64_t eyes) {
    shoal_array *pixels = shoal_from(&image.pixels[0][0], image.height, image.width, CHANNELS);
    check(!pixels);
    shoal_array *scores = score(pixels, image.height, image.width, radius);
    int64_t count, *places = rank(scores, &count);

    /* A pupil's neighbours score well too, so pass over any place that is near a better one. */
    int64_t ys[MOST_EYES], xs[MOST_EYES], found = 0;
    for (int64_t k = 0; k < count && found < eyes; k++) {
        const long long y = places[k] / image.width, x = places[k] % image.width;
        int is_new = 1;
        for (int e = 0; e < found; e++) is_new &= llabs(y - ys[e]) > 2 * radius || llabs(x - xs[e]) > 2 * radius;
        if (!is_new) continue;
        printf("a red eye at x = %lld, y = %lld\n", x, y);
        repaint(image, y, x, 2 * radius);
        ys[found] = y;
        xs[found++] = x;
    }
    if (!found) printf("no red spot has a radius near %lld\n", (long long)radius);
    free(places);
    shoal_free(scores);
    shoal_free(pixels);
}

int main(int argc, char **argv) {
    if (argc > 4) fail("usage: %s [PICTURE.png [RADIUS [EYES]]]", argv[0]);
    const int64_t radius = argc > 2 ? number("RADIUS", argv[2], 2, 1000) : PUPIL_RADIUS;
    const int64_t eyes = argc > 3 ? number("EYES", argv[3], 1, MOST_EYES) : 2;
    const picture image = argc > 1 ? read_picture(argv[1], BEFORE, AFTER) : paint_face();
    write_picture(BEFORE, image);
    remove_red_eye(image, radius, eyes);
    write_picture(AFTER, image);
    puts("wrote " BEFORE " and " AFTER);
    free(image.pixels);
    return 0;
}
