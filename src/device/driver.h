/* The drivers' functions, for work that a back end has lent its device to. */
#ifndef DEVICE_DRIVER_H
#define DEVICE_DRIVER_H

#include "base/system.h"
#include "device/cuda_api.h"
#include "device/opencl_api.h"

typedef struct cuda_functions {
    CUDA_FUNCTIONS(VENDOR_POINTER)
    CUDA_GRAPH_FUNCTIONS(VENDOR_POINTER)
    bool has_graphs;
} cuda_functions;

typedef struct opencl_functions {
    OPENCL_FUNCTIONS(VENDOR_SYSTEM_POINTER)
} opencl_functions;

extern const cuda_functions *const cuda_driver;
extern const opencl_functions *const opencl_driver;

const char *cuda_explain(CUresult result);

#endif
