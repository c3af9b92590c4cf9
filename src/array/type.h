/* Element types, and single values of any of them. */
#ifndef ARRAY_TYPE_H
#define ARRAY_TYPE_H

#include <shoal/types.h>
#include <stdbool.h>

/* In the order of NumPy's "same kind" casts: a kind may become any later one. */
typedef enum kind { KIND_BOOL, KIND_UNSIGNED, KIND_SIGNED, KIND_REAL, KIND_COMPLEX, KINDS } kind;

typedef struct type_facts {
    const char *name, *spelling; /* NumPy's, and the dialect's */
    kind kind;
    int size;
} type_facts;

enum { TYPES = SHOAL_COMPLEX128 + 1 };
extern const type_facts types[TYPES];

static inline bool type_is_valid(shoal_type type) { return type > SHOAL_NO_TYPE && (int)type < TYPES; }
static inline bool type_is_integer(shoal_type type) {
    return types[type].kind == KIND_SIGNED || types[type].kind == KIND_UNSIGNED;
}
static inline bool type_is_double(shoal_type type) { return type == SHOAL_FLOAT64 || type == SHOAL_COMPLEX128; }
shoal_type type_with(kind kind, int size);

/* Fails unless what a caller has passed is a type. */
int type_check(shoal_type type);

/* The type of a complex type's parts; any other type itself. */
shoal_type type_of_parts(shoal_type type);

/* NumPy's result_type. */
shoal_type type_promote(shoal_type a, shoal_type b);

/* Room for one element of any type. */
typedef struct element {
    _Alignas(8) unsigned char bytes[16];
} element;

/* An element as a value, exactly. Integers are SIGNED unless they exceed INT64_MAX. */
shoal_value value_load(shoal_type type, const void *from);

/* Stores a number as an element. False if it does not fit: reals round, but integers are exact. */
bool value_store(shoal_value value, shoal_type type, void *to);
static inline bool value_fits(shoal_value value, shoal_type type) { return value_store(value, type, &(element){{0}}); }

/* The type that NumPy gives a number alone. */
shoal_type value_type(shoal_value number);

/* The real part of a number, rounded to double. */
double value_real(shoal_value value);

typedef struct value_text {
    char string[64];
} value_text;
value_text describe_value(shoal_value value);

#endif
