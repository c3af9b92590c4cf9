/* What an FFT library does for shoal, and the cache of its plans. */
#ifndef LINEAR_FFT_LIBRARY_H
#define LINEAR_FFT_LIBRARY_H

#include "linear/fft.h"
#include "linear/specialist.h"

/* FFTW plans for host memory that starts on a multiple of this. */
enum { FFT_HOST_ALIGNMENT = 64 };

typedef struct fft_library {
    specialist specialist;

    /* Whether it can be trusted with this transform of real data. If not, that is done as a complex one. */
    bool (*takes_real)(const transform *);

    int (*plan)(const native *, const transform *, void **plan, uint64_t *work_bytes);

    /* One thread at a time runs a plan. `in` is not `out`, and only FFT_TO_REAL may overwrite it. */
    int (*run)(const native *, const transform *, void *plan, void *in, void *out, void *work);

    /* The plan's queued work has finished. */
    void (*destroy)(const transform *, void *plan);
} fft_library;
extern fft_library cufft_library, vkfft_library, fftw_library;

/* Runs a transform with a plan that is kept for the next time. The library is loaded. */
int fft_execute(const fft_library *library, const transform *job, const buffer *in, buffer *out);

#endif
