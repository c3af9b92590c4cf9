/* Formulas over arrays, and FFTs, which are formulas of one function. */
#include <stdio.h>
#include <string.h>

#include "flat/deputy.h"
#include "flat/names.h"

typedef struct evaluation {
    const char *formula;
    given_lists given;
    long long *results, result_count;
} evaluation;

static int clear_results(const evaluation *own) {
    if (own->result_count < 1 || own->result_count > SHOAL_MAX_RESULTS)
        return fail(SHOAL_ERROR_ARGUMENT, "`result_count` is %lld: pass the number of the formula's results, 1 to %d",
                    own->result_count, SHOAL_MAX_RESULTS);
    TRY(check_pointer(own->results, "results"));
    memset(own->results, 0, (size_t)own->result_count * sizeof *own->results);
    return 0;
}

static int evaluate(void *request) {
    const evaluation *own = request;
    names names;
    const int unread = names_read(&names, &own->given); /* first, since `results` may be the memory of `arrays` */
    TRY(clear_results(own));
    TRY(unread);
    claim claim;
    TRY(claim_start(&claim, names.arrays, names.array_count));
    shoal_binding bindings[2 * MOST_NAMES];
    shoal_array *results[SHOAL_MAX_RESULTS];
    int count;
    const int status =
        shoal_eval_many(results, SHOAL_MAX_RESULTS, &count, own->formula, names_bind(&names, bindings), bindings);
    claim_finish(&claim);
    TRY(status);
    if (count == own->result_count) return handles_make(results, count, own->results);
    for (int k = 0; k < count; k++) shoal_free(results[k]);
    return fail(SHOAL_ERROR_ARGUMENT, "`result_count` is %lld, but the number of the formula's results is %d",
                own->result_count, count);
}

FLAT_API int shoal_flat_eval(const char *formula, const char *array_names, const long long *arrays,
                             long long array_count, const char *number_names, const double *numbers,
                             long long number_count, long long *results, long long result_count) {
    const given_lists given = {array_names, arrays, array_count, number_names, numbers, number_count};
    return deputy_run(evaluate, &(evaluation){formula, given, results, result_count});
}

static int evaluate_into(void *request) {
    const evaluation *own = request;
    names names;
    TRY(names_read(&names, &own->given));
    use *target = &names.arrays[names.array_count];
    *target = (use){"result", own->results[0], .writes = true};
    claim claim;
    TRY(claim_start(&claim, names.arrays, names.array_count + 1));
    shoal_binding bindings[2 * MOST_NAMES];
    const int status = shoal_eval_into_bound(target->array, own->formula, names_bind(&names, bindings), bindings);
    claim_finish(&claim);
    return status;
}

FLAT_API int shoal_flat_eval_into(const char *formula, const char *array_names, const long long *arrays,
                                  long long array_count, const char *number_names, const double *numbers,
                                  long long number_count, long long result) {
    const given_lists given = {array_names, arrays, array_count, number_names, numbers, number_count};
    return deputy_run(evaluate_into, &(evaluation){formula, given, &result, 1});
}

static int write_transform(const char *transform, long long length, char *formula, size_t size) {
    static const char *const known[] = {"fft", "ifft", "rfft", "irfft", "fft2", "ifft2", "rfft2", "irfft2"};
    TRY(check_pointer(transform, "transform"));
    if (length < 0) return fail(SHOAL_ERROR_VALUE, "`length` is %lld: pass the signal's, or 0", length);
    for (int k = 0; k < COUNT_OF(known); k++) {
        if (strcmp(transform, known[k]) != 0) continue;
        if (!length)
            snprintf(formula, size, "fft.%s(array)", known[k]);
        else
            snprintf(formula, size, strchr(known[k], '2') ? "fft.%s(array, s=(-1, %lld))" : "fft.%s(array, n=%lld)",
                     known[k], length);
        return 0;
    }
    return fail(SHOAL_ERROR_ARGUMENT,
                "unknown transform '%.64s': use fft, ifft, rfft, irfft, fft2, ifft2, rfft2 or irfft2", transform);
}

FLAT_API int shoal_flat_fft(const char *transform, long long array, long long length, long long *result) {
    char formula[64];
    if (result) *result = 0;
    int code = check_pointer(result, "result");
    if (!code) code = write_transform(transform, length, formula, sizeof formula);
    return code ? status_publish(code) : shoal_flat_eval(formula, "array", &array, 1, "", NULL, 0, result, 1);
}
