#include "arguments.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "report.h"
#include "settings.h"

static bool is_named(const char *name, const char *text, size_t length) {
    if (!name || strlen(name) != length) return false;
    return name[1] == '-' ? !strncasecmp(name, text, length) : !strncmp(name, text, length);
}

static const option *find_option(const option *options, const char *text, size_t length) {
    for (const option *option = options; option && option->name; option++)
        if (is_named(option->name, text, length) || is_named(option->alias, text, length)) return option;
    return NULL;
}

/* Moves `*at` on if the value is the next argument. */
static int read_option(const command *command, int count, char **texts, int *at, arguments *given) {
    const char *text = texts[*at];
    const size_t length = strcspn(text, "=");
    const option *option = find_option(command->options, text, length);
    if (!option) option = find_option(shared_options, text, length);
    if (!option)
        return fail_usage("%s has no option %.*s: see `" PROGRAM_NAME " %s --help`", command->name, (int)length, text,
                          command->name);
    if (arguments_value(given, option->name)) return fail_usage("%s is given twice: keep one", option->name);

    const char *value = text[length] ? text + length + 1 : NULL;
    if (value && !option->value) return fail_usage("%s takes no value", option->name);
    if (!value && option->value && *at + 1 < count && strncmp(texts[*at + 1], "--", 2) != 0) value = texts[++*at];
    if (option->value && (!value || !*value))
        return fail_usage("%s needs a value: %s %s", option->name, option->name, option->value);
    given->options[given->option_count].name = option->name;
    given->options[given->option_count++].value = value ? value : "";
    return 0;
}

int arguments_parse(const command *command, int count, char **texts, arguments *given) {
    *given = (arguments){0};
    bool only_words = false;
    for (int at = 0; at < count; at++) {
        const char *text = texts[at];
        if (!only_words && !strcmp(text, "--")) {
            only_words = true;
        } else if (!only_words && text[0] == '-' && (text[1] == '-' || isalpha((unsigned char)text[1]))) {
            TRY(read_option(command, count, texts, &at, given));
        } else if (given->word_count == command->most_words) {
            return fail_usage("\"%.60s\" is one argument too many. Usage: " PROGRAM_NAME " %s %s", text, command->name,
                              command->usage);
        } else {
            given->words[given->word_count++] = text;
        }
    }
    if (given->word_count < command->fewest_words && !arguments_value(given, "--help"))
        return fail_usage("an argument is missing. Usage: " PROGRAM_NAME " %s %s", command->name, command->usage);
    return 0;
}

const char *arguments_value(const arguments *given, const char *name) {
    for (int k = 0; k < given->option_count; k++)
        if (!strcmp(given->options[k].name, name)) return given->options[k].value;
    return NULL;
}

int arguments_first_word(int count, char **texts) {
    int at = 0;
    while (at < count && texts[at][0] == '-') {
        const option *option = find_option(shared_options, texts[at], strlen(texts[at]));
        at += option && option->value ? 2 : 1;
    }
    return at;
}
