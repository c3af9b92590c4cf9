/* Graphs are built node by node. Capturing a stream would fail other threads' calls meanwhile.

   Programmatic edges are not used: they saved 0.3 us a launch on an H100, and a compiler may lift a load through a
   `const restrict` pointer over the wait that they need. */
#include "device/cuda_graph.h"

#include "device/backend.h"
#include "device/driver.h"

typedef struct request {
    const device *device;
    const sequence *sequence;
    int64_t times;
    CUgraphExec graph;
} request;

bool device_has_graphs(const device *device) { return device->dialect == DIALECT_CUDA && cuda_driver->has_graphs; }

static int judge(const device *device, CUresult result, const char *action) {
    if (!result) return 0;
    return fail(result == CUDA_ERROR_OUT_OF_MEMORY ? SHOAL_ERROR_MEMORY : SHOAL_ERROR_DEVICE,
                "%s could not %s a recording: %s", device->name, action, cuda_explain(result));
}

/* `last` is the end of the chain, or NULL. */
static CUresult append(CUgraph outline, const step *step, CUgraphNode *last) {
    const CUDA_KERNEL_NODE_PARAMS node = {.func = kernel_function(step->kernel),
                                          .gridDimX = (unsigned)step->groups,
                                          .gridDimY = 1,
                                          .gridDimZ = 1,
                                          .blockDimX = (unsigned)step->group_size,
                                          .blockDimY = 1,
                                          .blockDimZ = 1,
                                          .kernelParams = step->values};
    CUgraphNode before = *last;
    return cuda_driver->cuGraphAddKernelNode_v2(last, outline, before ? &before : NULL, before != NULL, &node);
}

static int build(const native *own, void *context) {
    (void)own;
    request *job = context;
    CUgraph outline;
    TRY(judge(job->device, cuda_driver->cuGraphCreate(&outline, 0), "prepare"));
    CUgraphNode last = NULL;
    CUresult result = 0;
    for (int64_t k = 0; k < job->times; k++)
        for (const step *step = job->sequence->first; step && !result; step = step->next)
            result = append(outline, step, &last);
    if (!result) result = cuda_driver->cuGraphInstantiateWithFlags(&job->graph, outline, 0);
    cuda_driver->cuGraphDestroy(outline);
    return judge(job->device, result, "prepare");
}

int cuda_graph_make(const sequence *sequence, int copies, void **made) {
    request job = {sequence->device, sequence, .times = copies};
    TRY(sequence->device->backend->lend(sequence->device, build, &job));
    *made = job.graph;
    return 0;
}

static int enqueue(const native *own, void *context) {
    const request *job = context;
    CUresult result = 0;
    for (int64_t k = 0; k < job->times && !result; k++) result = cuda_driver->cuGraphLaunch(job->graph, own->queue);
    return judge(job->device, result, "replay");
}

int cuda_graph_launch(device *device, void *graph, int64_t times) {
    return device->backend->lend(device, enqueue, &(request){device, .times = times, .graph = graph});
}

static int destroy(const native *own, void *graph) {
    (void)own;
    cuda_driver->cuGraphExecDestroy(graph);
    return 0;
}

void cuda_graph_free(device *device, void *graph) {
    if (graph) device->backend->lend(device, destroy, graph);
}
