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

typedef enum line_kind { BLANK_LINE, FOREIGN_LINE, FACTOR_LINE, LL_LINE, PRP_LINE } line_kind;

/* Comments and headings such as [Worker #1] are blank. A line of our own kinds may still be a bad one. */
line_kind line_kind_of(const bytes *file, const line *line);

/* Factor=[AID,]exponent,low,high
   Test=[AID,]exponent[,bits,has_had_p_minus_1], and DoubleCheck=
   PRP=[AID,]k,b,n,c[,bits,tests_saved[,base,residue_type]][,"known factors"] or PRP=[AID,]exponent, and PRPDC= */
typedef struct assignment {
    line_kind kind;
    char identifier[33]; /* or empty */
    uint32_t exponent;
    int low, high;             /* of a Factor line */
    size_t low_start, low_end; /* where `low` is written in the file */
} assignment;

/* What assignment_read gives for a sound line that asks for a test that this program lacks. */
enum { OTHERS_WORK = -2 };

/* Reads a line of our own kinds, or reports why not. */
int assignment_read(const bytes *file, const line *line, assignment *read);

/* Where the next result of a Factor line ends: after one bit level, unless several together are only a moment's work.
 */
int assignment_stage_end(const assignment *assignment);

#endif
