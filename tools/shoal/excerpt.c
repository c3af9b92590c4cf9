/* An array is a series of tables over its last two axes, as when all of it is printed. Rank 1 is one column. */
#include "excerpt.h"

#include <stdlib.h>
#include <string.h>

#include "layout.h"
#include "print.h"
#include "report.h"

enum { MOST_VALUES_IN_FULL = 200, END_ROWS = 5, END_ROWS_OF_STACK = 3, END_COLUMNS = 3, END_TABLES = 1 };
enum { ROUNDED_DIGITS = 6 };

/* The items of an axis that are shown: all, or some at each end with a gap between. */
typedef struct selection {
    int64_t extent;
    int count, gap; /* the place of the gap among the `count`, or -1 */
} selection;

static selection select_ends(int64_t extent, int at_each_end) {
    const int count = 2 * at_each_end + 1;
    return extent <= count ? (selection){extent, (int)extent, -1} : (selection){extent, count, at_each_end};
}

static int64_t selected(selection selection, int k) {
    return k > selection.gap ? selection.extent - selection.count + k : k;
}

typedef struct table {
    selection rows, columns;
    value_text cells[2 * END_ROWS + 1][2 * END_COLUMNS + 1];
    int widths[2 * END_COLUMNS + 1];
} table;

/* With all their digits, a row of floats would not fit a line. */
static bool is_rounded(const result *array) { return array->rank > 1 && strchr("fc", type_letter(array->type)); }

static double round_digits(double number) {
    value_text text;
    snprintf(text.string, sizeof text.string, "%.*g", ROUNDED_DIGITS, number);
    return strtod(text.string, NULL);
}

static int read_cell(const result *array, int64_t position, value_text *cell) {
    shoal_type type = array->type;
    if (is_rounded(array)) type = type_letter(type) == 'c' ? SHOAL_COMPLEX128 : SHOAL_FLOAT64;
    double element[2] = {0}; /* room for any type */
    TRY(result_read(array, position, type, element, 1));
    for (int k = 0; k < 2 && is_rounded(array); k++) element[k] = round_digits(element[k]);
    *cell = print_value(type, element);
    return 0;
}

static int fill_table(table *table, const result *array, int64_t number) {
    const selection rows = table->rows, columns = table->columns;
    for (int column = 0; column < columns.count; column++) {
        table->widths[column] = 0;
        for (int row = 0; row < rows.count; row++) {
            value_text *cell = &table->cells[row][column];
            const int64_t line = number * rows.extent + selected(rows, row);
            *cell = (value_text){"..."};
            if (row != rows.gap && column != columns.gap)
                TRY(read_cell(array, line * columns.extent + selected(columns, column), cell));
            const int width = (int)strlen(cell->string);
            if (width > table->widths[column]) table->widths[column] = width;
        }
    }
    return 0;
}

static void print_table(FILE *to, const table *table) {
    for (int row = 0; row < table->rows.count; row++)
        for (int column = 0; column < table->columns.count; column++)
            fprintf(to, "%*s%s", table->widths[column], table->cells[row][column].string,
                    column + 1 < table->columns.count ? "  " : "\n");
}

/* The subscript that takes a table out of the array, such as [0, 11]. */
static void print_subscript(FILE *to, const result *array, int64_t number, int64_t table_count) {
    for (int axis = 0; axis < array->rank - 2; axis++) {
        table_count /= array->shape[axis];
        fprintf(to, "%s%lld", axis ? ", " : "[", (long long)(number / table_count));
        number %= table_count;
    }
    fputs("]\n", to);
}

static int print_tables(FILE *to, const result *array) {
    const int rank = array->rank;
    const int64_t *shape = array->shape;
    table table = {.rows = select_ends(shape[rank > 1 ? rank - 2 : 0], rank > 2 ? END_ROWS_OF_STACK : END_ROWS),
                   .columns = select_ends(rank > 1 ? shape[rank - 1] : 1, END_COLUMNS)};
    const selection tables = select_ends(array->count / table.rows.extent / table.columns.extent, END_TABLES);
    for (int k = 0; k < tables.count; k++) {
        if (k == tables.gap) {
            fputs("...\n", to);
            continue;
        }
        TRY(fill_table(&table, array, selected(tables, k)));
        if (rank > 2) print_subscript(to, array, selected(tables, k), tables.extent);
        print_table(to, &table);
    }
    return 0;
}

bool excerpt_is_better(const result *array) { return array->count > MOST_VALUES_IN_FULL || !array->count; }

int excerpt_print(FILE *to, const result *array) {
    const description what = describe_array(array->type, array->rank, array->shape);
    if (!array->count) {
        fprintf(to, "%s (no elements)\n", what.string);
        return 0;
    }
    TRY(print_tables(to, array));
    fprintf(to, "%s (abbreviated%s: for every value, use a pipe or -o FILE)\n", what.string,
            is_rounded(array) ? " and rounded" : "");
    return 0;
}
