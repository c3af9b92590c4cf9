#include "loop/choose.h"

#include "base/workers.h"
#include "device/cost.h"

/* A light loop of the first size ends before a kernel could be loaded, and one of the second before a GPU could start.
   With fewer iterations than the third, a GPU is no faster than a few cores. */
enum { SERIAL_ITERATIONS = 1 << 14, CPU_ITERATIONS = 1 << 22, GPU_ITERATIONS = 1 << 11 };

/* Handing work to the thread pool costs about this much. */
static const double POOL_SECONDS = 5e-6;

static double guess_gpu_seconds(const body *body, const job *job, double cpu_seconds) {
    const double known = body->history.seconds[ON_GPU];
    if (known) return known * (double)job->iterations;
    double bytes = 0;
    for (int k = 0; k < job->clause_count; k++)
        bytes += (double)job->bytes[k] * (is_written(job->clauses[k]) && !body->uses[k].is_overwritten ? 2 : 1);
    return cost_on_gpu(cpu_seconds * workers_count(), (double)job->iterations, bytes);
}

static bool prefers_serial(const body *body, const job *job) {
    const bool is_short = body->is_light && job->iterations <= SERIAL_ITERATIONS;
    if (job->first_count) return is_short; /* an earlier search's time says nothing of this one's */
    const double iterations = (double)job->iterations;
    const double serial = body->history.seconds[ON_SERIAL] * iterations,
                 cpu = body->history.seconds[ON_CPU] * iterations;
    if (serial) return serial < 2 * POOL_SECONDS || (cpu ? serial < cpu : body->history.regret < 0.01 && serial < 1e-3);
    return cpu ? cpu < 4 * POOL_SECONDS : is_short;
}

/* A few plain operations an iteration are done in less time than copying their memory to a GPU, or for a trial. */
static bool deserves_trial(const body *body, const job *job) {
    if (body->with_pointers) return false;
    if (!body->is_light) return true;
    size_t bytes = 0;
    for (int k = 0; k < job->clause_count; k++) bytes += job->bytes[k];
    return job->iterations > CPU_ITERATIONS && (body->effects & EFFECT_INEXACT || bytes < (uint64_t)job->iterations);
}

/* A GPU's start is paid once, so it is made when the time that it would have saved, this run included, covers it.
   A search may end at any moment, so it gets that long on the CPU first. */
choice choose_venue(body *body, const job *job, bool has_serial_copy) {
    history *history = &body->history;
    if (has_serial_copy && prefers_serial(body, job)) return (choice){ON_SERIAL, "it is too short to share", 0};
    const double start = history->seconds[ON_GPU] ? 0 : cost_of_starting();
    if (start < 0 || body->refused & ~(1u << DIALECT_CPU)) return (choice){ON_CPU, "no GPU can take it", 0};
    if (job->iterations < GPU_ITERATIONS || body->effects & EFFECT_PRINTS)
        return (choice){ON_CPU, "it does not suit a GPU", 0};
    if (job->first_count && history->seconds[ON_GPU]) return (choice){ON_GPU, "the search was long before", 0};
    if (job->first_count)
        return (choice){ON_CPU, "the search may end before a GPU could start",
                        history->regret < start ? start - history->regret : 1e-3};

    if (!history->seconds[ON_CPU] && deserves_trial(body, job)) history->seconds[ON_CPU] = trial_run(body, job);
    const double cpu = history->seconds[ON_CPU] * (double)job->iterations, gpu = guess_gpu_seconds(body, job, cpu);
    if (cpu <= gpu) return (choice){ON_CPU, "copying to a GPU would take longer", 0};
    if (cpu - gpu + history->regret < start) return (choice){ON_CPU, "starting a GPU would take longer", 0};
    return (choice){ON_GPU, "it repays starting and copying", 0};
}

void choose_remember(body *body, const job *job, venue venue, double seconds) {
    history *history = &body->history;
    const double before = history->seconds[venue], each = seconds / (double)job->iterations;

    /* One interrupted run must not rule a place out for good, so a time rises by steps. */
    history->seconds[venue] = before && each > 2 * before ? 2 * before : each;
    if (venue == ON_GPU || seconds < 2 * POOL_SECONDS) return;
    const double saved = venue == ON_SERIAL ? seconds
                                            : seconds - (job->first_count ? cost_on_gpu(0, 1, 0)
                                                                          : guess_gpu_seconds(body, job, seconds));
    if (saved > 0) history->regret = history->regret + saved;
}
