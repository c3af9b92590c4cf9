/* The public BLAS routines: checking their arguments, and the cases on which the libraries disagree. */
#include <stdlib.h>

#include "algorithm/map.h"
#include "base/integer.h"
#include "linear/blas.h"

/* A call as the user made it. Options that its routine lacks hold valid values, and arrays that it lacks repeat one. */
typedef struct request {
    blas_job job;
    const char *name;
    shoal_value alpha, beta;
    const shoal_array *a, *b, *c;
} request;

static request request_for(routine routine, shoal_value alpha, const shoal_array *a, const shoal_array *b,
                           shoal_value beta, const shoal_array *c) {
    const blas_job job = {.routine = routine,
                          .a_form = SHOAL_AS_IS,
                          .b_form = SHOAL_AS_IS,
                          .side = SHOAL_LEFT,
                          .triangle = SHOAL_UPPER,
                          .diagonal = SHOAL_STORED_DIAGONAL,
                          .batch = 1};
    return (request){job, routine_names[routine], alpha, beta, a, b, c};
}

static int check_option(const request *call, int given, int first, int last, const char *choices) {
    if (given >= first && given <= last) return 0;
    return fail(SHOAL_ERROR_ARGUMENT, "shoal_%s got %d where it takes %s: check the order of its arguments", call->name,
                given, choices);
}

static int check_options(const request *call) {
    const blas_job *job = &call->job;
    const char *const forms = "SHOAL_AS_IS, SHOAL_TRANSPOSED or SHOAL_ADJOINT";
    TRY(check_option(call, (int)job->side, SHOAL_LEFT, SHOAL_RIGHT, "SHOAL_LEFT or SHOAL_RIGHT"));
    TRY(check_option(call, (int)job->triangle, SHOAL_UPPER, SHOAL_LOWER, "SHOAL_UPPER or SHOAL_LOWER"));
    TRY(check_option(call, (int)job->a_form, SHOAL_AS_IS, SHOAL_ADJOINT, forms));
    TRY(check_option(call, (int)job->b_form, SHOAL_AS_IS, SHOAL_ADJOINT, forms));
    return check_option(call, (int)job->diagonal, SHOAL_STORED_DIAGONAL, SHOAL_UNIT_DIAGONAL,
                        "SHOAL_STORED_DIAGONAL or SHOAL_UNIT_DIAGONAL");
}

static int check_array(const request *call, const char *name, const shoal_array *array) {
    if (array->shape.rank != 2)
        return fail(SHOAL_ERROR_SHAPE, "shoal_%s takes matrices, and `%s` has the shape %s: reshape it, or use `@`",
                    call->name, name, describe_shape(&array->shape).string);
    if (types[array->type].kind < KIND_REAL)
        return fail(SHOAL_ERROR_TYPE, "shoal_%s takes real or complex types, and `%s` is %s: convert it, or use `@`",
                    call->name, name, types[array->type].name);
    if (array->type != call->a->type)
        return fail(SHOAL_ERROR_TYPE, "shoal_%s takes one type, but `a` is %s and `%s` is %s: convert one with astype",
                    call->name, types[call->a->type].name, name, types[array->type].name);
    if (array_device(array) == array_device(call->a)) return 0;
    return fail_across_devices("a", array_device(call->a), name, array_device(array));
}

static int check_shape(const request *call, const char *name, const shoal_array *array, shoal_form form, int64_t rows,
                       int64_t columns) {
    const shape wanted = form == SHOAL_AS_IS ? (shape){2, {rows, columns}} : (shape){2, {columns, rows}};
    if (shape_equal(&array->shape, &wanted)) return 0;
    return fail(SHOAL_ERROR_SHAPE, "in this call of shoal_%s, `%s` must have the shape %s to fit the others, not %s",
                call->name, name, describe_shape(&wanted).string, describe_shape(&array->shape).string);
}

static int find_extents(request *call) {
    blas_job *job = &call->job;
    const bool a_is_square = job->routine != GEMM && !routine_updates_triangle(job->routine);
    const int64_t *a = call->a->shape.extents, *b = call->b->shape.extents;
    if (a_is_square) {
        job->m = b[0];
        job->n = b[1];
        job->k = job->side == SHOAL_LEFT ? job->m : job->n;
        TRY(check_shape(call, "a", call->a, SHOAL_AS_IS, job->k, job->k));
    } else {
        job->m = a[job->a_form != SHOAL_AS_IS];
        job->k = a[job->a_form == SHOAL_AS_IS];
        job->n = job->routine == GEMM ? b[job->b_form == SHOAL_AS_IS] : job->m;
        TRY(job->routine == GEMM ? check_shape(call, "b", call->b, job->b_form, job->k, job->n)
                                 : check_shape(call, "b", call->b, job->a_form, job->m, job->k));
    }
    return check_shape(call, "c", call->c, SHOAL_AS_IS, job->m, job->n);
}

/* Real matrices have no use for conjugates. A complex rank update is only symmetric with its own kind of transpose. */
static int settle_conjugates(request *call) {
    blas_job *job = &call->job;
    const bool is_hermitian = job->routine == HEMM || job->routine == HERK || job->routine == HER2K;
    if (types[job->type].kind == KIND_REAL) {
        if (is_hermitian) job->routine = job->routine == HEMM ? SYMM : job->routine == HERK ? SYRK : SYR2K;
        if (job->a_form == SHOAL_ADJOINT) job->a_form = SHOAL_TRANSPOSED;
        if (job->b_form == SHOAL_ADJOINT) job->b_form = SHOAL_TRANSPOSED;
    } else if (routine_updates_triangle(job->routine) &&
               job->a_form == (is_hermitian ? SHOAL_TRANSPOSED : SHOAL_ADJOINT)) {
        return fail(SHOAL_ERROR_ARGUMENT, "for complex matrices shoal_%s takes SHOAL_AS_IS or %s", call->name,
                    is_hermitian ? "SHOAL_ADJOINT" : "SHOAL_TRANSPOSED");
    }
    return 0;
}

static int store_scalar(const request *call, const char *name, shoal_value value, bool is_real, scalar *stored) {
    const shoal_type type = is_real ? type_of_parts(call->job.type) : call->job.type;
    if (value.kind < SHOAL_VALUE_BOOL || value.kind > SHOAL_VALUE_COMPLEX)
        return fail(SHOAL_ERROR_ARGUMENT, "`%s` of shoal_%s is not a number: pass a C number", name, call->name);
    *stored = (scalar){.Z = {0, 0}};
    if (value_store(value, type, stored)) return 0;
    return fail(SHOAL_ERROR_VALUE, "`%s` of shoal_%s is %s, which %s cannot hold: pass a real number", name, call->name,
                describe_value(value).string, types[type].name);
}

static int check_request(request *call) {
    blas_job *job = &call->job;
    if (!call->a || !call->b || !call->c) return error_for_null_array();
    TRY(check_options(call));
    TRY(check_array(call, "a", call->a));
    TRY(check_array(call, "b", call->b));
    TRY(check_array(call, "c", call->c));
    job->device = array_device(call->c);
    job->type = call->c->type;
    TRY(settle_conjugates(call));
    TRY(find_extents(call));
    TRY(store_scalar(call, "alpha", call->alpha, job->routine == HERK, &job->alpha));
    return store_scalar(call, "beta", call->beta, job->routine == HERK || job->routine == HER2K, &job->beta);
}

/* A copy of `original` or, with NULL, a vector of zeros as long as the job's longer side. */
static int make_stand_in(const blas_job *job, const shoal_array *original, shoal_array **made) {
    source *values = malloc(sizeof *values);
    if (!values) return fail_host_memory();
    if (original) {
        source_of_array(values, original);
    } else {
        int step;
        source_start(values, job->device, &(shape){1, {larger(job->m, job->n)}});
        source_add_number(values, job->type, &(element){{0}}, &step);
    }
    int status = array_make(job->device, job->type, &values->shape, made);
    if (!status) status = map_run(values, *made);
    free(values);
    return status;
}

/* With no products to add, only c = beta c is left. Some libraries refuse that, or read `a` and `b` all the same; every
   one can add a single product of zeros. */
static int only_scale(blas_job *job, shoal_array **zeros) {
    TRY(make_stand_in(job, NULL, zeros));
    if (!routine_updates_triangle(job->routine)) job->routine = GEMM;
    job->k = 1;
    job->a_form = SHOAL_AS_IS;
    job->b_form = SHOAL_TRANSPOSED;
    job->a = job->b = (matrix){(*zeros)->memory, .pitch = 1};
    value_store(shoal_value_signed(1), job->type, &job->alpha);
    return 0;
}

static matrix matrix_of(const shoal_array *array) { return (matrix){array->memory, .pitch = array->shape.extents[1]}; }

/* Libraries forbid an input that overlaps the output, so it is copied. */
static int set_inputs(request *call, shoal_array *stand_ins[2]) {
    blas_job *job = &call->job;
    const shoal_value alpha = value_load(job->type, &job->alpha);
    if (!job->k || (alpha.as.parts[0] == 0 && alpha.as.parts[1] == 0)) return only_scale(job, stand_ins);
    if (arrays_overlap(call->a, call->c)) TRY(make_stand_in(job, call->a, &stand_ins[0]));
    if (call->b != call->a && !routine_is_triangular(job->routine) && arrays_overlap(call->b, call->c))
        TRY(make_stand_in(job, call->b, &stand_ins[1]));
    job->a = matrix_of(stand_ins[0] ? stand_ins[0] : call->a);
    job->b = call->b == call->a ? job->a : matrix_of(stand_ins[1] ? stand_ins[1] : call->b);
    return 0;
}

static int run_request(request *call) {
    blas_job *job = &call->job;
    TRY(check_request(call));
    device_note_job(job->device);
    if (!job->m || !job->n) return 0;
    job->c = matrix_of(call->c);
    shoal_array *stand_ins[2] = {NULL, NULL};
    int status = set_inputs(call, stand_ins);
    if (!status) status = blas_run(job);
    for (int k = 0; k < 2; k++) shoal_free(stand_ins[k]);
    return status;
}

int(shoal_gemm)(shoal_form a_form, shoal_form b_form, shoal_value alpha, const shoal_array *a, const shoal_array *b,
                shoal_value beta, shoal_array *c) {
    request call = request_for(GEMM, alpha, a, b, beta, c);
    call.job.a_form = a_form;
    call.job.b_form = b_form;
    return run_request(&call);
}

static int multiply_symmetric(shoal_side side, shoal_triangle triangle, request call) {
    call.job.side = side;
    call.job.triangle = triangle;
    return run_request(&call);
}

int(shoal_symm)(shoal_side side, shoal_triangle triangle, shoal_value alpha, const shoal_array *a, const shoal_array *b,
                shoal_value beta, shoal_array *c) {
    return multiply_symmetric(side, triangle, request_for(SYMM, alpha, a, b, beta, c));
}

int(shoal_hemm)(shoal_side side, shoal_triangle triangle, shoal_value alpha, const shoal_array *a, const shoal_array *b,
                shoal_value beta, shoal_array *c) {
    return multiply_symmetric(side, triangle, request_for(HEMM, alpha, a, b, beta, c));
}

static int run_on_triangle(shoal_triangle triangle, shoal_form form, request call) {
    call.job.triangle = triangle;
    call.job.a_form = form;
    return run_request(&call);
}

int(shoal_syrk)(shoal_triangle triangle, shoal_form form, shoal_value alpha, const shoal_array *a, shoal_value beta,
                shoal_array *c) {
    return run_on_triangle(triangle, form, request_for(SYRK, alpha, a, a, beta, c));
}

int(shoal_herk)(shoal_triangle triangle, shoal_form form, shoal_value alpha, const shoal_array *a, shoal_value beta,
                shoal_array *c) {
    return run_on_triangle(triangle, form, request_for(HERK, alpha, a, a, beta, c));
}

int(shoal_syr2k)(shoal_triangle triangle, shoal_form form, shoal_value alpha, const shoal_array *a,
                 const shoal_array *b, shoal_value beta, shoal_array *c) {
    return run_on_triangle(triangle, form, request_for(SYR2K, alpha, a, b, beta, c));
}

int(shoal_her2k)(shoal_triangle triangle, shoal_form form, shoal_value alpha, const shoal_array *a,
                 const shoal_array *b, shoal_value beta, shoal_array *c) {
    return run_on_triangle(triangle, form, request_for(HER2K, alpha, a, b, beta, c));
}

static int apply_triangular(routine routine, shoal_side side, shoal_triangle triangle, shoal_form form,
                            shoal_diagonal diagonal, shoal_value alpha, const shoal_array *a, shoal_array *b) {
    request call = request_for(routine, alpha, a, b, shoal_value_signed(0), b);
    call.job.side = side;
    call.job.diagonal = diagonal;
    return run_on_triangle(triangle, form, call);
}

int(shoal_trmm)(shoal_side side, shoal_triangle triangle, shoal_form form, shoal_diagonal diagonal, shoal_value alpha,
                const shoal_array *a, shoal_array *b) {
    return apply_triangular(TRMM, side, triangle, form, diagonal, alpha, a, b);
}

int(shoal_trsm)(shoal_side side, shoal_triangle triangle, shoal_form form, shoal_diagonal diagonal, shoal_value alpha,
                const shoal_array *a, shoal_array *b) {
    return apply_triangular(TRSM, side, triangle, form, diagonal, alpha, a, b);
}
