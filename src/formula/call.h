/* The functions of formulas. To add some, write a function_*.c that ends in a table, and name the table in
   FUNCTION_TABLES. (An element-wise function is a row of algorithm/operation_table.h instead.)

   A function takes its arguments with the take_ calls, and gives its result with a give_ call. Most only add nodes,
   with build.h. One that needs an algorithm runs it at once:

       TRY(graph_add_result(graph, type, &shape, seconds, &result, &out));
       if (out) {                                (there is none in a dry graph)
           source source;
           TRY(run_source(graph, input, &source));       (run.h; or run_array, for the input stored)
           TRY(algorithm_run(&source, out));
       }
       return give_node(call, result);

   The nodes that a function makes stay valid until it returns. */
#ifndef FORMULA_CALL_H
#define FORMULA_CALL_H

#include "formula/scanner.h"
#include "formula/term.h"

enum { CALL_PARAMETERS = 8 };

typedef struct call {
    graph *graph;
    const struct function *function;
    term arguments[CALL_PARAMETERS]; /* in the order of the parameters */
    term result;
    const char *fault; /* the place of the argument that an error is about, if any */
} call;

/* A name may be "sum", "fft.fft", ".reshape" for an array's method alone, or "Generator.normal" for a generator's.
   Parameters are written as in Python: "a, axis=None, *, keepdims=False", or "a, *shape", which gathers a tuple.
   Defaults are only shown: an argument that is left out is TERM_ABSENT. */
typedef struct function {
    const char *name, *parameters;
    int (*run)(call *);
    int choice;     /* tells apart functions that share `run` */
    bool is_method; /* a.name(...) means name(a, ...) */
} function;

/* Each table ends with a row of zeros. */
/* clang-format off */
#define FUNCTION_TABLES(X) \
    X(reduce) X(sort) X(quantile) X(fsum) X(running) X(histogram) X(shape) X(maths) X(random) X(index) X(product) \
    X(fft) X(create)
/* clang-format on */

#define FUNCTION_TABLE(name) extern const function name##_functions[];
FUNCTION_TABLES(FUNCTION_TABLE)

/* Matches the terms to the function's parameters, and runs it. On failure `*fault` may be set to a place. */
int call_function(graph *graph, const function *function, const term *terms, int count, term *result,
                  const char **fault);

/* These take argument k. Those that give a value leave it alone if the argument is absent or None, so set the default
   first. take_node leaves a number weak; take_array makes it strong. An axis comes back as 0 to rank - 1; take_axes
   gives a bit for each, and all for None. take_integers accepts one integer or a sequence. take_choice accepts one of
   the strings in `choices`, as "left right", and gives its place. */
static inline bool call_has(const call *call, int k) { return term_is_given(&call->arguments[k]); }
int take_node(call *call, int k, int *node);
int take_array(call *call, int k, int *node);
int take_number(call *call, int k, shoal_value *value);
int take_integer(call *call, int k, int64_t *value);
int take_real(call *call, int k, double *value);
int take_truth(call *call, int k, bool *value);
int take_type(call *call, int k, shoal_type *type);
int take_choice(call *call, int k, const char *choices, int *choice);
int take_integers(call *call, int k, int64_t values[SHOAL_MAX_RANK], int *count);
int take_shape(call *call, int k, shape *shape);
int take_axis(call *call, int k, const shape *shape, int *axis);
int take_axes(call *call, int k, const shape *shape, unsigned *axes);

/* Turns a negative axis into a positive one, or fails. */
int check_axis(const shape *shape, int64_t given, int *axis);

/* Points an error's caret at argument k, and returns `status`. */
int call_blame(call *call, int k, int status);

/* "`axis` of sum", for messages. */
typedef struct parameter_text {
    char string[80];
} parameter_text;
parameter_text describe_parameter(const call *call, int k);

/* These accept FAILED, and return the status. */
int give_node(call *call, int node);
int give_tuple(call *call, const int *nodes, int count);

#endif
