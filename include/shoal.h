/* shoal: the easy way to use a GPU from C. This header gives the whole interface, in C11 or C++17. */
#ifndef SHOAL_H
#define SHOAL_H

#include "shoal/array.h"
#include "shoal/core.h"
#include "shoal/formula.h"
#include "shoal/linear.h"
#include "shoal/loop.h"
#include "shoal/native.h"

#endif
