/* Brings a transform's input into the form that the device's library takes. */
#include "algorithm/fuse.h"
#include "algorithm/map.h"
#include "algorithm/tuning.h"
#include "base/integer.h"
#include "linear/fft_library.h"

EMBEDDED(fft_spectrum);

enum { SPECTRUM_PIECES = 4 };

static int64_t lines_of(const transform *job) { return job->outer * job->rows * job->inner; }

static int make_lines(const transform *job, shoal_type type, int64_t columns, shoal_array **made) {
    return array_make(job->device, type, &(shape){2, {lines_of(job), columns}}, made);
}

/* Copies the input of FFT_TO_REAL, since libraries overwrite it. FFTW needs nothing done to it on the way. */
static int copy_spectrum(const transform *job, source *input, shoal_array *out) {
    if (device_is_host(job->device)) return map_run(input, out);
    const variant variant = {.name = "an FFT's input",
                             .code = {fft_spectrum_code},
                             .group = GPU_GROUP,
                             .width = 1,
                             .pieces = SPECTRUM_PIECES,
                             .result = job->type};
    const int64_t count = shape_count(&out->shape), bins = transform_bins(job);
    const divisor columns = divisor_of(out->shape.extents[1]);
    launch launch;
    launch_start(&launch, divide_up(count, (int64_t)GPU_GROUP * SPECTRUM_PIECES), GPU_GROUP);
    launch.traffic = array_bytes(out);
    launch_add_buffer(&launch, out->memory);
    launch_add(&launch, &count, sizeof count);
    launch_add(&launch, &columns, sizeof columns);
    launch_add(&launch, &job->rows, sizeof job->rows);
    launch_add(&launch, &bins, sizeof bins);
    launch_add(&launch, &job->length, sizeof job->length);
    return fuse_and_launch(input, &variant, &launch);
}

/* Whether it is the start of a stored array, as it lies. Wrapped host memory may not be aligned as FFTW's plans are. */
static bool is_stored(const source *input) {
    if (input->step_count != 1 || !operand_is_dense(input, input->operands) || input->operands->offset) return false;
    return !device_is_host(input->device) || (uintptr_t)input->operands->memory->handle % FFT_HOST_ALIGNMENT == 0;
}

static int run_directly(const fft_library *library, const transform *job, source *input, shoal_array *out) {
    if (job->kind != FFT_TO_REAL && is_stored(input))
        return fft_execute(library, job, input->operands->memory, out->memory);
    shoal_array *copy;
    TRY(make_lines(job, source_type(input), job->kind == FFT_TO_REAL ? transform_bins(job) : job->length, &copy));
    int status = job->kind == FFT_TO_REAL ? copy_spectrum(job, input, copy) : map_run(input, copy);
    if (!status) status = fft_execute(library, job, copy->memory, out->memory);
    shoal_free(copy);
    return status;
}

/* Fills `whole` with the input of the complex transform that stands in for a real one. */
static int widen(const transform *job, source *input, shoal_array *whole) {
    if (job->kind == FFT_TO_REAL) return copy_spectrum(job, input, whole);
    int cast;
    TRY(source_add_step(input, OP_CAST, job->type, (int[3]){input->step_count - 1}, &cast));
    return map_run(input, whole);
}

/* Takes from that transform's result the first half of each line, or the real parts. `room` is any source. */
static int narrow(const transform *job, const shoal_array *whole, source *room, shoal_array *out) {
    const bool is_real = job->kind == FFT_TO_REAL;
    const shoal_array part = {.memory = whole->memory,
                              .type = out->type,
                              .shape = {2, {lines_of(job), is_real ? job->length : transform_bins(job)}}};
    source_of_array(room, &part);
    room->operands[0].strides[1] = is_real ? 2 : 1;
    room->operands[0].strides[0] = job->length * room->operands[0].strides[1];
    return map_run(room, out);
}

static int run_as_complex(const fft_library *library, const transform *job, source *input, shoal_array *out) {
    transform complex_job = *job;
    complex_job.kind = job->kind == FFT_TO_REAL ? FFT_BACKWARD : FFT_FORWARD;
    shoal_array *before = NULL, *after = NULL;
    int status = make_lines(job, job->type, job->length, &before);
    if (!status) status = make_lines(job, job->type, job->length, &after);
    if (!status) status = widen(job, input, before);
    if (!status) status = fft_execute(library, &complex_job, before->memory, after->memory);
    shoal_free(before);
    if (!status) status = narrow(job, after, input, out);
    shoal_free(after);
    return status;
}

int fft_run(const transform *job, source *input, shoal_array *out) {
    static fft_library *const libraries[] = {
        [DIALECT_CUDA] = &cufft_library, [DIALECT_OPENCL] = &vkfft_library, [DIALECT_CPU] = &fftw_library};
    fft_library *library = libraries[job->device->dialect];
    if (!lines_of(job)) return 0;
    if (type_is_double(job->type) && !job->device->has_doubles) return fail_without_doubles(job->device, "this FFT");
    TRY(specialist_load(&library->specialist, job->device, "an FFT"));
    source_simplify(input);
    const bool is_direct = !transform_is_real(job) || !library->takes_real || library->takes_real(job);
    return is_direct ? run_directly(library, job, input, out) : run_as_complex(library, job, input, out);
}
