/* The numbers that a curve keeps between launches, for the host and the device alike. With P its base point and k the
   bits of the multiplier taken so far, they are k P, (k + 1) P and the x of P. Loops from text take no #ifndef, so
   this file has no guard: include batch.h. */
enum { LOW_X, LOW_Z, HIGH_X, HIGH_Z, BASE_X, KEPT_NUMBERS };
