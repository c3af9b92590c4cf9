#include "set.h"

#include <stdlib.h>

#include "count.h"
#include "report.h"

set set_of_box(region box, form form) {
    return (set){.bounds = box, .count = region_width(&box) * region_length(&box), .signs = form, .forms = 1U << form};
}

static int compare_candidates(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    const candidate x = with_odd_k(*a), y = with_odd_k(*b);
    if (x.n != y.n) return order_of(x.n, y.n);
    if (x.k != y.k) return order_of(x.k, y.k);
    return a->k != b->k ? order_of(a->k, b->k) : order_of(a->form, b->form);
}

set set_of_list(candidate *list, uint64_t count, form form) {
    if (!count) return (set){.list = list, .signs = form, .forms = 1U << form};
    qsort(list, count, sizeof *list, compare_candidates);
    set set = {.bounds = {UINT64_MAX, 0, with_odd_k(list[0]).n, with_odd_k(list[count - 1]).n}, .list = list};
    for (uint64_t at = 0; at < count; at++) {
        if (set.count && !compare_candidates(&list[set.count - 1], &list[at])) continue;
        const candidate odd = with_odd_k(list[at]);
        list[set.count++] = list[at];
        set.bounds.k_first = smaller(set.bounds.k_first, odd.k);
        set.bounds.k_last = larger(set.bounds.k_last, odd.k);
        set.signs |= odd.form;
        set.forms |= 1U << odd.form;
    }
    return set;
}

void set_free(set *set) {
    free(set->list);
    free(set->struck);
}

candidate set_at(const set *set, uint64_t index) {
    if (set->list) return set->list[index];
    const uint64_t width = region_width(&set->bounds);
    return (candidate){set->bounds.k_first + index % width * 2, (uint32_t)(set->bounds.n_first + index / width),
                       set->signs};
}

static bool is_before(candidate listed, uint64_t n, uint64_t k) {
    const candidate odd = with_odd_k(listed);
    return odd.n != n ? odd.n < n : odd.k < k;
}

/* Strides double and then halve, so that a near candidate is found in a few. */
uint64_t set_seek(const set *set, slice slice, uint64_t n, uint64_t k) {
    uint64_t at = slice.first, stride = 1;
    for (; stride <= slice.end - at && is_before(set->list[at + stride - 1], n, k); stride *= 2) at += stride;
    while (stride /= 2)
        if (stride <= slice.end - at && is_before(set->list[at + stride - 1], n, k)) at += stride;
    return at;
}

int set_track(set *set) {
    set->struck = calloc(set->count / 64 + 1, sizeof *set->struck);
    return set->struck ? 0 : fail_memory();
}

uint64_t set_count_survivors(const set *set) {
    uint64_t count = set->count;
    for (uint64_t word = 0; word <= set->count / 64; word++) count -= (uint64_t)__builtin_popcountll(set->struck[word]);
    return count;
}
