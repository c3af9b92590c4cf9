/* The list of devices. A family is those that share a name, and is listed when the name is first needed. */
#ifndef DEVICE_FAMILY_H
#define DEVICE_FAMILY_H

#include "device/device.h"

typedef struct family {
    const char *name;
    const struct backend *backend;
    char *problem;
    device *devices;
    atomic_int count;
    bool is_listed;
} family;

/* In the order that `auto` prefers them. */
enum { FAMILY_CUDA, FAMILY_OPENCL, FAMILY_CPU, FAMILY_SERIAL, FAMILIES };
extern family families[FAMILIES];

/* The two functions below need this lock. Each remembers its failure, and repeats it when asked again. */
extern mutex families_lock;
int family_list(family *family);
int family_open(device *device, struct device **found);

#endif
