/* The back end of cpu and serial: kernels are shared libraries made by the system's C compiler. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/integer.h"
#include "base/workers.h"
#include "device/backend.h"

#if defined(__x86_64__) || defined(__i386__)
/* Compilers keep to half of AVX-512's width unless asked: on a Xeon, exp, log and sin take 30% less time with it all.
 */
#define NATIVE "-march=native", "-mprefer-vector-width=512"
#else
#define NATIVE "-mcpu=native"
#endif

#define OPTIONS \
    "-std=gnu11", "-O3", NATIVE, "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", COMPILER_OPTIONS, "-w"

typedef void entry_function(void *const *arguments, int64_t group);

/* Runs `command` with SHOAL_CC for its first word, or else with the first of the usual compilers that starts. */
static int run_compiler(const char **command, text *output, bool *succeeded) {
    static const char *const usual[] = {COMPILER_NAMES};
    const char *chosen = system_setting("SHOAL_CC");
    for (int k = 0; k < (chosen ? 1 : COUNT_OF(usual)); k++) {
        command[0] = chosen ? chosen : usual[k];
        if (process_run(command, output, succeeded)) return 0;
    }
    return fail(SHOAL_ERROR_DEVICE,
                "the cpu device needs a C compiler, and '%s' cannot be run (%s): install " COMPILER_KIND
                ", or set SHOAL_CC to one; or install a graphics card's driver, since opencl needs no compiler",
                chosen ? chosen : usual[0], strerror(errno));
}

/* The compiler's predefined macros spell out its version and every feature that it finds in this processor. */
static int identify(device *device) {
    const char *command[] = {NULL, OPTIONS, "-dM", "-E", "-x", "c", "-", NULL};
    text macros = {0};
    bool succeeded = false;
    int status = run_compiler(command, &macros, &succeeded);
    if (!status && !(succeeded && strstr(text_string(&macros), COMPILER_MACRO)))
        status = fail(SHOAL_ERROR_DEVICE,
                      "the cpu device needs " COMPILER_KIND ", and '%s' does not work as one: set SHOAL_CC. "
                      "It said: %.300s",
                      command[0], text_string(&macros));
    for (const char *const *word = command; *word; word++) text_print(&device->identity, "%s ", *word);
    text_print(&device->identity, "%016llx", (unsigned long long)hash_bytes(macros.bytes, macros.length));
    text_free(&macros);
    return status;
}

static int cpu_list(int capacity, int *count, bool *is_gpu) {
    (void)capacity;
    *count = 1;
    *is_gpu = false;
    return 0;
}

static int cpu_open(device *device) {
    device->processors = device->is_serial ? 1 : workers_count();
    snprintf(device->model, sizeof device->model, "the host on %d thread%s", device->processors,
             device->processors == 1 ? "" : "s");
    device->memory = system_memory();
    device->largest_buffer = PTRDIFF_MAX;
    device->argument_bytes = SIZE_MAX;
    device->has_doubles = true;

    return device->is_serial ? 0 : identify(device);
}

int cpu_prepare(device *device) {
    mutex_lock(&device->lock);
    const int status = device->identity.length ? 0 : identify(device);
    if (status) text_free(&device->identity);
    mutex_unlock(&device->lock);
    return status;
}

static int cpu_allocate(device *device, size_t bytes, void **handle) {
    (void)device;
    *handle = system_allocate(bytes);
    return *handle ? 0 : SHOAL_ERROR_MEMORY;
}

static void cpu_release(device *device, void *handle) {
    (void)device;
    system_release(handle);
}

enum { COPY_PIECE = 1 << 20 };

typedef struct copy_job {
    char *to;
    const char *from;
    int64_t bytes;
} copy_job;

static void copy_piece(void *context, int64_t piece) {
    const copy_job *job = context;
    const int64_t at = piece * COPY_PIECE;
    memcpy(job->to + at, job->from + at, (size_t)smaller(COPY_PIECE, job->bytes - at));
}

static void run_tasks(bool is_alone, int64_t count, void (*run)(void *, int64_t), void *context) {
    if (is_alone)
        for (int64_t task = 0; task < count; task++) run(context, task);
    else
        workers_run(count, run, context);
}

static int cpu_copy(device *device, direction direction, void *handle, size_t offset, void *host, size_t bytes,
                    stage *stage) {
    (void)stage;
    char *own = (char *)handle + offset;
    copy_job job = {direction & TO_HOST ? host : own, direction & TO_HOST ? own : host, (int64_t)bytes};
    run_tasks(device->is_serial, divide_up(job.bytes, COPY_PIECE), copy_piece, &job);
    return 0;
}

static int cpu_wait(device *device, stage *stage) {
    (void)device;
    (void)stage;
    return 0;
}

/* A private folder that holds one kernel's files while it is compiled or loaded. */
typedef struct workshop {
    text folder, source, library;
} workshop;

static int fail_to_write(const char *path) {
    return fail(SHOAL_ERROR_DEVICE,
                "the cpu device cannot write %s (%s): set " TEMPORARY_SETTING " to a writable folder", path,
                strerror(errno));
}

static int workshop_open(workshop *shop) {
    static atomic_uint made; /* the loader takes a path that it has seen before for the same library */
    *shop = (workshop){{0}, {0}, {0}};
    if (!folder_make_temporary(&shop->folder)) return fail_to_write(text_string(&shop->folder));
    text_print(&shop->source, "%s/kernel.c", shop->folder.bytes);
    text_print(&shop->library, "%s/kernel%u" LIBRARY_SUFFIX, shop->folder.bytes, made++);
    return shop->source.failed || shop->library.failed ? fail_host_memory() : 0;
}

static int workshop_close(workshop *shop, int status) {
    if (shop->source.bytes) folder_remove(shop->folder.bytes);
    text_free(&shop->folder);
    text_free(&shop->source);
    text_free(&shop->library);
    return status;
}

static int compile_in(const workshop *shop, const device *device, const char *source, text *binary) {
    if (!file_replace(shop->source.bytes, source, strlen(source))) return fail_to_write(shop->source.bytes);
    const char *command[] = {NULL, OPTIONS, "-shared", "-o", shop->library.bytes, shop->source.bytes, "-lm", NULL};
    text log = {0};
    bool succeeded = false;
    int status = run_compiler(command, &log, &succeeded);
    if (!status && !(succeeded && file_read(shop->library.bytes, binary)))
        status = fail_to_compile(device, text_string(&log));
    text_free(&log);
    return status;
}

static int cpu_compile(device *device, const char *source, text *binary) {
    workshop shop;
    const int status = workshop_open(&shop);
    return workshop_close(&shop, status ? status : compile_in(&shop, device, source, binary));
}

static int load_in(const workshop *shop, const char *binary, size_t length, void **function) {
    if (!file_replace(shop->library.bytes, binary, length)) return fail_to_write(shop->library.bytes);
    void *library = library_open(shop->library.bytes);
    if (library && library_function(library, "entry", function)) return 0;
    return fail(SHOAL_ERROR_DEVICE,
                "the cpu device cannot load its kernel (%s): set " TEMPORARY_SETTING " to a folder that allows "
                "programs to run",
                library_error());
}

static int cpu_load(device *device, const char *binary, size_t length, void **function) {
    (void)device;
    workshop shop;
    const int status = workshop_open(&shop);
    return workshop_close(&shop, status ? status : load_in(&shop, binary, length, function));
}

typedef struct kernel_job {
    entry_function *entry;
    const launch *launch;
} kernel_job;

static void run_group(void *context, int64_t group) {
    const kernel_job *job = context;
    job->entry(job->launch->values, job->launch->is_backwards ? job->launch->groups - 1 - group : group);
}

static int cpu_launch(device *device, void *function, const launch *launch) {
    kernel_job job = {.launch = launch};
    memcpy(&job.entry, &function, sizeof function);
    run_tasks(device->is_serial || launch->is_alone, launch->groups, run_group, &job);
    return 0;
}

const backend cpu_backend = {
    .dialect = DIALECT_CPU,
    .list = cpu_list,
    .open = cpu_open,
    .allocate = cpu_allocate,
    .release = cpu_release,
    .copy = cpu_copy,
    .wait = cpu_wait,
    .compile = cpu_compile,
    .load = cpu_load,
    .launch = cpu_launch,
};
