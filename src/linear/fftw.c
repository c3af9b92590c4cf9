/* FFTs on cpu and serial. FFTW transforms one line at a time, and shoal's threads share out the lines. So the results
   do not depend on the thread count, and FFTW's own threads, whose settings belong to the host program, are not used.
 */
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/workers.h"
#include "linear/fft_library.h"
#include "linear/fftw_api.h"

static struct { FFTW_SINGLE_FUNCTIONS(VENDOR_POINTER) FFTW_DOUBLE_FUNCTIONS(VENDOR_POINTER) } api;

#define IN_PRECISION(type, name, ...) \
    (type_is_double(type) ? api.fftw_##name(__VA_ARGS__) : api.fftwf_##name(__VA_ARGS__))

/* Lines that lie across memory are gathered this many bytes abreast. FFTW's vector code needs aligned lines. */
enum { ABREAST = 128, ALIGNMENT = FFT_HOST_ALIGNMENT, TASK_BYTES = 1 << 16 };

/* FFTW's planner is not thread-safe, and a child must not inherit it half-changed. */
static mutex planner = MUTEX_INITIAL;
static void hold_planner(void) { mutex_lock(&planner); }
static void free_planner(void) { mutex_unlock(&planner); }

/* The host program may be planning too, and knows nothing of that lock. FFTW has one of its own for this case. */
static void guard_planner(void *library, const char *name) {
    void (*guard)(void);
    if (library && library_function(library, name, &guard)) guard();
}

static const char *load(void) {
    const char *missing = NULL;
    void *library = library_open_any(FFTW_FILES("fftw3f"));
    if (!library) return library_error();
    FFTW_SINGLE_FUNCTIONS(VENDOR_LOAD)
    library = library_open_any(FFTW_FILES("fftw3"));
    if (!library) return library_error();
    FFTW_DOUBLE_FUNCTIONS(VENDOR_LOAD)
    if (missing) return specialist_lacks(missing);
    guard_planner(library_open_any(FFTW_THREADS_FILES("fftw3f")), "fftwf_make_planner_thread_safe");
    guard_planner(library_open_any(FFTW_THREADS_FILES("fftw3")), "fftw_make_planner_thread_safe");
    system_around_fork(hold_planner, free_planner);
    return NULL;
}

/* The transforms along one axis. Each lane, a thread, takes tasks in turn, and has scratch for one task's lines. */
typedef struct pass {
    transform job; /* with `rows` 1 */
    void *line_plan;
    int64_t task_lines, tasks, lanes, pitch;
    char *in, *out, *work;
    atomic_llong next_task;
} pass;

typedef struct passes {
    pass along_rows, along_columns;
} passes;

static void *plan_line(const transform *job) {
    static _Alignas(ALIGNMENT) char sides[2][ALIGNMENT]; /* an estimate looks only at the addresses */
    void *in = sides[0], *out = sides[1];
    const fftw_iodim64 line = {job->length, 1, 1};
    const int sign = job->kind == FFT_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD;
    hold_planner();
    void *made = job->kind == FFT_FROM_REAL
                     ? IN_PRECISION(job->type, plan_guru64_dft_r2c, 1, &line, 0, NULL, in, out, FFTW_ESTIMATE)
                 : job->kind == FFT_TO_REAL
                     ? IN_PRECISION(job->type, plan_guru64_dft_c2r, 1, &line, 0, NULL, in, out, FFTW_ESTIMATE)
                     : IN_PRECISION(job->type, plan_guru64_dft, 1, &line, 0, NULL, in, out, sign, FFTW_ESTIMATE);
    free_planner();
    return made;
}

static void transform_line(const pass *pass, void *in, void *out) {
    if (pass->job.kind == FFT_FROM_REAL)
        IN_PRECISION(pass->job.type, execute_dft_r2c, pass->line_plan, in, out);
    else if (pass->job.kind == FFT_TO_REAL)
        IN_PRECISION(pass->job.type, execute_dft_c2r, pass->line_plan, in, out);
    else
        IN_PRECISION(pass->job.type, execute_dft, pass->line_plan, in, out);
}

static int64_t line_bytes(const transform *job, bool is_real) {
    return is_real ? job->length * types[job->type].size / 2 : transform_bins(job) * types[job->type].size;
}

/* Adjacent lines are transformed where they lie, if they are aligned. */
static void run_adjacent(const pass *pass, int64_t task, char *scratch) {
    const int64_t in_bytes = line_bytes(&pass->job, pass->job.kind == FFT_FROM_REAL);
    const int64_t out_bytes = line_bytes(&pass->job, pass->job.kind == FFT_TO_REAL);
    const int64_t end = smaller((task + 1) * pass->task_lines, pass->job.outer);
    for (int64_t line = task * pass->task_lines; line < end; line++) {
        char *in = pass->in + line * in_bytes, *out = pass->out + line * out_bytes;
        char *aligned_out = (uintptr_t)out % ALIGNMENT ? scratch + pass->pitch : out;
        transform_line(pass, (uintptr_t)in % ALIGNMENT ? memcpy(scratch, in, (size_t)in_bytes) : in, aligned_out);
        if (aligned_out != out) memcpy(out, aligned_out, (size_t)out_bytes);
    }
}

/* Moves `count` lines between scratch and the columns that start at `columns`. */
static void move_columns(const pass *pass, char *columns, char *lines, int64_t count, bool is_gathering) {
    const int64_t size = types[pass->job.type].size;
    for (int64_t k = 0; k < pass->job.length; k++, columns += pass->job.inner * size, lines += size)
        for (int64_t line = 0; line < count; line++) {
            char *in_column = columns + line * size, *in_line = lines + line * pass->pitch;
            char *to = is_gathering ? in_line : in_column, *from = is_gathering ? in_column : in_line;
            if (size == 8) /* a constant size makes each a single move */
                memcpy(to, from, 8);
            else
                memcpy(to, from, 16);
        }
}

/* Each result goes one line further up the scratch than its input, into the room that the one before left. */
static void run_across(const pass *pass, int64_t task, char *scratch) {
    const transform *job = &pass->job;
    const int64_t slab_tasks = divide_up(job->inner, pass->task_lines), first = task % slab_tasks * pass->task_lines;
    const int64_t count = smaller(pass->task_lines, job->inner - first);
    const int64_t at = (task / slab_tasks * job->length * job->inner + first) * types[job->type].size;
    move_columns(pass, pass->in + at, scratch + pass->pitch, count, true);
    for (int64_t line = 0; line < count; line++)
        transform_line(pass, scratch + (line + 1) * pass->pitch, scratch + line * pass->pitch);
    move_columns(pass, pass->out + at, scratch, count, false);
}

static int64_t lane_bytes(const pass *pass) {
    return pass->pitch * (pass->job.inner > 1 ? pass->task_lines + 1 : pass->job.outer > 1 ? 2 : 0);
}

static void run_lane(void *context, int64_t lane) {
    pass *pass = context;
    char *scratch = pass->work + lane * lane_bytes(pass);
    for (int64_t task; (task = pass->next_task++) < pass->tasks;)
        (pass->job.inner > 1 ? run_across : run_adjacent)(pass, task, scratch);
}

static void run_pass(pass *pass, void *in, void *out, void *work) {
    pass->in = in;
    pass->out = out;
    pass->work = work;
    pass->next_task = 0;
    workers_run(pass->lanes, run_lane, pass);
}

static bool plan_pass(const transform *job, pass *pass) {
    const int64_t bytes = line_bytes(job, false);
    pass->job = *job;
    pass->pitch =
        round_up(bytes, ALIGNMENT) | ALIGNMENT; /* an odd number of cache lines spreads over the cache's sets */
    pass->task_lines =
        job->inner > 1 ? smaller(job->inner, ABREAST / types[job->type].size) : divide_up(TASK_BYTES, bytes);
    pass->tasks =
        job->inner > 1 ? job->outer * divide_up(job->inner, pass->task_lines) : divide_up(job->outer, pass->task_lines);
    pass->lanes =
        smaller(smaller(job->device->processors, pass->tasks), divide_up(job->outer * job->inner * bytes, TASK_BYTES));
    pass->line_plan = plan_line(job);
    return pass->line_plan != NULL;
}

static void destroy(const transform *job, void *plan) {
    passes *both = plan;
    hold_planner();
    if (both->along_rows.line_plan) IN_PRECISION(job->type, destroy_plan, both->along_rows.line_plan);
    if (both->along_columns.line_plan) IN_PRECISION(job->type, destroy_plan, both->along_columns.line_plan);
    free_planner();
    free(both);
}

static int plan(const native *native, const transform *job, void **made, uint64_t *work_bytes) {
    (void)native;
    passes *both = *made = calloc(1, sizeof *both);
    if (!both) return fail_host_memory();
    const fft_kind kind = job->kind == FFT_FORWARD || job->kind == FFT_FROM_REAL ? FFT_FORWARD : FFT_BACKWARD;
    const transform rows = {job->device, job->kind, job->type, job->outer * job->rows, 1, job->length, job->inner};
    const transform columns = {job->device, kind, job->type, job->outer, 1, job->rows, transform_bins(job)};
    if (!plan_pass(&rows, &both->along_rows) || (job->rows > 1 && !plan_pass(&columns, &both->along_columns))) {
        destroy(job, both);
        return fail(SHOAL_ERROR_DEVICE,
                    "FFTW has no plan for the length %lld: use a complete build of it, such as Debian's",
                    (long long)job->length);
    }
    const int64_t for_rows = both->along_rows.lanes * lane_bytes(&both->along_rows);
    *work_bytes = (uint64_t)larger(larger(for_rows, both->along_columns.lanes * lane_bytes(&both->along_columns)), 1);
    return 0;
}

static int run(const native *native, const transform *job, void *plan, void *in, void *out, void *work) {
    (void)native;
    passes *both = plan;
    if (job->rows > 1 && job->kind == FFT_TO_REAL) run_pass(&both->along_columns, in, in, work);
    run_pass(&both->along_rows, in, out, work);
    if (job->rows > 1 && job->kind != FFT_TO_REAL) run_pass(&both->along_columns, out, out, work);
    return 0;
}

fft_library fftw_library = {{.name = "FFTW", .cure = FFTW_CURE, .load = load}, NULL, plan, run, destroy};
