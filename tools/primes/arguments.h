/* A command's arguments, sorted into words and options, and its help. */
#ifndef PRIMES_ARGUMENTS_H
#define PRIMES_ARGUMENTS_H

#include <stdbool.h>

enum { MOST_WORDS = 4, MOST_OPTIONS = 24 };

typedef struct option {
    const char *name;  /* such as "--k" */
    const char *value; /* such as "A:B", or NULL if it takes none */
    const char *help;  /* up to 90 characters */
    const char *alias; /* another name, such as "-o", or NULL */
} option;

typedef struct command {
    const char *name;    /* such as "tf" */
    const char *usage;   /* such as "P LO HI [--k A:B]" */
    const char *summary; /* such as "find the factors of 2^P-1 between 2^LO and 2^HI" */
    const char *help;    /* lines that follow the options in its help: limits, and then examples */
    int fewest_words, most_words;
    const option *options; /* ended by one with no name; or NULL. Those that all commands share are not listed */
} command;

typedef struct arguments {
    int word_count, option_count;
    const char *words[MOST_WORDS];
    struct {
        const char *name, *value;
    } options[MOST_OPTIONS];
} arguments;

/* Takes `--name value` and `--name=value`, anywhere among the words. An option that is given twice is refused. */
int arguments_parse(const command *command, int count, char **texts, arguments *given);

/* An option's value: "" if it takes none, and NULL if it was not given. */
const char *arguments_value(const arguments *given, const char *name);

/* Where the command's name is, after any of the options that all commands share; `count` or more if nowhere. */
int arguments_first_word(int count, char **texts);

#endif
