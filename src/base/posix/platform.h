/* The types and names of POSIX systems. base/system.h includes this file or its twin for Windows. */
#ifndef BASE_POSIX_PLATFORM_H
#define BASE_POSIX_PLATFORM_H

#include <pthread.h>

typedef pthread_mutex_t mutex;
typedef pthread_cond_t condition;
#define MUTEX_INITIAL PTHREAD_MUTEX_INITIALIZER
#define CONDITION_INITIAL PTHREAD_COND_INITIALIZER

#define SYSTEM_CALL
#define LIBRARY_SUFFIX ".so"
#define TEMPORARY_SETTING "TMPDIR"

/* The C compiler of the cpu device, and a macro that it defines if this process can load what it makes. */
#define COMPILER_NAMES "cc"
#define COMPILER_OPTIONS "-fPIC"
#define COMPILER_MACRO "__GNUC__"
#define COMPILER_KIND "gcc or clang"

/* Vendors' libraries: the names of their files, and what to do where they are missing. */
#define CUDA_FILE "libcuda.so.1"
#define TOOLKIT_SETTING "CUDA_HOME"
#define TOOLKIT_HOME "/usr/local/cuda"
#define TOOLKIT_FOLDERS "lib64"
#define NVRTC_FILES "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"
#define NVRTC_BUILT_INS_FILE "libnvrtc-builtins.so.%d.%d"
#define CUBLAS_FILES "libcublas.so.13", "libcublas.so.12", "libcublas.so.11"
#define CUFFT_FILES "libcufft.so.12", "libcufft.so.11", "libcufft.so.10"

#define OPENCL_FILE "libOpenCL.so.1"
#define OPENCL_LOADER_CURE "install ocl-icd-libopencl1 and the card's driver"
#define OPENCL_DEVICE_CURE "install the card's driver, or pocl-opencl-icd to use the CPU"
#define CLBLAST_FILES "libclblast.so.1"
#define CLBLAST_CURE "install libclblast1"
#define VKFFT_FILE "libshoal-vkfft.so"
#define VKFFT_CURE "install libvkfft-dev and ocl-icd-opencl-dev, and build shoal again"

#define OPENBLAS_FILES "libopenblas.so.0"
#define OPENBLAS_CURE "install libopenblas0"
#define FFTW_FILES(stem) "lib" stem ".so.3"
#define FFTW_THREADS_FILES(stem) FFTW_FILES(stem "_threads")
#define FFTW_CURE "install libfftw3-single3 and libfftw3-double3"

#endif
