/* shoal-primes looks for factors of large numbers, and proves primes. docs/primes.md is its manual. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "follow.h"
#include "help.h"
#include "kinds.h"
#include "lead.h"
#include "stop.h"
#include "team.h"
#include "work/work.h"

static int lead_job(const job_kind *kind, const arguments *given, const settings *settings, lead *lead) {
    TRY(run_create(&lead->run, kind, given, settings));
    TRY(lead_open(lead, ""));
    TRY(lead_work(lead, given, false));
    TRY(lead_settle(lead));
    return journal_deliver(&lead->journal);
}

/* `kind` is NULL for work. */
static int run_command(const job_kind *kind, const arguments *given, const settings *settings) {
    TRY(stop_watch());
    if (!settings->is_apart) TRY(team_join());
    if (team_rank()) {
        follow(given, settings);
        team_leave();
        return 0; /* mpirun gives the leader's status */
    }
    lead lead = {0};
    const int status = kind ? lead_job(kind, given, settings, &lead) : work(given, settings);
    followers_dismiss();
    team_leave();
    lead_close(&lead, status); /* last, since a rerun after this is a new job */
    return status;
}

static bool is_among(const char *text, int count, char **texts) {
    for (int k = 0; k < count; k++)
        if (!strcmp(texts[k], text)) return true;
    return false;
}

static int show_general(const char *name, int count, char **texts) {
    if (is_among("--version", count, texts))
        printf(PROGRAM_NAME " %s\n", shoal_version());
    else if (is_among("--help", count, texts) || is_among("-h", count, texts) || is_among("help", count, texts))
        help_show();
    else if (name)
        return fail_usage("there is no command \"%.60s\": `" PROGRAM_NAME " --help` lists them", name);
    else
        return fail_usage("a command is missing, as in `" PROGRAM_NAME " tf 67 1 64`: `" PROGRAM_NAME
                          " --help` lists them");
    return 0;
}

static int act(int count, char **texts) {
    const bool asks_help = count > 1 && !strcmp(texts[0], "help");
    const int at = arguments_first_word(count - asks_help, texts + asks_help) + asks_help;
    const char *name = at < count ? texts[at] : NULL;
    const job_kind *kind = name ? kind_named(name) : NULL;
    const command *command = kind ? &kind->command : name && !strcasecmp(name, "work") ? &work_command : NULL;
    if (!command) return show_general(name, count, texts);

    arguments given;
    memmove(texts + 1, texts, (size_t)at * sizeof *texts); /* options may come before the command */
    if (!asks_help) TRY(arguments_parse(command, count - 1, texts + 1, &given));
    if (asks_help || arguments_value(&given, "--help")) {
        help_show_command(command);
        return 0;
    }
    settings settings;
    int status = settings_read(command, &given, &settings);
    if (!status) status = run_command(kind, &given, &settings);
    free(settings.request);
    return status;
}

int main(int count, char **texts) {
    int status = act(count - 1, texts + 1);
    if (fflush(stdout) && !status) status = fail_file("write", "standard output");
    if (status == STOPPED) stop_now();
#ifdef __SANITIZE_ADDRESS__
    return status; /* leaks are looked for on the way out */
#else
    /* A driver takes a while to close, and a kill meanwhile would make a job that is over look stopped. */
    _Exit(status);
#endif
}
