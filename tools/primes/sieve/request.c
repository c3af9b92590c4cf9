#include "request.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "count.h"
#include "file.h"
#include "number.h"
#include "report.h"

static const uint64_t LARGEST_P = UINT64_C(1) << 62;
enum { BOX_BITS = 63, TRACKED_BITS = 34 };

const option sieve_options[] = {
    {"--k", "A:B", "the odd k from A to B, or one k; with --input, take only those in this range", NULL},
    {"--n", "A:B", "the n from A to B, or one n; likewise", NULL},
    {"--p", "A:B", "the primes from A to B; :B starts from 2, or from where the input was sieved to", NULL},
    {"--form", "FORM", "+1 (the default), -1, or twin for both at once", NULL},
    {"--input", "FILE", "take the candidates from an ABC, ABCD or NewPGen file", "-i"},
    {"--output", "FILE", "write the survivors there; it may be the input", "-o"},
    {"--format", "NAME", "abc, abcd or newpgen (default: by the output's name, else the input's, else abc)", NULL},
    {"--factors", "WHICH", "print all (the default), only the first of each candidate, or none", NULL},
    {0},
};

typedef struct choice {
    const char *name;
    int value;
} choice;

static const choice FORMS[] = {{"+1", FORM_PLUS},   {"1", FORM_PLUS},     {"-1", FORM_MINUS},
                               {"twin", FORM_TWIN}, {"twins", FORM_TWIN}, {0}};
static const choice FORMATS[] = {
    {"abc", FORMAT_ABC}, {"abcd", FORMAT_ABCD}, {"newpgen", FORMAT_NEWPGEN}, {"npg", FORMAT_NEWPGEN}, {0}};
static const choice PRINTINGS[] = {{"all", PRINT_ALL}, {"first", PRINT_FIRST}, {"none", PRINT_NONE}, {0}};

static bool choose(const choice *choices, const char *text, int *value) {
    for (; choices->name; choices++) {
        if (strcasecmp(choices->name, text) != 0) continue;
        *value = choices->value;
        return true;
    }
    return false;
}

/* Leaves `value` alone if the option is not given. */
static int read_choice(const arguments *given, const char *name, const choice *choices, const char *cure, int *value) {
    const char *const text = arguments_value(given, name);
    return !text || choose(choices, text, value) ? 0 : fail_usage("%s cannot be '%s': give %s", name, text, cure);
}

static int read_ranges(const arguments *given, region *ranges) {
    const char *const k = arguments_value(given, "--k"), *const n = arguments_value(given, "--n");
    *ranges = (region){0, UINT64_MAX, 0, LARGEST_N};
    if (k) TRY(number_read_range_u64("--k", k, 0, UINT64_MAX, &ranges->k_first, &ranges->k_last));
    if (n) TRY(number_read_range_u64("--n", n, 0, LARGEST_N, &ranges->n_first, &ranges->n_last));
    return 0;
}

static int read_box(const arguments *given, region box, form form, request *request) {
    const char *const k = arguments_value(given, "--k");
    if (!k || !arguments_value(given, "--n"))
        return fail_usage("sieve needs candidates: give both --k A:B and --n A:B, or --input FILE");
    box.k_first |= 1;
    if (box.k_first > box.k_last)
        return fail_usage("--k %s holds no odd k: halve an even k, and add 1 to n, until it is odd", k);
    box.k_last -= box.k_last % 2 == 0;
    if (region_width(&box) > (UINT64_C(1) << BOX_BITS) / region_length(&box))
        return fail_usage("--k and --n give over 2^%d candidates: split the ranges", BOX_BITS);
    request->set = set_of_box(box, form ? form : FORM_PLUS);
    return 0;
}

static int read_list(const char *path, region ranges, form form, request *request) {
    candidate_file file;
    const int status = candidates_read(path, &file);
    uint64_t kept = 0;
    for (uint64_t at = 0; !status && at < file.count; at++) {
        const candidate own = file.candidates[at];
        if (own.k >= ranges.k_first && own.k <= ranges.k_last && own.n >= ranges.n_first && own.n <= ranges.n_last)
            file.candidates[kept++] = own;
    }
    request->set = set_of_list(file.candidates, kept, form ? form : file.form ? file.form : FORM_PLUS);
    request->format = file.format;
    request->sieved_to = file.sieved_to;
    TRY(status);
    const unsigned others = form ? request->set.forms & ~(1U << form) : 0;
    if (others)
        return fail_usage("--form is %s, but %s has candidates of the form %s: leave --form out", form_name(form), path,
                          form_name((enum form)__builtin_ctz(others)));
    if (file.count && !kept) return fail_usage("%s has no candidate within --k and --n: leave them out", path);
    if (kept < file.count && file_is_same(path, request->output))
        return fail_usage("writing over %s would lose its %" PRIu64 " candidates outside --k and --n: give --output "
                          "another name",
                          path, file.count - kept);
    return 0;
}

static int read_primes(const char *text, bool has_input, request *request) {
    if (!text) return fail_usage("sieve needs primes: give --p A:B, such as --p 2:1e9");
    const char *const colon = strchr(text, ':');
    if (!colon && !has_input)
        return fail_usage("--p %s is not a range: give --p 2:%s for all the primes up to it, or A:B", text, text);
    if (colon && colon > text) {
        TRY(number_read_range_u64("--p", text, 0, LARGEST_P, &request->p_first, &request->p_last));
    } else {
        TRY(number_read_u64("--p", colon ? colon + 1 : text, 0, LARGEST_P, &request->p_last));
        request->p_first = smaller(request->sieved_to, LARGEST_P) + 1;
    }
    request->p_first = larger(request->p_first, 2);
    return 0;
}

/* A file that is sieved in place keeps its format, whatever its name. */
static int read_format(const arguments *given, request *request) {
    const char *const output = request->output;
    if (!output)
        return arguments_value(given, "--format") ? fail_usage("--format is the output's: add --output FILE") : 0;
    const char *const extension = strrchr(output, '.');
    int format = (int)request->format;
    if (extension && !file_is_same(arguments_value(given, "--input"), output)) choose(FORMATS, extension + 1, &format);
    TRY(read_choice(given, "--format", FORMATS, "abc, abcd or newpgen", &format));
    request->format = (candidate_format)format;
    if (format == FORMAT_NEWPGEN && __builtin_popcount(request->set.forms) > 1)
        return fail_usage("a NewPGen file holds one form, and the input has several: give --format abc or abcd");
    return file_check_writable(output);
}

/* The survivors would replace the factors, and factors would spoil the input. */
static int check_factor_file(const arguments *given) {
    const char *const results = arguments_value(given, "--results"), *const factors = results ? results : "/dev/stdout";
    const char *const input = arguments_value(given, "--input"), *const output = arguments_value(given, "--output");
    const char *const shared = file_is_same(factors, input) ? input : file_is_same(factors, output) ? output : NULL;
    if (!shared) return 0;
    return fail_usage("%s cannot hold both candidates and factors: send the factors to another file, or give --factors "
                      "none",
                      shared);
}

int request_read(const arguments *given, request *request) {
    const char *const input = arguments_value(given, "--input");
    int form = 0, printing = PRINT_ALL;
    region ranges;
    TRY(read_choice(given, "--form", FORMS, "+1, -1 or twin", &form));
    TRY(read_choice(given, "--factors", PRINTINGS, "all, first or none", &printing));
    TRY(read_ranges(given, &ranges));
    if (printing != PRINT_NONE) TRY(check_factor_file(given));
    *request = (struct request){.printing = (enum printing)printing, .output = arguments_value(given, "--output")};
    TRY(input ? read_list(input, ranges, (enum form)form, request) : read_box(given, ranges, (enum form)form, request));
    TRY(read_primes(arguments_value(given, "--p"), input != NULL, request));
    TRY(read_format(given, request));
    if (!request->output && printing == PRINT_ALL) return 0;
    if (request->set.count > UINT64_C(1) << TRACKED_BITS)
        return fail_usage(
            "--output and --factors keep a bit for each candidate, for 2^%d at most, and there are %" PRIu64
            ": split the ranges",
            TRACKED_BITS, request->set.count);
    return set_track(&request->set);
}
