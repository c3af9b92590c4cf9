/* Creates a CUDA context and exits: the least that any process which uses the card must do. */
#include <dlfcn.h>
#include <stddef.h>

int main(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY), *context = NULL;
    if (!driver) return 1;
    int (*start)(unsigned), (*get_device)(int *, int), (*retain_context)(void **, int), device = 0;
    *(void **)&start = dlsym(driver, "cuInit");
    *(void **)&get_device = dlsym(driver, "cuDeviceGet");
    *(void **)&retain_context = dlsym(driver, "cuDevicePrimaryCtxRetain");
    if (!start || !get_device || !retain_context) return 1;
    return start(0) || get_device(&device, 0) || retain_context(&context, device);
}
