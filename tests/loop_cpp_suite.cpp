/* Loops in a C++ host keep C++'s meaning. */
#include <cmath>
#include <vector>

#include "loops.h"

/* clang-format off */
SHOAL_SHARED(shapes,
    struct point { float x, y; };
    enum kind { ROUND, SQUARE };
    constexpr int SIDES = 4;
    static inline float cross(point a, const point *b) { return a.x * b->y - a.y * b->x; }
);

SAME_AS_HOST(overloads_follow_their_arguments, (shapes),
    r = sqrt(data[i] + 4) + std::sqrt(data[i] + 5.0) + std::abs(data[i]) + abs((int)i - 9) + fmax(data[i], 0.1) + sqrt(i);
    r += fma(data[i], data[i], 1.0f) + (double)std::abs(-i * 5'000'000'000);
)

SAME_AS_HOST(types_and_literals, (shapes),
    point p = {data[i], 2}, corners[SIDES] = {{1, 2}, {3, 4}};
    const point *none = nullptr;
    kind k = i % 2 ? ROUND : SQUARE;
    bool yes = true;
    std::size_t size = sizeof 'a';
    r = cross(p, &corners[i % SIDES]) + (k - 2 < 0) + yes + (double)size + (none == NULL);
)
/* clang-format on */

template <class T> struct view {
    const T *first;
    size_t count;
    T add_up() const {
        T total = 0;
        shoal_for((range(i, 0, count), in((this->first), count), sum(total)), { total += this->first[i]; });
        return total;
    }
};

template <class T> static T total_of(const std::vector<T> &values) {
    return view<T>{values.data(), values.size()}.add_up();
}

TEST(every_clause_compiles_and_templates_work) {
    assert_computed(total_of(std::vector<int>(1000, 3)) == 3000);
    assert_computed(total_of(std::vector<float>(1000, 0.5f)) == 500);

    enum { STEP = 3 };
    static short grid[4][6];
    shoal_array *a = shoal_empty(SHOAL_INT16, 4, 6);
    int rc = -1, low = 99, high = 0;
    int64_t row = 0, column = 0;
    shoal_for((range(r, 0, 4), range(c, 0, 6), out(grid, 4, 6), array(short, a, 2), val(STEP), minimum(low),
               maximum(high), status(rc)),
              {
                  a[r][c] = grid[r][c] = (short)(STEP * r + c + 1);
                  if (grid[r][c] < low) low = grid[r][c];
                  high = high > grid[r][c] ? high : grid[r][c];
              });
    assert_ok(rc);
    shoal_for((range(r, 0, 4), range(c, 0, 6), array(const short, a, 2), first(row, column), on(shoal_device_of(a))), {
        if (a[r][c] == 10) break;
    });
    assert_computed(low == 1 && high == 15 && grid[3][0] == 10 && row == 2 && column == 3);
    shoal_free(a);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overloads_follow_their_arguments),
        cmocka_unit_test(types_and_literals),
        cmocka_unit_test(every_clause_compiles_and_templates_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
