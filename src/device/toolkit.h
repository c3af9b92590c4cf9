/* Finding the libraries of the CUDA toolkit: NVRTC, cuBLAS and cuFFT. */
#ifndef DEVICE_TOOLKIT_H
#define DEVICE_TOOLKIT_H

/* What opening the first card finds: the driver's version, 13000 for CUDA 13.0; and the pointer that holds one of
   NVRTC's functions, which shows its folder. */
void toolkit_note_driver(int version);
void toolkit_note_nvrtc(const void *pointer);

/* Opens a library, given its names in releases 13, 12 and 11. The driver's version must be known. */
enum { TOOLKIT_RELEASES = 3 };
void *toolkit_open(const char *const names[TOOLKIT_RELEASES]);

/* The file of that name in NVRTC's own folder; NULL until that is known. */
void *toolkit_open_beside(const char *name);

#endif
