#include "cover.h"

#include <math.h>
#include <stdlib.h>

#include "count.h"
#include "report.h"
#include "tuning.h"

/* These fill in regions, and return their count, or 0 if there would be too many to be of use. */
static uint64_t each_k_of_box(const region *box, region *regions) {
    const uint64_t width = region_width(box);
    if (width > MOST_SINGLE_K) return 0;
    for (uint64_t at = 0; at < width; at++)
        regions[at] = (region){box->k_first + 2 * at, box->k_first + 2 * at, box->n_first, box->n_last};
    return width;
}

static int compare_k(const void *a, const void *b) {
    return order_of(((const region *)a)->k_first, ((const region *)b)->k_first);
}

static uint64_t each_k_of_list(const set *set, region *regions) {
    uint64_t count = 0;
    for (uint64_t index = 0; index < set->count; index++) {
        const candidate odd = with_odd_k(set->list[index]);
        const region own = {odd.k, odd.k, odd.n, odd.n};
        region *const known = bsearch(&own, regions, count, sizeof own, compare_k);
        if (known) {
            known->n_last = odd.n;
            continue;
        }
        if (count == MOST_SINGLE_K) return 0;
        regions[count++] = own;
        qsort(regions, count, sizeof own, compare_k);
    }
    return count;
}

static uint64_t each_n_of_list(const set *set, region *regions) {
    uint64_t count = 0;
    for (uint64_t index = 0; index < set->count; index++) {
        const candidate odd = with_odd_k(set->list[index]);
        if (!count || regions[count - 1].n_first != odd.n) regions[count++] = (region){odd.k, odd.k, odd.n, odd.n};
        regions[count - 1].k_last = odd.k;
    }
    return count;
}

static int make(const set *set, cover_kind kind, const region *regions, uint64_t count, cover *covers) {
    if (!count) return 0;
    cover *const cover = &covers[kind];
    *cover = (struct cover){.kind = kind,
                            .count = count,
                            .largest_residue = kind == COVER_EACH_K ? 1 : set->bounds.k_last,
                            .signs = set->signs == FORM_TWIN ? 2 : 1};
    for (const region *region = regions; region < regions + count; region++) {
        cover->length += region_length(region);
        cover->longest = larger(cover->longest, region_length(region));
        cover->area += (double)region_width(region) * (double)region_length(region);
    }
    cover->regions = shoal_create(SHOAL_UINT64, 2, (const int64_t[]){(int64_t)count, 4}, regions);
    return cover->regions ? 0 : fail_library();
}

int covers_make(const set *set, cover covers[COVER_KINDS]) {
    const uint64_t rows = set->list ? smaller(set->count, region_length(&set->bounds)) : 0;
    region *const regions = allocated(malloc(larger(rows, MOST_SINGLE_K) * sizeof *regions));
    int status = make(set, COVER_BOUNDS, &set->bounds, 1, covers);
    const uint64_t k_count = set->list ? each_k_of_list(set, regions) : each_k_of_box(&set->bounds, regions);
    if (!status) status = make(set, COVER_EACH_K, regions, k_count, covers);
    if (!status && set->list) status = make(set, COVER_EACH_N, regions, each_n_of_list(set, regions), covers);
    free(regions);
    return status;
}

void covers_free(cover covers[COVER_KINDS]) {
    for (int kind = 0; kind < COVER_KINDS; kind++) shoal_free(covers[kind].regions);
}

/* The most for which k * 2^(bits - 1) < p. */
int cover_digit_bits(const cover *cover, uint64_t p) {
    const int bits = (int)smaller((uint64_t)bit_length((p - 1) / cover->largest_residue), 32);
    return bits >= NARROWEST_DIGIT && cover->longest > 1 ? bits : 0;
}

double cover_steps(const cover *cover, uint64_t p) {
    const int bits = cover_digit_bits(cover, p);
    const double filtering = !bits ? 0 : (bits == 32 ? 1 : NARROW_STEPS) / bits;

    /* One suspect step holds up the 32 threads of its warp. */
    const double tested = !bits ? 1 : fmin(1, ldexp(32.0 * bits, -bits));
    const double starting = POWER_STEPS + (cover->kind == COVER_EACH_K ? INVERSE_STEPS : 0);
    return (double)cover->count * starting + (double)cover->length * (filtering + tested * TEST_STEPS);
}

double cover_hits(const cover *cover, uint64_t p) {
    return cover->signs * fmin((double)cover->length, cover->area / (double)p);
}

double cover_seconds(const cover *cover, uint64_t p, double speed) {
    return cover_steps(cover, p) / speed + cover_hits(cover, p) * HIT_SECONDS;
}

const cover *cover_choose(const cover covers[COVER_KINDS], uint64_t p, double speed) {
    const cover *best = &covers[COVER_BOUNDS];
    for (const cover *other = best + 1; other < covers + COVER_KINDS; other++)
        if (other->regions && cover_seconds(other, p, speed) < cover_seconds(best, p, speed)) best = other;
    return best;
}
