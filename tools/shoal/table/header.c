/* Finds where the data start. The sample shows which columns hold numbers, and each row at the top is compared with
   that. A row that could be data is never passed over, unless a header below it shows that the table starts later. */
#include <string.h>

#include "message.h"

typedef enum content { NOTHING, NUMBERS, DATES, LABELS, CONTENT_COUNT } content;

/* What the sample's rows of numbers are like. */
typedef struct profile {
    size_t count, used, numeric_count; /* cells in a row; as far as the last that is ever filled; those of numbers */
    content *columns;
} profile;

static content content_of(const reader *reader, const char *text) {
    return is_missing(reader, text) ? NOTHING : is_number(reader, text) ? NUMBERS : cell_is_date(text) ? DATES : LABELS;
}

static bool has_number(const reader *reader) {
    for (size_t k = 0; k < reader->rows.filled; k++)
        if (content_of(reader, rows_cell(&reader->rows, k)) == NUMBERS) return true;
    return false;
}

/* The number of cells that most rows have, by Boyer and Moore's vote. Later rows weigh more, here and below. */
static size_t usual_count(reader *reader, const char *end) {
    rows *rows = &reader->rows;
    size_t count = 0;
    int lead = 0, weight = 0;
    for (rows->next = reader->top; next_before(rows, end);) {
        if (!has_number(reader)) continue;
        weight++;
        lead += rows->count == count ? weight : -weight;
        if (lead > 0) continue;
        count = rows->count;
        lead = -lead;
    }
    return count;
}

static int find_contents(reader *reader, const char *end, profile *profile) {
    rows *rows = &reader->rows;
    int(*weights)[CONTENT_COUNT] = calloc(profile->count, sizeof *weights), weight = 0;
    profile->columns = calloc(profile->count, sizeof *profile->columns);
    for (rows->next = reader->top; weights && next_before(rows, end);) {
        if (rows->count != profile->count || !has_number(reader)) continue;
        weight++;
        for (size_t k = 0; k < rows->filled; k++) weights[k][content_of(reader, rows_cell(rows, k))] += weight;
    }
    const bool has_memory = weights && profile->columns;
    for (size_t k = 0; has_memory && k < profile->count; k++) {
        weights[k][NOTHING] = 0;
        for (content content = NUMBERS; content < CONTENT_COUNT; content++)
            if (weights[k][content] > weights[k][profile->columns[k]]) profile->columns[k] = content;
        if (profile->columns[k] != NOTHING) profile->used = k + 1;
        profile->numeric_count += profile->columns[k] == NUMBERS;
    }
    free(weights);
    return has_memory ? 0 : fail_memory();
}

/* How the current row compares with the profile. */
typedef struct likeness {
    size_t numbers, words, damaged; /* in the columns of numbers; the damaged are among the words */
    size_t dates, undated;          /* in the columns of dates */
    size_t labels;
    bool fits, starts_alike, has_units;
} likeness;

static likeness compare(const reader *reader, const profile *profile) {
    const rows *rows = &reader->rows;
    likeness row = {.fits = rows->count >= profile->used && rows->filled <= profile->count};
    for (size_t k = 0; k < rows->filled && k < profile->count; k++) {
        const char *text = rows_cell(rows, k);
        const content found = content_of(reader, text), usual = profile->columns[k];
        if (found == NOTHING) continue;
        if (!k) row.starts_alike = found == usual && found != LABELS;
        if (usual == LABELS) row.labels++;
        if (usual == DATES) ++*(found == DATES ? &row.dates : &row.undated);
        if (usual != NUMBERS) continue;
        ++*(found == NUMBERS ? &row.numbers : &row.words);
        row.damaged += found != NUMBERS && cell_looks_damaged(text);
        row.has_units |= found == LABELS && (strchr("[(", *text) || strspn(text, "-=") > 2);
    }
    return row;
}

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

static role role_of(const reader *reader, const search *search, likeness row) {
    const bool is_clean = !row.words && !row.undated;
    const bool is_damaged = row.dates || (row.damaged && row.damaged == row.words && !row.undated);
    if (is_clean && row.numbers == search->profile->numeric_count) return DATA;
    if (is_clean && row.numbers) return row.starts_alike || search->has_header ? DATA : POSSIBLE;
    if (!row.numbers && !is_damaged) return role_of_words(reader, search, row);
    if (search->has_header) return row.starts_alike || (row.fits && !row.numbers) ? DATA : POSSIBLE;
    const bool is_mostly_names = row.words > row.numbers && !row.damaged && !row.dates && !row.starts_alike;
    if (row.fits) return is_mostly_names ? HEADER : AMBIGUOUS;
    /* Such as "Rate,1000" or "5 runs of each kind", but not a row that is both ragged and damaged. */
    const bool is_prose = reader->rows.delimiter == SPACES && row.words > row.numbers;
    return !row.numbers || (!row.labels && (!row.starts_alike || is_prose)) ? TITLE : POSSIBLE;
}

static void add_heading(reader *reader, place row) {
    if (reader->heading_count == MOST_HEADINGS) reader->heading_count--; /* the row nearest the data matters more */
    reader->headings[reader->heading_count++] = row;
}

static void start_header(reader *reader) {
    reader->header = reader->rows.place;
    reader->heading_count = 0;
    add_heading(reader, reader->header);
}

static void take_header(reader *reader, search *search, likeness row, bool is_named) {
    const bool goes_on =
        search->has_header && !is_named && !search->doubtful.text && (search->follows_closely || search->is_named);
    const bool may_be_data = goes_on ? !row.has_units : search->has_header && !is_named && row.labels;
    search->lost = may_be_data ? reader->rows.place : (place){NULL, 0};
    if (goes_on) add_heading(reader, reader->rows.place);
    if (!goes_on) start_header(reader);
    search->has_header = true;
    search->is_named |= is_named;
    search->doubtful.text = NULL;
}

/* A title that is split like a row may be a header with gaps. If it has too many cells or too few, the rows will be
   found ragged; but spaces, and commas before spaces, also turn up in sentences. */
static void take_title(reader *reader, search *search, likeness row) {
    const rows *rows = &reader->rows;
    if (search->has_header) {
        add_heading(reader, rows->place);
        if (!row.has_units) search->lost = rows->place;
        return;
    }
    const bool is_split = rows->filled > 1 && !row.numbers;
    search->trusts_title = is_split && (row.fits || (rows->delimiter != SPACES && columns_are_named_here(reader)));
    if (search->trusts_title ||
        (is_split && rows->delimiter != SPACES && strchr(rows->place.text, rows->delimiter)[1] != ' ')) {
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

static void search_sample(reader *reader, const char *end, search *search) {
    rows *rows = &reader->rows;
    reader->data = rows->next = reader->top;
    for (place last = rows->next; next_before(rows, end); last = rows->next) {
        search->follows_closely = rows->place.line == last.line;
        if (!search->follows_closely) forget_title(reader, search);
        const likeness row = compare(reader, search->profile);
        if (is_more_prose(reader, search, row))
            *search = (struct search){search->profile, .lost = rows->filled > 1 ? (place){NULL, 0} : rows->place};
        role role = role_of(reader, search, row);
        const bool is_named = row.fits && rows->filled >= search->profile->used &&
                              !(role == DATA && search->is_named) && columns_are_named_here(reader);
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

/* Whether the current row's numbers count up by one, as years do and the names that pandas gives by default. */
static bool counts_up(const reader *reader, double *first) {
    size_t count = 0;
    for (size_t k = 0; k < reader->rows.filled; k++) {
        const cell cell = cell_read(rows_cell(&reader->rows, k), (notation){'.', false});
        if (cell.kind == CELL_WORD && !count) continue;
        if (!count) *first = cell.real;
        if (cell.kind != CELL_INTEGER || cell.real != *first + (double)count++) return false;
    }
    return count > 1;
}

static void warn_of_numbered_header(reader *reader) {
    rows *rows = &reader->rows;
    double first, second;
    rows->next = reader->data;
    if (!rows_next_filled(rows) || !counts_up(reader, &first)) return;
    const long long line = rows->place.line;
    const bool has_corner = !*rows_cell(rows, 0);
    if (!rows_next_filled(rows) || counts_up(reader, &second)) return;
    bool has_only_fractions = true;
    for (size_t k = 0; k < rows->filled; k++) has_only_fractions &= strchr(rows_cell(rows, k), '.') != NULL;
    if ((first >= 1800 && first <= 2200) || (first == 0 && (has_corner || has_only_fractions)))
        warn("%s, line %lld is read as data, though it counts up as a header might: give --header 1 if it is one, or "
             "--header 0 if not",
             reader->path, line);
}

/* numpy.savetxt writes its header as a comment. */
static void find_names_in_comments(reader *reader, const profile *profile) {
    rows *rows = &reader->rows;
    rows->next = reader->data;
    if (!rows_next_filled(rows)) return;
    const char *end = rows->place.text;
    for (place line = reader->data; line.text < end; line = line_after(line)) {
        if (!line_is_comment(line.text)) continue;
        rows_split_line(rows, line);
        const likeness row = compare(reader, profile);
        if (!row.fits || row.numbers || (reader->heading_count && !columns_are_named_here(reader))) continue;
        reader->heading_count = 0;
        add_heading(reader, line);
    }
}

static int search_header(reader *reader, const char *end, const profile *profile) {
    search search = {.profile = profile};
    search_sample(reader, end, &search);
    if (search.doubtful.text && search.doubt == AMBIGUOUS && !reader->header.text)
        return fail_ambiguous(reader, profile, search.doubtful);
    if (search.lost.text)
        warn("%s, line %lld has no numbers ('%s'), so it is read as part of the header: give --header and the number "
             "of rows above the data to settle it",
             reader->path, search.lost.line, shortened(search.lost.text).string);
    if (!reader->heading_count) find_names_in_comments(reader, profile);
    if (!reader->heading_count) warn_of_numbered_header(reader);
    return 0;
}

/* Of the rows that the user counts, the first that is as wide as the data heads the columns. Failing that the last
   does, and the rows will be found ragged, unless spaces part the words of its names too. */
static void take_stated_header(reader *reader, const profile *profile) {
    rows *rows = &reader->rows;
    reader->data = rows->next = reader->top;
    for (long long left = reader->options.header_rows.count; left && rows_next_filled(rows); left--) {
        reader->data = rows->next;
        reader->title = rows->count == 1 ? rows->place : (place){NULL, 0};
        const bool is_last_chance = left == 1 && !reader->header.text && rows->delimiter != SPACES;
        if (!(compare(reader, profile).fits || is_last_chance) || (rows->filled < 2 && profile->used > 1)) continue;
        if (!reader->header.text) reader->header = rows->place;
        add_heading(reader, rows->place);
    }
    if (!reader->heading_count) find_names_in_comments(reader, profile);
}

/* The second row is likelier than the first to be what the user meant as numbers. */
static int fail_no_numbers(reader *reader, const char *end) {
    rows *rows = &reader->rows;
    rows->next = reader->top;
    if (!rows_next_filled(rows)) return fail("%s has no rows of numbers: check the step that wrote it", reader->path);
    if (!rows_next_filled(rows) && !rows->status)
        return fail("%s has no rows of numbers, only one of words: check the step that wrote it", reader->path);
    TRY(rows->status);
    return fail("%s has no numbers%s: line %lld is '%s': save them without units or currency signs, give --delimiter "
                "if cells are parted by something unusual, or --skip-rows if the table starts later",
                reader->path, end < rows->end ? " in its first lines" : "", rows->place.line,
                shortened(rows->place.text).string);
}

int header_find(reader *reader) {
    const char *end = sample_end(reader, reader->top);
    profile profile = {.count = usual_count(reader, end)};
    TRY(reader->rows.status);
    const bool is_stated = reader->options.header_rows.is_stated;
    if (!profile.count && !is_stated) return fail_no_numbers(reader, end);
    int status = profile.count ? find_contents(reader, end, &profile) : 0;
    if (!status && is_stated) take_stated_header(reader, &profile);
    if (!status && !is_stated) status = search_header(reader, end, &profile);
    reader->starts_with_labels = !status && profile.count && profile.columns[0] == LABELS;
    free(profile.columns);
    return status;
}
