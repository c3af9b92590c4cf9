/* The leader's account of a job's units. Those before `accepted` are over, those from `next` on are untouched, and the
   ones between are in entries, in order. Any thread may call these functions. */
#ifndef PRIMES_LEDGER_H
#define PRIMES_LEDGER_H

#include "bytes.h"

/* A span. Unless it is done, its findings count only together with a state. */
typedef struct entry {
    uint64_t first, count;
    bool is_taken, is_done;
    double fraction;
    bytes findings; /* a block each */
    bytes state;    /* what save_span wrote */
    struct entry *next;
} entry;

void entry_write(const entry *entry, bytes *to);
entry *entry_read(reader *from);
void entries_free(entry *first);

typedef struct ledger {
    uint64_t units, accepted, next;
    uint64_t fair_share; /* the longest span, so that a short job has one for each rank */
    entry *entries;
} ledger;

/* A ledger starts as zeros. Call this before any span is taken. */
void ledger_share(ledger *ledger, uint64_t units, int ranks);
void ledger_free(ledger *ledger);

/* Marks a span as taken, and gives a copy of its entry; or NULL. */
entry *ledger_take(ledger *ledger, uint64_t most);

/* Notes the fraction of a taken span. If it is done or has a state, the ledger takes over its findings and state. */
void ledger_update(ledger *ledger, entry *news);

/* Removes and gives the earliest entry, if that is done. */
entry *ledger_accept(ledger *ledger);

double ledger_units_done(ledger *ledger);

/* Reading is for a new ledger. It gives false if the entries make no sense. */
void ledger_write(ledger *ledger, bytes *to);
bool ledger_read(ledger *ledger, reader *from);

#endif
