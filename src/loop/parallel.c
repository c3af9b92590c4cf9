#include "loop/parallel.h"

#include <stdlib.h>

#include "base/integer.h"
#include "base/log.h"

/* Below the first, one slice is best: each costs about half a millisecond to get its copies going. */
enum { STREAMED_FROM = 256 << 20, LARGEST_SLICE = 1 << 30 };

static int run_whole(course *course, job *job) {
    run run;
    operands operands;
    TRY(run_prepare(&run, course, job));
    int status = operands_send(&operands, job, course->body, course->device, 0, false);
    if (!status) status = run_execute(&run, &operands);
    if (!status) status = operands_fetch(&operands, job, 0);
    operands_release(&operands, job);
    return status;
}

/* Two sets of windows take turns. While one slice computes, the last one's come back and the next one's go out. */
typedef struct stream {
    course *course;
    uint64_t windows;
    int64_t low, high, rows, current;
    operands sets[2];
    job_copy computing, copying;
} stream;

static job *slice_at(const stream *stream, job_copy *copy, int64_t slice) {
    const int64_t low = stream->low + slice * stream->rows;
    job_narrow(&copy->job, 0, low, low + smaller(stream->rows, stream->high - low));
    return &copy->job;
}

static int64_t slice_count(const stream *stream) { return divide_up(stream->high - stream->low, stream->rows); }

/* Fetches one slice and sends the one that takes its buffers. Either may lie outside the loop. */
static int replace_slice(stream *stream, int64_t old, bool sends) {
    operands *set = &stream->sets[old & 1];
    transfers copies = {.count = 0};
    if (old >= 0) operands_list_fetches(set, slice_at(stream, &stream->copying, old), stream->windows, &copies);
    if (sends && old + 2 < slice_count(stream))
        TRY(operands_list_sends(set, slice_at(stream, &stream->copying, old + 2), stream->course->body,
                                stream->course->device, stream->windows, &copies));
    return buffer_transfer_beside(copies.list, copies.count);
}

static int exchange(void *context) { return replace_slice(context, ((stream *)context)->current - 1, true); }

static int run_slices(stream *stream, job *whole) {
    course *course = stream->course;
    run run;
    TRY(device_doze(course->device)); /* buffers from the pool may still be in the queue's use */
    TRY(replace_slice(stream, -2, true));
    for (stream->current = 0; stream->current < slice_count(stream) && !whole->is_found; stream->current++) {
        job *slice = slice_at(stream, &stream->computing, stream->current);
        course->meanwhile = exchange;
        course->context = stream;
        TRY(run_prepare(&run, course, slice));
        TRY(run_execute(&run, &stream->sets[stream->current % 2]));
        TRY(device_doze(course->device));
        whole->is_found = slice->is_found;
        if (course->done < course->total) TRY(course_show_progress(course, slice));
    }
    for (int k = 0; k < whole->range_count; k++) whole->found[k] = stream->computing.job.found[k];
    for (int k = 0; k < whole->clause_count; k++)
        if (is_list(whole->clauses[k])) whole->clauses[k]->shape[1] = stream->computing.clauses[k].shape[1];
    TRY(replace_slice(stream, stream->current - 1, false));
    return operands_fetch(&stream->sets[0], whole, stream->windows);
}

static int run_streamed(course *course, job *job, uint64_t windows, int64_t rows) {
    stream *stream = malloc(sizeof *stream);
    if (!stream) return fail_host_memory();
    *stream = (struct stream){course, windows, job->ranges[0]->shape[0], job->ranges[0]->shape[1], rows, .current = 0};
    log_line("%s: streaming in %lld slices", course->device->name, (long long)slice_count(stream));
    course->options.has_windows = true;
    job_duplicate(job, &stream->computing);
    job_duplicate(job, &stream->copying);
    int status = operands_send(&stream->sets[0], job, course->body, course->device, windows, false);
    stream->sets[1] = stream->sets[0];
    for (int k = 0; k < job->clause_count; k++) stream->sets[1].copies[k] = NULL;
    if (!status) status = run_slices(stream, job);
    for (int k = 0; k < 2; k++) operands_release(&stream->sets[k], job);
    free(stream);
    return status;
}

/* The rows of the outer range in a slice, or 0 to run whole. Two slices must fit, with room left for results. */
static int64_t choose_rows(const course *course, const job *job, uint64_t windows) {
    int64_t windowed = 0, room = (int64_t)buffer_room(course->device),
            largest = (int64_t)course->device->largest_buffer;
    for (int k = 0; k < job->clause_count; k++) {
        if (windows >> k & 1)
            windowed += (int64_t)job->bytes[k];
        else if (is_memory(job->clauses[k]) && !is_array(job->clauses[k]) && job->twin[k] == k)
            room -= (int64_t)job->bytes[k];
    }
    const int64_t length = range_length(job->ranges[0]);
    if (windowed < smaller(smaller(STREAMED_FROM, largest), room / 2)) return 0;
    const int64_t bytes = smaller(smaller(clamp(windowed / 4, STREAMED_FROM / 2, LARGEST_SLICE), largest), room / 3);
    int64_t slices = clamp(windowed / larger(bytes, 1), 1, length);
    while (slices < length &&
           (int64_t)operands_window_bytes(job, course->body, windows, divide_up(length, slices)) > bytes)
        slices += smaller(slices / 8 + 1, length - slices);
    return divide_up(length, slices);
}

int parallel_run(course *course, job *job) {
    course->total = job->iterations;
    const bool may_stream = !device_is_host(course->device) && !course->options.checks;
    const uint64_t windows = may_stream ? operands_windows(job, course->body) : 0;
    const int64_t rows = windows ? choose_rows(course, job, windows) : 0;
    return rows ? run_streamed(course, job, windows, rows) : run_whole(course, job);
}
