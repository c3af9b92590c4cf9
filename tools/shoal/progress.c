#include "progress.h"

#include "system.h"

enum { BAR_WIDTH = 30 };
static const double REDRAW_SECONDS = 0.1;

static struct {
    bool is_stopped;
    int pass, drawn_length;
    double start, drawn_at;
} bar;

void progress_clear(void) {
    if (bar.drawn_length) fprintf(stderr, "\r%*s\r", bar.drawn_length, "");
    bar.drawn_length = 0;
}

void progress_stop(void) {
    progress_clear();
    bar.is_stopped = true;
}

static void draw(double fraction, double elapsed) {
    char line[BAR_WIDTH + 64];
    int length = sprintf(line, "pass %d [", bar.pass);
    for (int k = 0; k < BAR_WIDTH; k++) line[length++] = k < fraction * BAR_WIDTH ? '#' : '.';
    length += sprintf(line + length, "] %2d%%", (int)(100 * fraction));
    const double left = fraction > 0 ? elapsed / fraction - elapsed : 0;
    if (elapsed >= 1 && left < 1e6) length += sprintf(line + length, ", %d:%02d left", (int)left / 60, (int)left % 60);
    if (length > bar.drawn_length) bar.drawn_length = length;
    fprintf(stderr, "\r%-*s", bar.drawn_length, line);
    fflush(stderr);
}

int progress_show(int64_t done, int64_t total, void *context) {
    (void)context;
    if (bar.is_stopped || !system_is_terminal(stderr)) return 0;
    const double now = system_clock();
    if (!done) {
        bar.pass++;
        bar.start = now;
    }
    if (done == total) {
        progress_clear();
    } else if (!done || now - bar.drawn_at >= REDRAW_SECONDS) {
        draw((double)done / (double)total, now - bar.start);
        bar.drawn_at = now;
    }
    return 0;
}
