#include "shades.h"

#include <math.h>
#include <stdio.h>

#include "../print.h"
#include "../report.h"

enum { BLACK = 0, GREY = 128, WHITE = 255 };

static uint8_t shade(interval range, double value) {
    if (!isfinite(value)) return value > 0 ? WHITE : BLACK;
    if (range.low == range.high) return GREY;
    return (uint8_t)lrint(WHITE * interval_fraction(range, value));
}

void shades_replace(const census *census, void *values, int64_t count) {
    for (int64_t k = 0; k < count; k++) ((uint8_t *)values)[k] = shade(census->finite, ((const double *)values)[k]);
}

static value_text show(shoal_type type, double value) {
    if (type != SHOAL_FLOAT32) return print_value(SHOAL_FLOAT64, &value);
    return print_value(type, &(float){(float)value});
}

void shades_report(const char *path, shoal_type type, const census *census) {
    const value_text low = show(type, census->finite.low), high = show(type, census->finite.high);
    char scale[4 * sizeof low] = "no value is finite", nans[64] = "";
    if (census->finite.low < census->finite.high)
        snprintf(scale, sizeof scale, "%s is %d (black) and %s is %d (white)", low.string, BLACK, high.string, WHITE);
    else if (census->finite_count)
        snprintf(scale, sizeof scale, "%s, the only finite value, is %d (grey)", low.string, GREY);
    if (census->nan_count) snprintf(nans, sizeof nans, "; NaN (%lld of them) is black", (long long)census->nan_count);
    report("%s is scaled from %s to 8 bits: %s%s%s. A .tif or .npy file keeps the values", path, shoal_type_name(type),
           scale, nans, census->infinite_count ? "; -inf is black and inf is white" : "");
}
