#include "plan.h"

#include "tuning.h"

static int slots(const pass *pass, int stage) {
    const int lanes_held = stage == pass->paired_stage ? 2 : 1;
    const int wanted = 2 / lanes_held * pass_length(pass) / pass->radices[stage];
    return (wanted + pass->threads - 1) / pass->threads * lanes_held;
}

int pass_held(const pass *pass) {
    int most = 0;
    for (int stage = 0; stage < STAGES; stage++) {
        const int held = pass->radices[stage] > 1 ? slots(pass, stage) * pass->radices[stage] : 0;
        if (held > most) most = held;
    }
    return most;
}

/* The lanes start half of the 128 bytes of banks apart. */
int pass_lane_pitch(const pass *pass) {
    const int banks = pass->is_whole ? 8 : 16, places = pass_length(pass) + pass_length(pass) / pass->radices[2];
    return (places + banks / 2 - 1) / banks * banks + banks / 2;
}

bool pass_teams_exchange(const pass *pass) {
    const int last_held = pass->radices[2] * (pass->paired_stage == 2 ? 2 : 1);
    return pass->radices[1] == last_held && 16 % pass->radices[2] == 0;
}

/* Beside the points there are the near roots, a strip's factors, and a vote across the group. */
static int64_t local_bytes(const pass *pass) {
    const int *radices = pass->radices;
    const int64_t others = 16 * (radices[0] * radices[1] + radices[2]) + 64 * radices[0] + 8 * pass->threads + 64;
    return (int64_t)(pass->is_whole ? 32 : 16) * pass_lane_pitch(pass) + others;
}

static bool fit(pass *pass, const card *card) {
    pass->is_whole = true;
    if (local_bytes(pass) > card->local_bytes) pass->is_whole = false;
    pass->resident_groups = pass_held(pass) <= FEW_POINTS ? RESIDENT_THREADS / pass->threads : 1;
    return local_bytes(pass) <= card->local_bytes && pass->threads <= card->largest_group;
}

static plan member_of(const family *of, int first_radix) {
    return (plan){.columns = {.radices = {of->columns[0], of->columns[1], of->columns[2]},
                              .paired_stage = 0,
                              .threads = of->column_threads,
                              .root_steps = COLUMN_ROOT_STEPS},
                  .rows = {.radices = {first_radix, of->rows[0], of->rows[1]},
                           .paired_stage = STAGES - 1,
                           .threads = of->row_threads,
                           .root_steps = ROW_ROOT_STEPS},
                  .middle = of->middle,
                  .band = of->middle > 1 ? 1 : BAND};
}

bool plan_choose(int64_t words, const card *card, plan *chosen) {
    for (const family *of = FAMILIES; of < FAMILIES + sizeof FAMILIES / sizeof *FAMILIES; of++)
        for (int first = of->least; first <= of->most; first++) {
            *chosen = member_of(of, first);
            const int64_t length = (int64_t)2 * plan_height(chosen) * plan_width(chosen);
            if (length == words && fit(&chosen->columns, card) && fit(&chosen->rows, card)) return true;
        }
    return false;
}
