#include "journal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "report.h"

/* In the file, each line follows its channel's letter and a blank. */
static const char *const tags[CHANNELS] = {"P ", "A "};
enum { TAG_LENGTH = 2 };

typedef struct line {
    char *text;
    size_t room, length;
} line;

int journal_open(journal *journal, const char *print_to, const char *append_to) {
    *journal = (struct journal){0};
    TRY(outlet_open(&journal->feeds[journal->channel_count++].outlet, print_to));
    return append_to ? outlet_open(&journal->feeds[journal->channel_count++].outlet, append_to) : 0;
}

void journal_close(journal *journal) {
    for (int k = 0; k < journal->channel_count; k++) outlet_close(&journal->feeds[k].outlet);
    if (journal->file) fclose(journal->file);
}

bool journal_feeds_a_file(const journal *journal) {
    return journal->feeds[PRINTED].outlet.is_file || journal->feeds[APPENDED].outlet.is_file;
}

static void record(journal *journal, const char *text, size_t length) {
    fwrite(text, 1, length, journal->file);
    journal->length += length;
    journal->crc = (uint32_t)crc32_z(journal->crc, (const Bytef *)text, length);
}

void journal_add(journal *journal, channel channel, const char *line, size_t length) {
    if ((int)channel >= journal->channel_count) return;
    struct feed *feed = &journal->feeds[channel];
    if (journal->file) {
        record(journal, tags[channel], TAG_LENGTH);
        record(journal, line, length);
    }
    if (journal->file && feed->outlet.is_file)
        feed->is_owed = true;
    else
        outlet_add(&feed->outlet, line, length);
}

int journal_flush(journal *journal) {
    for (int k = 0; k < journal->channel_count; k++) TRY(outlet_flush(&journal->feeds[k].outlet));
    return 0;
}

bool journal_owes(const journal *journal) {
    return journal->feeds[PRINTED].is_owed || journal->feeds[APPENDED].is_owed;
}

static bool read_line(FILE *from, line *line) {
    const ssize_t length = getline(&line->text, &line->room, from);
    line->length = length > 0 ? (size_t)length : 0;
    return length > 0;
}

static bool read_own_line(journal *journal, channel channel, line *line) {
    while (read_line(journal->file, line))
        if (!strncmp(line->text, tags[channel], TAG_LENGTH)) return true;
    return false;
}

static int finish_reading(journal *journal) {
    return ferror(journal->file) || fseeko(journal->file, 0, SEEK_END) ? fail_file("read", journal->path) : 0;
}

static int deliver(journal *journal, channel channel) {
    struct feed *feed = &journal->feeds[channel];
    line line = {0};
    if (fseeko(journal->file, (off_t)feed->passed, SEEK_SET)) return fail_file("read", journal->path);
    while (!feed->outlet.status && read_own_line(journal, channel, &line))
        outlet_add(&feed->outlet, line.text + TAG_LENGTH, line.length - TAG_LENGTH);
    free(line.text);
    feed->passed = journal->length;
    feed->is_owed = false;
    feed->has_begun = true;
    TRY(finish_reading(journal));
    return outlet_sync(&feed->outlet);
}

int journal_deliver(journal *journal) {
    for (int k = 0; k < journal->channel_count; k++)
        if (journal->feeds[k].is_owed) TRY(deliver(journal, k));
    return 0;
}

int journal_write_mark(journal *journal, bytes *to) {
    if (fflush(journal->file) || ferror(journal->file) || (journal->length && fsync(fileno(journal->file))))
        return fail_file("write", journal->path);
    bytes_add_number(to, journal->length);
    bytes_add_number(to, journal->crc);
    for (struct feed *feed = journal->feeds; feed < journal->feeds + CHANNELS; feed++) {
        if (!feed->has_begun) feed->start = outlet_size(&feed->outlet);
        bytes_add_number(to, feed->outlet.is_file ? feed->start : UINT64_MAX);
    }
    return 0;
}

static bool starts_with(FILE *file, uint64_t length, uint64_t wanted_crc) {
    Bytef block[1 << 16];
    uLong crc = 0;
    rewind(file);
    for (size_t count; length && (count = fread(block, 1, length < sizeof block ? length : sizeof block, file));) {
        crc = crc32_z(crc, block, count);
        length -= count;
    }
    return !length && crc == wanted_crc;
}

bool journal_read_mark(journal *journal, reader *from) {
    const uint64_t length = reader_number(from), crc = reader_number(from);
    if (!starts_with(journal->file, length, crc)) return false;
    journal->length = length;
    journal->crc = (uint32_t)crc;
    for (int k = 0; k < CHANNELS; k++) journal->feeds[k].start = reader_number(from);
    return true;
}

/* Reads on to a line, past others' lines, such as this program's own under 2>&1. Only the file's last line can lack its
   newline, so only that one can be a mere beginning of the line wanted. */
static bool find_line(FILE *from, const char *wanted, size_t length, line *found) {
    while (read_line(from, found))
        if (found->length <= length && !memcmp(found->text, wanted, found->length)) return true;
    return false;
}

/* Moves `passed` over the lines that the outlet has already. */
static int compare(journal *journal, channel channel) {
    struct feed *feed = &journal->feeds[channel];
    if (feed->start != UINT64_MAX && feed->start > outlet_size(&feed->outlet)) feed->start = 0; /* a new file */
    FILE *kept = feed->start == UINT64_MAX ? NULL : outlet_read_back(&feed->outlet, feed->start);
    line own = {0}, found = {0};
    int status = 0;
    rewind(journal->file);
    while (!status && read_own_line(journal, channel, &own)) {
        const char *text = own.text + TAG_LENGTH;
        const size_t length = own.length - TAG_LENGTH;
        feed->is_owed = !kept || !find_line(kept, text, length, &found);
        if (feed->is_owed) break;
        if (found.length < length) {
            status = outlet_mend(&feed->outlet, text + found.length, length - found.length);
            fclose(kept);
            kept = NULL;
        }
        feed->passed = (uint64_t)ftello(journal->file);
        feed->has_begun = true;
    }
    if (kept) fclose(kept);
    free(own.text);
    free(found.text);
    return status ? status : finish_reading(journal);
}

int journal_resume(journal *journal) {
    /* The flush drops what the stream has read ahead. */
    if (fflush(journal->file) || ftruncate(fileno(journal->file), (off_t)journal->length))
        return fail_file("write", journal->path);
    for (int k = 0; k < journal->channel_count; k++) {
        TRY(compare(journal, k));
        if (journal->feeds[k].is_owed && !journal->feeds[k].outlet.is_file) TRY(deliver(journal, k));
    }
    return 0;
}
