#include "settings.h"

#include <stdlib.h>
#include <string.h>

#include "report.h"

const option shared_options[] = {
    {"--device", "DEVICE", "auto, gpu, cuda[:N], opencl[:N], cpu or serial (default: $SHOAL_DEVICE, else auto)", "-d"},
    {"--results", "FILE", "append to FILE what would go to standard output", NULL},
    {"--checkpoint", "SECONDS", "the longest time between checkpoints (default: 30)", NULL},
    {"--checkpoint-dir", "DIR", "where checkpoints are kept (default: the current folder, or work's)", NULL},
    {"--no-mpi", NULL, "under mpirun, do not share the job with the other ranks", NULL},
    {"--quiet", NULL, "show no progress", "-q"},
    {"--help", NULL, "show a command's options, limits and examples", "-h"},
    {0},
};

static int read_seconds(const char *text, double *seconds) {
    char *end;
    *seconds = strtod(text, &end);
    if (end > text && *seconds >= 0 && (!*end || !strcmp(end, "s"))) return 0;
    return fail_usage("--checkpoint: \"%.60s\" is not a time: give seconds, such as 600 or 0.5", text);
}

int settings_read(const command *command, const arguments *given, settings *read) {
    const char *folder = arguments_value(given, "--checkpoint-dir"), *seconds = arguments_value(given, "--checkpoint");
    *read = (settings){.device = arguments_value(given, "--device"),
                       .results = arguments_value(given, "--results"),
                       .checkpoint_folder = folder ? folder : ".",
                       .checkpoint_seconds = 30,
                       .wants_checkpoints = folder || seconds,
                       .is_quiet = arguments_value(given, "--quiet"),
                       .is_apart = arguments_value(given, "--no-mpi"),
                       .request = text_format("%s", command->name)};
    for (int k = 0; k < given->word_count; k++) {
        char *before = read->request;
        read->request = text_format("%s %s", before, given->words[k]);
        free(before);
    }
    return seconds ? read_seconds(seconds, &read->checkpoint_seconds) : 0;
}
