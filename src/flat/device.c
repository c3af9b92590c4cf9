/* Choosing, listing and waiting for devices. */
#include <limits.h>
#include <stddef.h>

#include "flat/deputy.h"

FLAT_API int shoal_flat_version(char *text, long long text_size) {
    return status_publish(give_name(shoal_version(), text, text_size, "text"));
}

static int use_device(void *name) { return shoal_use(name); }
FLAT_API int shoal_flat_use(const char *device) { return deputy_run(use_device, (void *)device); }

typedef struct listing {
    long long index, name_size, description_size, *usable;
    char *name, *description;
} listing;

static int list_device(void *request) {
    const listing *own = request;
    TRY(check_pointer(own->usable, "usable"));
    if (own->index < 0) return fail(SHOAL_ERROR_ARGUMENT, "`index` is %lld: the first device's is 0", own->index);
    int usable = 0;
    const char *description = "";
    const char *name = own->index <= INT_MAX ? shoal_list_device((int)own->index, &usable, &description) : NULL;
    *own->usable = usable;
    TRY(give_name(name ? name : "", own->name, own->name_size, "name"));
    return give_message(description, own->description, own->description_size, "description");
}

FLAT_API int shoal_flat_list_device(long long index, char *name, long long name_size, long long *usable,
                                    char *description, long long description_size) {
    return deputy_run(list_device, &(listing){index, name_size, description_size, usable, name, description});
}

static int wait_for_devices(void *unused) {
    (void)unused;
    return shoal_sync();
}

FLAT_API int shoal_flat_sync(void) { return deputy_run(wait_for_devices, NULL); }
