/* NVIDIA's driver, NVRTC and its built-ins in one DLL, as far as opening a card goes. The linker points each other
   function at `succeed`. */
#define WIN32_LEAN_AND_MEAN
#include <string.h>
#include <windows.h>

int succeed(void) { return 0; }

int cuDriverGetVersion(int *version) { return *version = 13000, 0; }
int cuDeviceGetCount(int *count) { return *count = 1, 0; }
int cuDeviceGetAttribute(int *value) { return *value = 8, 0; }
int cuDeviceTotalMem_v2(size_t *bytes) { return *bytes = 1 << 30, 0; }
int cuDeviceGetName(char *name) { return memcpy(name, "Mock", sizeof "Mock"), 0; }
int nvrtcVersion(int *major, int *minor) { return *major = 13, *minor = 1, 0; }
int nvrtcGetNumSupportedArchs(int *count) { return *count = 1, 0; }

/* It has no use for the card until its built-ins are loaded. */
int nvrtcGetSupportedArchs(int *list) { return *list = GetModuleHandleA("nvrtc-builtins64_131.dll") ? 88 : 0, 0; }
