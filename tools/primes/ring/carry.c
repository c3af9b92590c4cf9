/* Each iteration carries through one chunk of words, and waits for no other. The carry across a border is estimated
   from the few sums below it, by the chunks on both sides alike. So the value is kept whatever the estimate: in the
   rare case that it is off by one, the last word of the lower chunk keeps the difference. */
#include "carry.h"

#include <shoal.h>

#include "host.h"
#include "report.h"
#include "tuning.h"

/* Sums have under 53 bits, so none reaches this far up. */
enum { REACH_BITS = 60 };

/* clang-format off */
SHOAL_SHARED(carrying,
    typedef struct carry_plan {
        int64_t k, chunk, window;
        int64_t word_of_n, unit_of_n; /* bit n is worth that much in that word */
        int32_t length, narrow, surplus, k_bits, c, addend;
    } carry_plan;

    typedef struct chain {
        int64_t carry;
        int32_t lead; /* how far the next word starts past its share of the bits, times the length */
        int32_t width; /* the last word's */
    } chain;

    static chain chain_at(carry_plan plan, int64_t word, int64_t carry) {
        const chain made = {carry, (int32_t)(word * (plan.length - plan.surplus) % plan.length), 0};
        return made;
    }

    static int32_t next_word(carry_plan plan, chain *on, int64_t sum) {
        const int is_wide = on->lead < plan.surplus;
        on->lead += (is_wide ? plan.length : 0) - plan.surplus;
        on->width = plan.narrow + is_wide;
        const int64_t half = (int64_t)1 << (on->width - 1), raised = sum + half + on->carry;
        on->carry = raised >> on->width;
        return (int32_t)((raised & (2 * half - 1)) - half);
    }

    static int64_t estimate_carry(carry_plan plan, const int64_t *sums, int64_t border) {
        chain below = chain_at(plan, border - plan.window, 0);
        for (int64_t j = border - plan.window; j < border; j++) next_word(plan, &below, sums[j]);
        return below.carry;
    }

    /* What the carry out of the top and the addend come to, in units of 2^n, is quotient * k + remainder. Each k of
       them is -c at bit 0. */
    typedef struct wrap {
        int64_t at_bit_0, at_bit_n;
    } wrap;

    static wrap wrap_round(carry_plan plan, int64_t carry) {
        const int64_t unit = (int64_t)1 << plan.k_bits, rest = carry % plan.k * unit - (int64_t)plan.c * plan.addend;
        const int64_t nearest = (rest + (rest < 0 ? -plan.k : plan.k) / 2) / plan.k;
        const wrap made = {-plan.c * (carry / plan.k * unit + nearest), rest - nearest * plan.k};
        return made;
    }

    static void carry_chunk(carry_plan plan, const int64_t *sums, int64_t start, int64_t end, int32_t *words) {
        const int64_t carry_out = estimate_carry(plan, sums, end);
        const int64_t carry_in = estimate_carry(plan, sums, start ? start : plan.length);
        const int64_t at_bit_n = end == plan.length ? wrap_round(plan, carry_out).at_bit_n * plan.unit_of_n : 0;
        chain own = chain_at(plan, start, start ? carry_in : wrap_round(plan, carry_in).at_bit_0);
        for (int64_t j = start; j < end; j++)
            words[j] = next_word(plan, &own, sums[j] + (j == plan.word_of_n ? at_bit_n : 0));
        words[end - 1] = (int32_t)(words[end - 1] + (own.carry - carry_out) * ((int64_t)1 << own.width));
    }
);
/* clang-format on */

/* A chunk is never shorter than a window, and so the last holds bit n. Every length is a multiple of 32. */
static carry_plan plan_carry(const weighting *of, int addend) {
    const int64_t n = of->bits - of->k_bits, word_of_n = n * of->length / of->bits;
    carry_plan plan = {.k = (int64_t)of->k,
                       .chunk = is_on_host() ? CPU_CHUNK : 1,
                       .word_of_n = word_of_n,
                       .unit_of_n = INT64_C(1) << (n - word_start(of, word_of_n)),
                       .length = (int32_t)of->length,
                       .narrow = (int32_t)(of->bits / of->length),
                       .surplus = (int32_t)(of->bits % of->length),
                       .k_bits = of->k_bits,
                       .c = of->c,
                       .addend = addend};
    plan.window = (REACH_BITS + plan.narrow - 1) / plan.narrow;
    while (plan.chunk < plan.window) plan.chunk *= 2;
    return plan;
}

int carry_sums(const weighting *of, const shoal_array *sums, int addend, shoal_array *words) {
    const carry_plan plan = plan_carry(of, addend);
    int failed;
    shoal_for((range(i, 0, (of->length + plan.chunk - 1) / plan.chunk), array(const int64_t, sums),
               array(int32_t, words), val_as(carry_plan, plan), uses(carrying), status(failed)),
              {
                  const int64_t start = i * plan.chunk, end = start + plan.chunk;
                  carry_chunk(plan, sums, start, end < plan.length ? end : plan.length, words);
              });
    return failed ? fail_library() : 0;
}
