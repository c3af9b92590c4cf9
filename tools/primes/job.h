/* A job of shoal-primes, and what the frame does for it: devices, progress, checkpoints, signals and MPI.

   A job is a numbered sequence of independent units of about equal work: classes, numbers to sieve by, curves. Their
   numbering depends on the arguments alone, never on the device, since a checkpoint may resume anywhere. The job takes
   them in spans as long as suits its device, and may hold several spans at once to keep a card busy:

       static int step(job *job) {
           span span;
           if (!job_take(job, units_in_a_tenth_of_a_second, &span)) return 0;
           ... work on units span.first to span.first + span.count - 1, and verify each factor on the host ...
           job_found(job, &span, &factor, sizeof factor);
           job_done(job, &span);
           return 0;
       }

   Every rank calls create, perhaps restore, start, self_test, step (many times) and destroy, in that order. One rank,
   the leader, also calls accept between steps, with every rank's findings in the order of their spans, and then finish.
   Only those two give results, by job_print and job_append: never write to standard output. A job's functions are
   called from one thread, one at a time. Those that return int give 0, or report why and give the exit status.

   To add a job, make a folder here, define its job_kind, and list that in kinds.c. CMake compiles the folder's C files,
   and embeds each NAME.cl and NAME_plan.h as `extern const char NAME_code[]` and `NAME_plan_code[]`. */
#ifndef PRIMES_JOB_H
#define PRIMES_JOB_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "arguments.h"
#include "report.h"

struct cJSON;

typedef struct job {
    /* Set by create. */
    void *self;            /* the job's own data */
    char title[64];        /* such as "M130000001 74-75", for the progress line and the checkpoint's name */
    char *parameters;      /* from malloc: one line with all that the results depend on, in a canonical spelling (and a
                              CRC for a file's contents). Only a checkpoint with the same line is resumed */
    uint64_t units;        /* how many; 0 is allowed. Start may choose it, if save keeps it and restore sets it */
    double amount;         /* the work in all of them, such as 29.4 (GHz-days), for the rate */
    const char *rate_name; /* such as "GHz-days a day" or "curves a second" */
    double rate_seconds;   /* 86400 or 1, to match */
    const char *append_to; /* the file that job_append adds to, or NULL */
    bool is_brief;         /* so little work that a self-test would take longer: it may be left out. Start may set it */
    bool suits_cpu;        /* too few units to occupy a card: `auto` then means cpu */
    bool needs_fft;        /* and so suits cpu only where FFTW is installed */
    bool is_solitary;      /* it cannot be shared, so under MPI the leader does it alone */
    bool is_timed;         /* its rate is wanted, so that is shown in the end however soon it is done */
    double save_seconds;   /* a guess, if checkpoints are large: the first one then waits until it is worth its time */

    double rate; /* a job whose units are not alike may keep this up to date, and it is shown with `rate_name` */

    /* Set by the frame before start. The device is also the current one, for loops, arrays and kernels. */
    const char *device;  /* such as "cuda:0", "opencl:1", "cpu" or "serial"; never "auto" */
    const char *details; /* the device as results name it, such as "cuda NVIDIA H100" */
    bool has_groups;     /* whether it runs group kernels */
    int ranks;           /* how many processes share the job */

    struct run *run; /* the frame's own */
} job;

/* Consecutive units. If `state` is not NULL, the span was begun by an earlier run, and these are the bytes that its
   save_span wrote, valid until the step returns or it is done. Such a span comes whole, even if it is longer than was
   asked for. */
typedef struct span {
    uint64_t first, count;
    const void *state;
    size_t state_size;
} span;

/* Functions marked "optional" may be NULL. */
typedef struct job_kind {
    command command; /* its name, help and options */
    int format;      /* raise it when the units' numbering, the findings or the saved bytes change meaning */

    /* Reads the arguments, which outlive the job. It uses no device and writes no file. */
    int (*create)(job *job, const arguments *given);

    /* Optional: compiles kernels and makes arrays. */
    int (*start)(job *job);

    /* Finds a few known factors with the code that step will use, in well under a second on a card. It calls no job_
       function, and returns fail_self_test(...) for a wrong answer. */
    int (*self_test)(job *job);

    /* Does a slice of work, in a quarter of a second at most. It may leave launches queued. It is called until job_take
       has returned false and every span taken is done, unless the run is stopped or ended first. */
    int (*step)(job *job);

    /* Optional, for spans that take long: writes what is needed to go on with a span that is taken and not done, in a
       form that any device can resume, of any size. What was found in it so far is kept with it. If it writes nothing,
       or is NULL, a resumed run starts that span afresh, and those findings are dropped. */
    int (*save_span)(job *job, const span *span, FILE *to);

    /* Takes in one finding, whose bytes are aligned for any type: prints it, counts it, strikes out a candidate. */
    int (*accept)(job *job, const void *finding, size_t size);

    /* Optional, as a pair: what accept has gathered, and whatever create or start chose. The leader is restored from
       a checkpoint, and the other ranks from what it saves after its start. Write errors are the frame's to notice. */
    int (*save)(job *job, FILE *to);
    int (*restore)(job *job, const void *saved, size_t size);

    /* Optional: prints the summary, and writes whole files by file.h. A rerun after a kill may call it again. */
    int (*finish)(job *job);

    /* For jobs that `work` runs, after finish: adds PrimeNet's fields to a result, such as "exponent" and "factors",
       and gives the kernel's name. The frame adds the program, the time, the assignment, the system and, for trial
       factoring, the checksum. */
    const char *(*record)(job *job, struct cJSON *result);

    /* Frees `self`. It is called even if create or start failed, and perhaps with spans not done. */
    void (*destroy)(job *job);
} job_kind;

/* For step. job_take gives from 1 to `most` units, or false if none is left. The others know a span by its `first`.
   A finding is any bytes, which are copied: keep them the same on every device, and in the order of their units, so
   that the output is too. job_advance says what fraction of a long span is done, for the progress line. */
bool job_take(job *job, uint64_t most, span *taken);
void job_found(job *job, const span *span, const void *finding, size_t size);
void job_advance(job *job, const span *span, double fraction);
void job_done(job *job, const span *span);

/* For accept and finish: one line, without its newline, for standard output or for the file `append_to`. The format is
   gmp_printf's. The frame sees that no line is lost or doubled, however the run is stopped. */
void job_print(job *job, const char *format, ...);
void job_append(job *job, const char *format, ...);

/* As job_print, for a job with millions of lines: it spells each itself, and `length` counts the newline. */
void job_print_line(job *job, const char *line, size_t length);

/* For accept: the job needs no more units. The rest of this span's findings still come, and then finish. */
void job_end(job *job);

/* A remark on standard error that is part of the progress, and so is left out with it. */
PRINTF_LIKE(2) void job_remark(const job *job, const char *format, ...);

/* Reports that the device gave a wrong answer. The text says which, such as "missed the factor 23 of M11". */
PRINTF_LIKE(2) int fail_self_test(const job *job, const char *format, ...);

#endif
