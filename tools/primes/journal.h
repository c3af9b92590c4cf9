/* Every line that a job has given, so that no stop can lose or double one.

   A line goes first into the journal, a file beside the checkpoints, each of which says how much of it counts. An
   outlet that is a file gets the line only when both checkpoints count it; so it never holds a line that a resumed job
   could make again, and a resumed job reads it back to see which lines it still lacks. A pipe or a terminal gets each
   line at once, and all of them again from a resumed job. */
#ifndef PRIMES_JOURNAL_H
#define PRIMES_JOURNAL_H

#include "outlet.h"

typedef enum channel { PRINTED, APPENDED, CHANNELS } channel;

typedef struct journal {
    FILE *file; /* NULL for a job that keeps no checkpoints: then no line is held back */
    const char *path;
    uint64_t length;
    uint32_t crc;
    int channel_count;
    struct feed {
        outlet outlet;
        uint64_t start;  /* where the job's lines begin in the outlet */
        uint64_t passed; /* how much of the journal the outlet has had its lines from */
        bool is_owed, has_begun;
    } feeds[CHANNELS];
} journal;

/* `print_to` is NULL for standard output, and `append_to` if there is no such channel. The caller may then set `file`
   and `path`. Closing closes the file. */
int journal_open(journal *journal, const char *print_to, const char *append_to);
void journal_close(journal *journal);
bool journal_feeds_a_file(const journal *journal);

/* A line, with its newline. journal_flush passes on those that are not held back. */
void journal_add(journal *journal, channel channel, const char *line, size_t length);
int journal_flush(journal *journal);

/* Whether lines are held back. Deliver them only after writing two checkpoints. */
bool journal_owes(const journal *journal);
int journal_deliver(journal *journal);

/* The journal's part of a checkpoint. Reading gives false, and changes nothing, if the file does not bear it out. */
int journal_write_mark(journal *journal, bytes *to);
bool journal_read_mark(journal *journal, reader *from);

/* Cuts the file back to the mark, or to nothing if none was read, and works out what each outlet lacks. */
int journal_resume(journal *journal);

#endif
