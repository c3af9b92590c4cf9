/* What is known of one shoal_for in the source. It is worked out on the first run, and kept at the call site. */
#ifndef LOOP_BODY_H
#define LOOP_BODY_H

#include "dialect/effects.h"
#include "loop/access.h"

/* How the body uses one clause. */
typedef struct usage {
    bool needs_type; /* its rows are used as C arrays, so their length is compiled in */

    /* Every first subscript is the outer index plus a constant from `low` to `high`, so a slice of the outer range
       needs only a window of it. */
    bool has_window;
    int low, high;

    bool is_read;           /* or may be: it is used other than by assigning to an element */
    bool is_overwritten;    /* each iteration assigns the element at its own indices, and never reads it */
    uint8_t bare_ranges[3]; /* for each axis, a bit for each range whose bare index subscripts it */
    bool latest_wins;       /* an extreme that is replaced on a tie */
    int emits;              /* the most that an iteration appends to a list, or -1 if a loop makes that unknown */
} usage;

/* Where a loop can run, for the purpose of timing it. */
typedef enum venue { ON_SERIAL, ON_CPU, ON_GPU, VENUES } venue;

/* Timings of earlier runs. Threads may overwrite each other's, which costs only a worse guess. */
typedef struct history {
    atomic_int magnitude;           /* of the largest job that they hold for */
    _Atomic double seconds[VENUES]; /* an iteration, transfers included; 0 if unknown */
    _Atomic double kernel_seconds;  /* an iteration, on the GPU alone */
    _Atomic double regret;          /* the time that a GPU would have saved so far */
} history;

typedef struct body {
    unit unit; /* its k-th symbol is the k-th clause */
    usage uses[LOOP_CLAUSES];
    accesses accesses;
    unsigned effects;

    /* A bit for each clause whose structs hold a pointer. What they point to cannot be copied, so such a loop must not
       be sampled or run twice. */
    uint64_t with_pointers;

    bool is_light;       /* it is short and holds no loop, so several iterations a thread pay */
    bool is_elementwise; /* the innermost index is in subscripts only as a last [i], so accesses can merge */

    atomic_uint refused; /* a bit for each dialect that could not compile it */
    atomic_bool has_warned;
    history history;
} body;

/* Finds the site's body. The first time, it checks the rules that hold on every device. */
int body_find(shoal_site *site, const job *job, body **found);

/* Whether a use of listed memory is an element, or a row that is used as a pointer to its elements. */
bool body_can_flatten(const body *body, const shoal_clause *clause, int at);

/* Fills in the body's uses. */
void body_study(body *body, const job *job);

/* The name that the unit declares for the type of a struct clause. Its text goes in `room`. */
token body_listed_type(int clause, char *room, size_t size);

#endif
