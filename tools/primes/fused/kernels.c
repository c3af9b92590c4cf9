#include "kernels.h"

#include <pthread.h>
#include <stdlib.h>

#include "butterfly.h"
#include "report.h"

extern const char fused_complex_code[], fused_spectrum_code[], fused_transform_code[], fused_words_code[],
    fused_strip_code[], fused_columns_code[], fused_rows_code[], fused_middle_code[];

static const char *const NAMES[KERNELS] = {
    [ENTER] = "enter",
    [LEAVE] = "leave",
    [CARRY_COLUMNS] = "carry_columns",
    [SQUARE_ROWS] = "square_rows",
    [MULTIPLY_ROWS] = "multiply_rows",
    [CUT_ROWS] = "cut_rows",
};

static void write_transform(FILE *defines, FILE *source, const pass *pass, bool is_row) {
    for (int stage = 0; stage < STAGES; stage++) {
        fprintf(defines, "RADIX_%d=%d; ROOT_STEP_%d=%d;", stage, pass->radices[stage], stage, pass->root_steps[stage]);
        butterfly_write(source, stage, pass->radices[stage]);
    }
    fprintf(defines, "LENGTH=%d; PAIRED_STAGE=%d; HELD=%d; IS_ROW=%d;", pass_length(pass), pass->paired_stage,
            pass_held(pass), is_row);
    fprintf(defines, "WHOLE_EXCHANGE=%d; LANE_PITCH=%d; TEAMS_EXCHANGE=%d;", pass->is_whole, pass_lane_pitch(pass),
            pass_teams_exchange(pass));
    fputs(fused_transform_code, source);
}

/* Gives the size of the kernel's groups. */
static int write_kernel(FILE *defines, FILE *source, const recipe *recipe, kernel_name name) {
    const plan *plan = &recipe->plan;
    fprintf(defines, "HEIGHT=%d; WIDTH=%d; MIDDLE=%d; BAND=%d; COUPLES=%d; NEGACYCLIC=%d;", plan_height(plan),
            plan_width(plan), plan->middle, plan->band, recipe->couples, recipe->is_negacyclic);
    fprintf(source, "%s%s", fused_complex_code, fused_spectrum_code);
    if (name == CUT_ROWS) {
        butterfly_write(source, 0, plan->middle);
        fputs(fused_middle_code, source);
        return CUTTING_THREADS;
    }
    const bool is_row = name == SQUARE_ROWS || name == MULTIPLY_ROWS;
    const pass *pass = is_row ? &plan->rows : &plan->columns;
    write_transform(defines, source, pass, is_row);
    if (name == CARRY_COLUMNS) fprintf(defines, "DEPTH=%d;", recipe->depth);
    if (name != MULTIPLY_ROWS) fprintf(defines, "SHOAL_RESIDENT_GROUPS=%d;", pass->resident_groups);
    if (is_row)
        fputs(fused_rows_code, source);
    else
        fprintf(source, "%s%s%s", fused_words_code, fused_strip_code, fused_columns_code);
    return pass->threads;
}

shoal_kernel *kernel_make(const recipe *recipe, kernel_name name) {
    char *defines = NULL, *source = NULL;
    size_t defines_size, source_size;
    FILE *defines_file = allocated(open_memstream(&defines, &defines_size));
    FILE *source_file = allocated(open_memstream(&source, &source_size));
    const int threads = write_kernel(defines_file, source_file, recipe, name);
    fclose(defines_file);
    fclose(source_file);
    shoal_kernel *made = shoal_kernel_create(allocated(source), NAMES[name], allocated(defines), threads, NULL);
    free(source);
    free(defines);
    return made;
}

typedef struct order {
    const recipe *recipe;
    kernel_name name;
    bool is_placed;
    pthread_t thread;
} order;

static void *fill(void *context) {
    const order *order = context;
    return kernel_make(order->recipe, order->name);
}

void kernels_make(const recipe *recipe, shoal_kernel **kernels) {
    order orders[KERNELS];
    for (kernel_name name = 0; name < KERNELS; name++) {
        const bool is_used = name == CARRY_COLUMNS ? recipe->depth > 0 : name != CUT_ROWS || recipe->plan.middle > 1;
        orders[name] = (order){.recipe = recipe, .name = name};
        orders[name].is_placed = is_used && pthread_create(&orders[name].thread, NULL, fill, &orders[name]) == 0;
    }
    for (kernel_name name = 0; name < KERNELS; name++) {
        void *made = NULL;
        if (orders[name].is_placed) pthread_join(orders[name].thread, &made);
        kernels[name] = made;
    }
}
