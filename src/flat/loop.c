/* Loops from text, over arrays or over host memory. */
#include <shoal/kernel.h>
#include <stdlib.h>

#include "flat/deputy.h"
#include "flat/names.h"
#include "kernel/lexeme.h"
#include "loop/text_role.h"

enum { HOST_OPERANDS = 3, HOST_INPUTS = 2 };

typedef struct looping {
    const char *clauses, *body, *shared;
    given_lists given;
    double *numbers; /* the given ones, to write results to */
    long long unchecked;
    shoal_argument host[HOST_OPERANDS];
    int host_count;
} looping;

/* An array that the clauses need in host memory, such as a histogram's bins, is copied there for the loop. The caller
   frees the copy. */
static int offer_array(const char *clauses, const use *own, void **copy, shoal_argument *argument) {
    if (!role_in_clauses(clauses, own->name).needs_host) {
        *argument = (shoal_argument){.name = own->name, .array = own->array};
        return 0;
    }
    *copy = malloc(array_bytes(own->array) + 1);
    *argument = (shoal_argument){own->name, own->array->type, *copy, shoal_count(own->array), NULL};
    return *copy ? shoal_read_as(own->array, SHOAL_WHOLE, argument->type, *copy, argument->count) : fail_host_memory();
}

static int store_number(const named_number *number, double *to) {
    const shoal_value value = value_load(number->type, &number->value);
    element again = {{0}};
    if (type_is_integer(number->type) && (!value_store(shoal_value_real(value_real(value)), number->type, &again) ||
                                          value_load(number->type, &again).as.integer != value.as.integer))
        return fail(SHOAL_ERROR_VALUE,
                    "the loop has run, but `%s` is %s, which a double would round: make it an array of one %s",
                    number->name, describe_value(value).string, types[number->type].name);
    *to = value_real(value);
    return 0;
}

static int run_claimed(const looping *own, names *names, void **copies) {
    shoal_argument arguments[2 * MOST_NAMES + HOST_OPERANDS];
    int count = 0;
    for (; count < names->array_count; count++)
        TRY(offer_array(own->clauses, &names->arrays[count], &copies[count], &arguments[count]));
    for (const named_number *number = names->numbers; number < names->numbers + names->number_count; number++)
        arguments[count++] = (shoal_argument){number->name, number->type, &number->value, 1, NULL};
    for (int k = 0; k < own->host_count; k++) arguments[count++] = own->host[k];

    TRY(shoal_run_loop(own->clauses, own->body, own->shared, count, arguments,
                       own->unchecked ? 0 : SHOAL_CHECK_SUBSCRIPTS));

    for (int k = 0; k < names->array_count; k++)
        if (copies[k] && names->arrays[k].writes)
            TRY(shoal_write_as(names->arrays[k].array, SHOAL_WHOLE, arguments[k].type, arguments[k].data,
                               arguments[k].count));
    for (int k = 0; k < names->number_count; k++)
        if (role_in_clauses(own->clauses, names->numbers[k].name).is_written)
            TRY(store_number(&names->numbers[k], &own->numbers[k]));
    return 0;
}

static int check_request(const looping *own) {
    TRY(lexeme_check_text(own->clauses, "a loop's list of clauses"));
    if (own->unchecked != 0 && own->unchecked != 1)
        return fail(SHOAL_ERROR_ARGUMENT, "`unchecked` is %lld: pass 0 to have subscripts checked, or 1",
                    own->unchecked);
    for (int k = 0; k < own->host_count; k++) {
        const shoal_argument *host = &own->host[k];
        TRY(check_memory(host->data, host->count, host->name));
        if (k < HOST_INPUTS && role_in_clauses(own->clauses, host->name).is_written)
            return fail(SHOAL_ERROR_LOOP, "`%s` is an input, so only in() can list it: write to `c`", host->name);
    }
    return 0;
}

static int run(void *request) {
    const looping *own = request;
    TRY(check_request(own));
    names names;
    TRY(names_read(&names, &own->given));
    for (use *array = names.arrays; array < names.arrays + names.array_count; array++)
        array->writes = role_in_clauses(own->clauses, array->name).is_written;
    claim claim;
    TRY(claim_start(&claim, names.arrays, names.array_count));
    void *copies[MOST_NAMES] = {0};
    const int status = run_claimed(own, &names, copies);
    claim_finish(&claim);
    for (int k = 0; k < names.array_count; k++) free(copies[k]);
    return status;
}

FLAT_API int shoal_flat_loop(const char *clauses, const char *body, const char *shared, const char *array_names,
                             const long long *arrays, long long array_count, const char *number_names, double *numbers,
                             long long number_count, long long unchecked) {
    const given_lists given = {array_names, arrays, array_count, number_names, numbers, number_count};
    return deputy_run(run, &(looping){clauses, body, shared, given, numbers, unchecked, .host_count = 0});
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type */
#define HOST_LOOP(name, code, real)                                                                               \
    FLAT_API int shoal_flat_loop_##name(const char *clauses, const char *body, const char *shared, const real *a, \
                                        long long a_count, const real *b, long long b_count, real *c,             \
                                        long long c_count, const char *number_names, double *numbers,             \
                                        long long number_count, long long unchecked) {                            \
        const given_lists given = {.number_names = number_names, numbers, number_count};                          \
        looping request = {clauses, body, shared, given, numbers, unchecked, .host_count = HOST_OPERANDS};        \
        request.host[0] = (shoal_argument){"a", code, a, a_count, NULL};                                          \
        request.host[1] = (shoal_argument){"b", code, b, b_count, NULL};                                          \
        request.host[2] = (shoal_argument){"c", code, c, c_count, NULL};                                          \
        return deputy_run(run, &request);                                                                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

HOST_LOOP(float32, SHOAL_FLOAT32, float)
HOST_LOOP(float64, SHOAL_FLOAT64, double)
