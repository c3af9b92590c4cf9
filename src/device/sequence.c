#include "device/sequence.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/log.h"
#include "device/cuda_graph.h"

/* Starting a graph costs more than passing from kernel to kernel within one, so a short sequence is repeated in it.
   On an H100 a short kernel took 2.06 us in graphs of 2, 1.54 in 16, 1.48 in 128 and 1.47 in 1024. Each node takes 6 us
   to build. */
enum { BATCH_LAUNCHES = 128 };

static void forget_graphs(sequence *sequence) {
    cuda_graph_free(sequence->device, sequence->single);
    cuda_graph_free(sequence->device, sequence->batch);
    sequence->single = sequence->batch = NULL;
}

/* Takes the next bytes of a step's allocation, and keeps what follows aligned. */
static size_t padded(size_t bytes) { return (size_t)round_up((int64_t)bytes, 8); }
static void *place(char **room, const void *from, size_t bytes) {
    void *placed = memcpy(*room, from, bytes);
    *room += padded(bytes);
    return placed;
}

static step *copy_launch(const kernel *kernel, const launch *launch, const char *job) {
    const size_t count = (size_t)launch->count, values = count * sizeof(void *), sizes = count * sizeof(uint32_t);
    const size_t name = strlen(job) + 1;
    char *room = malloc(padded(sizeof(step)) + padded(values) + padded(sizes) + padded(name) + launch->bytes);
    if (!room) return NULL;
    const step head = {.kernel = kernel, .groups = launch->groups, .group_size = launch->group_size, launch->count};
    step *made = place(&room, &head, sizeof head);
    made->values = place(&room, launch->values, values);
    made->sizes = place(&room, launch->sizes, sizes);
    made->job = place(&room, job, name);
    for (size_t k = 0; k < count; k++) made->values[k] = place(&room, launch->values[k], launch->sizes[k]);
    return made;
}

int sequence_add(sequence *sequence, const kernel *kernel, const launch *launch, const char *job) {
    TRY(launch_check(sequence->device, launch, job));
    if (!launch->groups) return 0;
    step *made = copy_launch(kernel, launch, job);
    if (!made) return fail_host_memory();
    forget_graphs(sequence);
    *(sequence->last ? &sequence->last->next : &sequence->first) = made;
    sequence->last = made;
    sequence->count++;
    return 0;
}

static int launch_each(const sequence *sequence) {
    for (const step *step = sequence->first; step; step = step->next) {
        launch launch;
        launch_start(&launch, step->groups, step->group_size);
        for (int k = 1; k < step->count; k++) launch_add(&launch, step->values[k], step->sizes[k]);
        TRY(kernel_launch(step->kernel, &launch, step->job));
    }
    return 0;
}

static int launch_graph(sequence *sequence, void **graph, int copies, int64_t times) {
    if (!times) return 0;
    if (!*graph) TRY(cuda_graph_make(sequence, copies, graph));
    return cuda_graph_launch(sequence->device, *graph, times);
}

int sequence_run(sequence *sequence, int64_t times) {
    if (!sequence->count) return 0;
    TRY(device_check(sequence->device));
    if (!device_has_graphs(sequence->device) || log_is_on()) { /* the log times each launch */
        for (int64_t k = 0; k < times; k++) TRY(launch_each(sequence));
        return 0;
    }
    const int copies = BATCH_LAUNCHES / sequence->count;
    const int64_t batches = copies > 1 ? times / copies : 0;
    TRY(launch_graph(sequence, &sequence->batch, copies, batches));
    return launch_graph(sequence, &sequence->single, 1, times - batches * copies);
}

void sequence_free(sequence *sequence) {
    forget_graphs(sequence);
    for (step *step = sequence->first, *next; step; step = next) {
        next = step->next;
        free(step);
    }
}
