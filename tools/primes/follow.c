#include "follow.h"

#include <string.h>

#include "kinds.h"
#include "stop.h"
#include "team.h"

static void send_to_all(const bytes *message) {
    for (int rank = 1; rank < team_size(); rank++) team_send(rank, message);
}

int followers_send(run *run, const arguments *given, bool must_test) {
    if (team_size() == 1) return 0;
    bytes order = {0};
    bytes_add_text(&order, run->settings->request);
    bytes_add_text(&order, run->kind->command.name);
    bytes_add_number(&order, (uint64_t)given->word_count);
    for (int k = 0; k < given->word_count; k++) bytes_add_text(&order, given->words[k]);
    bytes_add_text(&order, run->job.parameters);
    bytes_add_number(&order, must_test);
    const int status = run_save_state(run, &order);
    if (!status) send_to_all(&order);
    bytes_free(&order);
    return status;
}

void followers_dismiss(void) { send_to_all(&(bytes){0}); }

static int fail_to_agree(const char *own, const char *leaders) {
    return fail("rank %d has the job \"%.200s\", and rank 0 has \"%.200s\": give all ranks the same arguments and "
                "files, or give --no-mpi to run them apart",
                team_rank(), own, leaders);
}

static int prepare(run *run, reader *order, arguments *given, const settings *settings) {
    const char *request = reader_text(order);
    const job_kind *kind = kind_named(reader_text(order));
    if (!kind || strcmp(request, settings->request) != 0) return fail_to_agree(settings->request, request);
    given->word_count = (int)reader_number(order);
    for (int k = 0; k < given->word_count; k++) given->words[k] = reader_text(order);
    TRY(run_create(run, kind, given, settings));

    const char *parameters = reader_text(order);
    if (strcmp(parameters, run->job.parameters) != 0) return fail_to_agree(run->job.parameters, parameters);
    if (run->job.is_solitary) return 0;
    const bool must_test = reader_number(order);
    TRY(run_restore_state(run, *order));
    TRY(run_start(run));
    return run_self_test(run, must_test);
}

static int take_part(run *run) {
    while (run_has_work(run) && !run->desk.is_closed && !stop_is_asked()) {
        TRY(run_step(run));
        if (!run_is_save_due(run, false)) continue;
        const double began = clock_seconds();
        TRY(run_save_spans(run));
        run_note_save(run, began);
    }
    TRY(run_save_spans(run));
    run_report_share(run);
    return stop_is_asked() ? STOPPED : 0;
}

void follow(const arguments *own, const settings *settings) {
    bytes order = {0};
    for (team_receive(&order); order.size; team_receive(&order)) {
        run run = {0};
        arguments given = *own;
        reader from = reader_of(&order);
        int status = prepare(&run, &from, &given, settings);
        if (!status && !run.job.is_solitary) status = take_part(&run);
        desk_leave(&run.desk, status);
        run_destroy(&run);
    }
    bytes_free(&order);
}
