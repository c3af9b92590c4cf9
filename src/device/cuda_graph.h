/* CUDA's graphs, which start a chain of kernels with one call and leave less time between them. */
#ifndef DEVICE_CUDA_GRAPH_H
#define DEVICE_CUDA_GRAPH_H

#include "device/sequence.h"

/* False but for CUDA, with a driver of release 12 or later. */
bool device_has_graphs(const device *device);

/* Makes a graph that runs the sequence `copies` times over. */
int cuda_graph_make(const sequence *sequence, int copies, void **made);

int cuda_graph_launch(device *device, void *graph, int64_t times);

/* Its queued launches still complete. NULL is ignored. */
void cuda_graph_free(device *device, void *graph);

#endif
