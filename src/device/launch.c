#include "device/launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/log.h"
#include "device/backend.h"
#include "device/cache.h"

/* Some OpenCL drivers count a launch's threads in 32 bits. */
static const int64_t LAUNCH_THREADS = (int64_t)1 << 30;

/* Kernels are never freed or changed, so the table is read without a lock. */
struct kernel {
    device *device;
    void *function;
    kernel *next;
    size_t key_length;
    char key[];
};

int fail_to_compile(const device *device, const char *log) {
    text errors = {0};
    int count = 0;
    for (const char *line = log; *line && count < 4;) {
        const size_t length = strcspn(line, "\n");
        const char *mark = strstr(line, "error"), *end = line + length;
        if (mark && mark < end && (mark[5] == ':' || mark[5] == ' ')) { /* the place before it is in generated code */
            if (strncmp(line, "source", 6) == 0) mark = line;           /* unless it is in a group kernel's own text */
            text_print(&errors, "\n  %.*s", (int)(end - mark), mark);
            count++;
        }
        line += length + (line[length] != 0);
    }
    if (!count) text_print(&errors, "\n  %s", *log ? log : "its compiler gave no reason");
    error_record(SHOAL_ERROR_COMPILE, "%s cannot compile this:%s", device->name, text_string(&errors));
    text_free(&errors);
    return SHOAL_ERROR_COMPILE;
}

static bool load_cached(device *device, const char *source, void **function) {
    saved_error before;
    error_save(&before);
    text binary = {0};
    const bool loaded =
        cache_fetch(device, source, &binary) && !device->backend->load(device, binary.bytes, binary.length, function);
    text_free(&binary);
    error_restore(&before);
    return loaded;
}

static int build(device *device, const char *source, void **function) {
    if (device_is_host(device)) TRY(cpu_prepare(device));
    log_source(device->name, source);
    const double start = system_time();
    if (load_cached(device, source, function)) {
        log_line("%s: loaded a kernel from the cache in %.1f ms", device->name, 1e3 * (system_time() - start));
        return 0;
    }
    text binary = {0};
    int status = device->backend->compile(device, source, &binary);
    if (!status && binary.failed) status = fail_host_memory();
    if (!status) status = device->backend->load(device, binary.bytes, binary.length, function);
    if (!status) {
        cache_store(device, source, &binary);
        log_line("%s: compiled a kernel in %.1f ms", device->name, 1e3 * (system_time() - start));
    }
    text_free(&binary);
    return status;
}

int kernel_find(device *device, const void *key, size_t key_length, kernel_writer *write, const void *context,
                kernel **found) {
    TRY(device_check(device));
    kernel *_Atomic *bucket = &device->kernels[hash_bytes(key, key_length) % KERNEL_BUCKETS];
    for (*found = *bucket; *found; *found = (*found)->next)
        if ((*found)->key_length == key_length && memcmp((*found)->key, key, key_length) == 0) return 0;

    /* Threads that miss at once each compile, rather than all waiting behind one lock for unrelated kernels. */
    kernel *made = malloc(sizeof *made + key_length);
    text source = {0};
    int status = write(device, context, &source);
    if (!status) status = source.failed || !made ? fail_host_memory() : build(device, source.bytes, &made->function);
    text_free(&source);
    if (status) {
        free(made);
        return status;
    }
    made->device = device;
    made->key_length = key_length;
    memcpy(made->key, key, key_length);
    mutex_lock(&device->lock);
    made->next = *bucket;
    *bucket = made;
    mutex_unlock(&device->lock);
    *found = made;
    return 0;
}

void *kernel_function(const kernel *kernel) { return kernel->function; }

void launch_start(launch *launch, int64_t groups, int group_size) {
    launch->first_group = 0;
    launch->groups = groups;
    launch->group_size = group_size;
    launch->is_backwards = launch->is_alone = false;
    launch->traffic = 0;
    launch->count = 0;
    launch->bytes = 0;
    launch_add(launch, &launch->first_group, sizeof launch->first_group);
}

void launch_add(launch *launch, const void *value, size_t size) {
    if (launch->count < LAUNCH_ARGUMENTS) {
        launch->values[launch->count] = (void *)value;
        launch->sizes[launch->count] = (uint32_t)size;
    }
    launch->count++;
    launch->bytes += (size + 7) / 8 * 8;
}

int launch_check(const device *device, const launch *launch, const char *job) {
    TRY(device_check(device));
    if (launch->count > LAUNCH_ARGUMENTS || launch->bytes > device->argument_bytes)
        return fail(SHOAL_ERROR_LIMIT,
                    "%s passes %d arguments of %zu bytes, and %s takes %d of %zu bytes at most: split "
                    "the work, or pass large values as arrays",
                    job, launch->count, launch->bytes, device->name, LAUNCH_ARGUMENTS, device->argument_bytes);
    return 0;
}

int kernel_launch(const kernel *kernel, launch *launch, const char *job) {
    device *device = kernel->device;
    TRY(launch_check(device, launch, job));
    const bool logged = log_is_on();
    if (logged) TRY(device_wait(device));
    const double start = logged ? system_time() : 0;

    const int64_t first = launch->first_group, groups = launch->groups, most = LAUNCH_THREADS / launch->group_size;
    int status = 0;
    for (int64_t done = 0; done < groups && !status; done += most) {
        launch->first_group = first + done;
        launch->groups = smaller(most, groups - done);
        status = device->backend->launch(device, kernel->function, launch);
    }
    launch->first_group = first;
    launch->groups = groups;

    if (status || !logged) return status;
    TRY(device_wait(device));
    const double seconds = system_time() - start;
    char moved[64] = "";
    if (launch->traffic)
        snprintf(moved, sizeof moved, ", moving %s at %.1f GB/s", describe_size(launch->traffic).string,
                 1e-9 * (double)launch->traffic / seconds);
    log_line("%s: ran %s in %lld group%s: %.3f ms%s", device->name, job, (long long)groups, groups == 1 ? "" : "s",
             1e3 * seconds, moved);
    return 0;
}
