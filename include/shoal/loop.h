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

#define shoal_for(clauses, ...) SHOAL_FOR_((SHOAL_EACH_LATER(SHOAL_CLAUSE_, 0, SHOAL_UNPACK clauses)), __VA_ARGS__)

/* At file scope: types, enums, constant tables and functions for the host and for loops that list uses(name). */
#define SHOAL_SHARED(name, ...) SHOAL_SHARED_(name, __VA_ARGS__)

/* In a body: appends a value to a list that collect() names. */
#define shoal_emit(list, ...) \
    (shoal_emitted_##list = (__VA_ARGS__), shoal_append(&shoal_item_##list, &shoal_emitted_##list))

/* For progress(function, context). It is called on the loop's thread between launches, about ten times a second, and
   last when `done` equals `total`. Returning non-zero stops the loop with SHOAL_ERROR_STOPPED. */
typedef int shoal_progress_function(int64_t done, int64_t total, void *context);

/* The serial copy must round as the devices do, and the x87 keeps more bits. */
#if defined(__i386__) && !defined(__SSE2_MATH__)
#undef shoal_for
#define shoal_for(...) SHOAL_ASSERT(0, "on 32-bit x86, compile shoal_for with -msse2 -mfpmath=sse")
#endif

/* The rest of this file is what those macros expand to. It is binary interface, and not for direct use. */

#define SHOAL_LOOP_VERSION 1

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
    shoal_type type; /* SHOAL_NO_TYPE for a struct */
    const char *name;
    const char *text;       /* a range's bounds, a struct type, a shared block, a device, or shoal_emit's variable */
    const void *data;       /* the variable, the memory or the array */
    int rank;               /* how many extents there are */
    shoal_value extents[3]; /* for a range, its bounds */
    size_t sizes[3];        /* of p[0], p[0][0] and p[0][0][0] */

    /* The library sets these for the serial copy. */
    void *view;       /* the elements, or the running value of a result */
    int64_t shape[3]; /* a range: its bounds and the index that broke; a list: its capacity and count */
} shoal_clause;

static inline void shoal_append(shoal_clause *list, const void *value) {
    const size_t size = list->sizes[0];
    if (list->shape[1] < list->shape[0])
        __builtin_memcpy((char *)list->view + (size_t)list->shape[1] * size, value, size);
    list->shape[1]++;
}

typedef struct shoal_progress {
    shoal_progress_function *function;
    void *context;
} shoal_progress;

/* The processes that share a loop. `gather` gives every one the `bytes` at each one's `own`, in order, and returns 0.
 */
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
#define SHOAL_CLAUSE_(clause) SHOAL_CLAUSE_##clause
#define SHOAL_ITEM_(id, capture, open, loop, index, close) , (capture, (&shoal_item_##id,), open, loop, index, close)
#define SHOAL_CAPTURE_(a, b, c, d, e, f) SHOAL_UNPACK a
#define SHOAL_ENLIST_(a, b, c, d, e, f) SHOAL_UNPACK b
#define SHOAL_OPEN_(a, b, c, d, e, f) SHOAL_UNPACK c
#define SHOAL_LOOP_(a, b, c, d, e, f) SHOAL_UNPACK d
#define SHOAL_INDEX_(a, b, c, d, e, f) SHOAL_UNPACK e
#define SHOAL_CLOSE_(a, b, c, d, e, f) SHOAL_UNPACK f
#define SHOAL_CAPTURE_ITEM_(item) SHOAL_CAPTURE_ item
#define SHOAL_ENLIST_ITEM_(item) SHOAL_ENLIST_ item
#define SHOAL_OPEN_ITEM_(item) SHOAL_OPEN_ item
#define SHOAL_LOOP_ITEM_(item) SHOAL_LOOP_ item
#define SHOAL_INDEX_ITEM_(item) SHOAL_INDEX_ item
#define SHOAL_CLOSE_ITEM_(item) SHOAL_CLOSE_ item
#define SHOAL_PIECES_(place, items) SHOAL_APPLY(SHOAL_EACH_LATER, SHOAL_##place##_ITEM_, 0 SHOAL_UNPACK items)

/* A macro cannot expand inside itself, so a clause with a list waits for the next scan. */
#define SHOAL_EACH_NAME_(m, ...) SHOAL_EACH_AGAIN_ SHOAL_NOTHING()(m, 0, __VA_ARGS__)
#define SHOAL_EACH_AGAIN_(...) SHOAL_EACH_LATER(__VA_ARGS__)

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
}
#define SHOAL_IS_CPLUSPLUS_ 1
#define SHOAL_PLAIN_(x) std::remove_cv_t<__typeof__(x)>
#define SHOAL_SAME_(a, b) (std::is_same<std::remove_cv_t<a>, std::remove_cv_t<b>>::value)
#define SHOAL_IS_CONST_(x) (std::is_const<__typeof__(x)>::value)
#define SHOAL_WIDE_(x) std::conditional_t<SHOAL_SAME_(__typeof__(x), float), double, __typeof__(x)>
#define SHOAL_NUMBER_(x) std::conditional_t<std::is_enum<__typeof__(x)>::value, __typeof__(+(x)), SHOAL_PLAIN_(x)>
#else
#define SHOAL_IS_CPLUSPLUS_ 0
#define SHOAL_PLAIN_(x) __typeof__(((void)0, (x)))
#define SHOAL_SAME_(a, b) __builtin_types_compatible_p(a, b)
#define SHOAL_IS_CONST_(x) _Generic(&(x), const SHOAL_PLAIN_(x) *: 1, default: 0)
#define SHOAL_WIDE_(x) __typeof__(_Generic((x), float: 0.0, default: (x)))
#define SHOAL_NUMBER_(x) SHOAL_PLAIN_(x)
#endif

#define SHOAL_NO_EXTENT_ {SHOAL_VALUE_SIGNED, {0}}
#define SHOAL_DESCRIBE_(id, kind, type, text, data, rank, extents, sizes) \
    shoal_clause shoal_item_##id = {kind, type, #id, text, data, rank, {SHOAL_UNPACK extents}, {SHOAL_UNPACK sizes}, \
                                      NULL, {0}};
#define SHOAL_DESCRIBE_ONE_(id, kind, type, text, data) \
    SHOAL_DESCRIBE_(id, kind, type, text, data, 0, (SHOAL_NO_EXTENT_), (0))
#define SHOAL_NEED_REAL_(name, element) \
    SHOAL_ASSERT((int)SHOAL_TYPE_OF(element) < (int)SHOAL_COMPLEX64, #name " is complex, which a loop cannot use");

#define SHOAL_CLAUSE_range(i, lo, hi) SHOAL_ITEM_(i, \
    (SHOAL_DESCRIBE_(i, SHOAL_CLAUSE_RANGE, SHOAL_INT64, #lo "," #hi, NULL, 2, (SHOAL_VALUE(lo), SHOAL_VALUE(hi)), (0))), \
    (const int64_t shoal_lo_##i = shoal_item_##i.shape[0], shoal_hi_##i = shoal_item_##i.shape[1]; \
     int64_t shoal_at_##i = 0;), \
    (for (shoal_at_##i = shoal_lo_##i; !shoal_broke && shoal_at_##i < shoal_hi_##i; shoal_at_##i += !shoal_broke)), \
    (const int64_t i = shoal_at_##i; (void)i;), \
    (shoal_item_##i.shape[2] = shoal_at_##i;))

/* Host memory. The serial copy sees a pointer to the first element or row. `how` is NUMBERS or STRUCTS. */
#define SHOAL_CLAUSE_in(p, ...) SHOAL_MEMORY_((SHOAL_CLAUSE_IN, const, NUMBERS, void), p, __VA_ARGS__)
#define SHOAL_CLAUSE_out(p, ...) SHOAL_MEMORY_((SHOAL_CLAUSE_OUT, , NUMBERS, void), p, __VA_ARGS__)
#define SHOAL_CLAUSE_inout(p, ...) SHOAL_MEMORY_((SHOAL_CLAUSE_INOUT, , NUMBERS, void), p, __VA_ARGS__)
#define SHOAL_CLAUSE_in_as(T, p, ...) SHOAL_MEMORY_((SHOAL_CLAUSE_IN, const, STRUCTS, T), p, __VA_ARGS__)
#define SHOAL_CLAUSE_out_as(T, p, ...) SHOAL_MEMORY_((SHOAL_CLAUSE_OUT, , STRUCTS, T), p, __VA_ARGS__)
#define SHOAL_CLAUSE_inout_as(T, p, ...) SHOAL_MEMORY_((SHOAL_CLAUSE_INOUT, , STRUCTS, T), p, __VA_ARGS__)
#define SHOAL_MEMORY_(use, p, ...) SHOAL_JOIN(SHOAL_MEMORY_, SHOAL_COUNT(__VA_ARGS__))(use, p, __VA_ARGS__)
#define SHOAL_MEMORY_1(use, p, a) SHOAL_SPAN_(SHOAL_UNPACK use, p, p[0], (), 1, (SHOAL_VALUE(a)), (sizeof p[0]))
#define SHOAL_MEMORY_2(use, p, a, b) \
    SHOAL_SPAN_(SHOAL_UNPACK use, p, p[0][0], (SHOAL_NEED_ROWS_(p, p[0])), 2, (SHOAL_VALUE(a), SHOAL_VALUE(b)), \
                (sizeof(__typeof__(p[0])), sizeof p[0][0]))
#define SHOAL_MEMORY_3(use, p, a, b, c) \
    SHOAL_SPAN_(SHOAL_UNPACK use, p, p[0][0][0], (SHOAL_NEED_ROWS_(p, p[0]) SHOAL_NEED_ROWS_(p, p[0][0])), 3, \
                (SHOAL_VALUE(a), SHOAL_VALUE(b), SHOAL_VALUE(c)), \
                (sizeof(__typeof__(p[0])), sizeof(__typeof__(p[0][0])), sizeof p[0][0][0]))
#define SHOAL_NEED_ROWS_(p, row) SHOAL_ASSERT(!SHOAL_SAME_(__typeof__(row), __typeof__(&row[0])), \
    #p " is a table of row pointers: put its rows in one block, and list that");
#define SHOAL_NEED_NUMBERS_(p, element, T) SHOAL_NEED_REAL_(p, element)
#define SHOAL_NEED_STRUCTS_(p, element, T) SHOAL_ASSERT(SHOAL_SAME_(__typeof__(element), T), #p " is not of type " #T);
#define SHOAL_CODE_NUMBERS_(element) SHOAL_TYPE_OF(element)
#define SHOAL_CODE_STRUCTS_(element) SHOAL_NO_TYPE
#define SHOAL_SPAN_(...) SHOAL_SPAN_ITEM_(__VA_ARGS__)
#define SHOAL_SPAN_ITEM_(kind, constant, how, T, p, element, checks, rank, extents, sizes) SHOAL_ITEM_(p, \
    (SHOAL_UNPACK checks SHOAL_NEED_##how##_(p, element, T) \
     SHOAL_ASSERT(kind == SHOAL_CLAUSE_IN || !SHOAL_IS_CONST_(element), #p " is const: list it with in()"); \
     SHOAL_DESCRIBE_(p, kind, SHOAL_CODE_##how##_(element), #T, p, rank, extents, sizes)), \
    (typedef constant __typeof__(p[0]) shoal_row_##p; \
     shoal_row_##p *const p = SHOAL_CAST(shoal_row_##p *, shoal_item_##p.view); (void)p;), (), (), ())

#define SHOAL_CLAUSE_array(T, ...) SHOAL_JOIN(SHOAL_ARRAY_, SHOAL_COUNT(__VA_ARGS__))(T, __VA_ARGS__)
#define SHOAL_ARRAY_1(T, a) SHOAL_ARRAY_2(T, a, 1)
#define SHOAL_ARRAY_2(T, a, rank) SHOAL_ITEM_(a, \
    (SHOAL_NEED_REAL_(a, *SHOAL_CAST(T *, NULL)) const shoal_array *const shoal_handle_##a = a; \
     SHOAL_DESCRIBE_(a, SHOAL_IS_CONST_(*SHOAL_CAST(T *, NULL)) ? SHOAL_CLAUSE_CONST_ARRAY : SHOAL_CLAUSE_ARRAY, \
                     SHOAL_TYPE_OF(*SHOAL_CAST(T *, NULL)), NULL, shoal_handle_##a, rank, (SHOAL_NO_EXTENT_), (0))), \
    (__extension__ typedef T shoal_row_##a SHOAL_ROW_##rank(shoal_item_##a.shape); \
     shoal_row_##a *const a = SHOAL_CAST(shoal_row_##a *, shoal_item_##a.view); (void)a;), (), (), ())
#define SHOAL_ROW_1(shape)
#define SHOAL_ROW_2(shape) [shape[1]]
#define SHOAL_ROW_3(shape) [shape[1]][shape[2]]

#define SHOAL_CLAUSE_val(...) SHOAL_EACH_NAME_(SHOAL_VAL_, __VA_ARGS__)
#define SHOAL_VAL_(x) SHOAL_ITEM_(x, \
    (SHOAL_NEED_REAL_(x, x) const SHOAL_PLAIN_(x) shoal_copy_##x = x; const SHOAL_NUMBER_(x) shoal_number_##x = x; \
     SHOAL_DESCRIBE_ONE_(x, SHOAL_CLAUSE_VAL, SHOAL_TYPE_OF(shoal_number_##x), NULL, &shoal_number_##x)), \
    (__typeof__(shoal_copy_##x) x = shoal_copy_##x; (void)x;), (), (), ())

#define SHOAL_CLAUSE_val_as(T, x) SHOAL_ITEM_(x, \
    (SHOAL_NEED_STRUCTS_(x, x, T) const T shoal_copy_##x = x; \
     SHOAL_DESCRIBE_(x, SHOAL_CLAUSE_VAL, SHOAL_NO_TYPE, #T, &shoal_copy_##x, 0, (SHOAL_NO_EXTENT_), (sizeof(T)))), \
    (const T x = shoal_copy_##x; (void)x;), (), (), ())

/* Results. The serial copy works on a local variable, which for the sum of a float is a double. */
#define SHOAL_CLAUSE_sum(...) SHOAL_JOIN(SHOAL_SUM_, SHOAL_COUNT(__VA_ARGS__))(__VA_ARGS__)
#define SHOAL_SUM_1(x) SHOAL_RESULT_(SHOAL_CLAUSE_SUM, x, SHOAL_WIDE_(x))
#define SHOAL_SUM_2(h, n) SHOAL_ITEM_(h, \
    (SHOAL_NEED_REAL_(h, h[0]) SHOAL_ASSERT(!SHOAL_IS_CONST_(h[0]), #h " is const, so it cannot take a result"); \
     SHOAL_DESCRIBE_(h, SHOAL_CLAUSE_SUM, SHOAL_TYPE_OF(h[0]), NULL, h, 1, (SHOAL_VALUE(n)), (sizeof h[0]))), \
    (typedef SHOAL_WIDE_(h[0]) shoal_row_##h; \
     shoal_row_##h *const h = SHOAL_CAST(shoal_row_##h *, shoal_item_##h.view); (void)h;), (), (), ())
#define SHOAL_CLAUSE_minimum(...) SHOAL_EXTREME_(SHOAL_CLAUSE_MINIMUM, SHOAL_FIRST(__VA_ARGS__, 0), __VA_ARGS__)
#define SHOAL_CLAUSE_maximum(...) SHOAL_EXTREME_(SHOAL_CLAUSE_MAXIMUM, SHOAL_FIRST(__VA_ARGS__, 0), __VA_ARGS__)
#define SHOAL_EXTREME_(kind, x, ...) \
    SHOAL_RESULT_(kind, x, __typeof__(x)) SHOAL_EACH_AGAIN_ SHOAL_NOTHING()(SHOAL_FOLLOWER_, __VA_ARGS__)
#define SHOAL_FOLLOWER_(x) SHOAL_RESULT_(SHOAL_CLAUSE_FOLLOWER, x, __typeof__(x))
#define SHOAL_RESULT_(kind, x, T) SHOAL_ITEM_(x, \
    (SHOAL_NEED_REAL_(x, x) SHOAL_ASSERT(!SHOAL_IS_CONST_(x), #x " is const, so it cannot take a result"); \
     typedef T shoal_wide_##x; shoal_wide_##x shoal_running_##x = x; \
     SHOAL_DESCRIBE_ONE_(x, kind, SHOAL_TYPE_OF(x), NULL, &x) shoal_item_##x.view = &shoal_running_##x;), \
    (shoal_wide_##x x = shoal_running_##x;), (), (), (shoal_running_##x = x;))

#define SHOAL_CLAUSE_first(...) SHOAL_EACH_NAME_(SHOAL_FOUND_, __VA_ARGS__)
#define SHOAL_FOUND_(v) SHOAL_ITEM_(v, \
    (SHOAL_ASSERT((int)SHOAL_TYPE_OF(v) == (int)SHOAL_INT64 && !SHOAL_IS_CONST_(v), "first(" #v ") needs an int64_t"); \
     SHOAL_DESCRIBE_ONE_(v, SHOAL_CLAUSE_FIRST, SHOAL_INT64, NULL, &v)), (), (), (), ())

#define SHOAL_CLAUSE_collect(list, capacity, count) SHOAL_ITEM_(list, \
    (SHOAL_NEED_REAL_(list, list[0]) SHOAL_ASSERT(!SHOAL_IS_CONST_(list[0]), #list " is const, so it cannot be filled"); \
     SHOAL_DESCRIBE_(list, SHOAL_CLAUSE_COLLECT, SHOAL_TYPE_OF(list[0]), "shoal_emitted_" #list, list, 1, \
                     (SHOAL_VALUE(capacity)), (sizeof list[0]))), \
    (__typeof__(list[0]) shoal_emitted_##list = 0; (void)shoal_emitted_##list;), (), (), ()) SHOAL_ITEM_(count, \
    (SHOAL_ASSERT((int)SHOAL_TYPE_OF(count) > (int)SHOAL_BOOL && (int)SHOAL_TYPE_OF(count) < (int)SHOAL_FLOAT32 && \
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
    (SHOAL_ASSERT(SHOAL_SAME_(__typeof__(rc), int) && !SHOAL_IS_CONST_(rc), "status(" #rc ") needs an int"); \
     SHOAL_DESCRIBE_ONE_(shoal_status, SHOAL_CLAUSE_STATUS, SHOAL_INT32, NULL, &(rc))), (), (), (), ())
/* clang-format on */

#endif
