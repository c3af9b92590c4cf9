#include "candidate_header.h"

#include <ctype.h>
#include <string.h>

#include "expression.h"

static const char BLANKS[] = " \t";

/* Spreadsheets part values by commas or semicolons. */
static const char SEPARATORS[] = " \t,;";

static bool take(const char **text, char wanted) {
    *text += strspn(*text, BLANKS);
    if (**text != wanted) return false;
    ++*text;
    return true;
}

/* A number of any length stays above every limit, and does not overflow. */
static bool take_digits(const char **text, line_value *value) {
    *text += strspn(*text, BLANKS);
    if (!isdigit((unsigned char)**text)) return false;
    for (*value = 0; isdigit((unsigned char)**text); ++*text)
        if (!(*value >> 70)) *value = *value * 10 + (**text - '0');
    return true;
}

static int take_sign(const char **text) { return take(text, '-') ? -1 : take(text, '+'); }

static bool take_term(const char **text, term *term, int *variable_count) {
    *term = (struct term){-1, 1};
    if (!take(text, '$')) return take_digits(text, &term->factor);
    if (**text < 'a' || **text >= 'a' + MOST_VARIABLES) return false;
    term->variable = *(*text)++ - 'a';
    if (term->variable >= *variable_count) *variable_count = term->variable + 1;
    return true;
}

static bool take_pattern(const char **text, pattern *pattern) {
    int *const count = &pattern->variable_count;
    *pattern = (struct pattern){.k = {-1, 1}};
    if (!take_term(text, &pattern->base, count)) return false;
    if (take(text, '*')) {
        pattern->k = pattern->base;
        if (!take_term(text, &pattern->base, count)) return false;
    }
    if (!take(text, '^') || !take_term(text, &pattern->n, count)) return false;

    /* A variable that follows directly carries its own sign. */
    const int sign = take_sign(text);
    if (!take_term(text, &pattern->c, count) || (!sign && pattern->c.variable < 0)) return false;
    if (sign < 0) pattern->c.factor *= -1;
    return true;
}

static bool terms_equal(term a, term b) { return a.variable == b.variable && a.factor == b.factor; }

static bool are_twins(const pattern *a, const pattern *b) {
    return terms_equal(a->k, b->k) && terms_equal(a->base, b->base) && terms_equal(a->n, b->n) &&
           terms_equal(a->c, (term){b->c.variable, -b->c.factor});
}

/* A comment is free text, so one that names no number says nothing. */
static uint64_t read_sieved_to(const char *comment) {
    const char *found = strstr(comment, "sieved");
    char word[64];
    if (!found || sscanf(found, "sieved%*[ \t]to%*[ \t:=p]%63[^ \t,;]", word) != 1) return 0;
    if (word[strspn(word, "0123456789.e+^_")]) return 0;
    mpz_t value;
    mpz_init(value);
    const uint64_t bound = expression_evaluate(word, value) || !mpz_fits_ulong_p(value) ? 0 : mpz_get_ui(value);
    mpz_clear(value);
    return bound;
}

static const char *read_start(const char *text, header *header) {
    char inside[128];
    int end = 0;
    if (sscanf(text, " [%127[^]]]%n", inside, &end) != 1 || !end || text[end + strspn(text + end, SEPARATORS)])
        return "an ABCD header ends with its first candidate in brackets, as in ABCD 3*2^$a-1 [1000]";
    return pattern_read_values(&header->pattern, inside, header->values);
}

static const char *read_abc(const char *text, header *header) {
    static const char *const unknown = "the expression must be k*2^n+1 or k*2^n-1, as in ABC $a*2^$b+1, or for twins "
                                       "$a*2^$b+1 & $a*2^$b-1, with no variable after $d";
    if (text[0] == '2' && isblank((unsigned char)text[1]))
        return "ABC2 gives ranges, and lists no candidates: use an ABC, ABCD or NewPGen file, or options for the "
               "ranges";
    header->format = *text == 'd' ? FORMAT_ABCD : FORMAT_ABC;
    text += *text == 'd';
    pattern *const first = &header->pattern, second;
    if (!take_pattern(&text, first) || !first->variable_count) return unknown;
    first->is_twin = take(&text, '&');
    if (first->is_twin && (!take_pattern(&text, &second) || !are_twins(first, &second))) return unknown;
    if (header->format == FORMAT_ABCD) return read_start(text, header);
    return text[strspn(text, SEPARATORS)] ? unknown : NULL;
}

/* sieved_to:letter:chain_length:base:mask. Old files have no mask. */
static const char *read_newpgen(const char *text, header *header) {
    enum { FIXED_K = 0x100, NOT_GENERALISED = 0x400 }; /* bits of the mask that change no number of ours */
    static const char *const malformed = "a NewPGen header has five fields, as in 1000000:P:1:2:1";
    line_value sieved_to, chain_length, base, mask = 0;
    if (!take_digits(&text, &sieved_to) || !take(&text, ':')) return malformed;
    text += strspn(text, BLANKS);
    const char letter = *text;
    text += letter != 0;
    if (!take(&text, ':') || !take_digits(&text, &chain_length) || !take(&text, ':') || !take_digits(&text, &base) ||
        (take(&text, ':') && !take_digits(&text, &mask)) || text[strspn(text, SEPARATORS)])
        return malformed;
    if (!mask) mask = letter == 'p' ? FORM_PLUS : letter == 'm' ? FORM_MINUS : letter == 't' ? FORM_TWIN : 0;
    mask &= ~(line_value)(FIXED_K | NOT_GENERALISED);
    if (mask < FORM_PLUS || mask > FORM_TWIN)
        return "of NewPGen's types only P, M and T are read, whose masks are 1, 2 and 3: k*2^n+1, k*2^n-1 and twins";
    header->format = FORMAT_NEWPGEN;
    header->pattern = (pattern){{0, 1}, {-1, base}, {1, 1}, {-1, mask == FORM_MINUS ? -1 : 1}, mask == FORM_TWIN, 2};
    header->sieved_to = sieved_to > UINT64_MAX ? UINT64_MAX : (uint64_t)sieved_to;
    return NULL;
}

bool is_header(const char *line) { return !strncmp(line, "abc", 3) || strchr(line, ':'); }

const char *header_read(const char *line, const char *comment, header *header) {
    *header = (struct header){.sieved_to = read_sieved_to(comment)};
    const char *const wrong = strncmp(line, "abc", 3) ? read_newpgen(line, header) : read_abc(line + 3, header);
    if (wrong) return wrong;

    /* With 2 for the base and 1 for the rest, whatever is wrong is in the header itself. */
    line_value values[MOST_VARIABLES] = {1, 1, 1, 1};
    const pattern *const pattern = &header->pattern;
    if (pattern->base.variable >= 0) values[pattern->base.variable] = 2;
    return pattern_fill(pattern, values, &(candidate){0});
}

const char *pattern_read_values(const pattern *pattern, const char *text, line_value *values) {
    static const char *const expected[] = {
        "its header calls for one whole number a line, in plain digits",
        "its header calls for two whole numbers a line, in plain digits",
        "its header calls for three whole numbers a line, in plain digits",
        "its header calls for four whole numbers a line, in plain digits",
    };
    const char *const wrong = expected[pattern->variable_count - 1];
    for (int at = 0; at < pattern->variable_count; at++) {
        const int sign = take_sign(&text);
        if (!take_digits(&text, &values[at])) return wrong;
        if (sign < 0) values[at] *= -1;
        text += strspn(text, SEPARATORS);
    }
    return *text ? wrong : NULL;
}

static line_value value_of(term term, const line_value *values) {
    return term.variable < 0 ? term.factor : term.factor * values[term.variable];
}

const char *pattern_fill(const pattern *pattern, const line_value *values, candidate *filled) {
    const line_value k = value_of(pattern->k, values), n = value_of(pattern->n, values);
    const line_value c = value_of(pattern->c, values);
    if (value_of(pattern->base, values) != 2) return "the base must be 2: other bases need another program";
    if (c != 1 && c != -1) return "the number must end in +1 or -1: others need another program";
    if (k < 1 || k > UINT64_MAX) return "k must be from 1 to 2^64-1";
    if (n < 0 || n > LARGEST_N) return "n must be from 0 to 2^31-1";
    *filled = (candidate){(uint64_t)k, (uint32_t)n, pattern->is_twin ? FORM_TWIN : c > 0 ? FORM_PLUS : FORM_MINUS};
    return NULL;
}

form pattern_form(const pattern *pattern) {
    if (pattern->is_twin) return FORM_TWIN;
    return pattern->c.variable >= 0 ? 0 : pattern->c.factor > 0 ? FORM_PLUS : FORM_MINUS;
}
