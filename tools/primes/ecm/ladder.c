#include "ladder.h"

#include <math.h>
#include <shoal/kernel.h>
#include <stdlib.h>

#include "report.h"

extern const char ladder_plan_code[], ladder_code[];

/* Two warps for each of a multiprocessor's schedulers. Curves a second on an H100 with B1 = 50000, at 1024 bits: 7185;
   with 128, 4798; with 384, 6270. At 512 bits: 25850; with 768, 26340. */
enum { CURVES_A_MULTIPROCESSOR = 256 };

enum { CURVES_A_CORE = 4, LOOP_GROUP = 128, MOST_GROWTH = 8 };
static const double LAUNCH_SECONDS = 0.1, SLEPT_SHARE = 0.95;

bool ladder_suits_cpu(uint64_t curves) {
    int cores;
    return !shoal_device_size("cpu", NULL, &cores) && curves <= (uint64_t)cores * CURVES_A_CORE;
}

int ladder_create(ladder *ladder) {
    int is_gpu, processors;
    if (shoal_device_size(NULL, &is_gpu, &processors)) return fail_library();
    /* A CPU's OpenCL driver gives a whole group to one core. */
    const bool has_groups = !shoal_kernel_limits(NULL, NULL, NULL);
    *ladder = (struct ladder){.is_gpu = is_gpu, .spread = has_groups && !is_gpu ? LOOP_GROUP / CURVES_A_CORE : 1};
    ladder->batch_curves = (int64_t)processors * (is_gpu ? CURVES_A_MULTIPROCESSOR : CURVES_A_CORE);
    return 0;
}

static shoal_array *array_of_limbs(const mp_limb_t *limbs, size_t bytes) {
    return shoal_from((const uint32_t *)limbs, bytes / sizeof(uint32_t));
}

static shoal_array *array_of_number(const mpz_t number) {
    return array_of_limbs(mpz_limbs_read(number), mpz_size(number) * sizeof(mp_limb_t));
}

int ladder_load(ladder *ladder, const batch *batch, const mpz_t multiplier) {
    ladder_unload(ladder);
    ladder->launch_steps = 1;
    ladder->step_seconds = 0;
    ladder->total_steps = mpz_sizeinbase(multiplier, 2);
    ladder->shared = text_format("typedef shoal_big%d number; enum { STRIDE = %zu, BASE_IS_TWO = %d };\n%s%s",
                                 32 * words_of(batch->n), batch->limbs * sizeof(mp_limb_t) / sizeof(uint32_t),
                                 batch->low == 0, ladder_plan_code, ladder_code);
    ladder->numbers = array_of_limbs(batch->numbers, batch_bytes(batch));
    ladder->modulus = array_of_number(batch->n);
    ladder->multiplier = array_of_number(multiplier);
    return ladder->numbers && ladder->modulus && ladder->multiplier ? 0 : fail_library();
}

int ladder_fetch(const ladder *ladder, batch *batch) {
    return shoal_read(ladder->numbers, (uint32_t *)batch->numbers, shoal_count(ladder->numbers)) ? fail_library() : 0;
}

static int launch(const ladder *ladder, const batch *batch, int64_t top, int64_t bottom) {
    const shoal_argument arguments[] = {
        {.name = "numbers", .array = ladder->numbers},
        {.name = "modulus", .array = ladder->modulus},
        {.name = "multiplier", .array = ladder->multiplier},
        {"curves", SHOAL_INT64, &batch->count, 1, NULL},
        {"spread", SHOAL_INT32, &ladder->spread, 1, NULL},
        {"first_sigma", SHOAL_UINT32, &batch->first_sigma, 1, NULL},
        {"top", SHOAL_INT64, &top, 1, NULL},
        {"bottom", SHOAL_INT64, &bottom, 1, NULL},
    };
    return shoal_run_loop(
        "range(i, 0, curves * spread), array(uint32_t, numbers), array(const uint32_t, modulus), "
        "array(const uint32_t, multiplier), val(spread, first_sigma, top, bottom)",
        "if (i % spread == 0) climb(numbers, i / spread, first_sigma, modulus, multiplier, top, bottom);",
        ladder->shared, sizeof arguments / sizeof *arguments, arguments, 0);
}

int ladder_climb(ladder *ladder, batch *batch) {
    const int64_t top = (int64_t)(ladder->total_steps - batch->steps);
    const int64_t steps = top < ladder->launch_steps ? top : ladder->launch_steps;
    const double start = clock_seconds();
    if (launch(ladder, batch, top, top - steps)) return fail_library();

    /* shoal_sync may keep a core busy while it waits, so a launch of known length is first slept through. */
    const double rest = start + SLEPT_SHARE * (double)steps * ladder->step_seconds - clock_seconds();
    if (ladder->is_gpu && rest > 0) clock_sleep(rest);
    if (shoal_sync()) return fail_library();

    const double seconds = clock_seconds() - start, growth = fmin(LAUNCH_SECONDS / seconds, MOST_GROWTH);
    ladder->launch_steps = (int64_t)((double)steps * growth) + 1;
    ladder->step_seconds = fabs(growth - 1) < 1 - SLEPT_SHARE ? seconds / (double)steps : 0;
    batch->steps += (uint64_t)steps;
    return 0;
}

bool ladder_is_loaded(const ladder *ladder) { return ladder->shared != NULL; }

void ladder_unload(ladder *ladder) {
    free(ladder->shared);
    shoal_free(ladder->numbers);
    shoal_free(ladder->modulus);
    shoal_free(ladder->multiplier);
    ladder->shared = NULL;
    ladder->numbers = ladder->modulus = ladder->multiplier = NULL;
}
