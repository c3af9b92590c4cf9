#include "desk.h"

#include <stdlib.h>

#include "report.h"
#include "team.h"

/* A request is one of these, a number and perhaps an entry. An answer is `is_closed` and perhaps an entry. */
typedef enum request { TAKE, UPDATE, CHECK, LEAVE } request;

static entry *answer(desk *desk, reader *from) {
    const request request = reader_number(from);
    const uint64_t number = reader_number(from);
    if (request == TAKE) return ledger_take(&desk->ledger, number);
    if (request == UPDATE) {
        entry *news = entry_read(from);
        ledger_update(&desk->ledger, news);
        entries_free(news);
    } else if (request == LEAVE) {
        if (!desk->trouble) desk->trouble = (int)number;
        if (desk->trouble) desk->is_closed = true;
        desk->followers--;
    }
    return NULL;
}

static void *serve(void *context) {
    desk *desk = context;
    bytes message = {0};
    while (desk->followers) {
        const int rank = team_receive(&message);
        reader from = reader_of(&message);
        entry *taken = answer(desk, &from);
        message.size = 0;
        bytes_add_number(&message, desk->is_closed);
        if (taken) entry_write(taken, &message);
        entries_free(taken);
        team_send(rank, &message);
    }
    bytes_free(&message);
    return NULL;
}

void desk_open(desk *desk) {
    desk->followers = team_size() - 1;
    const int error = desk->followers ? pthread_create(&desk->clerk, NULL, serve, desk) : 0;
    if (error) _Exit(fail_thread(error)); /* mpirun then ends the others */
}

int desk_close(desk *desk) {
    desk->is_closed = true;
    if (team_size() > 1) pthread_join(desk->clerk, NULL);
    return desk->trouble;
}

static entry *ask(desk *desk, request request, uint64_t number, const entry *news) {
    bytes message = {0};
    bytes_add_number(&message, request);
    bytes_add_number(&message, number);
    if (news) entry_write(news, &message);
    team_send(0, &message);
    team_receive(&message);
    reader from = reader_of(&message);
    desk->is_closed = reader_number(&from);
    entry *taken = from.left ? entry_read(&from) : NULL;
    bytes_free(&message);
    return taken;
}

entry *desk_take(desk *desk, uint64_t most) {
    return team_rank() ? ask(desk, TAKE, most, NULL) : ledger_take(&desk->ledger, most);
}

void desk_update(desk *desk, entry *news) {
    if (team_rank())
        ask(desk, UPDATE, 0, news);
    else
        ledger_update(&desk->ledger, news);
}

void desk_check(desk *desk) {
    if (team_rank()) ask(desk, CHECK, 0, NULL);
}

void desk_leave(desk *desk, int status) { ask(desk, LEAVE, (uint64_t)status, NULL); }
