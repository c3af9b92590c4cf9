/* What a Visual C++ user writes. It is built without Microsoft's C library, so it prints through Windows' own. */
#include <shoal.h>
#include <shoal/big.h>
#include <shoal/flat.h>
#include <shoal/kernel.h>

__declspec(dllimport) int printf(const char *format, ...);
__declspec(dllimport) void exit(int status);

/* Microsoft's compiler expects these of its library. */
int _fltused; /* NOLINT(clang-diagnostic-reserved-identifier) */

static int run(const char *body) {
    float x[4] = {1, 2, 3, 4}, y[4] = {10, 20, 30, 40}, a = 2;
    const shoal_argument arguments[] = {
        {"x", SHOAL_FLOAT32, x, 4, NULL}, {"y", SHOAL_FLOAT32, y, 4, NULL}, {"a", SHOAL_FLOAT32, &a, 1, NULL}};
    if (shoal_run_loop("range(i, 0, 4), in(x, 4), inout(y, 4), val(a)", body, NULL, 3, arguments, 0)) return 1;
    printf("%g %g %g %g on %s\n", y[0], y[1], y[2], y[3], shoal_last_device());
    return 0;
}

static int evaluate(void) {
    const long values[3] = {1, 2, -3};
    const double gain = 1.5;
    double total = 0;
    shoal_array *a = shoal_from(values, 3);
    if (shoal_eval_read(&total, 1, "sum(a * a) * gain", a, gain)) return 1;
    printf("%g from %s on %s\n", total, shoal_type_name(shoal_type_of(a)), shoal_last_device());
    shoal_free(a);
    return shoal_flat_sync();
}

static int multiply(void) {
    const uint64_t a = UINT64_MAX - 1;
    const shoal_big128 square = {{(uint32_t)(a * a), 0, 0, (uint32_t)(shoal_u64_multiply_high(a, a) >> 32)}};
    char digits[44];
    if (shoal_big_to_text(square, digits, sizeof digits)) return 1;
    printf("%s %d\n", digits, (int)shoal_u64_power_mod(3, 1000000, 1000003));
    return 0;
}

void start(void) {
    if (run("y[i] += a * x[i];") || evaluate() || multiply() || run("y[i] = x[i].part;") || run("y[i] = 0;"))
        printf("%s\n", shoal_error());
    exit(0);
}
