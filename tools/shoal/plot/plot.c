#include "plot.h"

#include <stdlib.h>
#include <string.h>

#include "../layout.h"
#include "../report.h"
#include "axis.h"
#include "trace.h"
#include "xml_text.h"

/* In pixels. The frame's left edge depends on the length of the labels beside it. */
enum {
    WIDTH = 800,
    HEIGHT = 480,
    TOP = 62,
    RIGHT = WIDTH - 44,
    BOTTOM = HEIGHT - 52,
    DIGIT_WIDTH = 8,
    TICK_LENGTH = 5
};
enum { LONGEST_TITLE = 80, MOST_MARKED_VALUES = 64 };
#define LINE_COLOUR "#1b63b0"

typedef struct plot {
    FILE *svg;
    census census;
    axis across, up;
    int left;
    trace trace;
} plot;

int plot_check(const char *path, const result *array) {
    const int rank = array->rank;
    const char *problem = NULL;
    if (rank == 0)
        problem = "it is a single number: print it, or write a .npy or .csv file";
    else if (rank > 1)
        problem =
            "it has more than one axis: take a row or a column, as in a[0] or a[:, 0], or write a .png or .tif file";
    else if (!array->count)
        problem = "it has no elements: write a .npy file";
    else if (type_letter(array->type) == 'c')
        problem = "it is complex: take its abs, real, imag or angle";
    return problem ? fail_to_hold(path, "a plot", array, problem) : 0;
}

static double x_of(const plot *plot, double index) {
    return plot->left + (RIGHT - plot->left) * interval_fraction(plot->across.range, index);
}

static double y_of(const plot *plot, double value) {
    return BOTTOM - (BOTTOM - TOP) * interval_fraction(plot->up.range, value);
}

static int lay_out(plot *plot, const result *array) {
    TRY(reals_census(array, &plot->census));
    plot->across = axis_around((interval){0, (double)(array->count - 1)}, true);
    plot->up = axis_around(plot->census.finite, type_letter(array->type) != 'f');
    size_t longest = 3;
    for (int k = 0; k < plot->up.tick_count; k++)
        if (strlen(plot->up.ticks[k].label) > longest) longest = strlen(plot->up.ticks[k].label);
    plot->left = DIGIT_WIDTH * ((int)longest + 3);
    return trace_array(array, &plot->trace);
}

static void draw_heading(const plot *plot, const result *array, const caption *caption) {
    FILE *svg = plot->svg;
    fputs("<title>", svg);
    xml_text_write(svg, caption->formula, SIZE_MAX);
    fprintf(svg, "</title>\n<rect width=\"%d\" height=\"%d\" fill=\"white\"/>\n", WIDTH, HEIGHT);
    fprintf(svg, "<text x=\"%d\" y=\"28\" text-anchor=\"middle\" font-family=\"monospace\" font-size=\"15\">",
            WIDTH / 2);
    xml_text_write(svg, caption->formula, LONGEST_TITLE);

    fprintf(svg, "</text>\n<text x=\"%d\" y=\"48\" text-anchor=\"middle\" fill=\"#555\">", WIDTH / 2);
    if (caption->result_count > 1) fprintf(svg, "result %d of %d: ", caption->result + 1, caption->result_count);
    const long long count = array->count, nans = plot->census.nan_count, infinities = plot->census.infinite_count;
    fprintf(svg, "%lld %s value%s", count, shoal_type_name(array->type), count == 1 ? "" : "s");
    if (nans) fprintf(svg, ", %lld NaN", nans);
    if (infinities) fprintf(svg, ", %lld infinite", infinities);
    fprintf(svg, "%s</text>\n", nans || infinities ? " (not drawn)" : "");
}

static void draw_axes(const plot *plot) {
    FILE *svg = plot->svg;
    fputs("<g id=\"indices\" text-anchor=\"middle\">\n", svg);
    for (const tick *tick = plot->across.ticks; tick < plot->across.ticks + plot->across.tick_count; tick++) {
        const double x = x_of(plot, tick->value);
        fprintf(svg, "<line x1=\"%.2f\" y1=\"%d\" x2=\"%.2f\" y2=\"%d\" stroke=\"#ddd\"/>", x, TOP, x,
                BOTTOM + TICK_LENGTH);
        fprintf(svg, "<text x=\"%.2f\" y=\"%d\">%s</text>\n", x, BOTTOM + 20, tick->label);
    }
    fputs("</g>\n<g id=\"values\" text-anchor=\"end\">\n", svg);
    for (const tick *tick = plot->up.ticks; tick < plot->up.ticks + plot->up.tick_count; tick++) {
        const double y = y_of(plot, tick->value);
        fprintf(svg, "<line x1=\"%d\" y1=\"%.2f\" x2=\"%d\" y2=\"%.2f\" stroke=\"#ddd\"/>", plot->left - TICK_LENGTH, y,
                RIGHT, y);
        fprintf(svg, "<text x=\"%d\" y=\"%.2f\" dy=\"4\">%s</text>\n", plot->left - DIGIT_WIDTH, y, tick->label);
    }
    fprintf(svg, "</g>\n<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"#444\"/>\n",
            plot->left, TOP, RIGHT - plot->left, BOTTOM - TOP);
    fprintf(svg, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">index</text>\n", (plot->left + RIGHT) / 2,
            HEIGHT - 12);
}

static void draw_line(const plot *plot, const point *first, const point *end) {
    fputs("<polyline fill=\"none\" stroke=\"" LINE_COLOUR "\" stroke-width=\"1.4\" stroke-linejoin=\"round\" "
          "stroke-linecap=\"round\" points=\"",
          plot->svg);
    for (const point *at = first; at < end; at++)
        fprintf(plot->svg, "%s%.2f,%.2f", at > first ? " " : "", x_of(plot, (double)at->index), y_of(plot, at->value));
    fputs("\"/>\n", plot->svg);
}

static void draw_dots(const plot *plot, const point *first, const point *end) {
    for (const point *at = first; at < end; at++)
        fprintf(plot->svg, "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"2.5\" fill=\"" LINE_COLOUR "\"/>\n",
                x_of(plot, (double)at->index), y_of(plot, at->value));
}

/* A value between two gaps has no line, so it always gets a dot. */
static void draw_trace(const plot *plot, bool marks_all) {
    const point *const last_end = plot->trace.points + plot->trace.count;
    for (const point *first = plot->trace.points, *end; first < last_end; first = end) {
        for (end = first + 1; end < last_end && !end->starts_line;) end++;
        if (end - first > 1) draw_line(plot, first, end);
        if (end - first == 1 || marks_all) draw_dots(plot, first, end);
    }
}

static int draw(const plot *plot, open_file to, const result *array, const caption *caption) {
    fprintf(plot->svg,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" "
            "height=\"%d\" viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"12\">\n",
            WIDTH, HEIGHT, WIDTH, HEIGHT);
    draw_heading(plot, array, caption);
    draw_axes(plot);
    draw_trace(plot, array->count <= MOST_MARKED_VALUES);
    fputs("</svg>\n", plot->svg);
    return ferror(plot->svg) ? fail_file("write", to.path) : 0;
}

int plot_draw(open_file to, const result *array, const caption *caption) {
    plot *plot = malloc(sizeof *plot);
    if (!plot) return fail_memory();
    plot->svg = to.stream;
    int status = lay_out(plot, array);
    if (!status) status = draw(plot, to, array, caption);
    free(plot);
    return status;
}
