/* Reads a job's inputs and evaluates its formula: at once or, where files are large, as a stream. */
#ifndef COMMAND_EVALUATION_H
#define COMMAND_EVALUATION_H

#include "options.h"
#include "result.h"

typedef struct evaluation {
    result results[SHOAL_MAX_RESULTS];
    int count;
    shoal_array *arrays[SHOAL_MAX_RESULTS];
    shoal_stream *stream;
} evaluation;

/* Call evaluation_finish afterwards, even after a failure, and before input_free. */
int evaluation_start(const options *options, evaluation *made);
void evaluation_finish(evaluation *own);

#endif
