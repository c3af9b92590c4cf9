/* A job's files: STEM.checkpoint, the one before it in STEM.previous, and STEM.journal, which is also its lock.

   A checkpoint is three lines of text (the format's version, the kind of job and the version of its own format, and
   the job's parameters), then the caller's bytes, then the CRC-32 of all that as a little-endian 64-bit number. */
#ifndef PRIMES_CHECKPOINT_H
#define PRIMES_CHECKPOINT_H

#include "bytes.h"
#include "job.h"

typedef enum checkpoint_file { LATEST, PREVIOUS, JOURNAL, CHECKPOINT_FILES } checkpoint_file;

typedef struct checkpoints {
    char *stem, *paths[CHECKPOINT_FILES];
    char *header;
} checkpoints;

/* Names the files for the job's title and parameters. `purpose` keeps apart jobs that are otherwise the same. */
void checkpoints_name(checkpoints *files, const char *folder, const job_kind *kind, const job *job,
                      const char *purpose);
void checkpoints_free(checkpoints *files);

/* Add the caller's bytes to `whole` between these two. */
void checkpoint_begin(const checkpoints *files, bytes *whole);
void checkpoint_seal(bytes *whole);

/* The latest becomes the previous one. */
int checkpoint_write(const checkpoints *files, const bytes *whole);

/* Points `body` into `whole`, at the caller's bytes; for a damaged file, `body` has failed. A sound file of another
   version or another job is an error, so that it is not overwritten. */
int checkpoint_read(const checkpoints *files, checkpoint_file which, bytes *whole, reader *body);

void checkpoints_remove(const char *stem);

#endif
