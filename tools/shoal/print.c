/* Each put_ function writes at `to`, and returns the end of what it wrote. */
#include "print.h"

#include <math.h>
#include <string.h>

#include "decimal.h"
#include "elements.h"
#include "report.h"

enum { TEXT_BYTES = 1 << 16 };

static char *put_bytes(char *to, const char *bytes, size_t count) { return (char *)memcpy(to, bytes, count) + count; }

static char *put_text(char *to, const char *text) { return put_bytes(to, text, strlen(text)); }

static char *put_unsigned(char *to, uint64_t number) {
    char digits[20];
    size_t first = sizeof digits;
    do digits[--first] = (char)('0' + number % 10);
    while (number /= 10);
    return put_bytes(to, digits + first, sizeof digits - first);
}

static char *put_signed(char *to, int64_t number) {
    if (number < 0) *to++ = '-';
    return put_unsigned(to, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

static char *put_zeros(char *to, int count) { return (char *)memset(to, '0', (size_t)count) + count; }

/* The digits, with a point after the first `whole` of them if any are left. */
static char *put_digits(char *to, const char *digits, int count, int whole) {
    to = put_bytes(to, digits, (size_t)whole);
    if (whole < count) *to++ = '.';
    return put_bytes(to, digits + whole, (size_t)(count - whole));
}

/* As Python's repr, less the ".0" of a whole number. */
static char *put_decimal(char *to, decimal number) {
    char digits[20];
    const int count = (int)(put_unsigned(digits, number.digits) - digits), leading = count + number.exponent - 1;
    if (leading < -4 || leading >= 16) {
        to = put_text(put_digits(to, digits, count, 1), leading < 0 ? "e-" : "e+");
        const int size = leading < 0 ? -leading : leading;
        return put_unsigned(put_zeros(to, size < 10), (uint64_t)size);
    }
    if (leading < 0) return put_digits(put_zeros(put_text(to, "0."), -leading - 1), digits, count, count);
    if (number.exponent < 0) return put_digits(to, digits, count, leading + 1);
    return put_zeros(put_digits(to, digits, count, count), number.exponent);
}

static char *put_real(char *to, double number, bool is_float) {
    if (isnan(number)) return put_text(to, "nan");
    if (signbit(number)) *to++ = '-';
    if (isinf(number)) return put_text(to, "inf");
    if (number == 0) return put_text(to, "0");
    return put_decimal(to, is_float ? decimal_of_float((float)number) : decimal_of_double(number));
}

static char *put_complex(char *to, double real, double imaginary, bool is_float) {
    to = put_real(to, real, is_float);
    if (isnan(imaginary) || !signbit(imaginary)) *to++ = '+';
    return put_text(put_real(to, imaginary, is_float), "j");
}

static char *put_element(char *to, shoal_type type, const void *elements, int64_t k) {
    const float *floats = elements;
    const double *doubles = elements;
    switch (type) {
    case SHOAL_BOOL: return put_text(to, ((const uint8_t *)elements)[k] ? "True" : "False");
    case SHOAL_INT8: return put_signed(to, ((const int8_t *)elements)[k]);
    case SHOAL_INT16: return put_signed(to, ((const int16_t *)elements)[k]);
    case SHOAL_INT32: return put_signed(to, ((const int32_t *)elements)[k]);
    case SHOAL_INT64: return put_signed(to, ((const int64_t *)elements)[k]);
    case SHOAL_UINT8: return put_unsigned(to, ((const uint8_t *)elements)[k]);
    case SHOAL_UINT16: return put_unsigned(to, ((const uint16_t *)elements)[k]);
    case SHOAL_UINT32: return put_unsigned(to, ((const uint32_t *)elements)[k]);
    case SHOAL_UINT64: return put_unsigned(to, ((const uint64_t *)elements)[k]);
    case SHOAL_FLOAT32: return put_real(to, floats[k], true);
    case SHOAL_FLOAT64: return put_real(to, doubles[k], false);
    case SHOAL_COMPLEX64: return put_complex(to, floats[2 * k], floats[2 * k + 1], true);
    case SHOAL_COMPLEX128: return put_complex(to, doubles[2 * k], doubles[2 * k + 1], false);
    case SHOAL_NO_TYPE: break;
    }
    return to;
}

value_text print_value(shoal_type type, const void *element) {
    value_text text;
    *put_element(text.string, type, element, 0) = 0;
    return text;
}

static int print_piece(open_file to, const result *array, const char *piece, int64_t start, int64_t count) {
    const shoal_type type = array->type;
    const int rank = array->rank;
    const int64_t *shape = array->shape, row_length = rank < 2 ? 1 : shape[rank - 1];
    const int64_t table_length = rank < 3 ? array->count : row_length * shape[rank - 2];
    int64_t in_row = start % row_length, in_table = start % table_length;

    char text[TEXT_BYTES + sizeof(value_text)], *end = text;
    for (int64_t k = 0; k < count; k++) {
        if (!in_table && start + k) *end++ = '\n';
        end = put_element(end, type, piece, k);
        if (++in_row == row_length) in_row = 0;
        if (++in_table == table_length) in_table = 0;
        *end++ = in_row ? ',' : '\n';
        if (end - text < TEXT_BYTES) continue;
        TRY(write_bytes(to, text, (size_t)(end - text)));
        end = text;
    }
    return write_bytes(to, text, (size_t)(end - text));
}

int print_array(open_file to, const result *array) { return elements_write(to, array, print_piece); }
