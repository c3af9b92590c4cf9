/* Preprocessor machinery under the public macros. Nothing here is for direct use. */
#ifndef SHOAL_MACROS_H
#define SHOAL_MACROS_H

/* clang-format off */
#define SHOAL_NOTHING_()
#define SHOAL_UNPACK_(...) __VA_ARGS__
#define SHOAL_APPLY_(macro, ...) macro(__VA_ARGS__)
#define SHOAL_FIRST_(first, ...) first
#define SHOAL_SECOND_(first, second, ...) second
#define SHOAL_RESCAN_(x) x
#define SHOAL_TEXT_(...) #__VA_ARGS__
#define SHOAL_JOIN_(a, b) SHOAL_PASTE_(a, b)
#define SHOAL_PASTE_(a, b) a##b

/* x if `probe` expands to `~, x`. */
#define SHOAL_OR_ELSE_(probe, otherwise) SHOAL_SECOND_(probe, otherwise, ~)

/* The number of arguments, from 1 to 48. */
#define SHOAL_COUNT_(...) SHOAL_FORTY_NINTH_(__VA_ARGS__, \
    48, 47, 46, 45, 44, 43, 42, 41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, \
    21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define SHOAL_FORTY_NINTH_( \
    a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19, a20, a21, a22, a23, \
    a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, a35, a36, a37, a38, a39, a40, a41, a42, a43, a44, a45, \
    a46, a47, a48, count, ...) count

/* m(x) for each argument x after the first. ISO C wants a variadic macro to get at least one argument, so a list
   that may be empty comes behind another. */
#define SHOAL_EACH_LATER_(m, ...) SHOAL_JOIN_(SHOAL_EACH_, SHOAL_COUNT_(__VA_ARGS__))(m, __VA_ARGS__)
#define SHOAL_EACH_1(m, _)
#define SHOAL_EACH_2(m, _, x) m(x)
#define SHOAL_EACH_3(m, _, x, ...) m(x) SHOAL_EACH_2(m, _, __VA_ARGS__)
#define SHOAL_EACH_4(m, _, x, ...) m(x) SHOAL_EACH_3(m, _, __VA_ARGS__)
#define SHOAL_EACH_5(m, _, x, ...) m(x) SHOAL_EACH_4(m, _, __VA_ARGS__)
#define SHOAL_EACH_6(m, _, x, ...) m(x) SHOAL_EACH_5(m, _, __VA_ARGS__)
#define SHOAL_EACH_7(m, _, x, ...) m(x) SHOAL_EACH_6(m, _, __VA_ARGS__)
#define SHOAL_EACH_8(m, _, x, ...) m(x) SHOAL_EACH_7(m, _, __VA_ARGS__)
#define SHOAL_EACH_9(m, _, x, ...) m(x) SHOAL_EACH_8(m, _, __VA_ARGS__)
#define SHOAL_EACH_10(m, _, x, ...) m(x) SHOAL_EACH_9(m, _, __VA_ARGS__)
#define SHOAL_EACH_11(m, _, x, ...) m(x) SHOAL_EACH_10(m, _, __VA_ARGS__)
#define SHOAL_EACH_12(m, _, x, ...) m(x) SHOAL_EACH_11(m, _, __VA_ARGS__)
#define SHOAL_EACH_13(m, _, x, ...) m(x) SHOAL_EACH_12(m, _, __VA_ARGS__)
#define SHOAL_EACH_14(m, _, x, ...) m(x) SHOAL_EACH_13(m, _, __VA_ARGS__)
#define SHOAL_EACH_15(m, _, x, ...) m(x) SHOAL_EACH_14(m, _, __VA_ARGS__)
#define SHOAL_EACH_16(m, _, x, ...) m(x) SHOAL_EACH_15(m, _, __VA_ARGS__)
#define SHOAL_EACH_17(m, _, x, ...) m(x) SHOAL_EACH_16(m, _, __VA_ARGS__)
#define SHOAL_EACH_18(m, _, x, ...) m(x) SHOAL_EACH_17(m, _, __VA_ARGS__)
#define SHOAL_EACH_19(m, _, x, ...) m(x) SHOAL_EACH_18(m, _, __VA_ARGS__)
#define SHOAL_EACH_20(m, _, x, ...) m(x) SHOAL_EACH_19(m, _, __VA_ARGS__)
#define SHOAL_EACH_21(m, _, x, ...) m(x) SHOAL_EACH_20(m, _, __VA_ARGS__)
#define SHOAL_EACH_22(m, _, x, ...) m(x) SHOAL_EACH_21(m, _, __VA_ARGS__)
#define SHOAL_EACH_23(m, _, x, ...) m(x) SHOAL_EACH_22(m, _, __VA_ARGS__)
#define SHOAL_EACH_24(m, _, x, ...) m(x) SHOAL_EACH_23(m, _, __VA_ARGS__)
#define SHOAL_EACH_25(m, _, x, ...) m(x) SHOAL_EACH_24(m, _, __VA_ARGS__)
#define SHOAL_EACH_26(m, _, x, ...) m(x) SHOAL_EACH_25(m, _, __VA_ARGS__)
#define SHOAL_EACH_27(m, _, x, ...) m(x) SHOAL_EACH_26(m, _, __VA_ARGS__)
#define SHOAL_EACH_28(m, _, x, ...) m(x) SHOAL_EACH_27(m, _, __VA_ARGS__)
#define SHOAL_EACH_29(m, _, x, ...) m(x) SHOAL_EACH_28(m, _, __VA_ARGS__)
#define SHOAL_EACH_30(m, _, x, ...) m(x) SHOAL_EACH_29(m, _, __VA_ARGS__)
#define SHOAL_EACH_31(m, _, x, ...) m(x) SHOAL_EACH_30(m, _, __VA_ARGS__)
#define SHOAL_EACH_32(m, _, x, ...) m(x) SHOAL_EACH_31(m, _, __VA_ARGS__)
#define SHOAL_EACH_33(m, _, x, ...) m(x) SHOAL_EACH_32(m, _, __VA_ARGS__)
#define SHOAL_EACH_34(m, _, x, ...) m(x) SHOAL_EACH_33(m, _, __VA_ARGS__)
#define SHOAL_EACH_35(m, _, x, ...) m(x) SHOAL_EACH_34(m, _, __VA_ARGS__)
#define SHOAL_EACH_36(m, _, x, ...) m(x) SHOAL_EACH_35(m, _, __VA_ARGS__)
#define SHOAL_EACH_37(m, _, x, ...) m(x) SHOAL_EACH_36(m, _, __VA_ARGS__)
#define SHOAL_EACH_38(m, _, x, ...) m(x) SHOAL_EACH_37(m, _, __VA_ARGS__)
#define SHOAL_EACH_39(m, _, x, ...) m(x) SHOAL_EACH_38(m, _, __VA_ARGS__)
#define SHOAL_EACH_40(m, _, x, ...) m(x) SHOAL_EACH_39(m, _, __VA_ARGS__)
#define SHOAL_EACH_41(m, _, x, ...) m(x) SHOAL_EACH_40(m, _, __VA_ARGS__)
#define SHOAL_EACH_42(m, _, x, ...) m(x) SHOAL_EACH_41(m, _, __VA_ARGS__)
#define SHOAL_EACH_43(m, _, x, ...) m(x) SHOAL_EACH_42(m, _, __VA_ARGS__)
#define SHOAL_EACH_44(m, _, x, ...) m(x) SHOAL_EACH_43(m, _, __VA_ARGS__)
#define SHOAL_EACH_45(m, _, x, ...) m(x) SHOAL_EACH_44(m, _, __VA_ARGS__)
#define SHOAL_EACH_46(m, _, x, ...) m(x) SHOAL_EACH_45(m, _, __VA_ARGS__)
#define SHOAL_EACH_47(m, _, x, ...) m(x) SHOAL_EACH_46(m, _, __VA_ARGS__)
#define SHOAL_EACH_48(m, _, x, ...) m(x) SHOAL_EACH_47(m, _, __VA_ARGS__)
/* clang-format on */

#ifdef __cplusplus
#define SHOAL_CAST_(type, value) static_cast<type>(value)
#define SHOAL_ASSERT_(condition, message) static_assert(condition, message)
#else
#define SHOAL_CAST_(type, value) ((type)(value))
#define SHOAL_ASSERT_(condition, message) _Static_assert(condition, message)
#endif

#endif
