/* Each line of the sample votes for the delimiter that makes the most sense of it. A line that falls wholly into
   numbers counts for more than one that has some, and a late line for more than an early one, which may be a title. */
#include <ctype.h>
#include <string.h>

#include "reader.h"

/* Each is likelier than those before it to turn up within a cell. */
static const char candidates[] = {'\t', ';', '|', ',', SPACES, WHOLE_LINES};
enum { TAB, SEMICOLON, BAR, COMMA, SPACE, NONE, CANDIDATE_COUNT };
enum { ALL_NUMBERS = 16, SOME_NUMBERS = 4, SOME_NUMBERS_IN_PROSE = 1 };

typedef struct tally {
    size_t numbers, words, numbers_with_commas;
    bool has_gap;
} tally;

static tally split(reader *reader, place line, char delimiter) {
    rows *rows = &reader->rows;
    tally tally = {0};
    rows_use(rows, delimiter);
    rows_split_line(rows, line);
    if (rows->count < 2 && delimiter != WHOLE_LINES) return tally;
    for (size_t k = 0; k < rows->filled; k++) {
        const char *text = rows_cell(rows, k);
        if (is_missing(reader, text)) {
            tally.has_gap |= !*text;
        } else if (is_number(reader, text)) {
            tally.numbers++;
            tally.numbers_with_commas += strchr(text, ',') != NULL;
        } else {
            tally.words++;
        }
    }
    return tally;
}

static bool may_part(const reader *reader, const char *line, int candidate) {
    if (candidate == COMMA && reader->options.has_commas_in_numbers && !line_has(line, '"')) return false;
    return candidate >= SPACE || line_has(line, candidates[candidate]);
}

typedef struct ballot {
    int candidate, weight;
    bool has_gap;
} ballot;

static ballot vote(reader *reader, place line) {
    ballot best = {NONE, 0, false};
    for (int k = 0; k < CANDIDATE_COUNT; k++) {
        if (!may_part(reader, line.text, k)) continue;
        const tally found = split(reader, line, candidates[k]);
        if (found.numbers && !found.words) return (ballot){k, ALL_NUMBERS, found.has_gap};
        if (found.numbers && !best.weight) best = (ballot){k, k == SPACE ? SOME_NUMBERS_IN_PROSE : SOME_NUMBERS, true};
        if (k == SPACE && best.candidate == COMMA && found.numbers_with_commas > 1) best.candidate = SPACE;
    }
    return best;
}

static char elect(reader *reader) {
    long long votes[CANDIDATE_COUNT] = {0}, lateness = 0;
    bool needs_tabs = false, needs_spaces = false;
    const char *end = sample_end(reader, reader->top);
    for (place line = reader->top; line.text < end; line = line_after(line)) {
        if (line_is_comment(line.text)) continue;
        const ballot ballot = vote(reader, line);
        if (ballot.weight) votes[ballot.candidate] += ballot.weight * ++lateness;
        needs_tabs |= ballot.candidate == TAB && ballot.has_gap;
        needs_spaces |= ballot.candidate == SPACE && ballot.weight == ALL_NUMBERS;
    }
    int winner = votes[NONE] ? NONE : COMMA;
    for (int k = NONE; k-- > 0;)
        if (votes[k] && votes[k] >= votes[winner]) winner = k;
    /* Typed tables mix the two. */
    return candidates[winner == TAB && needs_spaces && !needs_tabs ? SPACE : winner];
}

/* The character that a first line such as "sep=;" declares to Excel, or 0. */
static char declared_delimiter(const char *line) {
    line += *line == '"';
    if (!starts_with_word(line, "sep=")) return 0;
    const char declared = line[4];
    const bool is_possible =
        declared == '\t' || declared == ' ' || (ispunct((unsigned char)declared) && declared != '"');
    return (char)(is_possible && line[5 + strspn(line + 5, "\",; \t")] == '\n' ? declared : 0);
}

int delimiter_find(reader *reader) {
    table_options *options = &reader->options;
    const char declared = declared_delimiter(reader->top.text);
    if (declared) reader->top = line_after(reader->top);
    if (!options->delimiter) options->delimiter = declared;
    rows_use(&reader->rows, (char)(options->delimiter ? options->delimiter : elect(reader)));
    return 0;
}
