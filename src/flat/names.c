#include "flat/names.h"

#include <string.h>

#include "flat/status.h"
#include "kernel/lexeme.h"

int read_shape(const long long *extents, long long rank, shape *read) {
    if (rank < 0 || rank > SHOAL_MAX_RANK)
        return fail(SHOAL_ERROR_LIMIT, "`rank` is %lld, and an array has 0 to %d axes", rank, SHOAL_MAX_RANK);
    TRY(check_memory(extents, rank, "shape"));
    *read = (shape){.rank = (int)rank};
    for (int k = 0; k < rank; k++) read->extents[k] = extents[k];
    return 0;
}

int read_type_name(const char *name, shoal_type *type) {
    TRY(check_pointer(name, "type"));
    for (*type = SHOAL_BOOL; type_is_valid(*type); ++*type)
        if (strcmp(name, types[*type].name) == 0) return 0;
    return fail(SHOAL_ERROR_TYPE,
                "unknown type '%.64s': use bool, int8 to int64, uint8 to uint64, float32, float64, complex64 or "
                "complex128",
                name);
}

/* A place in a list of names. */
typedef struct list_reader {
    const char *parameter;
    long long count;
    lexeme at;
} list_reader;

static int start_list(list_reader *reader, const char *list, const void *values, const char *values_name) {
    if (!list) list = "";
    TRY(lexeme_check_text(list, reader->parameter));
    TRY(check_memory(values, reader->count, values_name));
    if (reader->count > MOST_NAMES)
        return fail(SHOAL_ERROR_LIMIT, "the count of `%s` is %lld, and the limit is %d", values_name, reader->count,
                    MOST_NAMES);
    reader->at = lexeme_first(list);
    long long listed = reader->at.kind != LEXEME_END;
    for (lexeme at = reader->at; at.kind != LEXEME_END; at = lexeme_after(at)) listed += lexeme_is(at, ",");
    if (listed == reader->count) return 0;
    return fail(SHOAL_ERROR_ARGUMENT, "%s lists %lld, but the count of `%s` is %lld: put commas between the names",
                reader->parameter, listed, values_name, reader->count);
}

static int read_word(list_reader *reader, char word[LONGEST_NAME + 1]) {
    const lexeme at = reader->at;
    if (at.kind != LEXEME_NAME)
        return fail(SHOAL_ERROR_SYNTAX, "%s needs a name at `%.40s`", reader->parameter, at.start);
    if (at.length > LONGEST_NAME)
        return fail(SHOAL_ERROR_LIMIT, "the name `%.40s...` is too long: the limit is %d bytes", at.start,
                    LONGEST_NAME);
    memcpy(word, at.start, (size_t)at.length);
    word[at.length] = 0;
    reader->at = lexeme_after(at);
    return 0;
}

static int end_item(list_reader *reader) {
    if (reader->at.kind == LEXEME_END || lexeme_take(&reader->at, ",")) return 0;
    return fail(SHOAL_ERROR_SYNTAX, "%s needs a comma at `%.40s`", reader->parameter, reader->at.start);
}

static int read_number(list_reader *reader, char *name, double value, named_number *number) {
    *number = (named_number){.name = name, .type = SHOAL_FLOAT64};
    TRY(read_word(reader, name));
    if (lexeme_take(&reader->at, ":")) {
        char type_name[LONGEST_NAME + 1];
        TRY(read_word(reader, type_name));
        TRY(read_type_name(type_name, &number->type));
    }
    if (types[number->type].kind == KIND_COMPLEX)
        return fail(SHOAL_ERROR_TYPE, "the number `%s` cannot be complex: pass its parts as two numbers", name);
    if (!value_store(shoal_value_real(value), number->type, &number->value))
        return fail(SHOAL_ERROR_VALUE, "`%s` is %s, which %s cannot hold: give it another type", name,
                    describe_value(shoal_value_real(value)).string, types[number->type].name);
    return end_item(reader);
}

int names_read(names *own, const given_lists *given) {
    list_reader arrays = {.parameter = "array_names", .count = given->array_count},
                numbers = {.parameter = "number_names", .count = given->number_count};
    TRY(start_list(&arrays, given->array_names, given->arrays, "arrays"));
    TRY(start_list(&numbers, given->number_names, given->numbers, "numbers"));
    own->array_count = (int)arrays.count;
    own->number_count = (int)numbers.count;
    for (int k = 0; k < own->array_count; k++) {
        own->arrays[k] = (use){.name = own->spellings[k], .handle = given->arrays[k]};
        TRY(read_word(&arrays, own->spellings[k]));
        TRY(end_item(&arrays));
    }
    for (int k = 0; k < own->number_count; k++)
        TRY(read_number(&numbers, own->spellings[MOST_NAMES + k], given->numbers[k], &own->numbers[k]));
    return 0;
}

int names_bind(const names *own, shoal_binding *bindings) {
    for (const use *array = own->arrays; array < own->arrays + own->array_count; array++)
        *bindings++ = (shoal_binding){array->name, shoal_value_array(array->array)};
    for (const named_number *number = own->numbers; number < own->numbers + own->number_count; number++)
        *bindings++ = (shoal_binding){number->name, value_load(number->type, &number->value)};
    return own->array_count + own->number_count;
}
