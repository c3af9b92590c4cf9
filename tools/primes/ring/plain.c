/* A cyclic convolution takes real transforms. A negacyclic one is done at a right angle: the upper half of the words
   become the imaginary parts of the lower half, and a twist by a root of i makes the convolution cyclic.

   The points are seen as a matrix. On a card it is one column. The CPU's cores share out whole transforms, so there a
   long one is made of many short ones: down the columns and then, after twiddles, along the rows. */
#include "plain.h"

#include <math.h>
#include <shoal.h>
#include <stdlib.h>

#include "count.h"
#include "host.h"
#include "powers.h"
#include "report.h"
#include "tuning.h"

struct plain {
    weighting weighting;
    int64_t points, rows;
    shoal_array *weights;
    shoal_array *unweights;             /* k over the weight, and over the number of points */
    shoal_array *twist;                 /* each row's, if c = 1; the columns' share is in the twiddles */
    shoal_array *twiddles, *untwiddles; /* if there are several columns */
    shoal_array *errors;                /* each word's worst, so that rounding needs no reduction */
};

/* ---- Tables ---- */

static int make_weights(plain *plain) {
    const weighting *of = &plain->weighting;
    const int64_t length = of->length, step = length - of->bits % length;
    const long double k = (long double)of->k, scale = k / (long double)plain->points;
    powers of_two = powers_create(M_LN2l, length), of_k = powers_create(-logl(ldexpl(k, -of->k_bits)), length);
    double *weights = allocated(malloc(2 * (size_t)length * sizeof *weights)), *unweights = weights + length;
    for (int64_t j = 0, lead = 0; j < length; j++, lead += lead + step < length ? step : step - length) {
        const long double weight = real_power_at(&of_two, lead) * real_power_at(&of_k, j);
        weights[j] = (double)weight;
        unweights[j] = (double)(scale / weight);
    }
    powers_free(&of_two);
    powers_free(&of_k);
    plain->weights = shoal_from(weights, length);
    plain->unweights = shoal_from(unweights, length);
    free(weights);
    return plain->weights && plain->unweights ? 0 : fail_library();
}

static int make_twist(plain *plain) {
    powers of_i = powers_create(M_PI_2l * I, plain->rows);
    double complex *twist = allocated(malloc((size_t)plain->rows * sizeof *twist));
    for (int64_t row = 0; row < plain->rows; row++) twist[row] = (double complex)power_at(&of_i, row);
    powers_free(&of_i);
    plain->twist = shoal_create(SHOAL_COMPLEX128, 2, (int64_t[]){plain->rows, 1}, twist);
    free(twist);
    return plain->twist ? 0 : fail_library();
}

/* A twist takes a quarter from each row's frequency. A real transform gives only half the rows. */
static int make_twiddles(plain *plain) {
    const int is_twisted = plain->weighting.c > 0;
    const int64_t rows = is_twisted ? plain->rows : plain->rows / 2 + 1, columns = plain->points / plain->rows;
    const int64_t turn = 4 * plain->points;
    powers roots = powers_create(-2 * M_PIl * I, turn);
    double complex *values = allocated(malloc((size_t)(rows * columns) * sizeof *values));
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = 0; column < columns; column++) {
            const int64_t angle = column * (4 * row - is_twisted);
            values[row * columns + column] = (double complex)power_at(&roots, angle < 0 ? angle + turn : angle);
        }
    powers_free(&roots);
    plain->twiddles = shoal_create(SHOAL_COMPLEX128, 2, (int64_t[]){rows, columns}, values);
    for (int64_t i = 0; i < rows * columns; i++) values[i] = conj(values[i]);
    if (plain->twiddles) plain->untwiddles = shoal_create(SHOAL_COMPLEX128, 2, (int64_t[]){rows, columns}, values);
    free(values);
    return plain->untwiddles ? 0 : fail_library();
}

static int clear_errors(plain *plain) {
    const int64_t length = plain->weighting.length;
    shoal_free(plain->errors);
    plain->errors = shoal_eval("zeros(length, dtype=float32)", length);
    return plain->errors ? 0 : fail_library();
}

/* The matrix is about square. */
static int64_t choose_rows(int64_t length, int64_t points) {
    if (length < MATRIX_FROM || !is_on_host()) return points;
    return INT64_C(1) << bit_length((uint64_t)points) / 2;
}

int plain_create(const weighting *weighting, plain **made) {
    plain *plain = allocated(calloc(1, sizeof *plain));
    plain->weighting = *weighting;
    plain->points = weighting->c < 0 ? weighting->length : weighting->length / 2;
    plain->rows = choose_rows(weighting->length, plain->points);
    int status = make_weights(plain);
    if (!status && weighting->c > 0) status = make_twist(plain);
    if (!status && plain->rows < plain->points) status = make_twiddles(plain);
    if (!status) status = clear_errors(plain);
    if (status) plain_free(plain);
    *made = status ? NULL : plain;
    return status;
}

void plain_free(plain *plain) {
    if (!plain) return;
    shoal_free(plain->weights);
    shoal_free(plain->unweights);
    shoal_free(plain->twist);
    shoal_free(plain->twiddles);
    shoal_free(plain->untwiddles);
    shoal_free(plain->errors);
    free(plain);
}

/* ---- Convolutions ---- */

static shoal_array *transform_columns(const plain *plain, const shoal_array *words) {
    const shoal_array *weights = plain->weights, *twist = plain->twist;
    const int64_t rows = plain->rows;
    if (!twist) return shoal_eval("fft.rfft((words * weights).reshape(rows, -1), axis=0)", words, weights, rows);
    return shoal_eval("x = (words * weights).reshape(2, rows, -1); fft.fft((x[0] + 1j * x[1]) * twist, axis=0)", words,
                      weights, rows, twist);
}

static shoal_array *transform(const plain *plain, const shoal_array *words) {
    const shoal_array *twiddles = plain->twiddles;
    shoal_array *halfway = transform_columns(plain, words);
    if (!twiddles) return halfway;
    shoal_array *spectrum = shoal_eval("fft.fft(halfway * twiddles)", halfway, twiddles);
    shoal_free(halfway);
    return spectrum;
}

/* These two transform the product of a and b. */
static shoal_array *transform_columns_back(const plain *plain, const shoal_array *a, const shoal_array *b) {
    const shoal_array *twist = plain->twist;
    if (!twist) return shoal_eval("fft.irfft(a * b, axis=0, norm='forward')", a, b);
    return shoal_eval("z = fft.ifft(a * b, axis=0, norm='forward') * conj(twist); concatenate([z.real, z.imag])", a, b,
                      twist);
}

static shoal_array *transform_back(const plain *plain, const shoal_array *a, const shoal_array *b) {
    if (!plain->twiddles) return transform_columns_back(plain, a, b);
    shoal_array *halfway = shoal_eval("fft.ifft(a * b, norm='forward')", a, b);
    shoal_array *terms = transform_columns_back(plain, halfway, plain->untwiddles);
    shoal_free(halfway);
    return terms;
}

/* A term near 2^50 has too few bits left to show its error, so its size counts as one. A larger one, or a NaN, is
   cut down to the size that counts as the worst. Most CPUs convert vectors of doubles only to 32 bits, hence the two
   halves. */
static int round_terms(const plain *plain, const shoal_array *terms, shoal_array *sums) {
    const shoal_array *unweights = plain->unweights;
    shoal_array *errors = plain->errors;
    int failed;
    shoal_for((range(j, 0, plain->weighting.length), array(const double, terms), array(const double, unweights),
               array(float, errors), array(int64_t, sums), status(failed)),
              {
                  const double given = terms[j] * unweights[j];
                  const double term = fabs(given) < 0x1p50 ? given : copysign(0x1p50, given);
                  const double whole = rint(term), high = rint(term * 0x1p-26);
                  const double distance = fabs(term - whole), size = fabs(term) * 0x1p-51;
                  const float error = (float)(distance > size ? distance : size);
                  errors[j] = error > errors[j] ? error : errors[j];
                  sums[j] = (int64_t)(int32_t)high * (1 << 26) + (int32_t)(whole - high * 0x1p26);
              });
    return failed;
}

int plain_multiply(plain *plain, const shoal_array *a, const shoal_array *b, shoal_array *sums) {
    shoal_array *first = transform(plain, a), *second = a == b || !first ? NULL : transform(plain, b);
    shoal_array *terms = transform_back(plain, first, a == b ? first : second);
    shoal_free(first);
    shoal_free(second);
    const int failed = round_terms(plain, terms, sums);
    shoal_free(terms);
    return failed ? fail_library() : 0;
}

int plain_round_off(plain *plain, double *worst) {
    const shoal_array *errors = plain->errors;
    return shoal_eval_read(worst, 1, "max(errors)", errors) ? fail_library() : clear_errors(plain);
}
