#include "big/batch_teams.h"

#include <string.h>

#include "base/integer.h"
#include "big/batch_tuning.h"
#include "device/launch.h"
#include "dialect/prelude.h"

EMBEDDED(warp);
EMBEDDED(batch_plan);
EMBEDDED(batch_team);
EMBEDDED(batch_digit);
EMBEDDED(batch_montgomery);
EMBEDDED(batch_power_gpu);

enum { MOST_MEMBERS = 32 };

static bool multiplies_doubles(const device *device) {
    const char *chosen = system_setting("SHOAL_FAST_DOUBLES");
    return chosen ? device->has_doubles && strcmp(chosen, "0") != 0 : device->has_fast_doubles;
}

/* The smallest team that can hold a number is the most efficient. Larger ones let a few rows fill the card. */
team_form team_form_for(const batch_job *job) {
    team_form form = {multiplies_doubles(job->device) ? DOUBLE_DIGIT_BITS : INTEGER_DIGIT_BITS, 1, 0};
    const int64_t digits = divide_up(32 * job->words + 2, form.digit_bits);
    const int64_t threads = (int64_t)job->device->processors * BUSY_THREADS;
    while (divide_up(digits, form.members) > most_digits(form)) form.members *= 2;
    while (job->rows * form.members < threads && form.members < MOST_MEMBERS &&
           divide_up(digits, 2 * (int64_t)form.members) >= FEWEST_DIGITS)
        form.members *= 2;
    form.digits = (int)divide_up(digits, form.members);
    return form;
}

static int radix_bits(team_form form) { return form.digit_bits * form.members * form.digits; }
static int seed_squarings(team_form form) { return __builtin_ctz((unsigned)radix_bits(form)); }
int team_seed_exponent(team_form form) { return radix_bits(form) + (radix_bits(form) >> seed_squarings(form)); }

static int write_kernel(const device *device, const void *context, text *source) {
    const team_form *form = context;
    prelude_write(device, source);
    text_print(source, "#define GROUP %d\n#define SHOAL_RESIDENT_GROUPS %d\n", TEAM_GROUP, resident_groups(*form));
    text_print(source, "#define DIGIT_BITS %d\n#define TEAM %d\n#define DIGITS %d\n", form->digit_bits, form->members,
               form->digits);
    text_print(source, "#define SEED_SQUARINGS %d\n", seed_squarings(*form));
    if (device->has_warps) text_add(source, warp_code);
    text_print(source, "%s%s%s%s%s", batch_plan_code, batch_team_code, batch_digit_code, batch_montgomery_code,
               batch_power_gpu_code);
    return 0;
}

/* The width that needs the fewest products: one for each entry of the table, and one for each window. */
static int best_window_bits(int exponent_bits) {
    int bits = 1;
    while (bits < MOST_WINDOW_BITS &&
           (2 << bits) + divide_up(exponent_bits, bits + 1) < (1 << bits) + divide_up(exponent_bits, bits))
        bits++;
    return bits;
}

/* How the rows and their steps are cut into launches. */
typedef struct cut {
    int64_t groups, group_bytes;
    int steps, all_steps;
} cut;

static cut choose_cut(const batch_job *job, team_form form, const batch_plan *plan) {
    const int entries = 1 << plan->window_bits, teams = TEAM_GROUP / form.members, digits = form.members * form.digits;
    cut cut = {.group_bytes = (int64_t)teams * (entries + 1) * digits * (form.digit_bits == DOUBLE_DIGIT_BITS ? 8 : 4),
               .all_steps = entries + plan->windows};
    const int64_t step_cost = (int64_t)teams * (plan->window_bits + 1) * digits * digits * DIGIT_PAIR_COST;
    const int64_t wave = (int64_t)job->device->processors * resident_groups(form);
    const int64_t budget = launch_cost(job->device) / step_cost; /* in groups times steps */
    const int64_t room = smaller(MOST_TABLE_BYTES, (int64_t)smaller((int64_t)buffer_room(job->device) / 2,
                                                                    (int64_t)job->device->largest_buffer));
    cut.groups = clamp(larger(budget / cut.all_steps, wave), 1, room / cut.group_bytes);
    if (cut.groups > wave) cut.groups -= cut.groups % wave;
    cut.groups = smaller(cut.groups, divide_up(job->rows, teams));
    cut.steps = (int)clamp(budget / larger(cut.groups, wave), 1, cut.all_steps);
    return cut;
}

static int launch_all(const batch_job *job, const kernel *kernel, const buffer *tables, int teams, cut cut,
                      batch_plan plan) {
    launch launch;
    launch_start(&launch, 0, TEAM_GROUP);
    launch_add_buffer(&launch, job->results[0]->memory);
    launch_add_buffer(&launch, tables);
    for (int k = 0; k < 2; k++) launch_add_buffer(&launch, job->operands[k]->memory);
    launch_add_buffer(&launch, job->results[1]->memory);
    launch_add(&launch, &plan, sizeof plan);
    for (plan.first_row = 0; plan.first_row < job->rows; plan.first_row = plan.end_row) {
        plan.end_row = smaller(plan.first_row + cut.groups * teams, job->rows);
        launch.groups = divide_up(plan.end_row - plan.first_row, teams);
        for (plan.first_step = 0; plan.first_step < cut.all_steps; plan.first_step = plan.end_step) {
            plan.end_step = (int)smaller(plan.first_step + cut.steps, cut.all_steps);
            TRY(kernel_launch(kernel, &launch, "modular powers"));
        }
    }
    return 0;
}

int teams_run_powers(const batch_job *job, team_form form, int exponent_bits) {
    const struct {
        char name[8];
        team_form form;
    } key = {"teams", form};
    kernel *kernel;
    TRY(kernel_find(job->device, &key, sizeof key, write_kernel, &form, &kernel));

    batch_plan plan = batch_plan_of(job);
    plan.window_bits = best_window_bits(exponent_bits);
    plan.windows = (int)larger(divide_up(exponent_bits, plan.window_bits), 1);
    const cut cut = choose_cut(job, form, &plan);
    buffer *tables;
    TRY(buffer_acquire(job->device, (uint64_t)(cut.groups * cut.group_bytes), &tables));
    const int status = launch_all(job, kernel, tables, TEAM_GROUP / form.members, cut, plan);
    buffer_release(tables);
    return status;
}
