/* shoal: the easy way to use a GPU from C. This header gives the whole interface, in C11 or C++17. */
#ifndef SHOAL_H
#define SHOAL_H

#include "shoal/array.h"
#include "shoal/core.h"
#include "shoal/formula.h"
#include "shoal/linear.h"

/* shoal_for rests on extensions that Visual C++ lacks. There, shoal/kernel.h runs the same loops from text. */
#if defined(__GNUC__) || defined(__clang__)
#include "shoal/loop.h"
#else
#define shoal_for(...) shoal_for_needs_gcc_or_clang__use_shoal_run_loop_instead
#endif
#include "shoal/native.h"

#endif
