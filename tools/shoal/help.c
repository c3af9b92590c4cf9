#include "help.h"

#include <stdbool.h>
#include <string.h>

#include "format.h"

void help_show(void) {
    fputs("usage: shoal [OPTION ...] FORMULA [NAME=INPUT ...] [-o FILE ...]\n"
          "       shoal --devices | --help | --version\n"
          "\n"
          "Evaluates a formula, spelt as in NumPy, on a GPU or the CPU.\n"
          "\n"
          "Examples:\n"
          "  shoal --device gpu '100 + 100'\n"
          "  shoal 'mean(a, axis=0)' a=frame.npy\n"
          "  shoal 'mean(a, axis=0), mean(a, axis=1)' a=frame.tif -o columns.csv -o rows.svg\n"
          "  shoal '(a - mean(a)) * gain' a=frame.png gain=1.5 -o flat.tif\n"
          "  shoal 'max(a, axis=0)' a=stack.tif -o brightest.png\n"
          "  shoal 'mean(a)' a=prices.csv:Close\n"
          "  shoal 'sum(a)' a=frame.raw:int16:2048x2048 --explain\n"
          "  seq 100 | shoal 'sum(a)' a=-\n"
          "\n",
          stdout);
    printf("Inputs:\n"
           "  NAME=FILE             an array from a file: %s\n"
           "  NAME=FILE:COLUMNS     a table's columns, by name or by number from 1: Close, Open,Close or 2-4\n"
           "  NAME=FILE:TYPE:SHAPE  bare little-endian elements, row by row\n"
           "  NAME=-                standard input, in place of any FILE\n"
           "  NAME=NUMBER           a number, such as 3, -1.5e3, 1+2j or True\n"
           "\n",
           format_list(READING));
    printf("Options:\n"
           "  -o FILE               save the next result instead of printing it: %s;\n"
           "                        .svg plots a result of one axis, and .png scales floats to be looked at\n",
           format_list(WRITING));
    fputs("  --device DEVICE       auto, gpu, cuda[:N], opencl[:N], cpu or serial; the default is\n"
          "                        $SHOAL_DEVICE, else auto\n"
          "  --explain[=source]    show the plan on standard error: each kernel, the bytes it moved and its time,\n"
          "                        and integer arithmetic that may wrap; with =source, the kernels' code too\n"
          "  --devices             list the devices, and what each unusable one lacks\n"
          "  --                    no later argument is an option\n"
          "\n"
          "A table's layout is worked out from the file. These settle it, for every table or, as in\n"
          "--header a=1, for one:\n"
          "  --delimiter D         comma, semicolon, tab, space or another character\n"
          "  --decimal MARK        point or comma\n"
          "  --thousands MARK      comma or point\n"
          "  --skip-rows N         lines to ignore at the top\n"
          "  --header N            rows above the data; 0 for none\n"
          "  --skip-footer N       rows to ignore at the end\n"
          "  --blank-rows WHAT     skip or nan\n"
          "  --missing WORD        a word that stands for NaN\n"
          "  --dtype TYPE          the array's type, such as int64\n"
          "\n"
          "Images are rows x columns, then any channels; a stack's pages come first.\n"
          "Element-wise formulas and reductions stream .npy and raw files, which may be larger than memory.\n"
          "The exit status is 0, 1 for a failed job, or 2 for wrong usage.\n",
          stdout);
}

/* The library calls serial usable without a C compiler, for the sake of loops. Formulas need the compiler that cpu,
   which is listed before it, needs. */
void help_show_devices(void) {
    char cpu_problem[1024] = "";
    const char *name, *description;
    for (int k = 0, usable; (name = shoal_list_device(k, &usable, &description)); k++) {
        if (!usable && strcmp(name, "cpu") == 0) snprintf(cpu_problem, sizeof cpu_problem, "%s", description);
        if (*cpu_problem && strcmp(name, "serial") == 0) {
            usable = false;
            description = cpu_problem;
        }
        printf("%-9s %s%s\n", name, usable ? "" : "unusable: ", description);
    }
}
