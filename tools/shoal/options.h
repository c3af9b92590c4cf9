/* The command line. */
#ifndef COMMAND_OPTIONS_H
#define COMMAND_OPTIONS_H

#include "input.h"

typedef enum action { EVALUATE, SHOW_DEVICES, SHOW_HELP, SHOW_VERSION } action;

/* Such as --decimal comma, or --decimal a=comma for one input. */
typedef struct table_setting {
    const table_option *option;
    const char *value;
} table_setting;

typedef struct options {
    action action;
    const char *device; /* NULL leaves the choice to SHOAL_DEVICE */
    bool explains, shows_source;
    const char *formula;
    input *inputs;
    int input_count;
    table_setting *settings;
    int setting_count;
    const char *outputs[SHOAL_MAX_RESULTS];
    int output_count;
} options;

/* Finds every mistake that needs no file and no device. It reorders and cuts the arguments, and keeps pointers into
   them. Call options_free afterwards, even after a failure. */
int options_parse(int count, char **arguments, options *options);
void options_free(options *options);

#endif
