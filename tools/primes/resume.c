#include "resume.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lock.h"
#include "stop.h"

/* Another run of a brief job is worth waiting for, even while it compiles its kernels. */
enum { BRIEF_JOB_PATIENCE = 60 };

static int gather(lead *lead, bytes *whole) {
    checkpoint_begin(&lead->files, whole);
    TRY(journal_write_mark(&lead->journal, whole));
    bytes_add_number(whole, lead->is_ended);
    bytes_add_number(whole, lead->is_finished);
    ledger_write(&lead->run.desk.ledger, whole);
    TRY(run_save_state(&lead->run, whole));
    checkpoint_seal(whole);
    return 0;
}

int resume_save(lead *lead) {
    if (lead->folder_error)
        report("cannot keep checkpoints in the current folder (%s), so this job cannot be resumed: name another with "
               "--checkpoint-dir",
               strerror(lead->folder_error));
    lead->folder_error = 0;
    if (!lead->journal.file) return 0;

    bytes whole = {0};
    stop_defer();
    int status = gather(lead, &whole);
    for (int copies = journal_owes(&lead->journal) ? 2 : 1; copies && !status; copies--) {
        status = checkpoint_write(&lead->files, &whole);
        if (!status) lead->has_saved = true;
    }
    if (lead->has_saved) stop_would_remove(lead->journal.path, false);
    stop_allow();
    bytes_free(&whole);
    return status;
}

/* Sets `has_saved` if it could, and removes a checkpoint that is of no use, lest it replace a sound one. */
static int restore(lead *lead, const char *path, reader body) {
    if (body.has_failed || !journal_read_mark(&lead->journal, &body)) {
        report(body.has_failed ? "%s is damaged" : "%s is of no use, since its journal is damaged or missing", path);
        unlink(path);
        return 0;
    }
    lead->has_saved = true;
    lead->is_ended = reader_number(&body);
    lead->is_finished = reader_number(&body);
    ledger *ledger = &lead->run.desk.ledger;
    if (ledger_read(ledger, &body)) {
        TRY(run_restore_state(&lead->run, body));
        if (ledger->units == lead->run.job.units) return 0;
    }
    return fail("%s does not fit this job: remove %s.* to start it again", path, lead->files.stem);
}

static int restore_latest(lead *lead) {
    int tried = 0;
    for (checkpoint_file which = LATEST; which <= PREVIOUS && !lead->has_saved; which++) {
        if (access(lead->files.paths[which], F_OK)) continue;
        bytes whole = {0};
        reader body;
        int status = checkpoint_read(&lead->files, which, &whole, &body);
        if (status) lead->has_saved = true; /* so that the files are left alone */
        if (!status) status = restore(lead, lead->files.paths[which], body);
        bytes_free(&whole);
        TRY(status);
        tried++;
    }
    if (tried > 1 && lead->has_saved) report("falling back to the previous checkpoint");
    if (tried && !lead->has_saved) report("no sound checkpoint is left, so the job starts again");
    return 0;
}

int resume_open(lead *lead) {
    const settings *settings = lead->run.settings;
    const char *path = lead->files.paths[JOURNAL];
    if (lead->run.job.is_brief && !settings->wants_checkpoints && !journal_feeds_a_file(&lead->journal) &&
        access(path, F_OK))
        return 0;

    mkdir(settings->checkpoint_folder, 0777);
    const int file = lock_open(path, lead->run.job.is_brief ? BRIEF_JOB_PATIENCE : LOCK_USUAL_PATIENCE);
    if (file < 0 && errno == EWOULDBLOCK)
        return fail("this job is already running: another process has locked %s. Stop that one, or give this one "
                    "another --checkpoint-dir",
                    path);
    if (file < 0 && (settings->wants_checkpoints || !access(path, F_OK))) return fail_file("write", path);
    if (file < 0) {
        lead->folder_error = errno;
        return 0;
    }
    lead->journal.file = allocated(fdopen(file, "a+"));
    lead->journal.path = path;
    TRY(restore_latest(lead));
    if (!lead->has_saved) stop_would_remove(path, true);
    return journal_resume(&lead->journal);
}
