/* BLAS level 3, with BLAS's letters for options. */
#include <shoal/linear.h>
#include <string.h>

#include "flat/deputy.h"
#include "flat/handle.h"

/* An option's values run on from the first, in the order of its letters. */
typedef struct option {
    const char *letters, *meaning;
    int first_value;
} option;

static const option FORM = {"NTC", "a form (N, T or C)", SHOAL_AS_IS},
                    TRIANGLE = {"UL", "a triangle (U or L)", SHOAL_UPPER},
                    DIAGONAL = {"NU", "a diagonal (N or U)", SHOAL_STORED_DIAGONAL},
                    SIDE = {"LR", "a side (L or R)", SHOAL_LEFT};

typedef enum routine { GEMM, SYMM, HEMM, SYRK, HERK, SYR2K, HER2K, TRMM, TRSM } routine;

enum { MOST_OPTIONS = 4, MOST_MATRICES = 3 };

/* The last matrix is the one that is written. */
static const struct {
    const char *matrices[MOST_MATRICES];
    const option *options[MOST_OPTIONS];
} routines[] = {
    [GEMM] = {{"a", "b", "c"}, {&FORM, &FORM}},
    [SYMM] = {{"a", "b", "c"}, {&SIDE, &TRIANGLE}},
    [HEMM] = {{"a", "b", "c"}, {&SIDE, &TRIANGLE}},
    [SYRK] = {{"a", "c"}, {&TRIANGLE, &FORM}},
    [HERK] = {{"a", "c"}, {&TRIANGLE, &FORM}},
    [SYR2K] = {{"a", "b", "c"}, {&TRIANGLE, &FORM}},
    [HER2K] = {{"a", "b", "c"}, {&TRIANGLE, &FORM}},
    [TRMM] = {{"a", "b"}, {&SIDE, &TRIANGLE, &FORM, &DIAGONAL}},
    [TRSM] = {{"a", "b"}, {&SIDE, &TRIANGLE, &FORM, &DIAGONAL}},
};

typedef struct product {
    routine routine;
    const char *options;
    double alpha[2], beta[2];
    long long handles[MOST_MATRICES];
} product;

static int read_options(const product *own, int *values) {
    TRY(check_pointer(own->options, "options"));
    const option *const *wanted = routines[own->routine].options;
    int count = 0;
    for (; count < MOST_OPTIONS && wanted[count]; count++) {
        const char given = own->options[count];
        const char *found = is_name_start(given) ? strchr(wanted[count]->letters, given & ~32) : NULL;
        if (!found)
            return fail(SHOAL_ERROR_ARGUMENT, "letter %d of the options '%.16s' must be %s", count + 1, own->options,
                        wanted[count]->meaning);
        values[count] = wanted[count]->first_value + (int)(found - wanted[count]->letters);
    }
    if (!own->options[count]) return 0;
    return fail(SHOAL_ERROR_ARGUMENT, "the options '%.16s' are too many: give %d letters", own->options, count);
}

static shoal_value number_of(const double *parts) {
    return parts[1] == 0 ? shoal_value_real(parts[0]) : shoal_value_complex(parts[0], parts[1]);
}

static int call_routine(const product *own, const int *chosen, const use *matrices) {
    const shoal_value alpha = number_of(own->alpha), beta = number_of(own->beta);
    shoal_array *first = matrices[0].array, *second = matrices[1].array, *third = matrices[2].array;
    switch (own->routine) {
    case GEMM: return (shoal_gemm)(chosen[0], chosen[1], alpha, first, second, beta, third);
    case SYMM: return (shoal_symm)(chosen[0], chosen[1], alpha, first, second, beta, third);
    case HEMM: return (shoal_hemm)(chosen[0], chosen[1], alpha, first, second, beta, third);
    case SYRK: return (shoal_syrk)(chosen[0], chosen[1], alpha, first, beta, second);
    case HERK: return (shoal_herk)(chosen[0], chosen[1], alpha, first, beta, second);
    case SYR2K: return (shoal_syr2k)(chosen[0], chosen[1], alpha, first, second, beta, third);
    case HER2K: return (shoal_her2k)(chosen[0], chosen[1], alpha, first, second, beta, third);
    case TRMM: return (shoal_trmm)(chosen[0], chosen[1], chosen[2], chosen[3], alpha, first, second);
    default: return (shoal_trsm)(chosen[0], chosen[1], chosen[2], chosen[3], alpha, first, second);
    }
}

static int multiply(void *request) {
    const product *own = request;
    int chosen[MOST_OPTIONS] = {0};
    TRY(read_options(own, chosen));
    const char *const *names = routines[own->routine].matrices;
    const int count = names[MOST_MATRICES - 1] ? MOST_MATRICES : MOST_MATRICES - 1;
    use matrices[MOST_MATRICES] = {{0}};
    for (int k = 0; k < count; k++) matrices[k] = (use){names[k], own->handles[k], .writes = k == count - 1};
    claim claim;
    TRY(claim_start(&claim, matrices, count));
    const int status = call_routine(own, chosen, matrices);
    claim_finish(&claim);
    return status;
}

#define OF_TWO_MATRICES(name, routine)                                                                               \
    FLAT_API int shoal_flat_##name(const char *options, double alpha_real, double alpha_imaginary, long long a,      \
                                   long long b, double beta_real, double beta_imaginary, long long c) {              \
        product request = {routine, options, {alpha_real, alpha_imaginary}, {beta_real, beta_imaginary}, {a, b, c}}; \
        return deputy_run(multiply, &request);                                                                       \
    }
#define OF_ONE_MATRIX(name, routine)                                                                              \
    FLAT_API int shoal_flat_##name(const char *options, double alpha_real, double alpha_imaginary, long long a,   \
                                   double beta_real, double beta_imaginary, long long c) {                        \
        product request = {routine, options, {alpha_real, alpha_imaginary}, {beta_real, beta_imaginary}, {a, c}}; \
        return deputy_run(multiply, &request);                                                                    \
    }
#define TRIANGULAR(name, routine)                                                                               \
    FLAT_API int shoal_flat_##name(const char *options, double alpha_real, double alpha_imaginary, long long a, \
                                   long long b) {                                                               \
        product request = {routine, options, {alpha_real, alpha_imaginary}, {0}, {a, b}};                       \
        return deputy_run(multiply, &request);                                                                  \
    }

OF_TWO_MATRICES(gemm, GEMM)
OF_TWO_MATRICES(symm, SYMM)
OF_TWO_MATRICES(hemm, HEMM)
OF_ONE_MATRIX(syrk, SYRK)
OF_ONE_MATRIX(herk, HERK)
OF_TWO_MATRICES(syr2k, SYR2K)
OF_TWO_MATRICES(her2k, HER2K)
TRIANGULAR(trmm, TRMM)
TRIANGULAR(trsm, TRSM)
