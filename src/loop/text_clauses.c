#include "loop/text_clauses.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/signature.h"
#include "loop/text_integer.h"

static int expect(clause_reader *reader, const char *mark) {
    const char quoted[] = {'`', *mark, '`', 0};
    return lexeme_take(&reader->at, mark) ? 0 : fail_to_read(reader, quoted);
}

/* The name of shoal_emit's variable starts with this. */
static const char EMITTED[] = "shoal_emitted_";

/* Copies a piece of the clauses. No two pieces overlap, so they fit in the room that clause_list_read makes. */
static const char *keep(clause_list *list, const char *prefix, const char *start, const char *end) {
    char *kept = list->strings + list->strings_length;
    const size_t before = strlen(prefix), length = (size_t)(end - start);
    memcpy(kept, prefix, before + 1);
    memcpy(kept + before, start, length);
    kept[before + length] = 0;
    list->strings_length += before + length + 1;
    return kept;
}

/* The last place is left for the shared source. */
static int add(clause_list *list, shoal_clause clause) {
    if (list->count == LOOP_CLAUSES - 1)
        return fail(SHOAL_ERROR_LIMIT, "a loop from text lists %d names at most", LOOP_CLAUSES - 1);
    for (const shoal_clause *other = list->clauses; other < list->clauses + list->count; other++)
        if (strcmp(other->name, clause.name) == 0)
            return fail(SHOAL_ERROR_LOOP, "`%s` is listed twice: list it once", clause.name);
    list->clauses[list->count++] = clause;
    return 0;
}

static shoal_clause clause_for(shoal_clause_kind kind, const shoal_argument *argument) {
    return (shoal_clause){.kind = kind, .type = argument->type, .name = argument->name, .data = argument->data};
}

static int read_extent(clause_reader *reader, shoal_clause *clause) {
    int64_t value;
    TRY(read_integer_expression(reader, &value));
    clause->extents[clause->rank++] = shoal_value_signed(value);
    return 0;
}

static int read_range(clause_reader *reader, clause_list *list, shoal_clause_kind kind) {
    const lexeme name = reader->at;
    if (name.kind != LEXEME_NAME) return fail_to_read(reader, "a name");
    reader->at = lexeme_after(name);
    shoal_clause range = {.kind = kind, .type = SHOAL_INT64};
    TRY(expect(reader, ","));
    const char *bounds = reader->at.start;
    TRY(read_extent(reader, &range));
    TRY(expect(reader, ","));
    TRY(read_extent(reader, &range));
    range.name = keep(list, "", name.start, lexeme_end(name));
    range.text = keep(list, "", bounds, reader->at.start);
    return add(list, range);
}

/* A foreign caller's count is all that stands between a wrong extent and its heap. Negative extents are left to the
   checks that every loop has. */
static int check_extents(const shoal_clause *clause, int64_t count) {
    int64_t needed = 1;
    bool overflows = false;
    for (int k = 0; k < clause->rank; k++) {
        if (clause->extents[k].as.integer <= 0) return 0;
        overflows |= __builtin_mul_overflow(needed, clause->extents[k].as.integer, &needed);
    }
    if (!overflows && needed <= count) return 0;
    return fail(SHOAL_ERROR_SHAPE, "`%s` is listed with more elements than the %lld that its argument has",
                clause->name, (long long)count);
}

/* A name and up to `most` extents. With none, the extent is the argument's count. */
static int read_span(clause_reader *reader, shoal_clause_kind kind, int most, shoal_clause *span) {
    const shoal_argument *argument;
    TRY(read_memory_argument(reader, &argument));
    *span = clause_for(kind, argument);
    while (span->rank < most && lexeme_take(&reader->at, ",")) TRY(read_extent(reader, span));
    if (!span->rank) span->extents[span->rank++] = shoal_value_signed(argument->count);
    span->sizes[0] = span->rank > 1 ? 0 : (size_t)types[span->type].size; /* rows have no C type to agree with */
    return check_extents(span, argument->count);
}

/* in(a), out(a) and inout(a) of an array are array() with its own type, so that one text serves both kinds of
   argument. Extents must describe the whole array, since subscripts are checked against that. */
static int read_whole_array(clause_reader *reader, clause_list *list, shoal_clause_kind kind,
                            const shoal_argument *argument) {
    const shoal_array *array = argument->array;
    if (types[array->type].kind == KIND_COMPLEX)
        return fail(SHOAL_ERROR_TYPE, "`%s` holds %s, and a loop needs a real type: list its parts as two arrays",
                    argument->name, types[array->type].name);
    shoal_clause whole = {kind == SHOAL_CLAUSE_IN ? SHOAL_CLAUSE_CONST_ARRAY : SHOAL_CLAUSE_ARRAY, array->type,
                          argument->name, .data = array};
    shape listed = {0};
    while (listed.rank < COUNT_OF(whole.extents) && lexeme_take(&reader->at, ","))
        TRY(read_integer_expression(reader, &listed.extents[listed.rank++]));
    whole.rank = listed.rank ? listed.rank : 1;
    if (!listed.rank || shape_equal(&listed, &array->shape) ||
        (listed.rank == 1 && listed.extents[0] == shape_count(&array->shape)))
        return add(list, whole);
    return fail(SHOAL_ERROR_SHAPE, "`%s` has the shape %s, but is listed as %s: give its own extents, or none",
                argument->name, describe_shape(&array->shape).string, describe_shape(&listed).string);
}

static int read_memory(clause_reader *reader, clause_list *list, shoal_clause_kind kind) {
    const lexeme name = reader->at;
    const shoal_argument *argument;
    TRY(read_argument(reader, &argument));
    if (argument->array) return read_whole_array(reader, list, kind, argument);
    reader->at = name;
    shoal_clause memory;
    TRY(read_span(reader, kind, COUNT_OF(memory.extents), &memory));
    return add(list, memory);
}

static int read_array(clause_reader *reader, clause_list *list, shoal_clause_kind kind) {
    bool is_const = lexeme_take(&reader->at, "const");
    const lexeme first = reader->at;
    const shoal_type type = lexeme_take(&reader->at, "bool") ? SHOAL_BOOL : read_real_type(&reader->at);
    if (!type) {
        reader->at = first;
        return fail_to_read(reader, "a type such as float or int64_t");
    }
    is_const |= lexeme_take(&reader->at, "const");
    TRY(expect(reader, ","));
    const shoal_argument *argument;
    TRY(read_array_argument(reader, &argument));
    shoal_clause array = {is_const ? SHOAL_CLAUSE_CONST_ARRAY : kind, type, argument->name, .data = argument->array};
    array.rank = 1;
    if (lexeme_take(&reader->at, ",")) {
        array.rank = *reader->at.start - '0';
        if (reader->at.length != 1 || array.rank < 1 || array.rank > COUNT_OF(array.extents))
            return fail_to_read(reader, "a rank of 1, 2 or 3");
        reader->at = lexeme_after(reader->at);
    }
    return add(list, array);
}

static int read_number(clause_reader *reader, clause_list *list, shoal_clause_kind kind) {
    const shoal_argument *argument;
    TRY(read_number_argument(reader, &argument));
    if (kind == SHOAL_CLAUSE_FIRST && argument->type != SHOAL_INT64)
        return fail(SHOAL_ERROR_TYPE, "first(%s) needs an int64, not %s", argument->name, types[argument->type].name);
    if (kind == SHOAL_CLAUSE_COUNT && !type_is_integer(argument->type))
        return fail(SHOAL_ERROR_TYPE, "collect's `%s` needs an integer type, not %s", argument->name,
                    types[argument->type].name);
    return add(list, clause_for(kind, argument));
}

static int read_numbers(clause_reader *reader, clause_list *list, shoal_clause_kind kind) {
    do TRY(read_number(reader, list, kind));
    while (lexeme_take(&reader->at, ","));
    return 0;
}

static int read_sum(clause_reader *reader, clause_list *list, shoal_clause_kind kind) {
    if (!lexeme_is(lexeme_after(reader->at), ",")) return read_number(reader, list, kind);
    shoal_clause bins;
    TRY(read_span(reader, kind, COUNT_OF(bins.extents), &bins));
    return add(list, bins);
}

static int read_extreme(clause_reader *reader, clause_list *list, shoal_clause_kind kind) {
    TRY(read_number(reader, list, kind));
    return lexeme_take(&reader->at, ",") ? read_numbers(reader, list, SHOAL_CLAUSE_FOLLOWER) : 0;
}

static int read_collect(clause_reader *reader, clause_list *list, shoal_clause_kind kind) {
    const lexeme name = reader->at;
    shoal_clause values;
    TRY(read_span(reader, kind, 1, &values));
    TRY(expect(reader, ","));
    values.text = keep(list, EMITTED, name.start, lexeme_end(name));
    TRY(add(list, values));
    return read_number(reader, list, SHOAL_CLAUSE_COUNT);
}

static int read_device(clause_reader *reader, clause_list *list, shoal_clause_kind kind) {
    const lexeme name = reader->at;
    if (name.kind != LEXEME_QUOTED) return fail_to_read(reader, "a device's name in quotation marks");
    reader->at = lexeme_after(name);
    return add(list,
               (shoal_clause){kind, .name = "on()", .text = keep(list, "", name.start + 1, lexeme_end(name) - 1)});
}

static int read_clause(clause_reader *reader, clause_list *list) {
    static const struct {
        const char *name;
        int (*read)(clause_reader *, clause_list *, shoal_clause_kind);
        shoal_clause_kind kind;
    } known[] = {{"range", read_range, SHOAL_CLAUSE_RANGE},
                 {"in", read_memory, SHOAL_CLAUSE_IN},
                 {"out", read_memory, SHOAL_CLAUSE_OUT},
                 {"inout", read_memory, SHOAL_CLAUSE_INOUT},
                 {"array", read_array, SHOAL_CLAUSE_ARRAY},
                 {"val", read_numbers, SHOAL_CLAUSE_VAL},
                 {"sum", read_sum, SHOAL_CLAUSE_SUM},
                 {"minimum", read_extreme, SHOAL_CLAUSE_MINIMUM},
                 {"maximum", read_extreme, SHOAL_CLAUSE_MAXIMUM},
                 {"collect", read_collect, SHOAL_CLAUSE_COLLECT},
                 {"first", read_numbers, SHOAL_CLAUSE_FIRST},
                 {"on", read_device, SHOAL_CLAUSE_ON}};
    for (int k = 0; k < COUNT_OF(known); k++) {
        if (!lexeme_take(&reader->at, known[k].name)) continue;
        TRY(expect(reader, "("));
        TRY(known[k].read(reader, list, known[k].kind));
        return expect(reader, ")");
    }
    return fail_to_read(reader,
                        "one of range, in, out, inout, array, val, sum, minimum, maximum, collect, first or on");
}

int clause_list_read(clause_list *list, const char *clauses, int argument_count, const shoal_argument *arguments) {
    list->count = 0;
    list->strings_length = 0;
    list->strings = malloc(strlen(clauses) + (LOOP_CLAUSES + 1) * sizeof EMITTED);
    if (!list->strings) return fail_host_memory();
    clause_reader reader = {lexeme_first(clauses), arguments, argument_count};
    do TRY(read_clause(&reader, list));
    while (lexeme_take(&reader.at, ","));
    return reader.at.kind == LEXEME_END ? 0 : fail_to_read(&reader, "`,`");
}
