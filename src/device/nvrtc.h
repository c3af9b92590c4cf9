/* NVIDIA's run-time compiler, which comes with the toolkit and not with the driver. */
#ifndef DEVICE_NVRTC_H
#define DEVICE_NVRTC_H

#include "device/device.h"

/* Loads NVRTC, checks that it suits the card and the driver, and adds itself to the device's identity.
   `architecture` is 90 for compute capability 9.0; `driver` is 13000 for CUDA 13.0. */
int nvrtc_open(device *device, int architecture, int driver);

/* Whether kernels are compiled so that they may declare all the local memory that the card gives a group. */
bool nvrtc_has_exact_target(int architecture);

/* Compiles to a cubin, since a driver refuses PTX from a later toolkit. */
int nvrtc_compile(const device *device, int architecture, const char *source, text *binary);

/* Compiles a trifle, since a process's first compilation takes longer than the rest. */
void nvrtc_warm_up(const device *device, int architecture);

#endif
