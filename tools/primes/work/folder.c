#include "folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "assignment.h"
#include "checkpoint.h"
#include "file.h"
#include "lock.h"
#include "stop.h"

/* Our own file has this line. While worktodo.txt is being replaced, a note follows it: of what is to be removed once
   that is done, which is when the replacement no longer has its temporary name. The note is a checkpoint's stem, or is
   empty for the additions that were taken, and ends in a zero. */
static const char signature[] = PROGRAM_NAME " work 1\n";
enum { SIGNATURE_LENGTH = sizeof signature - 1 };

static const double nap_seconds = 0.02, silent_wait_seconds = 1;

static bool exists(const char *path) { return !access(path, F_OK); }

static int write_note(const folder *folder, const char *note) {
    if (ftruncate(folder->own_file, SIGNATURE_LENGTH) || (note && dprintf(folder->own_file, "%s%c", note, 0) < 0) ||
        fsync(folder->own_file))
        return fail_file("write", folder->own);
    return 0;
}

static void act_on_note(const folder *folder, const char *note) {
    if (*note)
        checkpoints_remove(note);
    else
        unlink(folder->taken);
}

static bool has_signature(const char *path) {
    char start[SIGNATURE_LENGTH];
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    const bool has = read(file, start, sizeof start) == sizeof start && !memcmp(start, signature, sizeof start);
    close(file);
    return has;
}

static void remove_own_lock(const char *path) {
    char *lock = text_format("%s.lck", path);
    if (has_signature(lock)) unlink(lock);
    free(lock);
}

static int recover(const folder *folder) {
    char *own, *unfinished = file_unfinished_name(folder->worktodo);
    size_t size;
    int status = file_read(folder->own, &own, &size);
    if (!status) {
        if (size > SIGNATURE_LENGTH && !own[size - 1] && !exists(unfinished))
            act_on_note(folder, own + SIGNATURE_LENGTH);
        free(own);
        if (size < SIGNATURE_LENGTH && (ftruncate(folder->own_file, 0) || dprintf(folder->own_file, signature) < 0))
            status = fail_file("write", folder->own);
    }
    if (!status) status = write_note(folder, NULL);
    if (!status) unlink(unfinished);
    free(unfinished);
    remove_own_lock(folder->worktodo);
    remove_own_lock(folder->additions);
    remove_own_lock(folder->results);
    return status;
}

int folder_open(folder *folder, const char *path) {
    *folder = (struct folder){text_format("%s/worktodo.txt", path),          text_format("%s/worktodo.add", path),
                              text_format("%s/results.json.txt", path),      text_format("%s/worktodo.add.taken", path),
                              text_format("%s/" PROGRAM_NAME ".lock", path), -1};
    struct stat about;
    if (stat(path, &about)) return fail_file("read", path);
    if (!S_ISDIR(about.st_mode)) return fail_usage("%s is not a folder: name the one that has worktodo.txt", path);
    if (!exists(folder->worktodo) && !exists(folder->additions) && !exists(folder->taken))
        return fail("there is no %s: write one with lines such as Factor=130000001,74,75, or name another folder",
                    folder->worktodo);
    TRY(file_check_writable(folder->worktodo));

    folder->own_file = lock_open(folder->own, LOCK_USUAL_PATIENCE);
    if (folder->own_file < 0 && errno == EWOULDBLOCK)
        return fail(PROGRAM_NAME " is already running in %s: stop it, or give each card a folder of its own", path);
    if (folder->own_file < 0) return fail_file("write", folder->own);
    stop_defer();
    const int status = recover(folder);
    stop_would_remove(folder->own, !status);
    stop_allow();
    return status;
}

void folder_close(folder *folder) {
    stop_defer();
    stop_would_remove(folder->own, false);
    if (folder->own_file >= 0) {
        if (lseek(folder->own_file, 0, SEEK_END) <= SIGNATURE_LENGTH) unlink(folder->own);
        close(folder->own_file);
    }
    stop_allow();
    free(folder->worktodo);
    free(folder->additions);
    free(folder->results);
    free(folder->taken);
    free(folder->own);
}

/* Others' locks are empty. Ours is a link to our own file, so that it has the signature from its first moment, and one
   that a kill left can be told from theirs. */
static bool try_lock(const folder *folder, const char *lock) {
    if (!link(folder->own, lock)) return true;
    const int file = errno == EEXIST ? -1 : open(lock, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) return false;
    dprintf(file, signature); /* a file system without links */
    close(file);
    return true;
}

int folder_lock(const folder *folder, const char *path) {
    char *lock = text_format("%s.lck", path);
    int status = 0;
    stop_defer();
    for (long naps = 0; !status && !try_lock(folder, lock); naps++) {
        if (errno != EEXIST) status = fail_file("write", lock);
        if (!status && stop_is_asked()) status = STOPPED;
        if (naps == (long)(silent_wait_seconds / nap_seconds))
            report("waiting for another program to remove %s: if none is using the folder, remove it yourself", lock);
        clock_sleep(nap_seconds);
    }
    if (status) stop_allow();
    free(lock);
    return status;
}

void folder_unlock(const char *path) {
    remove_own_lock(path);
    stop_allow();
}

/* A file that is absent is empty. */
static int read_text(const char *path, bytes *text) {
    if (!exists(path) && errno == ENOENT) return 0;
    TRY(file_read(path, &text->data, &text->size));
    text->capacity = text->size;
    const char *start = text->data;
    if (text->size < 2 ||
        (start[0] && start[1] && strncmp(start, "\xff\xfe", 2) != 0 && strncmp(start, "\xfe\xff", 2) != 0))
        return 0;
    return fail("%s is in UTF-16, or is not text: save it as UTF-8", path);
}

static int replace(const folder *folder, const bytes *worktodo, const char *note) {
    replacement file;
    TRY(file_replace(folder->worktodo, &file));
    if (worktodo->size) fwrite(worktodo->data, 1, worktodo->size, file.stream);
    int status = file_flush(&file);
    if (!status) status = write_note(folder, note);
    status = file_commit(&file, status);
    if (!status) act_on_note(folder, note);
    const int cleared = write_note(folder, NULL);
    return status ? status : cleared;
}

static int merge_taken(const folder *folder, bytes *worktodo) {
    bytes added = {0};
    line first = {0};
    int status = read_text(folder->taken, &added);
    if (!status && line_advance(&added, &first)) {
        const char *last = worktodo->size ? &worktodo->data[worktodo->size - 1] : "\n";
        const char *ending = worktodo->size && memchr(worktodo->data, '\r', worktodo->size) ? "\r\n" : "\n";
        if (*last != '\n' && *last != '\r') bytes_add(worktodo, ending, strlen(ending));
        bytes_add(worktodo, added.data + first.start, added.size - first.start);
    }
    bytes_free(&added);
    return status ? status : replace(folder, worktodo, "");
}

/* Renaming it first leaves its name free for lines that come later. */
static int take_additions(const folder *folder) {
    TRY(folder_lock(folder, folder->additions));
    bytes added = {0};
    int status = read_text(folder->additions, &added);
    if (!status && rename(folder->additions, folder->taken) && errno != ENOENT)
        status = fail_file("move", folder->additions);
    bytes_free(&added);
    folder_unlock(folder->additions);
    return status;
}

int folder_read(const folder *folder, bytes *worktodo) {
    TRY(read_text(folder->worktodo, worktodo));
    if (exists(folder->taken)) TRY(merge_taken(folder, worktodo));
    if (!exists(folder->additions)) return 0;
    TRY(take_additions(folder));
    return merge_taken(folder, worktodo);
}

int folder_write(const folder *folder, const bytes *worktodo, const char *checkpoint_stem) {
    return replace(folder, worktodo, checkpoint_stem);
}
