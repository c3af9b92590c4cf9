/* The types and names of Windows. base/system.h includes this file or its twin for POSIX systems. */
#ifndef BASE_WINDOWS_PLATFORM_H
#define BASE_WINDOWS_PLATFORM_H

/* These hold an SRWLOCK and a CONDITION_VARIABLE, so that windows.h and its macros stay within this folder. */
typedef struct mutex {
    void *state;
} mutex;
typedef struct condition {
    void *state;
} condition;
#define MUTEX_INITIAL \
    { 0 }
#define CONDITION_INITIAL \
    { 0 }

#define SYSTEM_CALL __stdcall
#define LIBRARY_SUFFIX ".dll"
#define TEMPORARY_SETTING "TMP"

/* The C compiler of the cpu device, and a macro that it defines if this process can load what it makes. Kernels
   must need no DLL of the compiler's. On 32 bits they must not round as the x87 does, nor trust the stack's alignment.
 */
#define COMPILER_NAMES "gcc", "clang"
#ifdef _WIN64
#define COMPILER_OPTIONS "-static"
#define COMPILER_MACRO "__MINGW64__"
#define COMPILER_KIND "a 64-bit MinGW-w64 gcc (8 or later) or clang"
#else
#define COMPILER_OPTIONS "-static", "-m32", "-mfpmath=sse", "-mstackrealign"
#define COMPILER_MACRO "__MINGW32__"
#define COMPILER_KIND "a 32-bit MinGW-w64 gcc (8 or later) or clang"
#endif

/* Vendors' libraries: the names that their makers, MSYS2, conda and vcpkg give their files, and what to do where they
   are missing. */
#define CUDA_FILE "nvcuda.dll"
#define TOOLKIT_SETTING "CUDA_PATH"
#define TOOLKIT_HOME NULL
#define TOOLKIT_FOLDERS "bin\\x64", "bin"
#define NVRTC_FILES "nvrtc64_130_0.dll", "nvrtc64_120_0.dll", "nvrtc64_112_0.dll"
#define NVRTC_BUILT_INS_FILE "nvrtc-builtins64_%d%d.dll"
#define CUBLAS_FILES "cublas64_13.dll", "cublas64_12.dll", "cublas64_11.dll"
#define CUFFT_FILES "cufft64_12.dll", "cufft64_11.dll", "cufft64_10.dll"

#define OPENCL_FILE "OpenCL.dll"
#define OPENCL_LOADER_CURE "install the graphics driver from NVIDIA, AMD or Intel"
#define OPENCL_DEVICE_CURE OPENCL_LOADER_CURE
#define CLBLAST_FILES "clblast.dll", "libclblast.dll"
#define CLBLAST_CURE "put clblast.dll beside shoal.dll or on PATH"
#define VKFFT_FILE "shoal-vkfft.dll"
#define VKFFT_CURE "keep shoal-vkfft.dll beside shoal.dll"

#define OPENBLAS_FILES "libopenblas.dll", "openblas.dll"
#define OPENBLAS_CURE "put libopenblas.dll beside shoal.dll or on PATH"
#define FFTW_FILES(stem) "lib" stem "-3.dll", stem ".dll"
#define FFTW_THREADS_FILES(stem) "lib" stem "_threads-3.dll", FFTW_FILES(stem)
#define FFTW_CURE "put libfftw3-3.dll and libfftw3f-3.dll beside shoal.dll or on PATH"

#endif
