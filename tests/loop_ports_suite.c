/* Five everyday programs, each beside the plain C loop that it was ported from. Both use one text for the body. */
#include <float.h>

#include "loops.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static uint64_t seed = 1;
static int below(int limit) { return (int)(next_random(&seed) % (uint64_t)limit); }

/* clang-format off */
SHOAL_SHARED(pixels,
    typedef struct { unsigned char r, g, b; } pixel;
    static int clamp(int64_t v, int size) { return (int)MAX(0, MIN(v, size - 1)); }
    static unsigned char median(unsigned char v[9]) {
        for (int i = 1; i < 9; i++)
            for (int j = i; j > 0 && v[j - 1] > v[j]; j--) { unsigned char t = v[j]; v[j] = v[j - 1]; v[j - 1] = t; }
        return v[4];
    }
);
typedef struct { int width, height; pixel *data; } image;

#define BLUR {                                                                                         \
        float r = .5f, g = .5f, b = .5f;                                                               \
        for (int dy = -1; dy <= 1; dy++)                                                               \
            for (int dx = -1; dx <= 1; dx++) {                                                         \
                const pixel p = from->data[clamp(y + dy, from->height) * from->width + clamp(x + dx, from->width)]; \
                const float weight = kernel[dy + 1][dx + 1];                                           \
                r += weight * p.r, g += weight * p.g, b += weight * p.b;                               \
            }                                                                                          \
        to.data[y * from->width + x] = (pixel){(unsigned char)r, (unsigned char)g, (unsigned char)b};  \
    }
#define MEDIAN {                                                                              \
        unsigned char v[9];                                                                   \
        for (int k = 0; k < 9; k++) v[k] = a[clamp(y + k / 3 - 1, H)][clamp(x + k % 3 - 1, W)].g; \
        b[y][x] = a[y][x];                                                                    \
        b[y][x].g = median(v);                                                                \
    }
#define H 23
#define W 37

TEST(image_filters) {
    static pixel noisy[H][W], wanted[H][W], got[H][W];
    const float kernel[3][3] = {{.06f, .12f, .06f}, {.12f, .27f, .12f}, {.06f, .12f, .06f}};
    for (size_t k = 0; k < sizeof noisy; k++) ((unsigned char *)noisy)[k] = (unsigned char)below(256);
    const image *from = &(image){W, H, (pixel *)noisy};
    image to = {W, H, (pixel *)wanted};
    for (int y = 0; y < H; y++) for (int x = 0; x < W; x++) BLUR
    to.data = (pixel *)got;
    shoal_for((range(y, 0, from->height), range(x, 0, from->width), in_as(pixel, (from->data), (size_t)H * W),
               out_as(pixel, (to.data), (size_t)H * W), in(kernel, 3, 3), val((from->width), (from->height)), uses(pixels)), BLUR);
    assert_computed(memcmp(got, wanted, sizeof got) == 0);

    {
        pixel (*a)[W] = noisy, (*b)[W] = wanted;
        for (int y = 0; y < H; y++) for (int x = 0; x < W; x++) MEDIAN
    }
    shoal_array *a = shoal_from((unsigned char *)noisy, H, W, sizeof(pixel)), *b = shoal_copy(a, NULL);
    shoal_for((range(y, 0, H), range(x, 0, W), array_as(const pixel, a, 2), array_as(pixel, b, 2), uses(pixels)), MEDIAN);
    assert_ok(shoal_read(b, (unsigned char *)got, sizeof got));
    assert_computed(memcmp(got, wanted, sizeof got) == 0);
    shoal_free(a), shoal_free(b);
}

#define STEPS 24
SHOAL_SHARED(pricing,
    typedef struct { double spot, strike, years, rate, sigma; } option;
    static double normal(double x) { return 0.5 * erfc(-x / sqrt(2.0)); }
    static double black_scholes(const option *o) {
        const double spread = o->sigma * sqrt(o->years), d = (log(o->spot / o->strike) + o->rate * o->years) / spread + spread / 2;
        return o->spot * normal(d) - o->strike * exp(-o->rate * o->years) * normal(d - spread);
    }
    static double binomial(option o) {
        const double dt = o.years / STEPS, up = exp(o.sigma * sqrt(dt)), p = (exp(o.rate * dt) - 1 / up) / (up - 1 / up);
        double value[STEPS + 1];
        for (int j = 0; j <= STEPS; j++) value[j] = fmax(o.spot * exp(log(up) * (2 * j - STEPS)) - o.strike, 0);
        for (int step = STEPS; step--;)
            for (int j = 0; j <= step; j++) value[j] = p * value[j + 1] + (1 - p) * value[j];
        return value[0] * exp(-o.rate * o.years);
    }
);
#define PRICE { prices[i][0] = black_scholes(&book[i]); prices[i][1] = binomial(book[i]); total += prices[i][0]; }

TEST(option_prices) {
    enum { COUNT = 300 };
    option book[COUNT];
    double wanted[COUNT][2], got[COUNT][2], (*prices)[2] = wanted, total = 0;
    for (int i = 0; i < COUNT; i++) book[i] = (option){100, 60 + below(80), .1 + below(30) / 10., below(9) / 100., .1 + below(5) / 10.};
    for (int i = 0; i < COUNT; i++) PRICE
    total = -total, prices = got;
    shoal_for((range(i, 0, COUNT), in_as(option, book, COUNT), out(prices, COUNT, 2), sum(total), uses(pricing)), PRICE);
    assert_computed(fabs(total) < 1e-8);
    for (int i = 0; i < COUNT; i++) assert_computed(fabs(got[i][0] - wanted[i][0]) + fabs(got[i][1] - wanted[i][1]) < 1e-10);
}

#define EDIT(i, j) table[i][j] = !(i) || !(j) ? (int)((i) + (j)) \
    : MIN(MIN(table[(i) - 1][j], table[i][(j) - 1]) + 1, table[(i) - 1][(j) - 1] + (a[(i) - 1] != b[(j) - 1]))

TEST(dynamic_programming) {
    const char *a = "an iteration must not depend on another", *b = "no diagonal depends upon itself";
    const size_t n = strlen(a), m = strlen(b), size = (n + 1) * (m + 1) * sizeof(int);
    int (*wanted)[m + 1] = test_malloc(size), (*table)[m + 1] = wanted;
    for (size_t i = 0; i <= n; i++) for (size_t j = 0; j <= m; j++) EDIT(i, j);
    table = test_malloc(size);
    for (size_t d = 0; d <= n + m; d++)
        shoal_for((range(i, d > m ? d - m : 0, MIN(n, d) + 1), in(a, n), in(b, m), inout(table, n + 1, m + 1), val(d)), {
            const size_t j = d - i;
            EDIT(i, j);
        });
    assert_computed(memcmp(table, wanted, size) == 0);
    test_free(table), test_free(wanted);

    enum { ROOM = 1000 };
    long best[ROOM + 1] = {0}, got[ROOM + 1];
    shoal_array *before = shoal_from(best, ROOM + 1), *after = shoal_copy(before, NULL), *spare;
    for (int item = 0; item < 20; item++, spare = before, before = after, after = spare) {
        const int weight = 1 + below(200), worth = below(1000);
        for (int w = ROOM; w >= weight; w--) best[w] = MAX(best[w], best[w - weight] + worth);
        shoal_for((range(w, 0, ROOM + 1), array(const long, before), array(long, after), val(weight, worth)), {
            after[w] = w < weight ? before[w] : MAX(before[w], before[w - weight] + worth);
        });
    }
    assert_ok(shoal_read(before, got, ROOM + 1));
    assert_computed(memcmp(got, best, sizeof got) == 0);
    shoal_free(before), shoal_free(after);
}

#define K 5
#define DIM 3
SHOAL_SHARED(distances,
    static float squared_distance(const float *restrict a, const float *restrict b, size_t count) {
        float total = 0;
        for (size_t d = 0; d < count; d++) total += (a[d] - b[d]) * (a[d] - b[d]);
        return total;
    }
);
#define ASSIGN {                                                                  \
        int nearest = 0;                                                          \
        float least = FLT_MAX;                                                    \
        for (int k = 0; k < K; k++) {                                             \
            const float distance = squared_distance(points[i], centres[k], DIM);  \
            if (distance < least) least = distance, nearest = k;                  \
        }                                                                         \
        ++counts[labels[i] + 1][nearest][i % 2];                                  \
        labels[i] = nearest;                                                      \
        for (int d = 0; d < DIM; d++) sums[nearest][d] += points[i][d];           \
    }

/* Whole coordinates make the sums exact in any order. Points are counted by their old label, their new one and parity. */
TEST(k_means) {
    enum { COUNT = 5000 };
    static float data[COUNT][DIM];
    static struct { float sums[K][DIM]; size_t counts[K + 1][K][2]; int labels[COUNT]; } both[2];
    float centres[K][DIM];
    for (int i = 0; i < COUNT; i++) for (int d = 0; d < DIM; d++) data[i][d] = (float)below(1000);
    memcpy(centres, data, sizeof centres);
    shoal_array *resident = shoal_from(&data[0][0], COUNT, DIM);
    for (int round = 0; round < 3; round++) {
        for (int side = 0; side < 2; side++) {
            float (*sums)[DIM] = memset(both[side].sums, 0, sizeof both->sums);
            size_t (*counts)[K][2] = memset(both[side].counts, 0, sizeof both->counts);
            int *labels = round ? both[side].labels : memset(both[side].labels, -1, sizeof both->labels);
            if (!side) {
                float (*points)[DIM] = data;
                for (int i = 0; i < COUNT; i++) ASSIGN
            } else {
                const shoal_array *points = resident;
                shoal_for((range(i, 0, COUNT), array(const float, points, 2), in(centres, K, DIM), inout(labels, COUNT),
                           sum(sums, K, DIM), sum(counts, K + 1, K, 2), uses(distances)), ASSIGN);
            }
        }
        assert_computed(memcmp((char *)&both[0], (char *)&both[1], sizeof *both) == 0);
        for (int k = 0; k < K; k++) {
            size_t members = 0;
            for (int old = 0; old <= K; old++) members += both->counts[old][k][0] + both->counts[old][k][1];
            for (int d = 0; d < DIM; d++) centres[k][d] = both->sums[k][d] / (float)members;
        }
    }
    shoal_free(resident);
}

typedef struct { size_t rows, count, *starts; struct { int *columns; double *values; } entries; } sparse;
#define JACOBI {                                                                                        \
        double residual = b[i];                                                                         \
        for (size_t k = m->starts[i]; k < m->starts[i + 1]; k++)                                        \
            residual -= m->entries.values[k] * x[m->entries.columns[k]];                                \
        next[i] = x[i] + residual / 8;                                                                  \
        worst = fmax(worst, fabs(residual));                                                            \
    }

static int solve(const sparse *m, const double *b, double *x, double *next, bool is_ported) {
    int steps = 0;
    for (double worst = 1, *spare; worst > 1e-6 && steps < 99; steps++, spare = x, x = next, next = spare) {
        worst = 0;
        for (size_t i = 0; i < m->rows && !is_ported; i++) JACOBI
        if (is_ported)
            shoal_for((range(i, 0, m->rows), in((m->starts), m->rows + 1), in((m->entries.columns), m->count),
                       in((m->entries.values), m->count), in(b, m->rows), in(x, m->rows), out(next, m->rows),
                       maximum(worst)), JACOBI);
    }
    return steps;
}

TEST(sparse_solver) {
    enum { ROWS = 500 };
    static size_t starts[ROWS + 1];
    static int columns[6 * ROWS];
    static double values[6 * ROWS], b[ROWS], wanted[2][ROWS], got[2][ROWS];
    size_t count = 0;
    for (int i = 0; i < ROWS; starts[++i] = count) {
        b[i] = below(10);
        for (int k = below(6); k >= 0; k--, count++) columns[count] = k ? below(ROWS) : i, values[count] = k ? -1 : 8;
    }
    const sparse m = {ROWS, count, starts, {columns, values}};
    const int steps = solve(&m, b, wanted[0], wanted[1], false), ported_steps = solve(&m, b, got[0], got[1], true);
    assert_in_range(steps, 5, 98);
    assert_computed(ported_steps == steps);
    for (int i = 0; i < ROWS; i++) assert_computed(got[0][i] == wanted[0][i] && got[1][i] == wanted[1][i]);
}
/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(image_filters), cmocka_unit_test(option_prices), cmocka_unit_test(dynamic_programming),
        cmocka_unit_test(k_means),       cmocka_unit_test(sparse_solver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
