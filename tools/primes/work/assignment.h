/* The lines of worktodo.txt. Whatever is not changed keeps its bytes. */
#ifndef PRIMES_ASSIGNMENT_H
#define PRIMES_ASSIGNMENT_H

#include "bytes.h"

/* Offsets in the file: of the line's text, of its end, and of the next line. */
typedef struct line {
    size_t start, end, next;
    int number;
} line;

/* Moves to the next line, from one that starts as zeros. Lines end in LF, CR LF or CR. */
bool line_advance(const bytes *file, line *line);

typedef enum line_kind { BLANK_LINE, FOREIGN_LINE, FACTOR_LINE } line_kind;

/* Comments and headings such as [Worker #1] are blank. A Factor line may still be a bad one. */
line_kind line_kind_of(const bytes *file, const line *line);

/* Factor=[AID,]exponent,low,high */
typedef struct assignment {
    char identifier[33]; /* or empty */
    uint32_t exponent;
    int low, high;
    size_t low_start, low_end; /* where `low` is written in the file */
} assignment;

/* Reads a Factor line, or reports what is wrong with it. */
int assignment_read(const bytes *file, const line *line, assignment *read);

/* Where the next result ends: after one bit level, unless several together are only a moment's work. */
int assignment_stage_end(const assignment *assignment);

#endif
