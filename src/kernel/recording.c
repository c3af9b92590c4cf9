/* Recordings of group kernels' launches: a sequence, and a hold on each array whose memory it uses. */
#include <stdlib.h>

#include "array/array.h"
#include "device/sequence.h"
#include "kernel/kernel.h"

enum { MOST_LAUNCHES = 1 << 16 };

typedef struct use {
    shoal_array *array;
    int launch, argument; /* counted from 1 */
} use;

struct shoal_recording {
    mutex lock;
    sequence sequence;
    int launches, use_count, use_capacity;
    use *uses;
};

shoal_recording *shoal_recording_create(void) {
    shoal_recording *made = calloc(1, sizeof *made);
    if (made)
        mutex_reset(&made->lock);
    else
        (void)fail_host_memory();
    return made;
}

static int make_room_for_uses(shoal_recording *recording, int more) {
    if (recording->use_count + more <= recording->use_capacity) return 0;
    const int capacity = 2 * (recording->use_count + more);
    use *grown = realloc(recording->uses, (size_t)capacity * sizeof *grown);
    if (!grown) return fail_host_memory();
    recording->uses = grown;
    recording->use_capacity = capacity;
    return 0;
}

static int add(shoal_recording *recording, const kernel_call *call, int argument_count, const shoal_value *arguments) {
    sequence *sequence = &recording->sequence;
    if (recording->launches == MOST_LAUNCHES)
        return fail(SHOAL_ERROR_LIMIT,
                    "a recording holds %d launches at most: record fewer, and replay them more often", MOST_LAUNCHES);
    if (recording->launches && sequence->device != call->device)
        return fail(SHOAL_ERROR_DEVICE, "`%s` is on %s, but this recording is on %s: make one for each device",
                    call->name, call->device->name, sequence->device->name);
    sequence->device = call->device;
    TRY(make_room_for_uses(recording, argument_count));
    TRY(sequence_add(sequence, call->compiled, &call->launch, call->name));
    recording->launches++;
    for (int k = 0; k < argument_count; k++)
        if (arguments[k].kind == SHOAL_VALUE_ARRAY)
            recording->uses[recording->use_count++] =
                (use){array_hold(arguments[k].as.array), recording->launches, k + 1};
    return 0;
}

int shoal_recording_add(shoal_recording *recording, const shoal_kernel *kernel, int64_t groups, int argument_count,
                        const shoal_value *arguments) {
    if (!recording) return error_for_null("a recording", "shoal_recording_create");
    kernel_call call;
    TRY(kernel_call_prepare(&call, kernel, groups, argument_count, arguments));
    mutex_lock(&recording->lock);
    const int status = add(recording, &call, argument_count, arguments);
    mutex_unlock(&recording->lock);
    return status;
}

static int replay(shoal_recording *recording, int64_t times) {
    for (int k = 0; k < recording->use_count; k++) {
        const use *own = &recording->uses[k];
        if (!own->array->memory)
            return fail(SHOAL_ERROR_ARGUMENT,
                        "the array in argument %d of a recording's launch %d has been freed: keep it until the last "
                        "replay, or make a new recording",
                        own->argument, own->launch);
    }
    if (recording->launches) device_note_job(recording->sequence.device);
    return sequence_run(&recording->sequence, times);
}

int shoal_recording_replay(shoal_recording *recording, int64_t times) {
    if (!recording) return error_for_null("a recording", "shoal_recording_create");
    if (times < 0) return fail(SHOAL_ERROR_ARGUMENT, "a recording cannot be replayed %lld times", (long long)times);
    mutex_lock(&recording->lock);
    const int status = replay(recording, times);
    mutex_unlock(&recording->lock);
    return status;
}

void shoal_recording_free(shoal_recording *recording) {
    if (!recording) return;
    sequence_free(&recording->sequence);
    for (int k = 0; k < recording->use_count; k++) array_drop(recording->uses[k].array);
    free(recording->uses);
    free(recording);
}
