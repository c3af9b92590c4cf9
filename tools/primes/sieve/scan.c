#include "scan.h"

#include <stdlib.h>

#include "count.h"
#include "report.h"
#include "scan_device.h"

static int make_room(scanner *scanner, uint64_t capacity) {
    if (!scanner->tally) scanner->tally = shoal_empty(SHOAL_UINT32, 1);
    if (!scanner->zero) scanner->zero = shoal_from(&(const uint32_t){0}, 1);
    if (capacity > scanner->capacity) {
        shoal_free(scanner->found);
        scanner->capacity = larger(capacity, smaller(2 * scanner->capacity, UINT32_MAX));
        scanner->found = shoal_empty(SHOAL_UINT64, 4 * scanner->capacity);
    }
    return scanner->tally && scanner->zero && scanner->found ? 0 : fail_library();
}

static int launch(const scanner *scanner, const cover *cover, form signs, const batch *batch) {
    const uint64_t base = batch->base, start = batch->start, count = batch->count;
    const uint64_t n_first = batch->n_first, n_last = batch->n_last;
    const uint64_t longest = smaller(cover->longest, n_last - n_first + 1);
    const double share = (double)longest * (double)cover->count * (double)count / WANTED_THREADS;
    const uint64_t pieces = divide_up(longest, larger(count_within(share, LONGEST_PIECE), SHORTEST_PIECE));
    const uint64_t piece_length = divide_up(longest, pieces);
    const int bits = cover_digit_bits(cover, batch->p);
    const int is_twin = signs == FORM_TWIN, is_minus = signs == FORM_MINUS, divides = cover->kind == COVER_EACH_K;
    const uint32_t sign = is_minus ? FORM_MINUS : FORM_PLUS, capacity = (uint32_t)scanner->capacity;
    shoal_array *const offsets = batch->offsets ? batch->offsets : scanner->zero;
    shoal_array *const regions = cover->regions, *const found = scanner->found, *const tally = scanner->tally;
    int failed;

    /* Neighbouring threads take neighbouring primes through one piece of a region. With a range for each of the three,
       batches of different shapes would compile kernels of their own. */
    shoal_for(
        (range(i, 0, cover->count * pieces * count), array(const uint32_t, offsets), array(const uint64_t, regions, 2),
         array(uint64_t, found), array(uint32_t, tally), val(base, start, count, n_first, n_last, pieces, piece_length),
         val(bits, is_twin, is_minus, divides, sign, capacity), uses(searching), status(failed)),
        {
            const uint64_t p = base + offsets[start + i % count], piece = i / count % pieces, r = i / count / pieces;
            const uint64_t k_first = regions[r][0], k_last = regions[r][1];
            const uint64_t n = (regions[r][2] > n_first ? regions[r][2] : n_first) + piece * piece_length;
            const uint64_t last = regions[r][3] < n_last ? regions[r][3] : n_last;
            const uint64_t end = n + piece_length <= last ? n + piece_length : last + 1;
            if (n >= end) continue;
            hunt own = {p, k_first % p, k_last - k_first, 0, sign, capacity, tally, found};

            /* 2^63 is a half in Montgomery's form. */
            uint64_t x = shoal_u64_montgomery_power((UINT64_C(1) << 63) % p, n, p);
            if (divides) {
                if (!own.lowest) continue;
                /* k is not in that form, so its inverse is in it twice over. */
                const uint64_t inverse = shoal_u64_montgomery_power(own.lowest, p - 2, p);
                x = shoal_u64_montgomery_multiply(x, shoal_u64_from_montgomery(inverse, p), p);
                own.single_k = own.lowest;
                own.lowest = 1;
            }
            if (!is_minus) x = p - x;
            if (bits)
                filter(&own, x, (uint32_t)n, (uint32_t)end, bits, is_twin);
            else
                test_each_n(&own, shoal_u64_from_montgomery(x, p), (uint32_t)n, (uint32_t)end, is_twin);
        });
    return failed ? fail_library() : 0;
}

int scan(scanner *scanner, const cover *cover, form signs, batch batch, hits *hits) {
    if (!batch.offsets) batch.base = batch.p, batch.count = 1;
    const double expected = cover_hits(cover, batch.p) * (double)batch.count;
    uint64_t room = 4096 + count_within(2 * expected, 4 << FACTORS_SHIFT);
    uint32_t count;

    /* If the hits do not all fit, the batch runs again with room for them. */
    do {
        count = 0;
        TRY(make_room(scanner, room));
        if (shoal_write(scanner->tally, &count, 1)) return fail_library();
        TRY(launch(scanner, cover, signs, &batch));
        if (shoal_read(scanner->tally, &count, 1)) return fail_library();
        room = count;
    } while (room > scanner->capacity);

    *hits = (struct hits){allocated(malloc((room + 1) * sizeof *hits->list)), count};
    return shoal_read_as(scanner->found, 0, SHOAL_UINT64, hits->list, 4 * (int64_t)count) ? fail_library() : 0;
}

void scanner_free(scanner *scanner) {
    shoal_free(scanner->found);
    shoal_free(scanner->tally);
    shoal_free(scanner->zero);
}
