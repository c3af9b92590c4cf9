#include "work.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "assignment.h"
#include "folder.h"
#include "kinds.h"
#include "lead.h"
#include "result.h"
#include "stop.h"

static const option options[] = {
    {"--user", "NAME", "the PrimeNet user, for the results", NULL},
    {"--computer", "NAME", "the computer's name, for the results", NULL},
    {"--stop-after-factor", NULL, "drop an assignment's higher bit levels once one has a factor", NULL},
    {0},
};

const command work_command = {
    .name = "work",
    .usage = "[DIR]",
    .summary = "do the assignments in DIR/worktodo.txt, and append to DIR/results.json.txt",
    .help = "  Factor=[AID,]EXPONENT,LOW,HIGH           runs tf, and gives a result for each bit level\n"
            "  Test=[AID,]EXPONENT[,BITS,1]             runs ll; so does DoubleCheck=\n"
            "  PRP=[AID,]1,2,EXPONENT,-1[,BITS,SAVED]   runs prp, and makes no proof file; so does PRPDC=\n"
            "\n"
            "A line is removed when it is done, and other lines are kept. The file may be edited meanwhile, and lines\n"
            "may be put in worktodo.add.\n"
            "\n"
            "Example:\n"
            "  echo Factor=130000001,74,76 >> worktodo.txt && " PROGRAM_NAME " work\n",
    .most_words = 1,
    .options = options,
};

typedef struct worker {
    const arguments *given;
    settings settings;
    folder folder;
    bytes refused_lines; /* a block and a status each: they have been reported */
    int results;
    int foreign_lines, first_foreign_line, kept_bad_lines; /* as of the latest look */
} worker;

/* The job that gives a line's next result. */
typedef struct stage {
    const job_kind *kind;
    char words[3][16];
    arguments given;
} stage;

static void stage_fill(stage *stage, const assignment *assignment, int high) {
    const uint32_t numbers[] = {assignment->exponent, (uint32_t)assignment->low, (uint32_t)high};
    stage->kind = assignment->kind == FACTOR_LINE ? &tf_job : assignment->kind == LL_LINE ? &ll_job : &prp_job;
    stage->given = (arguments){.word_count = stage->kind->command.fewest_words};
    for (int k = 0; k < 3; k++) {
        snprintf(stage->words[k], sizeof stage->words[k], "%" PRIu32, numbers[k]);
        stage->given.words[k] = stage->words[k];
    }
}

/* The whole of it is put to the job, so that a line that it would refuse in the end is not begun. */
static int check_line(const worker *worker, const bytes *file, const line *line, assignment *read) {
    TRY(assignment_read(file, line, read));
    stage whole;
    run run = {0};
    stage_fill(&whole, read, read->high);
    const int status = run_create(&run, whole.kind, &whole.given, &worker->settings);
    run_destroy(&run);
    return status;
}

/* As check_line, but each line that is refused is reported once. */
static int check_once(worker *worker, const bytes *file, const line *line, assignment *read) {
    const char *text = file->data + line->start;
    const size_t length = line->end - line->start;
    for (reader known = reader_of(&worker->refused_lines); known.left;) {
        const reader refused = reader_block(&known);
        const int status = (int)reader_number(&known);
        if (refused.left == length && !memcmp(refused.at, text, length)) return status;
    }
    char *place = text_format("%s, line %d (%.*s) is skipped: ", worker->folder.worktodo, line->number,
                              length < 80 ? (int)length : 80, text);
    report_within(place);
    const int status = check_line(worker, file, line, read);
    report_within("");
    free(place);
    if (!status) return 0;
    bytes_add_block(&worker->refused_lines, text, length);
    bytes_add_number(&worker->refused_lines, (uint64_t)status);
    return status;
}

/* Moves on to the next line that is a good assignment. */
static bool next_assignment(worker *worker, const bytes *file, line *line, assignment *found) {
    while (line_advance(file, line)) {
        const line_kind kind = line_kind_of(file, line);
        if (kind == BLANK_LINE) continue;
        const int status = kind == FOREIGN_LINE ? OTHERS_WORK : check_once(worker, file, line, found);
        if (!status) return true;
        if (status != OTHERS_WORK)
            worker->kept_bad_lines++;
        else if (!worker->foreign_lines++)
            worker->first_foreign_line = line->number;
    }
    return false;
}

/* At first it reads on to the end, so that a mistake is reported while whoever made it is still there. */
static int choose(worker *worker, assignment *chosen, bool *is_any) {
    bytes file = {0};
    TRY(folder_lock(&worker->folder, worker->folder.worktodo));
    const int status = folder_read(&worker->folder, &file);
    folder_unlock(worker->folder.worktodo);

    line line = {0};
    assignment later;
    worker->foreign_lines = worker->kept_bad_lines = 0;
    *is_any = !status && next_assignment(worker, &file, &line, chosen);
    while (*is_any && !worker->results && next_assignment(worker, &file, &line, &later)) continue;
    bytes_free(&file);
    return status;
}

/* The file may have been edited, so the line is looked for afresh, and may be gone. */
static void strike_out(worker *worker, const bytes *file, const assignment *done, bool is_dropped, bytes *rest) {
    const int reached = assignment_stage_end(done);
    line line = {0};
    for (assignment now = {0}; next_assignment(worker, file, &line, &now);) {
        if (now.kind != done->kind || now.exponent != done->exponent || now.low != done->low ||
            strcmp(now.identifier, done->identifier) != 0)
            continue;
        const bool is_over = is_dropped || now.kind != FACTOR_LINE || now.high <= reached;
        const size_t resumes = is_over ? line.next : now.low_end;
        char level[16];
        bytes_add(rest, file->data, is_over ? line.start : now.low_start);
        if (!is_over) bytes_add(rest, level, (size_t)snprintf(level, sizeof level, "%d", reached));
        bytes_add(rest, file->data + resumes, file->size - resumes);
        return;
    }
    bytes_add(rest, file->data, file->size);
}

/* Under worktodo's lock, so that AutoPrimeNet sees the result and the line's change together. Until the checkpoint
   goes, with that change, a rerun finds the job finished and adds only what the results still lack. */
static int hand_in(worker *worker, lead *lead, const assignment *done, bool is_dropped) {
    const folder *folder = &worker->folder;
    TRY(folder_lock(folder, folder->results));
    int status = journal_deliver(&lead->journal);
    folder_unlock(folder->results);

    bytes file = {0}, rest = {0};
    if (!status) status = folder_read(folder, &file);
    if (!status) {
        strike_out(worker, &file, done, is_dropped, &rest);
        status = folder_write(folder, &rest, lead->files.stem);
    }
    bytes_free(&file);
    bytes_free(&rest);
    return status;
}

static int lead_stage(worker *worker, lead *lead, const assignment *assignment, const stage *stage) {
    TRY(run_create(&lead->run, stage->kind, &stage->given, &worker->settings));
    lead->run.job.append_to = worker->folder.results;
    TRY(lead_open(lead, ", for worktodo.txt"));
    TRY(lead_work(lead, &stage->given, true));

    const credit credit = {arguments_value(worker->given, "--user"), arguments_value(worker->given, "--computer"),
                           assignment->identifier};
    const bool has_factor = result_append(stage->kind, &lead->run.job, &credit);
    TRY(lead_settle(lead));
    TRY(folder_lock(&worker->folder, worker->folder.worktodo));
    const int status =
        hand_in(worker, lead, assignment, has_factor && arguments_value(worker->given, "--stop-after-factor"));
    folder_unlock(worker->folder.worktodo);
    return status;
}

static int conclude(const worker *worker) {
    const char *path = worker->folder.worktodo;
    const int foreign = worker->foreign_lines, bad = worker->kept_bad_lines;
    if (foreign)
        report("%s keeps %d line%s that this program does not do: see line %d", path, foreign, foreign == 1 ? "" : "s",
               worker->first_foreign_line);
    if (bad) return fail("%s keeps %d bad line%s, to be corrected or removed", path, bad, bad == 1 ? "" : "s");
    if (!worker->results && !foreign)
        report("%s has no Factor=, Test=, DoubleCheck= or PRP= line, so there is nothing to do", path);
    return 0;
}

static int work_through(worker *worker) {
    for (; !stop_is_asked(); worker->results++) {
        assignment next;
        bool is_any;
        TRY(choose(worker, &next, &is_any));
        if (!is_any) return conclude(worker);

        stage stage;
        lead lead = {0};
        stage_fill(&stage, &next, assignment_stage_end(&next));
        const int status = lead_stage(worker, &lead, &next, &stage);
        lead_close(&lead, status);
        TRY(status);
    }
    return STOPPED;
}

int work(const arguments *given, const settings *settings) {
    const char *path = given->word_count ? given->words[0] : ".";
    const char *named = arguments_value(given, "--checkpoint-dir");
    worker worker = {.given = given, .settings = *settings};
    int status = folder_open(&worker.folder, path);

    /* In full, since the run that clears up after a kill may start in another folder. */
    if (named && !status) mkdir(named, 0777);
    char *checkpoint_folder = status ? NULL : realpath(named ? named : path, NULL);
    if (!status && !checkpoint_folder) status = fail_file("write", named ? named : path);
    worker.settings.checkpoint_folder = checkpoint_folder;
    worker.settings.wants_checkpoints = true;

    if (!status) status = work_through(&worker);
    folder_close(&worker.folder);
    bytes_free(&worker.refused_lines);
    free(checkpoint_folder);
    return status;
}
