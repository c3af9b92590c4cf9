/* The assembler fuses the low and high halves of a product into one instruction, with a carry in and out, if they are
   added to an aligned pair of registers. So a sum is kept as two arrays, each indexed by the limb's place: `even` takes
   the products that start at even places, and `odd` the others. A row of products is one chain in each.

   Nothing keeps the carry flag from one asm statement to the next, so a chain is always a whole statement. Its sums are
   marked `&`: otherwise an input that is known to equal one, as two zeros do, would share its register. */
#include "dialect/big_ptx.h"

#include <stdio.h>

/* Products of 2048 bits a second on an H100: 6.4e8; with 1, 6.2e8. With 3 the assembler spills carries again. */
enum { ROWS_AT_ONCE = 2 };

static const char *const HALVES[] = {"even", "odd"};

typedef struct writer {
    ptx_chains *chains;
    text *out, body; /* a function's body waits until the chains that it calls are out */
    int limbs;
    int used[2]; /* each half is 0 from this place on */
} writer;

static void write_operands(text *out, const char *constraint, const char *array, int first, int count, int stride) {
    for (int k = 0; k < count; k++)
        text_print(out, "%s\"%s\"(%s[%d])", k ? ", " : "", constraint, array, first + k * stride);
}

/* r = a + b or a - b, on `count` limbs from `first` on. With `carry`, that variable gets 0, or else 1 or -1. */
static void write_sum(text *out, const char *operation, const char *r, const char *a, const char *b, int first,
                      int count, bool carry) {
    const int inputs = count + carry;
    text_add(out, "asm(\"");
    for (int k = 0; k < count; k++)
        text_print(out, "%s%s.cc.u32 %%%d, %%%d, %%%d; ", operation, k ? "c" : "", k, inputs + k, inputs + count + k);
    if (carry) text_print(out, "%sc.u32 %%%d, 0, 0;", operation, count);
    text_add(out, "\" : ");
    write_operands(out, "=&r", r, 0, count, 1);
    text_add(out, carry ? ", \"=&r\"(carry) : " : " : ");
    write_operands(out, "r", a, first, count, 1);
    text_add(out, ", ");
    write_operands(out, "r", b, first, count, 1);
    text_add(out, ");\n");
}

static void write_multiply_add(text *out, bool carries_in, int sum, int x, int y) {
    text_print(out, "mad%s.lo.cc.u32 %%%d, %%%d, %%%d, %%%d; ", carries_in ? "c" : "", sum, x, y, sum);
    text_print(out, "madc.hi.cc.u32 %%%d, %%%d, %%%d, %%%d; ", sum + 1, x, y, sum + 1);
}

/* Adds y times x[0], x[2] and so on to `sum`. One that merges starts by adding sum[-1] to *other. */
static void write_chain(text *out, int count, bool merges, bool carries) {
    const int sums = 2 * count + carries, y = sums + merges;
    text_print(out, "INLINE void shoal_chain_%d_%d%d(u32 *sum, const u32 *x, u32 y, u32 *other) {\nasm(\"", count,
               merges, carries);
    if (merges) text_print(out, "add.cc.u32 %%%d, %%%d, %%%d; ", sums, sums, y + 1 + count);
    for (int k = 0; k < count; k++) write_multiply_add(out, k || merges, 2 * k, y + 1 + k, y);
    if (carries) text_print(out, "addc.u32 %%%d, %%%d, 0;", sums - 1, sums - 1);
    text_add(out, "\" : ");
    write_operands(out, "+&r", "sum", 0, sums, 1);
    text_print(out, "%s : \"r\"(y), ", merges ? ", \"+&r\"(*other)" : "");
    write_operands(out, "r", "x", 0, count, 2);
    text_print(out, "%s);\n}\n", merges ? ", \"r\"(sum[-1])" : "");
}

/* Adds y[row] times every other limb of x, from x[first] on. Rows come in order, so the limb above a chain holds only
   earlier carries, and has room for one more. A chain that ends on a limb that was 0 carries nothing out. */
static void add_chain(writer *w, const char *x, int first, const char *y, int row, bool merges) {
    const int count = (w->limbs - first + 1) / 2, place = row + first, half = place % 2, end = place + 2 * count;
    if (count <= 0) return;
    const bool carries = w->used[half] >= end;
    bool *is_written = &w->chains->is_written[count][merges][carries];
    if (!*is_written) write_chain(w->out, count, merges, carries);
    *is_written = true;
    w->used[half] = end + carries;
    text_print(&w->body, "shoal_chain_%d_%d%d(%s + %d, %s + %d, %s[%d], %s + %d);\n", count, merges, carries,
               HALVES[half], place, x, first, y, row, HALVES[!half], row);
}

static void add_row(writer *w, const char *x, int first, const char *y, int row) {
    add_chain(w, x, first, y, row, false);
    add_chain(w, x, first + 1, y, row, false);
}

/* Left alone, the assembler may start every row at once, run out of predicates for their carries, and spend more
   instructions on saving those than on multiplying. So a row's factor is made to wait for the end of an earlier row. */
static void await_row(writer *w, const char *factors, int row) {
    if (row >= ROWS_AT_ONCE)
        text_print(&w->body, "shoal_await(%s + %d, ends[%d]);\n", factors, row, row - ROWS_AT_ONCE);
}

static void end_row(writer *w, int row) {
    for (int half = 0; half < 2; half++)
        text_print(&w->body, "ends[%d][%d] = %s[%d];\n", row, half, HALVES[half],
                   w->used[half] ? w->used[half] - 1 : 0);
}

/* Adds the multiple of m that clears a limb. Its two halves merge there, and their carry starts the chain above. */
static void add_reducing_row(writer *w, int row, bool awaits) {
    text_print(&w->body, "q[%d] = (even[%d] + odd[%d]) * inverse;\n", row, row, row);
    if (awaits) await_row(w, "q", row);
    add_chain(w, "m", 1, "q", row, row > 0);
    add_chain(w, "m", 0, "q", row, false);
    if (awaits) end_row(w, row);
}

/* Starts a body whose halves start from these arrays, or from 0 where they are NULL. */
static void begin(writer *w, const char *even, const char *odd) {
    const char *const starts[] = {even, odd};
    text_print(&w->body, "u32 carry, even[%d] = {0}, odd[%d] = {0}, whole[%d], ends[%d][2];\n", 2 * w->limbs + 1,
               2 * w->limbs + 1, 2 * w->limbs + 1, w->limbs);
    for (int half = 0; half < 2; half++) {
        w->used[half] = starts[half] ? w->limbs : 0;
        if (starts[half])
            text_print(&w->body, "UNROLL for (int i = 0; i < %d; i++) %s[i] = %s[i];\n", w->limbs, HALVES[half],
                       starts[half]);
    }
}

static void copy_out(writer *w, const char *to, int first) {
    text_print(&w->body, "UNROLL for (int i = 0; i < %d; i++) %s[i] = whole[i + %d];\n", w->limbs, to, first);
}

static void finish(writer *w, const char *head, const char *parameters, const char *result) {
    text_print(w->out, "INLINE %s_%d(%s) {\n%sreturn %s;\n}\n", head, w->limbs, parameters, text_string(&w->body),
               result);
    w->out->failed |= w->body.failed;
    text_free(&w->body);
}

void ptx_write_chains(ptx_chains *chains, int limbs, text *out) {
    writer w = {.chains = chains, .out = out, .limbs = limbs};
    for (int subtracts = 0; subtracts < 2; subtracts++) {
        text_add(&w.body, "u32 carry;\n");
        write_sum(&w.body, subtracts ? "sub" : "add", "r", "a", "b", 0, limbs, true);
        finish(&w, subtracts ? "u32 shoal_limbs_difference" : "u32 shoal_limbs_sum",
               "u32 *r, const u32 *a, const u32 *b", subtracts ? "0 - carry" : "carry");
    }
    begin(&w, "r", NULL);
    add_row(&w, "a", 0, "(&b)", 0);
    write_sum(&w.body, "add", "whole", "even", "odd", 0, limbs + 1, false);
    copy_out(&w, "r", 0);
    char top[32];
    snprintf(top, sizeof top, "whole[%d]", limbs);
    finish(&w, "u32 shoal_limbs_add_product", "u32 *r, const u32 *a, u32 b", top);
}

static void write_product(writer *w, bool adds) {
    begin(w, adds ? "low" : NULL, adds ? "high" : NULL);
    text_print(&w->body, "u32 y[%d];\n", w->limbs);
    for (int row = 0; row < w->limbs; row++) {
        text_print(&w->body, "y[%d] = b[%d];\n", row, row);
        await_row(w, "y", row);
        add_row(w, "a", 0, "y", row);
        end_row(w, row);
    }
    write_sum(&w->body, "add", "whole", "even", "odd", 0, 2 * w->limbs, false);
    copy_out(w, "low", 0);
    copy_out(w, "high", w->limbs);
    finish(w, adds ? "void shoal_tile_add_product" : "void shoal_tile_product",
           "u32 *low, u32 *high, const u32 *a, const u32 *b", "");
}

/* Each product of two different limbs is made once and doubled. */
static void write_square(writer *w) {
    begin(w, NULL, NULL);
    for (int row = 0; row < w->limbs; row++) add_row(w, "a", row + 1, "a", row);
    write_sum(&w->body, "add", "whole", "even", "odd", 0, 2 * w->limbs, false);
    text_print(
        &w->body,
        "UNROLL for (int i = %d; i > 0; i--) whole[i] = whole[i] << 1 | whole[i - 1] >> 31;\nwhole[0] = 0;\nasm(\"",
        2 * w->limbs - 1);
    for (int k = 0; k < w->limbs; k++) write_multiply_add(&w->body, k, 2 * k, 2 * w->limbs + k, 2 * w->limbs + k);
    text_add(&w->body, "\" : ");
    write_operands(&w->body, "+&r", "whole", 0, 2 * w->limbs, 1);
    text_add(&w->body, " : ");
    write_operands(&w->body, "r", "a", 0, w->limbs, 1);
    text_add(&w->body, ");\n");
    copy_out(w, "low", 0);
    copy_out(w, "high", w->limbs);
    finish(w, "void shoal_tile_square", "u32 *low, u32 *high, const u32 *a", "");
}

static void write_reduction(writer *w, bool multiplies, bool awaits) {
    begin(w, multiplies ? NULL : "a", NULL);
    for (int row = 0; row < w->limbs; row++) {
        if (multiplies) add_row(w, "a", 0, "b", row);
        add_reducing_row(w, row, awaits);
    }
    write_sum(&w->body, "add", "whole", "even", "odd", w->limbs, w->limbs + multiplies, false);
    copy_out(w, "r", 0);
    char top[32];
    snprintf(top, sizeof top, "whole[%d]", w->limbs);
    if (multiplies)
        finish(w, "u32 shoal_tile_montgomery", "u32 *r, u32 *q, const u32 *a, const u32 *b, const u32 *m, u32 inverse",
               top);
    else
        finish(w, "void shoal_tile_reduce", "u32 *r, u32 *q, const u32 *a, const u32 *m, u32 inverse", "");
}

void ptx_write_tiles(ptx_chains *chains, int limbs, bool is_in_loop, text *out) {
    writer w = {.chains = chains, .out = out, .limbs = limbs};
    write_product(&w, false);
    write_product(&w, true);
    write_square(&w);
    write_reduction(&w, false, is_in_loop);
    write_reduction(&w, true, false);
}
