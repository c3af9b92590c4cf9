#include "loop/team.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "loop/results.h"

/* A search's rounds double until they take this long. */
static const double ROUND_SECONDS = 0.2;

/* Only the first process's sums start from the user's values. */
void team_start(rounds *rounds, const job *job) {
    const int64_t length = range_length(job->ranges[0]), inner = length ? larger(job->iterations / length, 1) : 1;
    *rounds = (struct rounds){job->ranges[0]->shape[0], job->ranges[0]->shape[1], job->ranges[0]->shape[0], length, 0};
    if (job->first_count) rounds->length = job->team->size * divide_up(1 << 16, inner);
    for (int k = 0; k < job->clause_count && job->team->rank; k++) {
        const shoal_clause *clause = job->clauses[k];
        if (clause->kind == SHOAL_CLAUSE_SUM)
            memset(clause->view, 0, (size_t)element_count(clause) * (size_t)types[view_type(clause)].size);
    }
}

void team_share(rounds *rounds, job *job) {
    const int64_t length = rounds->high > rounds->next ? smaller(rounds->length, rounds->high - rounds->next) : 0;
    const int64_t each = length / job->team->size, extra = length % job->team->size, rank = job->team->rank;
    const int64_t low = rounds->next + rank * each + smaller(rank, extra);
    job_narrow(job, 0, low, low + each + (rank < extra));
    rounds->next += length;
    rounds->start = system_time();
}

/* Gives `*all` every process's `bytes` from `own`, of which this one has `held`. The caller frees it. */
static int gather(const shoal_team *team, const void *own, size_t held, size_t bytes, char **all) {
    *all = calloc((size_t)team->size + 1, bytes + 1);
    if (!*all) return fail_host_memory();
    char *padded = *all + (size_t)team->size * bytes;
    if (held) memcpy(padded, own, held);
    if (!team->gather(team, padded, *all, bytes)) return 0;
    return fail(SHOAL_ERROR_DEVICE, "the ranks could not exchange %s each: a result may have 2 GiB at most",
                describe_size(bytes).string);
}

/* What each process tells the others first. A number's view fits one word. */
typedef struct news {
    int status, is_found;
    double seconds;
    int64_t found[LOOP_RANGES], whole[2], words[LOOP_CLAUSES];
    char message[256];
} news;

static int combine_bins(const shoal_team *team, const shoal_clause *sum) {
    const size_t size = (size_t)types[view_type(sum)].size, bytes = (size_t)element_count(sum) * size;
    char *all;
    const int status = gather(team, sum->view, bytes, bytes, &all);
    if (!status) memcpy(sum->view, all, bytes);
    for (int rank = 1; rank < team->size && !status; rank++)
        view_add(sum, all + (size_t)rank * bytes, element_count(sum), size);
    free(all);
    return status;
}

static int combine_list(const shoal_team *team, shoal_clause *list, const news *news, int k) {
    const size_t size = element_size(list);
    int64_t longest = 0, count = 0;
    for (int rank = 0; rank < team->size; rank++)
        longest = larger(longest, smaller(news[rank].words[k], list->shape[0]));
    char *all;
    const int status =
        gather(team, list->view, (size_t)smaller(list->shape[1], list->shape[0]) * size, (size_t)longest * size, &all);
    for (int rank = 0; rank < team->size && !status; count += news[rank++].words[k]) {
        const int64_t taken = smaller(news[rank].words[k], list->shape[0] - count);
        if (taken > 0)
            memcpy((char *)list->view + (size_t)count * size, all + (size_t)(rank * longest) * size,
                   (size_t)taken * size);
    }
    list->shape[1] = count;
    free(all);
    return status;
}

/* Ranks hold iterations in order. A later one wins a tie only if the body says so, and it has changed a follower. */
static void combine_extreme(const job *job, const body *body, const news *news, int k) {
    int end = k + 1, best = 0;
    while (is_follower(job->clauses[end])) end++;
    for (int rank = 1; rank < job->team->size; rank++) {
        const int order = extreme_order(job->clauses[k], &news[rank].words[k], &news[best].words[k]);
        bool has_changed = false;
        for (int j = k; j < end; j++)
            has_changed |= memcmp(&news[rank].words[j], job->clauses[j]->data, element_size(job->clauses[j])) != 0;
        if (order > 0 || (order == 0 && body->uses[k].latest_wins && has_changed)) best = rank;
    }
    for (int j = k; j < end; j++) memcpy(job->clauses[j]->view, &news[best].words[j], element_size(job->clauses[j]));
}

static int combine_results(job *job, const body *body, const news *news) {
    const shoal_team *team = job->team;
    for (int k = 0; k < job->clause_count; k++) {
        shoal_clause *clause = job->clauses[k];
        if (is_bins(clause)) TRY(combine_bins(team, clause));
        if (is_list(clause)) TRY(combine_list(team, clause, news, k));
        if (is_extreme(clause)) combine_extreme(job, body, news, k);
        if (clause->kind != SHOAL_CLAUSE_SUM || clause->rank) continue;
        memcpy(clause->view, &news[0].words[k], (size_t)types[view_type(clause)].size);
        view_add(clause, &news[1].words[k], team->size - 1, sizeof *news);
    }
    for (int rank = team->size - 1; rank >= 0; rank--) {
        job->is_found |= news[rank].is_found;
        if (news[rank].is_found) memcpy(job->found, news[rank].found, sizeof job->found);
    }
    return 0;
}

static int check_news(const shoal_team *team, const news *news) {
    for (int rank = 0; rank < team->size; rank++)
        if (news[rank].status)
            return rank == team->rank ? news[rank].status
                                      : fail(news[rank].status, "rank %d failed: %s", rank, news[rank].message);
    for (int rank = 1; rank < team->size; rank++)
        if (memcmp(news[rank].whole, news[0].whole, sizeof news->whole) != 0)
            return fail(SHOAL_ERROR_LOOP, "ranks 0 and %d have different outer ranges: each must list the whole loop",
                        rank);
    return 0;
}

int team_combine(rounds *rounds, job *job, const body *body, int status, bool *has_more) {
    news own = {status, job->is_found, system_time() - rounds->start, .whole = {rounds->low, rounds->high}};
    memcpy(own.found, job->found, sizeof own.found);
    snprintf(own.message, sizeof own.message, "%.255s", status ? shoal_error() : "");
    for (int k = 0; k < job->clause_count && !status; k++) {
        const shoal_clause *clause = job->clauses[k];
        if (is_number(clause)) memcpy(&own.words[k], clause->view, (size_t)types[view_type(clause)].size);
        if (is_list(clause)) own.words[k] = clause->shape[1];
    }
    if (!status) job_narrow(job, 0, rounds->low, rounds->high);

    char *all;
    status = gather(job->team, &own, sizeof own, sizeof own, &all);
    const news *news = (const void *)all;
    if (!status) status = check_news(job->team, news);
    if (!status) status = combine_results(job, body, news);
    if (!status && news[0].seconds < ROUND_SECONDS && rounds->length < INT64_MAX / 2) rounds->length *= 2;
    *has_more = !status && !job->is_found && rounds->next < rounds->high && job->iterations;
    free(all);
    return status;
}
