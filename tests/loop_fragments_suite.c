/* Valid C that NVRTC or OpenCL rejects as it stands. Each fragment keeps its meaning, or is refused by name. */
#include <limits.h>

#include "loops.h"

#undef bool
#undef true
#pragma GCC diagnostic ignored "-Wpedantic"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wunused-variable"

/* clang-format off */
/* NOLINTBEGIN: the fragments are awkward on purpose. */
SHOAL_SHARED(things,
    typedef struct { float x, y, z; } float3;
    typedef unsigned uint;
    typedef float vector[3], matrix[2][3];
    typedef vector point;
    struct pair { int a, b; };
    struct nest { struct pair p; struct deep { int c; } d; union { int whole; float real; }; };
    struct entry { const char *name; int value; };
    enum level { LOW, HIGH };
    static const int table[] = {3, 1, 4};
    const double scalar = 2.5;
    static const int zero;
    static const char digits[16] = "0123456789abcdef", codes[2][2] = {"ab", "c"};
    static const char *const names[] = {"zero", "o" "ne", "two"}, *const title = "title";
    static const struct entry entries[] = {{"first", 1}, {.value = 2, .name = "second"}};
    static inline int min(int a, int b) { return a < b ? a : b; }
    static inline float dot(const vector a, const point b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
    static inline float corner(matrix m) { return m[1][2]++; }
    int step(int n, const int a[n]) { return a[n - 1]; }
    static inline int third(const int a[static 3]) { return a[2]; }
    static inline float both(const float *restrict a, const float *__restrict b) { return *a + *b; }
    static inline _Noreturn void never(void) { for (;;) {} }
    inline int plain_inline(int n) { return n + 1; }
    extern inline int plain_inline(int n);
);
#define SUM_OF(...) (0 + __VA_ARGS__)
#define LARGER(a, b) ({ __typeof__(a) a_ = (a); __typeof__(b) b_ = (b); a_ > b_ ? a_ : b_; })

/* Each fragment leaves a value in `r`, and may read `i` and `data`. */
#define KEPT(X) \
    X(designators, struct pair p = {.a = 1, .b = 2}, q = {.b = (int)i, .a = 3}, s = {.a = 4, 5}; r = p.b + q.a * q.b + s.b;) \
    X(nested_designators, struct nest n = {.d.c = 2, .p.b = (int)i}; int a[4] = {[2] = 7}; r = n.d.c + n.p.b + n.p.a + a[i % 4];) \
    X(literal_value, struct pair p; p = (struct pair){(int)i, 2}; r = p.a + (struct pair){.b = 3}.b + (int[]){4, 5}[i % 2];) \
    X(literal_array, int k = 2, *p = (int[]){1, k, (int)i}; const float *q = (const float[4]){1, 2}; p[0] += 5; r = p[0] + p[1] * p[2] + q[i % 4];) \
    X(literal_address, struct pair *p = &(struct pair){1, (int)i}; p->a++; r = p->a * p->b + third((int[]){[2] = 8});) \
    X(literal_in_a_loop, for (const int *p = (int[]){1, 2, 0}; *p; p++) r += *p; switch (i) { case 1: r += *&(int){4}; }) \
    X(void_pointer, int n = (int)i; void *any = &n; int *back = any; r = *back + (any != NULL);) \
    X(restricted, r = both(data, data + i);) \
    X(boolean, _Bool b = i; r = b + (_Bool)0.5;) \
    X(array_parameters, r = third(table) + step(2, table);) \
    X(named_array_parameters, matrix m = {{1, 2, 3}, {4, 5, 6}}; r = dot(data + i, m[1]) + corner(m); r += m[1][2];) \
    X(static_assertion, _Static_assert(sizeof(int) == 4, "four"); r = 1;) \
    X(alignment, _Alignas(16) int a = 1; _Alignas(double) char c = 2; struct { char c; _Alignas(8) int n; } s; r = a + c + _Alignof(double) + sizeof s;) \
    X(no_return, if (i < 0) never(); r = 1;) \
    X(goto_past_initialiser, if (i % 2) goto past; int n = 3; r = n; past: r++;) \
    X(switch_past_initialiser, switch (i % 3) { case 0:; int n = 3; r = n; break; case 1: n = 4; r = n; }) \
    X(enums, enum level e = (int)i % 2; e++; r = e;) \
    X(narrowing, int n = (int)i; double d = 0.1; float f[] = {n, d}; unsigned u[] = {-1}; r = f[0] + f[1] + u[0];) \
    X(tight_strings, char s[3] = "abc", t[3] = "\n\t"; r = s[i % 3] + t[i % 3] + digits[i % 16] + codes[i % 2][1];) \
    X(string_pointer, char *s = "abc"; r = s[i % 4];) \
    X(tables_of_strings, const char *own[] = {"x", "yz"}; static const char *const kept[] = {"p", "qr"}; \
      r = names[i % 3][1] + title[i % 5] + own[i % 2][1] + kept[i % 2][1] + entries[i % 2].name[3] * entries[i % 2].value;) \
    X(storage_classes, auto int a = 1; register int b = 2; const int unset; r = a + b + zero;) \
    X(nested_tag, struct deep d = {3}; struct nest n; n.whole = 0x40400000; r = d.c + n.real;) \
    X(hex_float_and_macro, r = 0x1.8p1 + SUM_OF(1 + i);) \
    X(type_of, __typeof__(data[0]) x = data[i]; __typeof__(int *) p = NULL; r = x + !p;) \
    X(statement_expressions, r = LARGER(LARGER(data[i], 1), i % 5) + ({ int n = 0; for (;;) if (++n > i) break; n; }); ({ if (i) r++; });) \
    X(helpers, r = min((int)i, 5) + plain_inline(1);) \
    X(wide_numbers, long long n = i << 40; uint32_t u = -1; size_t s = 2; uint v = 3; r = n + u + s + v + INT_MAX + (INFINITY > 1);) \
    X(mixed_maths, float x = (float)i; r = sqrtf(x) + sqrt(x) + sqrt((int)i) + fmax(x, 2.5) + round(pow(x, 2)) + round(pow(x, 3.0)) + M_PI;) \
    X(built_ins, int n; memcpy(&n, &data[i], 4); r = __builtin_popcount(n) + __builtin_clzll(i + 1);) \
    X(tables, static const int inner[] = {5, 6}; const int own[] = {7, 8}; const float *p = data + i; r = table[i % 3] * scalar + inner[i % 2] + own[i % 2] + *p;) \
    X(own_vector_type, float3 v = {1, 2, 3}; r = v.z + sizeof v;) \
    X(cplusplus_keywords, int new = 1, class = 2, this = 3, delete = 4, template = 5, private = 6, public = 7, operator = 8, try = 9, \
      namespace = 10, virtual = 11, and = 12, or = 13, not = 14, xor = 15, true = 16, bool = 17; \
      r = new + class + this + delete + template + private + public + operator + try + namespace + virtual + and + or + not + xor + true + bool;) \
    X(device_keywords, int local = 1, global = 2, kernel = 3, half = 4, constant = 5, generic = 6, read_only = 7, pipe = 8, uniform = 9, \
      image2d_t = 10, quad = 11, complex = 12, vec_step = 13, length = 14, threadIdx = 15, warpSize = 16; \
      r = local + global + kernel + half + constant + generic + read_only + pipe + uniform + image2d_t + quad + complex + vec_step + length + threadIdx + warpSize;)

#define NAME(name, ...) #name,
#define RUN(name, ...) { double r = 0; { __VA_ARGS__ } *next++ = r; }

static void run_on_host(const int64_t i, const float *data, double *next) { KEPT(RUN) }

TEST(fragments_keep_their_meaning) {
    static const char *const labels[] = {KEPT(NAME)};
    enum { FRAGMENTS = COUNT_OF(labels) };
    float data[CASE_COUNT + 8];
    double got[CASE_COUNT][FRAGMENTS], wanted[FRAGMENTS];
    for (int k = 0; k < CASE_COUNT + 8; k++) data[k] = (float)(k * 37 % 101) / 7 - 3;
    shoal_for((range(i, 0, CASE_COUNT), in(data, CASE_COUNT + 8), out(got, CASE_COUNT, FRAGMENTS), uses(things)),
              { double *next = got[i]; KEPT(RUN) });
    for (int64_t i = 0; i < CASE_COUNT && kernels_run(); i++) {
        run_on_host(i, data, wanted);
        for (int k = 0; k < FRAGMENTS; k++)
            if (got[i][k] != wanted[k]) fail_msg("%s at %d: %.17g is not %.17g", labels[k], (int)i, got[i][k], wanted[k]);
    }
}

SHOAL_SHARED(old_style, static int old(a) int a; { return a; });
SHOAL_SHARED(twice, static const int again; static const int again;);
SHOAL_SHARED(recursive, static int down(int n) { return n ? down(n - 1) : 1; });
SHOAL_SHARED(sized, static int last(int n, int a[n][n]) { return a[n - 1][n - 1]; });

/* On the devices for which `refuses` holds, the loop is refused with these words. On the others it gives 1. */
#define REFUSED_WHERE(refuses, words, block, ...) do { \
        int r[1] = {0}, rc; \
        shoal_for((range(i, 0, 1), out(r, 1), uses(block), status(rc)), { __VA_ARGS__ }); \
        if (refuses) assert_refused(rc, SHOAL_ERROR_COMPILE, words); \
        else assert_computed(rc == 0 && r[0] == 1); \
    } while (0)
#define REFUSED(...) REFUSED_WHERE(!device_is("serial"), __VA_ARGS__)

TEST(fragments_are_refused_by_name) {
    REFUSED("variable-length array", things, int a[i + 1]; a[0] = 1; r[0] = a[0];);
    REFUSED("variable-length array", things, int (*p)[i + 1] = (void *)r; p[0][0] = 1;);
    REFUSED("variable-length array", sized, int a[1][1] = {{1}}; r[0] = last(1, a););
    REFUSED("_Generic", things, r[0] = _Generic(i, default: 1););
    REFUSED("complex number", things, double _Complex z = 1; r[0] = (int)z;);
    REFUSED("_Atomic", things, _Atomic int n = 1; r[0] = n;);
    REFUSED("__int128", things, __int128 n = 7; r[0] = (int)(n % 2););
    REFUSED("old-style function", old_style, r[0] = old(1););
    REFUSED("bit-field", things, struct { unsigned low : 2; } b = {1}; r[0] = b.low;);
    REFUSED("recursion", recursive, r[0] = down(2););
    REFUSED("function pointer", things, int (*f)(int, int) = min; r[0] = f(1, 2););
    REFUSED("long double", things, long double x = 1; r[0] = (int)x;);
    REFUSED("declared twice", twice, r[0] = again + 1;);
    REFUSED_WHERE(device_is("cuda"), "flexible array member", things, struct packet { int n, rest[]; }; r[0] = sizeof(struct packet) / 4;);
    REFUSED_WHERE(device_is("cuda"), "statement expression by `continue`", things, r[0] = ({ if (i) continue; 1; }););
}
/* NOLINTEND */
/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fragments_keep_their_meaning),
        cmocka_unit_test(fragments_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
