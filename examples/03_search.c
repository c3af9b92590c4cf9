/* Lesson 3: four fifth powers whose sum is a fifth power, by nested loops and by shoal_for. */
#include "lesson.h"

#define LIMIT 200

/* clang-format off */
SHOAL_SHARED(powers,
    typedef struct { int64_t a, b; } pair;

    static int64_t fifth(int64_t x) { return x * x * x * x * x; }

    /* The a <= b <= c that complete a^5 + b^5 + c^5 + d^5 = e^5, or zeros. */
    static pair complete(int64_t c, int64_t d, int64_t e) {
        const int64_t rest = fifth(e) - fifth(d) - fifth(c);
        for (int64_t a = 1, b = c; a <= b;) {
            const int64_t sum = fifth(a) + fifth(b);
            if (sum == rest) return (pair){a, b};
            if (sum < rest) a++; else b--;
        }
        return (pair){0, 0};
    }
);
/* clang-format on */

static void report(const char *where, long long c, long long d, long long e) {
    const pair found = complete(c, d, e);
    printf("%lld^5 + %lld^5 + %lld^5 + %lld^5 = %lld^5, on %s\n", (long long)found.a, (long long)found.b, c, d, e,
           where);
}

static void search_in_plain_c(void) {
    for (int64_t e = 1; e < LIMIT; e++)
        for (int64_t d = 1; d < e; d++)
            for (int64_t c = 1; c <= d; c++)
                if (complete(c, d, e).a) {
                    report("the host", c, d, e);
                    return;
                }
    puts("the host found none");
}

static void search_with_shoal(void) {
    int64_t hit_e, hit_d, hit_c;
    int code;
    /* clang-format off */
    shoal_for((range(e, 1, LIMIT), range(d, 1, LIMIT), range(c, 1, LIMIT),
               uses(powers), first(hit_e, hit_d, hit_c), status(code)), {
        if (d >= e || c > d) continue;
        if (complete(c, d, e).a) break;
    });
    /* clang-format on */
    check(code);
    if (hit_e < LIMIT)
        report(shoal_last_device(), hit_c, hit_d, hit_e);
    else
        printf("%s found none\n", shoal_last_device());
}

int main(void) {
    search_in_plain_c();
    search_with_shoal();
    return 0;
}
