/* A libFuzzer target: no text may crash or hang the table reader. See command_reader.h. An input's first line holds
   the options, as in `--decimal=comma --header=1 Close`: what is no option picks the columns. */
#include <string.h>

#include "../../tools/shoal/table.h"
#include "command_reader.h"

static bool take_options(char *line, table_options *options) {
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        const table_option *option = table_option_find(word);
        if (!option) options->columns = word;
        if (option && (!strchr(word, '=') || !option->set(options, strchr(word, '=') + 1))) return false;
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *line_end = memchr(data, '\n', size);
    const size_t taken = line_end ? (size_t)(line_end + 1 - data) : 0;
    char *line = strndup((const char *)data, taken ? taken - 1 : 0);
    table_options options = {0};
    shoal_array *array = NULL;
    if (line && take_options(line, &options)) {
        const int status = table_read(file_of(data + taken, size - taken), &options, &array);
        if (!status && (shoal_rank(array) > 2 || shoal_count(array) < 1)) abort();
    }
    shoal_free(array);
    free(line);
    return 0;
}
