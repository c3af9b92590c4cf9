/* Formulas: NumPy's notation over arrays and numbers. docs/language.md has the language.

   A formula runs on the device of its arrays, which must be one, or on the current device if it has none.
   Calls may return before the device has finished; reading a result waits. */
#ifndef SHOAL_FORMULA_H
#define SHOAL_FORMULA_H

#include "array.h"

/* shoal_eval(formula, variables...) returns a new array. Each variable is an array or a number, and the formula
   knows it by its C name. */
#define shoal_eval(...) shoal_eval_bound(SHOAL_BOUND_(__VA_ARGS__))

/* shoal_eval_into(array, formula, variables...) replaces the elements of an array, which may be an operand too.
   As with NumPy's `out=`, the result must broadcast to its shape, and be of its kind of type or a lower one. */
#define shoal_eval_into(array, ...) shoal_eval_into_bound(array, SHOAL_BOUND_(__VA_ARGS__))

/* shoal_eval_read(pointer, count, formula, variables...) is shoal_eval, shoal_read and shoal_free. */
#define shoal_eval_read(to, count, ...) \
    shoal_eval_read_bound(SHOAL_TYPE_OF(*(to)), to, count, SHOAL_BOUND_(__VA_ARGS__))

/* A name in a formula, and what it stands for. */
typedef struct shoal_binding {
    const char *name;
    shoal_value value;
} shoal_binding;

/* The functions under those macros, for names that are known only at run time. */
SHOAL_API shoal_array *shoal_eval_bound(const char *formula, int binding_count, const shoal_binding *bindings);
SHOAL_API int shoal_eval_into_bound(shoal_array *array, const char *formula, int binding_count,
                                    const shoal_binding *bindings);
SHOAL_API int shoal_eval_read_bound(shoal_type type, void *to, int64_t count, const char *formula, int binding_count,
                                    const shoal_binding *bindings);

/* Evaluates a formula with several results, such as "min(a), max(a)". `results` gets `*count` new arrays; more
   than `capacity` is an error. On failure `*count` is 0. */
#define SHOAL_MAX_RESULTS 32
SHOAL_API int shoal_eval_many(shoal_array **results, int capacity, int *count, const char *formula, int binding_count,
                              const shoal_binding *bindings);

/* The same on a device, named as for shoal_use, which decides where a formula with no arrays runs. Any that it has must
   be there. With NULL it is shoal_eval_many. */
SHOAL_API int shoal_eval_on(const char *device, shoal_array **results, int capacity, int *count, const char *formula,
                            int binding_count, const shoal_binding *bindings);

/* For arrays that are on the cpu device and will be used once: whether moving them to a GPU, evaluating there and
   reading the results back should take less time than evaluating where they are. It starts no GPU. It gives 1 or 0,
   and 0 for a formula that is wrong. */
SHOAL_API int shoal_gpu_pays(const char *formula, int binding_count, const shoal_binding *bindings);

/* Reduce along one axis (negative ones count from the last) or along SHOAL_ALL, into a new array. */
#define SHOAL_ALL INT32_MIN
SHOAL_API shoal_array *shoal_sum(const shoal_array *array, int axis);
SHOAL_API shoal_array *shoal_mean(const shoal_array *array, int axis);
SHOAL_API shoal_array *shoal_min(const shoal_array *array, int axis);
SHOAL_API shoal_array *shoal_max(const shoal_array *array, int axis);

/* The rest of this file is what the macros expand to, and is not for direct use. */
#define SHOAL_BIND_(variable) {#variable, SHOAL_VALUE(variable)},
#define SHOAL_BOUND_(...)                                        \
    SHOAL_FIRST_(__VA_ARGS__, 0), SHOAL_COUNT_(__VA_ARGS__) - 1, \
        SHOAL_LIST_(shoal_binding, SHOAL_EACH_LATER_(SHOAL_BIND_, __VA_ARGS__){NULL, shoal_value_bool(0)})

#endif
