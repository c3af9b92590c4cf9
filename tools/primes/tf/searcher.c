#include "searcher.h"

#include <stdlib.h>
#include <string.h>

#include <primesieve.h>
#include <shoal/kernel.h>

#include "count.h"
#include "report.h"
#include "tuning.h"

extern const char tf_sieve_code[], tf_gpu_code[], tf_cpu_code[];

enum { CLASSES = 4620, FIRST_SIEVING_PRIME = 13, FIRST_ROOM = 64, STRIKER_WORDS = 4 };

/* tf_sieve.cl takes primes below 2^23, of which there are a few more than this. */
enum { MOST_PRIMES = 560000 };

#define FOR_LOOPS "#define SHOAL_FUNCTION static inline\n#define SHOAL_GLOBAL\n"
#define COUNT_OF(list) ((int)(sizeof(list) / sizeof *(list)))
#define NUMBER(name, value) \
    { name, SHOAL_UINT64, &(const uint64_t){(uint64_t)(value)}, 1, NULL }

struct searcher {
    tuning tuning;
    uint32_t repeating_primes; /* how many are smaller than a tile */
    shoal_array *primes, *strikers, *found;
    uint32_t room; /* for this many hits, in `found` and in `offsets` */
    uint64_t *offsets;

    /* The latest group kernel, and what it was compiled from. */
    shoal_kernel *kernel;
    const arithmetic *arithmetic;
    char *defines;
};

/* How a search is cut into tiles, and what tests them. */
typedef struct launch {
    uint128 first;
    uint32_t rows, row_length, striker_count;
    powering powering;
} launch;

static int make_room(searcher *searcher, uint32_t room) {
    shoal_free(searcher->found);
    searcher->found = shoal_empty(SHOAL_UINT32, 1 + 2 * (int64_t)room);
    searcher->offsets = allocated(realloc(searcher->offsets, room * sizeof *searcher->offsets));
    searcher->room = room;
    return searcher->found ? 0 : shoal_error_code();
}

/* A group kernel may read a little past the count that it is given. */
static uint32_t padded(const searcher *searcher, uint32_t striker_count) {
    return striker_count + LOADS * (uint32_t)searcher->tuning.group_size;
}

static uint32_t primes_for(const searcher *searcher, uint32_t tile_length) {
    const uint32_t count = tile_length / searcher->tuning.bits_a_prime;
    return count < MOST_PRIMES ? count : MOST_PRIMES;
}

int searcher_create(const char *device, bool has_groups, searcher **made) {
    searcher *searcher = *made = allocated(calloc(1, sizeof *searcher));
    const bool is_cuda = strncmp(device, "cuda", strlen("cuda")) == 0;
    searcher->tuning = is_cuda ? CUDA_TUNING : has_groups ? OPENCL_TUNING : CPU_TUNING;

    const uint32_t longest = 32 * searcher->tuning.tile_words, count = padded(searcher, primes_for(searcher, longest));
    uint32_t *primes = allocated(primesieve_generate_n_primes(count, FIRST_SIEVING_PRIME, UINT32_PRIMES));
    while (searcher->repeating_primes < count && primes[searcher->repeating_primes] < longest)
        searcher->repeating_primes++;
    searcher->primes = shoal_from(primes, count);
    primesieve_free(primes);
    if (!searcher->primes) return shoal_error_code();
    searcher->strikers = shoal_empty(SHOAL_UINT32, count, STRIKER_WORDS);
    return searcher->strikers ? make_room(searcher, FIRST_ROOM) : shoal_error_code();
}

void searcher_free(searcher *searcher) {
    if (!searcher) return;
    shoal_free(searcher->primes), shoal_free(searcher->strikers), shoal_free(searcher->found);
    shoal_kernel_free(searcher->kernel);
    free(searcher->offsets), free(searcher->defines), free(searcher);
}

static launch plan_launch(const searcher *searcher, const search *search) {
    const uint64_t class_length = divide_up(search->count, CLASSES);
    launch launch = {.first = candidate_of(search->exponent, search->first_k)};
    launch.rows = (uint32_t)divide_up(class_length, 32 * (uint64_t)searcher->tuning.tile_words);
    launch.row_length = (uint32_t)divide_up(class_length, launch.rows);
    launch.striker_count = primes_for(searcher, launch.row_length);
    launch.powering = search->arithmetic->plan(search->exponent, search_bits(search));
    return launch;
}

static int aim_strikers(const searcher *searcher, const search *search, const launch *launch) {
    const shoal_argument arguments[] = {{.name = "primes", .array = searcher->primes},
                                        {.name = "strikers", .array = searcher->strikers},
                                        NUMBER("count", padded(searcher, launch->striker_count)),
                                        NUMBER("exponent", search->exponent),
                                        NUMBER("low", launch->first),
                                        NUMBER("high", launch->first >> 64)};
    char *shared = text_format(FOR_LOOPS "%s", tf_sieve_code);
    const int status = shoal_run_loop(
        "range(i, 0, count), array(const uint32_t, primes), array(uint32_t, strikers, 2), val(exponent, low, high)",
        "write_striker(strikers[i], primes[i], exponent, low, high);", shared, COUNT_OF(arguments), arguments, 0);
    free(shared);
    return status;
}

static char *defines_for(const searcher *searcher, const powering *powering, bool is_specialised) {
    char *general =
        text_format("MOST_BITS=%d; TILE_WORDS=%u; TEAM_PRIMES=%d; REPEATING_PRIMES=%u; LOADS=%d", powering->most_bits,
                    searcher->tuning.tile_words, TEAM_PRIMES, searcher->repeating_primes, LOADS);
    if (!is_specialised) return general;
    char *special = text_format("%s; IS_SPECIALISED; START=%d; STEPS=%d; DOUBLINGS=%uu; SHIFT=%d", general,
                                powering->start, powering->steps, powering->doublings, powering->shift);
    free(general);
    return special;
}

static int compile(searcher *searcher, const search *search, const powering *powering) {
    char *defines = defines_for(searcher, powering, search->is_specialised);
    if (!searcher->kernel || searcher->arithmetic != search->arithmetic || strcmp(searcher->defines, defines) != 0) {
        char *source = text_format("%s%s%s", tf_sieve_code, search->arithmetic->code, tf_gpu_code);
        shoal_kernel_free(searcher->kernel);
        searcher->kernel = shoal_kernel_create(source, "search", defines, searcher->tuning.group_size, NULL);
        searcher->arithmetic = search->arithmetic;
        free(source);
    }
    free(searcher->defines);
    searcher->defines = defines;
    return searcher->kernel ? 0 : shoal_error_code();
}

#define PARAMETER_NUMBERS "room, striker_count, exponent, low, high, count, row_length, start, steps, doublings, shift"

static int search_by_loop(const search *search, const launch *launch, int count, const shoal_argument *arguments) {
    char *shared = text_format(FOR_LOOPS "enum { MOST_BITS = %d, TILE_WORDS = %u, BATCH = %d };\n%s%s%s",
                               launch->powering.most_bits, CPU_TUNING.tile_words, CPU_BATCH, tf_sieve_code,
                               search->arithmetic->code, tf_cpu_code);
    const int status =
        shoal_run_loop("range(i, 0, tiles), array(uint32_t, found), array(const uint32_t, strikers), "
                       "val(" PARAMETER_NUMBERS ")",
                       "search(i, found, strikers, " PARAMETER_NUMBERS ");", shared, count, arguments, 0);
    free(shared);
    return status;
}

static int search_tiles(searcher *searcher, const search *search, const launch *launch) {
    const int64_t tiles = (int64_t)launch->rows * CLASSES;
    /* All but the last are the parameters of `search` in tf_gpu.cl, in order. */
    const shoal_argument arguments[] = {{.name = "found", .array = searcher->found},
                                        {.name = "strikers", .array = searcher->strikers},
                                        NUMBER("room", searcher->room),
                                        NUMBER("striker_count", launch->striker_count),
                                        NUMBER("exponent", search->exponent),
                                        NUMBER("low", launch->first),
                                        NUMBER("high", launch->first >> 64),
                                        NUMBER("count", search->count),
                                        NUMBER("row_length", launch->row_length),
                                        NUMBER("start", launch->powering.start),
                                        NUMBER("steps", launch->powering.steps),
                                        NUMBER("doublings", launch->powering.doublings),
                                        NUMBER("shift", launch->powering.shift),
                                        NUMBER("tiles", tiles)};
    if (!searcher->tuning.group_size) return search_by_loop(search, launch, COUNT_OF(arguments), arguments);

    shoal_value values[COUNT_OF(arguments) - 1];
    for (int k = 0; k < COUNT_OF(values); k++)
        values[k] = arguments[k].data ? shoal_value_unsigned(*(const uint64_t *)arguments[k].data)
                                      : shoal_value_array(arguments[k].array);
    TRY(compile(searcher, search, &launch->powering));
    return shoal_kernel_launch(searcher->kernel, tiles, COUNT_OF(values), values);
}

static int ascending(const void *a, const void *b) { return order_of(*(const uint64_t *)a, *(const uint64_t *)b); }

static int read_hits(searcher *searcher, uint32_t count, hits *hits) {
    uint32_t *halves = allocated(calloc(2 * (size_t)count, sizeof *halves));
    const int status = shoal_read_part(searcher->found, 1, halves, 2 * (int64_t)count);
    for (size_t k = 0; k < count; k++) searcher->offsets[k] = (uint64_t)halves[2 * k + 1] << 32 | halves[2 * k];
    free(halves);
    qsort(searcher->offsets, count, sizeof *searcher->offsets, ascending);
    hits->offsets = searcher->offsets, hits->count = count;
    return status;
}

int searcher_run(searcher *searcher, const search *search, hits *hits) {
    const launch launch = plan_launch(searcher, search);
    hits->count = 0;
    TRY(aim_strikers(searcher, search, &launch));
    for (;;) {
        uint32_t count = 0;
        TRY(shoal_write_part(searcher->found, 0, &count, 1));
        TRY(search_tiles(searcher, search, &launch));
        TRY(shoal_read_part(searcher->found, 0, &count, 1));
        if (count <= searcher->room) return count ? read_hits(searcher, count, hits) : 0;
        TRY(make_room(searcher, count));
    }
}
