/* Paints the input of lessons 6 and 7, so that they need no photograph. Nothing here uses a device. */
#include "picture.h"

#include "lesson.h"

#include <math.h>

enum { WIDTH = 320, HEIGHT = 240 };

typedef struct colour {
    double red, green, blue;
} colour;

/* Lays `top` over `below`, where a cover of 0 or less shows none of it and 1 or more nothing else. */
static colour over(colour below, colour top, double cover) {
    const double t = fmin(fmax(cover, 0), 1);
    return (colour){below.red + t * (top.red - below.red), below.green + t * (top.green - below.green),
                    below.blue + t * (top.blue - below.blue)};
}

/* Covers for shapes round the origin: roughly, how many pixels inside the edge the point lies. */
static double oval(double x, double y, double across, double down) {
    return (1 - hypot(x / across, y / down)) * fmin(across, down) + 0.5;
}
static double box(double x, double y, double across, double down) {
    return fmin(across - fabs(x), down - fabs(y)) + 0.5;
}

/* Smooth random hills between -1 and 1, about a unit apart, with finer ones on top. */
static double noise(double x, double y) {
    double total = 0;
    for (int scale = 1; scale <= 8; scale *= 2) {
        const double column = floor(x * scale), row = floor(y * scale), u = x * scale - column, v = y * scale - row;
        for (int i = 0; i < 2; i++)
            for (int j = 0; j < 2; j++) {
                const double height = shoal_random_double((int64_t)row + j, (int64_t)column + i) - 0.5;
                total += height * (i ? u : 1 - u) * (j ? v : 1 - v) / scale;
            }
    }
    return total;
}

static colour shore(double x, double y) {
    colour c = over((colour){120, 165, 235}, (colour){250, 215, 175}, y / 120);
    c = over(c, (colour){255, 245, 240}, 3 * noise(x / 70, y / 16) - 0.2);
    const double peaks = 80 + 55 * noise(x / 60, 3), hills = 132 + 26 * noise(x / 90, 7);
    const double slope = noise(x / 14 + y / 30, y / 22);
    const colour rock = over((colour){85, 95, 135}, (colour){135, 135, 165}, 0.5 + slope);
    c = over(c, over(rock, (colour){235, 235, 250}, (84 + 22 * slope - y) / 4), y - peaks);
    c = over(c, over((colour){50, 85, 45}, (colour){115, 145, 60}, 0.5 + noise(x / 25, y / 7)), y - hills);
    for (int tree = 0; tree < 14; tree++) {
        const double across = x - 13 * tree - (tree > 8 ? 130 : 6), down = y - 122 - 16 * noise(tree, 5);
        c = over(c, (colour){18, 48, 30}, fmin(0.2 * down + 0.3 * fmod(down, 5) - fabs(across), 40 - down));
    }
    c = over(c, (colour){150, 50, 40}, box(x - 185, y - 153, 20, 10));
    c = over(c, (colour){55, 45, 50}, fmin(1.7 * (y - 129) - fabs(x - 185), 144 - y));
    return over(c, (colour){255, 225, 130}, box(fabs(x - 185) - 9, y - 152, 3, 4));
}

static colour landscape(double x, double y) {
    const double water = 166, depth = y - water;
    if (depth < 0) return shore(x, y);
    const colour mirrored = shore(x + 5 * noise(x / 30, y / 2), water - 1.7 * depth);
    return over(mirrored, (colour){20, 50, 80}, 0.35 + 0.2 * noise(x / 40, y / 3));
}

static colour eye(colour skin, double x, double y) {
    colour c = over((colour){245, 240, 235}, (colour){75, 110, 125}, oval(x, y, 10, 10));
    c = over(c, (colour){225, 25, 30}, oval(x, y, PUPIL_RADIUS, PUPIL_RADIUS));
    c = over(c, (colour){255, 255, 255}, oval(x + 2.5, y + 2.5, 1.4, 1.4));
    return over(over(skin, (colour){60, 40, 35}, oval(x, y + 1.5, 19, 11)), c, oval(x, y, 17, 10));
}

static colour face(double x, double y) {
    x -= WIDTH / 2.0;
    const double side = fabs(x);
    const colour hair = over((colour){45, 32, 25}, (colour){100, 70, 45}, 0.5 + noise(x / 4, y / 60));
    const colour shade = {185, 135, 105}, skin = over((colour){238, 192, 160}, shade, pow(side / 75, 3));
    colour c = over((colour){95, 120, 140}, (colour){35, 48, 65}, hypot(x, y - 110) / 210);
    c = over(c, hair, fmin(oval(x, y - 115, 88, 105), 196 - y));
    c = over(c, (colour){200, 30, 40}, oval(x, y - 262, 125, 58));
    c = over(c, shade, oval(x, y - 195, 28, 34));
    c = over(c, skin, oval(x, y - 118, 66, 82));
    c = over(c, (colour){236, 160, 145}, oval(side - 40, y - 143, 17, 13) / 20);
    c = over(c, hair, fmin(oval(x, y - 105, 74, 84), 54 + x * x / 110 + x / 6 - y));
    c = over(c, (colour){75, 52, 38}, oval(side - 30, y - 90 - pow(side - 31, 2) / 70, 17, 2.2));
    c = over(c, shade, oval(x, y - 146 + x * x / 35, 11, 2.5) / 2);
    c = over(c, (colour){195, 65, 75}, oval(x, y - 171 + x * x / 90, 24, 7));
    c = over(c, (colour){250, 245, 240}, oval(x, y - 170 + x * x / 90, 18, 2));
    return eye(c, x < 0 ? x + 29 : x - 29, y - 110);
}

static picture paint(colour (*scene)(double x, double y), double exposure) {
    const picture image = {HEIGHT, WIDTH, allocate((size_t)HEIGHT * WIDTH, CHANNELS)};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const colour c = scene(x, y);
            uint8_t *pixel = image.pixels[y * WIDTH + x];
            pixel[RED] = (uint8_t)lround(c.red * exposure);
            pixel[GREEN] = (uint8_t)lround(c.green * exposure);
            pixel[BLUE] = (uint8_t)lround(c.blue * exposure);
            pixel[ALPHA] = 255;
        }
    return image;
}

picture paint_landscape(void) { return paint(landscape, 0.22); }
picture paint_face(void) { return paint(face, 1); }
