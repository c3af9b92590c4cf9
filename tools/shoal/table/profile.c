#include "profile.h"

#include <string.h>

content content_of(const reader *reader, const char *text) {
    return is_missing(reader, text) ? NOTHING : is_number(reader, text) ? NUMBERS : cell_is_date(text) ? DATES : LABELS;
}

bool has_number(const reader *reader) {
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

static int find_contents(reader *reader, profile *profile) {
    rows *rows = &reader->rows;
    int(*weights)[CONTENT_COUNT] = calloc(profile->count, sizeof *weights), weight = 0;
    profile->columns = calloc(profile->count, sizeof *profile->columns);
    for (rows->next = reader->top; weights && next_before(rows, profile->sample_end);) {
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

int profile_make(reader *reader, profile *profile) {
    *profile = (struct profile){.sample_end = sample_end(reader, reader->top)};
    profile->count = usual_count(reader, profile->sample_end);
    TRY(reader->rows.status);
    return profile->count ? find_contents(reader, profile) : 0;
}

likeness profile_compare(const reader *reader, const profile *profile) {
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
