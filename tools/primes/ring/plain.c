/* A cyclic convolution takes real transforms. A negacyclic one is done at a right angle: the upper half of the words
   become the imaginary parts of the lower half, and a twist by a root of i makes the convolution cyclic. */
#include "plain.h"

#include <math.h>
#include <shoal.h>
#include <stdlib.h>

#include "powers.h"
#include "report.h"

struct plain {
    weighting weighting;
    shoal_array *weights;
    shoal_array *unweights; /* k over the weight, and over the length of the transform */
    shoal_array *twist;
    shoal_array *errors; /* each word's worst, so that rounding needs no reduction */
};

static int make_weights(plain *plain) {
    const weighting *of = &plain->weighting;
    const int64_t length = of->length, step = length - of->bits % length;
    const long double k = (long double)of->k, scale = k / (long double)(of->c < 0 ? length : length / 2);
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
    const int64_t half = plain->weighting.length / 2;
    powers of_i = powers_create(M_PI_2l * I, half);
    double complex *twist = allocated(malloc((size_t)half * sizeof *twist));
    for (int64_t j = 0; j < half; j++) twist[j] = (double complex)power_at(&of_i, j);
    powers_free(&of_i);
    plain->twist = shoal_create(SHOAL_COMPLEX128, 1, &half, twist);
    free(twist);
    return plain->twist ? 0 : fail_library();
}

static int clear_errors(plain *plain) {
    const int64_t length = plain->weighting.length;
    shoal_free(plain->errors);
    plain->errors = shoal_eval("zeros(length, dtype=float32)", length);
    return plain->errors ? 0 : fail_library();
}

int plain_create(const weighting *weighting, plain **made) {
    plain *plain = allocated(calloc(1, sizeof *plain));
    plain->weighting = *weighting;
    int status = make_weights(plain);
    if (!status && weighting->c > 0) status = make_twist(plain);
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
    shoal_free(plain->errors);
    free(plain);
}

static shoal_array *transform(const plain *plain, const shoal_array *words) {
    const shoal_array *weights = plain->weights, *twist = plain->twist;
    if (!twist) return shoal_eval("fft.rfft(words * weights)", words, weights);
    return shoal_eval("x = (words * weights).reshape(2, -1); fft.fft((x[0] + 1j * x[1]) * twist)", words, weights,
                      twist);
}

static shoal_array *transform_product_back(const plain *plain, const shoal_array *a, const shoal_array *b) {
    const shoal_array *twist = plain->twist;
    if (!twist) return shoal_eval("fft.irfft(a * b, norm='forward')", a, b);
    return shoal_eval("z = fft.ifft(a * b, norm='forward') * conj(twist); concatenate([z.real, z.imag])", a, b, twist);
}

/* A double near 2^51 has too few bits left to show its error, so its size counts as one. */
static int round_terms(const plain *plain, const shoal_array *terms, shoal_array *sums) {
    const shoal_array *unweights = plain->unweights;
    shoal_array *errors = plain->errors;
    int failed;
    shoal_for((range(j, 0, plain->weighting.length), array(const double, terms), array(const double, unweights),
               array(float, errors), array(int64_t, sums), status(failed)),
              {
                  const double term = terms[j] * unweights[j], size = fabs(term) * 0x1p-51;
                  const double whole = size < 1 ? rint(term) : 0;
                  const float error = (float)fmin(fmax(fabs(term - whole), size), 0.5);
                  if (error > errors[j]) errors[j] = error;
                  sums[j] = (int64_t)whole;
              });
    return failed;
}

int plain_multiply(plain *plain, const shoal_array *a, const shoal_array *b, shoal_array *sums) {
    shoal_array *first = transform(plain, a), *second = a == b || !first ? NULL : transform(plain, b);
    shoal_array *terms = transform_product_back(plain, first, a == b ? first : second);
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
