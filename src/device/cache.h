/* Compiled kernels on disk, keyed on the source and the device's identity. Its failures only cost time. */
#ifndef DEVICE_CACHE_H
#define DEVICE_CACHE_H

#include "device/device.h"

bool cache_fetch(const device *device, const char *source, text *binary);
void cache_store(const device *device, const char *source, const text *binary);

#endif
