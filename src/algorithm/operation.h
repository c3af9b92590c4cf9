/* Element-wise operations. A new one is one row of OPERATIONS. */
#ifndef ALGORITHM_OPERATION_H
#define ALGORITHM_OPERATION_H

#include "array/type.h"
#include "base/text.h"

/* How an operation's types follow from its operands' common type. */
typedef enum type_rule {
    KEEPS_TYPE,
    BOOL_AS_INT8,
    INTEGERS_AS_FLOAT64,
    GIVES_BOOL,
    GIVES_REAL /* a complex operand gives the type of its parts */
} type_rule;

/* Code, NumPy's name, operands, rule, then the code for bool, unsigned, signed, real and complex operands `a` and `b`:
   NULL where NumPy has none. WRAP(x) makes an integer unsigned, so that overflow wraps. OF(name) is a function of
   integer.cl, real.cl or complex.cl in the operands' type. */
/* clang-format off */
#define EVERY(code) code, code, code, code
#define WHOLE(code) code, code
#define OPERATIONS(X) \
    X(ADD, "add", 2, KEEPS_TYPE, "a | b", WHOLE("WRAP(a) + WRAP(b)"), "a + b", "OF(add)(a, b)") \
    X(SUBTRACT, "subtract", 2, KEEPS_TYPE, NULL, WHOLE("WRAP(a) - WRAP(b)"), "a - b", "OF(subtract)(a, b)") \
    X(MULTIPLY, "multiply", 2, KEEPS_TYPE, "a & b", WHOLE("WRAP(a) * WRAP(b)"), "a * b", "OF(multiply)(a, b)") \
    X(DIVIDE, "divide", 2, INTEGERS_AS_FLOAT64, NULL, WHOLE(NULL), "a / b", "OF(divide)(a, b)") \
    X(FLOOR_DIVIDE, "floor_divide", 2, BOOL_AS_INT8, NULL, "b ? a / b : 0", "OF(floor_divide)(a, b)", \
      "OF(floor_divide)(a, b)", NULL) \
    X(REMAINDER, "remainder", 2, BOOL_AS_INT8, NULL, "b ? a % b : 0", "OF(remainder)(a, b)", \
      "OF(remainder)(a, b)", NULL) \
    X(POWER, "power", 2, BOOL_AS_INT8, NULL, WHOLE("OF(power)(a, b)"), "MATH2(pow, a, b)", "OF(power)(a, b)") \
    X(SQRT, "sqrt", 1, KEEPS_TYPE, NULL, WHOLE(NULL), "MATH1(sqrt, a)", "OF(sqrt)(a)") \
    X(NEGATIVE, "negative", 1, KEEPS_TYPE, NULL, WHOLE("-WRAP(a)"), "-a", "OF(make)(-a.re, -a.im)") \
    X(POSITIVE, "positive", 1, KEEPS_TYPE, NULL, EVERY("a")) \
    X(ABSOLUTE, "abs", 1, GIVES_REAL, "a", "a", "a < 0 ? -WRAP(a) : WRAP(a)", "MATH1(fabs, a)", \
      "MATH2(hypot, a.re, a.im)") \
    X(MINIMUM, "minimum", 2, KEEPS_TYPE, "a & b", WHOLE("a < b ? a : b"), "a < b | a != a ? a : b", \
      "OF(keeps)(a, b, OF(less)(b, a))") \
    X(MAXIMUM, "maximum", 2, KEEPS_TYPE, "a | b", WHOLE("a > b ? a : b"), "a > b | a != a ? a : b", \
      "OF(keeps)(a, b, OF(less)(a, b))") \
    X(LESS, "less", 2, GIVES_BOOL, EVERY("a < b"), "OF(less)(a, b)") \
    X(LESS_EQUAL, "less_equal", 2, GIVES_BOOL, EVERY("a <= b"), "OF(less)(a, b) || OF(equal)(a, b)") \
    X(GREATER, "greater", 2, GIVES_BOOL, EVERY("a > b"), "OF(less)(b, a)") \
    X(GREATER_EQUAL, "greater_equal", 2, GIVES_BOOL, EVERY("a >= b"), "OF(less)(b, a) || OF(equal)(a, b)") \
    X(EQUAL, "equal", 2, GIVES_BOOL, EVERY("a == b"), "OF(equal)(a, b)") \
    X(NOT_EQUAL, "not_equal", 2, GIVES_BOOL, EVERY("a != b"), "!OF(equal)(a, b)") \
    X(AND, "bitwise_and", 2, KEEPS_TYPE, "a & b", WHOLE("a & b"), NULL, NULL) \
    X(OR, "bitwise_or", 2, KEEPS_TYPE, "a | b", WHOLE("a | b"), NULL, NULL) \
    X(XOR, "bitwise_xor", 2, KEEPS_TYPE, "a ^ b", WHOLE("a ^ b"), NULL, NULL) \
    X(INVERT, "invert", 1, KEEPS_TYPE, "!a", WHOLE("~a"), NULL, NULL)
/* clang-format on */

#define OPERATION_CODE(code, ...) OP_##code,
typedef enum operation { OPERATIONS(OPERATION_CODE) OPERATION_COUNT, OP_CAST, OP_ARRAY, OP_NUMBER } operation;

typedef struct operation_facts {
    const char *name;
    int arity;
    type_rule rule;
    const char *code[KINDS];
} operation_facts;

extern const operation_facts operations[OPERATION_COUNT];

/* Writes `result name(type a[, type b])` for an operation or for OP_CAST. `helped` has a bit for each type whose
   helpers the source holds already; start it at 0. */
void operation_write(text *source, const char *name, operation operation, shoal_type type, shoal_type result,
                     unsigned *helped);

#endif
