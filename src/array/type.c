#include "array/type.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"

/* Code, NumPy's name, the dialect's, kind, C type of a part, parts. */
#define TYPE_LIST(X)                                               \
    X(SHOAL_BOOL, "bool", "b8", KIND_BOOL, uint8_t, 1)             \
    X(SHOAL_INT8, "int8", "i8", KIND_SIGNED, int8_t, 1)            \
    X(SHOAL_INT16, "int16", "i16", KIND_SIGNED, int16_t, 1)        \
    X(SHOAL_INT32, "int32", "i32", KIND_SIGNED, int32_t, 1)        \
    X(SHOAL_INT64, "int64", "i64", KIND_SIGNED, int64_t, 1)        \
    X(SHOAL_UINT8, "uint8", "u8", KIND_UNSIGNED, uint8_t, 1)       \
    X(SHOAL_UINT16, "uint16", "u16", KIND_UNSIGNED, uint16_t, 1)   \
    X(SHOAL_UINT32, "uint32", "u32", KIND_UNSIGNED, uint32_t, 1)   \
    X(SHOAL_UINT64, "uint64", "u64", KIND_UNSIGNED, uint64_t, 1)   \
    X(SHOAL_FLOAT32, "float32", "f32", KIND_REAL, float, 1)        \
    X(SHOAL_FLOAT64, "float64", "f64", KIND_REAL, double, 1)       \
    X(SHOAL_COMPLEX64, "complex64", "c64", KIND_COMPLEX, float, 2) \
    X(SHOAL_COMPLEX128, "complex128", "c128", KIND_COMPLEX, double, 2)

#define FACTS(code, name, spelling, kind, part, parts) [code] = {name, spelling, kind, (parts) * sizeof(part)},
const type_facts types[TYPES] = {TYPE_LIST(FACTS)};

const char *shoal_type_name(shoal_type type) { return type_is_valid(type) ? types[type].name : NULL; }
size_t shoal_type_size(shoal_type type) { return type_is_valid(type) ? (size_t)types[type].size : 0; }

int type_check(shoal_type type) {
    return type_is_valid(type)
               ? 0
               : fail(SHOAL_ERROR_ARGUMENT, "%d is not a type: pass one such as SHOAL_FLOAT32", (int)type);
}

shoal_type type_with(kind kind, int size) {
    for (shoal_type type = SHOAL_BOOL; type_is_valid(type); type++)
        if (types[type].kind == kind && types[type].size == size) return type;
    return SHOAL_NO_TYPE;
}

shoal_type type_of_parts(shoal_type type) {
    return types[type].kind == KIND_COMPLEX ? type_with(KIND_REAL, types[type].size / 2) : type;
}

shoal_type type_promote(shoal_type a, shoal_type b) {
    if (types[a].kind > types[b].kind) return type_promote(b, a);
    if (types[a].kind == KIND_BOOL) return b;

    /* An integer needs twice its size in a higher kind, which has a sign or an exponent to hold as well. */
    int size = types[a].size;
    if (types[a].kind != types[b].kind) {
        if (type_is_integer(a)) size *= 2;
        if (size > 8 && types[b].kind == KIND_SIGNED) return SHOAL_FLOAT64;
        if (size > 8) size = 8;
        if (types[b].kind == KIND_COMPLEX) size *= 2;
    }
    return size > types[b].size ? type_with(types[b].kind, size) : b;
}

static shoal_value make_value(kind kind, int64_t bits, double real, double imaginary) {
    switch (kind) {
    case KIND_BOOL: return shoal_value_bool(bits != 0);
    case KIND_REAL: return shoal_value_real(real);
    case KIND_COMPLEX: return shoal_value_complex(real, imaginary);
    default: return kind == KIND_UNSIGNED && bits < 0 ? shoal_value_unsigned((uint64_t)bits) : shoal_value_signed(bits);
    }
}

#define LOAD(code, name, spelling, kind, part, parts)                                                         \
    case code: {                                                                                              \
        part both[2] = {0};                                                                                   \
        memcpy(both, from, (parts) * sizeof(part));                                                           \
        return make_value(kind, (kind) < KIND_REAL ? (int64_t)both[0] : 0, (double)both[0], (double)both[1]); \
    }

shoal_value value_load(shoal_type type, const void *from) {
    switch (type) {
        TYPE_LIST(LOAD)
    default: return shoal_value_signed(0);
    }
}

shoal_type value_type(shoal_value number) {
    if (number.kind == SHOAL_VALUE_BOOL) return SHOAL_BOOL;
    if (number.kind >= SHOAL_VALUE_REAL) return number.kind == SHOAL_VALUE_REAL ? SHOAL_FLOAT64 : SHOAL_COMPLEX128;
    return number.kind == SHOAL_VALUE_UNSIGNED && number.as.integer < 0 ? SHOAL_UINT64 : SHOAL_INT64;
}

double value_real(shoal_value value) {
    if (value.kind >= SHOAL_VALUE_REAL) return value.as.parts[0];
    return value.kind == SHOAL_VALUE_UNSIGNED ? (double)(uint64_t)value.as.integer : (double)value.as.integer;
}

/* Turns `value` into an integer, if it is one that the type can hold. */
static bool fits_integer(shoal_value *value, shoal_type type) {
    if (value->kind >= SHOAL_VALUE_REAL) {
        const double real = value->as.parts[0];
        if (!(real >= -0x1p63 && real < 0x1p64)) return false;
        *value = real < 0 ? shoal_value_signed((int64_t)real) : shoal_value_unsigned((uint64_t)real);
        if (value_real(*value) != real) return false;
    }
    const int bits = type == SHOAL_BOOL ? 1 : 8 * types[type].size - (types[type].kind == KIND_SIGNED);
    const uint64_t highest = UINT64_MAX >> (64 - bits), pattern = (uint64_t)value->as.integer;
    if (value->kind != SHOAL_VALUE_UNSIGNED && value->as.integer < 0)
        return types[type].kind == KIND_SIGNED && ~pattern <= highest;
    return pattern <= highest;
}

#define STORE(code, name, spelling, kind_, part, parts_)                                                              \
    case code: {                                                                                                      \
        part both[2] = {0, (part)imaginary};                                                                          \
        if (value.kind >= SHOAL_VALUE_REAL)                                                                           \
            both[0] = (part)value.as.parts[0];                                                                        \
        else                                                                                                          \
            both[0] = value.kind == SHOAL_VALUE_UNSIGNED ? (part)(uint64_t)value.as.integer : (part)value.as.integer; \
        memcpy(to, both, (parts_) * sizeof(part));                                                                    \
        return true;                                                                                                  \
    }

bool value_store(shoal_value value, shoal_type type, void *to) {
    const double imaginary = value.kind == SHOAL_VALUE_COMPLEX ? value.as.parts[1] : 0;
    if (imaginary != 0 && types[type].kind != KIND_COMPLEX) return false;
    if (types[type].kind < KIND_REAL && !fits_integer(&value, type)) return false;
    switch (type) {
        TYPE_LIST(STORE)
    default: return false;
    }
}

value_text describe_value(shoal_value value) {
    value_text result;
    if (value.kind == SHOAL_VALUE_COMPLEX)
        snprintf(result.string, sizeof result.string, "%g%+gj", value.as.parts[0], value.as.parts[1]);
    else if (value.kind == SHOAL_VALUE_REAL)
        snprintf(result.string, sizeof result.string, "%.17g", value.as.parts[0]);
    else if (value.kind == SHOAL_VALUE_UNSIGNED)
        snprintf(result.string, sizeof result.string, "%llu", (unsigned long long)value.as.integer);
    else
        snprintf(result.string, sizeof result.string, "%lld", (long long)value.as.integer);
    return result;
}
