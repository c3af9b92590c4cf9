#include "help.h"

#include <stdbool.h>
#include <string.h>

#include "format.h"

void help_show(void) {
    fputs("usage: shoal [--device DEVICE] [--explain[=source]] FORMULA [NAME=INPUT ...] [-o FILE ...]\n"
          "       shoal --devices | --help | --version\n"
          "\n"
          "Evaluates a formula, spelt as in NumPy, on a GPU or the CPU.\n"
          "\n",
          stdout);
    printf("  NAME=FILE             an array from a file (%s)\n", format_list(READING));
    fputs("  NAME=FILE:COLUMNS     a table's columns, by name or by number from 1: Close, Open,Close or 2-4\n"
          "  NAME=FILE:TYPE:SHAPE  an array from bare little-endian elements, row by row\n"
          "  NAME=-                standard input, in place of any FILE\n"
          "  NAME=NUMBER           a number, such as 3, -1.5e3, 1+2j or True\n",
          stdout);
    printf("  -o FILE               write the next result to a file (%s) instead of printing it\n",
           format_list(WRITING));
    fputs("  --device DEVICE       auto, gpu, cuda[:N], opencl[:N], cpu or serial; the default is\n"
          "                        $SHOAL_DEVICE, else auto\n"
          "  --explain[=source]    show the plan on standard error: each kernel, the bytes it moved and its time,\n"
          "                        and integer arithmetic that may wrap; with =source, the kernels' code too\n"
          "  --devices             list the devices, and what each unusable one lacks\n"
          "  --                    no later argument is an option\n"
          "\n"
          "Tables are worked out from the file. To settle one (or only a's, as in --header a=1):\n"
          "  --delimiter D         comma, semicolon, tab, space or a character\n"
          "  --decimal MARK        point or comma; --thousands MARK names the other one\n"
          "  --header N            the number of rows above the data\n"
          "  --skip-rows N         ignore the first N lines; --skip-footer N, the last\n"
          "  --missing WORD        read this text as NaN; --blank-rows nan or skip, blank rows\n"
          "  --dtype TYPE          the array's type, in place of float64\n"
          "\n"
          "Examples:\n"
          "  shoal '100 + 100'\n"
          "  shoal 'mean(a, axis=0)' a=frame.npy\n"
          "  shoal 'mean(a, axis=0), mean(a, axis=1)' a=frame.npy -o columns.csv -o rows.npy\n"
          "  shoal 'm = mean(a); (a - m) * gain' a=frame.npy gain=1.5 -o flat.npy\n"
          "  shoal 'max(a) - min(a)' a=prices.csv:Close\n"
          "  shoal 'sum(a)' a=frame.raw:int16:2048x2048 --explain\n"
          "\n"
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
