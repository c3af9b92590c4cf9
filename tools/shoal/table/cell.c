#include "cell.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* "%f" spells the largest double with 315 digits, and the smallest is exact with 1075. */
enum { MOST_DIGITS = 1100, LARGEST_EXPONENT = 99999, EXACT_POWERS = 22 };
#define EXACT_INTEGERS (UINT64_C(1) << DBL_MANT_DIG)

/* digits * 10^exponent */
typedef struct numeral {
    char digits[MOST_DIGITS + 16];
    int count, exponent;
    uint64_t value; /* of the digits, unless they overflow */
    bool overflows;
} numeral;

int starts_with_word(const char *text, const char *word) {
    int length = 0;
    for (; word[length]; length++)
        if (tolower((unsigned char)text[length]) != tolower((unsigned char)word[length])) return 0;
    return length;
}

bool is_one_of(const char *text, const char *const *words) {
    for (; *words; words++)
        if (starts_with_word(text, *words) && !text[strlen(*words)]) return true;
    return false;
}

static bool take_word(const char **text, const char *word) {
    const int length = starts_with_word(*text, word);
    *text += length;
    return length;
}

/* 1 or -1, or 0 if there is no sign. U+2212 is the typographer's minus. */
static int take_sign(const char **text) {
    if (**text == '-' || **text == '+') return *(*text)++ == '-' ? -1 : 1;
    return **text == '\xE2' && take_word(text, "\xE2\x88\x92") ? -1 : 0;
}

/* Digits past the limit are left in the text, which makes it a word. */
static int take_digits(const char **text, numeral *numeral) {
    const char *next = *text;
    uint64_t value = numeral->value;
    const int before = numeral->count;
    int count = before;
    for (; is_digit(*next) && count < MOST_DIGITS; next++) {
        const unsigned digit = (unsigned)(*next - '0');
        if (count >= 19 && value > (UINT64_MAX - digit) / 10) numeral->overflows = true;
        value = value * 10 + digit;
        numeral->digits[count++] = *next;
    }
    *text = next;
    numeral->value = value;
    numeral->count = count;
    return count - before;
}

static int group_mark_length(const char *text, notation notation) {
    /* The no-break space in UTF-8 and in Latin-1, the narrow one, the thin space and the curly apostrophe. */
    static const char *const marks[] = {"\xC2\xA0", "\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "\xE2\x80\x99"};
    if (*text == ',' || *text == '.') return *text != notation.decimal;
    if ((unsigned char)*text < 0x80) return *text == '\'' || (*text == ' ' && notation.groups_with_spaces);
    for (size_t k = 0; k < sizeof marks / sizeof *marks; k++)
        if (starts_with_word(text, marks[k])) return (int)strlen(marks[k]);
    return 0;
}

/* Takes the groups of three digits that follow the first. Returns false if one has another length. */
static bool take_groups(const char **text, notation notation, numeral *numeral) {
    const char *mark = *text;
    const int length = group_mark_length(mark, notation);
    if (!length || numeral->count < 1 || numeral->count > 3 || numeral->digits[0] == '0') return true;
    while (strncmp(*text, mark, (size_t)length) == 0 && is_digit((*text)[length])) {
        *text += length;
        if (take_digits(text, numeral) != 3) return false;
    }
    return true;
}

/* Fortran writes a D where others write an E. */
static void take_exponent(const char **text, numeral *numeral) {
    if (**text != 'e' && **text != 'E' && **text != 'D') return;
    const char *next = *text + 1;
    const int sign = take_sign(&next);
    if (!is_digit(*next) || (**text == 'D' && !sign)) return;
    int size = 0;
    for (; is_digit(*next); next++)
        if (size <= LARGEST_EXPONENT) size = size * 10 + (*next - '0');
    numeral->exponent += sign < 0 ? -size : size;
    *text = next;
}

static double nearest_double(numeral *numeral) {
    static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    /* One operation on two exact doubles rounds correctly, unless it is done wider first, as on the x87. */
    const int size = abs(numeral->exponent);
    if (FLT_EVAL_METHOD == 0 && !numeral->overflows && numeral->value <= EXACT_INTEGERS && size <= EXACT_POWERS)
        return numeral->exponent < 0 ? (double)numeral->value / powers[size] : (double)numeral->value * powers[size];

    char *end = numeral->digits + numeral->count;
    *end++ = 'e';
    *end++ = numeral->exponent < 0 ? '-' : '+';
    for (int place = 1000000; place; place /= 10) *end++ = (char)('0' + size / place % 10);
    *end = 0;
    return strtod(numeral->digits, NULL);
}

static bool is_held_exactly(const numeral *integer, double nearest) {
    if (!integer->overflows) return nearest < 0x1p64 && (uint64_t)nearest == integer->value;
    char spelt[MOST_DIGITS + 1];
    snprintf(spelt, sizeof spelt, "%0*.0f", integer->count, nearest);
    return strncmp(spelt, integer->digits, (size_t)integer->count) == 0;
}

static bool take_finite(const char **text, notation notation, cell *number) {
    numeral numeral; /* clearing all its digits would take longer than reading a number */
    numeral.count = numeral.exponent = 0;
    numeral.value = numeral.overflows = 0;
    take_digits(text, &numeral);
    if (!take_groups(text, notation, &numeral)) return false;
    const char *whole_end = *text;
    if (**text == notation.decimal) {
        ++*text;
        numeral.exponent = -take_digits(text, &numeral);
        if (!numeral.exponent && notation.decimal == ',') return false; /* "1," is a number and a delimiter */
    }
    if (!numeral.count) return false;
    take_exponent(text, &numeral);

    const bool is_whole = *text == whole_end;
    number->kind = is_whole && !numeral.overflows ? CELL_INTEGER : CELL_REAL;
    number->real = nearest_double(&numeral);
    number->magnitude = numeral.value;
    number->is_too_large = number->real > DBL_MAX;
    number->is_rounded = is_whole && numeral.count > DBL_DIG && !is_held_exactly(&numeral, number->real);
    return true;
}

static bool take_real(const char **text, notation notation, cell *number) {
    const int sign = take_sign(text);
    *number = (cell){.kind = CELL_REAL};
    if (is_digit(**text) || **text == notation.decimal) {
        if (!take_finite(text, notation, number)) return false;
    } else if (take_word(text, "nan")) {
        number->real = NAN;
    } else if (take_word(text, "infinity") || take_word(text, "inf")) {
        number->real = INFINITY;
    } else {
        return false;
    }
    if (sign < 0) number->real = -number->real;
    return true;
}

/* What may follow a real number: Python's "j" or "+2j", or LabVIEW's " +2 i". */
static bool take_imaginary(const char **text, notation notation, cell *number) {
    if (take_word(text, "j")) {
        *number = (cell){CELL_COMPLEX, .imaginary = number->real, .is_too_large = number->is_too_large};
        return true;
    }
    take_word(text, " ");
    const int sign = take_sign(text);
    take_word(text, " ");
    cell part;
    if (!sign || !take_real(text, notation, &part)) return false;
    take_word(text, " ");
    *number = (cell){CELL_COMPLEX, number->real, sign < 0 ? -part.real : part.real,
                     .is_too_large = number->is_too_large || part.is_too_large};
    return take_word(text, "j") || take_word(text, "i");
}

static cell read_truth(const char *text) {
    const bool is_true = take_word(&text, "true");
    const bool is_truth = (is_true || take_word(&text, "false")) && !*text;
    return (cell){is_truth ? CELL_TRUTH : CELL_WORD, is_true, .magnitude = is_true};
}

cell cell_read(const char *text, notation notation) {
    const bool is_bracketed = *text == '('; /* NumPy's complex numbers are; an accountant's (5) stays a word */
    const char *next = text + is_bracketed;
    cell number;
    if (!take_real(&next, notation, &number)) return read_truth(text);
    if (!*next && !is_bracketed) return number;
    const bool is_complex = take_imaginary(&next, notation, &number) && strcmp(next, is_bracketed ? ")" : "") == 0;
    return is_complex ? number : (cell){.kind = CELL_WORD};
}

bool cell_is_number(const char *text, bool groups_with_spaces) {
    return cell_read(text, (notation){'.', groups_with_spaces}).kind != CELL_WORD ||
           cell_read(text, (notation){',', groups_with_spaces}).kind != CELL_WORD;
}

bool cell_is_date(const char *text) {
    const size_t digits = strspn(text, "0123456789");
    return digits && digits <= 4 && text[digits] && strchr("-/.: ", text[digits]) &&
           strpbrk(text + digits, "0123456789");
}

bool starts_with_error_value(const char *text) {
    if (starts_with_word(text, "#N/A") || starts_with_word(text, "#NV")) return !isalpha((unsigned char)text[4]);
    if (*text != '#') return false;
    const char *end = text + 1 + strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return end > text + 3 && (*end == '!' || *end == '?');
}

bool cell_looks_damaged(const char *text) {
    static const char *const absent[] = {"-", "--", "?", "na", "n/a", "n.a.", "null", "none", "missing", NULL};
    if (is_one_of(text, absent) || starts_with_error_value(text)) return true;
    const char *last_word = strrchr(text, ' ');
    if (last_word && strpbrk(last_word, ".,") && cell_is_number(last_word + 1, false)) return true;
    if (starts_with_word(text, "\xEF\xBC") && text[2] >= '\x90' && text[2] <= '\x99') return true; /* a wide digit */
    int letters = 0; /* four in a row make a phrase, such as "2024 results" */
    for (const char *next = text; *next && letters < 4; next++)
        letters = isalpha((unsigned char)*next) ? letters + 1 : 0;
    return letters < 4 && is_digit(text[strspn(text, "+-.,$(<=>~ ")]);
}
