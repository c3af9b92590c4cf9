#include "units.h"

#include "count.h"
#include "tuning.h"

/* Above this many candidates the weights would overflow the count of units, and are left out. */
static const uint64_t MOST_WEIGHED = UINT64_C(1) << 50;

/* The numbers from `p` that have its count of bits. Their portions are alike. */
typedef struct tier {
    uint64_t p, numbers; /* there are none past the last p */
    uint64_t slices, slice_size, portions;
    uint64_t weight; /* the units of each portion */
} tier;

static tier tier_from(const extent *extent, uint64_t p) {
    const int shift = bit_length(p / 2);
    tier tier = {.p = p,
                 .numbers = smaller(UINT64_C(2) << shift, extent->p_last + 1) - p,
                 .slice_size = UINT64_C(1) << smaller((uint64_t)shift + FACTORS_SHIFT, 63),
                 .weight = 1};
    tier.slices = divide_up(extent->candidates, tier.slice_size);
    tier.portions = tier.numbers * tier.slices;
    if (extent->candidates <= MOST_WEIGHED) tier.weight += FACTOR_UNITS * extent->candidates / tier.slices >> shift;
    return tier;
}

static tier first_tier(const extent *extent) { return tier_from(extent, extent->p_first); }
static tier next_tier(const extent *extent, tier tier) { return tier_from(extent, tier.p + tier.numbers); }

portion portion_at(const extent *extent, uint64_t index) {
    tier tier = first_tier(extent);
    for (; index >= tier.portions; tier = next_tier(extent, tier)) index -= tier.portions;
    const uint64_t place = index % tier.slices, first = place * tier.slice_size;
    const slice slice = {first, smaller(first + tier.slice_size, extent->candidates)};
    return (portion){tier.p + index / tier.slices, slice, tier.slices - place};
}

uint64_t portions_sliced(const extent *extent) {
    uint64_t count = 0;
    for (tier tier = first_tier(extent); tier.numbers && (tier.slices > 1 || tier.p == 2);
         tier = next_tier(extent, tier))
        count += tier.portions;
    return count;
}

uint64_t portions_before(const extent *extent, uint64_t unit) {
    uint64_t count = 0;
    for (tier tier = first_tier(extent); tier.numbers && unit; tier = next_tier(extent, tier)) {
        const uint64_t own = smaller(unit, tier.portions * tier.weight);
        count += divide_up(own, tier.weight);
        unit -= own;
    }
    return count;
}

uint64_t units_before(const extent *extent, uint64_t portion) {
    uint64_t count = 0;
    for (tier tier = first_tier(extent); tier.numbers && portion; tier = next_tier(extent, tier)) {
        const uint64_t own = smaller(portion, tier.portions);
        count += own * tier.weight;
        portion -= own;
    }
    return count;
}
