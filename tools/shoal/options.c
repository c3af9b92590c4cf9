#include "options.h"

#include <stdlib.h>
#include <string.h>

#include "report.h"

static bool is(const char *argument, const char *option) { return strcmp(argument, option) == 0; }

static int set_device(options *options, const char *name) {
    if (!name || !*name) return fail_usage("--device needs a name: auto, gpu, cuda[:N], opencl[:N], cpu or serial");
    options->device = name;
    return 0;
}

static int add_output(options *options, const char *path) {
    if (!path) return fail_usage("-o needs a file's name, which ends in one of %s", format_list(WRITING));
    if (!format_find(path, WRITING))
        return fail_usage("cannot write %s: its format is unknown: end the name in one of %s", path,
                          format_list(WRITING));
    if (options->output_count == SHOAL_MAX_RESULTS)
        return fail_usage("-o is given more than %d times, and no formula has more results", SHOAL_MAX_RESULTS);
    for (int k = 0; k < options->output_count; k++)
        if (is(options->outputs[k], path))
            return fail_usage("-o %s is given twice: give each result its own file", path);
    options->outputs[options->output_count++] = path;
    return 0;
}

/* The value is joined to the option by =, or else is the next argument. */
static int add_setting(options *options, char **arguments, int total, int *k) {
    const table_option *option = table_option_find(arguments[*k]);
    const char *joined = strchr(arguments[*k], '=');
    if (!joined && ++*k == total) return fail_usage("%s needs %s", option->name, option->expects);
    options->settings[options->setting_count++] = (table_setting){option, joined ? joined + 1 : arguments[*k]};
    return 0;
}

/* Applies the options, moves the other arguments to the front, and leaves their number in `*count`. */
static int take_options(int *count, char **arguments, options *options) {
    static const char joined_device[] = "--device=";
    const int total = *count;
    int k = 0, kept = 0;
    for (; k < total && !is(arguments[k], "--"); k++) {
        char *argument = arguments[k];
        if (is(argument, "--device"))
            TRY(set_device(options, ++k < total ? arguments[k] : NULL));
        else if (strncmp(argument, joined_device, strlen(joined_device)) == 0)
            TRY(set_device(options, argument + strlen(joined_device)));
        else if (is(argument, "-o"))
            TRY(add_output(options, ++k < total ? arguments[k] : NULL));
        else if (table_option_find(argument))
            TRY(add_setting(options, arguments, total, &k));
        else if (is(argument, "--explain"))
            options->explains = true;
        else if (is(argument, "--explain=source"))
            options->explains = options->shows_source = true;
        else if (is(argument, "--devices"))
            options->action = SHOW_DEVICES;
        else if (is(argument, "--version"))
            options->action = SHOW_VERSION;
        else if (is(argument, "--help") || (is(argument, "-h") && total == 1)) /* otherwise -h is a formula */
            options->action = SHOW_HELP;
        else
            arguments[kept++] = argument;
    }
    while (++k < total) arguments[kept++] = arguments[k];
    *count = kept;
    return 0;
}

static int fail_two_formulas(const char *first, const char *second) {
    const char *option = *second == '-' && second[1] ? second : *first == '-' && first[1] ? first : NULL;
    if (option) return fail_usage("%s is not an option, and there is a formula already: see `shoal --help`", option);
    return fail_usage("both '%s' and '%s' look like formulas: put the formula in quotes, and bind a file as NAME=FILE",
                      first, second);
}

/* A formula that starts like a binding, as `m=mean(a);a-m` does, must go on to a second statement. */
static int find_formula(int count, char *const *arguments, const char **formula) {
    int found = -1;
    for (int k = 0; k < count; k++) {
        if (input_is_named(arguments[k])) continue;
        if (found >= 0) return fail_two_formulas(arguments[found], arguments[k]);
        found = k;
    }
    for (int k = 0; k < count && found < 0; k++)
        if (strpbrk(arguments[k], ";\n")) found = k;
    if (found < 0) return fail_usage("there is no formula: try shoal 'mean(a, axis=0)' a=frame.npy, or `shoal --help`");
    *formula = arguments[found];
    return 0;
}

static int add_input(options *options, char *argument) {
    input *added = &options->inputs[options->input_count];
    TRY(input_parse(argument, added));
    for (const input *earlier = options->inputs; earlier < added; earlier++) {
        if (is(earlier->binding.name, added->binding.name))
            return fail_usage("%s is bound twice: give each input its own name", added->binding.name);
        if (earlier->is_standard_input && added->is_standard_input)
            return fail_usage("%s and %s both read standard input, which can be read only once: bind it to one name, "
                              "and index that in the formula",
                              earlier->binding.name, added->binding.name);
    }
    options->input_count++;
    return 0;
}

static const char *value_of(table_setting setting) {
    return input_is_named(setting.value) ? strchr(setting.value, '=') + 1 : setting.value;
}

static int set_table_option(table_setting setting, table_options *table) {
    if (setting.option->set(table, value_of(setting))) return 0;
    return fail_usage("%s needs %s, not '%s'", setting.option->name, setting.option->expects, value_of(setting));
}

static int apply_setting(options *options, table_setting setting) {
    const size_t prefix = (size_t)(value_of(setting) - setting.value);
    bool is_used = false;
    for (input *input = options->inputs; input < options->inputs + options->input_count; input++) {
        const char *name = input->binding.name;
        if (!input->path || input->format || input->layout.type) continue;
        if (prefix && (strlen(name) != prefix - 1 || strncmp(name, setting.value, prefix - 1) != 0)) continue;
        TRY(set_table_option(setting, &input->table));
        is_used = true;
    }
    return is_used ? 0
                   : fail_usage("%s %s is for tables, and applies to no input: check it, or leave it out",
                                setting.option->name, setting.value);
}

/* A setting for one input comes after those for all, and so overrides them. */
static int apply_settings(options *options) {
    for (int for_one = 0; for_one < 2; for_one++)
        for (int k = 0; k < options->setting_count; k++)
            if (input_is_named(options->settings[k].value) == for_one)
                TRY(apply_setting(options, options->settings[k]));
    return 0;
}

int options_parse(int count, char **arguments, options *options) {
    *options = (struct options){.action = EVALUATE, .settings = calloc((size_t)count + 1, sizeof *options->settings)};
    if (!options->settings) return fail_memory();
    TRY(take_options(&count, arguments, options));
    if (options->action != EVALUATE) return 0;
    /* Before the formula is missed, since `--header 'sum(a)'` takes it for a value. */
    for (int k = 0; k < options->setting_count; k++) TRY(set_table_option(options->settings[k], &(table_options){0}));
    TRY(find_formula(count, arguments, &options->formula));
    options->inputs = calloc((size_t)count + 1, sizeof *options->inputs);
    if (!options->inputs) return fail_memory();
    for (int k = 0; k < count; k++)
        if (arguments[k] != options->formula) TRY(add_input(options, arguments[k]));
    return apply_settings(options);
}

void options_free(options *options) {
    free(options->inputs);
    free(options->settings);
}
