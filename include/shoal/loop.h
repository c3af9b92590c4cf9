/* Loops. docs/loops.md has the clauses and the rules.

   shoal_for((range(i, 0, n), in(x, n), inout(y, n), val(a)), {
       y[i] += a * x[i];
   });

   The body is kept as text for the run-time compilers, and is also compiled in place as a plain nested `for`: the
   serial device. Iterations must not depend on each other. */
#ifndef SHOAL_LOOP_H
#define SHOAL_LOOP_H

#include "array.h"
#include "body.h"

#define shoal_for(clauses, ...) \
    SHOAL_FOR_(SHOAL_RESCAN_((SHOAL_EACH_LATER_(SHOAL_CLAUSE_, 0, SHOAL_UNPACK_ clauses))), __VA_ARGS__)

/* At file scope: types, enums, constant tables and functions for the host and for loops that list uses(name). */
#define SHOAL_SHARED(name, ...) SHOAL_SHARED_(name, __VA_ARGS__)

/* In a body: appends a value to a list that collect() names. */
#define shoal_emit(list, ...) \
    (shoal_emitted_##list = (__VA_ARGS__), shoal_append_(&shoal_item_##list, &shoal_emitted_##list))

/* The serial copy must round as the devices do, and the x87 keeps more bits. */
#if defined(__i386__) && !defined(__SSE2_MATH__)
#undef shoal_for
#define shoal_for(...) SHOAL_ASSERT_(0, "on 32-bit x86, compile shoal_for with -msse2 -mfpmath=sse")
#endif

/* The rest of this file is what those macros expand to. It is binary interface, and not for direct use. */

/* The library runs every version up to its own. 2 has members for names, arrays of structs and bins in rows. */
#define SHOAL_LOOP_VERSION 2

typedef enum shoal_clause_kind {
    SHOAL_CLAUSE_RANGE = 1,
    SHOAL_CLAUSE_IN = 2,
    SHOAL_CLAUSE_OUT = 3,
    SHOAL_CLAUSE_INOUT = 4,
    SHOAL_CLAUSE_ARRAY = 5,
    SHOAL_CLAUSE_CONST_ARRAY = 6,
    SHOAL_CLAUSE_VAL = 7,
    SHOAL_CLAUSE_SUM = 8,
    SHOAL_CLAUSE_MINIMUM = 9,
    SHOAL_CLAUSE_MAXIMUM = 10,
    SHOAL_CLAUSE_FIRST = 11,
    SHOAL_CLAUSE_USES = 12,
    SHOAL_CLAUSE_ON = 13,
    SHOAL_CLAUSE_STATUS = 14,
    SHOAL_CLAUSE_FOLLOWER = 15, /* travels with the minimum or maximum before it */
    SHOAL_CLAUSE_COLLECT = 16,
    SHOAL_CLAUSE_COUNT = 17, /* of the collect before it */
    SHOAL_CLAUSE_PROGRESS = 18,
    SHOAL_CLAUSE_ACROSS = 19
} shoal_clause_kind;

/* One listed name. */
typedef struct shoal_clause {
    shoal_clause_kind kind;
    shoal_type type;        /* SHOAL_NO_TYPE for a struct */
    const char *name;       /* an identifier, or a member such as "a->b.c" */
    const char *text;       /* a range's bounds, a struct type, a shared block, a device, or shoal_emit's variable */
    const void *data;       /* the variable, the memory or the array */
    int rank;               /* how many extents there are */
    shoal_value extents[3]; /* for a range, its bounds; for a member in val(), its address */
    size_t sizes[3];        /* of p[0], p[0][0] and p[0][0][0]; or of such a member's copy, and of itself */

    /* The library sets these for the serial copy. */
    void *view;       /* the elements, or the running value of a result */
    int64_t shape[3]; /* a range: its bounds and the index that broke; a list: its capacity and count */
} shoal_clause;

static inline void shoal_append_(shoal_clause *list, const void *value) {
    const size_t size = list->sizes[0];
    if (list->shape[1] < list->shape[0])
        __builtin_memcpy((char *)list->view + (size_t)list->shape[1] * size, value, size);
    list->shape[1]++;
}

static inline shoal_value shoal_place_(const volatile void *member) { return shoal_value_unsigned((uintptr_t)member); }

typedef struct shoal_progress {
    shoal_progress_function *function;
    void *context;
} shoal_progress;

/* The processes that share a loop. `gather` gives each the `bytes` at every one's `own`, in order, and returns 0. */
typedef struct shoal_team {
    int rank, size, rank_on_machine;
    int (*gather)(const struct shoal_team *team, const void *own, void *all, size_t bytes);
    const void *context;
} shoal_team;

/* One shoal_for in the source. */
typedef struct shoal_site {
    int version, is_cplusplus;
    const char *file;
    int line;
    const char *body;
    void *state;
} shoal_site;

/* One run of it. */
typedef struct shoal_loop {
    shoal_site *site;
    shoal_clause *const *clauses; /* ends with NULL */
    int broke;
    void *state; /* the library's; it starts as NULL */
} shoal_loop;

/* Advances a loop. While it returns 1, the caller runs the serial copy over the clauses' views and calls again. */
SHOAL_API int shoal_loop_advance(shoal_loop *loop);

/* clang-format off */
#define SHOAL_SHARED_(name, ...) __VA_ARGS__ \
    __extension__ static const char shoal_shared_##name[] __attribute__((unused)) = #__VA_ARGS__

/* Each clause becomes one or more items, and an item is six pieces of code, each for its place in SHOAL_FOR_. */
#define SHOAL_CLAUSE_(clause) SHOAL_OR_ELSE_(SHOAL_HAS_##clause, SHOAL_UNKNOWN_)(clause)
#define SHOAL_KNOWN_(clause) SHOAL_CLAUSE_##clause
#define SHOAL_UNKNOWN_(clause) SHOAL_MISTAKE_(#clause " is not a clause: they are range, in, out, inout, array and " \
    "val, the last five also with _as; sum, minimum, maximum, collect, first, uses, on, status, progress, and with " \
    "shoal/mpi.h, across")
#define SHOAL_MISTAKE_(message) , ((SHOAL_NEED_(0, message);), (), (), (), (), ())
#define SHOAL_ITEM_(id, capture, open, loop, index, close) , (capture, (&shoal_item_##id,), open, loop, index, close)
#define SHOAL_CAPTURE_(a, b, c, d, e, f) SHOAL_UNPACK_ a
#define SHOAL_ENLIST_(a, b, c, d, e, f) SHOAL_UNPACK_ b
#define SHOAL_OPEN_(a, b, c, d, e, f) SHOAL_UNPACK_ c
#define SHOAL_LOOP_(a, b, c, d, e, f) SHOAL_UNPACK_ d
#define SHOAL_INDEX_(a, b, c, d, e, f) SHOAL_UNPACK_ e
#define SHOAL_CLOSE_(a, b, c, d, e, f) SHOAL_UNPACK_ f
#define SHOAL_CAPTURE_ITEM_(item) SHOAL_CAPTURE_ item
#define SHOAL_ENLIST_ITEM_(item) SHOAL_ENLIST_ item
#define SHOAL_OPEN_ITEM_(item) SHOAL_OPEN_ item
#define SHOAL_LOOP_ITEM_(item) SHOAL_LOOP_ item
#define SHOAL_INDEX_ITEM_(item) SHOAL_INDEX_ item
#define SHOAL_CLOSE_ITEM_(item) SHOAL_CLOSE_ item
#define SHOAL_PIECES_(place, items) SHOAL_APPLY_(SHOAL_EACH_LATER_, SHOAL_##place##_ITEM_, 0 SHOAL_UNPACK_ items)

#define SHOAL_YES_(...) ~, SHOAL_KNOWN_
#define SHOAL_HAS_range SHOAL_YES_
#define SHOAL_HAS_in SHOAL_YES_
#define SHOAL_HAS_out SHOAL_YES_
#define SHOAL_HAS_inout SHOAL_YES_
#define SHOAL_HAS_array SHOAL_YES_
#define SHOAL_HAS_val SHOAL_YES_
#define SHOAL_HAS_in_as SHOAL_YES_
#define SHOAL_HAS_out_as SHOAL_YES_
#define SHOAL_HAS_inout_as SHOAL_YES_
#define SHOAL_HAS_array_as SHOAL_YES_
#define SHOAL_HAS_val_as SHOAL_YES_
#define SHOAL_HAS_sum SHOAL_YES_
#define SHOAL_HAS_minimum SHOAL_YES_
#define SHOAL_HAS_maximum SHOAL_YES_
#define SHOAL_HAS_collect SHOAL_YES_
#define SHOAL_HAS_first SHOAL_YES_
#define SHOAL_HAS_uses SHOAL_YES_
#define SHOAL_HAS_on SHOAL_YES_
#define SHOAL_HAS_status SHOAL_YES_
#define SHOAL_HAS_progress SHOAL_YES_

/* A macro cannot expand inside itself, so a clause with a list waits for the next scan. */
#define SHOAL_EACH_NAME_(m, ...) SHOAL_EACH_AGAIN_ SHOAL_NOTHING_()(m, 0, __VA_ARGS__)
#define SHOAL_EACH_AGAIN_(...) SHOAL_EACH_LATER_(__VA_ARGS__)

#define SHOAL_QUIET_ _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"") \
    _Pragma("GCC diagnostic ignored \"-Wvla\"") _Pragma("GCC diagnostic ignored \"-Wcast-qual\"")
#define SHOAL_LOUD_ _Pragma("GCC diagnostic pop")

/* The innermost `for` tells `break` from `continue`: only `break` skips its last expression. */
#define SHOAL_FOR_(items, ...) \
    do { \
        SHOAL_PIECES_(CAPTURE, items) \
        __extension__ static shoal_site shoal_this_site = \
            {SHOAL_LOOP_VERSION, SHOAL_IS_CPLUSPLUS_, __FILE__, __LINE__, #__VA_ARGS__, NULL}; \
        shoal_clause *const shoal_clauses[] = {SHOAL_PIECES_(ENLIST, items) NULL}; \
        shoal_loop shoal_this_loop = {&shoal_this_site, shoal_clauses, 0, NULL}; \
        while (shoal_loop_advance(&shoal_this_loop)) { \
            int shoal_broke = 0; \
            SHOAL_QUIET_ SHOAL_PIECES_(OPEN, items) SHOAL_LOUD_ \
            SHOAL_PIECES_(LOOP, items) { \
                SHOAL_QUIET_ SHOAL_PIECES_(INDEX, items) SHOAL_LOUD_ \
                for (shoal_broke = 1; shoal_broke; shoal_broke = 0) { __VA_ARGS__; } \
            } \
            SHOAL_PIECES_(CLOSE, items) \
            shoal_this_loop.broke = shoal_broke; \
        } \
    } while (0)

#ifdef __cplusplus
/* These make sqrt(float) and abs(double) mean one thing in a body, whatever else the program includes. */
extern "C++" {
#include <math.h>
#include <stdlib.h>

/* Overloads take what <type_traits> does not: restrict pointers, variable-length arrays and classes that convert. */
template <class T> std::true_type shoal_points_to_(const volatile T *);
template <class T> std::false_type shoal_points_to_(...);
}
#define SHOAL_IS_CPLUSPLUS_ 1
#define SHOAL_PLAIN_(x) std::remove_cv_t<__typeof__(x)>
#define SHOAL_SAME_(a, b) (std::is_same<std::remove_cv_t<a>, std::remove_cv_t<b>>::value)
#define SHOAL_IS_CONST_(x) (std::is_const<__typeof__(x)>::value)
#define SHOAL_WIDE_(x) std::conditional_t<SHOAL_SAME_(__typeof__(x), float), double, __typeof__(x)>
#define SHOAL_NUMBER_(x) std::conditional_t<std::is_enum<__typeof__(x)>::value, __typeof__(+(x)), SHOAL_PLAIN_(x)>
#define SHOAL_POINTS_TO_(x, T) (decltype(shoal_points_to_<T>(x))::value)
#define SHOAL_IS_POINTER_(x) SHOAL_POINTS_TO_(x, void)
#define SHOAL_CODE_(x) (shoal_traits_<std::conditional_t<std::is_arithmetic<__typeof__(x)>::value || \
    std::is_enum<__typeof__(x)>::value, SHOAL_PLAIN_(x), shoal_array *>>::type)
#else
#define SHOAL_IS_CPLUSPLUS_ 0
#define SHOAL_PLAIN_(x) __typeof__(((void)0, (x)))
#define SHOAL_SAME_(a, b) __builtin_types_compatible_p(a, b)
#define SHOAL_IS_CONST_(x) _Generic(&(x), const SHOAL_PLAIN_(x) *: 1, default: 0)
#define SHOAL_WIDE_(x) __typeof__(_Generic((x), float: 0.0, default: (x)))
#define SHOAL_NUMBER_(x) SHOAL_PLAIN_(x)
#define SHOAL_POINTS_TO_(x, T) (SHOAL_SAME_(SHOAL_PLAIN_(x), T *) || SHOAL_SAME_(SHOAL_PLAIN_(x), const T *))
#define SHOAL_IS_POINTER_(x) /* a float would be promoted, with a warning */ \
    (__builtin_classify_type(_Generic((x), float: 0, default: (x))) == __builtin_classify_type(""))
#define SHOAL_CODE_(x) _Generic((x), SHOAL_C_TYPES_(SHOAL_TYPE_CASE_) _Bool: SHOAL_BOOL, default: SHOAL_NO_TYPE)
#endif

#define SHOAL_NO_EXTENT_ {SHOAL_VALUE_SIGNED, {0}}
#define SHOAL_FIELDS_(name, kind, type, text, data, rank, extents, sizes) \
    {kind, type, name, text, data, rank, {SHOAL_UNPACK_ extents}, {SHOAL_UNPACK_ sizes}, NULL, {0}}
#define SHOAL_DESCRIBE_(id, ...) shoal_clause shoal_item_##id = SHOAL_FIELDS_(#id, __VA_ARGS__);
#define SHOAL_DESCRIBE_ONE_(id, kind, type, text, data) \
    SHOAL_DESCRIBE_(id, kind, type, text, data, 0, (SHOAL_NO_EXTENT_), (0))

/* An item's checks come before its other code, so that the compiler's first error names the cause and the cure. clang
   would print the whole condition in front of that. */
#ifdef __clang__
#define SHOAL_NEED_(condition, message) \
    do { enum { shoal_is_right = (condition) }; SHOAL_ASSERT_(shoal_is_right, message); } while (0)
#else
#define SHOAL_NEED_ SHOAL_ASSERT_
#endif
#define SHOAL_FOLDED_(condition) (__extension__(__builtin_constant_p(condition) ? (condition) : 1))
#define SHOAL_NEED_NAME_(x, member_cure) \
    SHOAL_NEED_(SHOAL_FOLDED_(!__builtin_strchr(#x, '[') && !__builtin_strchr(#x, '+') && !__builtin_strchr(#x, '(')), \
                  #x " is not a name: copy it to a variable, and list that"); \
    SHOAL_NEED_(SHOAL_FOLDED_(!__builtin_strchr(#x, '.') && !__builtin_strchr(#x, '>')), #x " is a member: " member_cure);
#define SHOAL_NEED_VARIABLE_(x) SHOAL_NEED_NAME_(x, "this clause needs a variable")
#define SHOAL_NEED_BRACKETS_(x) SHOAL_NEED_NAME_(x, "list it in brackets of its own, as (" #x ")")
#define SHOAL_NEED_REAL_(x, message) SHOAL_NEED_((int)SHOAL_CODE_(x) != (int)SHOAL_NO_TYPE, message);
#define SHOAL_NOT_REAL_ " (a loop has no complex or long double ones)"
#define SHOAL_NEED_MEMORY_(p, cure) \
    SHOAL_NEED_(SHOAL_IS_POINTER_(p), #p " is not a pointer or an array: " cure); \
    SHOAL_NEED_(!SHOAL_POINTS_TO_(p, shoal_array), \
                  #p " is a shoal_array, where this clause takes host memory: list it with array(type, " #p ")");
#define SHOAL_NEED_ROWS_(p, row) \
    SHOAL_NEED_(SHOAL_IS_POINTER_(row), #p " has more extents than its type has subscripts: multiply them into one"); \
    SHOAL_NEED_(!SHOAL_SAME_(__typeof__(row), __typeof__(&row[0])), \
                  #p " is a table of row pointers: put its rows in one block, and list that");
#define SHOAL_NEED_ELEMENT_(p, element) \
    SHOAL_NEED_(!SHOAL_IS_POINTER_(element), #p " holds rows or pointers: give it an extent for each subscript");
#define SHOAL_NEED_NUMBERS_(p, element, T) SHOAL_NEED_ELEMENT_(p, element) SHOAL_NEED_REAL_(element, \
    #p " does not hold numbers" SHOAL_NOT_REAL_ ": list structs with in_as(type, ...), out_as or inout_as")
#define SHOAL_NEED_STRUCTS_(p, element, T) SHOAL_NEED_(SHOAL_SAME_(__typeof__(element), T), #p " is not of type " #T);
#define SHOAL_NEED_RESULT_(name, x) \
    SHOAL_NEED_(!SHOAL_IS_POINTER_(x), #name " needs an extent for each subscript, and only sum() takes an array"); \
    SHOAL_NEED_REAL_(x, #name " cannot take a result: it must hold numbers" SHOAL_NOT_REAL_) \
    SHOAL_NEED_(!SHOAL_IS_CONST_(x), #name " is const, so it cannot take a result");

/* A member comes in brackets. It cannot be redeclared, so the serial copy uses it as it is, and its item is numbered. */
#define SHOAL_IF_BRACKETED_(...) ~, SHOAL_MEMBER_
#define SHOAL_BY_FORM_(what, x) SHOAL_JOIN_(SHOAL_OR_ELSE_(SHOAL_IF_BRACKETED_ x, SHOAL_NAMED_), what)
#define SHOAL_MEMBER_ITEM_(id, x, checks, ...) SHOAL_ITEM_(id, \
    (SHOAL_NEED_(SHOAL_FOLDED_(__builtin_strchr(#x, '.') || __builtin_strchr(#x, '>')), \
                 #x " is not a member: list a variable, with no brackets"); \
     SHOAL_UNPACK_ checks shoal_clause SHOAL_PASTE_(shoal_item_, id) = SHOAL_FIELDS_(SHOAL_TEXT_ x, __VA_ARGS__);), (), (), (), ())
#define SHOAL_MEMBER_COPY_(id, x, checks, T, type, text) SHOAL_MEMBER_ITEM_(id, x, \
    (SHOAL_UNPACK_ checks const T SHOAL_PASTE_(shoal_copy_, id) = x;), \
    SHOAL_CLAUSE_VAL, type, text, &SHOAL_PASTE_(shoal_copy_, id), 0, (shoal_place_(&x)), (sizeof(T), sizeof x))

#define SHOAL_CLAUSE_range(...) \
    SHOAL_OR_ELSE_(SHOAL_JOIN_(SHOAL_RANGE_OF_, SHOAL_COUNT_(__VA_ARGS__)), SHOAL_BAD_RANGE_)(__VA_ARGS__)
#define SHOAL_RANGE_OF_3 ~, SHOAL_RANGE_
#define SHOAL_BAD_RANGE_(i, ...) SHOAL_RANGE_(i, 0, 0) \
    SHOAL_MISTAKE_("range takes an index, its start and its end, and counts up by 1: work out any other step in the body")
#define SHOAL_RANGE_(i, lo, hi) SHOAL_ITEM_(i, \
    (SHOAL_DESCRIBE_(i, SHOAL_CLAUSE_RANGE, SHOAL_INT64, #lo "," #hi, NULL, 2, (SHOAL_VALUE(lo), SHOAL_VALUE(hi)), (0))), \
    (const int64_t shoal_lo_##i = shoal_item_##i.shape[0], shoal_hi_##i = shoal_item_##i.shape[1]; \
     int64_t shoal_at_##i = 0;), \
    (for (shoal_at_##i = shoal_lo_##i; !shoal_broke && shoal_at_##i < shoal_hi_##i; shoal_at_##i += !shoal_broke)), \
    (const int64_t i = shoal_at_##i; (void)i;), \
    (shoal_item_##i.shape[2] = shoal_at_##i;))

/* Gives make(use, p, element, checks, rank, extents, sizes) for a pointer with one to three extents. */
#define SHOAL_SHAPED_(make, use, ...) SHOAL_JOIN_(SHOAL_SHAPED_, SHOAL_COUNT_(__VA_ARGS__))(make, use, __VA_ARGS__)
#define SHOAL_SHAPED_1(make, use, p) SHOAL_MISTAKE_(#p " needs its count of elements, as in (" #p ", n)")
#define SHOAL_SHAPED_2(make, use, p, a) make(use, p, p[0], (), 1, (SHOAL_VALUE(a)), (sizeof p[0]))
#define SHOAL_SHAPED_3(make, use, p, a, b) \
    make(use, p, p[0][0], (SHOAL_NEED_ROWS_(p, p[0])), 2, (SHOAL_VALUE(a), SHOAL_VALUE(b)), \
         (sizeof(__typeof__(p[0])), sizeof p[0][0]))
#define SHOAL_SHAPED_4(make, use, p, a, b, c) \
    make(use, p, p[0][0][0], (SHOAL_NEED_ROWS_(p, p[0]) SHOAL_NEED_ROWS_(p, p[0][0])), 3, \
         (SHOAL_VALUE(a), SHOAL_VALUE(b), SHOAL_VALUE(c)), \
         (sizeof(__typeof__(p[0])), sizeof(__typeof__(p[0][0])), sizeof p[0][0][0]))

/* Host memory. The serial copy sees a pointer to the first element or row. `how` is NUMBERS or STRUCTS. */
#define SHOAL_CLAUSE_in(...) SHOAL_SHAPED_(SHOAL_MEMORY_, (SHOAL_CLAUSE_IN, const, NUMBERS, void), __VA_ARGS__)
#define SHOAL_CLAUSE_out(...) SHOAL_SHAPED_(SHOAL_MEMORY_, (SHOAL_CLAUSE_OUT, , NUMBERS, void), __VA_ARGS__)
#define SHOAL_CLAUSE_inout(...) SHOAL_SHAPED_(SHOAL_MEMORY_, (SHOAL_CLAUSE_INOUT, , NUMBERS, void), __VA_ARGS__)
#define SHOAL_CLAUSE_in_as(T, ...) SHOAL_SHAPED_(SHOAL_MEMORY_, (SHOAL_CLAUSE_IN, const, STRUCTS, T), __VA_ARGS__)
#define SHOAL_CLAUSE_out_as(T, ...) SHOAL_SHAPED_(SHOAL_MEMORY_, (SHOAL_CLAUSE_OUT, , STRUCTS, T), __VA_ARGS__)
#define SHOAL_CLAUSE_inout_as(T, ...) SHOAL_SHAPED_(SHOAL_MEMORY_, (SHOAL_CLAUSE_INOUT, , STRUCTS, T), __VA_ARGS__)
#define SHOAL_CODE_NUMBERS_(element) SHOAL_CODE_(element)
#define SHOAL_CODE_STRUCTS_(element) SHOAL_NO_TYPE
#define SHOAL_MEMORY_(use, ...) SHOAL_APPLY_(SHOAL_SPAN_, SHOAL_UNPACK_ use, __VA_ARGS__)
#define SHOAL_SPAN_(kind, constant, how, T, p, element, checks, ...) SHOAL_BY_FORM_(SPAN_, p)(p, constant, \
    (SHOAL_NEED_MEMORY_(p, "list a number with val(), or as a result with sum(), minimum() or maximum()") \
     SHOAL_UNPACK_ checks SHOAL_NEED_##how##_(p, element, T) \
     SHOAL_NEED_(kind == SHOAL_CLAUSE_IN || !SHOAL_IS_CONST_(element), #p " is const: list it with in()");), \
    kind, SHOAL_CODE_##how##_(element), #T, p, __VA_ARGS__)
#define SHOAL_NAMED_SPAN_(p, constant, checks, ...) SHOAL_ITEM_(p, \
    (SHOAL_NEED_BRACKETS_(p) SHOAL_UNPACK_ checks SHOAL_DESCRIBE_(p, __VA_ARGS__)), \
    (typedef constant __typeof__(p[0]) shoal_row_##p; \
     shoal_row_##p *const p = SHOAL_CAST_(shoal_row_##p *, shoal_item_##p.view); (void)p;), (), (), ())
#define SHOAL_MEMBER_SPAN_(p, constant, checks, ...) SHOAL_MEMBER_ITEM_(__COUNTER__, p, checks, __VA_ARGS__)

#define SHOAL_CLAUSE_array(...) SHOAL_JOIN_(SHOAL_ARRAY_, SHOAL_COUNT_(__VA_ARGS__))(NUMBERS, __VA_ARGS__)
#define SHOAL_CLAUSE_array_as(...) SHOAL_JOIN_(SHOAL_ARRAY_, SHOAL_COUNT_(__VA_ARGS__))(STRUCTS, __VA_ARGS__)
#define SHOAL_ARRAY_1(how, a) SHOAL_MISTAKE_(#a " needs the type of its elements, as in array(float, " #a ")")
#define SHOAL_ARRAY_2(how, T, a) SHOAL_ARRAY_3(how, T, a, 1)
#define SHOAL_ARRAY_3(how, T, a, rank) SHOAL_ITEM_(a, \
    (SHOAL_NEED_VARIABLE_(a) SHOAL_NEED_ARRAY_OF_##how##_(T) \
     SHOAL_NEED_(SHOAL_OR_ELSE_(SHOAL_IS_RANK_##rank, 0), \
                   "after " #a " comes its rank, a literal 1, 2 or 3: an array knows its own extents"); \
     SHOAL_NEED_(SHOAL_IS_CPLUSPLUS_ || SHOAL_POINTS_TO_(a, shoal_array) || SHOAL_POINTS_TO_(a, void), \
                   #a " is not a shoal_array: list host memory with in(), out() or inout()"); \
     const shoal_array *const shoal_handle_##a = a; \
     SHOAL_DESCRIBE_(a, SHOAL_IS_CONST_(*SHOAL_CAST_(T *, NULL)) ? SHOAL_CLAUSE_CONST_ARRAY : SHOAL_CLAUSE_ARRAY, \
                     SHOAL_CODE_##how##_(*SHOAL_CAST_(T *, NULL)), #T, shoal_handle_##a, rank, (SHOAL_NO_EXTENT_), \
                     (sizeof(T), sizeof(T), sizeof(T)))), \
    (__extension__ typedef T shoal_row_##a SHOAL_ROW_##rank(shoal_item_##a.shape); \
     shoal_row_##a *const a = SHOAL_CAST_(shoal_row_##a *, shoal_item_##a.view); (void)a;), (), (), ())
#define SHOAL_NEED_ARRAY_OF_NUMBERS_(T) SHOAL_NEED_REAL_(*SHOAL_CAST_(T *, NULL), \
    #T " is not a type of numbers" SHOAL_NOT_REAL_ ": list structs with array_as()")
#define SHOAL_NEED_ARRAY_OF_STRUCTS_(T)
#define SHOAL_IS_RANK_1 ~, 1
#define SHOAL_IS_RANK_2 ~, 1
#define SHOAL_IS_RANK_3 ~, 1
#define SHOAL_ROW_1(shape)
#define SHOAL_ROW_2(shape) [shape[1]]
#define SHOAL_ROW_3(shape) [shape[1]][shape[2]]

/* A bit-field has no sizeof, which keeps it out: a copy would not be promoted as it is. */
#define SHOAL_CLAUSE_val(...) SHOAL_EACH_NAME_(SHOAL_VAL_, __VA_ARGS__)
#define SHOAL_VAL_(x) SHOAL_BY_FORM_(VAL_, x)(x, (SHOAL_NEED_REAL_(x, \
    #x " is not a number" SHOAL_NOT_REAL_ ": list memory with in(), a shoal_array with array() and a struct with val_as()")))
#define SHOAL_NAMED_VAL_(x, checks) SHOAL_ITEM_(x, \
    (SHOAL_NEED_BRACKETS_(x) SHOAL_UNPACK_ checks \
     const SHOAL_PLAIN_(x) shoal_copy_##x = x; const SHOAL_NUMBER_(x) shoal_number_##x = x; \
     SHOAL_DESCRIBE_ONE_(x, SHOAL_CLAUSE_VAL, SHOAL_CODE_(shoal_number_##x), NULL, &shoal_number_##x)), \
    (__typeof__(shoal_copy_##x) x = shoal_copy_##x; (void)x;), (), (), ())
#define SHOAL_MEMBER_VAL_(x, checks) SHOAL_MEMBER_COPY_(__COUNTER__, x, ((void)sizeof x; SHOAL_UNPACK_ checks), \
    SHOAL_NUMBER_(x), SHOAL_CODE_(x), NULL)

#define SHOAL_CLAUSE_val_as(T, x) SHOAL_BY_FORM_(STRUCT_, x)(T, x)
#define SHOAL_NAMED_STRUCT_(T, x) SHOAL_ITEM_(x, \
    (SHOAL_NEED_BRACKETS_(x) SHOAL_NEED_STRUCTS_(x, x, T) const T shoal_copy_##x = x; \
     SHOAL_DESCRIBE_(x, SHOAL_CLAUSE_VAL, SHOAL_NO_TYPE, #T, &shoal_copy_##x, 0, (SHOAL_NO_EXTENT_), (sizeof(T)))), \
    (const T x = shoal_copy_##x; (void)x;), (), (), ())
#define SHOAL_MEMBER_STRUCT_(T, x) SHOAL_MEMBER_COPY_(__COUNTER__, x, (SHOAL_NEED_STRUCTS_(x, x, T)), T, SHOAL_NO_TYPE, #T)

/* Results. The serial copy works on a local variable, which for the sum of a float is a double. */
#define SHOAL_CLAUSE_sum(...) \
    SHOAL_OR_ELSE_(SHOAL_JOIN_(SHOAL_SUM_OF_, SHOAL_COUNT_(__VA_ARGS__)), SHOAL_SUM_BINS_)(__VA_ARGS__)
#define SHOAL_SUM_OF_1 ~, SHOAL_SUM_
#define SHOAL_SUM_(x) SHOAL_RESULT_(SHOAL_CLAUSE_SUM, x, SHOAL_WIDE_(x))
#define SHOAL_SUM_BINS_(...) SHOAL_SHAPED_(SHOAL_BINS_, ~, __VA_ARGS__)
#define SHOAL_BINS_(use, h, element, checks, rank, extents, sizes) SHOAL_ITEM_(h, \
    (SHOAL_NEED_VARIABLE_(h) SHOAL_NEED_MEMORY_(h, "give each number a sum() of its own") SHOAL_UNPACK_ checks \
     SHOAL_NEED_RESULT_(h, element) SHOAL_DESCRIBE_(h, SHOAL_CLAUSE_SUM, SHOAL_CODE_(element), NULL, h, rank, extents, sizes)), \
    (__extension__ typedef SHOAL_WIDE_(element) shoal_row_##h SHOAL_ROW_##rank(shoal_item_##h.shape); \
     shoal_row_##h *const h = SHOAL_CAST_(shoal_row_##h *, shoal_item_##h.view); (void)h;), (), (), ())
#define SHOAL_CLAUSE_minimum(...) SHOAL_EXTREME_(SHOAL_CLAUSE_MINIMUM, SHOAL_FIRST_(__VA_ARGS__, 0), __VA_ARGS__)
#define SHOAL_CLAUSE_maximum(...) SHOAL_EXTREME_(SHOAL_CLAUSE_MAXIMUM, SHOAL_FIRST_(__VA_ARGS__, 0), __VA_ARGS__)
#define SHOAL_EXTREME_(kind, x, ...) \
    SHOAL_RESULT_(kind, x, __typeof__(x)) SHOAL_EACH_AGAIN_ SHOAL_NOTHING_()(SHOAL_FOLLOWER_, __VA_ARGS__)
#define SHOAL_FOLLOWER_(x) SHOAL_RESULT_(SHOAL_CLAUSE_FOLLOWER, x, __typeof__(x))
#define SHOAL_RESULT_(kind, x, T) SHOAL_ITEM_(x, \
    (SHOAL_NEED_VARIABLE_(x) SHOAL_NEED_RESULT_(x, x) \
     typedef T shoal_wide_##x; shoal_wide_##x shoal_running_##x = x; \
     SHOAL_DESCRIBE_ONE_(x, kind, SHOAL_CODE_(x), NULL, &x) shoal_item_##x.view = &shoal_running_##x;), \
    (shoal_wide_##x x = shoal_running_##x;), (), (), (shoal_running_##x = x;))

#define SHOAL_CLAUSE_first(...) SHOAL_EACH_NAME_(SHOAL_FOUND_, __VA_ARGS__)
#define SHOAL_FOUND_(v) SHOAL_ITEM_(v, \
    (SHOAL_NEED_((int)SHOAL_TYPE_OF(v) == (int)SHOAL_INT64 && !SHOAL_IS_CONST_(v), "first(" #v ") needs an int64_t"); \
     SHOAL_DESCRIBE_ONE_(v, SHOAL_CLAUSE_FIRST, SHOAL_INT64, NULL, &v)), (), (), (), ())

#define SHOAL_CLAUSE_collect(list, capacity, count) SHOAL_ITEM_(list, \
    (SHOAL_NEED_VARIABLE_(list) SHOAL_NEED_RESULT_(list, list[0]) \
     SHOAL_DESCRIBE_(list, SHOAL_CLAUSE_COLLECT, SHOAL_CODE_(list[0]), "shoal_emitted_" #list, list, 1, \
                     (SHOAL_VALUE(capacity)), (sizeof list[0]))), \
    (__typeof__(list[0]) shoal_emitted_##list = 0; (void)shoal_emitted_##list;), (), (), ()) SHOAL_ITEM_(count, \
    (SHOAL_NEED_((int)SHOAL_TYPE_OF(count) > (int)SHOAL_BOOL && (int)SHOAL_TYPE_OF(count) < (int)SHOAL_FLOAT32 && \
                  !SHOAL_IS_CONST_(count), "collect's " #count " must be an integer variable"); \
     SHOAL_DESCRIBE_ONE_(count, SHOAL_CLAUSE_COUNT, SHOAL_TYPE_OF(count), NULL, &count)), (), (), (), ())

#define SHOAL_CLAUSE_progress(function, context) SHOAL_ITEM_(shoal_progress, \
    (const shoal_progress shoal_watcher = {function, context}; \
     SHOAL_DESCRIBE_ONE_(shoal_progress, SHOAL_CLAUSE_PROGRESS, SHOAL_NO_TYPE, NULL, &shoal_watcher)), (), (), (), ())

#define SHOAL_CLAUSE_uses(...) SHOAL_EACH_NAME_(SHOAL_USE_, __VA_ARGS__)
#define SHOAL_USE_(name) SHOAL_ITEM_(uses_##name, \
    (SHOAL_DESCRIBE_ONE_(uses_##name, SHOAL_CLAUSE_USES, SHOAL_NO_TYPE, shoal_shared_##name, NULL)), (), (), (), ())

#define SHOAL_CLAUSE_on(device) SHOAL_ITEM_(shoal_on, \
    (SHOAL_DESCRIBE_ONE_(shoal_on, SHOAL_CLAUSE_ON, SHOAL_NO_TYPE, device, NULL)), (), (), (), ())

#define SHOAL_CLAUSE_status(rc) SHOAL_ITEM_(shoal_status, \
    (SHOAL_NEED_(SHOAL_SAME_(__typeof__(rc), int) && !SHOAL_IS_CONST_(rc), "status(" #rc ") needs an int"); \
     SHOAL_DESCRIBE_ONE_(shoal_status, SHOAL_CLAUSE_STATUS, SHOAL_INT32, NULL, &(rc))), (), (), (), ())
/* clang-format on */

#endif
