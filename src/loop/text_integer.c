#include "loop/text_integer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "array/type.h"
#include "base/error.h"

enum { MOST_NESTING = 64 };
enum { SHIFTING, ADDING, MULTIPLYING, OPERAND };

int fail_to_read(const clause_reader *reader, const char *wanted) {
    if (reader->at.kind == LEXEME_END) return fail(SHOAL_ERROR_SYNTAX, "the clauses end where %s is needed", wanted);
    return fail(SHOAL_ERROR_SYNTAX, "the clauses need %s at `%.40s`", wanted, reader->at.start);
}

int read_argument(clause_reader *reader, const shoal_argument **found) {
    const lexeme name = reader->at;
    if (name.kind != LEXEME_NAME) return fail_to_read(reader, "a name");
    *found = NULL;
    for (const shoal_argument *own = reader->arguments; own < reader->arguments + reader->argument_count; own++) {
        if (!own->name || !lexeme_is(name, own->name)) continue;
        if (*found) return fail(SHOAL_ERROR_ARGUMENT, "two arguments are named `%s`", own->name);
        *found = own;
    }
    reader->at = lexeme_after(name);
    return *found ? 0
                  : fail(SHOAL_ERROR_ARGUMENT, "the clauses use `%.*s`, but no argument has that name", name.length,
                         name.start);
}

int read_array_argument(clause_reader *reader, const shoal_argument **found) {
    TRY(read_argument(reader, found));
    if ((*found)->array) return 0;
    if (!(*found)->data) return error_for_null_array();
    return fail(SHOAL_ERROR_TYPE, "`%s` is host memory, not an array: list it with in(), out() or inout()",
                (*found)->name);
}

int read_memory_argument(clause_reader *reader, const shoal_argument **found) {
    TRY(read_argument(reader, found));
    const shoal_argument *own = *found;
    if (own->array)
        return fail(SHOAL_ERROR_TYPE, "`%s` is an array: only in(), out(), inout() and array() can list it", own->name);
    if (!type_is_valid(own->type) || types[own->type].kind == KIND_COMPLEX)
        return fail(SHOAL_ERROR_TYPE, "`%s` needs a real type, such as SHOAL_FLOAT32, not %d", own->name,
                    (int)own->type);
    if (own->count < 0) return fail(SHOAL_ERROR_ARGUMENT, "the count of `%s` is negative", own->name);
    return own->data || !own->count ? 0 : fail(SHOAL_ERROR_ARGUMENT, "`%s` is NULL", own->name);
}

int read_number_argument(clause_reader *reader, const shoal_argument **found) {
    TRY(read_memory_argument(reader, found));
    if ((*found)->count == 1) return 0;
    return fail(SHOAL_ERROR_SHAPE, "`%s` is used as one number, but its count is %lld", (*found)->name,
                (long long)(*found)->count);
}

static int read_named_integer(clause_reader *reader, int64_t *value) {
    const shoal_argument *own;
    TRY(read_number_argument(reader, &own));
    const shoal_value given = value_load(own->type, own->data);
    if (value_store(given, SHOAL_INT64, value)) return 0;
    return fail(SHOAL_ERROR_VALUE, "`%s` is %s, but a bound or an extent needs a whole number that int64_t can hold",
                own->name, describe_value(given).string);
}

static int read_literal(clause_reader *reader, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(reader->at.start, &end, 0);
    if (errno || end + strspn(end, "uUlL") != lexeme_end(reader->at))
        return fail_to_read(reader, "a whole number that int64_t can hold");
    reader->at = lexeme_after(reader->at);
    return 0;
}

/* False if the result is undefined, or does not fit. */
static bool apply(char operation, int64_t a, int64_t b, int64_t *result) {
    switch (operation) {
    case '+': return !__builtin_add_overflow(a, b, result);
    case '-': return !__builtin_sub_overflow(a, b, result);
    case '*': return !__builtin_mul_overflow(a, b, result);
    case '<': return b >= 0 && b < 64 && !__builtin_mul_overflow(a, (uint64_t)1 << b, result);
    default:
        if (!b || (a == INT64_MIN && b == -1)) return false;
        *result = operation == '/' ? a / b : a % b;
        return true;
    }
}

static int compute(char operation, int64_t a, int64_t b, int64_t *result) {
    if (apply(operation, a, b, result)) return 0;
    return fail(SHOAL_ERROR_VALUE, "the clauses compute %lld %c%s %lld, which has no value in int64_t", (long long)a,
                operation, operation == '<' ? "<" : "", (long long)b);
}

static int read_level(clause_reader *reader, int level, int depth, int64_t *value);

static int read_operand(clause_reader *reader, int depth, int64_t *value) {
    if (depth == MOST_NESTING)
        return fail(SHOAL_ERROR_LIMIT, "an expression in the clauses nests more than %d deep", MOST_NESTING);
    if (reader->at.kind == LEXEME_NAME) return read_named_integer(reader, value);
    if (reader->at.kind == LEXEME_NUMBER) return read_literal(reader, value);
    const char sign = *reader->at.start;
    if (lexeme_take(&reader->at, "-") || lexeme_take(&reader->at, "+")) {
        TRY(read_operand(reader, depth + 1, value));
        return compute(sign, 0, *value, value);
    }
    if (!lexeme_take(&reader->at, "(")) return fail_to_read(reader, "a number");
    TRY(read_level(reader, SHIFTING, depth + 1, value));
    return lexeme_take(&reader->at, ")") ? 0 : fail_to_read(reader, "`)`");
}

static int read_level(clause_reader *reader, int level, int depth, int64_t *value) {
    static const char *const operations[] = {[SHIFTING] = "<", [ADDING] = "+-", [MULTIPLYING] = "*/%"};
    if (level == OPERAND) return read_operand(reader, depth, value);
    TRY(read_level(reader, level + 1, depth, value));
    while (reader->at.kind == LEXEME_MARK && strchr(operations[level], *reader->at.start)) {
        const char operation = *reader->at.start;
        if (operation == '<' && reader->at.start[1] != '<') return fail_to_read(reader, "one of + - * / % <<");
        reader->at = lexeme_after(operation == '<' ? lexeme_after(reader->at) : reader->at);
        int64_t right = 0;
        TRY(read_level(reader, level + 1, depth, &right));
        TRY(compute(operation, *value, right, value));
    }
    return 0;
}

int read_integer_expression(clause_reader *reader, int64_t *value) {
    *value = 0;
    return read_level(reader, SHIFTING, 0, value);
}
