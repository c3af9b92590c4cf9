/* The calls of shoal/big_batch.h: checks their operands, and hands over their results. */
#include <shoal/big_batch.h>

#include "base/integer.h"
#include "big/batch_power.h"

enum { MOST_BITS = 4096, NO_EXPONENT = -1 };

static const char *const ORDINALS[BATCH_OPERANDS] = {"first operand", "second operand", "third operand"};

static int check_operand(const batch_job *job, int k) {
    const shoal_array *operand = job->operands[k];
    if (operand->type != SHOAL_UINT32 && operand->type != SHOAL_UINT64)
        return fail(SHOAL_ERROR_TYPE, "%s: its %s is of %s, and limbs are uint32 or uint64: make the array from those",
                    job->call, ORDINALS[k], types[operand->type].name);
    if (operand->shape.rank != 1 && operand->shape.rank != 2)
        return fail(SHOAL_ERROR_SHAPE, "%s: its %s has the shape %s: make it (rows, limbs), or (limbs) for one number",
                    job->call, ORDINALS[k], describe_shape(&operand->shape).string);
    const int64_t limbs = operand->shape.extents[operand->shape.rank - 1];
    const int limb_bits = 8 * types[operand->type].size;
    if (limbs < 1 || limbs > MOST_BITS / limb_bits)
        return fail(limbs ? SHOAL_ERROR_LIMIT : SHOAL_ERROR_SHAPE,
                    "%s: its %s has %lld limbs of %d bits to a number, and numbers have 32 to %d bits: make its shape "
                    "(rows, limbs), with 1 to %d limbs",
                    job->call, ORDINALS[k], (long long)limbs, limb_bits, MOST_BITS, MOST_BITS / limb_bits);
    if (array_device(operand) != job->device)
        return fail(SHOAL_ERROR_DEVICE, "%s: its %s is on %s, but its %s is on %s: bring them together with shoal_move",
                    job->call, ORDINALS[0], job->device->name, ORDINALS[k], array_device(operand)->name);
    if (job->rows != 1 && batch_rows(operand) != 1 && batch_rows(operand) != job->rows)
        return fail(SHOAL_ERROR_SHAPE, "%s: its %s has %lld rows, and an earlier one has %lld: give it as many, or one",
                    job->call, ORDINALS[k], (long long)batch_rows(operand), (long long)job->rows);
    return 0;
}

/* Fills in a job that has its call's name and `count` operands. The one at `exponent` does not set the width. */
static int start(batch_job *job, int count, int exponent) {
    for (int k = 0; k < count; k++)
        if (!job->operands[k]) return error_for_null_array();
    job->device = array_device(job->operands[0]);
    job->rows = 1;
    job->is_single = true;
    for (int k = 0; k < count; k++) {
        TRY(check_operand(job, k));
        const shoal_array *operand = job->operands[k];
        if (batch_rows(operand) != 1) job->rows = batch_rows(operand);
        if (operand->shape.rank > 1) job->is_single = false;
        if (k == exponent || batch_words(operand) <= job->words) continue;
        job->words = batch_words(operand);
        job->limb = operand->type;
    }
    device_note_job(job->device);
    return device_check(job->device);
}

static shoal_array *finish(batch_job *job, int status, shoal_array **second) {
    if (status) shoal_free(job->results[0]);
    if (status || !second) shoal_free(job->results[1]);
    if (second) *second = status ? NULL : job->results[1];
    return status ? NULL : job->results[0];
}

static shoal_array *run(batch_job *job, batch_operation operation, int count, shoal_array **second) {
    const int status = start(job, count, NO_EXPONENT);
    return finish(job, status ? status : batch_run(job, operation), second);
}

#define JOB(...) (&(batch_job){.call = __func__, .operands = {__VA_ARGS__}})

shoal_array *shoal_batch_add(const shoal_array *a, const shoal_array *b, shoal_array **carries) {
    return run(JOB(a, b), BATCH_add, 2, carries);
}

shoal_array *shoal_batch_subtract(const shoal_array *a, const shoal_array *b, shoal_array **borrows) {
    return run(JOB(a, b), BATCH_subtract, 2, borrows);
}

shoal_array *shoal_batch_compare(const shoal_array *a, const shoal_array *b) {
    return run(JOB(a, b), BATCH_compare, 2, NULL);
}

static shoal_array *shift(batch_job *job, batch_operation operation, int64_t bits) {
    if (job->operands[0] && bits < 0) {
        error_record(SHOAL_ERROR_VALUE, "%s: the count %lld is negative: shift the other way", job->call,
                     (long long)bits);
        return NULL;
    }
    job->argument = (int)smaller(bits, MOST_BITS);
    return run(job, operation, 1, NULL);
}

shoal_array *shoal_batch_shift_left(const shoal_array *a, int64_t bits) {
    return shift(JOB(a), BATCH_shift_left, bits);
}

shoal_array *shoal_batch_shift_right(const shoal_array *a, int64_t bits) {
    return shift(JOB(a), BATCH_shift_right, bits);
}

shoal_array *shoal_batch_multiply(const shoal_array *a, const shoal_array *b) {
    return run(JOB(a, b), BATCH_multiply, 2, NULL);
}

shoal_array *shoal_batch_square(const shoal_array *a) { return run(JOB(a), BATCH_square, 1, NULL); }

shoal_array *shoal_batch_divide(const shoal_array *a, const shoal_array *b, shoal_array **remainders) {
    return run(JOB(a, b), BATCH_divide, 2, remainders);
}

shoal_array *shoal_batch_gcd(const shoal_array *a, const shoal_array *b) { return run(JOB(a, b), BATCH_gcd, 2, NULL); }

shoal_array *shoal_batch_inverse(const shoal_array *a, const shoal_array *modulus, shoal_array **exists) {
    batch_job *job = JOB(a, modulus);
    job->argument = exists != NULL;
    return run(job, BATCH_inverse, 2, exists);
}

shoal_array *shoal_batch_montgomery_product(const shoal_array *a, const shoal_array *b, const shoal_array *modulus) {
    return run(JOB(a, b, modulus), BATCH_montgomery_product, 3, NULL);
}

shoal_array *shoal_batch_power(const shoal_array *base, const shoal_array *exponent, const shoal_array *modulus) {
    batch_job *job = JOB(base, exponent, modulus);
    const int status = start(job, 3, 1);
    return finish(job, status ? status : batch_power(job), NULL);
}

shoal_array *shoal_batch_miller_rabin(const shoal_array *n, const shoal_array *base) {
    batch_job *job = JOB(n, base);
    const int status = start(job, 2, NO_EXPONENT);
    return finish(job, status ? status : batch_miller_rabin(job), NULL);
}
