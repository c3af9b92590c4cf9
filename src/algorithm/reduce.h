/* Reduces a source over any of its axes, in one pass. The order of operations depends only on the shape and the
   device, so results repeat bit for bit. */
#ifndef ALGORITHM_REDUCE_H
#define ALGORITHM_REDUCE_H

#include "algorithm/source.h"

/* Code, NumPy's name, and the operation that combines two values. */
#define REDUCTIONS(X) X(SUM, "sum", OP_ADD) X(MEAN, "mean", OP_ADD) X(MIN, "min", OP_MINIMUM) X(MAX, "max", OP_MAXIMUM)

#define REDUCTION_CODE(code, name, combine) REDUCE_##code,
typedef enum reduction { REDUCTIONS(REDUCTION_CODE) REDUCTION_COUNT } reduction;

typedef struct reduction_facts {
    const char *name;
    operation combine;
} reduction_facts;

extern const reduction_facts reductions[REDUCTION_COUNT];

/* NumPy's result type. */
shoal_type reduction_type(reduction reduction, shoal_type of);

/* `axes` has a bit for each reduced axis. `out` has the result type, and an element for each kept position. */
int reduce_run(source *source, reduction reduction, unsigned axes, shoal_array *out);

#endif
