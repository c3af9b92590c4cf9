/* shoal for LabVIEW, Fortran and every other foreign caller. docs/labview.md is the manual.

   Every function uses the C calling convention, may be called from any thread, and returns a 32-bit status: 0, or a
   number that shoal_flat_error turns into that call's message. The status modulo 100 is one of shoal/core.h's codes.
   Every other integer has 64 bits. Strings end with a 0. No pointer is kept after the call.

   An array is a handle: a number that is never 0 and is never used again. Calls that use one array take turns, in
   order of arrival, unless all of them only read it. A call that fails sets the handles that it would have made to 0.

   Host memory is row-major and is followed by its count of elements. A name that ends in a type takes host memory of
   that type. A complex element is two numbers: the real part, then the imaginary. */
#ifndef SHOAL_FLAT_H
#define SHOAL_FLAT_H

/* LabVIEW's import wizard is documented to know only the second spelling, which is Visual C++'s too. */
#ifdef __STDC__
typedef long long shoal_int64;
typedef unsigned long long shoal_uint64;
#else
typedef __int64 shoal_int64;
typedef unsigned __int64 shoal_uint64;
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Errors and devices */

/* The message of a status, cut short if it does not fit. 2048 bytes hold any. The latest 1024 messages are kept. */
int shoal_flat_error(int status, char *text, shoal_int64 text_size);

int shoal_flat_version(char *text, shoal_int64 text_size);

/* Chooses the process's device for new arrays and for work on host memory: "auto", "gpu", "cuda[:N]", "opencl[:N]",
   "cpu" or "serial". */
int shoal_flat_use(const char *device);

/* Describes the devices one by one, from index 0, starting each. After the last, the name is empty. `usable` gets 1 or
   0, and `description` gets the model or what is missing, cut short if it does not fit. */
int shoal_flat_list_device(shoal_int64 index, char *name, shoal_int64 name_size, shoal_int64 *usable, char *description,
                           shoal_int64 description_size);

/* Waits until every device has finished its queue. Reading an array waits by itself. */
int shoal_flat_sync(void);

/* Arrays */

/* Makes an array of zeros on the current device. `type` is NumPy's name for it, such as "int16" or "complex64". */
int shoal_flat_create(const char *type, const shoal_int64 shape[], shoal_int64 rank, shoal_int64 *array);

/* Each waits for the calls that are using what it frees. The handle 0 is ignored. shoal_flat_free_all frees every
   array of every caller in the process, and gives the devices their memory back. */
int shoal_flat_free(shoal_int64 array);
int shoal_flat_free_all(void);

/* What an array is: `rank` extents (8 at most) and its count of elements; its type's name; its device's. */
int shoal_flat_shape(shoal_int64 array, shoal_int64 shape[], shoal_int64 shape_size, shoal_int64 *rank,
                     shoal_int64 *count);
int shoal_flat_type(shoal_int64 array, char *text, shoal_int64 text_size);
int shoal_flat_device(shoal_int64 array, char *text, shoal_int64 text_size);

int shoal_flat_move(shoal_int64 array, const char *device);

/* Copy `count` elements from the row-major position `start`. With a `start` of -1, `count` must be the array's own.
   They convert between types. A value that the destination cannot hold is an error, and then nothing is written. */
int shoal_flat_write_int8(shoal_int64 array, shoal_int64 start, const signed char data[], shoal_int64 count);
int shoal_flat_write_int16(shoal_int64 array, shoal_int64 start, const short data[], shoal_int64 count);
int shoal_flat_write_int32(shoal_int64 array, shoal_int64 start, const int data[], shoal_int64 count);
int shoal_flat_write_int64(shoal_int64 array, shoal_int64 start, const shoal_int64 data[], shoal_int64 count);
int shoal_flat_write_uint8(shoal_int64 array, shoal_int64 start, const unsigned char data[], shoal_int64 count);
int shoal_flat_write_uint16(shoal_int64 array, shoal_int64 start, const unsigned short data[], shoal_int64 count);
int shoal_flat_write_uint32(shoal_int64 array, shoal_int64 start, const unsigned int data[], shoal_int64 count);
int shoal_flat_write_uint64(shoal_int64 array, shoal_int64 start, const shoal_uint64 data[], shoal_int64 count);
int shoal_flat_write_float32(shoal_int64 array, shoal_int64 start, const float data[], shoal_int64 count);
int shoal_flat_write_float64(shoal_int64 array, shoal_int64 start, const double data[], shoal_int64 count);
int shoal_flat_write_complex64(shoal_int64 array, shoal_int64 start, const float data[], shoal_int64 count);
int shoal_flat_write_complex128(shoal_int64 array, shoal_int64 start, const double data[], shoal_int64 count);

int shoal_flat_read_int8(shoal_int64 array, shoal_int64 start, signed char data[], shoal_int64 count);
int shoal_flat_read_int16(shoal_int64 array, shoal_int64 start, short data[], shoal_int64 count);
int shoal_flat_read_int32(shoal_int64 array, shoal_int64 start, int data[], shoal_int64 count);
int shoal_flat_read_int64(shoal_int64 array, shoal_int64 start, shoal_int64 data[], shoal_int64 count);
int shoal_flat_read_uint8(shoal_int64 array, shoal_int64 start, unsigned char data[], shoal_int64 count);
int shoal_flat_read_uint16(shoal_int64 array, shoal_int64 start, unsigned short data[], shoal_int64 count);
int shoal_flat_read_uint32(shoal_int64 array, shoal_int64 start, unsigned int data[], shoal_int64 count);
int shoal_flat_read_uint64(shoal_int64 array, shoal_int64 start, shoal_uint64 data[], shoal_int64 count);
int shoal_flat_read_float32(shoal_int64 array, shoal_int64 start, float data[], shoal_int64 count);
int shoal_flat_read_float64(shoal_int64 array, shoal_int64 start, double data[], shoal_int64 count);
int shoal_flat_read_complex64(shoal_int64 array, shoal_int64 start, float data[], shoal_int64 count);
int shoal_flat_read_complex128(shoal_int64 array, shoal_int64 start, double data[], shoal_int64 count);

/* Formulas and loops

   They take two lists, each as its names joined by commas, its values and their count, which is 0 to 256. A number is
   a float64 unless its name is followed by another real type or bool, as in "gain, n:int64". */

/* Evaluates a formula (docs/language.md) into new arrays. `result_count` must be the number of its results. */
int shoal_flat_eval(const char *formula, const char *array_names, const shoal_int64 arrays[], shoal_int64 array_count,
                    const char *number_names, const double numbers[], shoal_int64 number_count, shoal_int64 results[],
                    shoal_int64 result_count);

/* Replaces the elements of `result`, which may be an operand too, as NumPy's `out=` would. */
int shoal_flat_eval_into(const char *formula, const char *array_names, const shoal_int64 arrays[],
                         shoal_int64 array_count, const char *number_names, const double numbers[],
                         shoal_int64 number_count, shoal_int64 result);

/* Runs a loop from text (docs/kernels.md). `shared` may be empty. Any clause may list an array, and the numbers that
   the loop sets, such as a sum, are written back. Subscripts are checked unless `unchecked` is 1. */
int shoal_flat_loop(const char *clauses, const char *body, const char *shared, const char *array_names,
                    const shoal_int64 arrays[], shoal_int64 array_count, const char *number_names, double numbers[],
                    shoal_int64 number_count, shoal_int64 unchecked);

/* In one call, on host memory */

/* sum = a + b. The three counts are equal, except that `a` or `b` may be one number. */
int shoal_flat_add_float32(const float a[], shoal_int64 a_count, const float b[], shoal_int64 b_count, float sum[],
                           shoal_int64 sum_count);
int shoal_flat_add_float64(const double a[], shoal_int64 a_count, const double b[], shoal_int64 b_count, double sum[],
                           shoal_int64 sum_count);

/* Evaluates a formula with one real result. `a` and `b` are matrices with that many columns or, with 0, vectors.
   One that is not needed has the count 0. `result_count` gets the result's count even if it is more than
   `result_size`, which is an error. */
int shoal_flat_eval_float32(const char *formula, const float a[], shoal_int64 a_count, shoal_int64 a_columns,
                            const float b[], shoal_int64 b_count, shoal_int64 b_columns, const char *number_names,
                            const double numbers[], shoal_int64 number_count, float result[], shoal_int64 result_size,
                            shoal_int64 *result_count);
int shoal_flat_eval_float64(const char *formula, const double a[], shoal_int64 a_count, shoal_int64 a_columns,
                            const double b[], shoal_int64 b_count, shoal_int64 b_columns, const char *number_names,
                            const double numbers[], shoal_int64 number_count, double result[], shoal_int64 result_size,
                            shoal_int64 *result_count);

/* As shoal_flat_loop, for a loop that may read `a` and `b`, and may read and write `c`. */
int shoal_flat_loop_float32(const char *clauses, const char *body, const char *shared, const float a[],
                            shoal_int64 a_count, const float b[], shoal_int64 b_count, float c[], shoal_int64 c_count,
                            const char *number_names, double numbers[], shoal_int64 number_count,
                            shoal_int64 unchecked);
int shoal_flat_loop_float64(const char *clauses, const char *body, const char *shared, const double a[],
                            shoal_int64 a_count, const double b[], shoal_int64 b_count, double c[], shoal_int64 c_count,
                            const char *number_names, double numbers[], shoal_int64 number_count,
                            shoal_int64 unchecked);

/* FFTs */

/* Transforms the last axis ("fft", "ifft", "rfft", "irfft") or the last two ("fft2", "ifft2", "rfft2", "irfft2") into a
   new array, as NumPy does. The axes before them are a batch. `length` is the signal's along the last axis, to which
   it is cut or padded. 0 takes it from the array, and for irfft and irfft2 takes it to be even. */
int shoal_flat_fft(const char *transform, shoal_int64 array, shoal_int64 length, shoal_int64 *result);

/* BLAS level 3

   shoal/linear.h has the contracts. `options` is BLAS's letters in BLAS's order, such as "NT":

     form       N as it is, T transposed, C conjugated and transposed     side       L left, R right
     triangle   U upper, L lower                                          diagonal   N stored, U all ones */

/* Options: a's form, b's form. */
int shoal_flat_gemm(const char *options, double alpha_real, double alpha_imaginary, shoal_int64 a, shoal_int64 b,
                    double beta_real, double beta_imaginary, shoal_int64 c);

/* Options: side, triangle. */
int shoal_flat_symm(const char *options, double alpha_real, double alpha_imaginary, shoal_int64 a, shoal_int64 b,
                    double beta_real, double beta_imaginary, shoal_int64 c);
int shoal_flat_hemm(const char *options, double alpha_real, double alpha_imaginary, shoal_int64 a, shoal_int64 b,
                    double beta_real, double beta_imaginary, shoal_int64 c);

/* Options: triangle, form. */
int shoal_flat_syrk(const char *options, double alpha_real, double alpha_imaginary, shoal_int64 a, double beta_real,
                    double beta_imaginary, shoal_int64 c);
int shoal_flat_herk(const char *options, double alpha_real, double alpha_imaginary, shoal_int64 a, double beta_real,
                    double beta_imaginary, shoal_int64 c);
int shoal_flat_syr2k(const char *options, double alpha_real, double alpha_imaginary, shoal_int64 a, shoal_int64 b,
                     double beta_real, double beta_imaginary, shoal_int64 c);
int shoal_flat_her2k(const char *options, double alpha_real, double alpha_imaginary, shoal_int64 a, shoal_int64 b,
                     double beta_real, double beta_imaginary, shoal_int64 c);

/* Options: side, triangle, form, diagonal. */
int shoal_flat_trmm(const char *options, double alpha_real, double alpha_imaginary, shoal_int64 a, shoal_int64 b);
int shoal_flat_trsm(const char *options, double alpha_real, double alpha_imaginary, shoal_int64 a, shoal_int64 b);

/* Your own CUDA library

   Addresses are numbers here. On cuda the context is the card's primary one, and the queue is a stream, whose work runs
   in order with shoal's. No call makes a context current on the caller's thread. shoal/native.h has the other devices.
   An array that is exported or wrapped keeps its memory until it is freed, and cannot be moved. */

/* Gives an array's device pointer, and its device's context and queue. */
int shoal_flat_export(shoal_int64 array, shoal_int64 *pointer, shoal_int64 *context, shoal_int64 *queue);

/* Gives the current device's context and queue. */
int shoal_flat_queue(shoal_int64 *context, shoal_int64 *queue);

/* Makes an array of memory that is already on the current device, which must be cuda. The memory starts on a multiple
   of 16 bytes. It stays yours, and must last until the array is freed. */
int shoal_flat_wrap(const char *type, const shoal_int64 shape[], shoal_int64 rank, shoal_int64 pointer,
                    shoal_int64 *array);

#ifdef __cplusplus
}
#endif

#endif
