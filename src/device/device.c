/* The calls of device.h on one open device. choice.c finds devices, and family.c lists and opens them. */
#include "device/device.h"

#include "device/backend.h"

int device_check(const device *device) {
    return device->is_lost ? fail(SHOAL_ERROR_LOST, "%s is lost: %s", device->name, device->problem) : 0;
}

int device_lose(device *device, const char *cause) {
    static mutex lock = MUTEX_INITIAL;
    mutex_lock(&lock);
    if (!device->is_lost) {
        error_record(SHOAL_ERROR_LOST,
                     "%s. A subscript outside its array is the usual cause. Restart the program to "
                     "use this device again; other devices still work",
                     cause);
        device->problem = error_keep();
        device->is_lost = true;
    }
    mutex_unlock(&lock);
    return device_check(device);
}

int device_wait(device *device) {
    TRY(device_check(device));
    return device->backend->wait(device, NULL);
}

int device_doze(device *device) {
    if (device->backend->doze && !device->is_lost) device->backend->doze(device);
    return device_wait(device);
}
