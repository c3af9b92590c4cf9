/* Device pointers, contexts and queues, for a user's own library. */
#include <shoal/native.h>

#include "flat/deputy.h"
#include "flat/names.h"

static long long number_of(const void *address) { return (long long)(uintptr_t)address; }

typedef struct exporting {
    use exported;
    long long *pointer, *context, *queue;
} exporting;

static int give_queue(const char *device, const exporting *own) {
    TRY(check_pointer(own->context, "context"));
    TRY(check_pointer(own->queue, "queue"));
    void *context, *queue;
    TRY(shoal_queue_of(device, &context, &queue));
    *own->context = number_of(context);
    *own->queue = number_of(queue);
    return 0;
}

static int export_array(void *request) {
    exporting *own = request;
    TRY(check_pointer(own->pointer, "pointer"));
    *own->pointer = 0;
    claim claim;
    TRY(claim_start(&claim, &own->exported, 1));
    void *memory = NULL;
    int status = give_queue(shoal_device_of(own->exported.array), own);
    if (!status) status = shoal_export(own->exported.array, &memory);
    claim_finish(&claim);
    *own->pointer = number_of(memory);
    return status;
}

FLAT_API int shoal_flat_export(long long array, long long *pointer, long long *context, long long *queue) {
    return deputy_run(export_array, &(exporting){{"array", array, .writes = true}, pointer, context, queue});
}

static int find_queue(void *request) { return give_queue(NULL, request); }

FLAT_API int shoal_flat_queue(long long *context, long long *queue) {
    return deputy_run(find_queue, &(exporting){.context = context, .queue = queue});
}

typedef struct wrapping {
    const char *type;
    const long long *shape;
    long long rank, pointer, *array;
} wrapping;

/* Only CUDA's driver can say whether a number is its memory. Elsewhere a wrong one would be a crash. */
static int wrap(void *request) {
    const wrapping *own = request;
    TRY(check_pointer(own->array, "array"));
    *own->array = 0;
    shoal_type type;
    shape shape;
    device *device;
    TRY(read_type_name(own->type, &type));
    TRY(read_shape(own->shape, own->rank, &shape));
    TRY(device_open(NULL, &device, NULL));
    if (device->dialect != DIALECT_CUDA)
        return fail(SHOAL_ERROR_DEVICE,
                    "only memory on cuda can be wrapped, and the current device is %s: call shoal_flat_use",
                    device->name);
    void *memory = (void *)(uintptr_t)own->pointer;
    if (number_of(memory) != own->pointer)
        return fail(SHOAL_ERROR_ARGUMENT, "`pointer` is %lld, which is no address in a 32-bit process", own->pointer);
    shoal_array *made = shoal_wrap(device->name, type, shape.rank, shape.extents, memory, NULL, NULL);
    return made ? handles_make(&made, 1, own->array) : shoal_error_code();
}

FLAT_API int shoal_flat_wrap(const char *type, const long long *shape, long long rank, long long pointer,
                             long long *array) {
    return deputy_run(wrap, &(wrapping){type, shape, rank, pointer, array});
}
