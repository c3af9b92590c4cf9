/* Each row at the top gets a role, until one is plainly data. A row that could be data is never passed over, unless a
   header below it shows that the table starts later. */
#include "preamble.h"

#include <string.h>

#include "message.h"

typedef enum role {
    DATA,
    HEADER,   /* a name over each column of numbers */
    TITLE,    /* any other text */
    POSSIBLE, /* data, unless a header follows */
    AMBIGUOUS /* a header, or damaged data; likewise */
} role;

typedef struct search {
    const profile *profile;
    bool has_header, is_named; /* a HEADER has been met; it has the name that the user chose */
    bool follows_closely;      /* the current row is right below the one before */
    bool trusts_title;         /* the last TITLE heads the columns, even from a distance */
    place doubtful;            /* the first POSSIBLE or AMBIGUOUS row since the header */
    role doubt;
    place lost; /* a row that counts as part of the header, but might have been data */
} search;

static role role_of_words(const reader *reader, const search *search, likeness row) {
    const bool may_be_data = search->has_header && row.labels && !row.has_units;
    if (row.fits && row.words == search->profile->numeric_count && row.words)
        return may_be_data && search->follows_closely ? DATA : HEADER;
    if (search->has_header) return may_be_data || !row.fits || !row.words ? POSSIBLE : TITLE;
    /* Such as a label with no values; or, between spaces, "New York 5" above "Paris 6". */
    return row.labels && (row.fits ? !row.words && !row.undated : has_number(reader)) ? POSSIBLE : TITLE;
}

/* Whether a line is nothing but numbers, whatever parts them. */
static bool is_numeric_line(const char *line) {
    char first[LONGEST_SHOWN] = "";
    line += strspn(line, " \t\"");
    const size_t length = strcspn(line, " \t,;|\"\n");
    if (length < sizeof first) memcpy(first, line, length);
    return cell_is_number(first, false) && line[strspn(line, "0123456789+-.eE \t,;|\"")] == '\n';
}

static role role_of(const reader *reader, const search *search, likeness row) {
    const bool is_clean = !row.words && !row.undated;
    const bool is_damaged = row.dates || (row.damaged && row.damaged == row.words && !row.undated);
    if (is_clean && row.numbers == search->profile->numeric_count) return DATA;
    if (is_clean && row.numbers) return row.starts_alike || search->has_header ? DATA : POSSIBLE;
    if (is_clean && row.dates && row.fits) return search->has_header ? DATA : POSSIBLE;
    if (!row.fits && is_numeric_line(reader->rows.place.text)) return POSSIBLE;
    if (!row.numbers && !is_damaged) return role_of_words(reader, search, row);
    if (search->has_header) return row.starts_alike || (row.fits && !row.numbers) ? DATA : POSSIBLE;
    const bool is_mostly_names = row.words > row.numbers && !row.damaged && !row.dates && !row.starts_alike;
    if (row.fits) return is_mostly_names ? HEADER : AMBIGUOUS;
    /* Such as "Rate,1000" or "5 runs of each kind", but not a row that is both ragged and damaged. */
    const bool is_prose = reader->rows.delimiter == SPACES && row.words > row.numbers;
    return !row.numbers || (!row.labels && (!row.starts_alike || is_prose)) ? TITLE : POSSIBLE;
}

void preamble_add_heading(reader *reader, place row) {
    if (reader->heading_count == MOST_HEADINGS) reader->heading_count--; /* the row nearest the data matters more */
    reader->headings[reader->heading_count++] = row;
}

static void start_header(reader *reader) {
    reader->header = reader->rows.place;
    reader->heading_count = 0;
    preamble_add_heading(reader, reader->header);
}

static void take_header(reader *reader, search *search, likeness row, bool is_named) {
    const bool goes_on =
        search->has_header && !is_named && !search->doubtful.text && (search->follows_closely || search->is_named);
    const bool may_be_data = goes_on ? !row.has_units : search->has_header && !is_named && row.labels;
    search->lost = may_be_data ? reader->rows.place : (place){NULL, 0};
    if (goes_on) preamble_add_heading(reader, reader->rows.place);
    if (!goes_on) start_header(reader);
    search->has_header = true;
    search->is_named |= is_named;
    search->doubtful.text = NULL;
}

static bool has_space_after(const char *line, char delimiter) {
    return *line && line_has(line, delimiter) && strchr(line, delimiter)[1] == ' ';
}

/* Whether the current row's delimiters are only the spaces or the commas of a sentence. */
static bool is_sentence(const rows *rows) {
    return rows->delimiter == SPACES ||
           (has_space_after(rows->place.text, rows->delimiter) && !has_space_after(rows->next.text, rows->delimiter));
}

/* A title that is split like a row may be a header with gaps. If it has too many cells or too few, the rows will be
   found ragged. */
static void take_title(reader *reader, search *search, likeness row) {
    const rows *rows = &reader->rows;
    if (search->has_header) {
        preamble_add_heading(reader, rows->place);
        if (!row.has_units) search->lost = rows->place;
        return;
    }
    const bool is_split = rows->filled > 1 && !row.numbers;
    search->trusts_title = is_split && (row.fits || (rows->delimiter != SPACES && columns_are_named_here(reader)));
    if (search->trusts_title || (is_split && !is_sentence(rows))) {
        start_header(reader);
    } else {
        reader->header.text = NULL;
        reader->heading_count = 0;
    }
    reader->title = rows->count == 1 ? rows->place : (place){NULL, 0};
}

/* Blank lines set a title apart from the table. */
static void forget_title(reader *reader, const search *search) {
    if (search->has_header || search->doubtful.text || search->trusts_title) return;
    reader->title.text = reader->header.text = NULL;
    reader->heading_count = 0;
}

/* A line of a preamble may have as many words as the table has columns. The next, which has not, gives it away. */
static bool is_more_prose(const reader *reader, const search *search, likeness row) {
    if (reader->rows.delimiter != SPACES || !search->has_header || search->is_named || row.fits) return false;
    return !search->doubtful.text && role_of(reader, &(struct search){.profile = search->profile}, row) == TITLE;
}

/* In a table of labels and values, details such as "Rows,12" look like data. Only the name that the user chose,
   turning up below them, shows that they are not. Returns whether it does, with that row current. */
static bool skip_to_name(reader *reader, const search *search, likeness row) {
    if (!reader->options.columns || search->is_named || !row.labels || row.starts_alike) return false;
    while (next_before(&reader->rows, search->profile->sample_end) &&
           !(row = profile_compare(reader, search->profile)).starts_alike)
        if (row.fits && !row.numbers && columns_are_named_here(reader)) return true;
    return false;
}

static void search_sample(reader *reader, search *search) {
    rows *rows = &reader->rows;
    reader->data = rows->next = reader->top;
    for (place last = rows->next; next_before(rows, search->profile->sample_end); last = rows->next) {
        search->follows_closely = rows->place.line == last.line;
        if (!search->follows_closely) forget_title(reader, search);
        const likeness row = profile_compare(reader, search->profile);
        if (is_more_prose(reader, search, row))
            *search = (struct search){search->profile, .lost = rows->filled > 1 ? (place){NULL, 0} : rows->place};
        role role = role_of(reader, search, row);
        const bool may_have_names =
            row.fits && rows->filled >= search->profile->used && !(role == DATA && search->is_named);
        const bool is_named =
            (may_have_names && columns_are_named_here(reader)) || (role == DATA && skip_to_name(reader, search, row));
        if (is_named) role = HEADER;
        if (role == DATA) return;
        if (role == HEADER) take_header(reader, search, row, is_named);
        if (search->doubtful.text) continue;
        if (role == TITLE) take_title(reader, search, row);
        if (role == TITLE || role == HEADER) {
            reader->data = rows->next;
        } else {
            search->doubtful = rows->place;
            search->doubt = role;
        }
    }
}

static int fail_ambiguous(reader *reader, const profile *profile, place line) {
    rows *rows = &reader->rows;
    rows->next = line;
    rows_next(rows);
    size_t k = 0;
    for (; k + 1 < rows->filled; k++) {
        const content found = content_of(reader, rows_cell(rows, k)), usual = profile->columns[k];
        if (found != NOTHING && found != usual && (usual == NUMBERS || usual == DATES)) break;
    }
    const bool is_first = line.line == reader->top.line;
    phrase skip = {""};
    if (!is_first) snprintf(skip.string, sizeof skip.string, "--skip-rows %lld and ", line.line - 1);
    return fail("%s is ambiguous: line %lld, column %zu has '%s', so the row may be a header or damaged data: give "
                "%s--header 1 if it is a header, or --header 0 if it is data",
                reader->path, line.line, k + 1, shortened(rows_cell(rows, k)).string, skip.string);
}

int preamble_find(reader *reader, const profile *profile) {
    search search = {.profile = profile};
    search_sample(reader, &search);
    if (search.doubtful.text && search.doubt == AMBIGUOUS && !reader->header.text)
        return fail_ambiguous(reader, profile, search.doubtful);
    if (search.lost.text)
        warn("%s, line %lld has no numbers ('%s'), so it is read as part of the header: give --header and the number "
             "of rows above the data to settle it",
             reader->path, search.lost.line, shortened(search.lost.text).string);
    return 0;
}
