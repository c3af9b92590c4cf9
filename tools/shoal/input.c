#include "input.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "npy.h"
#include "number.h"
#include "raw.h"
#include "report.h"
#include "signature.h"
#include "table.h"

bool input_is_named(const char *argument) {
    const char *end = argument;
    while (isalnum((unsigned char)*end) || *end == '_') end++;
    return end > argument && !isdigit((unsigned char)*argument) && end[0] == '=' && end[1] != '=';
}

static bool is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

static bool is_dash(const char *path) { return strcmp(path, "-") == 0; }
static bool has_known_name(const char *path) {
    return is_dash(path) || is_table_name(path) || format_find(path, READING);
}

/* A file of another name is read by what it holds, unless the name says that it is raw. */
static bool is_there(const char *path) {
    struct stat facts;
    const bool is_raw = has_extension(path, ".raw") || has_extension(path, ".bin");
    return is_dash(path) || (!is_raw && stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode));
}

/* The end of the longest start of the text that ends at a colon, or is all of it, and passes the test; or NULL. */
static char *find_path_end(char *text, bool (*test)(const char *path)) {
    const bool has_drive = isalpha((unsigned char)*text) && text[1] == ':' && (text[2] == '\\' || text[2] == '/');
    for (char *end = strchr(text, 0); end > text + has_drive; end--) {
        const char kept = *end;
        if (kept && kept != ':') continue;
        *end = 0;
        const bool passes = test(text);
        *end = kept;
        if (passes) return end;
    }
    return NULL;
}

/* Both a file's name and a column's may have colons, so the files that exist decide where one ends. */
static int parse_file(char *text, input *input) {
    if (raw_has_type(text) && !has_known_name(text)) return raw_parse(text, &input->layout);
    char *end = find_path_end(text, is_there);
    if (!end) end = find_path_end(text, has_known_name);
    if (!end && raw_is_named(text)) return raw_parse(text, &input->layout);
    if (!end)
        return fail_usage("%s=%s is neither a number nor a file of a known format (%s): check the name or, for bare "
                          "elements, add the type and the shape, as in frame.raw:int16:2048x2048",
                          input->binding.name, text, format_list(READING));

    if (*end) input->table.columns = end + 1;
    *end = 0;
    if (input->table.columns && !*input->table.columns)
        return fail_usage("nothing follows %s: add a column's name or number, or leave out the colon", text);
    input->format = format_find(text, READING);
    input->needs_recognising = !input->format && !is_table_name(text);
    return 0;
}

int input_parse(char *argument, input *input) {
    char *text = strchr(argument, '=');
    *text++ = 0;
    *input = (struct input){.binding.name = argument};
    if (!*text) return fail_usage("nothing follows %s=: give a number or a file, with no space before it", argument);

    const number_outcome outcome = number_parse(text, &input->binding.value);
    if (outcome == NUMBER_READ) return 0;
    if (outcome == NUMBER_TOO_LARGE)
        return fail_usage("%s=%s needs more than 64 bits: write it with a decimal point", argument, text);

    TRY(parse_file(text, input));
    input->is_standard_input = is_dash(text);
    input->path = input->is_standard_input ? "standard input" : text;
    return 0;
}

/* Opens an input's file at its first byte, and settles its format. After a success the caller closes the stream. */
static int open_input(input *input, open_file *from) {
    if (!input->is_standard_input && is_folder(input->path)) {
        errno = EISDIR;
        return fail_file("read", input->path);
    }
    *from = (open_file){input->is_standard_input ? stdin : fopen(input->path, "rb"), input->path};
    if (!from->stream) return fail_file("read", input->path);
    int status = input->needs_recognising ? signature_recognise(from, &input->format) : 0;
    if (!status && input->format && input->table.columns)
        status = fail_usage("%s is a %s file, and :%s picks columns only from a table: index it in the formula, as in "
                            "%s[:, 0]",
                            input->path, input->format->extension, input->table.columns, input->binding.name);
    if (status) fclose(from->stream);
    return status;
}

static int read_elements(input *input, open_file from, int64_t *room) {
    TRY(input->layout.type ? raw_find(from, &input->layout, &input->elements) : npy_find(from, &input->elements));
    const int64_t bytes = layout_bytes(&input->elements.layout);
    input->is_left_open = input->elements.offset != IN_PIPE && bytes && bytes > *room;
    if (input->is_left_open) return 0;
    *room -= bytes;
    return elements_load(&input->elements, &input->array);
}

static int read_array(input *input, open_file from, int64_t *room) {
    if (input->layout.type || (input->format && input->format->read == npy_read))
        return read_elements(input, from, room);
    if (input->format) return input->format->read(from, &input->array);
#if HAVE_LIBCSV
    return table_read(from, &input->table, &input->array);
#else
    return fail("cannot read %s: this shoal was built without libcsv: install libcsv-dev and build it again",
                from.path);
#endif
}

int input_load(input *input, int64_t *room) {
    if (!input->path) return 0;
    const double start = report_clock();
    open_file from;
    TRY(open_input(input, &from));
    const int status = read_array(input, from, room);
    if (input->is_left_open) return status;
    fclose(from.stream);
    if (status) return status;
    input->binding.value = shoal_value_array(input->array);
    const result loaded = result_of_array(input->array);
    report_time("read", input->path, &loaded, start);
    return 0;
}

void input_free(input *input) {
    if (input->is_left_open) fclose(input->elements.from.stream);
    shoal_free(input->array);
}
