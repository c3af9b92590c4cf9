/* The jobs, done by shoal through its public headers on the device that the argument names. */
#include <shoal.h>
#include <shoal/kernel.h>
#include <string.h>

#include "arithmetic.h"
#include "summing.h"
#include "worker.h"

static shoal_array *a, *b, *wanted, *made, *also_made;

static void check(int failed) {
    if (failed) fail(shoal_error());
}

/* Defines a function that makes an operand of the job's shape, with element(i, seed) at each flat position. */
#define FILLER(name, type, code, element)                                                             \
    static shoal_array *name(int seed) {                                                              \
        const int64_t height = current.height, width = current.width;                                 \
        const int is_vector = height == 1 && current.axis < 0;                                        \
        shoal_array *x = is_vector ? shoal_empty(code, width) : shoal_empty(code, height, width);     \
        check(!x);                                                                                    \
        if (is_vector)                                                                                \
            shoal_for((range(i, 0, width), array(type, x), val(seed)), { x[i] = element(i, seed); }); \
        else                                                                                          \
            shoal_for((range(r, 0, height), range(c, 0, width), array(type, x, 2), val(width, seed)), \
                      { x[r][c] = element(r * width + c, seed); });                                   \
        return x;                                                                                     \
    }
FILLER(reals, float, SHOAL_FLOAT32, REAL_AT)
FILLER(shorts, short, SHOAL_INT16, SHORT_AT)
FILLER(signed_reals, float, SHOAL_FLOAT32, SIGNED_AT)
FILLER(bytes, unsigned char, SHOAL_UINT8, BYTE_AT)

static shoal_array *shuffled_keys(int seed) {
    const int64_t count = current.count;
    const int bits = __builtin_ctzll((uint64_t)count);
    shoal_array *x = shoal_empty(SHOAL_INT32, count);
    check(!x);
    shoal_for((range(i, 0, count), array(int, x), val(count, bits, seed), uses(keys)),
              { x[i] = key_at(i, count, bits, seed); });
    return x;
}

static shoal_array *complexes(int seed) {
    shoal_array *x = signed_reals(seed), *y = signed_reals(seed + 1), *both = shoal_eval("x + 1j * y", x, y);
    check(!both);
    shoal_free(x);
    shoal_free(y);
    return both;
}

static shoal_array *seeded(int seed) {
    shoal_array *(*const fillers[])(int) = {[REAL] = reals, [SHORT] = shorts,      [SIGNED] = signed_reals,
                                            [BYTE] = bytes, [KEY] = shuffled_keys, [COMPLEX] = complexes};
    return fillers[current.filling](seed);
}

static void prepare(void) {
    if (current.operands > 0) a = seeded(1);
    if (current.operands > 1) b = seeded(2);
    if (strcmp(current.kind, "search") != 0) return;
    int values[16];
    generate(values, HIDDEN_KEY(current.width));
    wanted = shoal_from(&values[0], 16);
    check(!wanted);
}

static void discard(void) {
    shoal_free(made);
    shoal_free(also_made);
    made = also_made = NULL;
}

static void synchronise(void) { check(shoal_sync()); }

static void release(void) {
    discard();
    shoal_free(a);
    shoal_free(b);
    shoal_free(wanted);
    a = b = wanted = NULL;
}

static void keep(shoal_array *result) {
    check(!result);
    made = result;
}

static void sum(void) { keep(shoal_sum(a, current.axis < 0 ? SHOAL_ALL : current.axis)); }
static void mean(void) { keep(shoal_mean(a, current.axis)); }
static void add(void) { keep(shoal_eval("a + b", a, b)); }
static void distance(void) { keep(shoal_eval("sum((a-b)**2)", a, b)); }
static void copy(void) { check(shoal_eval_into(b, "a", a)); }
static void upload(void) { check(shoal_write(a, current.host, current.count)); }
static void download(void) { check(shoal_read(a, current.host, current.count)); }

static void formula(void) {
    const shoal_binding bindings[] = {{"a", shoal_value_array(a)}, {"b", shoal_value_array(b)}};
    shoal_array *results[2];
    int count = 0;
    check(shoal_eval_many(results, 2, &count, current.formula, current.operands, bindings));
    made = results[count - 1];
    also_made = count > 1 ? results[0] : NULL;
}

static void saxpy(void) {
    const float factor = SAXPY_FACTOR;
    shoal_for((range(i, 0, current.count), array(const float, a), array(float, b), val(factor)),
              { b[i] += factor * a[i]; });
}

static void stencil(void) {
    shoal_for(
        (range(r, 1, current.height - 1), range(c, 1, current.width - 1), array(const float, a, 2), array(float, b, 2)),
        { b[r][c] = BLEND(a[r][c], a[r - 1][c], a[r + 1][c], a[r][c - 1], a[r][c + 1]); });
}

static void dot(void) {
    float total = 0;
    shoal_for((range(i, 0, current.count), array(const float, a), array(const float, b), sum(total)),
              { total += a[i] * b[i]; });
    current.numbers[0] = total;
}

static void bins(void) {
    double *totals = memset(current.numbers, 0, sizeof current.numbers);
    shoal_for((range(i, 0, current.count), array(const float, a), array(const float, b), sum(totals, BIN_COUNT)),
              { totals[BIN_OF(b[i])] += a[i]; });
}

static void mandelbrot(void) {
    const float step = MANDELBROT_STEP(current.width);
    shoal_for((range(r, 0, current.height), range(c, 0, current.width), array(float, a, 2), val(step), uses(escape)),
              { a[r][c] = (float)escape_time((int)r, (int)c, step); });
}

static void search(void) {
    const int64_t side = current.width;
    int64_t found_i = 0, found_j = 0, found_k = 0;
    shoal_for((range(i, 0, side), range(j, 0, side), range(k, 0, side), array(const int, wanted),
               uses(generator, matcher), first(found_i, found_j, found_k)),
              {
                  if (matches(wanted, (int)i, (int)j, (int)k)) break;
              });
    current.numbers[0] = (double)((found_i * side + found_j) * side + found_k);
}

/* The kernels and the groups' sums are made by the first call, which is not timed, and serve every later one. */
static void group_sum(void) {
    static shoal_kernel *first, *second;
    static shoal_array *sums;
    if (!sums) {
        int processors, largest;
        check(shoal_kernel_limits(NULL, &processors, &largest));
        const int size = largest < SUMMING_THREADS ? largest : SUMMING_THREADS;
        first = shoal_kernel_create(SUMMING, "sum_tiles", NULL, size, NULL);
        second = shoal_kernel_create(SUMMING, "sum_sums", NULL, size, NULL);
        sums = shoal_empty(SHOAL_FLOAT64, (int64_t)SUMMING_GROUPS_A_PROCESSOR * processors);
        check(!first || !second || !sums);
    }
    keep(shoal_empty(SHOAL_FLOAT64));
    const int64_t groups = shoal_count(sums);
    const shoal_value tiles[] = {shoal_value_array(a), shoal_value_signed(current.count), shoal_value_array(sums)};
    const shoal_value rest[] = {shoal_value_array(sums), shoal_value_signed(groups), shoal_value_array(made)};
    check(shoal_kernel_launch(first, groups, 3, tiles) || shoal_kernel_launch(second, 1, 3, rest));
}

static double element(const shoal_array *array, int64_t position) {
    if (position == COUNT) return (double)shoal_count(array);
    double parts[2] = {0};
    check(shoal_read_as(array, position, SHOAL_COMPLEX128, parts, 1));
    return parts[0];
}

static double read_a(int64_t position) { return element(a, position); }
static double read_b(int64_t position) { return element(b, position); }
static double read_made(int64_t position) { return element(made, position); }

static const char *describe_device(void) {
    shoal_array *probe = shoal_empty(SHOAL_FLOAT32);
    check(!probe);
    const char *name, *description = "";
    int index = 0;
    do name = shoal_list_device(index++, NULL, &description);
    while (name && strcmp(name, shoal_device_of(probe)) != 0);
    shoal_free(probe);
    return name ? description : "";
}

int main(int count, char **arguments) {
    method methods[] = {
        {"formula", formula, read_made},
        {"sum", sum, read_made},
        {"mean", mean, read_made},
        {"add", add, read_made},
        {"distance", distance, read_made},
        {"copy", copy, read_b},
        {"upload", upload, read_a},
        {"download", download, read_host},
        {"saxpy", saxpy, read_b},
        {"stencil", stencil, read_b},
        {"dot", dot, read_number},
        {"bins", bins, read_number},
        {"search", search, read_number},
        {"mandelbrot", mandelbrot, read_a},
        {"group_sum", group_sum, read_made}, /* last, so that it can be left out */
        {NULL, NULL, NULL},
    };
    if (count != 2) fail("usage: with_shoal DEVICE");
    check(shoal_use(arguments[1]));
    if (shoal_kernel_limits(NULL, NULL, NULL)) methods[sizeof methods / sizeof *methods - 2].kind = NULL;
    return serve(&(worker){methods, prepare, discard, synchronise, release}, describe_device());
}
