#include "ledger.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "count.h"
#include "report.h"

static const double fraction_scale = 0x1p52;

/* A process has one ledger at a time. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static entry *entry_create(uint64_t first, uint64_t count) {
    entry *made = allocated(calloc(1, sizeof *made));
    made->first = first;
    made->count = count;
    return made;
}

void entry_write(const entry *entry, bytes *to) {
    bytes_add_number(to, entry->first);
    bytes_add_number(to, entry->count);
    bytes_add_number(to, entry->is_done);
    bytes_add_number(to, (uint64_t)(entry->fraction * fraction_scale));
    bytes_add_block(to, entry->findings.data, entry->findings.size);
    bytes_add_block(to, entry->state.data, entry->state.size);
}

entry *entry_read(reader *from) {
    const uint64_t first = reader_number(from);
    entry *read = entry_create(first, reader_number(from));
    read->is_done = reader_number(from);
    read->fraction = fmin((double)reader_number(from) / fraction_scale, 1);
    const reader findings = reader_block(from), state = reader_block(from);
    bytes_add(&read->findings, findings.at, findings.left);
    bytes_add(&read->state, state.at, state.left);
    return read;
}

void entries_free(entry *first) {
    for (entry *next; first; first = next) {
        next = first->next;
        bytes_free(&first->findings);
        bytes_free(&first->state);
        free(first);
    }
}

void ledger_share(ledger *ledger, uint64_t units, int ranks) {
    ledger->units = units;
    ledger->fair_share = divide_up(units, (uint64_t)ranks);
}

void ledger_free(ledger *ledger) {
    entries_free(ledger->entries);
    ledger->entries = NULL;
}

/* A span that an earlier run left comes before the untouched units. */
static entry *find_free(ledger *ledger, uint64_t most) {
    entry **link = &ledger->entries;
    while (*link && ((*link)->is_taken || (*link)->is_done)) link = &(*link)->next;
    entry *found = *link;
    if (!found && ledger->next < ledger->units) {
        const uint64_t left = ledger->units - ledger->next;
        found = *link = entry_create(ledger->next, smaller(left, most));
        ledger->next += found->count;
    } else if (found && !found->state.size && found->count > most) {
        entry *rest = entry_create(found->first + most, found->count - most);
        rest->next = found->next;
        found->next = rest;
        found->count = most;
    }
    return found;
}

entry *ledger_take(ledger *ledger, uint64_t most) {
    pthread_mutex_lock(&lock);
    entry *found = find_free(ledger, most > ledger->fair_share ? ledger->fair_share : most ? most : 1), *copy = NULL;
    if (found) {
        found->is_taken = true;
        copy = entry_create(found->first, found->count);
        copy->fraction = found->fraction;
        bytes_add(&copy->findings, found->findings.data, found->findings.size);
        bytes_add(&copy->state, found->state.data, found->state.size);
    }
    pthread_mutex_unlock(&lock);
    return copy;
}

static void move_bytes(bytes *to, bytes *from) {
    bytes_free(to);
    *to = *from;
    *from = (bytes){0};
}

void ledger_update(ledger *ledger, entry *news) {
    pthread_mutex_lock(&lock);
    entry *own = ledger->entries;
    while (own->first != news->first) own = own->next;
    own->fraction = news->fraction;
    own->is_done = news->is_done;
    if (news->is_done || news->state.size) {
        move_bytes(&own->findings, &news->findings);
        move_bytes(&own->state, &news->state);
    }
    pthread_mutex_unlock(&lock);
}

entry *ledger_accept(ledger *ledger) {
    pthread_mutex_lock(&lock);
    entry *done = ledger->entries && ledger->entries->is_done ? ledger->entries : NULL;
    if (done) {
        ledger->entries = done->next;
        ledger->accepted += done->count;
        done->next = NULL;
    }
    pthread_mutex_unlock(&lock);
    return done;
}

double ledger_units_done(ledger *ledger) {
    pthread_mutex_lock(&lock);
    double done = (double)ledger->accepted;
    for (const entry *at = ledger->entries; at; at = at->next) done += at->fraction * (double)at->count;
    pthread_mutex_unlock(&lock);
    return done;
}

void ledger_write(ledger *ledger, bytes *to) {
    pthread_mutex_lock(&lock);
    bytes_add_number(to, ledger->units);
    bytes_add_number(to, ledger->accepted);
    bytes_add_number(to, ledger->next);
    for (const entry *at = ledger->entries; at; at = at->next) entry_write(at, to);
    pthread_mutex_unlock(&lock);
}

bool ledger_read(ledger *ledger, reader *from) {
    ledger->units = reader_number(from);
    uint64_t covered = ledger->accepted = reader_number(from);
    ledger->next = reader_number(from);
    for (entry **link = &ledger->entries; covered < ledger->next; link = &(*link)->next) {
        entry *read = *link = entry_read(from);
        if (read->first != covered || !read->count || read->count > ledger->next - covered) return false;
        if (!read->is_done && !read->state.size) read->fraction = 0;
        covered += read->count;
    }
    return !from->has_failed && covered == ledger->next && covered <= ledger->units;
}
