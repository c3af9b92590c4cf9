/* Whether a table has decimal points or decimal commas. 0,5 and 1,234.5 show which; 1,234 and 1.234 do not. */
#include <string.h>

#include "message.h"

typedef struct evidence {
    long long points, commas; /* cells that are numbers with that mark only */
    bool has_words;
} evidence;

/* A chosen cell that is a number either way. */
typedef struct doubt {
    long long line;
    size_t column;
    phrase text;
} doubt;

typedef struct survey {
    evidence *columns;
    doubt point, comma; /* the first that has each mark */
} survey;

/* Returns whether the cell is in doubt. */
static bool weigh(const reader *reader, const char *text, evidence *column) {
    if (is_missing(reader, text)) return false;
    const bool with_point = cell_read(text, (notation){'.', groups_with_spaces(reader)}).kind != CELL_WORD;
    if (with_point && !strpbrk(text, ".,")) return false;
    const bool with_comma = cell_read(text, (notation){',', groups_with_spaces(reader)}).kind != CELL_WORD;
    column->points += with_point && !with_comma;
    column->commas += with_comma && !with_point;
    column->has_words |= !with_point && !with_comma;
    return with_point && with_comma;
}

static void note_doubts(const reader *reader, survey *survey) {
    for (size_t k = 0; k < reader->chosen_count; k++) {
        const size_t column = reader->chosen[k];
        const char *text = rows_cell(&reader->rows, column);
        doubt *doubt = strchr(text, ',') ? &survey->comma : &survey->point;
        if (!doubt->line && weigh(reader, text, &(evidence){0}))
            *doubt = (struct doubt){reader->rows.place.line, column, shortened(text)};
    }
}

/* The chosen columns decide by a majority, and a cell with the other mark is then refused. Returns the mark, or 0. */
static char chosen_mark(const reader *reader, const survey *survey) {
    long long points = 0, commas = 0;
    for (size_t k = 0; k < reader->chosen_count; k++) {
        points += survey->columns[reader->chosen[k]].points;
        commas += survey->columns[reader->chosen[k]].commas;
    }
    return (char)(commas > points ? ',' : points ? '.' : 0);
}

/* Nothing will check the other columns, so they must be all numbers and agree. */
static char other_mark(const reader *reader, const survey *survey) {
    bool has_points = false, has_commas = false;
    for (const evidence *column = survey->columns; column < survey->columns + reader->width; column++) {
        has_points |= column->points && !column->has_words;
        has_commas |= column->commas && !column->has_words;
    }
    return (char)(has_points == has_commas ? 0 : has_points ? '.' : ',');
}

/* Reads past the sample only while the question is open, and never past a ragged row. */
static char survey_rows(reader *reader, survey *survey) {
    rows *rows = &reader->rows;
    const char *end = sample_end(reader, reader->data);
    for (rows->next = reader->data; rows_next_filled(rows) && rows->count >= reader->width;) {
        bool has_doubts = false;
        for (size_t k = 0; k < reader->width; k++) has_doubts |= weigh(reader, rows_cell(rows, k), &survey->columns[k]);
        if (has_doubts) note_doubts(reader, survey);
        if (rows->next.text >= end && chosen_mark(reader, survey)) break;
    }
    const char mark = chosen_mark(reader, survey);
    return (char)(mark ? mark : other_mark(reader, survey));
}

/* With no evidence, the delimiter's custom is followed where it has one. */
static int follow_custom(reader *reader, const survey *survey) {
    const char delimiter = reader->rows.delimiter;
    const bool has_commas = survey->comma.line, has_points = survey->point.line;
    reader->decimal = delimiter == ';' && has_commas ? ',' : '.';
    if (!has_commas && !(has_points && delimiter == ';')) return 0;

    const doubt *doubt = has_commas ? &survey->comma : &survey->point;
    const char *mark = has_commas ? "comma" : "point";
    const phrase where = locate(reader, doubt->line, doubt->column);
    if (has_commas && (delimiter == ';' || delimiter == ',' || delimiter == WHOLE_LINES)) {
        warn("%s, %s: the comma in '%s' is taken to %s, which nothing else in the file confirms: give --decimal comma "
             "or --thousands comma to settle it",
             reader->path, where.string, doubt->text.string, delimiter == ';' ? "mark decimals" : "group thousands");
        return 0;
    }
    return fail("%s is ambiguous: %s has '%s', whose %s may mark decimals or group thousands: give --decimal %s or "
                "--thousands %s",
                reader->path, where.string, doubt->text.string, mark, mark, mark);
}

int decimal_find(reader *reader) {
    const char delimiter = reader->rows.delimiter;
    const bool may_have_commas = strchr(reader->data.text, delimiter == ',' ? '"' : ',') != NULL;
    const bool may_group_with_points = delimiter == ';' && strchr(reader->data.text, '.');
    reader->decimal = (char)(reader->options.decimal ? reader->options.decimal : '.');
    if (reader->options.decimal || !(may_have_commas || may_group_with_points)) return 0;

    survey survey = {.columns = calloc(reader->width, sizeof *survey.columns)};
    if (!survey.columns) return fail_memory();
    reader->decimal = survey_rows(reader, &survey);
    free(survey.columns);
    return reader->decimal || reader->rows.status ? 0 : follow_custom(reader, &survey);
}
