#include "survivors.h"

#include <stdlib.h>

#include "count.h"
#include "file.h"
#include "report.h"

/* ABCD has a header for each k or for each n, whichever are fewer. */
static void put_box(const set *set, candidate_writer *writer) {
    const uint64_t width = region_width(&set->bounds), length = region_length(&set->bounds);
    writer->is_by_k = writer->format == FORMAT_ABCD && width <= length;
    const uint64_t passes = writer->is_by_k ? width : 1;
    for (uint64_t pass = 0; pass < passes; pass++)
        for (uint64_t index = pass; index < set->count; index += passes)
            if (!set_is_struck(set, index)) candidates_put(writer, set_at(set, index));
}

static int by_n_then_k(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    if ((a->form == FORM_TWIN) != (b->form == FORM_TWIN)) return order_of(a->form, b->form);
    return a->n != b->n ? order_of(a->n, b->n) : a->k != b->k ? order_of(a->k, b->k) : order_of(a->form, b->form);
}

static int by_form_then_n(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    return a->form != b->form ? order_of(a->form, b->form) : by_n_then_k(a, b);
}

static int by_form_then_k(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    return a->form != b->form || a->k == b->k ? by_form_then_n(a, b) : order_of(a->k, b->k);
}

/* Sorts for ABCD, and counts the headers that it would have. */
static uint64_t sort_under_headers(candidate *list, uint64_t count, bool is_by_k) {
    qsort(list, count, sizeof *list, is_by_k ? by_form_then_k : by_form_then_n);
    uint64_t headers = 0;
    for (uint64_t at = 0; at < count; at++)
        headers += !at || (is_by_k ? list[at].k != list[at - 1].k : list[at].n != list[at - 1].n);
    return headers;
}

static void put_list(const set *set, candidate_writer *writer) {
    candidate *const list = allocated(malloc((set_count_survivors(set) + 1) * sizeof *list));
    uint64_t count = 0;
    for (uint64_t index = 0; index < set->count; index++)
        if (!set_is_struck(set, index)) list[count++] = set->list[index];
    if (writer->format == FORMAT_ABCD) {
        const uint64_t headers_by_n = sort_under_headers(list, count, false);
        writer->is_by_k = sort_under_headers(list, count, true) <= headers_by_n;
        if (!writer->is_by_k) sort_under_headers(list, count, false);
    } else {
        qsort(list, count, sizeof *list, by_n_then_k);
    }
    for (uint64_t at = 0; at < count; at++) candidates_put(writer, list[at]);
    free(list);
}

int survivors_write(const set *set, const char *path, candidate_format format, uint64_t sieved_to) {
    replacement file;
    TRY(file_replace(path, &file));
    candidate_writer writer = {.to = file.stream,
                               .format = format,
                               .sieved_to = sieved_to,
                               .has_both_signs = set->forms & 1U << FORM_PLUS && set->forms & 1U << FORM_MINUS};
    if (set->list)
        put_list(set, &writer);
    else if (set->count)
        put_box(set, &writer);
    candidates_end(&writer, (form)__builtin_ctz(set->forms));
    return file_commit(&file, 0);
}
