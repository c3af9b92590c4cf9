#include "help.h"

#include <ctype.h>
#include <string.h>

#include "kinds.h"
#include "settings.h"
#include "work/work.h"

static void show_options(const option *options) {
    for (const option *option = options; option && option->name; option++) {
        char names[64];
        snprintf(names, sizeof names, "%s%s%s %s", option->alias ? option->alias : "", option->alias ? ", " : "",
                 option->name, option->value ? option->value : "");
        printf("  %-22s %s\n", names, option->help);
    }
}

static void show_summary(const command *command) {
    printf("  %s %s\n      %s\n", command->name, command->usage, command->summary);
}

void help_show(void) {
    fputs("usage: " PROGRAM_NAME " COMMAND [ARGUMENT ...] [OPTION ...]\n"
          "       " PROGRAM_NAME " [COMMAND] --help | --version\n"
          "\n"
          "Looks for factors of large numbers and proves primes, on a GPU or the CPU.\n"
          "\n"
          "Commands:\n",
          stdout);
    for (int k = 0; kind_at(k); k++) show_summary(&kind_at(k)->command);
    show_summary(&work_command);
    fputs("\n"
          "Examples:\n"
          "  " PROGRAM_NAME " tf M130000001 74 75\n"
          "  " PROGRAM_NAME " sieve --k 3:9999 --n 1:2M --p 42070e9:42071e9\n"
          "  " PROGRAM_NAME " ecm '(2^1009-1)/3454817' --b1 5e4 --save curves.txt\n"
          "  " PROGRAM_NAME " ll 1398269\n"
          "  " PROGRAM_NAME " prp 136279841\n"
          "  " PROGRAM_NAME " llr '3*2^382449+1'\n"
          "  mpirun -n 4 " PROGRAM_NAME " work ~/gimps\n"
          "\n"
          "Options:\n",
          stdout);
    show_options(shared_options);
    fputs("\n"
          "Numbers may be written as 1_000, 42070e9, 5G (K M G T P are powers of ten, k m g t p of two) or 2^64-1.\n"
          "A job that is stopped, even by kill -9, resumes when the same command is run again.\n"
          "The exit status is 0 whatever is found, 1 for a failed job, or 2 for wrong usage.\n",
          stdout);
}

void help_show_command(const command *command) {
    printf("usage: " PROGRAM_NAME " %s %s\n\n%c%s.\n\nOptions:\n", command->name, command->usage,
           toupper((unsigned char)command->summary[0]), command->summary + 1);
    show_options(command->options);
    show_options(shared_options);
    printf("\n%s%s", command->help, command->help[strlen(command->help) - 1] == '\n' ? "" : "\n");
}
