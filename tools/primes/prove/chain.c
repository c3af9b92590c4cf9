#include <inttypes.h>
#include <string.h>

#include "modulus.h"
#include "report.h"
#include "sequence.h"

/* Failures with no check passed between them: after so many the length grows whatever their kind, and after so many
   the chain gives up. */
enum { FAILURES_TO_GROW = 3, MOST_FAILURES = 8 };

/* Round-off depends on how a value is cut into words, so a length at its edge may fail without failing again. */
enum { MOST_LONE_FAILURES = 2 };

void chain_init(chain *chain, wishes wishes) {
    *chain = (struct chain){.wishes = wishes};
    mpz_inits(chain->modulus, chain->checked.value, chain->checked.product, chain->recent.value, chain->recent.product,
              NULL);
}

void chain_drop_jacobi(chain *chain) {
    jacobi_free(chain->jacobi);
    chain->jacobi = NULL;
}

static void use_length(chain *chain, int64_t length) {
    ring_free(chain->ring);
    chain->ring = NULL;
    chain->is_loaded = false;
    chain->length = length;
    chain->lone_failures = 0;
    chain->suspect_to = -1;
}

void chain_free(chain *chain) {
    chain_drop_jacobi(chain);
    use_length(chain, 0);
    mpz_clears(chain->modulus, chain->checked.value, chain->checked.product, chain->recent.value, chain->recent.product,
               NULL);
}

void chain_aim(chain *chain, form form) {
    chain->errors = (errors){0};
    if (form.k == chain->form.k && form.n == chain->form.n && form.c == chain->form.c) return;
    chain->form = form;
    modulus_set(chain->modulus, form);
    modulus_name(form, chain->name, sizeof chain->name);
    chain->grown_length = 0;
    use_length(chain, chain->wishes.length);
}

int chain_open(chain *chain) {
    if (chain->ring) return 0;
    if (!chain->length) chain->length = ring_first_length(chain->form, chain->wishes.path);
    chain->pace = pace_for(chain->form.n);
    return ring_create(chain->form, chain->length, chain->wishes.path, REGISTERS, &chain->ring);
}

int chain_set(chain *chain, int to, long value) {
    mpz_t number;
    mpz_init_set_si(number, value);
    mpz_mod(number, number, chain->modulus);
    const int status = ring_set(chain->ring, to, number);
    mpz_clear(number);
    return status;
}

static snapshot *latest(chain *chain) {
    return chain->recent.position > chain->checked.position ? &chain->recent : &chain->checked;
}

static void go_back(chain *chain) {
    chain->position = latest(chain)->position;
    chain->is_loaded = false;
    chain->checking = 0;
    chain_drop_jacobi(chain);
}

void chain_pass(chain *chain, int64_t position, const mpz_t value) {
    mpz_set(chain->checked.value, value);
    chain->checked.position = position;
    chain->failures = 0;
    chain->course.sequence->plan(chain, false);
}

void chain_begin(chain *chain, course course) {
    chain->course = course;
    chain->checked.position = chain->recent.position = UNSEEDED;
    chain->suspect_to = -1;
    chain->failures = 0;
    chain->longest_stretch = 0;
    chain->is_unchecked = false;
    chain->began = clock_seconds();
    if (chain->form.k == 1) {
        mpz_set_si(chain->recent.value, course.base);
        mpz_mod(chain->recent.value, chain->recent.value, chain->modulus);
        chain_pass(chain, 0, chain->recent.value);
    }
    go_back(chain);
}

int chain_read(chain *chain) {
    if (latest(chain)->position == chain->position) return 0;
    chain->recent.position = chain->position;
    TRY(ring_get(chain->ring, VALUE, chain->recent.value));
    return chain->course.sequence->read ? chain->course.sequence->read(chain, &chain->recent) : 0;
}

static int load(chain *chain) {
    chain->is_loaded = true;
    TRY(ring_set(chain->ring, VALUE, latest(chain)->value));
    return chain->course.sequence->load ? chain->course.sequence->load(chain, latest(chain)) : 0;
}

/* Gives false if there is no longer length. */
static bool grow(chain *chain) {
    const int64_t first = ring_first_length(chain->form, chain->wishes.path);
    const int64_t longer = chain->length < first ? first : ring_next_length(chain->form, chain->length);
    if (longer) use_length(chain, chain->grown_length = longer);
    return longer;
}

static int recover(chain *chain, const char *fault, bool should_grow) {
    const int64_t reached = chain->position, length = chain->length;
    if (++chain->failures == MOST_FAILURES)
        return fail("%s: %s, and that makes %d failures in a row, so the test is stopped: check the card's cooling, "
                    "clocks and driver, or choose another --device. The same command goes on from the last checkpoint",
                    chain->name, fault, MOST_FAILURES);
    go_back(chain);
    char longer[80] = "";
    if ((should_grow || chain->failures >= FAILURES_TO_GROW) && grow(chain))
        snprintf(longer, sizeof longer, ", with %" PRId64 " words instead of %" PRId64, chain->length, length);
    report("%s: %s at squaring %" PRId64 ": rolling back to %" PRId64 "%s", chain->name, fault,
           reached < 0 ? 0 : reached, chain->position < 0 ? 0 : chain->position, longer);
    return 0;
}

/* The first time, it is taken for the hardware's fault. If it comes again in the same place, it was the length's. */
static int recover_from_round_off(chain *chain, double worst, int64_t slice_start) {
    const bool repeats = chain->suspect_to >= 0 && slice_start <= chain->suspect_to;
    const bool is_too_short = repeats || chain->length < ring_first_length(chain->form, chain->wishes.path) ||
                              chain->lone_failures == MOST_LONE_FAILURES;
    if (repeats) chain->errors.round_off--;
    if (!is_too_short) chain->errors.round_off++, chain->lone_failures++;
    chain->suspect_to = is_too_short ? -1 : chain->position < 0 ? 0 : chain->position;
    char fault[40];
    snprintf(fault, sizeof fault, "round-off reached %.3f", worst);
    return recover(chain, fault, is_too_short);
}

static int recover_from_check(chain *chain, const char *check_name) {
    chain->errors.checks++;
    chain->recent.position = UNSEEDED;
    if (chain->checked.position != UNSEEDED) chain->course.sequence->plan(chain, true);
    char fault[60];
    snprintf(fault, sizeof fault, "the %s check failed", check_name);
    return recover(chain, fault, false);
}

/* The sequence's check takes its first value on trust, so that is made twice. */
static int seed(chain *chain) {
    mpz_ptr values[] = {chain->recent.value, chain->recent.product};
    for (int k = 0; k < 2; k++) {
        TRY(chain->course.sequence->seed(chain));
        TRY(ring_get(chain->ring, VALUE, values[k]));
    }
    double worst;
    TRY(ring_round_off(chain->ring, &worst));
    if (!(worst < ROUND_OFF_LIMIT)) return recover_from_round_off(chain, worst, 0);
    if (mpz_cmp(values[0], values[1]) != 0 || !mpz_sgn(values[0])) return recover_from_check(chain, "first value's");
    chain_pass(chain, 0, values[0]);
    go_back(chain);
    return 0;
}

static int run_slice(chain *chain, double *worst) {
    int64_t products = 0;
    pace_begin(&chain->pace);
    TRY(chain->course.sequence->queue(chain, chain->pace.products, &products));
    if (!products) return 0;
    pace_sleep(&chain->pace, products);
    TRY(ring_round_off(chain->ring, worst));
    pace_end(&chain->pace, products);
    return 0;
}

int chain_advance(chain *chain) {
    TRY(chain_open(chain));
    if (chain->checked.position == UNSEEDED) return seed(chain);
    if (!chain->is_loaded) TRY(load(chain));

    const int64_t slice_start = chain->position;
    double worst = 0;
    TRY(run_slice(chain, &worst));
    if (!(worst < ROUND_OFF_LIMIT)) return recover_from_round_off(chain, worst, slice_start);
    bool has_failed = false;
    TRY(chain->course.sequence->inspect(chain, &has_failed));
    return has_failed ? recover_from_check(chain, chain->course.sequence->check_name) : 0;
}

static void write_value(const mpz_t value, FILE *to) {
    bytes_write_number(to, mpz_size(value) * sizeof(mp_limb_t));
    fwrite(mpz_limbs_read(value), sizeof(mp_limb_t), mpz_size(value), to);
}

static void read_value(reader *from, mpz_t value) {
    const reader block = reader_block(from);
    const mp_size_t limbs = (mp_size_t)(block.left / sizeof(mp_limb_t));
    memcpy(mpz_limbs_write(value, limbs + 1), block.at, block.left);
    mpz_limbs_finish(value, limbs);
}

int chain_save(chain *chain, FILE *to) {
    TRY(chain_read(chain));
    const int64_t numbers[] = {(int64_t)chain->errors.round_off,
                               (int64_t)chain->errors.checks,
                               chain->grown_length,
                               chain->stretch_end,
                               chain->block,
                               chain->checked.position,
                               chain->position};
    for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++) bytes_write_number(to, (uint64_t)numbers[k]);
    write_value(chain->checked.value, to);
    if (latest(chain) == &chain->checked) return 0;
    write_value(chain->recent.value, to);
    if (chain->course.sequence->read) write_value(chain->recent.product, to);
    return 0;
}

void chain_restore(chain *chain, reader *from) {
    chain->errors.round_off = reader_number(from);
    chain->errors.checks = reader_number(from);
    chain->grown_length = (int64_t)reader_number(from);
    chain->stretch_end = (int64_t)reader_number(from);
    chain->block = (int64_t)reader_number(from);
    chain->checked.position = (int64_t)reader_number(from);
    chain->recent.position = (int64_t)reader_number(from);
    read_value(from, chain->checked.value);
    if (latest(chain) == &chain->recent) {
        read_value(from, chain->recent.value);
        if (chain->course.sequence->read) read_value(from, chain->recent.product);
    }
    const int64_t length = chain->length ? chain->length : ring_first_length(chain->form, chain->wishes.path);
    if (!chain->wishes.length && chain->grown_length > length) use_length(chain, chain->grown_length);
    chain->last_check = clock_seconds();
    go_back(chain);
}
