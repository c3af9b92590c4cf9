/* Values are numbered constants, t0, t1 and so on. Every real factor is folded into a multiply-add. */
#include "butterfly.h"

#include "turn.h"

typedef struct writer {
    FILE *to;
    int count;
} writer;

static int quarter_turn(writer *out, int a) {
    fprintf(out->to, "const number t%d = quarter_turn(t%d);\n", out->count, a);
    return out->count++;
}

static int add_scaled(writer *out, int a, long double scale, int b) {
    if (scale == 0) return a;
    if (fabsl(scale) == 1)
        fprintf(out->to, "const number t%d = %s(t%d, t%d);\n", out->count, scale > 0 ? "add" : "subtract", a, b);
    else
        fprintf(out->to, "const number t%d = add_scaled(t%d, %a, t%d);\n", out->count, a, (double)scale, b);
    return out->count++;
}

static void transform(writer *out, int *values, int radix);

/* Each root is its larger part times 1 + i * tangent, so that a pair of outputs takes six multiply-adds. */
static void transform_by_halves(writer *out, int *values, int radix) {
    const int half = radix / 2;
    int even[MOST_RADIX] = {0}, odd[MOST_RADIX] = {0};
    for (int k = 0; k < radix; k++) (k % 2 ? odd : even)[k / 2] = values[k];
    transform(out, even, half);
    transform(out, odd, half);
    for (int k = 0; k < half; k++) {
        root turn = turn_by(k, radix);
        int term = odd[k];
        if (fabsl(turn.re) < fabsl(turn.im)) {
            term = quarter_turn(out, term);
            turn = (root){-turn.im, turn.re};
        }
        if (turn.im != 0) term = add_scaled(out, term, -turn.im / turn.re, quarter_turn(out, term));
        values[k] = add_scaled(out, even[k], turn.re, term);
        values[k + half] = add_scaled(out, even[k], -turn.re, term);
    }
}

/* The outputs k and radix - k share their sums of cosines and of sines. */
static void transform_odd(writer *out, int *values, int radix) {
    const int half = radix / 2, first = values[0];
    int sums[MOST_RADIX], differences[MOST_RADIX];
    for (int j = 1; j <= half; j++) {
        sums[j] = add_scaled(out, values[j], 1, values[radix - j]);
        differences[j] = add_scaled(out, values[j], -1, values[radix - j]);
        values[0] = add_scaled(out, values[0], 1, sums[j]);
    }
    for (int k = 1; k <= half; k++) {
        root turns[MOST_RADIX];
        int largest = 1;
        for (int j = 1; j <= half; j++) {
            turns[j] = turn_by((int64_t)j * k, radix);
            if (fabsl(turns[j].im) > fabsl(turns[largest].im)) largest = j;
        }
        int cosines = first, sines = differences[largest];
        for (int j = 1; j <= half; j++) {
            cosines = add_scaled(out, cosines, turns[j].re, sums[j]);
            if (j != largest) sines = add_scaled(out, sines, turns[j].im / turns[largest].im, differences[j]);
        }
        sines = quarter_turn(out, sines);
        values[k] = add_scaled(out, cosines, -turns[largest].im, sines);
        values[radix - k] = add_scaled(out, cosines, turns[largest].im, sines);
    }
}

/* Good's reordering, which needs no roots between factors that share no divisor. */
static void transform_by_factors(writer *out, int *values, int rows, int columns) {
    const int radix = rows * columns;
    int by_row[MOST_RADIX][MOST_RADIX] = {{0}}, by_column[MOST_RADIX][MOST_RADIX] = {{0}};
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < columns; c++) by_row[r][c] = values[(r * columns + c * rows) % radix];
        transform(out, by_row[r], columns);
    }
    for (int c = 0; c < columns; c++) {
        for (int r = 0; r < rows; r++) by_column[c][r] = by_row[r][c];
        transform(out, by_column[c], rows);
    }
    for (int k = 0; k < radix; k++) values[k] = by_column[k % columns][k % rows];
}

static void transform(writer *out, int *values, int radix) {
    if (radix == 1) return;
    int prime = 2, power = 1;
    while (radix % prime) prime++;
    while (radix / power % prime == 0) power *= prime;
    if (power < radix)
        transform_by_factors(out, values, power, radix / power);
    else if (prime == 2)
        transform_by_halves(out, values, radix);
    else
        transform_odd(out, values, radix);
}

void butterfly_write(FILE *to, int stage, int radix) {
    writer out = {to, radix};
    int values[MOST_RADIX] = {0};
    fprintf(to, "SHOAL_TABLE double TURNS_%d[] = {", stage);
    for (int k = 0; k < radix; k++) fprintf(to, "%a, %a, ", (double)turn_by(k, radix).re, (double)turn_by(k, radix).im);
    fprintf(to, "};\nSHOAL_FUNCTION void butterfly_%d(number *v) {\n", stage);
    for (int k = 0; k < radix; k++) fprintf(to, "const number t%d = v[%d];\n", values[k] = k, k);
    transform(&out, values, radix);
    for (int k = 0; k < radix; k++) fprintf(to, "v[%d] = t%d;\n", k, values[k]);
    fputs("}\n", to);
}
