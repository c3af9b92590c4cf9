/* shoal: the easy way to use a GPU from C. This header gives loops, arrays, formulas, BLAS and the sharing of memory,
   in C11 or C++17. These are included separately:

     shoal/kernel.h   loops from text, and group kernels     shoal/stream.h   data larger than memory
     shoal/big.h      large numbers                          shoal/mpi.h      loops across MPI ranks
     shoal/flat.h     foreign callers

   A function that can fail returns NULL, or an int that is 0 or a shoal_status. Names that end in an underscore, and
   those in a part of a header that says so, are not for direct use. */
#ifndef SHOAL_H
#define SHOAL_H

#include "shoal/array.h"
#include "shoal/core.h"
#include "shoal/formula.h"
#include "shoal/linear.h"
#include "shoal/native.h"

/* shoal_for rests on extensions that Visual C++ lacks. There, shoal/kernel.h runs the same loops from text. */
#if defined(__GNUC__) || defined(__clang__)
#include "shoal/loop.h"
#else
#define shoal_for(...) shoal_for_needs_gcc_or_clang__use_shoal_run_loop_instead
#endif

#endif
