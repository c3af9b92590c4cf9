/* Group kernels: making one, and checking the arguments of each launch. */
#include "kernel/kernel.h"

#include <stdlib.h>
#include <string.h>

#include "array/array.h"
#include "kernel/program.h"

/* kernel_launch would split more threads than this, and the dialect counts groups within one launch. */
enum { MOST_THREADS = 1 << 30, TEAM_THREADS = 32 };

struct shoal_kernel {
    device *device;
    kernel *compiled;
    int group_size, count;
    text names; /* the kernel's, then its parameters', each with its 0 */
    struct {
        size_t name;
        shoal_type type;
        bool is_array;
    } parameters[KERNEL_PARAMETERS];
};

static int open_with_groups(const char *name, device **found) {
    TRY(device_open(name, found, NULL));
    if (!device_is_host(*found)) return 0;
    return fail(SHOAL_ERROR_DEVICE,
                "a group kernel needs CUDA or OpenCL, and cannot run on %s: choose cuda or opencl (which PoCL provides "
                "on a CPU), or write a loop",
                (*found)->name);
}

int shoal_kernel_limits(const char *device_name, int *processors, int *largest_group) {
    device *device;
    TRY(open_with_groups(device_name, &device));
    if (processors) *processors = device->processors;
    if (largest_group) *largest_group = device->largest_group / TEAM_THREADS * TEAM_THREADS;
    return 0;
}

int shoal_kernel_local_memory(const char *device_name, int64_t *bytes) {
    device *device;
    TRY(open_with_groups(device_name, &device));
    if (bytes) *bytes = (int64_t)device->local_memory;
    return 0;
}

static void restore_names_in_error(void) {
    saved_error error;
    error_save(&error);
    for (char *mark = error.message; (mark = strstr(mark, RENAMED));)
        memmove(mark, mark + strlen(RENAMED), strlen(mark + strlen(RENAMED)) + 1);
    error_restore(&error);
}

static int compile(shoal_kernel *made, const char *source, const char *name, const char *defines) {
    signature signature;
    TRY(signature_read(&signature, source, name, defines));
    text_add_bytes(&made->names, name, strlen(name) + 1);
    for (; made->count < signature.count; made->count++) {
        const parameter *own = &signature.parameters[made->count];
        made->parameters[made->count].name = made->names.length;
        made->parameters[made->count].type = own->type;
        made->parameters[made->count].is_array = own->is_array;
        text_print(&made->names, "%.*s%c", own->name.length, own->name.start, 0);
    }
    const program program = {source, defines, &signature, made->group_size};
    text key = {0};
    text_print(&key, "group kernel %d %s\n%s%c%s", made->group_size, name, defines, 0, source);
    const int status = key.failed || made->names.failed
                           ? fail_host_memory()
                           : kernel_find(made->device, key.bytes, key.length, program_write, &program, &made->compiled);
    text_free(&key);
    if (status == SHOAL_ERROR_COMPILE) restore_names_in_error();
    return status;
}

static int make(shoal_kernel *made, const char *source, const char *name, const char *defines, const char *device) {
    TRY(lexeme_check_text(source, "a kernel's source"));
    TRY(lexeme_check_text(name, "a kernel's name"));
    TRY(lexeme_check_text(defines, "a kernel's list of defines"));
    TRY(open_with_groups(device, &made->device));
    if (made->group_size <= 0 || made->group_size % TEAM_THREADS || made->group_size > made->device->largest_group)
        return fail(SHOAL_ERROR_ARGUMENT, "a group on %s has a multiple of %d threads up to %d, not %d",
                    made->device->name, TEAM_THREADS, made->device->largest_group, made->group_size);
    text lines = {0};
    int status = program_write_defines(defines, &lines);
    if (!status) status = compile(made, source, name, text_string(&lines));
    text_free(&lines);
    return status;
}

shoal_kernel *shoal_kernel_create(const char *source, const char *name, const char *defines, int group_size,
                                  const char *device) {
    shoal_kernel *made = calloc(1, sizeof *made);
    if (!made) {
        (void)fail_host_memory();
        return NULL;
    }
    made->group_size = group_size;
    if (!make(made, source, name, defines ? defines : "", device)) return made;
    shoal_kernel_free(made);
    return NULL;
}

void shoal_kernel_free(shoal_kernel *kernel) {
    if (!kernel) return;
    text_free(&kernel->names);
    free(kernel);
}

static int add_argument(const shoal_kernel *kernel, int index, shoal_value given, element *room, launch *launch) {
    const char *own = kernel->names.bytes, *name = own + kernel->parameters[index].name;
    const shoal_type type = kernel->parameters[index].type;
    const bool is_array = kernel->parameters[index].is_array;
    if ((unsigned)given.kind > SHOAL_VALUE_COMPLEX || is_array != (given.kind == SHOAL_VALUE_ARRAY))
        return fail(SHOAL_ERROR_TYPE, "argument %d of `%s` is for `%s`, and must be %s", index + 1, own, name,
                    is_array ? "an array" : "a number");
    if (!is_array) {
        launch_add(launch, room, (size_t)types[type].size);
        if (value_store(given, type, room)) return 0;
        return fail(SHOAL_ERROR_VALUE, "`%s` of `%s` is %s, which cannot hold %s", name, own, types[type].name,
                    describe_value(given).string);
    }
    const shoal_array *array = given.as.array;
    if (!array) return error_for_null_array();
    if (array->type != type)
        return fail(SHOAL_ERROR_TYPE, "`%s` of `%s` points to %s, but its array holds %s", name, own, types[type].name,
                    types[array->type].name);
    if (array_device(array) != kernel->device)
        return fail_across_devices(name, array_device(array), own, kernel->device);
    launch_add_buffer(launch, array->memory);
    return 0;
}

int kernel_call_prepare(kernel_call *call, const shoal_kernel *kernel, int64_t groups, int argument_count,
                        const shoal_value *arguments) {
    if (!kernel) return error_for_null("a kernel", "shoal_kernel_create");
    const char *name = kernel->names.bytes;
    if (argument_count != kernel->count || !arguments)
        return fail(SHOAL_ERROR_ARGUMENT, "`%s` takes %d argument%s, not %d", name, kernel->count,
                    kernel->count == 1 ? "" : "s", arguments ? argument_count : 0);
    if (groups < 0) return fail(SHOAL_ERROR_ARGUMENT, "`%s` cannot run in %lld groups", name, (long long)groups);
    if (groups > MOST_THREADS / kernel->group_size)
        return fail(SHOAL_ERROR_LIMIT, "`%s` runs in %d groups at most, not %lld: give each thread several elements",
                    name, MOST_THREADS / kernel->group_size, (long long)groups);
    call->device = kernel->device;
    call->compiled = kernel->compiled;
    call->name = name;
    launch_start(&call->launch, groups, kernel->group_size);
    for (int k = 0; k < kernel->count; k++)
        TRY(add_argument(kernel, k, arguments[k], &call->numbers[k], &call->launch));
    return 0;
}

int shoal_kernel_launch(const shoal_kernel *kernel, int64_t groups, int argument_count, const shoal_value *arguments) {
    kernel_call call;
    TRY(kernel_call_prepare(&call, kernel, groups, argument_count, arguments));
    device_note_job(call.device);
    return kernel_launch(call.compiled, &call.launch, call.name);
}
