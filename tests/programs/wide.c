/* The ways that wide numbers reach a loop, in C and in C++. test_big.py knows what this prints. */
#define VOID void /* as windows.h has it */
#include <shoal.h>
#include <shoal/big.h>
#include <stdio.h>

/* clang-format off */
SHOAL_SHARED(wide,
    typedef struct { shoal_big96 value; int weight; } term;
    static const shoal_big96 ONE = {{1}};

    static shoal_big192 weighted_square(const term *of) {
        shoal_big192 x;
        shoal_big_resize(&x, shoal_big_multiply(of->value, ONE));
        return shoal_big_shift_right(shoal_big_multiply_limb(shoal_big_multiply(x, shoal_big_add_limb(x, 0)), of->weight), 3);
    }
);
/* clang-format on */

int main(void) {
    const shoal_big192 m = {{5, 0, 7}};
    uint32_t rows[3][3];
    shoal_big96 results[3];
    int64_t evaluated = 0;
    for (int i = 0; i < 3; i++) rows[i][0] = ~(uint32_t)i, rows[i][1] = rows[i][2] = ~0U;

    shoal_for((range(i, 0, 3), in(rows, 3, 3), out_as(shoal_big96, results, 3), val_as(shoal_big192, m), uses(wide),
               sum(evaluated)),
              {
                  term own[2] = {{{{0}}, 3}, {{{0}}, 3}};
                  int next = 0;
                  shoal_big_load(&own[next++].value, rows[i]);
                  shoal_big_resize(&results[i], shoal_big_remainder(weighted_square(own), m));
                  evaluated += next;
              });

    for (int i = 0; i < 3; i++) {
        char digits[40];
        if (shoal_big_to_text(results[i], digits, sizeof digits)) return 1;
        puts(digits);
    }
    printf("%d\n", (int)evaluated);
    return 0;
}
