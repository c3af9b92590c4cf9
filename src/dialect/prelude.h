/* The start of every kernel's source. */
#ifndef DIALECT_PRELUDE_H
#define DIALECT_PRELUDE_H

#include "device/device.h"

#include "dialect/divisor.h"

void prelude_write(const device *device, text *source);

/* The refusal for work that needs doubles on a card without them. */
int fail_without_doubles(const device *device, const char *work);

#endif
