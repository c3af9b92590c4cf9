/* The array and formula macros have their own definitions for C++. */
#include <array>
#include <complex>
#include <string>
#include <vector>

#include "suite.h"

TEST(the_type_comes_from_the_pointer) {
    const std::vector<std::complex<float>> from = {{1, 2}, {3, -4}};
    std::array<std::complex<double>, 2> to;
    const bool flag = true;
    shoal_array *pair = shoal_from(from.data(), from.size()), *single = shoal_from(&flag);
    assert_int_equal(shoal_type_of(pair), SHOAL_COMPLEX64);
    assert_int_equal(shoal_type_of(single), SHOAL_BOOL);
    assert_int_equal(shoal_rank(single), 0);
    assert_ok(shoal_write_part(pair, 0, &flag, 1));
    assert_ok(shoal_read(pair, to.data(), to.size()));
    assert_true(to[0] == 1.0 && to[1] == std::complex<double>(3, -4));
    shoal_free(pair);
    shoal_free(single);
}

TEST(every_kind_of_variable_binds) {
    enum { offset = 10 };
    const std::vector<short> counts = {1, 2, 3};
    shoal_array *a = shoal_from(counts.data(), 3), *target = shoal_empty(SHOAL_COMPLEX128, 2, 3);
    const shoal_array *constant = a;
    const std::complex<double> turn(0, 1);
    const float half = 0.5f;
    const float &gain = half;
    const size_t one = 1;
    const std::string formula = "(constant + offset + one) * gain + a * turn";
    assert_ok(shoal_eval_into(target, formula.c_str(), a, constant, offset, one, gain, turn));
    std::complex<double> last;
    assert_ok(shoal_read_part(target, 5, &last, 1));
    assert_true(last == std::complex<double>(7, 3));
    shoal_free(a);
    shoal_free(target);
}

TEST(a_formula_needs_no_variables) {
    int total = 0;
    assert_ok(shoal_eval_read(&total, 1, "100 + 100"));
    assert_int_equal(total, 200);
    assert_not_made(shoal_eval("total"), SHOAL_ERROR_ARGUMENT, "`total` is not bound");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_type_comes_from_the_pointer),
        cmocka_unit_test(every_kind_of_variable_binds),
        cmocka_unit_test(a_formula_needs_no_variables),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
