/* The comma in a line such as 1,234 may part two columns, mark decimals or group thousands. */
#include <string.h>

#include "message.h"

#define CURE \
    "give --delimiter comma for two columns, --decimal comma for decimal commas, or --thousands comma for thousands"

static int fail_ambiguous(const reader *reader, place line) {
    return fail("%s is ambiguous: line %lld is '%s', which may be one number or two: " CURE, reader->path, line.line,
                shortened(line.text).string);
}

/* Most lines are one number without a comma. */
static int check_single_column(reader *reader) {
    rows *rows = &reader->rows;
    if (!strchr(reader->data.text, ',')) return 0;
    for (rows->next = reader->data; rows_next_filled(rows);) {
        const char *text = rows_cell(rows, 0);
        if (!strchr(text, ',') || !is_number(reader, text) || line_has(rows->place.text, '"')) continue;
        return fail("%s is ambiguous: line %lld, column 1 has '%s', which is a ragged row or one number: correct it, "
                    "or give --decimal comma for decimal commas or --thousands comma for thousands",
                    reader->path, rows->place.line, shortened(text).string);
    }
    return 0;
}

/* What follows the commas, where every line would also be one number. */
typedef struct tails {
    bool all_have_three_digits, all_are_scientific, all_are_as_long, all_are_grouped;
    bool any_starts_with_zero, any_ends_with_zero, any_is_like_a_fraction;
    size_t length;
} tails;

static void add_tail(tails *tails, const char *tail, bool is_grouped) {
    const size_t digits = strspn(tail, "0123456789");
    if (!tails->length) tails->length = digits;
    tails->all_have_three_digits &= digits == 3 && !tail[digits];
    tails->all_are_scientific &= tail[digits] == 'E';
    tails->all_are_as_long &= digits == tails->length;
    tails->all_are_grouped &= is_grouped;
    tails->any_starts_with_zero |= digits > 1 && *tail == '0';
    tails->any_ends_with_zero |= tail[digits - 1] == '0';
    tails->any_is_like_a_fraction |= !tail[digits] && (digits > 1 ? tail[digits - 1] != '0' : *tail == '5');
}

/* Returns false unless each line of the sample is a number with one comma. */
static bool find_tails(reader *reader, tails *tails, place *first) {
    rows *rows = &reader->rows;
    const char *end = sample_end(reader, reader->data);
    *tails = (struct tails){true, true, true, true, .length = 0};
    for (place line = reader->data; line.text < end; line = line_after(line)) {
        rows_split_line(rows, line);
        if (!rows->filled || line_is_comment(line.text)) continue;
        const char *text = rows_cell(rows, 0), *comma = strchr(text, ',');
        if (!comma || comma == text || !is_digit(comma[1]) || strchr(comma + 1, ',')) return false;
        if (!is_number(reader, text) || line_has(line.text, '"')) return false;
        if (!tails->length) *first = line;
        add_tail(tails, comma + 1, cell_read(text, (notation){'.', false}).kind != CELL_WORD);
    }
    return tails->length;
}

/* 1,2 and 3,4 must be two columns, as shoal prints them. The more the lines look like decimals, the louder we are. */
static int check_pairs(reader *reader) {
    tails tails;
    place first = reader->data;
    rows_use(&reader->rows, WHOLE_LINES);
    const bool are_numbers = find_tails(reader, &tails, &first);
    rows_use(&reader->rows, ',');
    if (!are_numbers) return 0;
    const bool has_one_format = tails.all_are_as_long || !tails.any_ends_with_zero;
    const bool are_like_decimals = (tails.any_is_like_a_fraction && has_one_format) || tails.all_are_grouped;
    if (tails.all_have_three_digits || tails.all_are_scientific || tails.any_starts_with_zero ||
        (are_like_decimals && reader->title.text))
        return fail_ambiguous(reader, first);
    if (are_like_decimals || reader->title.text)
        warn("%s is read as two columns, though line %lld ('%s') and the rest may be one number each: " CURE,
             reader->path, first.line, shortened(first.text).string);
    return 0;
}

int commas_check(reader *reader) {
    const table_options *options = &reader->options;
    if (options->delimiter || options->has_commas_in_numbers) return 0;
    if (reader->rows.delimiter == WHOLE_LINES) return check_single_column(reader);
    return reader->rows.delimiter == ',' && !reader->heading_count ? check_pairs(reader) : 0;
}
