#include "checkpoint.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "file.h"

enum { FORMAT = 1, CRC_SIZE = 8 };

static const char *const endings[CHECKPOINT_FILES] = {".checkpoint", ".previous", ".journal"};

static uint32_t crc_of(const char *data, size_t size) { return (uint32_t)crc32_z(0, (const Bytef *)data, size); }

void checkpoints_name(checkpoints *files, const char *folder, const job_kind *kind, const job *job,
                      const char *purpose) {
    char title[sizeof job->title], *end = title;
    for (const char *at = job->title; *at; at++) *end++ = isalnum((unsigned char)*at) || *at == '-' ? *at : '_';
    *end = 0;
    char *identity = text_format("%s%s", job->parameters, purpose);
    files->stem = text_format("%s/%s-%s-%08x", folder, kind->command.name, title, crc_of(identity, strlen(identity)));
    files->header =
        text_format(PROGRAM_NAME " checkpoint %d\n%s %d\n%s\n", FORMAT, kind->command.name, kind->format, identity);
    for (int k = 0; k < CHECKPOINT_FILES; k++) files->paths[k] = text_format("%s%s", files->stem, endings[k]);
    free(identity);
}

void checkpoints_free(checkpoints *files) {
    for (int k = 0; k < CHECKPOINT_FILES; k++) free(files->paths[k]);
    free(files->stem);
    free(files->header);
}

void checkpoint_begin(const checkpoints *files, bytes *whole) {
    bytes_add(whole, files->header, strlen(files->header));
}

void checkpoint_seal(bytes *whole) { bytes_add_number(whole, crc_of(whole->data, whole->size)); }

int checkpoint_write(const checkpoints *files, const bytes *whole) {
    replacement file;
    TRY(file_replace(files->paths[LATEST], &file));
    file.keep_old_as = files->paths[PREVIOUS];
    fwrite(whole->data, 1, whole->size, file.stream);
    return file_commit(&file, 0);
}

int checkpoint_read(const checkpoints *files, checkpoint_file which, bytes *whole, reader *body) {
    const char *path = files->paths[which];
    *body = (reader){.has_failed = true};
    TRY(file_read(path, &whole->data, &whole->size));
    whole->capacity = whole->size;
    if (whole->size <= CRC_SIZE) return 0;
    const size_t size = whole->size - CRC_SIZE, header = strlen(files->header);
    if (reader_number(&(reader){whole->data + size, CRC_SIZE, false}) != crc_of(whole->data, size)) return 0;

    const size_t versions = (size_t)(strchr(strchr(files->header, '\n') + 1, '\n') + 1 - files->header);
    if (strncmp(whole->data, files->header, versions) != 0)
        return fail("%s is in the format of another version of " PROGRAM_NAME ": finish the job with that version, or "
                    "remove %s.* to start it again",
                    path, files->stem);
    if (size < header || memcmp(whole->data, files->header, header) != 0)
        return fail("%s is the checkpoint of another job, which its third line gives: move %s.* away", path,
                    files->stem);
    *body = (reader){whole->data + header, size - header, false};
    return 0;
}

static void remove_file(const char *stem, const char *ending, const char *more) {
    char *path = text_format("%s%s%s", stem, ending, more);
    unlink(path);
    free(path);
}

/* In this order, a kill leaves either a job that resumes or one that starts afresh. */
void checkpoints_remove(const char *stem) {
    remove_file(stem, endings[LATEST], FILE_UNFINISHED);
    remove_file(stem, endings[PREVIOUS], "");
    remove_file(stem, endings[LATEST], "");
    remove_file(stem, endings[JOURNAL], "");
}
