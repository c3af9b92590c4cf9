#include "factors.h"

#include <inttypes.h>
#include <stdlib.h>

#include <shoal/big.h>

#include "count.h"
#include "report.h"

typedef struct gathering {
    const set *set;
    slice slice;
    bool skips_struck;
    factors *factors;
    uint64_t p, n, power; /* the latest 2^n mod p, which the next factor often shares or is near */
} gathering;

static uint64_t power_of_two(gathering *gathering, uint64_t n, uint64_t p) {
    if (p != gathering->p || n < gathering->n)
        gathering->power = shoal_u64_power_mod(2, n, p);
    else if (n > gathering->n)
        gathering->power = shoal_u64_multiply_mod(gathering->power, shoal_u64_power_mod(2, n - gathering->n, p), p);
    gathering->p = p;
    gathering->n = n;
    return gathering->power;
}

static int add_factor(gathering *gathering, const hit *hit, uint64_t index, uint64_t k) {
    if (gathering->skips_struck && set_is_struck(gathering->set, index)) return 0;
    const uint64_t p = hit->p, n = hit->n;
    const bool is_minus = hit->sign == FORM_MINUS;
    if (shoal_u64_multiply_mod(k, power_of_two(gathering, n, p), p) != (is_minus ? 1 : p - 1))
        return fail("the device said that %" PRIu64 " divides %" PRIu64 "*2^%" PRIu64 "%s, which is false: it is "
                    "faulty, or too hot or overclocked, and may have missed factors too",
                    p, k, n, form_name((form)hit->sign));
    if (n < 64 && k <= (is_minus ? p + 1 : p - 1) >> n) return 0; /* the number is p, or 0 */

    factors *const factors = gathering->factors;
    if (factors->count == factors->capacity) {
        factors->capacity = larger(2 * factors->capacity, 1024);
        factors->list = allocated(realloc(factors->list, factors->capacity * sizeof *factors->list));
    }
    factors->list[factors->count++] = (factor){p, 2 * index + is_minus};
    return 0;
}

/* How far above k the next number with the hit's residue is. */
static uint64_t gap_to_residue(const hit *hit, uint64_t k) {
    return shoal_u64_subtract_mod(hit->residue, k % hit->p, hit->p);
}

/* Odd k with one residue are p columns apart, and 2 divides them all. */
static int add_from_box(gathering *gathering, const hit *hit) {
    const region *const box = &gathering->set->bounds;
    if (hit->n < box->n_first || hit->n > box->n_last || !(hit->sign & gathering->set->signs)) return 0;
    const uint64_t width = region_width(box), row = (hit->n - box->n_first) * width;
    const uint64_t first = larger(row, gathering->slice.first), end = smaller(row + width, gathering->slice.end);
    if (first >= end) return 0;
    const uint64_t gap = gap_to_residue(hit, box->k_first + 2 * (first - row)), stride = hit->p == 2 ? 1 : hit->p;
    for (uint64_t index = first + (gap % 2 ? gap + hit->p : gap) / 2; index < end; index += stride)
        TRY(add_factor(gathering, hit, index, box->k_first + 2 * (index - row)));
    return 0;
}

/* It leaps to the next k with the residue, so it costs no more than the row's candidates, nor than such k. */
static int add_from_list(gathering *gathering, const hit *hit) {
    const set *const set = gathering->set;
    slice rest = gathering->slice;
    for (uint64_t k = hit->residue; (rest.first = set_seek(set, rest, hit->n, k)) < rest.end; rest.first++) {
        const candidate next = with_odd_k(set->list[rest.first]);
        const uint64_t gap = gap_to_residue(hit, next.k);
        if (next.n != hit->n || __builtin_add_overflow(next.k, gap, &k)) break;
        if (!gap && next.form & hit->sign) TRY(add_factor(gathering, hit, rest.first, k));
    }
    return 0;
}

static int compare_hits(const void *left, const void *right) {
    const hit *a = left, *b = right;
    return a->p != b->p ? order_of(a->p, b->p) : a->n != b->n ? order_of(a->n, b->n) : order_of(a->sign, b->sign);
}

static int compare_places(const void *a, const void *b) {
    return order_of(((const factor *)a)->place, ((const factor *)b)->place);
}

int factors_from_hits(const set *set, slice slice, bool skips_struck, hits *hits, factors *factors) {
    if (!hits->count) return 0;
    gathering gathering = {.set = set, .slice = slice, .skips_struck = skips_struck, .factors = factors};
    qsort(hits->list, hits->count, sizeof *hits->list, compare_hits);
    uint64_t row_start = factors->count;
    for (const hit *hit = hits->list; hit < hits->list + hits->count; hit++) {
        const bool shares_row = hit > hits->list && hit[-1].p == hit->p && hit[-1].n == hit->n;
        if (shares_row && hit[-1].sign == hit->sign) continue;
        if (!shares_row) row_start = factors->count;
        TRY(set->list ? add_from_list(&gathering, hit) : add_from_box(&gathering, hit));

        /* Slices cut rows, so the two signs are merged: the order must not depend on where the cuts fall. */
        if (shares_row && factors->count > row_start)
            qsort(factors->list + row_start, factors->count - row_start, sizeof *factors->list, compare_places);
    }
    return 0;
}

hits hits_of_two(void) {
    hit *const list = allocated(malloc(2 * sizeof *list));
    list[0] = (hit){2, 0, FORM_PLUS, 1};
    list[1] = (hit){2, 0, FORM_MINUS, 1};
    return (hits){list, 2};
}
