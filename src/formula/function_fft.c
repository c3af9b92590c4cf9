/* numpy.fft. Casts, padding, cropping and scaling are nodes, which fuse with the work around the transform. */
#include <math.h>

#include "base/integer.h"
#include "formula/call.h"
#include "formula/run.h"
#include "linear/fft.h"

/* A function's `choice` is its fft_kind, plus the axes that it takes by default: 1, 2 or all. */
enum { KIND_BITS = 3, ONE_AXIS = 1 << 2, TWO_AXES = 2 << 2, EVERY_AXIS = 0 };

/* cuFFT takes a call for each slab of a middle axis. Below this size, moving the axis to the end costs less. */
enum { LARGE_SLAB = 1 << 20 };

/* It is also slow down long columns. On the H100, 2^26 complex64 in columns of 4096, 8192 and 2^20 take 564, 1400 and
   7174 us where they lie, and 1101, 1100 and 1529 us when moved to rows and back. */
enum { LONG_COLUMN = 4096 };

static const double STAGE_SECONDS = 5e-10; /* for each element and each factor of 2 in the length */

/* For real data, the last of the axes is the one whose spectrum is halved. */
typedef struct request {
    fft_kind kind;
    shoal_type type;
    int count, axes[SHOAL_MAX_RANK];
    int64_t lengths[SHOAL_MAX_RANK];
} request;

static bool is_backward(fft_kind kind) { return kind == FFT_BACKWARD || kind == FFT_TO_REAL; }

static int take_axes_in_order(call *call, const shape *shape, int length_count, request *job) {
    const int choice = call->function->choice & ~KIND_BITS;
    int64_t given[SHOAL_MAX_RANK];
    const bool is_default = choice == ONE_AXIS || (choice == TWO_AXES && call->arguments[2].kind == TERM_ABSENT);
    job->count = is_default ? choice / ONE_AXIS : length_count >= 0 ? length_count : shape->rank;
    for (int k = 0; k < job->count; k++) given[k] = k - job->count;
    TRY(choice == ONE_AXIS ? take_integer(call, 2, given) : take_integers(call, 2, given, &job->count));
    if (!job->count)
        return fail(SHOAL_ERROR_SHAPE, "%s has no axis to transform: give it at least one", call->function->name);
    unsigned seen = 0;
    for (int k = 0; k < job->count; k++) {
        TRY(call_blame(call, 2, check_axis(shape, given[k], &job->axes[k])));
        if (seen >> job->axes[k] & 1)
            return call_blame(call, 2,
                              fail(SHOAL_ERROR_SHAPE, "%s names axis %d twice: to transform it twice, call twice",
                                   describe_parameter(call, 2).string, job->axes[k]));
        seen |= 1u << job->axes[k];
    }
    return 0;
}

static int take_lengths_and_axes(call *call, const shape *shape, request *job) {
    const bool has_one_axis = call->function->choice & ONE_AXIS, is_given = call_has(call, 1);
    int count = has_one_axis ? 1 : -1;
    TRY(has_one_axis ? take_integer(call, 1, job->lengths) : take_integers(call, 1, job->lengths, &count));
    TRY(take_axes_in_order(call, shape, count, job));
    if (is_given && count != job->count)
        return fail(SHOAL_ERROR_SHAPE, "%s has %d length%s for %d %s: give one for each",
                    describe_parameter(call, 1).string, count, count == 1 ? "" : "s", job->count,
                    job->count == 1 ? "axis" : "axes");
    for (int k = 0; k < job->count; k++) {
        const int64_t extent = shape->extents[job->axes[k]];
        if (!is_given) job->lengths[k] = job->kind == FFT_TO_REAL && k == job->count - 1 ? 2 * (extent - 1) : extent;
        if (is_given && !has_one_axis && job->lengths[k] == -1) job->lengths[k] = extent;
        if (job->lengths[k] < 1)
            return call_blame(call, is_given,
                              fail(SHOAL_ERROR_VALUE, "%s needs at least 1 point along axis %d, not %lld: set `%s`",
                                   call->function->name, job->axes[k], (long long)job->lengths[k],
                                   has_one_axis ? "n" : "s"));
    }
    return 0;
}

static int take_scale(call *call, const request *job, double *scale) {
    enum { BACKWARD, ORTHO, FORWARD };
    int norm = BACKWARD;
    TRY(take_choice(call, 3, "backward ortho forward", &norm));
    double points = 1;
    for (int k = 0; k < job->count; k++) points *= (double)job->lengths[k];
    *scale = norm == ORTHO ? 1 / sqrt(points) : is_backward(job->kind) == (norm == BACKWARD) ? 1 / points : 1;
    return 0;
}

/* Crops an axis, or pads it with zeros. */
static int resize(graph *graph, int of, int axis, int64_t extent) {
    if (of == FAILED) return FAILED;
    shape padding = shape_of(graph, of);
    if (extent <= padding.extents[axis]) return build_slice(graph, of, axis, 0, 1, extent);
    padding.extents[axis] = extent - padding.extents[axis];
    const int zero = build_cast(graph, build_integer(graph, 0), type_of(graph, of));
    return build_join(graph, (int[]){of, build_broadcast(graph, zero, &padding)}, 2, axis);
}

static int run_transform(graph *graph, int of, transform *job, const shape *shape) {
    const shoal_type type = job->kind == FFT_TO_REAL ? type_of_parts(job->type) : job->type;
    source input;
    if (!graph->is_dry) TRY_TO_BUILD(run_source(graph, of, &input));
    int result;
    shoal_array *out;
    TRY_TO_BUILD(graph_add_result(graph, type, shape, STAGE_SECONDS * log2_up(job->rows * job->length), &result, &out));
    if (!out) return result;
    job->device = graph->device;
    return fft_run(job, &input, out) ? FAILED : result;
}

static bool is_better_in_rows(const graph *graph, const transform *job) {
    const bool is_cuda = graph->device && graph->device->dialect == DIALECT_CUDA;
    return transform_is_real(job) || (job->outer > 1 && job->length * job->inner < LARGE_SLAB) ||
           (is_cuda && job->length > LONG_COLUMN);
}

/* Along an axis and, if `rows` is more than 1, along the axis before it too. */
static int transform_axis(graph *graph, int of, fft_kind kind, shoal_type type, int axis, int64_t rows,
                          int64_t length) {
    if (length == 1) return build_cast(graph, of, kind == FFT_TO_REAL ? type_of_parts(type) : type);
    if (of == FAILED) return FAILED;
    shape shape = shape_of(graph, of);
    const unsigned before = (1u << axis) - 1;
    transform job = {
        NULL, kind, type, count_reduced(&shape, before) / rows, rows, length, count_reduced(&shape, ~before << 1)};
    if (job.inner > 1 && is_better_in_rows(graph, &job)) {
        const int last = shape.rank - 1, moved = build_move_axis(graph, of, axis, last);
        return build_move_axis(graph, transform_axis(graph, moved, kind, type, last, 1, length), last, axis);
    }
    shape.extents[axis] = kind == FFT_TO_REAL ? length : transform_bins(&job);
    return run_transform(graph, of, &job, &shape);
}

/* The array's last two axes go to the library together. Real data must be the first to be read, or the last written. */
static int transform_all(graph *graph, int of, const request *job) {
    if (of == FAILED) return FAILED;
    const fft_kind complex_kind = is_backward(job->kind) ? FFT_BACKWARD : FFT_FORWARD;
    const int last_axis = shape_of(graph, of).rank - 1;
    int chief = job->count - 1, partner = -1;
    for (int k = 0; k < job->count && job->kind == complex_kind; k++)
        chief = job->axes[k] > job->axes[chief] ? k : chief;
    for (int k = 0; k < job->count && job->axes[chief] == last_axis && job->lengths[chief] > 1; k++)
        if (job->axes[k] == last_axis - 1) partner = k;
    const int64_t rows = partner < 0 ? 1 : job->lengths[partner];

    if (job->kind != FFT_TO_REAL)
        of = transform_axis(graph, of, job->kind, job->type, job->axes[chief], rows, job->lengths[chief]);
    for (int k = 0; k < job->count; k++)
        if (k != chief && k != partner)
            of = transform_axis(graph, of, complex_kind, job->type, job->axes[k], 1, job->lengths[k]);
    if (job->kind == FFT_TO_REAL)
        of = transform_axis(graph, of, job->kind, job->type, job->axes[chief], rows, job->lengths[chief]);
    return of;
}

static int scale_by(graph *graph, int of, double scale) {
    return scale == 1 ? of : build_binary(graph, OP_MULTIPLY, of, build_real(graph, scale));
}

static int fourier(call *call) {
    graph *graph = call->graph;
    int a;
    double scale;
    TRY(take_array(call, 0, &a));
    const shape shape = shape_of(graph, a);
    const shoal_type given = type_of(graph, a);
    request job = {.kind = (fft_kind)(call->function->choice & KIND_BITS),
                   .type = type_of_parts(given) == SHOAL_FLOAT32 ? SHOAL_COMPLEX64 : SHOAL_COMPLEX128};
    if (job.kind == FFT_FROM_REAL && types[given].kind == KIND_COMPLEX)
        return call_blame(call, 0,
                          fail(SHOAL_ERROR_TYPE, "%s takes real data, not %s: pass its real part, or use fft.%s",
                               call->function->name, types[given].name, call->function->name + sizeof "fft."));
    TRY(take_lengths_and_axes(call, &shape, &job));
    TRY(take_scale(call, &job, &scale));

    a = build_cast(graph, a, job.kind == FFT_FROM_REAL ? type_of_parts(job.type) : job.type);
    for (int k = 0; k < job.count; k++) {
        const bool is_halved = job.kind == FFT_TO_REAL && k == job.count - 1;
        a = resize(graph, a, job.axes[k], is_halved ? job.lengths[k] / 2 + 1 : job.lengths[k]);
    }
    TRY_NODE(a);

    /* Input that has to be copied is scaled on the way. Otherwise the scaling fuses into whatever uses the result. */
    if (job.kind == FFT_TO_REAL || !node_stored(&graph->nodes[a]))
        return give_node(call, transform_all(graph, scale_by(graph, a, scale), &job));
    return give_node(call, scale_by(graph, transform_all(graph, a, &job), scale));
}

static int shift(call *call) {
    int a, count;
    int64_t axes[SHOAL_MAX_RANK];
    TRY(take_array(call, 0, &a));
    const shape shape = shape_of(call->graph, a);
    for (count = 0; count < shape.rank; count++) axes[count] = count;
    TRY(take_integers(call, 1, axes, &count));
    for (int k = 0, axis; k < count; k++) {
        TRY(call_blame(call, 1, check_axis(&shape, axes[k], &axis)));
        a = build_roll(call->graph, a, axis, call->function->choice * (shape.extents[axis] / 2));
    }
    return give_node(call, a);
}

static int frequencies(call *call) {
    graph *graph = call->graph;
    int64_t points = 0;
    int spacing = build_real(graph, 1);
    TRY(take_integer(call, 0, &points));
    if (call_has(call, 1)) TRY(take_node(call, 1, &spacing));
    if (points < 1)
        return call_blame(call, 0,
                          fail(SHOAL_ERROR_VALUE, "%s must be at least 1, not %lld", describe_parameter(call, 0).string,
                               (long long)points));
    const bool is_real = call->function->choice == FFT_FROM_REAL;
    const int whole = build_integer(graph, points);
    int bins = build_position(graph, &(shape){1, {is_real ? points / 2 + 1 : points}});
    if (!is_real)
        bins = build_select(graph, build_binary(graph, OP_LESS, bins, build_integer(graph, points - points / 2)), bins,
                            build_binary(graph, OP_SUBTRACT, bins, whole));
    const int step =
        build_binary(graph, OP_DIVIDE, build_real(graph, 1), build_binary(graph, OP_MULTIPLY, whole, spacing));
    return give_node(call, build_binary(graph, OP_MULTIPLY, bins, step));
}

/* clang-format off */
#define TRANSFORMS(name, kind) \
    {"fft." name, "a, n=None, axis=-1, norm=None", fourier, (kind) | ONE_AXIS, false}, \
    {"fft." name "2", "a, s=None, axes=(-2, -1), norm=None", fourier, (kind) | TWO_AXES, false}, \
    {"fft." name "n", "a, s=None, axes=None, norm=None", fourier, (kind) | EVERY_AXIS, false}
/* clang-format on */

const function fft_functions[] = {
    TRANSFORMS("fft", FFT_FORWARD),
    TRANSFORMS("ifft", FFT_BACKWARD),
    TRANSFORMS("rfft", FFT_FROM_REAL),
    TRANSFORMS("irfft", FFT_TO_REAL),
    {"fft.fftshift", "x, axes=None", shift, 1, false},
    {"fft.ifftshift", "x, axes=None", shift, -1, false},
    {"fft.fftfreq", "n, d=1.0", frequencies, FFT_FORWARD, false},
    {"fft.rfftfreq", "n, d=1.0", frequencies, FFT_FROM_REAL, false},
    {0},
};
